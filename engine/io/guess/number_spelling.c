/* Finds in one pass which styles of number a text has. */
#include "engine/io/guess/spelling.h"
#include "engine/value/dates/scan.h"
#include "engine/value/fields/amount.h"
#include "engine/value/numbers/real.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { GROUP_DIGITS = 3, MOST_RUNS = 16 };

/* Runs of digits, the marks between them, and an exponent. */
typedef struct figure {
    size_t count, digits;
    size_t sizes[MOST_RUNS];
    char marks[MOST_RUNS]; /* after each run but the last */
    bool starts_with_zero, is_zero, has_exponent, has_exponent_sign;
} figure;

static size_t take_run(mw_str *text, bool *is_zero)
{
    size_t size = 0;
    unsigned any = 0;
    for (; size < text->size && mw_is_digit(text->data[size]); size++)
        any |= (unsigned)(text->data[size] - '0');
    *is_zero &= !any;
    mw_scan_skip(text, size);
    return size;
}

/* Where thousands are parted by a space, spreadsheets write a no-break one. */
static char take_mark(mw_str *text)
{
    char byte = text->data[0];
    if (byte == '.' || byte == ',' || byte == ' ' || byte == '\'') {
        mw_scan_skip(text, 1);
        return byte;
    }
    return byte & 0x80 && (mw_scan_word(text, mw_str_of("\u00a0")) || mw_scan_word(text, mw_str_of("\u202f"))) ? ' '
                                                                                                               : '\0';
}

static bool read_figure(mw_str text, figure *out)
{
    out->count = out->digits = 0;
    out->starts_with_zero = text.data[0] == '0';
    out->is_zero = true;
    do {
        out->digits += out->sizes[out->count] = take_run(&text, &out->is_zero);
        out->marks[out->count] = text.size ? take_mark(&text) : '\0';
    } while (out->marks[out->count++] && out->count < MOST_RUNS);
    out->has_exponent = text.size && (text.data[0] | ('a' ^ 'A')) == 'e';
    out->has_exponent_sign = false;
    if (out->has_exponent) {
        bool ignored = false;
        mw_scan_skip(&text, 1);
        out->has_exponent_sign = mw_scan_one_of(&text, "+-");
        if (!take_run(&text, &ignored))
            return false;
    }
    return !text.size && out->digits && !out->marks[out->count - 1];
}

static unsigned styles_with_mark(char mark)
{
    return mark == '.' ? MW_POINT_STYLES : mark == ',' ? MW_COMMA_STYLES : 0;
}

/* The styles in which the first `runs` are a whole number. */
static unsigned styles_of_whole(const figure *f, size_t runs, uint16_t *traits)
{
    if (runs == 1)
        return MW_ALL_STYLES;
    if (f->has_exponent || f->starts_with_zero || !f->sizes[0] || f->sizes[0] > GROUP_DIGITS ||
        f->sizes[runs - 1] != GROUP_DIGITS)
        return 0;
    bool has_pair = false;
    for (size_t i = 1; i + 1 < runs; i++) {
        if (f->marks[i] != f->marks[0] || f->sizes[i] > GROUP_DIGITS || f->sizes[i] < GROUP_DIGITS - 1)
            return 0;
        has_pair |= f->sizes[i] < GROUP_DIGITS;
    }
    /* Only India groups in pairs, as in 12,34,567. With another mark it is a telephone's number or the like. */
    if (has_pair && f->marks[0] != ',')
        return 0;
    *traits |= has_pair ? MW_IS_IRREGULAR : 0;
    if (f->marks[0] == ',' || f->marks[0] == '.')
        return MW_BIT(f->marks[0] == ',' ? MW_COMMA_THOUSANDS : MW_POINT_THOUSANDS);
    return 3U << (f->marks[0] == ' ' ? MW_SPACE_THOUSANDS : MW_APOSTROPHE_THOUSANDS);
}

/* Counts in units of the last digit, with a margin for its own rounding. The digits are a double's own when they are
 * the nearest to it, and when no number with a digit less lies within its reach. False where that is not sure. */
static bool is_clearly_shortest(uint64_t digits, int scale)
{
    const long double margin = 0.03L, power = mw_real_powers_of_ten[scale];
    double real = (double)((long double)digits / power);
    long double off = real * power - (long double)digits, last = (long double)(digits % 10) + off;
    long double below = (real - nextafter(real, 0)) / 2 * power, above = (nextafter(real, INFINITY) - real) / 2 * power;
    return LDBL_MANT_DIG >= 64 && digits < mw_powers_of_ten[DBL_DECIMAL_DIG] &&
           fabsl(off) + margin < MW_MIN(below, 0.5L) && last > above + margin && 10 - last > above + margin;
}

static bool double_keeps(const mw_numeral *numeral)
{
    if (numeral->digits && numeral->digits <= UINT64_MAX && numeral->exponent <= 0 &&
        numeral->exponent >= -MW_REAL_EXACT_POWER &&
        (numeral->digits < mw_powers_of_ten[MW_REAL_DIGITS] ||
         is_clearly_shortest((uint64_t)numeral->digits, -numeral->exponent)))
        return true;
    return mw_real_gives_back(mw_numeral_to_real(numeral), numeral);
}

static bool is_in_range(const mw_numeral *numeral)
{
    if (!numeral->digits || abs(numeral->exponent) < DBL_MAX_10_EXP - 2 * MW_DECIMAL_DIGITS)
        return true;
    double real = mw_numeral_to_real(numeral);
    return isfinite(real) && real != 0;
}

