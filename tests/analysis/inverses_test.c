/* Working back through functions: the real evaluator judges the guesses. */
#include "engine/analysis/invent/values/inverses.h"
#include "engine/base/utf8.h"
#include "engine/value/dates/date.h"
#include "engine/value/fields/field.h"
#include "engine/value/numbers/digits.h"
#include "engine/value/order/compare.h"
#include "tests/support/expressions.h"
#include "tests/support/random_value.h"

#include <math.h>

#define DAY(text) "TO_DATE('" text "', 'YYYY-MM-DD')"
#define TIME(text) "TO_DATE('" text "', 'YYYY-MM-DD HH24:MI')"

static const mw_expr *compiled(bench *on, const char *text)
{
    const mw_expr *expr = bench_compile(on, text);
    if (!expr)
        fail_msg("%s is %s", text, bench_value(on, expr));
    return expr;
}

/* NULL after an error. */
static mw_value value_of(bench *on, const mw_expr *expr)
{
    mw_value value;
    return mw_expr_eval(expr, &on->eval, &value) == MW_OK ? value : mw_null();
}

static bool reads_port(const mw_expr *expr)
{
    bool reads = expr->kind == MW_EXPR_PORT;
    for (size_t i = 0; i < expr->child_count; i++)
        reads |= reads_port(expr->children[i]);
    return reads;
}

static mw_inversion inversion_of(bench *on, const mw_expr *expr, size_t index, mw_value wanted)
{
    mw_value *operands = MW_NEW_ARRAY(&on->arena, mw_value, expr->child_count);
    for (size_t i = 0; i < expr->child_count; i++)
        operands[i] = value_of(on, expr->operands[i]);
    return (mw_inversion){.arena = &on->arena,
                          .settings = &on->environment.settings,
                          .expr = expr,
                          .operands = operands,
                          .index = index,
                          .wanted = wanted};
}

/* Values of the one port, found as the search finds them. */
static void work_back(bench *on, const mw_expr *expr, mw_value wanted, mw_guesses *found)
{
    if (expr->kind == MW_EXPR_PORT)
        MW_PUSH(&on->arena, found, wanted);
    for (size_t i = 0; i < expr->child_count; i++) {
        if (!reads_port(expr->operands[i]))
            continue;
        mw_inversion inversion = inversion_of(on, expr, i, wanted);
        mw_guesses guesses = {0};
        mw_guess_operand(&inversion, &guesses);
        MW_EACH (guess, &guesses)
            work_back(on, expr->operands[i], *guess, found);
    }
}

/* Makes x the only port. */
static void start_from(bench *on, const char *present)
{
    on->scope = (mw_scope){.environment = &on->environment};
    on->slot_count = 0;
    bench_port(on, "x", value_of(on, compiled(on, present)));
}

/* Leaves in x the first guess that gives what is wanted. */
static void reach(bench *on, const char *text, const char *wanted_text)
{
    const mw_expr *expr = compiled(on, text);
    mw_value wanted = value_of(on, compiled(on, wanted_text)), result;
    const char *tried = text_of("from %s, tried", bench_answer(on, "x"));
    mw_guesses found = {0};
    work_back(on, expr, wanted, &found);
    MW_EACH (guess, &found) {
        on->slots[0] = *guess;
        if (mw_expr_eval(expr, &on->eval, &result) == MW_OK && mw_value_same(&result, &wanted))
            return;
        tried = text_of("%s %s", tried, bench_answer(on, "x"));
    }
    fail_msg("%s never gave %s: %s", text, wanted_text, tried);
}

