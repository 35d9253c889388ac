/* Seeded values of every type. */
#include "tests/support/random_value.h"

#include "engine/value/dates/date.h"
#include "engine/value/numbers/real.h"
#include "tests/support/test.h"

#include <math.h>

/* Runs of 9 and 0, and a 5 before zeros, are where carries and ties hide. */
static mw_int128 random_digits(uint64_t *seed, int most)
{
    static const char *const alphabets[] = {"0123456789", "0123456789", "9", "09", "0005", "0001", "499"};
    const char *alphabet = alphabets[random_below(seed, MW_COUNT(alphabets))];
    int count = random_below(seed, 4) ? 1 + (int)random_below(seed, most) : most;
    mw_int128 digits = 0;
    while (count--)
        digits = digits * 10 + (alphabet[random_below(seed, strlen(alphabet))] - '0');
    return random_below(seed, 2) ? -digits : digits;
}

static int64_t random_integer(uint64_t *seed)
{
    static const int64_t edges[] = {0, 1, -1, 255, 256, -256, -257, INT64_MAX, INT64_MIN};
    if (random_below(seed, 8) == 0)
        return edges[random_below(seed, MW_COUNT(edges))];
    int64_t bits = (int64_t)random_next(seed);
    return bits >> random_below(seed, 64);
}

static double random_double(uint64_t *seed)
{
    uint64_t bits = random_next(seed);
    double real;
    switch (random_below(seed, 5)) {
    case 0:
        memcpy(&real, &bits, sizeof real);
        return isfinite(real) ? real : -0.0;
    case 1:
        return ldexp((double)(int64_t)bits, (int)random_below(seed, 80) - 85);
    case 2:
        return ldexp(1, (int)random_below(seed, 90) - 30);
    case 3:
        return nextafter(pow(10, (double)random_below(seed, 24) - 7), bits & 1 ? 0 : INFINITY);
    default:
        real = (double)random_digits(seed, MW_REAL_DIGITS);
        return real / mw_real_powers_of_ten[random_below(seed, 12)];
    }
}

static mw_str random_bytes(uint64_t *seed, mw_type type, mw_arena *arena)
{
    static const mw_str pieces[] = {{"", 1}, {"\1", 1}, {"a", 1}, {"A", 1}, {"é", 2}, {"\U0010ffff", 4}, {"\xff", 1}};
    mw_buf bytes = {0};
    for (uint64_t count = random_below(seed, 4); count; count--)
        mw_buf_add_str(&bytes, pieces[random_below(seed, MW_COUNT(pieces) - (type == MW_STRING))]);
    size_t size = bytes.size;
    return (mw_str){mw_buf_finish(&bytes, arena), size};
}

mw_value random_value(uint64_t *seed, mw_type type, mw_arena *arena)
{
    mw_value value = {.type = type};
    if (type == MW_INTEGER) {
        value.integer = random_integer(seed);
    } else if (type == MW_DECIMAL) {
        value.digits = random_digits(seed, random_below(seed, 2) ? MW_DECIMAL_DIGITS : 6);
        value.scale = (int)random_below(seed, random_below(seed, 2) ? MW_DECIMAL_DIGITS + 1 : 4);
    } else if (type == MW_DOUBLE) {
        value.real = random_double(seed);
    } else if (mw_type_is_date(type)) {
        int64_t unit = (int64_t)mw_powers_of_ten[3 * random_below(seed, 4)];
        value.date.day =
            (int64_t)(random_below(seed, 8) ? random_below(seed, MW_LAST_DAY) : MW_LAST_DAY * random_below(seed, 2));
        value.date.nanos = type == MW_DATETIME && random_below(seed, 4)
                               ? (int64_t)random_below(seed, MW_NANOS_PER_DAY / unit) * unit
                               : 0;
    } else if (mw_type_has_bytes(type)) {
        value.text = random_bytes(seed, type, arena);
    }
    return value;
}
