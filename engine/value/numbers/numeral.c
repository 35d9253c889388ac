/* Reads numbers from text, and makes integers and decimals of them. */
#include "engine/value/numbers/numeral.h"

/* An exponent stops growing here: far outside every type, whatever digits stand before it, and far inside an int. */
enum { EXPONENT_LIMIT = 1000000000, GROUP_SIZE = 3 };

static void add_digit(mw_numeral *numeral, char digit, bool is_fraction, size_t *dropped)
{
    if (numeral->digits < mw_powers_of_ten[MW_DECIMAL_DIGITS - 1]) {
        numeral->digits = numeral->digits * 10 + (unsigned)(digit - '0');
        numeral->exponent -= is_fraction;
        return;
    }
    if ((*dropped)++ == 0)
        numeral->more_is_half = digit >= '5';
    numeral->has_more |= digit != '0';
    numeral->exponent += !is_fraction;
}

static const char *skip_digits(const char *at, const char *end)
{
    while (at < end && mw_is_digit(*at))
        at++;
    return at;
}

/* The size of the separator here, or 0. Where it is a space, spreadsheets write a no-break one. */
static size_t separator_size(const char *at, const char *end, char thousands)
{
    static const char *const no_break[] = {"\u00a0", "\u202f"};
    for (size_t i = 0; thousands == ' ' && i < MW_COUNT(no_break); i++)
        if ((size_t)(end - at) >= strlen(no_break[i]) && memcmp(at, no_break[i], strlen(no_break[i])) == 0)
            return strlen(no_break[i]);
    return at < end && *at == thousands;
}

/* The end of the whole part. The last group has three digits and the others two or three, as in 1,234 and 12,34,567;
 * so 1,5 and 0,125 are not taken for thousands. */
static const char *skip_whole(const char *start, const char *end, char thousands)
{
    const char *at = skip_digits(start, end), *whole_end = at;
    if (!thousands || at == start || at - start > GROUP_SIZE || *start == '0')
        return at;
    for (size_t size; (size = separator_size(at, end, thousands));) {
        const char *group = at + size;
        at = skip_digits(group, end);
        if (at - group == GROUP_SIZE)
            whole_end = at;
        else if (at - group != GROUP_SIZE - 1)
            break;
    }
    return whole_end;
}

static const char *take_exponent(const char *start, const char *end, mw_numeral *numeral)
{
    if (end - start < 2 || (*start != 'e' && *start != 'E'))
        return start;
    const char *at = start + 1 + (start[1] == '-' || start[1] == '+');
    if (at == end || !mw_is_digit(*at))
        return start;
    int64_t exponent = 0;
    for (; at < end && mw_is_digit(*at); at++)
        exponent = MW_MIN(exponent * 10 + (*at - '0'), EXPONENT_LIMIT);
    numeral->exponent += (int)(start[1] == '-' ? -exponent : exponent);
    numeral->has_exponent = true;
    return at;
}

bool mw_numeral_take(mw_str *text, mw_number_syntax syntax, mw_numeral *numeral)
{
    *numeral = (mw_numeral){0};
    if (text->size == 0)
        return false;
    const char *at = text->data, *end = at + text->size;
    while (at < end && mw_is_blank(*at))
        at++;
    bool negative = at < end && *at == '-', has_digits = false;
    at += at < end && (*at == '-' || *at == '+');
    size_t dropped = 0;
    for (const char *whole_end = skip_whole(at, end, syntax.thousands); at < whole_end; at++, has_digits = true)
        if (mw_is_digit(*at))
            add_digit(numeral, *at, false, &dropped);
    if (at < end && *at == (syntax.decimal_mark ? syntax.decimal_mark : '.'))
        for (at++; at < end && mw_is_digit(*at); at++, has_digits = true)
            add_digit(numeral, *at, true, &dropped);
    if (!has_digits)
        return false;
    if (syntax.exponent)
        at = take_exponent(at, end, numeral);
    numeral->negative = negative;
    *text = (mw_str){at, end - at};
    return true;
}

bool mw_numeral_read(mw_str text, mw_number_syntax syntax, mw_numeral *numeral)
{
    return mw_numeral_take(&text, syntax, numeral) && mw_str_trim(text).size == 0;
}

bool mw_numeral_round(mw_numeral *numeral, int places, mw_rounding rounding)
{
    int count = -numeral->exponent - places;
    bool changed = numeral->has_more, reaches_half = numeral->more_is_half;
    if (count > 0) {
        mw_uint128 kept = 0, dropped = numeral->digits;
        reaches_half = false;
        if (count <= MW_DECIMAL_DIGITS) {
            kept = dropped / mw_powers_of_ten[count];
            dropped -= kept * mw_powers_of_ten[count];
            reaches_half = dropped >= mw_powers_of_ten[count] / 2;
        }
        changed |= dropped != 0;
        numeral->digits = kept;
        numeral->exponent = -places;
    }
    numeral->digits += reaches_half && rounding == MW_HALF_AWAY;
    if (numeral->digits == mw_powers_of_ten[MW_DECIMAL_DIGITS]) {
        numeral->digits /= 10;
        numeral->exponent++;
    }
    numeral->has_more = numeral->more_is_half = false;
    return changed;
}

bool mw_numeral_to_decimal(const mw_numeral *numeral, int places, mw_rounding rounding, mw_value *out, bool *rounded)
{
    mw_numeral kept = *numeral;
    if (mw_numeral_round(&kept, places, rounding))
        *rounded = true;
    if (kept.exponent > 0 && kept.digits) {
        if (mw_digit_count(kept.digits) + kept.exponent > MW_DECIMAL_DIGITS)
            return false;
        kept.digits *= mw_powers_of_ten[kept.exponent];
    }
    *out = mw_decimal(kept.negative ? -(mw_int128)kept.digits : (mw_int128)kept.digits, MW_MAX(-kept.exponent, 0));
    return true;
}

bool mw_numeral_to_integer(const mw_numeral *numeral, mw_rounding rounding, int64_t *out, bool *rounded)
{
    mw_value whole;
    if (!mw_numeral_to_decimal(numeral, 0, rounding, &whole, rounded) || whole.digits != (int64_t)whole.digits)
        return false;
    *out = (int64_t)whole.digits;
    return true;
}
