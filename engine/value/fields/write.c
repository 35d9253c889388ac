/* Writes fields, straight into the buffer. */
#include "engine/value/dates/date.h"
#include "engine/value/fields/field.h"
#include "engine/value/numbers/eight_digits.h"
#include "engine/value/numbers/real.h"

enum { GROUP_SIZE = 3, EXPONENT_WIDTH = 2, ISO_SIZE = sizeof "2024-12-31 23:59:59.123456789" };

static char *put_double(char *at, const mw_datatype *type, double real, char mark)
{
    if (type->type != MW_DECIMAL) {
        mw_numeral numeral = mw_real_shortest(real);
        return mw_put_real(at, &numeral, mark, EXPONENT_WIDTH);
    }
    mw_numeral numeral = mw_real_as_decimal(real);
    if (type->has_scale)
        mw_numeral_round(&numeral, type->scale, MW_HALF_AWAY);
    return mw_put_fixed(at, &numeral, mark, type->has_scale ? type->scale : 0);
}

/* For a value that has not been through mw_convert. */
static char *put_rescaled(char *at, const mw_value *value, int scale, char mark)
{
    mw_numeral numeral = mw_numeral_of(value);
    mw_numeral_round(&numeral, scale, MW_HALF_AWAY);
    return mw_put_fixed(at, &numeral, mark, scale);
}

static char *insert_thousands(char *start, char *end, char thousands)
{
    char *first = start + (*start == '-'), *at = first;
    while (at < end && mw_is_digit(*at))
        at++;
    for (; at - first > GROUP_SIZE; end++) {
        at -= GROUP_SIZE;
        memmove(at + 1, at, end - at);
        *at = thousands;
    }
    return end;
}

/* The scale is below 8. */
static inline __attribute__((always_inline)) void write_short(int64_t digits, int scale, char mark, mw_buf *out)
{
    char *start = mw_buf_reserve(out, MW_NUMBER_TEXT_SIZE), *at = start + (digits < 0);
    uint64_t magnitude = digits < 0 ? -(uint64_t)digits : (uint64_t)digits, above = magnitude / MW_WORD_LIMIT;
    uint64_t word = mw_word_of(magnitude % MW_WORD_LIMIT);
    *start = '-';
    if (above >= MW_WORD_LIMIT) {
        at = mw_word_put(mw_put_integer(at, (int64_t)(above / MW_WORD_LIMIT)), mw_word_of(above % MW_WORD_LIMIT),
                         MW_WORD_DIGITS);
    } else if (above) {
        uint64_t upper = mw_word_of(above);
        at = mw_word_put(at, upper, mw_word_digit_count(upper));
    }
    at = mw_word_put(at, word, above ? MW_WORD_DIGITS : MW_MAX(mw_word_digit_count(word), scale + 1));
    if (scale) {
        at[-scale] = mark;
        at = mw_word_put(at - scale + 1, word, scale);
    }
    out->size += at - start;
}

static __attribute__((noinline)) void write_number(const mw_field *field, const mw_value *value, mw_buf *out)
{
    const mw_datatype *type = &field->datatype;
    char mark = field->decimal_mark ? field->decimal_mark : '.';
    char *start = mw_buf_reserve(out, 2 * MW_FIXED_TEXT_SIZE), *end;
    if (value->type == MW_DOUBLE)
        end = put_double(start, type, value->real, mark);
    else if (type->type == MW_DECIMAL && type->has_scale && (value->type == MW_INTEGER || value->scale != type->scale))
        end = put_rescaled(start, value, type->scale, mark);
    else
        end = value->type == MW_INTEGER ? mw_put_integer(start, value->integer) : mw_put_decimal(start, value, mark);
    if (MW_UNLIKELY(field->thousands))
        end = insert_thousands(start, end, field->thousands);
    out->size += end - start;
}

/* A fraction of a second takes 3, 6 or 9 digits. */
static char *put_time(char *at, int64_t nanos)
{
    unsigned seconds = nanos / MW_NANOS_PER_SECOND, fraction = nanos % MW_NANOS_PER_SECOND;
    *at = ' ';
    at = mw_put_pair(at + 1, seconds / 3600);
    *at = ':';
    at = mw_put_pair(at + 1, seconds / 60 % 60);
    *at = ':';
    at = mw_put_pair(at + 1, seconds % 60);
    if (fraction == 0)
        return at;
    int width = 3 * GROUP_SIZE;
    for (; fraction % 1000 == 0; fraction /= 1000)
        width -= GROUP_SIZE;
    *at = '.';
    return mw_put_padded(at + 1, fraction, width);
}

