/* Packed values come back whole, keys order as values do, and the stored forms stay as they are. */
#include "engine/value/bytes/codec.h"
#include "engine/value/dates/date.h"
#include "engine/value/fields/field.h"
#include "engine/value/order/compare.h"
#include "engine/value/order/key.h"
#include "engine/value/quote.h"
#include "tests/support/random_value.h"
#include "tests/support/test.h"

enum { ROUNDS = 100000 };

static int sign(int number)
{
    return (number > 0) - (number < 0);
}

static void packed_values_come_back(void **state)
{
    (void)state;
    uint64_t seed = 1;
    mw_arena arena = {0};
    mw_buf bytes = {0};
    for (int i = 0; i < ROUNDS; i++, bytes.size = 0) {
        mw_value value = random_value(&seed, (mw_type)(i % (MW_BINARY + 1)), &arena), back;
        uint64_t number = random_next(&seed) >> i % 64, number_back;
        mw_value_pack(&bytes, &value);
        mw_pack_unsigned(&bytes, number);
        assert_ptr_equal(mw_unpack_unsigned(mw_value_unpack(bytes.data, &back), &number_back), bytes.data + bytes.size);
        assert_true(back.type == value.type && back.scale == value.scale && mw_value_same(&back, &value));
        assert_int_equal(number_back, number);
    }
    mw_buf_free(&bytes);
    mw_arena_free(&arena);
}

static int wanted_order(const mw_value *a, const mw_value *b, mw_key_order order)
{
    int ascending = mw_is_null(a) || mw_is_null(b) ? (mw_is_null(a) - mw_is_null(b)) * (order.null_low ? -1 : 1)
                                                   : sign(mw_value_compare(a, b));
    return order.descending ? -ascending : ascending;
}

/* Compares only the bytes that both have, which also shows that no key is the start of another. */
static int key_order(const mw_value *a, const mw_value *b, mw_key_order order)
{
    mw_buf left = {0}, right = {0};
    mw_key_pack(&left, a, order);
    mw_key_pack(&right, b, order);
    int got = sign(memcmp(left.data, right.data, MW_MIN(left.size, right.size)));
    assert_true(got || left.size == right.size);
    mw_buf_free(&left);
    mw_buf_free(&right);
    return got;
}

static void keys_order_as_values_do(void **state)
{
    (void)state;
    uint64_t seed = 2;
    mw_arena arena = {0};
    for (int i = 0; i < ROUNDS; i++) {
        mw_type type = (mw_type)(1 + i % MW_BINARY);
        mw_value a = random_value(&seed, random_below(&seed, 20) ? type : MW_NULL, &arena);
        mw_value b = random_value(&seed, random_below(&seed, 20) ? type : MW_NULL, &arena);
        mw_key_order order = {.descending = i & 1, .null_low = i & 2};
        if (key_order(&a, &b, order) != wanted_order(&a, &b, order))
            fail_msg("%s and %s", mw_quote_value(&a).text, mw_quote_value(&b).text);
    }
    mw_arena_free(&arena);
}

static void equal_values_have_one_key(void **state)
{
    (void)state;
    const mw_value pairs[][2] = {
        {mw_decimal(150, 2), mw_decimal(15, 1)},
        {mw_decimal(-100, 0), mw_decimal((mw_int128)INT64_C(-1000000000000000000) * 1000000, 22)},
        {mw_double(0.0), mw_double(-0.0)},
        {mw_string(mw_str_of("ÉȺ ΟΔΟΣ")), mw_string(mw_str_of("éⱥ οδος"))},
    };
    for (size_t i = 0; i < MW_COUNT(pairs); i++)
        assert_int_equal(key_order(&pairs[i][0], &pairs[i][1], (mw_key_order){.ignore_case = true}), 0);
}

static void stored_forms_do_not_change(void **state)
{
    (void)state;
    const struct {
        mw_value value;
        const char *packed, *key;
    } cases[] = {
        {mw_null(), "00", "ff"},
        {mw_string(mw_str_of("ab")), "01026162", "636401"},
        {mw_integer(-300), "02d704", "7dfed4"},
        {mw_decimal(12340, 2), "0302e8c001", "a91944"},
        {mw_double(1), "04000000000000f03f", "80bff0000000000000"},
        {mw_date_value((mw_date){.day = 256}, MW_DATE), "058002", "80010000"},
        {mw_date_value((mw_date){.day = 1, .nanos = 2}, MW_DATETIME), "060102", "800001800000000002"},
        {{.type = MW_BINARY, .text = {"", 1}}, "070100", "8000ff0000"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_buf packed = {0}, key = {0};
        mw_value_pack(&packed, &cases[i].value);
        mw_key_pack(&key, &cases[i].value, (mw_key_order){0});
        assert_string_equal(mw_quote_value(&(mw_value){.type = MW_BINARY, .text = mw_buf_str(&packed)}).text,
                            cases[i].packed);
        assert_string_equal(mw_quote_value(&(mw_value){.type = MW_BINARY, .text = mw_buf_str(&key)}).text,
                            cases[i].key);
        mw_buf_free(&packed);
        mw_buf_free(&key);
    }
}

static void a_kept_value_may_come_from_itself(void **state)
{
    (void)state;
    mw_kept_value kept = {0};
    mw_value value = mw_string(mw_str_of("Zürich"));
    mw_value_keep(&kept, &value);
    value = mw_string((mw_str){kept.value.text.data + 1, kept.value.text.size - 1});
    mw_value_keep(&kept, &value);
    assert_string_equal(mw_quote_value(&kept.value).text, "'ürich'");
    mw_kept_value_free(&kept);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_values_come_back),           cmocka_unit_test(keys_order_as_values_do),
        cmocka_unit_test(equal_values_have_one_key),         cmocka_unit_test(stored_forms_do_not_change),
        cmocka_unit_test(a_kept_value_may_come_from_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
