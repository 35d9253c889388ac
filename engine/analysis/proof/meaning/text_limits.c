/* The text that a function cannot give. Most keep a piece of their argument, so the question passes inwards:
 * RTRIM(UPPER(s)) is never 'a', as UPPER(s) never starts with it. */
#include "engine/analysis/proof/meaning/derivation.h"

#include "engine/expr/functions/letters.h"
#include "engine/value/fields/field.h"
#include "engine/value/numbers/digits.h"

#include <ctype.h>

enum { MAX_STEPS = 200, VALUE_LENGTH_SHOWN = 40, MD5_LENGTH = 32, SOUNDEX_LENGTH = 4 };

/* Some text that a value must hold. */
typedef struct piece {
    mw_str text;
    bool at_start, at_end;
    bool ignores_case;
} piece;

typedef struct walk {
    mw_reader *reader;
    mw_arena *arena;
    int steps; /* ports may share what they are computed from, so the ways inwards can be very many */
} walk;

static const mw_lengths any_length = {0, MW_MAX_TEXT_SIZE};

static bool takes_step(walk *state)
{
    state->reader->logic->budget -= 4;
    return ++state->steps <= MAX_STEPS;
}

static bool is_always_null(const mw_case *each)
{
    return each->unknown ? each->unknown->type.type == MW_NULL : mw_is_null(&each->constant);
}

static mw_lengths exactly(int64_t length)
{
    size_t bounded = (size_t)MW_MIN(MW_MAX(length, 0), (int64_t)MW_MAX_TEXT_SIZE);
    return (mw_lengths){bounded, bounded};
}

static mw_lengths lengths_of_cases(walk *state, const mw_cases *cases);

static mw_lengths lengths_of_concat(walk *state, const mw_derivation *derivation)
{
    mw_lengths sum = {0};
    for (size_t i = 0; i < derivation->expr->child_count; i++) {
        mw_lengths part = lengths_of_cases(state, &derivation->operands[i]);
        sum.least += mw_fixed_argument(derivation->expr, i) ? part.least : 0;
        sum.most = MW_MIN(sum.most + part.most, any_length.most);
    }
    return sum;
}

static mw_lengths lengths_of_substr(walk *state, const mw_derivation *derivation)
{
    const mw_value *start = mw_fixed_argument(derivation->expr, 1), *count = mw_fixed_argument(derivation->expr, 2);
    size_t most = lengths_of_cases(state, &derivation->operands[0]).most;
    if (start && start->integer < 0 && start->integer > -(int64_t)most)
        most = (size_t)-start->integer;
    else if (start && start->integer > 1 && most < any_length.most)
        most -= MW_MIN(most, exactly(start->integer - 1).most);
    return (mw_lengths){0, count ? MW_MIN(most, exactly(count->integer).most) : most};
}

static mw_lengths lengths_of_result(walk *state, const mw_derivation *derivation)
{
    const mw_expr *expr = derivation->expr;
    if (derivation->step || mw_is_one_of(expr, "UPPER LOWER INITCAP REVERSE"))
        return lengths_of_cases(state, &derivation->operands[0]);
    if (mw_is_one_of(expr, "SUBSTR"))
        return lengths_of_substr(state, derivation);
    if (mw_is_one_of(expr, "LTRIM RTRIM REPLACECHR"))
        return (mw_lengths){0, lengths_of_cases(state, &derivation->operands[mw_is_one_of(expr, "REPLACECHR")]).most};
    if (mw_is_one_of(expr, "LPAD RPAD") && mw_fixed_argument(expr, 1))
        return exactly(mw_fixed_argument(expr, 1)->integer);
    if (mw_is_one_of(expr, "CHR MD5 SOUNDEX"))
        return exactly(mw_is_one_of(expr, "CHR") ? 1 : mw_is_one_of(expr, "MD5") ? MD5_LENGTH : SOUNDEX_LENGTH);
    if (mw_is_one_of(expr, "|| CONCAT"))
        return lengths_of_concat(state, derivation);
    return mw_format_written_by(expr) ? mw_format_lengths(mw_format_written_by(expr)) : any_length;
}

