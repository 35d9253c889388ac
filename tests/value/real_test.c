/* Holds the printing and reading of doubles to libc's. */
#include "engine/value/fields/field.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/numbers/real.h"
#include "engine/value/order/compare.h"
#include "engine/value/quote.h"
#include "tests/support/random_value.h"
#include "tests/support/test.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 40000 };

static void prints_the_fewest_digits_that_read_back(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < ROUNDS; i++) {
        mw_value value = random_value(&seed, MW_DOUBLE, NULL);
        assert_true(strtod(mw_quote_value(&value).text, NULL) == value.real);
        int count = mw_digit_count(mw_real_shortest(value.real).digits);
        if (count == 1 || !isnormal(value.real))
            continue;
        char shorter[MW_NUMBER_TEXT_SIZE];
        snprintf(shorter, sizeof shorter, "%.*e", count - 2, value.real);
        if (strtod(shorter, NULL) == value.real)
            fail_msg("%s would do for %s", shorter, mw_quote_value(&value).text);
    }
}

static void rounds_to_fifteen_digits(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < ROUNDS; i++) {
        double real = random_value(&seed, MW_DOUBLE, NULL).real;
        char text[MW_NUMBER_TEXT_SIZE];
        /* A nudge that no digit shows makes libc, which rounds ties to even, round them away from zero. */
        snprintf(text, sizeof text, "%.14Le",
                 fabs(real) < 1e15 && fabs(real) >= 1e-5 && real * 0x1p20 == trunc(real * 0x1p20)
                     ? nextafterl(real, 2 * real)
                     : real);
        mw_numeral numeral = mw_real_significant(real);
        if (mw_numeral_to_real(&numeral) != strtod(text, NULL))
            fail_msg("%.17g gave %.17g, not %s", real, mw_numeral_to_real(&numeral), text);
    }
}

static void decimals_become_the_nearest_double(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < ROUNDS; i++) {
        mw_value decimal = random_value(&seed, MW_DECIMAL, NULL);
        assert_true(mw_to_double(&decimal) == strtod(mw_quote_value(&decimal).text, NULL));
    }
}

static void doubles_compare_as_they_are_written(void **state)
{
    (void)state;
    const struct {
        mw_value exact;
        double real;
        int order;
    } cases[] = {
        {mw_decimal(1, 1), 0.1, 0},
        {mw_decimal(3, 1), 0.1 + 0.2, -1},
        {mw_decimal(1000000000000000001, 19), 0.1, 1},
        {mw_decimal(-1, 38), -1e-38, 0},
        {mw_decimal(0, 2), DBL_TRUE_MIN, -1},
        {mw_integer(9007199254740993), 9007199254740992.0, 1},
        {mw_integer(INT64_MAX), 0x1p63, -1},
        {mw_integer(INT64_MIN), -0x1p63, 0},
        {mw_integer(0), -0.0, 0},
        {mw_integer(1), DBL_MAX, -1},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_value real = mw_double(cases[i].real);
        assert_int_equal(mw_value_compare(&cases[i].exact, &real), cases[i].order);
        assert_int_equal(mw_value_compare(&real, &cases[i].exact), -cases[i].order);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_the_fewest_digits_that_read_back),
        cmocka_unit_test(rounds_to_fifteen_digits),
        cmocka_unit_test(decimals_become_the_nearest_double),
        cmocka_unit_test(doubles_compare_as_they_are_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
