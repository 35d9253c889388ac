/* Values as keys that order under memcmp. NULL is the byte 0x00 or 0xff, with which no other key starts. A descending
 * key is the ascending one with every bit inverted. */
#include "engine/value/order/key.h"
#include "engine/base/utf8.h"
#include "engine/value/numbers/digits.h"

#include <endian.h>
#include <utf8proc.h>

enum { NULL_LOW = 0x00, NULL_HIGH = 0xff, MIDDLE = 0x80, LONGEST = 32 };
/* No byte of UTF-8 is above 0xf4, which leaves room to move text up above its end mark. */
enum { TEXT_END = 1, TEXT_SHIFT = 2 };

static void invert(char *start, const char *end)
{
    for (; start < end; start++)
        *start = (char)~*start;
}

/* The low `size` bytes, highest first. May write up to eight. */
static char *put_big_endian(char *at, uint64_t number, int size)
{
    uint64_t bytes = size ? htobe64(number << (64 - 8 * size)) : 0;
    memcpy(at, &bytes, sizeof bytes);
    return at + size;
}

/* The sign and the number of bytes, and then those bytes. */
static inline char *put_integer(char *at, int64_t integer)
{
    uint64_t significant = integer < 0 ? ~(uint64_t)integer : (uint64_t)integer;
    int size = significant ? 8 - __builtin_clzll(significant) / 8 : 0;
    *at = (char)(integer < 0 ? MIDDLE - 1 - size : MIDDLE + size);
    return put_big_endian(at + 1, integer, size);
}

/* The place of the first digit, and then pairs of digits without trailing zeros. A pair is doubled, and 1 more when
 * another follows. */
static char *put_decimal(char *start, const mw_value *decimal)
{
    mw_uint128 magnitude = mw_magnitude(decimal->digits);
    if (magnitude == 0) {
        *start = (char)MIDDLE;
        return start + 1;
    }
    int count = mw_digit_count(magnitude);
    *start = (char)(MIDDLE + MW_DECIMAL_DIGITS + count - decimal->scale);
    count -= mw_strip_zeros(&magnitude, count);
    if (count % 2)
        magnitude *= 10;
    char *end = start + 1 + (count + 1) / 2, *at = end;
    for (; magnitude > UINT64_MAX; magnitude /= 100)
        *--at = (char)(magnitude % 100 * 2 + 1);
    for (uint64_t rest = (uint64_t)magnitude; rest; rest /= 100)
        *--at = (char)(rest % 100 * 2 + 1);
    end[-1] = (char)(end[-1] & ~1);
    if (decimal->digits < 0)
        invert(start, end);
    return end;
}

static char *put_double(char *at, double real)
{
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t bits = 0;
    if (real != 0)
        memcpy(&bits, &real, sizeof bits);
    *at = (char)MIDDLE;
    return put_big_endian(at + 1, bits & sign ? ~bits : bits | sign, sizeof bits);
}

/* The day, and then a 0 for midnight or the time. Each has its top bit set, which its range leaves free. */
static char *put_date(char *at, mw_date date)
{
    enum { DAY_SIZE = 3, TIME_SIZE = 6 };
    at = put_big_endian(at, date.day | INT64_C(1) << (8 * DAY_SIZE - 1), DAY_SIZE);
    if (date.nanos == 0)
        return put_big_endian(at, 0, 1);
    return put_big_endian(at, date.nanos | INT64_C(1) << (8 * TIME_SIZE - 1), TIME_SIZE);
}

/* A zero byte is followed by 0xff, and the end is two zeros. */
static char *put_binary(char *at, mw_str bytes)
{
    *at++ = (char)MIDDLE;
    for (size_t i = 0; i < bytes.size; i++) {
        *at++ = bytes.data[i];
        if (bytes.data[i] == 0)
            *at++ = (char)UINT8_MAX;
    }
    return put_big_endian(at, 0, 2);
}

static char *put_text(char *at, mw_str text)
{
    for (size_t i = 0; i < text.size; i++)
        at[i] = (char)(text.data[i] + TEXT_SHIFT);
    at[text.size] = TEXT_END;
    return at + text.size + 1;
}

/* Changing case makes a character at most half as long again. */
static char *put_folded_text(char *start, mw_str text)
{
    char *at = start;
    while (text.size) {
        int32_t character = mw_utf8_take(&text);
        at += utf8proc_encode_char(utf8proc_tolower(utf8proc_toupper(character)), (utf8proc_uint8_t *)at);
    }
    return put_text(start, (mw_str){start, at - start});
}

static char *put_key(char *at, const mw_value *value, mw_key_order order)
{
    switch (value->type) {
    case MW_STRING:
        return order.ignore_case ? put_folded_text(at, value->text) : put_text(at, value->text);
    case MW_INTEGER:
        return put_integer(at, value->integer);
    case MW_DECIMAL:
        return put_decimal(at, value);
    case MW_DOUBLE:
        return put_double(at, value->real);
    case MW_DATE:
    case MW_DATETIME:
        return put_date(at, value->date);
    case MW_BINARY:
        return put_binary(at, value->text);
    default:
        return put_big_endian(at, order.null_low ? NULL_LOW : NULL_HIGH, 1);
    }
}

static __attribute__((noinline)) void pack_any(mw_buf *out, const mw_value *value, mw_key_order order)
{
    char *start = mw_buf_reserve(out, LONGEST + (mw_type_has_bytes(value->type) ? 2 * value->text.size : 0));
    char *end = put_key(start, value, order);
    if (order.descending)
        invert(start, end);
    out->size += end - start;
}

/* The commonest key needs no call. Written in one piece, it can be read back at once to be hashed. */
void mw_key_pack(mw_buf *out, const mw_value *value, mw_key_order order)
{
    const uint64_t seven_bytes = UINT64_MAX >> 8;
    uint64_t number = (uint64_t)value->integer;
    if (value->type != MW_INTEGER || number - 1 >= seven_bytes || order.descending ||
        out->capacity - out->size <= sizeof number) {
        pack_any(out, value, order);
        return;
    }
    unsigned zeros = (unsigned)__builtin_clzll(number) / 8, size = sizeof number - zeros;
    uint64_t bytes = htobe64((uint64_t)(MIDDLE + size) << 56 | number << 8 * (zeros - 1));
    memcpy(out->data + out->size, &bytes, sizeof bytes);
    out->size += 1 + size;
}