static const struct {
    const char *present, *expression, *wanted;
} reachable[] = {
    {"'Zürich'", "SUBSTR(x, 2, 3)", "'éab'"},
    {"'ab'", "SUBSTR(x, 10, 2)", "'07'"},
    {"'abcdef'", "SUBSTR(x, 3, 3)", "'z'"},
    {"'abcdef'", "SUBSTR(x, 3)", "''"},
    {"'abcdef'", "SUBSTR(x, -2)", "'YZ'"},
    {"'a'", "SUBSTR(x, -4, 2)", "'YZ'"},
    {"'abcdef'", "SUBSTR(x, -4)", "'Z'"},
    {"1", "SUBSTR('JanFebMar', x, 3)", "'Mar'"},
    {"1", "SUBSTR('JanFebMar', 4, x)", "'Feb'"},
    {"'Ada'", "SUBSTR(x, 1, INSTR(x, ',') - 1)", "'Smith'"},
    {"'Ada'", "SUBSTR(x, INSTR(x, '@') + 1)", "'example.org'"},
    {"'a,b'", "SUBSTR(x, INSTR(x, ',', 1, 2) + 1, INSTR(x, ',', 1, 3) - INSTR(x, ',', 1, 2) - 1)", "'third'"},
    {"'abc'", "LTRIM(RTRIM(x))", "'UK'"},
    {"'abc'", "LTRIM(x, '0')", "''"},
    {"'a'", "LTRIM('0071', x)", "'71'"},
    {"'abc'", "UPPER(x)", "'ÉTÉ'"},
    {"'abc'", "LOWER(x)", "'paris'"},
    {"'abc'", "INITCAP(x)", "'New York'"},
    {"'Zürich'", "LENGTH(x)", "2"},
    {"'Ada Li'", "LENGTH(RTRIM(x))", "4"},
    {"'a'", "LENGTH(x)", "300"},
    {"12", "LENGTH(TO_CHAR(x))", "7"},
    {"12", "LPAD(x, 5, '0')", "'00731'"},
    {"'a'", "RPAD(x, 4, '*')", "'ab**'"},
    {"1", "LPAD('7', x, '0')", "'007'"},
    {"'a'", "LPAD('7', 3, x)", "'007'"},
    {"'a@b@c'", "INSTR(x, '@')", "4"},
    {"'a@b@c'", "INSTR(x, '@')", "0"},
    {"'xxxx'", "INSTR(x, 'x')", "0"},
    {"'ab'", "INSTR(x, '--', 3)", "9"},
    {"'a/b/c/d/e'", "INSTR(x, '/', -1)", "2"},
    {"'abc'", "INSTR(x, ',', 1, 3)", "7"},
    {"'abc'", "INSTR(x, ',', -1, 2)", "3"},
    {"'abc'", "INSTR('EUR,GBP', x)", "5"},
    {"'EUR'", "INSTR('EUR,GBP', x)", "0"},
    {"1", "INSTR('a/b/c', '/', x)", "4"},
    {"1", "INSTR('a/b/c', '/', 1, x)", "4"},
    {"'a'", "'<' || x || '>>'", "'<bé>>'"},
    {"5", "CONCAT('K', x)", "'K42'"},
    {"'a'", "REPLACECHR(0, x, '-', NULL)", "'123'"},
    {"'a'", "REPLACESTR(1, x, 'St', 'Street')", "'Main Street'"},
    {"'a-b'", "LENGTH(REPLACECHR(0, x, '-', ''))", "9"},
    {"'a'", "REVERSE(x)", "'hcirüZ'"},
    {"'abc'", "ASCII(x)", "8364"},
    {"1", "CHR(x)", "'€'"},
    {"'abc'", "IS_SPACES(x)", "1"},
    {"'  '", "IS_SPACES(x)", "0"},
    {"'abc'", "IS_NUMBER(x)", "1"},
    {"'123'", "IS_NUMBER(x)", "0"},
    {"'ab'", "IS_NUMBER(SUBSTR(x, 5, 3))", "1"},
    {"'abc'", "IS_DATE(x, 'DD-MON-YY')", "1"},
    {"'abc'", "IS_DATE(x)", "1"},
    {"'20240315'", "IS_DATE(x, 'YYYYMMDD')", "0"},
    {"7", "IS_DATE(TO_CHAR(x), 'YYYYMMDD')", "1"},
    {"'abc'", "ISNULL(x)", "1"},
    {"'abc'", "ISNULL(x)", "0"},
    {"'abc'", "ISNULL(SUBSTR(x, 2))", "1"},
    {"'a'", "IN(x, 'FR', 'UK')", "1"},
    {"'A'", "IN(x, 'a', 'b', 'c', 'z', 0)", "0"},
    {"2", "IN(x, 1, 2, 3, 4, 5)", "0"},
    {"2", "IN(7, 1, x)", "1"},
    {DAY("2024-01-01"), "IN(x, " DAY("2024-01-01") ")", "0"},
    {"'a'", "INDEXOF(x, 'FR', 'UK', 0)", "2"},
    {"'FR'", "INDEXOF(x, 'FR', 'UK')", "0"},
    {"1", "GREATEST(x, 5)", "9"},
    {"'m'", "LEAST(x, 'k', 0)", "'b'"},
    {"1", "ABS(x)", "4"},
    {"1.5", "SIGN(x)", "-1"},
    {"10", "MOD(x, 7)", "6"},
    {"10", "x % 7", "-2"},
    {"2", "MOD(17, x)", "5"},
    {"1.25", "ROUND(x, 1)", "7.5"},
    {"1", "ROUND(x, -2)", "1500"},
    {"1", "ROUND(2.345, x)", "2.35"},
    {"202403", "TRUNC(x / 100)", "1999"},
    {"1.5", "CEIL(x)", "-3"},
    {"1.5", "FLOOR(x)", "-3"},
    {"1", "POWER(x, 3)", "-8"},
    {"1", "POWER(2, x)", "1024"},
    {"1", "SQRT(x)", "12"},
    {"1", "ROUND(EXP(x))", "148"},
    {"1", "ROUND(LN(x), 1)", "4.6"},
    {"1", "LOG(10, x)", "3"},
    {"1.0", "ROUND(SIN(x), 2)", "0.5"},
    {"1.0", "ROUND(PMT(0.01, 10, x))", "-2112"},
    {"1", "3 + x - 10", "5"},
    {"1", "100 - x", "5"},
    {"1", "-x", "5"},
    {"1", "x * 12", "1200"},
    {"1", "x * x", "144"},
    {"1.00", "x * 8", "10"},
    {"1", "x / 4", "2.5"},
    {"1", "10 / x", "2.5"},
    {"1", "x + TO_FLOAT(1)", "5"},
    {"'abc'", "TO_INTEGER(x)", "-42"},
    {"'ab'", "TO_BIGINT(SUBSTR(x, 3, 4))", "7"},
    {"'abc'", "TO_DECIMAL(x, 2)", "12.5"},
    {"'abc'", "TO_DECIMAL38(x)", "1000"},
    {"'abc'", "TO_FLOAT(x) / 100", "TO_FLOAT(0.25)"},
    {"1.5", "TO_INTEGER(x)", "9"},
    {"1.50", "TO_CHAR(x)", "'12.50'"},
    {"1", "SUBSTR(TO_CHAR(x), 5, 2)", "'12'"},
    {"'abc'", "TO_DATE(x, 'DD/MM/YYYY')", DAY("1999-12-31")},
    {"'abc'", "TO_DATE(x)", TIME("1999-12-31 08:30")},
    {"'abc'", "GET_DATE_PART(TO_DATE(x, 'YYYYMMDD'), 'MM')", "12"},
    {DAY("2023-01-31"), "TO_CHAR(x, 'MM')", "'02'"},
    {DAY("2023-01-31"), "TO_CHAR(x, 'MMDD')", "'0229'"},
    {DAY("2023-01-31"), "TO_CHAR(x, 'YYYYMM')", "'199911'"},
    {DAY("2023-01-31"), "TO_CHAR(x, 'YY')", "'99'"},
    {DAY("2023-01-31"), "UPPER(TO_CHAR(x, 'DY'))", "'SAT'"},
    {DAY("2023-01-31"), "TO_CHAR(x, 'DAY MON')", "'Sunday Apr'"},
    {DAY("2023-01-31"), "TO_INTEGER(TO_CHAR(x, 'D'))", "7"},
    {DAY("2023-01-31"), "TO_INTEGER(TO_CHAR(x, 'MMDD'))", "704"},
    {DAY("2023-01-31"), "TO_CHAR(x, 'YYYY\"Q\"Q')", "'2020Q2'"},
    {DAY("2023-01-31"), "TO_CHAR(x, 'WW')", "'53'"},
    {DAY("2023-01-31"), "TO_CHAR(x, 'DDD')", "'366'"},
    {DAY("2023-01-31"), "TO_CHAR(x, 'J')", "'2451545'"},
    {DAY("2023-01-31"), "SUBSTR(x, 1, 5)", "'12/25'"},
    {TIME("2023-01-31 08:30"), "TO_CHAR(x, 'HH12:MI AM')", "'11:05 PM'"},
    {DAY("2023-02-10"), "GET_DATE_PART(x, 'DD')", "31"},
    {TIME("2023-02-10 08:30"), "GET_DATE_PART(x, 'MS')", "250"},
    {"'a'", "GET_DATE_PART(" DAY("2023-02-10") ", x)", "2023"},
    {"1", "SET_DATE_PART(" DAY("2023-02-10") ", 'MM', x)", DAY("2023-06-10")},
    {DAY("2023-02-10"), "SET_DATE_PART(x, 'DD', 1)", DAY("2020-06-01")},
    {DAY("2023-02-10"), "ADD_TO_DATE(x, 'MM', 6)", DAY("2020-06-01")},
    {"1", "ADD_TO_DATE(" DAY("2023-02-10") ", 'DD', x)", DAY("2023-01-10")},
    {DAY("2023-02-10"), "DATE_DIFF(x, " DAY("2020-01-01") ", 'DD')", "30"},
    {DAY("2023-02-10"), "FLOOR(DATE_DIFF(SYSDATE, x, 'YYYY'))", "65"},
    {TIME("2023-02-10 08:30"), "DATE_DIFF(" DAY("2020-01-01") ", x, 'HH')", "1.5"},
    {DAY("2023-02-10"), "DATE_COMPARE(" DAY("2020-01-01") ", x)", "1"},
    {DAY("2023-02-10"), "DATE_COMPARE(x, " DAY("2020-01-01") ")", "0"},
    {DAY("2023-02-10"), "LAST_DAY(x)", DAY("2020-02-29")},
    {TIME("2023-02-10 08:30"), "TRUNC(x)", DAY("2020-02-29")},
    {DAY("2023-02-20"), "ROUND(x, 'MM')", DAY("2020-02-01")},
    {"1", "MAKE_DATE_TIME(2024, x, 5)", DAY("2024-11-05")},
    {TIME("2023-02-10 08:30"), "CONVERT_TIMEZONE('UTC', '+05:30', x)", DAY("2024-11-05")},
    {"'abc'", "REG_MATCH(x, '^\\d{3}-\\d{2}-\\d{4}$')", "1"},
    {"'abc'", "REG_MATCH(x, '[\\w.+-]+@[a-z0-9-]+(\\.[a-z]{2,})+')", "1"},
    {"'abc'", "REG_MATCH(x, '(?i)(?:mr|mrs|dr)\\.?\\s+\\p{Lu}[^0-9 ]*')", "1"},
    {"'abc'", "REG_MATCH(x, '(?<a>[[:upper:]]{2})(é|ü)\\x41\\1\\Q*.\\E[]x]')", "1"},
    {"'abc'", "REG_MATCH(x, '(?=.*\\d)(?=.*[#!]).{8,}')", "1"},
    {"'abc'", "REG_MATCH(x, '.*[^\\x00-\\x7F].*')", "1"},
    {"'abc'", "REG_MATCH(x, '\\w+')", "0"},
    {"'abc'", "REG_MATCH(x, '\\D*')", "0"},
    {"'abc'", "REG_EXTRACT(x, '(\\w+)@(.*)', 2)", "'example.org'"},
    {"'abc'", "REG_EXTRACT(x, 'a(b)|c(-(\\d+))?', 3)", "'12'"},
    {"'12'", "REG_EXTRACT(x, '(\\d+)')", "NULL"},
    {"'abc'", "ISNULL(REG_EXTRACT(x, 'N(\\d+)'))", "0"},
    {"'abc'", "REG_REPLACE(x, '\\D', '')", "'123'"},
    {"'abc'", "REG_REPLACE(x, '(\\w+) (\\w+)', '$2, $1')", "'Li, Ada'"},
    {"'abc'", "SOUNDEX(x)", "'T522'"},
    {"'abc'", "METAPHONE(x)", "'SM0'"},
    {"'abc'", "ENC_BASE64(x)", "'QWRhIQ=='"},
    {"'abc'", "ENC_BASE64(DEC_BASE64(x))", "'QWRh'"},
    {"'abc'", "ENC_BASE64(AES_ENCRYPT(x, 'key'))", "'KgL8Goa0jkrUgJ7CpzWfNQ=='"},
    {"'1'", "CONVERT_BASE(x, 16, 10)", "'255'"},
    {"1", "SETVARIABLE($$Last, x)", "7"},
    {"1", "SETMAXVARIABLE($$Last, x)", "7"},
    {"1", "x + 1", "NULL"},
};

