/* Reads the commonest fields inline, by a way chosen once for the column. Each reader gives what mw_field_read would,
 * with no loss and `is_plain`, or else declines. MW_QUICK_PADDING bytes after the text can be read. */
#pragma once

#include "engine/value/dates/date.h"
#include "engine/value/fields/field.h"
#include "engine/value/numbers/eight_digits.h"
#include "engine/value/numbers/real.h"

enum { MW_QUICK_PADDING = MW_WORD_DIGITS };

typedef enum mw_quick_way {
    MW_QUICK_INTEGER,
    MW_QUICK_DECIMAL, /* with a scale */
    MW_QUICK_NUMBER,  /* a double, or a decimal of any scale */
    MW_QUICK_DATE,
    MW_QUICK_STRING,
    MW_QUICK_NONE,
    MW_QUICK_WAYS
} mw_quick_way;

enum { MW_ANY_SCALE = -1 };

typedef struct mw_quick_field {
    mw_quick_way way;
    mw_type runtime_type;
    int32_t scale;  /* or MW_ANY_SCALE */
    uint64_t limit; /* that a string's size, or a number's digits, must stay below */
    uint64_t point; /* MW_QUICK_DECIMAL: the lowest bit of the point's byte, in the last word of the text */
} mw_quick_field;

mw_quick_field mw_quick_field_of(const mw_field *field);

#define MW_QUICK static inline __attribute__((always_inline))

MW_QUICK uint64_t mw_padded_word(const char *text, size_t size)
{
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    return (le64toh(bytes) ^ MW_EACH_BYTE('0')) << 8 * (MW_WORD_DIGITS - size);
}

/* The last word of up to 16 bytes, and the number that the digits before it make. */
MW_QUICK bool mw_quick_words(mw_str text, uint64_t *above, uint64_t *last)
{
    if (MW_LIKELY(text.size - 1 < MW_WORD_DIGITS)) {
        *above = 0;
        *last = mw_padded_word(text.data, text.size);
        return true;
    }
    size_t before = text.size - MW_WORD_DIGITS;
    if (before > MW_WORD_DIGITS)
        return false;
    uint64_t first = mw_padded_word(text.data, before);
    *above = mw_word_value(first);
    *last = mw_padded_word(text.data + before, MW_WORD_DIGITS);
    return !mw_word_strays(first);
}

/* Digits around a point, whose byte has the bit `point`, with `scale` of them after it. */
MW_QUICK bool mw_quick_fraction(mw_str text, uint64_t above, uint64_t word, uint64_t point, size_t scale,
                                uint64_t *digits)
{
    ptrdiff_t more_whole = (ptrdiff_t)(text.size - scale) - 2;
    word ^= point * ('.' ^ '0');
    uint64_t before = word & (point - 1);
    *digits = above * (MW_WORD_LIMIT / 10) + mw_word_value(word ^ before ^ before << 8);
    return !(mw_word_strays(word) | (word & point * UINT8_MAX)) && more_whole >= 0 &&
           !((text.data[0] == '0') & (more_whole > 0));
}

MW_QUICK bool mw_quick_whole(mw_str text, uint64_t above, uint64_t word, uint64_t *digits)
{
    *digits = above * MW_WORD_LIMIT + mw_word_value(word);
    return !mw_word_strays(word) && (MW_LIKELY(text.data[0] != '0') || text.size == 1);
}

/* The readers of numbers take no sign. */
MW_QUICK bool mw_quick_integer(const mw_quick_field *field, mw_str text, mw_value *value)
{
    uint64_t above, word, digits;
    if (!mw_quick_words(text, &above, &word) || !mw_quick_whole(text, above, word, &digits) || digits >= field->limit)
        return false;
    *value = mw_integer((int64_t)digits);
    return true;
}

MW_QUICK bool mw_quick_decimal(const mw_quick_field *field, mw_str text, mw_value *value)
{
    uint64_t above, word, digits;
    if (!mw_quick_words(text, &above, &word) ||
        !mw_quick_fraction(text, above, word, field->point, (size_t)field->scale, &digits) || digits >= field->limit)
        return false;
    *value = mw_decimal(digits, field->scale);
    return true;
}

/* Unlike the others, it also takes a double that is not plain. */
MW_QUICK bool mw_quick_number(const mw_quick_field *field, mw_str text, mw_value *value, bool *is_plain)
{
    uint64_t above, word, digits;
    if (!mw_quick_words(text, &above, &word))
        return false;
    uint64_t strays = mw_word_strays(word), point = (strays & -strays) >> 7;
    int32_t scale = strays ? MW_WORD_DIGITS - 1 - __builtin_ctzll(strays) / 8 : 0;
    if (!(scale ? mw_quick_fraction(text, above, word, point, (size_t)scale, &digits)
                : mw_quick_whole(text, above, word, &digits)) ||
        digits >= field->limit)
        return false;
    if (field->runtime_type == MW_DOUBLE) {
        *value = mw_double((double)(int64_t)digits / mw_real_powers_of_ten[scale]);
        *is_plain = !scale || text.data[text.size - 1] != '0';
        return true;
    }
    *value = mw_decimal(digits, scale);
    *is_plain = true;
    return true;
}

/* Declines 29 February. */
MW_QUICK bool mw_quick_date(mw_str text, mw_value *value)
{
    enum { ISO_SIZE = sizeof "2024-12-31" - 1 };
    static const uint8_t lengths[1 + MW_MONTHS] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    static const uint16_t since_march[1 + MW_MONTHS] = {0, 306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275};
    if (text.size != ISO_SIZE || text.data[4] != '-' || text.data[7] != '-')
        return false;
    uint64_t head = mw_padded_word(text.data, MW_WORD_DIGITS), tail = mw_padded_word(text.data + 2, MW_WORD_DIGITS);
    /* YYYY-MM- and YY-MM-DD give YYYYMMDD, and then a pair in every other byte. */
    uint64_t word = (head & UINT32_MAX) | (head >> 8 & UINT64_C(0xffff) << 32) | (tail & UINT64_C(0xffff) << 48);
    uint64_t pairs = word * 10 + (word >> 8);
    unsigned year = (uint8_t)pairs * 100U + (uint8_t)(pairs >> 16), month = (uint8_t)(pairs >> 32);
    unsigned days = (uint8_t)(pairs >> 48) - 1U;
    if (mw_word_strays(word) || !year || month > MW_MONTHS || days >= lengths[month])
        return false;
    unsigned years = year - (month <= 2), centuries = years / 100;
    days += years * 365 + years / 4 - centuries + centuries / 4 + since_march[month] - MW_MARCH_TO_JANUARY;
    *value = mw_date_value((mw_date){.day = days}, MW_DATE);
    return true;
}
