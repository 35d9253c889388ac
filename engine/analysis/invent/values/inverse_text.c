/* Working back through the functions that measure, cut, pad, join and recase text. */
#include "engine/analysis/invent/values/guesser.h"
#include "engine/analysis/invent/values/text_edits.h"
#include "engine/analysis/proof/meaning/parts.h"
#include "engine/expr/functions/letters.h"

#include <utf8proc.h>

static const mw_str nothing = {"", 0}, blank = {" ", 1};

static void offer_joined(const mw_guesser *guesser, mw_str first, mw_str second, mw_str third)
{
    mw_offer_text(guesser, mw_text_joined(guesser->arena, first, second, third));
}

static void length(const mw_guesser *guesser)
{
    size_t wanted = (size_t)MW_MAX(mw_nearest_whole(&guesser->wanted), 0);
    mw_str present = mw_present_text(guesser), cut = mw_text_resized(guesser->arena, present, wanted);
    /* A blank at the end would not survive a trim. */
    mw_offer_text(guesser, mw_text_resized(guesser->arena, mw_str_trim(cut), wanted));
    mw_offer_text(guesser, cut);
    /* Digits, in case the text is made from a number; and blanks, which keep what it means. */
    mw_offer_text(guesser, mw_text_resized(guesser->arena, mw_str_of("1"), wanted));
    size_t had = mw_utf8_length(present);
    if (wanted > had)
        offer_joined(guesser, present, mw_text_repeated(guesser->arena, blank, wanted - had), nothing);
    else
        mw_offer_text(guesser, mw_text_from(present, had - wanted));
}

/* A call of INSTR with constant text to look for, in an operand such as INSTR(name, ',') + 1; or NULL. */
static const mw_expr *search_in(const mw_expr *expr)
{
    if (mw_is_call_of(expr, "INSTR")) {
        const mw_value *sought = expr->operands[1]->constant;
        return sought && sought->type == MW_STRING && sought->text.size ? expr : NULL;
    }
    const mw_expr *found = NULL;
    for (size_t i = 0; i < expr->child_count && !found; i++)
        found = search_in(expr->children[i]);
    return found;
}

/* Takes off the text its fields up to the occurrence that the search finds. Adds any delimiters that are missing. */
static mw_str take_fields(mw_arena *arena, mw_str *text, const mw_expr *search)
{
    enum { OCCURRENCE = 3, MOST_FIELDS = 50 };
    const mw_value *nth = search->child_count > OCCURRENCE ? search->operands[OCCURRENCE]->constant : NULL;
    int64_t count = nth && !mw_is_null(nth) ? MW_MIN(nth->integer, (int64_t)MOST_FIELDS) : 1;
    mw_str delimiter = search->operands[1]->constant->text, taken = nothing;
    for (; count > 0; count--) {
        mw_str field = mw_utf8_prefix(*text, mw_text_find(*text, delimiter));
        taken = mw_text_joined(arena, taken, field, delimiter);
        *text = mw_str_after(*text, MW_MIN(field.size + delimiter.size, text->size));
    }
    return taken;
}

/* Where the start or the length is worked out from the text, the part may change its length. */
static void offer_between_delimiters(const mw_guesser *guesser, size_t place, size_t most)
{
    const mw_expr *const *operands = guesser->expr->operands;
    mw_str rest = mw_present_text(guesser), wanted = guesser->wanted.text;
    if (!operands[1]->constant || (guesser->count > 2 && !operands[2]->constant))
        offer_joined(guesser, mw_utf8_prefix(rest, place), wanted, mw_text_from(mw_text_from(rest, place), most));
    const mw_expr *before = search_in(operands[1]), *after = guesser->count > 2 ? search_in(operands[2]) : NULL;
    if (!before && !after)
        return;
    mw_str head = before ? take_fields(guesser->arena, &rest, before) : nothing, tail = nothing;
    if (after) {
        mw_str delimiter = after->operands[1]->constant->text;
        size_t end = mw_text_find(rest, delimiter);
        tail = end == SIZE_MAX ? mw_text_joined(guesser->arena, delimiter, rest, nothing) : mw_text_from(rest, end);
    }
    offer_joined(guesser, head, wanted, tail);
}