static void a_guess_gives_what_is_wanted(void **state)
{
    bench *on = *state;
    bench_parameter(on, "Last", mw_integer(0))->is_variable = true;
    for (size_t i = 0; i < MW_COUNT(reachable); i++)
        for (int starts_null = 0; starts_null < 2; starts_null++) {
            start_from(on, reachable[i].present);
            if (starts_null)
                on->slots[0] = mw_null();
            reach(on, reachable[i].expression, reachable[i].wanted);
        }
}

static void guesses_keep_what_earlier_ones_settled(void **state)
{
    static const struct {
        const char *present, *steps[3][2], *result;
    } cases[] = {
        {"'Smith'",
         {{"SUBSTR(x, 9, 2)", "'UK'"}, {"TO_INTEGER(SUBSTR(x, 5, 4))", "7"}, {"RTRIM(SUBSTR(x, 1, 4))", "'H'"}},
         "'H   0007UK'"},
        {"'000120'", {{"TO_INTEGER(x)", "45"}}, "'000045'"},
        {"'12'", {{"LENGTH(x)", "6"}, {"SUBSTR(x, -1)", "'X'"}, {"INSTR(x, '-')", "3"}}, "'12-45X'"},
        {"'Maria'", {{"UPPER(SUBSTR(x, 1, 3))", "'MAX'"}}, "'MaXia'"},
        {"'x7'", {{"IN(x, 'A1', 'B2', 'C3', 'D4', 'E5', 'F6', 'G7', 'H8', 'I9')", "1"}}, "'G7'"},
        {"'$1,200'", {{"REPLACECHR(0, x, '$,', '')", "'3450'"}}, "'$3,450'"},
        {"'AB12'", {{"REG_MATCH(x, '[A-Z]+\\d{4}')", "1"}}, "'AB1256'"},
        {"'2020-02-29'", {{"IS_DATE(x, 'YYYY-MM-DD')", "1"}}, "'2020-02-29'"},
        {"'2020-02-29'", {{"IS_DATE(x, 'YYYY-MM-DD')", "0"}}, "'9999-99-99'"},
        {DAY("2023-03-10"), {{"TO_CHAR(x, 'MON')", "'Feb'"}, {"GET_DATE_PART(x, 'DD')", "29"}}, "2020-02-29"},
        {DAY("2023-03-30"), {{"TO_CHAR(x, 'DY')", "'Sun'"}}, "2023-03-26"},
        {"202403", {{"MOD(x, 100)", "12"}, {"FLOOR(x / 100)", "1999"}}, "199912"},
    };
    bench *on = *state;
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        start_from(on, cases[i].present);
        for (size_t step = 0; step < MW_COUNT(cases[i].steps) && cases[i].steps[step][0]; step++)
            reach(on, cases[i].steps[step][0], cases[i].steps[step][1]);
        assert_answers(on, "x", cases[i].result);
    }
}