static __attribute__((noinline)) void write_iso(mw_date date, bool with_time, mw_buf *out)
{
    mw_civil civil = mw_civil_day(date.day);
    char *start = mw_buf_reserve(out, ISO_SIZE);
    char *at = mw_put_pair(mw_put_pair(start, (unsigned)civil.year / 100), (unsigned)civil.year % 100);
    *at = '-';
    at = mw_put_pair(at + 1, civil.month);
    *at = '-';
    at = mw_put_pair(at + 1, civil.day);
    out->size += (with_time ? put_time(at, date.nanos) : at) - start;
}

static __attribute__((noinline)) void write_hexadecimal(mw_str bytes, mw_buf *out)
{
    static const char digits[] = "0123456789abcdef";
    /* An empty field would be read as NULL. */
    if (!bytes.size)
        mw_buf_add_text(out, "0x");
    char *at = mw_buf_reserve(out, 2 * bytes.size);
    for (size_t i = 0; i < bytes.size; i++) {
        *at++ = digits[(unsigned char)bytes.data[i] / 16];
        *at++ = digits[(unsigned char)bytes.data[i] % 16];
    }
    out->size += 2 * bytes.size;
}

static __attribute__((noinline)) void write_any(const mw_field *field, const mw_value *value, mw_buf *out)
{
    const mw_datatype *type = &field->datatype;
    if (value->type == MW_STRING)
        mw_buf_add_str(out, value->text);
    else if (value->type == MW_INTEGER && !field->thousands && !type->has_scale)
        write_short(value->integer, 0, 0, out);
    else if (value->type == MW_DECIMAL && !field->thousands && value->digits == (int64_t)value->digits &&
             value->scale < MW_WORD_DIGITS && (!type->has_scale || type->scale == value->scale))
        write_short((int64_t)value->digits, value->scale, field->decimal_mark ? field->decimal_mark : '.', out);
    else if (mw_type_is_numeric(value->type))
        write_number(field, value, out);
    else if (mw_type_is_date(value->type) && field->format)
        mw_date_write(out, value->date, field->format);
    else if (mw_type_is_date(value->type))
        write_iso(value->date, value->type == MW_DATETIME || field->datatype.type == MW_DATETIME, out);
    else if (value->type == MW_BINARY)
        write_hexadecimal(value->text, out);
}

/* A number of one word, with no sign, where there is room already: it needs no call, and so saves no register. */
static inline void write_word(uint32_t digits, int scale, mw_buf *out)
{
    uint64_t word = mw_word_of(digits);
    char *at = mw_word_put(out->data + out->size, word, MW_MAX(mw_word_digit_count(word), scale + 1));
    if (scale) {
        at[-scale] = '.';
        at = mw_word_put(at - scale + 1, word, scale);
    }
    out->size = (size_t)(at - out->data);
}

void mw_field_write(const mw_field *field, const mw_value *value, mw_buf *out)
{
    const mw_datatype *type = &field->datatype;
    bool is_usual = !field->thousands && out->capacity - out->size > MW_NUMBER_TEXT_SIZE;
    if (is_usual && value->type == MW_INTEGER && (uint64_t)value->integer < MW_WORD_LIMIT && !type->has_scale)
        write_word((uint32_t)value->integer, 0, out);
    else if (is_usual && value->type == MW_DECIMAL && (mw_uint128)value->digits < MW_WORD_LIMIT &&
             !field->decimal_mark && value->scale < MW_WORD_DIGITS && (!type->has_scale || type->scale == value->scale))
        write_word((uint32_t)value->digits, value->scale, out);
    else
        write_any(field, value, out);
}

void mw_value_write(const mw_value *value, mw_buf *out)
{
    static const mw_field plain;
    mw_field_write(&plain, value, out);
}

void mw_field_write_joined(const mw_field *field, const mw_value *value, mw_buf *out)
{
    size_t gap = out->size + strlen("YYYY-MM-DD");
    mw_field_write(field, value, out);
    if (mw_type_is_date(value->type) && !field->format && out->size > gap)
        out->data[gap] = 'T';
}