static void substr_text(const mw_guesser *guesser)
{
    mw_arena *arena = guesser->arena;
    int64_t start = mw_whole_operand(guesser, 1, 1);
    size_t most = (size_t)MW_MAX(mw_whole_operand(guesser, 2, INT64_MAX), 0), place = (size_t)MW_MAX(start, 1) - 1;
    mw_str text = mw_present_text(guesser);
    if (start < 0) {
        size_t from_end = (size_t)-start, had = mw_utf8_length(text);
        text = mw_text_resized(arena, text, MW_MAX(had, from_end));
        place = MW_MAX(had, from_end) - from_end;
        most = MW_MIN(most, from_end);
    }
    offer_between_delimiters(guesser, place, most);
    if (place >= MW_LONGEST_GUESS)
        return;
    mw_str piece = mw_utf8_prefix(guesser->wanted.text, most);
    size_t missing = most - mw_utf8_length(piece);
    /* A part that is shorter than was asked for is the end of the text. */
    if (missing && start < 0)
        mw_offer_text(guesser, piece);
    else if (missing && !piece.size)
        mw_offer_text(guesser, mw_utf8_prefix(text, place));
    else if (missing)
        mw_offer_text(guesser, mw_text_overwritten(arena, mw_utf8_prefix(text, place), place, piece));
    mw_offer_text(guesser, mw_text_overwritten(arena, text, place, piece));
}

static void substr(const mw_guesser *guesser)
{
    if (guesser->index == 0) {
        substr_text(guesser);
        return;
    }
    mw_str text = mw_text_operand(guesser, 0, "");
    int64_t text_length = (int64_t)mw_utf8_length(text), wanted_length = (int64_t)mw_utf8_length(guesser->wanted.text);
    size_t place = mw_text_find(text, guesser->wanted.text);
    if (guesser->index == 2) {
        mw_offer(guesser, mw_integer(wanted_length));
        return;
    }
    if (place != SIZE_MAX)
        mw_offer(guesser, mw_integer((int64_t)place + 1));
    mw_offer(guesser, mw_integer(MW_MAX(text_length - wanted_length, 0) + 1));
    mw_offer(guesser, mw_integer(1));
}

static void trim(const mw_guesser *guesser, bool on_left)
{
    mw_str wanted = guesser->wanted.text, present = mw_present_text(guesser);
    if (guesser->index) {
        mw_str text = mw_text_operand(guesser, 0, "");
        size_t place = mw_text_find(text, wanted);
        mw_offer_text(guesser, place == SIZE_MAX ? text
                               : on_left         ? mw_utf8_prefix(text, place)
                                                 : mw_text_from(text, place + mw_utf8_length(wanted)));
        return;
    }
    size_t fixed = mw_fixed_length(guesser), has = mw_utf8_length(wanted);
    size_t width = fixed ? fixed : mw_utf8_length(present);
    mw_str filler = mw_utf8_prefix(mw_text_operand(guesser, 1, " "), 1);
    mw_str padding = mw_text_repeated(guesser->arena, filler, width > has ? width - has : 1);
    /* A part of a record keeps its width, so that the parts after it stay. */
    if (!fixed || width <= has)
        mw_offer_text(guesser, wanted);
    offer_joined(guesser, on_left ? padding : nothing, wanted, on_left ? nothing : padding);
    mw_offer_text(guesser, wanted);
}

static void ltrim(const mw_guesser *guesser)
{
    trim(guesser, true);
}

static void rtrim(const mw_guesser *guesser)
{
    trim(guesser, false);
}

static mw_str without_padding(mw_str text, mw_str filler, bool on_left)
{
    size_t start = 0, end = 0;
    for (mw_str rest = text; rest.size;) {
        size_t at = text.size - rest.size;
        if (mw_set_holds(filler, mw_utf8_take(&rest), false))
            continue;
        start = end ? start : at;
        end = text.size - rest.size;
    }
    return !end ? mw_utf8_prefix(text, 1) : on_left ? mw_str_after(text, start) : (mw_str){text.data, end};
}

static void pad(const mw_guesser *guesser, bool on_left)
{
    mw_str wanted = guesser->wanted.text;
    size_t wanted_length = mw_utf8_length(wanted);
    if (guesser->index == 1) {
        mw_offer(guesser, mw_integer((int64_t)wanted_length));
    } else if (guesser->index == 2) {
        size_t had = MW_MIN(mw_utf8_length(mw_text_operand(guesser, 0, "")), wanted_length);
        mw_str padding = on_left ? mw_utf8_prefix(wanted, wanted_length - had) : mw_text_from(wanted, had);
        mw_offer_text(guesser, mw_utf8_prefix(padding, 1));
        mw_offer_text(guesser, padding);
    } else {
        mw_offer_text(guesser, without_padding(wanted, mw_text_operand(guesser, 2, " "), on_left));
        mw_offer_text(guesser, mw_text_overwritten(guesser->arena, mw_present_text(guesser), 0, wanted));
        mw_offer_text(guesser, wanted);
    }
}

static void lpad(const mw_guesser *guesser)
{
    pad(guesser, true);
}

static void rpad(const mw_guesser *guesser)
{
    pad(guesser, false);
}

static void accept_pad(const mw_guesser *guesser)
{
    enum { SHORT_LENGTH = 10 };
    if (guesser->index == 1)
        mw_offer(guesser, mw_integer(SHORT_LENGTH));
}