static const char *listed(bench *on, const mw_guesses *guesses)
{
    const char *list = "";
    MW_EACH (guess, guesses)
        list = text_of("%s%s%s", list, *list ? " " : "", mw_value_describe(&on->arena, guess, 0));
    return list;
}

static const char *guesses_for(bench *on, const char *present, const char *text, const char *wanted)
{
    start_from(on, present);
    mw_guesses found = {0};
    work_back(on, compiled(on, text), value_of(on, compiled(on, wanted)), &found);
    return listed(on, &found);
}

static void what_cannot_be_met_is_neared_from_both_sides(void **state)
{
    bench *on = *state;
    assert_string_equal(guesses_for(on, "1", "x * 12", "100"), "8 9");
    assert_contains(guesses_for(on, "1.00", "x * 3", "10"), " 3.33 3.34 3 4");
    assert_string_equal(guesses_for(on, "'a'", "TO_INTEGER(x)", "2.5"), "'2.5' '2' '3'");
    assert_contains(guesses_for(on, DAY("2023-03-10"), "ADD_TO_DATE(x, 'DD', 1)", TIME("2020-01-02 08:00")),
                    "2020-01-01 2020-01-02");
    assert_string_not_equal(guesses_for(on, "'Ada'", "IS_DATE(x)", "1"), guesses_for(on, "'Li'", "IS_DATE(x)", "1"));
}