static mw_lengths lengths_of_unknown(walk *state, const mw_unknown *unknown)
{
    if (unknown->type.type != MW_STRING || !takes_step(state))
        return any_length;
    mw_lengths lengths = unknown->derivation ? lengths_of_result(state, unknown->derivation) : any_length;
    const mw_step *step = unknown->derivation ? unknown->derivation->step : NULL;
    size_t most = step && step->convert_to ? step->convert_to->datatype.precision : unknown->type.precision;
    return most ? (mw_lengths){MW_MIN(lengths.least, most), MW_MIN(lengths.most, most)} : lengths;
}

static mw_lengths lengths_of_cases(walk *state, const mw_cases *cases)
{
    mw_lengths all = {any_length.most, 0};
    MW_EACH (each, cases) {
        if (is_always_null(each))
            continue;
        mw_lengths one = each->unknown                      ? lengths_of_unknown(state, each->unknown)
                         : each->constant.type == MW_STRING ? exactly((int64_t)mw_utf8_length(each->constant.text))
                                                            : any_length;
        all = (mw_lengths){MW_MIN(all.least, one.least), MW_MAX(all.most, one.most)};
    }
    return all.least > all.most ? any_length : all;
}

mw_lengths mw_lengths_of(mw_reader *reader, const mw_cases *cases)
{
    return lengths_of_cases(&(walk){.reader = reader}, cases);
}

static const char *why_not_length(walk *state, const mw_unknown *unknown, piece sought)
{
    mw_lengths lengths = lengths_of_unknown(&(walk){.reader = state->reader}, unknown);
    size_t length = mw_utf8_length(sought.text);
    bool is_short = sought.at_start && sought.at_end && length < lengths.least;
    if (length <= lengths.most && !is_short)
        return NULL;
    const mw_derivation *derivation = unknown->derivation;
    const char *name = !derivation        ? unknown->port
                       : derivation->step ? derivation->step->name
                                          : mw_cite_part(state->arena, derivation->expr);
    size_t limit = is_short ? lengths.least : lengths.most;
    return mw_printf(state->arena, "%s %s %zu character%s", name ?: "the text",
                     lengths.least == lengths.most ? "always has"
                     : is_short                    ? "has at least"
                                                   : "has at most",
                     limit, limit == 1 ? "" : "s");
}

/* The text in the form in which it is compared with the piece. */
static mw_str folded(walk *state, piece sought, mw_str text)
{
    if (!sought.ignores_case)
        return text;
    mw_buf caseless = {0};
    while (text.size)
        mw_utf8_add(&caseless, mw_caseless(mw_utf8_take(&text)));
    size_t size = caseless.size;
    return (mw_str){mw_buf_finish(&caseless, state->arena), size};
}

/* Whether they agree as far as the shorter goes, from their starts or from their ends. */
static bool agree(mw_str a, mw_str b, bool from_end)
{
    size_t size = MW_MIN(a.size, b.size);
    return !size || memcmp(a.data + (from_end ? a.size - size : 0), b.data + (from_end ? b.size - size : 0), size) == 0;
}

static bool holds(mw_str text, mw_str part)
{
    return !part.size || (text.size && memmem(text.data, text.size, part.data, part.size));
}

static bool constant_holds(walk *state, mw_str constant, piece sought)
{
    mw_str text = folded(state, sought, constant), part = folded(state, sought, sought.text);
    return holds(text, part) && (!sought.at_start || agree(text, part, false)) &&
           (!sought.at_end || agree(text, part, true)) &&
           (!sought.at_start || !sought.at_end || text.size == part.size);
}

static const char *why_not_unknown(walk *state, const mw_unknown *unknown, piece sought);

static const char *why_not_cases(walk *state, const mw_cases *cases, piece sought)
{
    const char *reason = NULL;
    MW_EACH (each, cases) {
        if (is_always_null(each))
            continue;
        if (each->unknown ? !(reason = why_not_unknown(state, each->unknown, sought))
                          : each->constant.type != MW_STRING || constant_holds(state, each->constant.text, sought))
            return NULL;
    }
    return reason;
}