/* Keeps each present letter that differs only in case. */
static mw_str in_present_case(const mw_guesser *guesser)
{
    mw_buf out = {0};
    for (mw_str wanted = guesser->wanted.text, present = mw_present_text(guesser); wanted.size;) {
        int32_t character = mw_utf8_take(&wanted), had = present.size ? mw_utf8_take(&present) : character;
        mw_utf8_add(&out, mw_caseless(had) == mw_caseless(character) ? had : character);
    }
    size_t size = out.size;
    return (mw_str){mw_buf_finish(&out, guesser->arena), size};
}

static void recase(const mw_guesser *guesser)
{
    static const char *const cases[] = {"INITCAP", "LOWER", "UPPER"};
    if (mw_utf8_length(mw_present_text(guesser)) != mw_utf8_length(guesser->wanted.text))
        mw_offer(guesser, guesser->wanted);
    else
        mw_offer_text(guesser, in_present_case(guesser));
    mw_offer(guesser, guesser->wanted);
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        mw_offer(guesser, mw_result_of(guesser, cases[i], &guesser->wanted, 1));
}

static void reverse(const mw_guesser *guesser)
{
    mw_offer(guesser, mw_result_of(guesser, "REVERSE", &guesser->wanted, 1));
}

/* Goes by the others' lengths alone, so that parts which are all wrong can be mended one at a time. */
static void concat(const mw_guesser *guesser)
{
    size_t before = 0, after = 0;
    for (size_t i = 0; i < guesser->count; i++)
        if (i != guesser->index)
            *(i < guesser->index ? &before : &after) += mw_utf8_length(mw_text_operand(guesser, i, ""));
    mw_str rest = mw_text_from(guesser->wanted.text, before);
    size_t left = mw_utf8_length(rest);
    mw_str own = mw_utf8_prefix(rest, left > after ? left - after : 0);
    mw_offer_text(guesser, own);
    if (!own.size)
        mw_offer_null(guesser);
    if (guesser->index + 1 < guesser->count)
        mw_offer_text(guesser,
                      mw_utf8_prefix(rest, mw_text_find(rest, mw_text_operand(guesser, guesser->index + 1, ""))));
}

static void is_spaces(const mw_guesser *guesser)
{
    mw_str present = mw_present_text(guesser);
    size_t fixed = mw_fixed_length(guesser), width = fixed ? fixed : MW_MAX(mw_utf8_length(present), 1U);
    if (mw_is_true(&guesser->wanted)) {
        mw_offer_text(guesser, mw_text_repeated(guesser->arena, blank, width));
        mw_offer_text(guesser, blank);
    } else if (mw_str_trim(present).size) {
        mw_offer_text(guesser, present);
    } else {
        mw_offer_text(guesser, mw_text_resized(guesser->arena, nothing, width));
        mw_offer_text(guesser, mw_text_resized(guesser->arena, mw_str_of("1"), width));
    }
}

static void first_code(const mw_guesser *guesser)
{
    int64_t code = mw_nearest_whole(&guesser->wanted);
    if (code >= 0 && code <= INT32_MAX && utf8proc_codepoint_valid((int32_t)code))
        mw_offer_text(guesser, mw_text_overwritten(guesser->arena, mw_present_text(guesser), 0,
                                                   mw_text_of_character(guesser->arena, (int32_t)code)));
}

static void offer_empty(const mw_guesser *guesser)
{
    mw_offer_text(guesser, nothing);
}

static void chr(const mw_guesser *guesser)
{
    mw_offer(guesser, mw_result_of(guesser, "ASCII", &guesser->wanted, 1));
}

static void accept_chr(const mw_guesser *guesser)
{
    mw_offer(guesser, mw_integer('A'));
}

const mw_inverse mw_text_inverses[] = {
    {.name = "SUBSTR", .guess = substr},
    {.name = "LTRIM", .guess = ltrim},
    {.name = "RTRIM", .guess = rtrim},
    {.name = "CONCAT", .guess = concat},
    {.name = "LENGTH", .guess = length},
    {.name = "UPPER", .guess = recase},
    {.name = "LOWER", .guess = recase},
    {.name = "INITCAP", .guess = recase},
    {.name = "LPAD", .guess = lpad, .accept = accept_pad},
    {.name = "RPAD", .guess = rpad, .accept = accept_pad},
    {.name = "REVERSE", .guess = reverse},
    {.name = "IS_SPACES", .guess = is_spaces},
    {.name = "ASCII", .guess = first_code, .give_null = offer_empty},
    {.name = "CHRCODE", .guess = first_code, .give_null = offer_empty},
    {.name = "CHR", .guess = chr, .accept = accept_chr},
    {0},
};