static void an_accepted_operand_stops_the_call_from_failing(void **state)
{
    static const struct {
        const char *present, *expression;
        size_t index;
    } cases[] = {
        {"'abc'", "TO_DATE(x, 'YYYYDDD HH24')", 0},
        {"'abc'", "TO_DATE(x)", 0},
        {"'abc'", "TO_DECIMAL38(x)", 0},
        {"'99999999999'", "TO_INTEGER(x)", 0},
        {"'abc'", "TO_CHAR(SYSDATE, x)", 1},
        {"'abc'", "TRUNC(SYSDATE, x)", 1},
        {"0", "5 / x", 1},
        {"0", "5 % x", 1},
        {"-1", "SQRT(x)", 0},
        {"1", "LOG(x, 5)", 0},
        {"9999", "EXP(x)", 0},
        {"-1", "CHR(x)", 0},
        {"0", "INSTR('a', 'a', 1, x)", 3},
        {"45", "MAKE_DATE_TIME(2023, x, 1)", 1},
        {"45", "MAKE_DATE_TIME(2023, 2, x)", 2},
        {"45", "SET_DATE_PART(SYSDATE, 'HH', x)", 2},
        {"99999", "ADD_TO_DATE(SYSDATE, 'YYYY', x)", 2},
        {"'?'", "DEC_BASE64(x)", 0},
        {"'?'", "CONVERT_BASE(x, 2, 10)", 0},
        {"'('", "REG_MATCH('a', x)", 1},
        {"'Mars'", "CONVERT_TIMEZONE(x, 'UTC', SYSDATE)", 0},
    };
    bench *on = *state;
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        start_from(on, cases[i].present);
        const mw_expr *expr = compiled(on, cases[i].expression);
        assert_contains(bench_value(on, expr), "ERROR");
        mw_inversion inversion = inversion_of(on, expr, cases[i].index, mw_null());
        mw_guesses guesses = {0}, found = {0};
        mw_guess_accepted_operand(&inversion, &guesses);
        assert_true(guesses.count);
        work_back(on, expr->operands[cases[i].index], guesses.items[0], &found);
        on->slots[0] = found.items[0];
        assert_lacks(bench_value(on, expr), "ERROR");
    }
}

