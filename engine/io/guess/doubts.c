#include "engine/io/guess/doubts.h"

#include "engine/base/utf8.h"

#define OF_MARKS "If these are numbers, "
#define OF_SPELLING "As numbers or dates, some values would be spelt another way. "
#define OF_DIGITS "Some values have more digits than a decimal or a double holds. "
#define OF_CURRENCY "The numbers have a sign beside them. "
#define OF_CURRENCIES "The numbers have different signs beside them, "
#define OF_ORDER "The day or the month could be first. "
#define OF_CENTURY "The year has two digits, "
#define OF_ODDITY "Most values are numbers or dates, but '"
#define OF_MARKERS "Some values are numbers or dates, but '"

const char *mw_doubt_setting(const char *text)
{
    static const struct {
        const char *start, *key;
    } doubts[] = {{OF_MARKS, "decimal-mark"}, {OF_SPELLING, "type"},       {OF_DIGITS, "type"},
                  {OF_CURRENCY, "currency"},  {OF_CURRENCIES, "currency"}, {OF_ORDER, "format"},
                  {OF_CENTURY, "format"},     {OF_ODDITY, "null"},         {OF_MARKERS, "null"}};
    for (size_t i = 0; i < MW_COUNT(doubts); i++)
        if (strncmp(text, doubts[i].start, strlen(doubts[i].start)) == 0)
            return doubts[i].key;
    return NULL;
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

static mw_str text_of(const mw_oddity *oddity)
{
    mw_str text = {oddity->text, MW_MIN((size_t)oddity->size, sizeof oddity->text)};
    return (mw_str){text.data, mw_utf8_valid_size(text)};
}

/* Whether a setting could be spelt to name it. */
static bool may_be_marker(const mw_oddity *oddity)
{
    mw_str text = text_of(oddity);
    for (size_t i = 0; i < text.size; i++)
        if ((unsigned char)text.data[i] < ' ' || strchr("\"|\x7f", text.data[i]))
            return false;
    return text.size == oddity->size;
}

const char *mw_doubt_of_oddities(mw_arena *arena, const mw_column_guess *column)
{
    size_t count = 0;
    bool are_markers = !column->has_more_oddities;
    while (count < MW_LISTED_ODDITIES && column->listed[count].hash)
        are_markers &= may_be_marker(&column->listed[count++]);
    mw_buf out = {0};
    mw_buf_add_text(&out, column->oddities * 2 < column->values ? OF_ODDITY : OF_MARKERS);
    for (size_t i = 0; i < count; i++) {
        const mw_oddity *oddity = &column->listed[i];
        mw_buf_add_text(&out, !i ? "" : i + 1 < count || column->has_more_oddities ? ", '" : " and '");
        mw_utf8_add_printable(&out, text_of(oddity));
        mw_buf_add_text(&out, text_of(oddity).size < oddity->size ? "...'" : "'");
    }
    mw_buf_add_text(&out, column->has_more_oddities ? " and others" : "");
    mw_buf_add_text(&out, count > 1 ? " are not. If they stand for NULL, set null"
                                    : " is not. If it stands for NULL, set null");
    for (size_t i = 0; are_markers && i < count; i++)
        mw_buf_printf(&out, "%s%.*s%s",
                      i == 0   ? "=\""
                      : i == 1 ? " other-nulls=\""
                               : "|",
                      MW_STR_ARG(text_of(&column->listed[i])), !i || i + 1 == count ? "\"" : "");
    mw_buf_add_text(&out, !are_markers && count > 1 ? " and other-nulls" : "");
    mw_buf_add_text(&out, " on the source. To reject such rows, set the type.");
    return mw_buf_finish(&out, arena);
}