static const char *why_not_recased(walk *state, const mw_derivation *derivation, piece sought)
{
    const mw_expr *expr = derivation->expr;
    bool is_initcap = mw_is_one_of(expr, "INITCAP");
    mw_value text = mw_string(sought.text), recased;
    if (!sought.ignores_case && (sought.at_start || !is_initcap) &&
        mw_apply(state->reader, &(mw_derivation){.expr = expr}, &text, &recased) &&
        !mw_str_equal(recased.text, sought.text))
        return is_initcap                    ? "INITCAP gives each word a capital and then lower-case letters"
               : mw_is_one_of(expr, "UPPER") ? "UPPER never gives lower-case letters"
                                             : "LOWER never gives capital letters";
    sought.ignores_case = true;
    return why_not_cases(state, &derivation->operands[0], sought);
}

/* Whether the piece may stand for text that has another character in this one's place. */
static bool is_uncertain(piece sought, int32_t character)
{
    return sought.ignores_case && (character >= MW_FIRST_NON_ASCII || isalpha(character));
}

static mw_str last_character(mw_str text)
{
    return mw_str_after(text, mw_utf8_prefix(text, mw_utf8_length(text) - 1).size);
}

static const char *quoted(walk *state, mw_str text)
{
    mw_value value = mw_string(text);
    return mw_value_describe(state->arena, &value, VALUE_LENGTH_SHOWN);
}

/* Whether the function takes this one character away. */
static bool removes(walk *state, const mw_expr *expr, size_t subject, piece sought, mw_str character)
{
    mw_value given = mw_string(character), left;
    return !is_uncertain(sought, mw_utf8_take(&character)) && mw_can_apply(expr, subject) &&
           mw_apply(state->reader, &(mw_derivation){.expr = expr, .subject = subject}, &given, &left) &&
           !mw_is_null(&left) && !mw_str_equal(left.text, given.text);
}

static const char *why_not_trimmed(walk *state, const mw_derivation *derivation, piece sought)
{
    bool is_left = mw_is_one_of(derivation->expr, "LTRIM"), *is_at_edge = is_left ? &sought.at_start : &sought.at_end;
    if (*is_at_edge && sought.text.size) {
        mw_str edge = is_left ? mw_utf8_prefix(sought.text, 1) : last_character(sought.text);
        if (removes(state, derivation->expr, 0, sought, edge))
            return mw_printf(state->arena, "%s never leaves %s at the %s", derivation->expr->function->name,
                             quoted(state, edge), is_left ? "start" : "end");
    }
    *is_at_edge = false;
    return why_not_cases(state, &derivation->operands[0], sought);
}

static const char *why_not_replaced(walk *state, const mw_expr *expr, piece sought)
{
    for (mw_str rest = sought.text; rest.size && takes_step(state);) {
        mw_str character = mw_utf8_prefix(rest, 1);
        if (removes(state, expr, 1, sought, character))
            return mw_printf(state->arena, "REPLACECHR never leaves %s", quoted(state, character));
        rest = mw_str_after(rest, character.size);
    }
    return NULL;
}

/* The constant that joined text starts or ends with, or NULL. */
static const mw_value *fixed_edge(const mw_expr *expr, bool at_end)
{
    size_t index = at_end ? expr->child_count - 1 : 0;
    const mw_expr *operand = expr->operands[index];
    return mw_fixed_argument(expr, index) ?: mw_is_one_of(operand, "|| CONCAT") ? fixed_edge(operand, at_end) : NULL;
}

static const char *why_not_joined(walk *state, const mw_expr *expr, piece sought)
{
    mw_str text = folded(state, sought, sought.text);
    for (int at_end = 0; at_end <= 1; at_end++) {
        const mw_value *edge = (at_end ? sought.at_end : sought.at_start) ? fixed_edge(expr, at_end) : NULL;
        if (edge && !agree(folded(state, sought, edge->text), text, at_end))
            return mw_printf(state->arena, "the joined text always %s with %s", at_end ? "ends" : "starts",
                             quoted(state, edge->text));
    }
    for (size_t i = 0; sought.at_start && sought.at_end && i < expr->child_count; i++) {
        const mw_value *part = mw_fixed_argument(expr, i);
        if (part && !holds(text, folded(state, sought, part->text)))
            return mw_printf(state->arena, "the joined text always holds %s", quoted(state, part->text));
    }
    return NULL;
}