static void a_port_converts_a_guess_to_what_is_wanted(void **state)
{
    static const struct {
        mw_type from;
        const char *wanted;
    } cases[] = {{MW_STRING, "-42"},
                 {MW_STRING, "12.50"},
                 {MW_STRING, DAY("2024-02-29")},
                 {MW_STRING, "'text'"},
                 {MW_STRING, "TO_FLOAT('1e20')"},
                 {MW_INTEGER, "'42'"},
                 {MW_DOUBLE, "12.5"},
                 {MW_DATETIME, DAY("2024-02-29")},
                 {MW_DATE, "'12/25/2020 00:00:00.000000'"}};
    bench *on = *state;
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_value wanted = value_of(on, compiled(on, cases[i].wanted));
        mw_guesses guesses = {0};
        mw_guess_unconverted(&on->arena, &on->environment.settings, cases[i].from, &wanted, &guesses);
        assert_true(guesses.count);
        mw_value value = guesses.items[0];
        mw_loss loss;
        assert_int_equal(value.type, cases[i].from);
        assert_int_equal(mw_convert(&value, &(mw_datatype){.type = wanted.type}, &on->environment.settings, &on->arena,
                                    &loss, &on->eval.error),
                         MW_OK);
        assert_true(mw_value_same(&value, &wanted));
    }
}