/* Adds which types are too small for it. False when no type comes near it. */
static bool add_size(mw_str digits, unsigned style, bool is_negative, unsigned known, uint16_t *traits)
{
    mw_numeral numeral;
    mw_numeral_read(digits, (mw_number_syntax){mw_style_mark(style), mw_style_thousands(style), true}, &numeral);
    numeral.negative = is_negative;
    mw_value value = mw_decimal(0, 0);
    bool rounded = false;
    bool is_held = mw_numeral_to_decimal(&numeral, MW_DECIMAL_DIGITS, MW_HALF_AWAY, &value, &rounded) && !rounded;
    *traits |= (is_held ? 0 : MW_PAST_DECIMALS) |
               (is_held && value.digits == (int64_t)value.digits ? 0 : MW_PAST_INTEGERS) |
               (known & MW_PAST_DOUBLES || double_keeps(&numeral) ? 0 : MW_PAST_DOUBLES);
    if (!numeral.has_exponent && mw_digit_count(numeral.digits) + numeral.exponent > MW_REAL_DIGITS)
        *traits |= MW_IS_LONG_WHOLE;
    return is_in_range(&numeral);
}

static bool split(mw_str text, mw_str currency, mw_amount *amount, figure *f)
{
    return mw_amount_split(text, currency, amount) && read_figure(amount->digits, f);
}

/* A double as programs print it, such as -0.8444218515250481. */
static bool spell_long_fraction(mw_str text, unsigned known, mw_spelling *spelling)
{
    const uint64_t most = (uint64_t)INT64_MAX / 10 - 1;
    bool is_negative = text.data[0] == '-';
    size_t point = 0;
    uint64_t digits = 0;
    mw_scan_skip(&text, is_negative);
    for (size_t at = 0; at < text.size; at++) {
        if (mw_is_digit(text.data[at]) && digits < most)
            digits = digits * 10 + (uint64_t)(text.data[at] - '0');
        else if (text.data[at] == '.' && at && !point)
            point = at;
        else
            return false;
    }
    size_t scale = text.size - point - 1;
    if (!point || point > MW_REAL_DIGITS || scale <= GROUP_DIGITS || scale > MW_REAL_EXACT_POWER || !digits ||
        (point > 1 && text.data[0] == '0'))
        return false;
    bool is_kept = known & MW_PAST_DOUBLES ||
                   double_keeps(&(mw_numeral){.digits = digits, .exponent = -(int)scale, .negative = is_negative});
    *spelling = (mw_spelling){.days_out = MW_ALL_DAYS,
                              .styles_out = (uint8_t)~MW_POINT_STYLES,
                              .fractional = MW_POINT_STYLES,
                              .traits = (uint16_t)(MW_NEEDS_FORMAT | MW_HAS_POINT | (is_negative ? MW_HAS_MINUS : 0) |
                                                   (is_kept ? 0 : MW_PAST_DOUBLES))};
    return true;
}

bool mw_spelling_of_number(mw_str text, unsigned known, mw_str *currency, mw_spelling *spelling)
{
    static const uint16_t signs[] = {
        [MW_MINUS] = MW_HAS_MINUS, [MW_PLUS] = MW_HAS_PLUS, [MW_OTHER_MINUS] = MW_HAS_OTHER_MINUS};
    mw_amount amount;
    figure f;
    if (spell_long_fraction(text, known, spelling)) {
        *currency = (mw_str){0};
        return true;
    }
    if (!split(text, *currency, &amount, &f)) {
        mw_str found = mw_amount_find_currency(text);
        if (!found.size || !split(text, found, &amount, &f))
            return false;
    }
    *currency = amount.currency;
    uint16_t traits = signs[amount.sign];
    bool is_negative = mw_amount_is_negative(&amount), has_mark = f.count > 1;
    unsigned whole = styles_of_whole(&f, f.count, &traits);
    unsigned fractional =
        has_mark ? styles_with_mark(f.marks[f.count - 2]) & styles_of_whole(&f, f.count - 1, &traits) : 0;
    if (!(whole | fractional) || (f.has_exponent && !has_mark && (f.sizes[0] > 1 || f.starts_with_zero)))
        return false;
    if (f.starts_with_zero && f.sizes[0] > 1)
        traits |= MW_IS_CODE;
    if (!f.sizes[0] || !f.sizes[f.count - 1] || (is_negative && f.is_zero))
        traits |= MW_IS_IRREGULAR;
    if (has_mark && (f.marks[0] == '.' || f.marks[f.count - 2] == '.'))
        traits |= MW_HAS_POINT;
    if (f.has_exponent)
        traits |= has_mark || f.has_exponent_sign ? MW_HAS_SURE_EXPONENT : MW_HAS_CODE_EXPONENT;
    if ((f.has_exponent || f.digits > MW_REAL_DIGITS) &&
        !add_size(amount.digits, (unsigned)__builtin_ctz(whole | fractional), is_negative, known, &traits))
        return false;
    *spelling = (mw_spelling){.days_out = MW_ALL_DAYS,
                              .styles_out = (uint8_t) ~(whole | fractional),
                              .fractional = f.has_exponent ? MW_ALL_STYLES : fractional,
                              .traits = traits | MW_NEEDS_FORMAT};
    return true;
}
