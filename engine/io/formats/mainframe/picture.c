/* COBOL's PICTURE and USAGE. */
#include "engine/io/formats/mainframe/picture.h"

#include "engine/io/records/layout.h"
#include "engine/value/numbers/decimal.h"
#include "engine/value/numbers/real.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { HALFWORD_DIGITS = 4, FULLWORD_DIGITS = 9, DOUBLEWORD_DIGITS = 18, DECIMAL = 10 };
enum { NIBBLE = 4, LOW_NIBBLE = 0x0F, TOP_BIT = 0x80, BYTE = 8 };
enum { EBCDIC_BLANK = 0x40, EBCDIC_PLUS = 0x4E, EBCDIC_MINUS = 0x60, EBCDIC_ZERO = 0xF0 };

/* How many times the symbol before `*at` stands: 3 for 9(3). 0 when the brackets hold no count. */
static size_t take_count(const char **at)
{
    if (**at != '(')
        return 1;
    char *end;
    unsigned long count = mw_is_digit((*at)[1]) ? strtoul(*at + 1, &end, DECIMAL) : 0;
    if (!count || *end != ')' || count > MW_MAX_FIXED_RECORD)
        return 0;
    *at = end + 1;
    return count;
}

static bool read_symbols(const char *text, mw_picture *picture)
{
    bool is_fraction = false, is_edited = false;
    for (const char *at = text; *at && picture->width <= MW_MAX_FIXED_RECORD;) {
        bool is_first = at == text;
        int symbol = toupper((unsigned char)*at++);
        size_t count = take_count(&at);
        if (!count || !strchr("SVP9XAZB0/,.+-*$CRDE", symbol) || (symbol == 'S' && !is_first) ||
            (symbol == 'V' && is_fraction) || abs(picture->scale) > MW_MAX_FIXED_RECORD)
            return false;
        picture->is_signed |= symbol == 'S';
        is_fraction |= symbol == 'V' || (symbol == 'P' && !picture->digits);
        is_edited |= !strchr("SVP9", symbol);
        picture->digits += symbol == '9' ? count : 0;
        picture->width += strchr("SVP", symbol) ? 0 : count;
        if (symbol == 'P' || (symbol == '9' && is_fraction))
            picture->scale += is_fraction ? (int)count : -(int)count;
    }
    picture->is_number = !is_edited;
    return picture->width && !(is_edited && picture->is_signed);
}

/* The first + - or $ holds only itself. The rest float, and can hold digits. */
bool mw_next_edited_symbol(mw_edited_walk *walk)
{
    static const char floating[] = "+-$";
    if (!walk->left) {
        if (!*walk->at)
            return false;
        walk->symbol = (char)toupper((unsigned char)*walk->at++);
        walk->left = take_count(&walk->at);
    }
    walk->left--;
    const char *floats = strchr(floating, walk->symbol);
    unsigned bit = floats ? 1U << (floats - floating) : 0;
    walk->is_digit = strchr("9Z*", walk->symbol) || walk->seen_floating & bit;
    walk->seen_floating |= bit;
    return true;
}

/* Other edited pictures stay text, which shows their value, and may be a date or a code. */
static void count_edited_digits(const char *text, mw_picture *picture)
{
    if (!strpbrk(text, "VvPp") || strpbrk(text, "XxAaEe"))
        return;
    size_t digits = 0;
    int scale = 0;
    bool is_fraction = false;
    for (mw_edited_walk walk = {.at = text}; mw_next_edited_symbol(&walk);) {
        is_fraction |= walk.symbol == 'V' || (walk.symbol == 'P' && !digits);
        digits += walk.is_digit;
        if (walk.symbol == 'P' || (walk.is_digit && is_fraction))
            scale += is_fraction ? 1 : -1;
    }
    if (!digits || digits > MW_DECIMAL_DIGITS || scale > MW_DECIMAL_DIGITS || (int)digits - scale > MW_DECIMAL_DIGITS)
        return;
    picture->digits = digits;
    picture->scale = scale;
    picture->edited = text;
    picture->is_number = true;
}

