/* The bounded summaries behind a profile, and the list behind a sorted preview, against plain counting. */
#include "engine/analysis/profile/profile.h"
#include "engine/analysis/view/row_list.h"
#include "engine/value/dates/date.h"
#include "engine/value/numbers/digits.h"
#include "engine/value/order/compare.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>

/* `spread`, below 38, says how far apart the values of one round lie. */
static mw_value random_value_of(uint64_t *seed, mw_type type, unsigned spread)
{
    int64_t small = (int64_t)random_below(seed, 2000) - 600;
    if (type == MW_INTEGER)
        return mw_integer((int64_t)random_next(seed) / ((int64_t)1 << (62 - spread * 62 / 37)));
    if (type == MW_DECIMAL)
        return mw_decimal(small * (mw_int128)mw_powers_of_ten[MW_MIN(spread, 34)],
                          (int32_t)random_below(seed, spread + 2));
    if (type == MW_DOUBLE)
        return mw_double(strtod(text_of("%de%d", (int)small / 10, spread % 2 ? (int)spread * 16 - 320 : -2), NULL));
    int64_t seconds = (int64_t)random_below(seed, MW_MIN((uint64_t)4 << spread, MW_LAST_DAY * UINT64_C(86400)));
    mw_date date = {.day = seconds / 86400, .nanos = type == MW_DATE ? 0 : seconds % 86400 * MW_NANOS_PER_SECOND};
    return mw_date_value(date, type);
}

static void check_histogram(const mw_value *values, size_t count)
{
    mw_histogram histogram = {0};
    mw_value least = values[0];
    for (size_t i = 0; i < count; i++) {
        mw_histogram_add(&histogram, &values[i]);
        least = mw_value_compare(&values[i], &least) < 0 ? values[i] : least;
    }
    mw_bucket buckets[MW_MOST_BUCKETS];
    uint64_t expected[MW_MOST_BUCKETS] = {0};
    size_t bucket_count = mw_histogram_buckets(&histogram, &least, buckets);
    assert_in_range(bucket_count, 1, MW_MOST_BUCKETS);
    for (size_t i = 0; i < count; i++) {
        size_t at = bucket_count - 1;
        while (mw_value_compare(&values[i], &buckets[at].from) < 0)
            at--;
        expected[at]++;
    }
    for (size_t i = 0; i < bucket_count; i++)
        assert_int_equal(buckets[i].count, expected[i]);
    assert_true(expected[0] && expected[bucket_count - 1]);
}

static void a_histogram_counts_each_value_within_its_edges(void **state)
{
    (void)state;
    uint64_t seed = 20;
    for (mw_type type = MW_INTEGER; type <= MW_DATETIME; type++)
        for (unsigned round = 0; round < 38 * 3; round++) {
            mw_value values[100];
            size_t count = 1 + random_below(&seed, MW_COUNT(values));
            for (size_t i = 0; i < count; i++)
                values[i] = random_value_of(&seed, type, round % 38);
            check_histogram(values, count);
        }
    mw_int128 most = (mw_int128)mw_powers_of_ten[MW_DECIMAL_DIGITS] - 1;
    check_histogram((mw_value[]){mw_decimal(1, 38), mw_decimal(most, 0), mw_decimal(-most, 0)}, 3);
    check_histogram((mw_value[]){mw_integer(INT64_MIN), mw_integer(INT64_MAX)}, 2);
    check_histogram((mw_value[]){mw_double(0), mw_double(1.7e308), mw_double(-1.7e308), mw_double(5e-324)}, 4);
}

static void distinct_is_exact_while_it_fits_and_close_after(void **state)
{
    (void)state;
    for (uint64_t count = 1; count < 500000; count *= 3) {
        mw_distinct set = {.most_slots = 4096};
        for (int pass = 0; pass < 2; pass++)
            for (uint64_t seed = count, i = 0; i < count; i++)
                mw_distinct_add(&set, random_next(&seed));
        double error = 0, counted = (double)mw_distinct_count(&set, &error);
        assert_int_equal(error > 0, count > 3072);
        assert_true(error < 0.06 && fabs(counted - (double)count) <= 1.5 * error * (double)count);
        assert_in_range(set.slot_count, 1, 4096);
        mw_distinct_free(&set);
    }
}

static void add_number(mw_commonest *set, int64_t number)
{
    uint64_t seed = (uint64_t)number;
    mw_value value = mw_integer(number);
    mw_commonest_add(set, random_next(&seed), &value);
}

static void a_common_value_is_found_however_late_it_comes(void **state)
{
    (void)state;
    mw_commonest set = {.capacity = 64};
    for (int64_t i = 1; i <= 20000; i++) {
        add_number(&set, i);
        if (i % 5 == 1)
            add_number(&set, -1);
        if (i > 15000)
            add_number(&set, -2);
    }
    mw_commonest_finish(&set, 20);
    assert_int_equal(set.count, 2);
    assert_true(set.items[0].example.value.integer == -2 && set.items[0].count == 5000 && set.items[0].unseen);
    assert_true(set.items[1].example.value.integer == -1 && set.items[1].count == 4000 && !set.items[1].unseen);
    mw_commonest_free(&set);
}

enum { LISTED_ROWS = 20000, KEYS = 100 };

static mw_status expect_next(void *context, mw_listed_row listed)
{
    uint64_t at = (*(uint64_t *)context)++, key = KEYS - 1 - at / (LISTED_ROWS / KEYS);
    assert_int_equal(listed.place, at % (LISTED_ROWS / KEYS) * KEYS + key);
    assert_int_equal(listed.number, 2 * listed.place);
    assert_int_equal(listed.row->values[0].type, key ? MW_INTEGER : MW_NULL);
    return MW_OK;
}

static void a_list_on_disk_is_read_in_order_from_any_row(void **state)
{
    (void)state;
    mw_plan plan = {.slot_count = 1};
    const mw_port *port = &(mw_port){.name = "n", .type = MW_INTEGER};
    mw_output output = {.node = &(mw_node){.plan = &plan}, .ports = {.items = &port, .count = 1}};
    mw_row_list *list = mw_row_list_new(
        (mw_row_list_options){.output = &output, .sort_by = port, .is_descending = true, .memory = 128 << 10});
    mw_error error;
    for (uint64_t i = 0; i < LISTED_ROWS; i++) {
        mw_value value = i % KEYS ? mw_integer((int64_t)(i % KEYS)) : mw_null();
        assert_int_equal(mw_row_list_add(list, (mw_listed_row){&(mw_row){.values = &value}, i, 2 * i}, &error), MW_OK);
    }
    assert_int_equal(mw_row_list_finish(list, &error), MW_OK);
    assert_int_equal(mw_row_list_count(list), LISTED_ROWS);
    static const uint64_t firsts[] = {0, 4095, 4096, LISTED_ROWS - 1, LISTED_ROWS};
    for (size_t i = 0; i < MW_COUNT(firsts); i++) {
        uint64_t at = firsts[i];
        assert_int_equal(mw_row_list_read(list, at, expect_next, &at, &error), MW_OK);
        assert_int_equal(at, LISTED_ROWS);
    }
    mw_row_list_free(list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_histogram_counts_each_value_within_its_edges),
        cmocka_unit_test(distinct_is_exact_while_it_fits_and_close_after),
        cmocka_unit_test(a_common_value_is_found_however_late_it_comes),
        cmocka_unit_test(a_list_on_disk_is_read_in_order_from_any_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
