/* The text that a function cannot give. Most keep a piece of their argument, so the question passes inwards:
 * RTRIM(UPPER(s)) is never 'a', as UPPER(s) never starts with it. */
#include "engine/analysis/proof/meaning/text_pieces.h"

#include "engine/expr/functions/letters.h"
#include "engine/value/fields/field.h"
#include "engine/value/numbers/digits.h"

#include <ctype.h>

enum { MAX_STEPS = 200, VALUE_LENGTH_SHOWN = 40, MD5_LENGTH = 32, SOUNDEX_LENGTH = 4 };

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

static const char *why_not_length(walk *state, const mw_unknown *unknown, mw_text_piece sought)
{
    mw_lengths lengths = lengths_of_unknown(&(walk){.reader = state->reader}, unknown);
    size_t length = mw_utf8_length(sought.text);
    bool is_short = mw_is_whole_text(sought) && length < lengths.least;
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

static bool constant_holds(walk *state, mw_str constant, mw_text_piece sought)
{
    return !mw_pieces_clash(state->arena, (mw_text_piece){.text = constant, .at_start = true, .at_end = true}, sought);
}

static const char *why_not_unknown(walk *state, const mw_unknown *unknown, mw_text_piece sought);

static const char *why_not_cases(walk *state, const mw_cases *cases, mw_text_piece sought)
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

static const char *why_not_recased(walk *state, const mw_expr *expr, mw_text_piece sought)
{
    bool is_initcap = mw_is_one_of(expr, "INITCAP");
    mw_value text = mw_string(sought.text), recased;
    if (!sought.ignores_case && (sought.at_start || !is_initcap) &&
        mw_apply(state->reader, &(mw_derivation){.expr = expr}, &text, &recased) &&
        !mw_str_equal(recased.text, sought.text))
        return is_initcap                    ? "INITCAP gives each word a capital and then lower-case letters"
               : mw_is_one_of(expr, "UPPER") ? "UPPER never gives lower-case letters"
                                             : "LOWER never gives capital letters";
    return NULL;
}

/* Whether the piece may stand for text that has another character in this one's place. */
static bool is_uncertain(mw_text_piece sought, int32_t character)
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
static bool removes(walk *state, const mw_expr *expr, size_t subject, mw_text_piece sought, mw_str character)
{
    mw_value given = mw_string(character), left;
    return !is_uncertain(sought, mw_utf8_take(&character)) && mw_can_apply(expr, subject) &&
           mw_apply(state->reader, &(mw_derivation){.expr = expr, .subject = subject}, &given, &left) &&
           !mw_is_null(&left) && !mw_str_equal(left.text, given.text);
}

static const char *why_not_trimmed(walk *state, const mw_expr *expr, mw_text_piece sought)
{
    bool is_left = mw_is_one_of(expr, "LTRIM");
    if (!(is_left ? sought.at_start : sought.at_end) || !sought.text.size)
        return NULL;
    mw_str edge = is_left ? mw_utf8_prefix(sought.text, 1) : last_character(sought.text);
    if (!removes(state, expr, 0, sought, edge))
        return NULL;
    return mw_printf(state->arena, "%s never leaves %s at the %s", expr->function->name, quoted(state, edge),
                     is_left ? "start" : "end");
}

static const char *why_not_replaced(walk *state, const mw_expr *expr, mw_text_piece sought)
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

static const char *why_not_joined(walk *state, const mw_expr *expr, mw_text_piece sought)
{
    for (int at_end = 0; at_end <= 1; at_end++) {
        const mw_value *edge = (at_end ? sought.at_end : sought.at_start) ? fixed_edge(expr, at_end) : NULL;
        if (edge && mw_pieces_clash(state->arena, sought,
                                    (mw_text_piece){.text = edge->text, .at_start = !at_end, .at_end = at_end}))
            return mw_printf(state->arena, "the joined text always %s with %s", at_end ? "ends" : "starts",
                             quoted(state, edge->text));
    }
    for (size_t i = 0; mw_is_whole_text(sought) && i < expr->child_count; i++) {
        const mw_value *part = mw_fixed_argument(expr, i);
        if (part && mw_pieces_clash(state->arena, sought, (mw_text_piece){.text = part->text}))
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
static const char *why_not_spelt(walk *state, const mw_expr *expr, mw_text_piece sought)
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
    if ((expr->kind == MW_EXPR_CONVERT || mw_is_one_of(expr, "TO_CHAR")) &&
        mw_type_is_numeric(expr->operands[0]->type) && !is_made_of(text, "+-.0123456789e", true))
        return "a number is written in digits, with no other marks than a sign and a point";
    const mw_date_format *format = sought.at_start ? mw_format_written_by(expr) : NULL;
    return format ? mw_why_not_date(state->arena, format, 0, text, sought.ignores_case) : NULL;
}

/* Whether the result may have characters of this operand. */
static bool lends_characters(const mw_expr *expr, size_t index)
{
    if (mw_is_one_of(expr, "REPLACECHR REPLACESTR"))
        return index == 1 || index + 1 == expr->child_count;
    return expr->operands[index]->type != MW_INTEGER;
}

static const char *why_in_no_operand(walk *state, const mw_derivation *derivation, mw_text_piece character)
{
    const mw_expr *expr = derivation->expr;
    const char *reason = NULL;
    if (mw_is_one_of(expr, "LPAD RPAD") && constant_holds(state, mw_str_of(" "), character))
        return NULL;
    for (size_t i = 0; i < expr->child_count; i++) {
        const mw_value *constant = mw_fixed_value(expr->operands[i]);
        if (!lends_characters(expr, i) || (constant && mw_is_null(constant)))
            continue;
        if (constant ? constant_holds(state, constant->text, character)
                     : !(reason = why_not_cases(state, &derivation->operands[i], character)))
            return NULL;
    }
    return reason;
}

/* For a function whose every character comes from one of its operands. */
static const char *why_not_gathered(walk *state, const mw_derivation *derivation, mw_text_piece sought)
{
    const char *reason = NULL;
    for (mw_str rest = sought.text; rest.size && !reason && takes_step(state);) {
        mw_text_piece character = {.text = mw_utf8_prefix(rest, 1), .ignores_case = sought.ignores_case};
        reason = why_in_no_operand(state, derivation, character);
        rest = mw_str_after(rest, character.text.size);
    }
    return reason;
}

/* As in SUBSTR(TO_CHAR(d, 'YYYYMMDD'), 5, 2). */
static const char *why_not_part_of_date(walk *state, const mw_derivation *derivation, mw_text_piece sought)
{
    const mw_value *start = mw_fixed_argument(derivation->expr, 1);
    const mw_date_format *format = mw_format_behind(derivation->from.unknown);
    if (!format || !sought.at_start || !start || start->integer <= 1)
        return NULL;
    return mw_why_not_date(state->arena, format, (size_t)start->integer - 1, sought.text, sought.ignores_case);
}

static const char *why_not_result(walk *state, const mw_derivation *derivation, mw_text_piece sought)
{
    const mw_expr *expr = derivation->expr;
    mw_text_piece inner = sought;
    if (mw_pass_inwards(derivation, &inner)) {
        const char *reason = mw_is_one_of(expr, "UPPER LOWER INITCAP") ? why_not_recased(state, expr, sought)
                             : mw_is_one_of(expr, "LTRIM RTRIM")       ? why_not_trimmed(state, expr, sought)
                             : mw_is_one_of(expr, "SUBSTR")            ? why_not_part_of_date(state, derivation, sought)
                                                                       : NULL;
        return reason ?: why_not_cases(state, &derivation->operands[0], inner);
    }
    if (!mw_is_one_of(expr, "|| CONCAT LPAD RPAD REVERSE REPLACECHR REPLACESTR"))
        return why_not_spelt(state, expr, sought);
    const char *reason = mw_is_one_of(expr, "REPLACECHR")  ? why_not_replaced(state, expr, sought)
                         : mw_is_one_of(expr, "|| CONCAT") ? why_not_joined(state, expr, sought)
                                                           : NULL;
    return reason ?: why_not_gathered(state, derivation, sought);
}

static const char *why_not_unknown(walk *state, const mw_unknown *unknown, mw_text_piece sought)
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
    mw_text_piece whole = {
        .text = point->value.text, .at_start = true, .at_end = true, .ignores_case = !point->is_alone};
    return why_not_unknown(&(walk){.reader = reader, .arena = reader->logic->arena}, unknown, whole);
}

const char *mw_why_not_inside(mw_reader *reader, const mw_cases *text, mw_str part)
{
    return why_not_cases(&(walk){.reader = reader, .arena = reader->logic->arena}, text, (mw_text_piece){.text = part});
}