mw_status mw_picture_parse(const char *text, mw_picture *picture, mw_error *error)
{
    if (picture->usage >= MW_USAGE_FLOAT) {
        picture->is_number = true;
        picture->width = picture->usage == MW_USAGE_FLOAT ? sizeof(uint32_t) : sizeof(uint64_t);
        return MW_OK;
    }
    if (!text)
        return mw_fail(error, "the field has no picture; give one, such as X(10) or S9(7)V99");
    if (!read_symbols(text, picture))
        return mw_fail(error, "\"%.40s\" is not a picture that can be read, such as X(10) or S9(7)V99", text);
    if (!picture->is_number && picture->usage != MW_USAGE_DISPLAY)
        return mw_fail(error, "picture %.40s is text, which cannot be packed or binary", text);
    if (!picture->is_number) {
        count_edited_digits(text, picture);
        return MW_OK;
    }
    size_t limit = picture->usage == MW_USAGE_BINARY ? DOUBLEWORD_DIGITS : MW_DECIMAL_DIGITS;
    if (picture->digits > limit || picture->scale > MW_DECIMAL_DIGITS ||
        (int)picture->digits - picture->scale > MW_DECIMAL_DIGITS)
        return mw_fail(error, "picture %.40s has more digits than the limit of %zu", text, limit);
    if (picture->usage == MW_USAGE_PACKED)
        picture->width = picture->digits / 2 + 1;
    else if (picture->usage == MW_USAGE_BINARY)
        picture->width = picture->digits <= HALFWORD_DIGITS   ? sizeof(uint16_t)
                         : picture->digits <= FULLWORD_DIGITS ? sizeof(uint32_t)
                                                              : sizeof(uint64_t);
    else
        picture->width += picture->is_signed && picture->sign >= MW_SIGN_AFTER;
    return MW_OK;
}

typedef struct number {
    char digits[MW_DECIMAL_DIGITS + 2];
    size_t count;
    bool is_negative;
} number;

static bool add_digit(number *n, unsigned digit)
{
    n->digits[n->count++] = (char)('0' + digit);
    return digit < DECIMAL;
}

/* A to F are signs, of which B and D are minus. */
static bool read_sign_nibble(number *n, unsigned nibble)
{
    enum { OTHER_MINUS = 0xB, MINUS = 0xD };
    n->is_negative = nibble == MINUS || nibble == OTHER_MINUS;
    return nibble >= DECIMAL;
}

/* In ASCII a signed digit is EBCDIC's, translated as text, or has bit 0x40 set for minus. */
static bool add_signed_digit(number *n, unsigned char byte, bool is_ebcdic)
{
    static const char spellings[] = "0123456789{ABCDEFGHI}JKLMNOPQRpqrstuvwxy";
    if (is_ebcdic)
        return read_sign_nibble(n, byte >> NIBBLE) && add_digit(n, byte & LOW_NIBBLE);
    const char *found = memchr(spellings, byte, sizeof spellings - 1);
    n->is_negative = found && found >= strchr(spellings, '}');
    return found && add_digit(n, (unsigned)(found - spellings) % DECIMAL);
}

static bool read_zoned(const mw_picture *picture, const unsigned char *bytes, bool is_ebcdic, number *n)
{
    size_t signed_at = picture->sign == MW_SIGN_LEADING ? 0 : picture->digits - 1;
    if (picture->width > picture->digits) {
        unsigned char sign = picture->sign == MW_SIGN_BEFORE ? *bytes++ : bytes[picture->digits];
        n->is_negative = sign == (is_ebcdic ? EBCDIC_MINUS : '-');
        if (!n->is_negative && sign != (is_ebcdic ? EBCDIC_PLUS : '+') && sign != (is_ebcdic ? EBCDIC_BLANK : ' '))
            return false;
    }
    bool has_overpunch = picture->is_signed && picture->width == picture->digits;
    size_t at = 0;
    for (; at + 1 < picture->digits && bytes[at] == (is_ebcdic ? EBCDIC_BLANK : ' '); at++)
        add_digit(n, 0);
    for (; at < picture->digits; at++)
        if (has_overpunch && at == signed_at ? !add_signed_digit(n, bytes[at], is_ebcdic)
                                             : !add_digit(n, bytes[at] - (unsigned)(is_ebcdic ? EBCDIC_ZERO : '0')))
            return false;
    return true;
}

/* The characters of edited numbers are the same in every EBCDIC code page. Currency signs differ, and give '?'. */
static char as_ascii(unsigned char byte, bool is_ebcdic)
{
    static const char ebcdic[] = "\x40\x4e\x60\x5c\x6b\x4b\x61\xc3\xd9\xc4\xc2\xf0\xf1\xf2\xf3\xf4\xf5\xf6\xf7\xf8\xf9",
                      ascii[] = " +-*,./CRDB0123456789";
    const char *spellings = is_ebcdic ? ebcdic : ascii, *found = memchr(spellings, byte, sizeof ascii - 1);
    return found ? ascii[found - spellings] : '?';
}

