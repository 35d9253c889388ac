/* What the proofs say of functions, arithmetic and computed ports, and the conditions that only look dead. */
#include "tests/support/documents.h"
#include "tests/support/proofs.h"
#include "tests/support/small_mapping.h"

#define PARAMETERS "<parameter name='P' type='integer'>5</parameter><parameter name='PART'>DD</parameter>"
#define NUMBER_PORTS PORT("i", "integer") PORT("j", "integer") PORT("d", "decimal") PORT("x", "double")
#define PORTS                                                                                                          \
    NUMBER_PORTS PORT("s", "string") PORT("day", "date") PORT("t", "datetime") "<port name='c' precision='2'/>"
#define DAY(text) "TO_DATE('" text "', 'YYYY-MM-DD')"
#define HOUR(text) "TO_DATE('" text "', 'YYYY-MM-DD HH24')"

static const char computed[] = "<output name='up' precision='20'>UPPER(s)</output>"
                               "<output name='brief' precision='2' too-long='cut'>RTRIM(s)</output>"
                               "<output name='month' type='integer'>GET_DATE_PART(day, 'MM')</output>"
                               "<output name='yearly' type='decimal' scale='2'>d * 12</output>"
                               "<output name='half' type='integer'>i / 2</output>"
                               "<output name='size'>IIF(ISNULL(s), 0, LENGTH(s))</output>"
                               "<output name='later'>ADD_TO_DATE(day, $$PART, 1)</output>"
                               "<output name='safe' default='-1'>SQRT(i)</output>";

/* What is said of a Filter, an Expression and then `last`. */
static const char *proved(const char *arithmetic, const char *earlier, const char *last)
{
    return proofs_of(text_of(
        "<mapping format='1' arithmetic='%s'>" PARAMETERS SOURCE(PORTS) "<filter name='f'>" FROM("s")
            CONDITION("<![CDATA[%s]]>") "</filter><expression name='e'>" FROM("f") "%s</expression>%s</mapping>",
        arithmetic, earlier, computed, last));
}

static const char *filter(const char *arithmetic, const char *condition)
{
    return proved(arithmetic, "TRUE",
                  text_of("<filter name='g'>" FROM("e") CONDITION("<![CDATA[%s]]>") "</filter>", condition));
}

static const char *route(const char *earlier, const char *match, const char *a, const char *b)
{
    return proved("exact", earlier,
                  text_of("<router name='r' match='%s'>" FROM("e") GROUP("a", "<![CDATA[%s]]>")
                              GROUP("b", "<![CDATA[%s]]>") "</router>",
                          match, a, b));
}

static const char *const arithmetics[] = {"exact", "double"};

