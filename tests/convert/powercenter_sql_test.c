/* An imported parameter is a value where a value stands, and SQL where a statement, a clause or a name does. */
#include "tests/support/database.h"
#include "tests/support/export.h"

#define PARAMETER(name, value)                                                                                         \
    "<MAPPINGVARIABLE NAME ='$$" name "' DATATYPE ='string' PRECISION ='80' ISPARAM ='YES' DEFAULTVALUE ='" value "'/" \
    ">"
#define PORTS "K integer; V string:10"

static void add_copy(void)
{
    sqlite_sql("DROP TABLE IF EXISTS S; CREATE TABLE S (V TEXT, K INTEGER);"
               "INSERT INTO S VALUES ('a', 1), ('b', 2), ('K', 3)");
    export_source("S", "Oracle", PORTS, "");
    export_target("t", "Flat File", PORTS, CSV);
    export_link("SQ_S", "t", "K V");
    export_in_mapping(PARAMETER("P", ""));
}

static const char *import_with(const char *overrides)
{
    export_close("MAPPING", "m");
    export_session(overrides);
    export_write("export.xml");
    return assert_exits(0, "mapwright import export.xml -o . --force").out;
}

static const char *setting(const char *instance, const char *name, const char *value)
{
    return text_of(OVERRIDE("%s", ATTRIBUTE("%s", "%s")), instance, name, value);
}

static const char *rows_with(const char *value)
{
    write_file("value", value);
    assert_exits(0, "mapwright run m.xml -p Source=sqlite:shop.db -p \"P=$(cat value)\"");
    return read_file("t.out");
}

static bool is_declared_sql(const char *sql)
{
    add_copy();
    const char *said = import_with(setting("SQ_S", "Pre SQL", sql));
    bool is_sql = strstr(read_file("m.xml"), "name=\"P\" type=\"sql\"") != NULL;
    assert_int_equal(is_sql, strstr(said, "check: $$P stands for") != NULL);
    return is_sql;
}

static void where_a_parameter_stands_settles_what_it_is(void **state)
{
    (void)state;
    const char *const values[] = {
        "DELETE FROM S WHERE K = $$P",
        "DELETE FROM S WHERE $$P = K",
        "DELETE FROM S WHERE (($$P)) IN (K)",
        "DELETE FROM S WHERE K NOT IN ($$P)",
        "DELETE FROM S WHERE K BETWEEN $$P AND $$P OR V NOT LIKE $$P",
        "DELETE FROM S WHERE K IS NOT DISTINCT FROM $$P",
        "DELETE FROM S WHERE K MOD $$P = 0 AND D &gt; DATE $$P - INTERVAL $$P DAY",
        "DELETE FROM S WHERE K = (SELECT $$P FROM dual) AND D = {d $$P}",
        "DELETE FROM S WHERE K = &quot;$$P&quot; OR K = 20$$P -- it's FROM $$P",
        "DELETE FROM S WHERE EXTRACT(YEAR FROM $$P) = CASE K WHEN $$P THEN $$P ELSE -$$P END",
        "UPDATE S SET K = $$P, V = 'FROM $$P' || $$P",
        "INSERT INTO S (K, V) VALUES ($$P, $$P), ($$P, f($$P))",
        "INSERT INTO S SELECT TOP $$P K, $$P FROM R LIMIT $$P, $$P",
        "EXEC load $$P, $$P",
        "ALTER SEQUENCE ids RESTART WITH $$P INCREMENT BY $$P",
    };
    const char *const code[] = {
        "$$P",
        "DELETE FROM S; $$P",
        "DELETE FROM $$P",
        "DELETE FROM S $$P",
        "DELETE FROM S WHERE $$P",
        "DELETE FROM S WHERE K BETWEEN 1 AND 2 AND NOT ($$P)",
        "DELETE FROM S WHERE K = 1 $$P",
        "DELETE FROM S WHERE K = $$P.f(1)",
        "DELETE /*+ $$P */ FROM S",
        "TRUNCATE TABLE sales_$$P",
        "DROP TABLE IF EXISTS &quot;$$P&quot;",
        "UPDATE S SET K = 1, $$P",
        "INSERT INTO S ($$P) SELECT K FROM R, [$$P] GROUP BY K, $$P",
    };
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        if (is_declared_sql(values[i]) || strstr(read_file("m.xml"), ":sql"))
            fail_msg("taken for SQL: %s", values[i]);
    for (size_t i = 0; i < sizeof code / sizeof *code; i++)
        if (!is_declared_sql(code[i]))
            fail_msg("taken for a value: %s", code[i]);
}

