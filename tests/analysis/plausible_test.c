/* Values that look like data, by a port's name and type. */
#include "engine/analysis/invent/values/plausible.h"
#include "engine/value/dates/date.h"
#include "engine/value/fields/field.h"
#include "engine/value/order/compare.h"
#include "tests/support/documents.h"
#include "tests/support/expressions.h"

#define TEXT(length) ((mw_datatype){.type = MW_STRING, .precision = (length)})
#define DECIMAL(digits, places)                                                                                        \
    ((mw_datatype){.type = MW_DECIMAL, .precision = (digits), .has_scale = true, .scale = (places)})
#define PLAIN(kind) ((mw_datatype){.type = (kind)})

static mw_value value_in(bench *on, const char *name, mw_datatype datatype, size_t row)
{
    return mw_plausible_value(&on->arena, &(mw_port){.name = name, .datatype = datatype, .type = datatype.type}, row);
}

static const char *spelt(bench *on, mw_value value)
{
    mw_buf text = {0};
    mw_value_write(&value, &text);
    return mw_buf_finish(&text, &on->arena);
}

static void assert_looks_like(bench *on, const mw_port *port, const char *pattern)
{
    for (size_t row = 0; row < 8; row++) {
        const char *text = spelt(on, mw_plausible_value(&on->arena, port, row));
        if (strcmp(bench_answer(on, text_of("REG_MATCH('%s', '%s')", text, pattern)), "1") != 0)
            fail_msg("%s has '%s', which is not like %s", port->name, text, pattern);
    }
}