static void a_dead_condition_is_reported_with_its_reason(void **state)
{
    (void)state;
    static const struct {
        const char *condition, *part;
    } dead[] = {
        {"UPPER(s) = 'france'", "is never true, as UPPER never gives lower-case letters"},
        {"LOWER(s) = 'Été'", "Did you mean 'été'?"},
        {"INITCAP(s) = 'NEW YORK'", "a capital and then lower-case letters"},
        {"IN(LTRIM(RTRIM(UPPER(s))), 'ny', 'nj')", "UPPER never"},
        {"DECODE(LOWER(s), 'Y', 1, 'YES', 1, 0) = 1", "LOWER never"},
        {"SUBSTR(s, 1, 2) = 'abc'", "SUBSTR(s, 1, 2) has at most 2 characters"},
        {"IN(SUBSTR(s, -4), '.xlsx', 0)", "at most 4 characters"},
        {"LPAD(s, 5, '0') = '123'", "always has 5 characters"},
        {"CHR(i) = 'AB'", "always has 1 character"},
        {"MD5(s) = 'D41D8CD98F00B204E9800998ECF8427E'", "lower-case letters a to f"},
        {"SOUNDEX(s) = 'Smit'", "a capital and three digits"},
        {"UPPER(c) = 'YES'", "c has at most 2 characters"},
        {"LENGTH(c) > 2", "never above 2"},
        {"LTRIM(RTRIM(s)) = 'A '", "RTRIM never leaves ' ' at the end"},
        {"LTRIM(s, '0') = '007'", "LTRIM never leaves '0' at the start"},
        {"REPLACECHR(0, s, '-', NULL) = '555-1234'", "never leaves '-'"},
        {"GET_DATE_PART(day, 'MM') = 13", "never above 12"},
        {"TO_CHAR(day, 'MM') = '1'", "always has 2 characters"},
        {"TO_CHAR(day, 'DD') = '32'", "DD runs from 01 to 31"},
        {"TO_CHAR(SYSDATE, 'DY') = 'SUN'", "text like 'Mon'"},
        {"TO_CHAR(i) = '01'", "no zeros in front"},
        {"TRUNC(t) = " HOUR("2024-01-31 23"), "never leaves a time of day"},
        {"LAST_DAY(day) = " DAY("2024-02-28"), "only the last day"},
        {"MOD(i, 2) = 2", "always below 2"},
        {"i > 0 AND i % 2 = -1", "cannot both"},
        {"INSTR(s, '@') = -1", "never below 0"},
        {"ABS(i - j) < 0", "never below 0"},
        {"SIGN(d) = 2", "never above 1"},
        {"ROUND(d, 1) = 2.55", "such fine digits"},
        {"FLOOR(x) > 1 AND FLOOR(x) < 2", "cannot both"},
        {"DATE_COMPARE(day, t) > 1", "-1, 0 or 1"},
        {"ISNULL(s) = 2", "is a test"},
        {"IS_NUMBER(s) = 2", "never above 1"},
        {"INDEXOF(s, 'a', 'b') = 3", "place of the value"},
        {"GREATEST(i, 10) < 5", "never below any"},
        {"'ID-' || s = '12345'", "always starts with 'ID-'"},
        {"CONCAT(s, '.csv') = 'data.txt'", "always ends with '.csv'"},
        {"ISNULL(s || 'x')", "is never NULL"},
        {"d * 12 > 1200 AND d < 50", "cannot both"},
        {"x + 1 < x", "never true"},
        {"i + 1 <= i", "never true"},
        {"i * 2 = 7", "never true"},
        {"-i > 0 AND i / 2 > 0", "cannot both"},
        {"ABS(d) < 5 AND d > 10", "cannot both be true [never-true]"},
        {"s = 'abc' AND LENGTH(UPPER(s)) = 5", "cannot both"},
        {"SUBSTR(s, 1, 1) = 'A' AND s = 'Bob'", "cannot both"},
        {"SUBSTR(s, 1, 1) = 'A' AND SUBSTR(s, 1, 2) = 'B'", "cannot both"},
        {"ISNULL(s) AND LENGTH(s) > 0", "cannot both"},
        {"GET_DATE_PART(t, 'YYYY') = 2020 AND t < " DAY("2020-01-01"), "cannot both"},
        {"i < j AND j < d AND d < i", "cannot all"},
        {"i > j AND i < 3 AND j > 5", "cannot all"},
        {"TO_INTEGER(TO_CHAR(day, 'MM')) > 12", "never above 12"},
        {"TO_CHAR(t, 'HH24') > '23'", "never above '23'"},
        {"GET_DATE_PART(day, 'HH') > 12", "never above 0"},
        {"TO_INTEGER(SUBSTR(s, 1, 2)) > 100", "never above 99"},
        {"POWER(d, 2) < 0", "never below 0"},
        {"INSTR(UPPER(s), 'ltd') > 0", "UPPER never"},
        {"UPPER(s) || '_' || UPPER(c) = 'a_b'", "UPPER never"},
        {"LPAD(UPPER(s), 3, '0') = '0ab'", "UPPER never"},
        {"UPPER(s) = 'A' AND LOWER(s) = 'b'", "cannot both"},
        {"SUBSTR(s, 1, 1) = 'A' AND up = 'BOB'", "cannot both"},
        {"LENGTH(s) = 2 AND SUBSTR(s, 1, 3) = 'abc'", "cannot both"},
        {"LENGTH(s) = 9 AND UPPER(s) = 'FRANCE'", "cannot both"},
        {"LENGTH(s) = 0 AND s <> ''", "cannot both"},
        {"INSTR(s, 'x') > 0 AND LENGTH(s) = 0", "cannot both"},
        {"LENGTH(LTRIM(s)) > LENGTH(s)", "never true"},
        {"i + j > 2 AND i < 2 AND j < 2", "cannot all"},
        {"d + d > 10 AND d < 5", "cannot both"},
        {"IIF(i > 0, 1, 0) + IIF(j > 0, 1, 0) > 2", "never true"},
        {"d * x < 0 AND d > 0 AND x > 0", "cannot all"},
        {"i * j > 100 AND i > 0 AND j > 0 AND i < 10 AND j < 10", "cannot all"},
        {"d - i > 0 AND d < i", "cannot both"},
        {"d - x > 0 AND d < x", "cannot both"},
        {"DATE_DIFF(t, day, 'DD') < 0 AND t > day", "cannot both"},
        {"REPLACESTR(0, UPPER(s), '-', NULL) = 'ab'", "UPPER never"},
        {"SUBSTR(TO_CHAR(day, 'YYYYMMDD'), 5, 2) = '13'", "MM runs from 01 to 12"},
        {"TO_CHAR(d) = '1,5'", "written in digits"},
        {"LENGTH(s) < 5 AND SUBSTR(s, 5, 1) = 'X'", "cannot both"},
        {"GET_DATE_PART(t, 'MM') = 2 AND GET_DATE_PART(t, 'DD') > 29", "cannot both"},
        {"DATE_DIFF(day, " DAY("2020-01-01") ", 'DD') > 30 AND day < " DAY("2020-01-15"), "cannot both"},
        {"up = 'france'", "In e, up is UPPER(s)"},
        {"month = 13", "never above 12"},
        {"yearly > 1200 AND d < 50", "cannot both"},
        {"size < 0", "LENGTH(s) is never below 0"},
        {"ISNULL(size)", "never true"},
    };
    for (size_t i = 0; i < MW_COUNT(dead) * MW_COUNT(arithmetics); i++) {
        const char *text = filter(arithmetics[i % 2], dead[i / 2].condition);
        if (!strstr(text, "[never-true]") || !strstr(text, dead[i / 2].part))
            fail_msg("%s under %s arithmetic: %s", dead[i / 2].condition, arithmetics[i % 2], text);
    }
    assert_contains(proved("exact", "TRUE",
                           "<aggregator name='a'><input from='e'/><output name='n'>COUNT(*)</output></aggregator>"
                           "<filter name='g'><input from='a'/><condition>0 > n OR ISNULL(n)</condition></filter>"),
                    "COUNT(*) is never below 0");
}

