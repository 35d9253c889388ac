/* Eight digits at a time in one 64-bit word, with the first in the lowest byte and each as its value. Numbers of mixed
 * lengths then take the same steps, where a loop over their digits would end at a place that no branch predicts. */
#pragma once

#include "engine/value/numbers/digits.h"

#include <endian.h>

enum { MW_WORD_DIGITS = 8, MW_WORD_LIMIT = 100000000 };
#define MW_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* From 1 to 8 bytes of text, with zeros in front. Reads nothing outside them. */
static inline uint64_t mw_word_load(const char *text, size_t size)
{
    uint64_t bytes;
    if (size >= sizeof(uint32_t)) {
        uint32_t first, last;
        memcpy(&first, text, sizeof first);
        memcpy(&last, text + size - sizeof last, sizeof last);
        bytes = le32toh(first) | (uint64_t)le32toh(last) << 8 * (size - sizeof last);
    } else {
        const unsigned char *at = (const unsigned char *)text;
        bytes = at[0] | (uint64_t)at[size / 2] << 8 * (size / 2) | (uint64_t)at[size - 1] << 8 * (size - 1);
    }
    return (bytes ^ MW_EACH_BYTE('0')) << 8 * (MW_WORD_DIGITS - size);
}

/* The top bit of each byte that is no digit. Only the lowest is sure. */
static inline uint64_t mw_word_strays(uint64_t word)
{
    return (word | (word + MW_EACH_BYTE(0x80 - 10))) & MW_EACH_BYTE(0x80);
}

/* Joins neighbours into pairs, then fours, then all eight. */
static inline uint64_t mw_word_value(uint64_t word)
{
    uint64_t pairs = (word * (10 << 8 | 1)) >> 8 & UINT64_C(0x00ff00ff00ff00ff);
    uint64_t fours = (pairs * (100 << 16 | 1)) >> 16 & UINT64_C(0x0000ffff0000ffff);
    return (fours * (UINT64_C(10000) << 32 | 1)) >> 32;
}

/* The reverse, for a number below MW_WORD_LIMIT. The products and shifts divide each lane by 100, and then by 10. */
static inline uint64_t mw_word_of(uint32_t number)
{
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = (fours * 10486) >> 20 & UINT64_C(0x0000007f0000007f);
    uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (pairs * 103) >> 10 & UINT64_C(0x000f000f000f000f);
    return tens | (pairs - 10 * tens) << 8;
}

/* Without the zeros in front, but at least 1. */
static inline int mw_word_digit_count(uint64_t word)
{
    return MW_WORD_DIGITS - __builtin_ctzll(word | UINT64_C(1) << 8 * (MW_WORD_DIGITS - 1)) / 8;
}

/* The last `count` digits, from 1 to 8. Needs room for 8. */
static inline char *mw_word_put(char *at, uint64_t word, int count)
{
    uint64_t bytes = htole64((word | MW_EACH_BYTE('0')) >> 8 * (MW_WORD_DIGITS - count));
    memcpy(at, &bytes, sizeof bytes);
    return at + count;
}
