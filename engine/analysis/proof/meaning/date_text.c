/* The text that TO_CHAR can make of a date. */
#include "engine/analysis/proof/meaning/derivation.h"

#include "engine/expr/functions/letters.h"
#include "engine/value/dates/tokens.h"
#include "engine/value/numbers/digits.h"

enum { FULL_YEAR_WIDTH = 4 };

/* Those with no row take any digits. */
static const struct {
    int least, most;
} token_ranges[MW_TOKEN_KINDS] = {
    [MW_TOKEN_MONTH] = {1, MW_MONTHS},     [MW_TOKEN_DAY] = {1, 31},     [MW_TOKEN_DAY_OF_YEAR] = {1, 366},
    [MW_TOKEN_WEEKDAY] = {1, MW_WEEKDAYS}, [MW_TOKEN_QUARTER] = {1, 4},  [MW_TOKEN_WEEK_OF_MONTH] = {1, 5},
    [MW_TOKEN_WEEK_OF_YEAR] = {1, 53},     [MW_TOKEN_HOUR_24] = {0, 23}, [MW_TOKEN_HOUR_12] = {1, 12},
    [MW_TOKEN_MINUTE] = {0, 59},           [MW_TOKEN_SECOND] = {0, 59},  [MW_TOKEN_SECOND_OF_DAY] = {0, 86399},
};

const mw_date_format *mw_format_written_by(const mw_expr *expr)
{
    bool writes_date = mw_is_one_of(expr, "TO_CHAR") && mw_type_is_date(expr->operands[0]->type);
    return writes_date && (expr->child_count == 1 || mw_fixed_argument(expr, 1)) ? expr->prepared : NULL;
}

const mw_date_format *mw_format_behind(const mw_unknown *text)
{
    const mw_derivation *derivation = text && text->type.type == MW_STRING ? text->derivation : NULL;
    if (!derivation || !derivation->step)
        return derivation ? mw_format_written_by(derivation->expr) : NULL;
    const mw_date_format *format = mw_format_behind(derivation->from.unknown);
    const mw_port *port = derivation->step->convert_to;
    return format && port && port->datatype.precision && port->datatype.precision < mw_format_lengths(format).most
               ? NULL
               : format;
}

static mw_lengths token_lengths(const mw_date_token *token)
{
    size_t most = mw_token_is_fixed(token->kind) ? mw_utf8_length(token->text) : (size_t)token->width;
    bool is_name = token->kind == MW_TOKEN_MONTH_NAME || token->kind == MW_TOKEN_WEEKDAY_NAME;
    return (mw_lengths){is_name ? MW_SHORT_NAME_SIZE : most, most};
}

mw_lengths mw_format_lengths(const mw_date_format *format)
{
    mw_lengths lengths = {0};
    MW_EACH (token, &format->tokens) {
        lengths.least += token_lengths(token).least;
        lengths.most += token_lengths(token).most;
    }
    return lengths;
}

bool mw_format_range(const mw_date_format *format, int *least, int *most)
{
    if (format->tokens.count != 1)
        return false;
    *least = token_ranges[format->tokens.items[0].kind].least;
    *most = token_ranges[format->tokens.items[0].kind].most;
    return *most != 0;
}

bool mw_format_sorts(const mw_date_format *format)
{
    static const mw_date_token_kind falling[] = {MW_TOKEN_YEAR,    MW_TOKEN_MONTH,  MW_TOKEN_DAY,
                                                 MW_TOKEN_HOUR_24, MW_TOKEN_MINUTE, MW_TOKEN_SECOND};
    size_t next = 0;
    MW_EACH (token, &format->tokens)
        if (!mw_token_is_fixed(token->kind) && (next == MW_COUNT(falling) || token->kind != falling[next++] ||
                                                (token->kind == MW_TOKEN_YEAR && token->width != FULL_YEAR_WIDTH)))
            return false;
    return true;
}

/* The text may end inside the word. */
static bool take_word(mw_str *text, mw_str word, bool ignores_case)
{
    mw_str start = mw_utf8_prefix(*text, mw_utf8_length(word));
    word = mw_utf8_prefix(word, mw_utf8_length(start));
    if (ignores_case ? mw_compare_caseless(start, word) != 0 : !mw_str_equal(start, word))
        return false;
    *text = mw_str_after(*text, start.size);
    return true;
}

static bool take_name(mw_str *text, const mw_date_token *token, bool ignores_case)
{
    static const char *const meridians[] = {"AM", "PM"};
    bool is_month = token->kind == MW_TOKEN_MONTH_NAME, is_meridian = token->kind == MW_TOKEN_MERIDIAN;
    const char *const *names = is_meridian ? meridians : is_month ? mw_month_names : mw_weekday_names;
    for (size_t i = 0; i < (is_meridian ? MW_COUNT(meridians) : is_month ? MW_MONTHS : MW_WEEKDAYS); i++)
        if (take_word(text, (mw_str){names[i], strnlen(names[i], (size_t)token->width)}, ignores_case))
            return true;
    return false;
}

/* Sets `number` to -1 if the text ends among them. */
static bool take_digits(mw_str *text, int width, int *number)
{
    int taken = 0;
    for (*number = 0; taken < width && text->size; taken++) {
        if (!mw_is_digit(text->data[0]))
            return false;
        *number = *number * 10 + (text->data[0] - '0');
        *text = mw_str_after(*text, 1);
    }
    *number = taken < width ? -1 : *number;
    return true;
}

const char *mw_why_not_date(mw_arena *arena, const mw_date_format *format, size_t skipped, mw_str text,
                            bool ignores_case)
{
    enum { SHOWN_YEAR = 2024, SHOWN_MONTH = 3, SHOWN_DAY = 25 };
    MW_EACH (token, &format->tokens) {
        if (skipped) {
            mw_lengths lengths = token_lengths(token);
            if (lengths.least != lengths.most || lengths.most > skipped)
                return NULL;
            skipped -= lengths.most;
            continue;
        }
        int number = -1, least = token_ranges[token->kind].least, most = token_ranges[token->kind].most;
        bool fits = mw_token_is_digits(token->kind)  ? take_digits(&text, token->width, &number)
                    : mw_token_is_fixed(token->kind) ? take_word(&text, token->text, ignores_case)
                                                     : take_name(&text, token, ignores_case);
        if (!fits) {
            mw_str shown =
                mw_date_text(arena, (mw_date){.day = mw_day_number(SHOWN_YEAR, SHOWN_MONTH, SHOWN_DAY)}, format);
            return mw_printf(arena, "this format gives text like %s", mw_quote(shown).text);
        }
        if (most && number >= 0 && (number < least || number > most))
            return mw_printf(arena, "%.*s runs from %0*d to %d", MW_STR_ARG(token->text), token->width, least, most);
    }
    return NULL;
}
