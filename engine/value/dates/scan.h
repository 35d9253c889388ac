/* Takes the pieces of a date off the start of text. Each function leaves the text as it was when it finds nothing. */
#pragma once

#include "engine/value/dates/date.h"
#include "engine/value/numbers/digits.h"

static inline bool mw_is_ascii_letter(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

/* A blank or ASCII punctuation. */
static inline bool mw_is_date_separator(char byte)
{
    return (unsigned char)byte <= '~' && !mw_is_digit(byte) && !mw_is_ascii_letter(byte);
}

static inline void mw_scan_skip(mw_str *text, size_t count)
{
    text->data += count;
    text->size -= count;
}

/* Up to `most` digits, which is at most 9. Returns how many. */
static inline int mw_scan_digits(mw_str *text, int most, int *number)
{
    int count = 0;
    for (*number = 0; count < most && (size_t)count < text->size && mw_is_digit(text->data[count]); count++)
        *number = *number * 10 + (text->data[count] - '0');
    mw_scan_skip(text, count);
    return count;
}

/* One of the bytes in `choices`. */
bool mw_scan_one_of(mw_str *text, const char *choices);
void mw_scan_blanks(mw_str *text);
/* Blanks, and up to `marks` other separators among them. */
bool mw_scan_separator(mw_str *text, size_t marks);
/* These ignore the case of ASCII letters. A name may be cut to three letters. */
bool mw_scan_word(mw_str *text, mw_str word);
bool mw_scan_month(mw_str *text, int *month);
bool mw_scan_weekday(mw_str *text);
bool mw_scan_meridian(mw_str *text, bool *is_afternoon);
