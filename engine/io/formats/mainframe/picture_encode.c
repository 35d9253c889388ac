/* The bytes in which a picture holds a number. */
#include "engine/io/formats/mainframe/picture.h"

#include "engine/value/numbers/real.h"

#include <math.h>

enum { DECIMAL = 10, NIBBLE = 4, BYTE = 8, TOP_BIT = 0x80, EBCDIC_ZERO = 0xF0 };
enum { PLUS = 0xC, MINUS = 0xD, UNSIGNED = 0xF };

/* A number without its point. */
typedef struct figures {
    unsigned char digits[MW_DECIMAL_DIGITS]; /* as many as the picture has */
    uint64_t low;                            /* all of them, in a binary field */
    bool is_negative;
} figures;

static bool find_figures(const mw_picture *picture, mw_numeral number, figures *found)
{
    mw_numeral_round(&number, picture->scale, MW_HALF_AWAY);
    int zeros = number.digits ? number.exponent + picture->scale : 0;
    found->is_negative = number.negative && number.digits;
    if (picture->digits > MW_DECIMAL_DIGITS || zeros >= (int)picture->digits)
        return false;
    for (size_t i = picture->digits - (size_t)zeros; i--; number.digits /= DECIMAL)
        found->digits[i] = (unsigned char)(number.digits % DECIMAL);
    for (size_t i = 0; i < picture->digits; i++)
        found->low = found->low * DECIMAL + found->digits[i];
    return !number.digits;
}

static void put_big_endian(uint64_t bits, unsigned char *bytes, size_t size)
{
    for (; size--; bits >>= BYTE)
        bytes[size] = (unsigned char)bits;
}

static void put_packed(const mw_picture *picture, const figures *number, unsigned char *bytes)
{
    size_t first = picture->width * 2 - 1 - picture->digits;
    memset(bytes, 0, picture->width);
    for (size_t i = 0; i < picture->digits; i++)
        bytes[(first + i) / 2] |= (unsigned char)(number->digits[i] << ((first + i) % 2 ? 0 : NIBBLE));
    bytes[picture->width - 1] |= number->is_negative ? MINUS : picture->is_signed ? PLUS : UNSIGNED;
}

static void put_zoned(const mw_picture *picture, const figures *number, const unsigned char *of_ascii,
                      unsigned char *bytes)
{
    bool is_separate = picture->width > picture->digits;
    if (is_separate)
        *(picture->sign == MW_SIGN_BEFORE ? bytes++ : bytes + picture->digits) =
            of_ascii[number->is_negative ? '-' : '+'];
    for (size_t i = 0; i < picture->digits; i++)
        bytes[i] = of_ascii['0' + number->digits[i]];
    size_t at = picture->sign == MW_SIGN_LEADING ? 0 : picture->digits - 1;
    if (is_separate || !picture->is_signed)
        return;
    if (of_ascii['0'] == EBCDIC_ZERO)
        bytes[at] = (unsigned char)((number->is_negative ? MINUS : PLUS) << NIBBLE | number->digits[at]);
    else if (number->is_negative)
        bytes[at] = (unsigned char)"}JKLMNOPQR"[number->digits[at]];
}

static char edited_sign(char symbol, bool is_negative)
{
    if (symbol == '+')
        return is_negative ? '-' : '+';
    return is_negative ? symbol : ' ';
}

static bool put_edited(const mw_picture *picture, const figures *number, const unsigned char *of_ascii,
                       unsigned char *bytes)
{
    bool has_begun = false, has_sign = false;
    size_t taken = 0;
    char before = '\0';
    for (mw_edited_walk walk = {.at = picture->edited}; mw_next_edited_symbol(&walk); before = walk.symbol) {
        char shown = has_begun && walk.symbol != 'B' ? walk.symbol : ' ';
        has_begun |= walk.symbol == 'V';
        if (walk.symbol == 'V' || walk.symbol == 'P')
            continue;
        if (walk.is_digit) {
            unsigned char digit = number->digits[taken++];
            has_begun |= digit || walk.symbol == '9' || taken == picture->digits;
            shown = has_begun ? (char)('0' + digit) : ' ';
        } else if (strchr("+-CRD", walk.symbol) || (walk.symbol == 'B' && before == 'D')) {
            shown = edited_sign(walk.symbol, number->is_negative);
            has_sign = true;
        }
        *bytes++ = of_ascii[(unsigned char)shown];
    }
    return has_sign || !number->is_negative;
}

/* A sign, a power of 16 in excess 64, and a fraction. */
static bool put_hexadecimal_float(double real, unsigned char *bytes, size_t size)
{
    enum { EXCESS = 64 };
    int twos;
    double fraction = frexp(fabs(real), &twos);
    int sixteens = (int)ceil((double)twos / NIBBLE);
    if (!isfinite(real) || sixteens < -EXCESS || sixteens >= EXCESS)
        return false;
    put_big_endian((uint64_t)ldexp(fraction, twos - sixteens * NIBBLE + (int)(size - 1) * BYTE), bytes + 1, size - 1);
    bytes[0] = real == 0 ? 0 : (unsigned char)((real < 0 ? TOP_BIT : 0) | (sixteens + EXCESS));
    return true;
}

bool mw_picture_encode(const mw_picture *picture, mw_numeral number, const unsigned char *of_ascii,
                       unsigned char *bytes)
{
    figures found = {0};
    if (picture->usage >= MW_USAGE_FLOAT)
        return put_hexadecimal_float(mw_numeral_to_real(&number), bytes, picture->width);
    if (!find_figures(picture, number, &found))
        return false;
    if (picture->edited)
        return put_edited(picture, &found, of_ascii, bytes);
    if (picture->usage == MW_USAGE_BINARY)
        put_big_endian(found.is_negative ? -found.low : found.low, bytes, picture->width);
    else if (picture->usage == MW_USAGE_PACKED)
        put_packed(picture, &found, bytes);
    else
        put_zoned(picture, &found, of_ascii, bytes);
    return picture->is_signed || !found.is_negative;
}
