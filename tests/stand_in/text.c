#include "tests/stand_in/text.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <gmp.h>
#include <iconv.h>
#include <pcre2.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_PLACES = 400 };

static const char *substituted(mw_arena *arena, const char *text, const char *pattern, const char *replacement,
                               bool is_whole)
{
    int code = 0;
    PCRE2_SIZE place = 0, size = 4 * strlen(text) + 8 * strlen(replacement) + 1;
    uint32_t options = PCRE2_CASELESS | PCRE2_DOTALL | (is_whole ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0);
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options, &code, &place, NULL);
    char *out = mw_alloc(arena, size);
    int count = pcre2_substitute(compiled, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0,
                                 PCRE2_SUBSTITUTE_UNSET_EMPTY | (is_whole ? 0 : PCRE2_SUBSTITUTE_GLOBAL), NULL, NULL,
                                 (PCRE2_SPTR)replacement, PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)out, &size);
    pcre2_code_free(compiled);
    if (count < 0)
        abort();
    return count ? out : NULL;
}

const char *rewritten(mw_arena *arena, const char *text, const char *pattern, const char *replacement)
{
    return substituted(arena, text, pattern, replacement, true);
}

const char *replaced(mw_arena *arena, const char *text, const char *pattern, const char *replacement)
{
    const char *out = substituted(arena, text, pattern, replacement, false);
    return out ? out : text;
}

bool holds(const char *text, const char *pattern)
{
    mw_arena arena = {0};
    bool found = substituted(&arena, text, pattern, "", false) != NULL;
    mw_arena_free(&arena);
    return found;
}

mw_strings split(mw_arena *arena, const char *text, char separator)
{
    mw_strings parts = {0};
    int depth = 0, quote = 0;
    for (const char *at = text;; at++) {
        if (!*at || (*at == separator && !depth && !quote)) {
            mw_str part = mw_str_trim((mw_str){text, at - text});
            if (part.size)
                MW_PUSH(arena, &parts, mw_str_copy(arena, part));
            if (!*at)
                return parts;
            text = at + 1;
        } else if (quote) {
            quote = *at == quote ? 0 : quote;
        } else {
            quote = *at == '\'' || *at == '"' ? (unsigned char)*at : 0;
            depth += (*at == '(') - (*at == ')');
        }
    }
}

mw_str recoded(mw_arena *arena, mw_str text, const char *from, const char *to)
{
    iconv_t converter = iconv_open(to, from);
    size_t room = 4 * text.size;
    char *start = mw_alloc_zeroed(arena, room + 1), *out = start, *in = (char *)text.data;
    while (iconv(converter, &in, &text.size, &out, &room) == (size_t)-1) {
        *out++ = '?';
        room--;
        do
            in++;
        while (--text.size && (*in & 0xC0) == 0x80);
    }
    iconv_close(converter);
    return (mw_str){start, out - start};
}

const char *rescaled(mw_arena *arena, const char *number, int scale, bool cuts)
{
    static const char pattern[] = " *(?:\\+|(-))?(?=\\.?\\d)(\\d*)\\.?(\\d*)(?:e([-+]?\\d{1,3}))? *";
    const char *digits = rewritten(arena, number, pattern, "$2$3");
    if (!digits)
        return NULL;
    long shift = scale + strtol(rewritten(arena, number, pattern, "$4"), NULL, 10) -
                 (long)strlen(rewritten(arena, number, pattern, "$3"));
    mpz_t units, power;
    mpz_init_set_str(units, digits, 10);
    mpz_init(power);
    mpz_ui_pow_ui(power, 10, labs(shift));
    mpz_mul_ui(units, units, 2);
    (shift < 0 ? mpz_tdiv_q : mpz_mul)(units, units, power);
    mpz_add_ui(units, units, !cuts);
    mpz_tdiv_q_ui(units, units, 2);
    size_t room = mpz_sizeinbase(units, 10) + scale + 2;
    char *text = mw_alloc(arena, room);
    int whole = gmp_snprintf(text, room, "%0*Zd", scale + 1, units) - scale;
    const char *sign = mpz_sgn(units) ? rewritten(arena, number, pattern, "$1") : "";
    mpz_clears(units, power, NULL);
    return mw_printf(arena, "%s%.*s%s%s", sign, whole, text, scale ? "." : "", text + whole);
}

const char *plain_number(mw_arena *arena, const char *number)
{
    const char *text = rescaled(arena, number, MOST_PLACES, false);
    if (!text)
        return NULL;
    size_t size = strlen(text);
    while (text[size - 1] == '0')
        size--;
    return mw_str_copy(arena, (mw_str){text, size - (text[size - 1] == '.')});
}

int whole_digits(const char *number)
{
    return (int)strcspn(number + strspn(number, "-0"), ".");
}

static int digit_at(mw_str number, long place)
{
    const char *point = memchr(number.data, '.', number.size);
    long index = (point ? point - number.data : (long)number.size) + place + (place >= 0);
    return index >= 0 && index < (long)number.size && number.data[index] != '-' ? number.data[index] - '0' : 0;
}

int compare_numbers(mw_str a, mw_str b)
{
    int sign = a.size && a.data[0] == '-' ? -1 : 1;
    if (sign != (b.size && b.data[0] == '-' ? -1 : 1))
        return sign;
    long most = (long)MW_MAX(a.size, b.size);
    for (long place = -most; place < most; place++)
        if (digit_at(a, place) != digit_at(b, place))
            return sign * (digit_at(a, place) - digit_at(b, place));
    return 0;
}

bool read_moment(mw_arena *arena, const char *text, struct moment *moment)
{
    static const char pattern[] =
        "(\\d{4}-\\d\\d-\\d\\d)(?:[ T](\\d\\d:\\d\\d:\\d\\d)(?:\\.(\\d+))?)? ?([-+]\\d\\d:\\d\\d)?";
    const char *clock = rewritten(arena, text, pattern, "$1 $2");
    struct tm parts = {0};
    if (!clock || !strptime(clock, clock[strlen("2000-01-01 ")] ? "%F %T" : "%F", &parts))
        return false;
    int day = parts.tm_mday;
    const char *offset = rewritten(arena, text, pattern, "$4");
    const char *nanos = mw_printf(arena, "%.9s", rewritten(arena, text, pattern, "${3}000000000"));
    *moment = (struct moment){timegm(&parts), strtol(nanos, NULL, 10), *offset ? offset : NULL};
    return day == parts.tm_mday;
}

const char *moment_text(mw_arena *arena, struct moment moment, int digits)
{
    struct tm parts;
    char clock[32];
    strftime(clock, sizeof clock, "%m-%d %T", gmtime_r(&(time_t){moment.seconds}, &parts));
    const char *fraction = mw_printf(arena, "%09ld000", (long)moment.nanos);
    if (digits < 0)
        for (digits = 9; digits && fraction[digits - 1] == '0';)
            digits--;
    return mw_printf(arena, "%04d-%s%s%.*s%s%s", parts.tm_year + 1900, clock, digits ? "." : "", digits, fraction,
                     moment.offset ? " " : "", moment.offset ? moment.offset : "");
}
