/* What the proofs say, and when they say nothing. */
#include "tests/support/documents.h"
#include "tests/support/proofs.h"
#include "tests/support/small_mapping.h"

#define SIZED_PORTS "<port name='m' type='decimal' precision='5' scale='2'/><port name='c' precision='1'/>"
#define NUMBER_PORTS PORT("i", "integer") PORT("j", "integer") PORT("d", "decimal")
#define PORTS NUMBER_PORTS PORT("s", "string") PORT("day", "date") PORT("t", "datetime") SIZED_PORTS
#define ROUTE(attributes, ...) route(attributes, (const char *[]){__VA_ARGS__, NULL})
#define ROUTER(from, groups) "<router name='r'>" FROM(from) groups "</router>"
#define FILTER(name, from, condition) "<filter name='" name "'>" FROM(from) CONDITION(condition) "</filter>"
#define JANUARY(day) "TO_DATE('2024-01-" day "', 'YYYY-MM-DD')"

static const char *mapping_of(const char *attributes, const char *nodes)
{
    return text_of(
        "<mapping format='1' %s><parameter name='P' type='integer'>5</parameter>" SOURCE(PORTS) "%s</mapping>",
        attributes, nodes);
}

static const char *proved_with(const char *attributes, const char *nodes)
{
    return proofs_of(mapping_of(attributes, nodes));
}

static const char *proved(const char *nodes)
{
    return proved_with("", nodes);
}

static const char *route(const char *attributes, const char *const *conditions)
{
    const char *groups = "";
    for (size_t i = 0; conditions[i]; i++)
        groups = text_of("%s<group name='g%zu'>" CONDITION("<![CDATA[%s]]>") "</group>", groups, i + 1, conditions[i]);
    return proved(text_of("<router name='r' %s>" FROM("s") "%s</router>", attributes, groups));
}

