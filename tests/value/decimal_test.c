/* Holds decimal arithmetic to GMP's exact fractions. */
#include "engine/value/fields/field.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/numbers/decimal.h"
#include "engine/value/order/compare.h"
#include "engine/value/quote.h"
#include "tests/support/random_value.h"
#include "tests/support/test.h"

#include <gmp.h>

enum { ROUNDS = 40000, TOO_LARGE = -1 };

static mpq_t left, right, exact, scratch;
static mpz_t digits, limit, got_digits;

static int set_up(void **state)
{
    (void)state;
    mpq_inits(left, right, exact, scratch, NULL);
    mpz_inits(digits, limit, got_digits, NULL);
    mpz_ui_pow_ui(limit, 10, MW_DECIMAL_DIGITS);
    return 0;
}

static void load_digits(mpz_t out, mw_int128 number)
{
    mw_uint128 magnitude = mw_magnitude(number);
    mpz_import(out, 1, 1, sizeof magnitude, 0, 0, &magnitude);
    if (number < 0)
        mpz_neg(out, out);
}

static void load(mpq_t out, const mw_value *decimal)
{
    load_digits(mpq_numref(out), decimal->digits);
    mpz_ui_pow_ui(mpq_denref(out), 10, decimal->scale);
    mpq_canonicalize(out);
}

/* digits = exact * 10^places, made whole. */
static void round_exact(int places, mw_rounding rounding)
{
    mpq_set_ui(scratch, 1, 1);
    mpz_ui_pow_ui(places < 0 ? mpq_denref(scratch) : mpq_numref(scratch), 10, places < 0 ? -places : places);
    mpq_mul(scratch, scratch, exact);
    mpz_ptr above = mpq_numref(scratch), below = mpq_denref(scratch);
    if (rounding == MW_HALF_AWAY) {
        mpz_mul_2exp(above, above, 1);
        (mpq_sgn(exact) < 0 ? mpz_sub : mpz_add)(above, above, below);
        mpz_mul_2exp(below, below, 1);
    }
    (rounding == MW_UPWARDS ? mpz_cdiv_q : rounding == MW_DOWNWARDS ? mpz_fdiv_q : mpz_tdiv_q)(digits, above, below);
}

/* The highest scale, up to the natural one, at which the rounded result has 38 digits. */
static int fit_exact(int natural)
{
    for (int scale = MW_MIN(natural, MW_DECIMAL_DIGITS); scale >= 0; scale--) {
        round_exact(scale, MW_HALF_AWAY);
        if (mpz_cmpabs(digits, limit) < 0)
            return scale;
    }
    return TOO_LARGE;
}

static void expect(const mw_value *a, char sign, const mw_value *b, bool fits, const mw_value *got, int scale)
{
    load_digits(got_digits, got->digits);
    if (fits != (scale != TOO_LARGE) || (fits && (got->scale != scale || mpz_cmp(got_digits, digits) != 0)))
        fail_msg("%s %c %s gave %s, not %s at scale %d", mw_quote_value(a).text, sign, mw_quote_value(b).text,
                 fits ? mw_quote_value(got).text : "an error", mpz_get_str(NULL, 10, digits), scale);
}

static void draw(uint64_t *seed, mw_value *a, mw_value *b)
{
    *a = random_value(seed, MW_DECIMAL, NULL);
    *b = random_value(seed, MW_DECIMAL, NULL);
    load(left, a);
    load(right, b);
}

static void sums_and_products_keep_their_scale(void **state)
{
    (void)state;
    uint64_t seed = 1;
    mw_error error;
    for (int i = 0; i < ROUNDS; i++) {
        mw_value a, b, got = mw_decimal(0, 0);
        draw(&seed, &a, &b);
        mpq_add(exact, left, right);
        expect(&a, '+', &b, mw_add(&a, &b, &got, &error) == MW_OK, &got, fit_exact(MW_MAX(a.scale, b.scale)));
        mpq_sub(exact, left, right);
        expect(&a, '-', &b, mw_subtract(&a, &b, &got, &error) == MW_OK, &got, fit_exact(MW_MAX(a.scale, b.scale)));
        assert_int_equal(mw_value_compare(&a, &b), mpq_sgn(exact));
        mpq_mul(exact, left, right);
        expect(&a, '*', &b, mw_multiply(&a, &b, &got, &error) == MW_OK, &got, fit_exact(a.scale + b.scale));
    }
}

static void quotients_keep_the_digits_that_fit(void **state)
{
    (void)state;
    uint64_t seed = 2;
    mw_error error;
    for (int i = 0; i < ROUNDS; i++) {
        mw_value a, b, got = mw_decimal(0, 0);
        draw(&seed, &a, &b);
        if (b.digits == 0) {
            assert_int_equal(mw_divide(&a, &b, &got, &error), MW_ROW_ERROR);
            assert_int_equal(mw_remainder(&a, &b, &got, &error), MW_ROW_ERROR);
            continue;
        }
        mpq_div(exact, left, right);
        int scale = fit_exact(MW_DECIMAL_DIGITS);
        for (; scale > 0 && mpz_divisible_ui_p(digits, 10); scale--)
            mpz_divexact_ui(digits, digits, 10);
        expect(&a, '/', &b, mw_divide(&a, &b, &got, &error) == MW_OK, &got, scale);

        round_exact(0, MW_TOWARDS_ZERO);
        mpq_set_z(exact, digits);
        mpq_mul(exact, exact, right);
        mpq_sub(exact, left, exact);
        expect(&a, '%', &b, mw_remainder(&a, &b, &got, &error) == MW_OK, &got, fit_exact(MW_MAX(a.scale, b.scale)));
    }
}

static void rounds_in_each_direction(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < ROUNDS; i++) {
        mw_value a = random_value(&seed, MW_DECIMAL, NULL), got = a;
        int places = a.scale - (int)random_below(&seed, 42);
        mw_rounding rounding = (mw_rounding)random_below(&seed, 4);
        load(exact, &a);
        round_exact(places, rounding);
        for (int zeros = places; zeros < 0; zeros++)
            mpz_mul_ui(digits, digits, 10);
        mw_value shown = mw_integer(places);
        expect(&a, "htud"[rounding], &shown, mw_decimal_round(&a, places, rounding, &got), &got,
               mpz_cmpabs(digits, limit) < 0 ? MW_MAX(places, 0) : TOO_LARGE);
    }
}

static void integers_never_wrap(void **state)
{
    (void)state;
    mw_value highest = mw_integer(INT64_MAX), lowest = mw_integer(INT64_MIN), minus_one = mw_integer(-1), out;
    mw_error error;
    assert_int_equal(mw_multiply(&lowest, &minus_one, &out, &error), MW_ROW_ERROR);
    assert_int_equal(mw_negate(&lowest, &out, &error), MW_ROW_ERROR);
    assert_int_equal(mw_subtract(&highest, &minus_one, &highest, &error), MW_ROW_ERROR);
    assert_contains(error.text, "9223372036854775807 - -1");
    assert_int_equal(mw_remainder(&lowest, &minus_one, &out, &error), MW_OK);
    assert_int_equal(out.integer, 0);
    assert_int_equal(mw_divide(&lowest, &minus_one, &out, &error), MW_OK);
    assert_string_equal(mw_quote_value(&out).text, "9223372036854775808");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_and_products_keep_their_scale),
        cmocka_unit_test(quotients_keep_the_digits_that_fit),
        cmocka_unit_test(rounds_in_each_direction),
        cmocka_unit_test(integers_never_wrap),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
