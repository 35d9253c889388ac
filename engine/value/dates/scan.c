/* Takes the pieces of a date off the start of text. */
#include "engine/value/dates/scan.h"

#include "engine/value/dates/tokens.h"

bool mw_scan_one_of(mw_str *text, const char *choices)
{
    if (text->size == 0 || text->data[0] == '\0' || !strchr(choices, text->data[0]))
        return false;
    mw_scan_skip(text, 1);
    return true;
}

void mw_scan_blanks(mw_str *text)
{
    while (text->size && mw_is_blank(text->data[0]))
        mw_scan_skip(text, 1);
}

bool mw_scan_separator(mw_str *text, size_t marks)
{
    size_t count = 0;
    for (; count < text->size && mw_is_date_separator(text->data[count]); count++)
        if (!mw_is_blank(text->data[count]) && marks-- == 0)
            break;
    mw_scan_skip(text, count);
    return count > 0;
}

static int lower(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

bool mw_scan_word(mw_str *text, mw_str word)
{
    if (text->size < word.size)
        return false;
    for (size_t i = 0; i < word.size; i++)
        if (lower(text->data[i]) != lower(word.data[i]))
            return false;
    mw_scan_skip(text, word.size);
    return true;
}

/* The name's number from 1, or 0. */
static int scan_name(mw_str *text, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (mw_scan_word(text, (mw_str){names[i], MW_SHORT_NAME_SIZE})) {
            mw_scan_word(text, mw_str_of(names[i] + MW_SHORT_NAME_SIZE));
            return i + 1;
        }
    return 0;
}

bool mw_scan_month(mw_str *text, int *month)
{
    enum { SEPTEMBER = 9 };
    size_t before = text->size;
    *month = scan_name(text, mw_month_names, MW_MONTHS);
    if (*month == SEPTEMBER && before - text->size == MW_SHORT_NAME_SIZE)
        mw_scan_one_of(text, "tT");
    return *month != 0;
}

bool mw_scan_weekday(mw_str *text)
{
    return scan_name(text, mw_weekday_names, MW_WEEKDAYS) != 0;
}

bool mw_scan_meridian(mw_str *text, bool *is_afternoon)
{
    *is_afternoon = mw_scan_word(text, mw_str_of("PM")) || mw_scan_word(text, mw_str_of("P.M."));
    return *is_afternoon || mw_scan_word(text, mw_str_of("AM")) || mw_scan_word(text, mw_str_of("A.M."));
}