static bool read_edited(const char *text, const unsigned char *bytes, bool is_ebcdic, number *n)
{
    bool has_digit = false, has_currency = false, has_stars = false;
    for (mw_edited_walk walk = {.at = text}; mw_next_edited_symbol(&walk);) {
        if (walk.symbol == 'V' || walk.symbol == 'P')
            continue;
        char found = as_ascii(*bytes++, is_ebcdic);
        bool is_digit = walk.is_digit && mw_is_digit(found);
        bool is_currency = found == '?' && !has_currency && strchr(text, '$');
        bool is_filling = !has_digit && (strchr(" *+-", found) || is_currency);
        bool is_sign =
            strchr("+-", walk.symbol) ? strchr(" +-", found) != NULL : strchr("CRDB", walk.symbol) && found == ' ';
        if (!is_digit && !is_filling && (walk.is_digit || (!is_sign && found != walk.symbol)))
            return false;
        if (walk.is_digit)
            add_digit(n, is_digit ? (unsigned)(found - '0') : 0);
        has_digit |= is_digit;
        has_stars |= found == '*';
        has_currency |= is_currency;
        n->is_negative |= found == '-' || found == 'C' || found == 'D';
    }
    return has_digit || (has_stars && !strchr(text, '9')); /* a zero may be all stars */
}

/* A picture with an even number of digits has room for one more, which is kept if it is used. */
static bool read_packed(const mw_picture *picture, const unsigned char *bytes, number *n)
{
    size_t last = picture->width * 2 - 1;
    for (size_t i = picture->digits % 2 == 0 && !(bytes[0] >> NIBBLE); i < last; i++)
        if (!add_digit(n, i % 2 ? bytes[i / 2] & LOW_NIBBLE : bytes[i / 2] >> NIBBLE))
            return false;
    return read_sign_nibble(n, bytes[last / 2] & LOW_NIBBLE) && (picture->is_signed || !n->is_negative);
}

static uint64_t big_endian(const unsigned char *bytes, size_t size, uint64_t above)
{
    for (size_t i = 0; i < size; i++)
        above = above << BYTE | bytes[i];
    return above;
}

static void read_binary(const mw_picture *picture, const unsigned char *bytes, number *n)
{
    n->is_negative = picture->is_signed && bytes[0] & TOP_BIT;
    uint64_t bits = big_endian(bytes, picture->width, n->is_negative ? UINT64_MAX : 0);
    uint64_t magnitude = n->is_negative ? -bits : bits;
    n->count = MW_MAX((size_t)mw_digit_count(magnitude), picture->digits);
    mw_put_padded(n->digits, magnitude, (int)n->count);
}

/* A sign, a power of 16 in excess 64, and a fraction. */
static mw_str spell_hexadecimal_float(const unsigned char *bytes, size_t size, mw_arena *arena)
{
    enum { EXCESS = 64 };
    int exponent = ((bytes[0] & ~TOP_BIT) - EXCESS) * NIBBLE - (int)(size - 1) * BYTE;
    double magnitude = ldexp((double)big_endian(bytes + 1, size - 1, 0), exponent);
    mw_numeral numeral = mw_real_shortest(bytes[0] & TOP_BIT ? -magnitude : magnitude);
    char *text = mw_alloc(arena, MW_NUMBER_TEXT_SIZE);
    return (mw_str){text, (size_t)(mw_put_real(text, &numeral, '.', 1) - text)};
}

bool mw_picture_decode(const mw_picture *picture, const unsigned char *bytes, bool is_ebcdic, mw_arena *arena,
                       mw_str *text)
{
    number n = {0};
    if (picture->usage >= MW_USAGE_FLOAT) {
        *text = spell_hexadecimal_float(bytes, picture->width, arena);
        return true;
    }
    if (picture->usage == MW_USAGE_BINARY)
        read_binary(picture, bytes, &n);
    else if (picture->usage == MW_USAGE_PACKED ? !read_packed(picture, bytes, &n)
             : picture->edited                 ? !read_edited(picture->edited, bytes, is_ebcdic, &n)
                                               : !read_zoned(picture, bytes, is_ebcdic, &n))
        return false;
    *text = mw_scaled_digits(arena, n.is_negative, (mw_str){n.digits, n.count}, picture->scale, '.');
    return true;
}