static void a_condition_that_only_looks_dead_draws_nothing(void **state)
{
    (void)state;
    static const char *const alive[] = {
        "UPPER(s) = 'STRAßE'",
        "LOWER(s) = 'i' AND s = 'İ'",
        "IN(UPPER(s), 'france', 0)",
        "UPPER(REPLACECHR(1, s, 'A', NULL)) = 'A'",
        "REPLACECHR(0, s, 'ab', 'a') = 'a'",
        "SUBSTR(LTRIM(s), 2) = ' a'",
        "SUBSTR(s, 1, $$P) = 'abcdefgh'",
        "SUBSTR('ID-' || s, 2) = 'D-1'",
        "brief = 'a '",
        "MOD(i, 2) = -1",
        "MOD(d, 2) = 1.5",
        "x + 1 = x",
        "d + 0.1 = d",
        "d = 1 AND LENGTH(TO_CHAR(d)) = 3",
        "UPPER(s) = 'I' AND LOWER(s) = 'ı'",
        "LTRIM(s) = 'a' AND RTRIM(s) = ' a' AND LENGTH(s) = 2",
        "brief = 'ab' AND LENGTH(s) = 5",
        "INSTR(UPPER(s) || c, 'a') > 0",
        "LPAD(UPPER(s), 3, 'x') = 'xAB'",
        "TO_FLOAT(c || '9') > 1000",
        "x + d >= 2 AND d <= 1 AND x < 1",
        "x * d = 0 AND x > 0 AND d > 0",
        "x - i = 0 AND x < i",
        "DATE_DIFF(t, day, 'MM') < 0 AND t > day",
        "i = 9223372036854775807 AND j > 0 OR i + j < 0 AND i > 0 AND j > 0",
        "REPLACESTR(0, UPPER(s), '-', 'x') = 'AxB'",
        "SUBSTR(TO_CHAR(day, 'YYYYMMDD'), 6, 2) = '13'",
        "SUBSTR(TO_CHAR(day, 'MONTH DD'), 5, 2) = '13'",
        "TO_CHAR(x) = '1e+020'",
        "LENGTH(s) = 2 AND SUBSTR(s, 5, 1) = ''",
        "GET_DATE_PART(t, 'MM') = 2 AND GET_DATE_PART(t, 'DD') = 29",
        "i + j = 2 AND i < 2 AND j < 2",
        "i + d > 3.5 AND i <= 2 AND d < 2",
        "half = 2 AND i = 3",
        "safe < 0",
        "i = 9223372036854775807 OR i + 1 < i",
        ("day = " DAY("9999-12-31") " OR ADD_TO_DATE(day, 'DD', 1) < day"),
        ("LAST_DAY(t) = " HOUR("2024-01-31 12")),
        ("t < " HOUR("2024-01-31 01") " AND ADD_TO_DATE(t, 'MM', 1) > " HOUR("2024-02-29 12")),
        ("TRUNC(later, 'HH') = " HOUR("2024-01-31 01")),
        "ISNULL(LPAD(s, j)) AND s = 'a' AND NOT ISNULL(j)",
    };
    for (size_t i = 0; i < MW_COUNT(alive) * MW_COUNT(arithmetics); i++)
        assert_string_equal(filter(arithmetics[i % 2], alive[i / 2]), "");
    assert_string_equal(filter("double", "i + 1.0 < i"), "");
}