static bool is_made_of(mw_str text, const char *characters, bool ignores_case)
{
    while (text.size)
        if (!mw_set_holds(mw_str_of(characters), mw_utf8_take(&text), ignores_case))
            return false;
    return true;
}

/* The functions that spell something out in an alphabet of their own. */
static const char *why_not_spelt(walk *state, const mw_expr *expr, piece sought)
{
    mw_str text = sought.text, first = mw_utf8_prefix(text, 1), rest = mw_str_after(text, first.size);
    if (mw_is_one_of(expr, "MD5") && !is_made_of(text, "0123456789abcdef", sought.ignores_case))
        return "MD5 gives only digits and the lower-case letters a to f";
    if (mw_is_one_of(expr, "SOUNDEX") && sought.at_start &&
        !(is_made_of(first, "ABCDEFGHIJKLMNOPQRSTUVWXYZ", sought.ignores_case) && is_made_of(rest, "0123456", false)))
        return "SOUNDEX gives a capital and three digits from 0 to 6";
    if ((expr->kind == MW_EXPR_CONVERT || mw_is_one_of(expr, "TO_CHAR")) && expr->operands[0]->type == MW_INTEGER &&
        (!is_made_of(text, "-0123456789", false) || (sought.at_start && rest.size && text.data[0] == '0')))
        return "an integer is written in digits alone, with no zeros in front";
    const mw_date_format *format = sought.at_start ? mw_format_written_by(expr) : NULL;
    return format ? mw_why_not_date(state->arena, format, text, sought.ignores_case) : NULL;
}

static const char *why_not_result(walk *state, const mw_derivation *derivation, piece sought)
{
    const mw_expr *expr = derivation->expr;
    if (derivation->step) {
        const mw_port *port = derivation->step->convert_to;
        sought.at_end &= !port || !port->datatype.cuts ||
                         (sought.at_start && mw_utf8_length(sought.text) < port->datatype.precision);
        return why_not_cases(state, &derivation->operands[0], sought);
    }
    if (mw_is_one_of(expr, "SUBSTR")) {
        const mw_value *start = mw_fixed_argument(expr, 1);
        sought.at_start &= start && (start->integer == 0 || start->integer == 1);
        sought.at_end &= expr->child_count == 2;
        return why_not_cases(state, &derivation->operands[0], sought);
    }
    if (mw_is_one_of(expr, "UPPER LOWER INITCAP"))
        return why_not_recased(state, derivation, sought);
    if (mw_is_one_of(expr, "LTRIM RTRIM"))
        return why_not_trimmed(state, derivation, sought);
    if (mw_is_one_of(expr, "REPLACECHR"))
        return why_not_replaced(state, expr, sought);
    return mw_is_one_of(expr, "|| CONCAT") ? why_not_joined(state, expr, sought) : why_not_spelt(state, expr, sought);
}

static const char *why_not_unknown(walk *state, const mw_unknown *unknown, piece sought)
{
    if (unknown->type.type != MW_STRING || !takes_step(state))
        return NULL;
    return (unknown->derivation ? why_not_result(state, unknown->derivation, sought) : NULL)
               ?: why_not_length(state, unknown, sought);
}

const char *mw_why_not_text(mw_reader *reader, const mw_unknown *unknown, const mw_point *point)
{
    /* Short of a whole gap, a point that is not alone stands for other spellings of its own text. */
    if (!point->is_alone && point->is_other)
        return NULL;
    piece whole = {.text = point->value.text, .at_start = true, .at_end = true, .ignores_case = !point->is_alone};
    return why_not_unknown(&(walk){.reader = reader, .arena = reader->logic->arena}, unknown, whole);
}