static void a_column_given_for_a_value_does_not_empty_the_table(void **state)
{
    (void)state;
    add_copy();
    import_with(setting("SQ_S", "Pre SQL", "DELETE FROM S WHERE K = $$P"));
    assert_string_equal(rows_with("K"), "1,a\n2,b\n3,K\n");
    assert_string_equal(rows_with("2"), "1,a\n3,K\n");
}

static void a_parameter_used_both_ways_is_a_value_where_one_stands(void **state)
{
    (void)state;
    add_copy();
    assert_contains(import_with(setting("SQ_S", "Source Filter", "S.$$P &gt; 0 AND V = $$P AND S.$$P &lt; 9")),
                    "check: $$P goes in as SQL");
    assert_string_equal(rows_with("K"), "3,K\n");
}

static void an_empty_query_reads_the_table_with_its_filter(void **state)
{
    (void)state;
    add_copy();
    import_with(text_of("%s%s", setting("SQ_S", "Sql Query", "$$P"), setting("SQ_S", "Source Filter", "K &lt; 3")));
    assert_string_equal(rows_with(""), "1,a\n2,b\n");
    assert_string_equal(rows_with("SELECT /*+ FULL(S) */ K + 1, 'it''s' FROM S WHERE V = 'K' -- why"), "4,it's\n");
}

static void an_empty_name_or_owner_leaves_the_table(void **state)
{
    (void)state;
    add_copy();
    sqlite_sql("CREATE TABLE other AS SELECT 9 AS K, 'z' AS V");
    import_with(setting("S", "Source Table Name", "$$P"));
    assert_string_equal(rows_with(""), "1,a\n2,b\n3,K\n");
    assert_string_equal(rows_with("other"), "9,z\n");
    add_copy();
    import_with(setting("S", "Owner Name", "$$P"));
    assert_string_equal(rows_with(""), "1,a\n2,b\n3,K\n");
}

static void empty_parts_leave_a_generated_query_whole(void **state)
{
    (void)state;
    add_copy();
    export_in_mapping(PARAMETER("Query", "") PARAMETER("Owner", "") PARAMETER("Join", "S.K &gt; 1"));
    import_with(text_of("%s%s%s%s", setting("SQ_S", "Sql Query", "$$Query"), setting("S", "Owner Name", "$$Owner"),
                        setting("SQ_S", "User Defined Join", "$$Join"), setting("SQ_S", "Source Filter", "$$P")));
    assert_string_equal(rows_with(""), "2,b\n3,K\n");
    assert_string_equal(rows_with("V = 'b' -- only"), "2,b\n");
}

static void an_empty_lookup_override_reads_the_table(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE L (NAME TEXT, ID INTEGER); INSERT INTO L VALUES ('one', 1)");
    write_file("s.dat", "1\n");
    export_source("S", "Flat File", "K integer", CSV);
    export_node(
        "lkp", "Lookup Procedure", "ID integer" AS("LOOKUP") "; NAME string:9" AS("LOOKUP/OUTPUT") "; K integer" IN,
        SETTING("Lookup condition", "ID = K") SETTING("Lookup table name", "L") SETTING("Lookup Sql Override", "$$P"));
    export_target("t", "Flat File", "NAME string:9", CSV);
    export_link("SQ_S", "lkp", "K");
    export_link("lkp", "t", "NAME");
    export_in_mapping(PARAMETER("P", ""));
    import_with("");
    assert_string_equal(rows_with(""), "one\n");
    assert_string_equal(rows_with("SELECT 1, 'uno'"), "uno\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(where_a_parameter_stands_settles_what_it_is),
        folder_test(a_column_given_for_a_value_does_not_empty_the_table),
        folder_test(a_parameter_used_both_ways_is_a_value_where_one_stands),
        folder_test(an_empty_query_reads_the_table_with_its_filter),
        folder_test(an_empty_name_or_owner_leaves_the_table),
        folder_test(empty_parts_leave_a_generated_query_whole),
        folder_test(an_empty_lookup_override_reads_the_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