static void the_other_findings_follow(void **state)
{
    (void)state;
    assert_contains(filter("exact", "LENGTH(s) >= 0"), "is not NULL, as LENGTH(s) is never below 0 [always-true]");
    assert_contains(filter("exact", "i * 2 > 10 OR i <= 5"), "[always-true]");
    assert_contains(route("TRUE", "first", "i > 50", "i * 12 > 1200"), "[shadowed]");
    assert_contains(route("i > 100", "all", "i * 2 < 10", "j = 1"), "never true of the rows from f");
    assert_contains(route("TRUE", "all", "i * 12 > 1200", "i > 50"), "i = 101 goes to both");
    assert_contains(route("TRUE", "all", "d * 12 <= 999", "d * 12 >= 1000"), "d = 83.3 matches no group");
    assert_contains(route("TRUE", "all", "LENGTH(s) < 3", "LENGTH(s) > 3"), "s = 'abc' matches no group");
    assert_contains(route("TRUE", "all", "GET_DATE_PART(day, 'MM') < 6", "GET_DATE_PART(day, 'MM') > 6"),
                    "day = 2024-06-01 matches");
    assert_contains(route("TRUE", "all", "UPPER(s) = 'A'", "UPPER(s) <> 'A'"), "s = NULL matches no group");
    assert_string_equal(route("TRUE", "all", "UPPER(s) = 'A'", "UPPER(s) = 'B'"), "");
}

static void an_example_passes_the_earlier_filters(void **state)
{
    (void)state;
    assert_contains(route("s = 'EU' AND j > 100", "all", "i <= 20", "i >= 20"),
                    "i = 20, s = 'EU', j = 101 goes to both");
    assert_contains(route("UPPER(s) = 'EU' OR j = 1", "all", "i < 20", "i > 20"), "i = 20, s = 'EU' matches");
    assert_contains(route("j > i AND IS_DATE(s, 'YYYY-MM-DD')", "all", "i < 20", "i > 20"),
                    "i = 20, j = 21, s = '2000-01-01' matches");
    assert_contains(route("s <> 'x'", "all", "up = 'A'", "IN(up, 'A', 'B')"), "with s = 'A' goes to both");
    assert_contains(route("REG_MATCH(s, '[0-9]{7}') AND j = 1", "all", "i < 20", "i > 20"),
                    "i = 20, j = 1 that passes f matches");
    assert_string_equal(route("MOD(i, 2) = 1", "all", "i < 20", "i > 20"), "");
    assert_contains(proved("exact", "TRUE",
                           "<router name='q' match='first'><input from='e'/>"
                           "<group name='low'><condition>5 > j</condition></group>"
                           "<group name='high'><condition>9 > j</condition></group></router>"
                           "<router name='r'><input from='q.high'/>"
                           "<group name='a'><condition>i > 1</condition></group>"
                           "<group name='b'><condition>1 > i</condition></group></router>"),
                    "i = 1, j = 5 matches");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dead_condition_is_reported_with_its_reason),
        cmocka_unit_test(a_condition_that_only_looks_dead_draws_nothing),
        cmocka_unit_test(the_other_findings_follow),
        cmocka_unit_test(an_example_passes_the_earlier_filters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