static const char *filter(const char *condition)
{
    return proved(text_of(FILTER("f", "s", "<![CDATA[%s]]>"), condition));
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void a_fault_is_named_once_with_its_remedy(void **state)
{
    (void)state;
    static const struct {
        const char *condition, *code, *part;
    } faults[] = {
        {"j = 1 AND i > 5 AND 3 > i", "[never-true]", "i > 5 and 3 > i cannot both be true"},
        {"i > 10 AND i < 11", "[never-true]", "No integer lies between"},
        {"m > 1.001 AND m < 1.009", "[never-true]", "No decimal(5,2) lies between"},
        {"m > 999.99", "[never-true]", "The type of m is decimal(5,2)"},
        {"c = 'ab'", "[never-true]", "string(1)"},
        {"s < ''", "[never-true]", "s < '' is never true"},
        {"day > " JANUARY("01") " AND day < " JANUARY("02"), "[never-true]", "No date lies between"},
        {"s = 'A' AND s = 'B'", "[never-true]", "IN(s, 'A', 'B')?"},
        {"i <> NULL", "[never-true]", "NOT ISNULL(i)?"},
        {"i = NULL OR j = NULL", "[never-true]", "ISNULL(i)?"},
        {"s <> 'A' OR s <> 'B'", "[always-true]", "every row in which s is not NULL"},
        {"ISNULL(i) OR NOT ISNULL(i)", "[always-true]", "write TRUE"},
        {"i = 18 AND 30", "[constant-operand]", "IN(i, 18, 30), or i >= 18 AND i <= 30?"},
        {"s = NULL OR s = ''", "[constant-operand]", "ISNULL(s)?"},
        {"NOT i = 3", "[precedence]", "NOT (i = 3)?"},
        {"1 < i < 5", "[precedence]", "1 < i AND i < 5?"},
    };
    for (size_t i = 0; i < MW_COUNT(faults); i++) {
        const char *text = filter(faults[i].condition);
        assert_contains(text, faults[i].code);
        assert_contains(text, faults[i].part);
        assert_int_equal(occurrences(text, "warning:"), 1);
    }
}

static void sound_conditions_draw_nothing(void **state)
{
    (void)state;
    static const char *const sound[] = {
        "TRUE",
        "NOT ISNULL(i)",
        "d > 10 AND d < 11",
        ("t > " JANUARY("01") " AND t < " JANUARY("02")),
        "$$P = 4",
        "$$P = 5",
        "i > $$P AND i < 3",
        ("t > SYSDATE AND t < " JANUARY("01")),
        "MOD(i, 7) = 3 AND i > j",
        "RAND() < 0.2 AND RAND() > 0.8",
        "IN(s, 'a', 0) AND s <> 'a'",
        "i = 1 AND TRUE",
    };
    for (size_t i = 0; i < MW_COUNT(sound); i++)
        assert_string_equal(filter(sound[i]), "");
    assert_string_equal(proved_with("arithmetic='double'", FILTER("f", "s", "m > 1.001 AND 1.009 > m OR m > 1e4")), "");
    assert_string_equal(ROUTE("", "s = 'A'", "s = 'B'"), "");
    assert_string_equal(ROUTE("", "i < 5 OR ISNULL(i)", "i >= 5"), "");
    assert_string_equal(ROUTE("", "TRUE", "i = 1"), "");
    assert_lacks(ROUTE("", "i > $$P", "i > 7"), "[overlap]");
    assert_lacks(ROUTE("match='first'", "i > $$P", "i > 7"), "[shadowed]");
}

static void examples_show_overlaps_and_gaps(void **state)
{
    (void)state;
    assert_contains(ROUTE("", "i <= 20", "i >= 20"), "i = 20 goes to both g1 and g2 [overlap]");
    assert_contains(ROUTE("", "i <= 20", "i >= 20"), "write i > 20 in g2");
    assert_contains(ROUTE("", "d <= 999", "d >= 1000"), "d = 999.1 matches no group");
    assert_contains(ROUTE("", "i <= 999", "i >= 1000"), "i = NULL matches no group");
    assert_contains(ROUTE("", "s = 'A'", "s <> 'A'"), "s = NULL matches no group");
    assert_contains(ROUTE("", "t <= " JANUARY("30"), "t >= " JANUARY("31")), "t = 2024-01-30 01:00:00 matches");
    assert_contains(ROUTE("", "s = 'A' AND i > 5", "s = 'A' AND i <= 5", "s = 'B' AND i > 5"),
                    "s = 'B', i = 5 matches");
    const char *many = ROUTE("", "i > 1", "i > 2", "i > 3", "i > 4", "i > 5", "i > 6", "i > 7", "i > 8");
    assert_int_equal(occurrences(many, "[overlap]"), 5);
    assert_contains(many, "Overlaps of 2 later groups are not listed");
}

#define MAP(groups) "<map name='x'>" FROM("s") groups "</map>"
#define REJECTS(name, condition) "<group name='" name "' rejects='true'>" condition "</group>"

static void groups_shadow_one_another(void **state)
{
    (void)state;
    assert_contains(ROUTE("match='first'", "i > 5", "j = 1", "i <= 5", "i > 0"), "g1 and g3 take all its rows first");
    assert_lacks(ROUTE("", "i > 5", "i > 6"), "[shadowed]");
    assert_contains(proved(MAP(REJECTS("rest", "") "<group name='all'/>")), "x.rest: no row is left");
    assert_contains(proved(MAP(GROUP("a", "i > 5") REJECTS("rest", CONDITION("i > 9")))), "[shadowed]");
    assert_contains(proved(MAP(GROUP("a", "i > 5") GROUP("b", "5 > i") REJECTS("rest", ""))),
                    "i = 5 matches no group and falls through to rest");
    assert_contains(proved(MAP(GROUP("a", "i > 5") GROUP("b", "5 > i"))), "i = 5 matches no group and is dropped");
}

#define COMPUTE(ports) "<expression name='e'>" FROM("s") ports "</expression>"

static void earlier_nodes_are_taken_into_account(void **state)
{
    (void)state;
    assert_contains(proved(FILTER("f", "s", "i > 5") FILTER("g", "f", "i = 3")), "never true of the rows from f");
    assert_string_equal(proved(FILTER("f", "s", "NOT ISNULL(i)") ROUTER("f", GROUP("a", "i > 5") GROUP("b", "5 >= i"))),
                        "");
    assert_contains(proved(COMPUTE(OUTPUT("flag", "IIF(i > 5, 'Y', 'N')")) FILTER("f", "e", "flag = 'y'")),
                    "In e, flag is IIF(i > 5, 'Y', 'N')");
    assert_lacks(proved(COMPUTE(OUTPUT("twice", "i * 2")) ROUTER("e", GROUP("a", "i = 1") GROUP("b", "twice = 7"))),
                 "[overlap]");
    assert_string_equal(proved(COMPUTE("<variable name='before' type='integer'>now</variable>"
                                       "<variable name='now' type='integer'>i</variable>" OUTPUT("last", "before"))
                                   FILTER("f", "e", "last = 1 AND i = 2")),
                        "");
}

#define HALVES(from, port) ROUTER(from, GROUP("a", port " > 5") GROUP("b", "5 >= " port))

static void an_example_shows_null_only_where_it_can_occur(void **state)
{
    (void)state;
#define TOTALS                                                                                                         \
    "<aggregator name='e' group-by='s'>" FROM("s") OUTPUT("n", "COUNT(*)") OUTPUT("sum", "SUM(d)") "</aggregator>"
    assert_string_equal(proved(TOTALS HALVES("e", "n")), "");
    assert_contains(proved(TOTALS HALVES("e", "sum")), "sum = NULL");
    assert_contains(proved(TOTALS HALVES("e", "d")), "d = NULL");
    assert_contains(proved(COMPUTE(OUTPUT("n", "ABS(i) * 2")) HALVES("e", "n")), "n = NULL");
    assert_string_equal(proved(COMPUTE(OUTPUT("n", "IIF(ISNULL(i), 0, i * 2)")) HALVES("e", "n")), "");
    assert_string_equal(
        proved("<sequence name='q'/><expression name='e'>" FROM("s") FROM("q") "</expression>" HALVES("e", "NEXTVAL")),
        "");
    assert_contains(
        proved("<union name='e'><input group='x' from='s'/><input group='y' from='s'/></union>" HALVES("e", "i")),
        "i = NULL");
    assert_contains(proved("<sorter name='e'>" FROM("s") "<key port='i'/></sorter>" HALVES("e", "i")), "i = NULL");
}

/* Eleven values for twelve ports that must all differ: never true, but far too long to prove. */
static void a_hostile_condition_is_given_up_silently(void **state)
{
    (void)state;
    enum { PIGEONS = 12 };
    mw_buf text = {0};
    mw_buf_add_text(&text, "TRUE");
    for (int a = 0; a < PIGEONS; a++) {
        mw_buf_printf(&text, " AND i + %d > 0 AND i + %d < %d", a, a, PIGEONS);
        for (int b = 0; b < a; b++)
            for (int hole = 1; hole < PIGEONS; hole++)
                mw_buf_printf(&text, " AND (i + %d <> %d OR i + %d <> %d)", a, hole, b, hole);
    }
    assert_string_equal(filter(mw_buf_text(&text)), "");

    text.size = 0;
    mw_buf_add_text(&text, "IN(s");
    for (int i = 0; i < 2000; i++)
        mw_buf_printf(&text, ", 'kkkkkkkkkkkk%d'", i);
    mw_buf_add_text(&text, ", 0)");
    for (int i = 0; i < 2000; i++) {
        mw_buf_add_text(&text, " OR s = '");
        for (int bit = 0; bit < 12; bit++)
            mw_buf_add_byte(&text, i >> bit & 1 ? 'k' : 'K');
        mw_buf_add_byte(&text, '\'');
    }
    assert_string_equal(filter(mw_buf_text(&text)), "");
    mw_buf_free(&text);
}

static void validate_reports_and_strict_fails_on_warnings_only(void **state)
{
    (void)state;
    write_file("m.xml", mapping_of("", ROUTER("s", GROUP("a", "s = 'france'") GROUP("b", "IN(s, 'Japan', 'Peru')"))
                                           TO("a", "r.a") TO("b", "r.b")));
    assert_lacks(assert_exits(0, "mapwright validate m.xml --strict").out, "[unseen-value]");
    write_file("s.csv", "i,j,d,s,day,t,m,c\n1,,,France,,,,\n2,,,Japan ,,,,\n");
    const char *said = assert_exits(0, "mapwright validate m.xml --strict").out;
    assert_contains(said, "s is never 'france', but it is 'France' [unseen-value]");
    assert_contains(said, "s is never 'Japan', but it is 'Japan ' [unseen-value]");
    assert_int_equal(occurrences(said, "[unseen-value]"), 2);
    assert_contains(said, "note: r.DEFAULT: its rows reach no target [unconnected]");
    assert_false(file_exists("a.csv"));

    write_file("m.xml", mapping_of("", FILTER("f", "s", "i = NULL") TO("a", "f")));
    assert_contains(assert_exits(0, "mapwright validate m.xml").out, "valid, 1 warning");
    assert_contains(assert_exits(1, "mapwright validate m.xml --strict --format json").out, "\"code\":\"never-true\"");
    assert_contains(assert_exits(0, "mapwright run m.xml").err, "[never-true]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_is_named_once_with_its_remedy),
        cmocka_unit_test(sound_conditions_draw_nothing),
        cmocka_unit_test(examples_show_overlaps_and_gaps),
        cmocka_unit_test(groups_shadow_one_another),
        cmocka_unit_test(earlier_nodes_are_taken_into_account),
        cmocka_unit_test(an_example_shows_null_only_where_it_can_occur),
        cmocka_unit_test(a_hostile_condition_is_given_up_silently),
        folder_test(validate_reports_and_strict_fails_on_warnings_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
