/* Powers of ten, and whole numbers as decimal digits. */
#pragma once

#include "engine/value/value.h"

/* Every number of MW_SHORT_DIGITS digits fits in an int64_t. */
enum { MW_SHORT_DIGITS = 18 };

extern const mw_uint128 mw_powers_of_ten[MW_DECIMAL_DIGITS + 1];
extern const char mw_digit_pairs[];

static inline bool mw_is_digit(char byte)
{
    return (unsigned char)(byte - '0') < 10;
}

static inline bool mw_is_blank(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline mw_uint128 mw_magnitude(mw_int128 number)
{
    return number < 0 ? -(mw_uint128)number : (mw_uint128)number;
}

/* Zero has one digit. */
static inline int mw_digit_count(mw_uint128 number)
{
    enum { LOG10_OF_2 = 1233, LOG_SHIFT = 12 };
    uint64_t high = (uint64_t)(number >> 64);
    int bits = high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)number | 1);
    int count = bits * LOG10_OF_2 >> LOG_SHIFT;
    return count + ((number | 1) >= mw_powers_of_ten[count]);
}

/* Functions named put write at `at`, where the caller has made room, and return the end of what they wrote. */
static inline char *mw_put_pair(char *at, unsigned below_100)
{
    memcpy(at, mw_digit_pairs + 2 * (size_t)below_100, 2);
    return at + 2;
}

/* The last `width` digits, with zeros in front. */
static inline char *mw_put_padded(char *at, uint64_t number, int width)
{
    int left = width;
    for (; left >= 2; left -= 2, number /= 100)
        mw_put_pair(at + left - 2, number % 100);
    if (left)
        *at = (char)('0' + number % 10);
    return at + width;
}

static inline char *mw_put_integer(char *at, int64_t number)
{
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    *at = '-';
    return mw_put_padded(at + (number < 0), magnitude, mw_digit_count(magnitude));
}

/* As mw_put_padded, for any size of number and width. */
char *mw_put_long_padded(char *at, mw_uint128 number, int width);

/* Takes up to `limit` zeros off the end of a number that is not 0, and returns how many. */
int mw_strip_zeros(mw_uint128 *number, int limit);
