#include "engine/io/guess/doubts.h"

#include "engine/base/utf8.h"

#include <stdio.h>
#include <strings.h>

#define OF_MARKS "If these are numbers, "
#define OF_SPELLING "As numbers or dates, some values would be spelt another way. "
#define OF_DIGITS "Some values have more digits than a decimal or a double holds. "
#define OF_CURRENCY "The numbers have a currency or a unit. "
#define OF_CURRENCIES "The numbers have different signs beside them, "
#define OF_ORDER "The day or the month could be first. "
#define OF_CENTURY "The year has two digits, "
#define OF_ODDITY "Most values are numbers or dates, but '"
#define OF_MARKERS "Some values are numbers or dates, but '"
#define NEXT_CHOICE ", or type="

/* The settings that doubts spell out, of which the first that a choice has says most about it. */
static const char *const keys[] = {"format", "decimal-mark", "currency", "thousands", "null", "other-nulls", "type"};

/* No value holds a double quote. */
static mw_str value_in(mw_str choice, const char *key)
{
    char start[sizeof " decimal-mark=\""];
    size_t size = (size_t)snprintf(start, sizeof start, " %s=\"", key);
    const char *found = memmem(choice.data, choice.size, start, size);
    return found ? (mw_str){found + size, strcspn(found + size, "\"")} : (mw_str){0};
}

/* Takes the first choice off the rest of a doubt. */
static mw_str take_choice(const char **rest)
{
    const char *start = *rest, *next = strstr(start, NEXT_CHOICE);
    *rest = next ? next + strlen(", or") : strchr(start, '\0');
    return (mw_str){start, (size_t)(*rest - start)};
}

const char *mw_doubt_setting(const char *text)
{
    static const struct {
        const char *start, *key; /* the key counts where no setting is spelt out */
    } doubts[] = {{OF_MARKS, "decimal-mark"}, {OF_SPELLING, "type"},       {OF_DIGITS, "type"},
                  {OF_CURRENCY, "currency"},  {OF_CURRENCIES, "currency"}, {OF_ORDER, "format"},
                  {OF_CENTURY, "format"},     {OF_ODDITY, "null"},         {OF_MARKERS, "null"}};
    for (size_t i = 0; i < MW_COUNT(doubts); i++) {
        if (strncmp(text, doubts[i].start, strlen(doubts[i].start)) != 0)
            continue;
        for (size_t k = 0; k < MW_COUNT(keys); k++)
            if (value_in(mw_str_of(text), keys[k]).data)
                return keys[k];
        return doubts[i].key;
    }
    return NULL;
}

mw_strings mw_doubt_values(mw_arena *arena, const char *doubt, const char *key)
{
    mw_strings values = {0};
    for (const char *rest = mw_doubt_setting(doubt) ? doubt : ""; *rest;) {
        mw_str value = value_in(take_choice(&rest), key);
        if (value.data)
            MW_PUSH(arena, &values, mw_str_copy(arena, value));
    }
    return values;
}

void mw_follow_doubt(mw_document *document, mw_element *element, const char *doubt, const char *key)
{
    const char *chosen = mw_given(element, key);
    for (const char *rest = chosen && mw_doubt_setting(doubt) ? doubt : ""; *rest;) {
        mw_str choice = take_choice(&rest), offered = value_in(choice, key);
        if (!offered.data || !mw_str_equal(offered, mw_str_of(chosen)))
            continue;
        for (size_t k = 0; k < MW_COUNT(keys); k++) {
            mw_str value = value_in(choice, keys[k]);
            if (value.data)
                mw_set(document, element, keys[k], mw_str_copy(&document->arena, value));
        }
        return;
    }
}

static void add_marks(mw_buf *out, const mw_guesser *guesser, unsigned style, bool names_the_mark)
{
    char thousands = mw_style_thousands(style);
    if (names_the_mark || mw_style_mark(style) != mw_style_mark(guesser->own))
        mw_buf_printf(out, " decimal-mark=\"%c\"", mw_style_mark(style));
    if (thousands != mw_style_thousands(guesser->own))
        mw_buf_printf(out, " thousands=\"%s\"",
                      !thousands         ? "none"
                      : thousands == ' ' ? "space"
                                         : (char[]){thousands, 0});
}

const char *mw_doubt_of_numbers(mw_arena *arena, const mw_guesser *guesser, const mw_column_guess *column,
                                unsigned styles, bool are_marks_sure)
{
    const char *currency = column->currencies[0];
    bool lacks_currency = currency[0] && !mw_str_equal(mw_str_of(currency), guesser->currency);
    bool is_double = column->spelling.traits & MW_PAST_DECIMALS, has_rivals = styles & (styles - 1);
    if (is_double && column->spelling.traits & MW_PAST_DOUBLES && column->spelling.traits & MW_IS_LONG_WHOLE)
        return OF_DIGITS "With either type, their rows would be rejected.";
    mw_buf out = {0};
    mw_buf_add_text(&out, !are_marks_sure                                          ? OF_MARKS "set"
                          : is_double && column->spelling.traits & MW_PAST_DOUBLES ? OF_DIGITS "To round them, set"
                          : lacks_currency                                         ? OF_CURRENCY "To drop it, set"
                                           : OF_SPELLING "If that is fine, set");
    for (; styles; styles &= styles - 1) {
        unsigned style = (unsigned)__builtin_ctz(styles);
        mw_buf_printf(&out, " type=\"%s\"", is_double ? "double" : "decimal");
        if (lacks_currency)
            mw_buf_printf(&out, " currency=\"%s\"", currency);
        add_marks(&out, guesser, style, !are_marks_sure);
        if (has_rivals)
            mw_buf_add_text(&out, column->spelling.fractional & MW_BIT(style) ? " for fractions" : " for thousands");
        mw_buf_add_text(&out, styles & (styles - 1) ? ", or" : ".");
    }
    return mw_buf_finish(&out, arena);
}