static mw_str extreme_text(uint64_t *seed, mw_arena *arena)
{
    static const char *const pieces[] = {"",   " ",  "é",      "€",  "0",    "9",  "-",   ".",    "e999", "YYYY",
                                         "MM", "DD", "J",      "DY", "HH12", "NS", "Q",   "WW",   "DDD",  "SSSSS",
                                         "(",  ")",  "[",      "]",  "[^",   "\\", "\\1", "\\x{", "\\p",  "|",
                                         "*",  "+",  "{9999}", "(?", "(?=",  "[:", "\\Q", "$1",   "UTC",  "Sat"};
    mw_buf text = {0};
    for (uint64_t count = random_below(seed, 3) ? random_below(seed, 3) : random_below(seed, 12); count; count--)
        mw_buf_add_text(&text, pieces[random_below(seed, MW_COUNT(pieces))]);
    const char *once = mw_buf_finish(&text, arena);
    for (uint64_t times = random_below(seed, 60) ? 1 : 2500; times; times--)
        mw_buf_add_text(&text, once);
    return mw_str_of(mw_buf_finish(&text, arena));
}

static mw_value extreme_value(uint64_t *seed, mw_type type, mw_arena *arena)
{
    static const int64_t counts[] = {0, 1, 2, 3, -1, -3, 38, 3999, 4001, 2000000000, -2000000000};
    if (type == MW_NULL || !random_below(seed, 10))
        return mw_null();
    if (type == MW_INTEGER && random_below(seed, 3))
        return mw_integer(counts[random_below(seed, MW_COUNT(counts))]);
    if (mw_type_is_date(type) && !random_below(seed, 3))
        return mw_date_value((mw_date){.day = random_below(seed, 2) ? MW_LAST_DAY : 0}, type);
    return type == MW_STRING ? mw_string(extreme_text(seed, arena)) : random_value(seed, type, arena);
}

static bool is_valid(const mw_value *value, mw_type type)
{
    if (mw_is_null(value) || value->type != type)
        return mw_is_null(value);
    if (mw_type_has_bytes(type))
        return value->text.size <= 4000 && (type == MW_BINARY || mw_utf8_valid_size(value->text) == value->text.size);
    if (mw_type_is_date(type))
        return value->date.day >= 0 && value->date.day <= MW_LAST_DAY && value->date.nanos >= 0 &&
               value->date.nanos < (type == MW_DATE ? 1 : MW_NANOS_PER_DAY);
    if (type == MW_DECIMAL)
        return value->scale >= 0 && value->scale <= MW_DECIMAL_DIGITS &&
               mw_magnitude(value->digits) < mw_powers_of_ten[MW_DECIMAL_DIGITS];
    return type == MW_INTEGER || isfinite(value->real);
}