static void the_name_says_what_a_port_holds(void **state)
{
    const struct {
        const char *name;
        mw_datatype datatype;
        const char *pattern;
    } cases[] = {
        {"FIRST_NAME", TEXT(20), "[A-Z][a-z]+"},
        {"lname", TEXT(20), "[A-Z][a-z]+"},
        {"ENAME", TEXT(20), "[A-Z][a-z]+ [A-Z][a-z]+"},
        {"customerEmailAddress", TEXT(0), "[a-z]+\\.[a-z]+@example\\.com"},
        {"EMAIL_ID", TEXT(16), "\\w+@example\\.com"},
        {"PHONE_NO", TEXT(20), "\\d{3}-555-01\\d\\d"},
        {"MOBILE", DECIMAL(10, 0), "\\d{3}55501\\d\\d"},
        {"EMP_SSN", TEXT(9), "900[1-4]\\d{5}"},
        {"SSN", TEXT(11), "900-[1-4]\\d-\\d{4}"},
        {"CARD_NBR", TEXT(19), "9999\\d{12}"},
        {"ADDR_LINE_1", TEXT(40), "\\d+ \\w+ \\w+"},
        {"STATE", TEXT(2), "[A-Z]{2}"},
        {"COUNTRY_CD", TEXT(3), "[A-Z]{3}"},
        {"ZIPCODE", TEXT(10), "\\d{4,6}"},
        {"CCY", TEXT(3), "USD|EUR|INR|AUD"},
        {"DEPTNO", DECIMAL(2, 0), "\\d\\d"},
        {"FISCAL_YR", PLAIN(MW_INTEGER), "202[34]"},
        {"DAY_OF_MONTH", TEXT(2), "[0-2]\\d|3[01]"},
        {"AGE", PLAIN(MW_INTEGER), "[2-6]\\d"},
        {"NO_OF_ITEMS", PLAIN(MW_INTEGER), "[12]?\\d"},
        {"UnitPrice", DECIMAL(10, 2), "\\d{1,3}\\.\\d\\d"},
        {"SAL", DECIMAL(7, 2), "\\d{4}\\.00"},
        {"AMOUNT_PAID", PLAIN(MW_DOUBLE), "\\d{3}(\\.\\d\\d?)?"},
        {"TAX_RATE", DECIMAL(5, 4), "0\\.[01]\\d00"},
        {"COMMISSION_PCT", DECIMAL(2, 2), "0\\.[0-3]\\d"},
        {"IS_CURRENT", TEXT(5), "Y|N"},
        {"DEL_IND", PLAIN(MW_INTEGER), "0|1"},
        {"STATUS_CD", TEXT(1), "A|P|C"},
        {"FILLER_3", TEXT(4), " {4}"},
        {"PAY_DTE", TEXT(8), "202[2-5][01]\\d[0-3]\\d"},
        {"ORDER_DATE_KEY", PLAIN(MW_INTEGER), "202[2-5][01]\\d[0-3]\\d"},
        {"HIREDATE", TEXT(10), "202[2-5]-\\d\\d-\\d\\d"},
        {"DATE_OF_BIRTH", PLAIN(MW_DATE), "19[6-9]\\d-\\d\\d-\\d\\d"},
        {"LOAD_TS", TEXT(26), "202.-..-.. \\d\\d:\\d\\d:\\d\\d"},
        {"OT_HRS", TEXT(6), "0000\\d\\d"},
        {"WIDGET", TEXT(12), "Widget \\d"},
        {"größe", TEXT(1), "[A-Z]"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        assert_looks_like(
            *state, &(mw_port){.name = cases[i].name, .datatype = cases[i].datatype, .type = cases[i].datatype.type},
            cases[i].pattern);
}

static void a_width_or_a_picture_limits_the_value(void **state)
{
    const struct {
        const char *attributes;
        mw_datatype datatype;
        const char *pattern;
    } cases[] = {
        {"name='PAY_DATE' width='6'", TEXT(0), "2[2-5]\\d{4}"},
        {"name='ACCT_NO' width='7'", TEXT(0), "00000\\d\\d"},
        {"name='AMOUNT' width='5'", DECIMAL(10, 2), "\\d\\d?\\.\\d\\d"},
        {"name='AMOUNT' width='3' implied-decimals='2'", DECIMAL(10, 2), "\\d\\.\\d\\d"},
        {"name='AMOUNT' picture='S99V9'", PLAIN(MW_DECIMAL), "\\d\\d?(\\.\\d)?"},
        {"name='CITY' picture='X(4)'", TEXT(0), ".{3,4}"},
        {"name='DUE_DT' picture='9(7)'", PLAIN(MW_INTEGER), "202\\d[0-3]\\d\\d"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_document *document = document_of(text_of(
            "<mapping format='1' name='m'><source name='s'><port %s/></source></mapping>", cases[i].attributes));
        const mw_element *element = mw_child(mw_child(document->root, "source"), "port");
        mw_datatype datatype = cases[i].datatype;
        assert_looks_like(
            *state,
            &(mw_port){.name = mw_name(element), .datatype = datatype, .type = datatype.type, .element = element},
            cases[i].pattern);
        mw_document_release(document);
    }
}

static void the_parts_of_a_row_agree(void **state)
{
    bench *on = *state;
    assert_string_equal(spelt(on, value_in(on, "FIRST_NAME", TEXT(0), 2)), "Aisha");
    assert_string_equal(spelt(on, value_in(on, "EMAIL", TEXT(0), 2)), "aisha.khan@example.com");
    assert_string_not_equal(spelt(on, value_in(on, "MANAGER_NAME", TEXT(0), 2)), "Aisha Khan");
    assert_string_equal(spelt(on, value_in(on, "CITY", TEXT(0), 2)), "Munich");
    assert_string_equal(spelt(on, value_in(on, "COUNTRY", TEXT(0), 2)), "Germany");
    mw_error error;
    mw_port start = {.name = "EFF_START_DT", .datatype.type = MW_DATETIME, .type = MW_DATETIME}, end = start;
    end.name = "EFF_END_DT";
    start.format = end.format = mw_date_format_compile(&on->arena, mw_str_of("YYYYMM"), &error);
    for (size_t row = 0; row < 100; row++) {
        mw_date first = mw_plausible_value(&on->arena, &start, row).date;
        assert_true(first.day < mw_plausible_value(&on->arena, &end, row).date.day);
        assert_int_equal(mw_civil_day(first.day).day, 1);
    }
}

static void keys_match_across_types_and_differ_by_subject(void **state)
{
    bench *on = *state;
    for (size_t row = 0; row < 30; row++) {
        const char *key = spelt(on, value_in(on, "CUSTOMER_ID", PLAIN(MW_INTEGER), row));
        assert_string_equal(key, spelt(on, value_in(on, "customer_id", DECIMAL(2, 0), row)));
        assert_string_equal(key, spelt(on, value_in(on, "CUSTOMER_ID", PLAIN(MW_DOUBLE), row)));
        assert_string_equal(key, spelt(on, value_in(on, "CustNo", TEXT(10), row)));
        assert_string_not_equal(key, spelt(on, value_in(on, "ORDER_ID", PLAIN(MW_INTEGER), row)));
    }
}

static void rows_differ_where_there_is_room(void **state)
{
    enum { ROWS = 90 };
    static const char *const names[] = {"ID",  "FIRST_NAME", "SURNAME", "NAME", "EMAIL", "VENDOR", "PRODUCT", "PHONE",
                                        "SSN", "STREET",     "AMOUNT",  "QTY",  "NOTES", "THING",  "DOB",     "DATE"};
    const mw_datatype datatypes[] = {TEXT(0), TEXT(6), DECIMAL(9, 2), PLAIN(MW_DATE)};
    bench *on = *state;
    for (size_t i = 0; i < MW_COUNT(names) * MW_COUNT(datatypes); i++) {
        mw_value values[ROWS];
        for (size_t row = 0; row < ROWS; row++) {
            values[row] = value_in(on, names[i / MW_COUNT(datatypes)], datatypes[i % MW_COUNT(datatypes)], row);
            for (size_t earlier = 0; earlier < row; earlier++)
                if (mw_value_same(&values[earlier], &values[row]))
                    fail_msg("%s has %s twice", names[i / MW_COUNT(datatypes)], spelt(on, values[row]));
        }
    }
}

static void every_value_fits_its_port(void **state)
{
    static const char *const words[] = {"ID",
                                        "SEQ",
                                        "AGE",
                                        "QTY",
                                        "HRS",
                                        "PRICE",
                                        "AMT",
                                        "SAL",
                                        "PCT",
                                        "RATE",
                                        "LEVEL",
                                        "DT",
                                        "TS",
                                        "TIME",
                                        "YEAR",
                                        "MONTH",
                                        "QTR",
                                        "DAY",
                                        "PHONE",
                                        "SSN",
                                        "CARD",
                                        "ZIP",
                                        "FIRST",
                                        "LAST",
                                        "MIDDLE",
                                        "NAME",
                                        "USER",
                                        "EMAIL",
                                        "URL",
                                        "FILE",
                                        "VENDOR",
                                        "ITEM",
                                        "ADDR",
                                        "DESC",
                                        "FILLER",
                                        "FLAG",
                                        "CITY",
                                        "STATE",
                                        "CODE",
                                        "COUNTRY",
                                        "CCY",
                                        "SEX",
                                        "SIGN",
                                        "STATUS",
                                        "DEPT",
                                        "OF",
                                        "BIRTH",
                                        "END",
                                        "MGR",
                                        "99999999999",
                                        "é",
                                        "",
                                        "aBcDeFgHiJkLmNoPqRsTuVwXyZ",
                                        "averylongwordthatgoesonandonandonandondate"};
    bench *on = *state;
    uint64_t seed = 21;
    for (int round = 0; round < 20000; round++) {
        mw_arena arena = {0};
        const char *name = "_";
        for (uint64_t count = 1 + random_below(&seed, 2); count; count--)
            name = mw_printf(&arena, "%s_%s", name, words[random_below(&seed, MW_COUNT(words))]);
        mw_datatype datatype = {.type = MW_STRING + random_below(&seed, MW_BINARY)};
        if (datatype.type != MW_DOUBLE && !mw_type_is_date(datatype.type))
            datatype.precision = random_below(&seed, random_below(&seed, 2) ? 12 : 39);
        datatype.has_scale = datatype.type == MW_DECIMAL && random_below(&seed, 4);
        datatype.scale =
            datatype.has_scale ? random_below(&seed, 1 + (datatype.precision ? datatype.precision : 38)) : 0;
        size_t row = random_next(&seed) >> random_below(&seed, 64);
        mw_value value =
            mw_plausible_value(&arena, &(mw_port){.name = name, .datatype = datatype, .type = datatype.type}, row);
        mw_value entered = value;
        mw_loss loss = MW_LOSS_NONE;
        assert_int_equal(value.type, datatype.type);
        if (mw_convert(&entered, &datatype, &on->environment.settings, &arena, &loss, &on->eval.error) != MW_OK)
            fail_msg("%s: %s", name, on->eval.error.text);
        assert_true(loss == MW_LOSS_NONE && mw_value_same(&entered, &value));
        assert_true(!mw_type_has_bytes(value.type) || value.text.size);
        mw_arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        bench_test(the_name_says_what_a_port_holds), bench_test(a_width_or_a_picture_limits_the_value),
        bench_test(the_parts_of_a_row_agree),        bench_test(keys_match_across_types_and_differ_by_subject),
        bench_test(rows_differ_where_there_is_room), bench_test(every_value_fits_its_port),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