const char *mw_doubt_of_currencies(mw_arena *arena, const mw_column_guess *column)
{
    return mw_printf(arena, OF_CURRENCIES "such as %s and %s. A number port has one currency, and rejects the others.",
                     column->currencies[0], column->currencies[1]);
}

const char *mw_doubt_of_dates(mw_arena *arena, const mw_column_guess *column, unsigned days)
{
    const char *type = mw_type_name(mw_date_type_of(column));
    if (!days)
        return mw_printf(arena, OF_SPELLING "If that is fine, set type=\"%s\".", type);
    mw_buf out = {0};
    mw_buf_add_text(&out,
                    days & MW_SHORT_YEAR_DAYS ? OF_CENTURY "which RR reads as 1950 to 2049. Set" : OF_ORDER "Set");
    for (; days; days &= days - 1)
        mw_buf_printf(&out, " type=\"%s\" format=\"%s\"%s", type,
                      mw_spelt_format(arena, (mw_day_format)__builtin_ctz(days), mw_time_format_of(column)),
                      days & (days - 1) ? ", or" : ".");
    return mw_buf_finish(&out, arena);
}

/* It ends before anything that would pass for a setting. */
static mw_str text_of(const mw_oddity *oddity)
{
    mw_str text = {oddity->text, MW_MIN((size_t)oddity->size, sizeof oddity->text)};
    const char *setting = memmem(text.data, text.size, "=\"", 2);
    return (mw_str){text.data, setting ? (size_t)(setting - text.data) : mw_utf8_valid_size(text)};
}

/* Whether a setting could be spelt to name it. */
static bool may_be_marker(const mw_oddity *oddity)
{
    mw_str text = text_of(oddity);
    for (size_t i = 0; i < text.size; i++)
        if ((unsigned char)text.data[i] < ' ' || strchr("=\"|\x7f", text.data[i]))
            return false;
    return text.size == oddity->size;
}

bool mw_is_usual_null(const mw_oddity *oddity)
{
    static const char *const markers[] = {"NA",  "N/A", "#N/A", "NULL", "(null)", "None", "nil",
                                          "NaN", "\\N", "-",    "--",   ".",      "..",   "?"};
    for (size_t i = 0; i < MW_COUNT(markers); i++)
        if (oddity->size == strlen(markers[i]) && strncasecmp(oddity->text, markers[i], oddity->size) == 0)
            return true;
    return false;
}

void mw_list_marker(mw_markers *markers, const mw_oddity *oddity)
{
    for (size_t i = 0; i < markers->count; i++)
        if (markers->items[i]->hash == oddity->hash)
            return;
    if (markers->count < MW_COUNT(markers->items))
        markers->items[markers->count++] = oddity;
}

/* Those that the source has already are kept. */
static void add_null_settings(mw_buf *out, const mw_guesser *guesser, const mw_markers *markers)
{
    size_t first = !guesser->null;
    if (first)
        mw_buf_printf(out, " null=\"%.*s\"", MW_STR_ARG(text_of(markers->items[0])));
    if (first == markers->count)
        return;
    mw_buf_printf(out, " other-nulls=\"%s%s", guesser->other_nulls ?: "", guesser->other_nulls ? "|" : "");
    for (size_t i = first; i < markers->count; i++)
        mw_buf_printf(out, "%.*s%c", MW_STR_ARG(text_of(markers->items[i])), i + 1 < markers->count ? '|' : '"');
}

const char *mw_doubt_of_oddities(mw_arena *arena, const mw_guesser *guesser, const mw_column_guess *column,
                                 mw_markers markers)
{
    size_t count = 0;
    bool are_markers = !column->has_more_oddities && !strchr(guesser->other_nulls ?: "", '"');
    for (; count < MW_LISTED_ODDITIES && column->listed[count].hash; count++) {
        are_markers &= may_be_marker(&column->listed[count]);
        mw_list_marker(&markers, &column->listed[count]);
    }
    mw_buf out = {0};
    mw_buf_add_text(&out, column->oddities * 2 < column->values ? OF_ODDITY : OF_MARKERS);
    for (size_t i = 0; i < count; i++) {
        const mw_oddity *oddity = &column->listed[i];
        mw_buf_add_text(&out, !i ? "" : i + 1 < count || column->has_more_oddities ? ", '" : " and '");
        mw_utf8_add_printable(&out, text_of(oddity));
        mw_buf_add_text(&out, text_of(oddity).size < oddity->size ? "...'" : "'");
    }
    mw_buf_add_text(&out, column->has_more_oddities ? " and others" : "");
    mw_buf_add_text(&out, count > 1 ? " are not. If they stand for NULL, set" : " is not. If it stands for NULL, set");
    if (are_markers && markers.count < MW_COUNT(markers.items))
        add_null_settings(&out, guesser, &markers);
    else
        mw_buf_add_text(&out, count > 1 || guesser->null ? " null and other-nulls" : " null");
    mw_buf_add_text(&out, " on the source. To reject such rows, set the type.");
    return mw_buf_finish(&out, arena);
}