static void check_extremes(bench *on, const mw_expr *expr, uint64_t *seed)
{
    mw_arena arena = {0};
    for (size_t round = 0; round < 12 * expr->child_count; round++) {
        mw_value *operands = MW_NEW_ARRAY(&arena, mw_value, expr->child_count);
        for (size_t i = 0; i < expr->child_count; i++)
            operands[i] = expr->operands[i]->constant ? *expr->operands[i]->constant
                                                      : extreme_value(seed, expr->operands[i]->type, &arena);
        mw_type wanted = mw_type_is_numeric(expr->type) ? MW_INTEGER + random_below(seed, 3) : expr->type;
        mw_inversion inversion = {.arena = &arena,
                                  .settings = &on->environment.settings,
                                  .expr = expr,
                                  .operands = operands,
                                  .index = round % expr->child_count,
                                  .wanted = extreme_value(seed, wanted, &arena)};
        mw_type type = expr->operands[inversion.index]->type;
        mw_guesses guesses = {0};
        mw_guess_operand(&inversion, &guesses);
        assert_in_range(guesses.count, 0, 6);
        mw_guess_accepted_operand(&inversion, &guesses);
        mw_guess_unconverted(&arena, inversion.settings, type, &inversion.wanted, &guesses);
        MW_EACH (guess, &guesses)
            if (!is_valid(guess, type))
                fail_msg("a guess for operand %zu of %s is not valid", inversion.index, expr->text);
    }
    mw_arena_free(&arena);
}

/* Each port is named after its type. */
static const char *random_argument(const mw_param *param, uint64_t *seed)
{
    static const char *const ports[] = {"integer", "decimal", "double", "date", "datetime", "string", "binary"};
    static const struct {
        size_t first, count;
    } choices[] = {[MW_TAKES_TEXT] = {5, 1},   [MW_TAKES_STRING] = {5, 1},  [MW_TAKES_BYTES] = {5, 2},
                   [MW_TAKES_NUMBER] = {0, 3}, [MW_TAKES_INTEGER] = {0, 1}, [MW_TAKES_DOUBLE] = {2, 1},
                   [MW_TAKES_DATE] = {3, 2},   [MW_TAKES_SCALAR] = {0, 6},  [MW_TAKES_ANY] = {0, 7}};
    if (param->takes == MW_TAKES_VARIABLE)
        return "$$Last";
    if (param->flags & MW_CONSTANT)
        return "2";
    if (!random_below(seed, 25))
        return "NULL";
    return ports[choices[param->takes].first + random_below(seed, choices[param->takes].count)];
}

static void extreme_operands_give_only_valid_guesses(void **state)
{
    enum { CALLS_OF_EACH = 30 };
    bench *on = *state;
    uint64_t seed = 21;
    for (mw_type type = MW_STRING; type <= MW_BINARY; type++)
        bench_port(on, mw_type_name(type), mw_value_initial(type));
    bench_parameter(on, "Last", mw_integer(0))->is_variable = true;
    size_t checked = 0;
    const mw_function *function;
    for (size_t f = 0; (function = mw_function_at(f)); f++)
        for (int call = 0; call < CALLS_OF_EACH && !(function->flags & MW_FN_AGGREGATE); call++) {
            size_t count;
            while (!mw_function_takes_count(function, count = random_below(&seed, MW_MAX_PARAMS)))
                continue;
            const char *text = mw_printf(&on->arena, "%s(", function->name);
            for (size_t i = 0; i < count; i++)
                text = mw_printf(&on->arena, "%s%s%s", text, i ? ", " : "",
                                 random_argument(mw_function_param(function, i, count), &seed));
            const mw_expr *expr = bench_compile(on, mw_printf(&on->arena, "%s)", text));
            if (expr)
                check_extremes(on, expr, &seed);
            checked += expr != NULL;
        }
    assert_true(checked > 2000);
    static const char *const signs[] = {"+", "-", "*", "/", "%", "||"};
    const mw_param number = {.takes = MW_TAKES_NUMBER};
    for (size_t i = 0; i < CALLS_OF_EACH * MW_COUNT(signs); i++) {
        const char *left = random_argument(&number, &seed), *right = random_argument(&number, &seed);
        const mw_expr *expr = compiled(on, text_of("-%s %s %s", left, signs[i % MW_COUNT(signs)], right));
        check_extremes(on, expr, &seed);
        check_extremes(on, expr->operands[0], &seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        bench_test(a_guess_gives_what_is_wanted),
        bench_test(guesses_keep_what_earlier_ones_settled),
        bench_test(what_cannot_be_met_is_neared_from_both_sides),
        bench_test(an_accepted_operand_stops_the_call_from_failing),
        bench_test(a_port_converts_a_guess_to_what_is_wanted),
        bench_test(extreme_operands_give_only_valid_guesses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
