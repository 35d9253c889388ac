/* Under substitute="text" a parameter is a value, unless it is declared as SQL. Each driver is shown the same cases. */
#include "tests/support/database.h"
#include "tests/support/postgresql.h"

#define ALL "1 2 3 4 "

static int set_up(void **state)
{
    int status = enter_new_folder(state);
    database.sql("DROP TABLE IF EXISTS item; " ITEM_TABLE
                 "; INSERT INTO item VALUES (1, 'EU'), (2, 'o''k'), (3, 'a\\b\\'), (4, 'id')");
    return status;
}

static void write_source(const char *type, const char *children)
{
    write_database_mapping("",
                           text_of("<parameter name='P' type='%s'/><parameter name='N'>2</parameter>"
                                   "<source name='s' connection='$$DB' table='item'><port name='id' type='integer'/>"
                                   "%s</source><target name='t' file='out.csv' header='false'><input from='s'/>"
                                   "</target>",
                                   type, children));
}

static const char *element(const char *tag, const char *sql)
{
    return text_of("<%s substitute='text'><![CDATA[%s]]></%s>", tag, sql, tag);
}

static void write_filter(const char *type, const char *sql)
{
    write_source(type, element("source-filter", sql));
}

static outcome run_with(int status, const char *value)
{
    write_file("value", value);
    return assert_exits(status, "mapwright run m.xml -p \"P=$(cat value)\" && sort out.csv | tr '\\n' ' '");
}

#define assert_reads(value, ids) assert_string_equal(run_with(0, value).out, ids)
#define assert_refused(value) assert_contains(run_with(1, value).err, "[unsafe-parameter]")

static void a_name_given_for_a_value_deletes_only_its_row(void **state)
{
    (void)state;
    write_source("string", element("pre-sql", "DELETE FROM item WHERE label = $$P"));
    assert_reads("label", ALL);
    assert_reads("id", "1 2 3 ");
    assert_refused("label OR 1=1");
    assert_refused("'x' OR 'a' LIKE 'a'");
    assert_refused("(label)");
    assert_contains(run_with(1, "").err, "$$P has no value");
    assert_rows("SELECT count(*) FROM item", "3");
}

static void numbers_literals_and_lists_are_values(void **state)
{
    (void)state;
    write_filter("string", "label = $$P");
    assert_reads("'EU'", "1 ");
    assert_reads("'o''k'", "2 ");
    assert_reads("o'k", "2 ");
    assert_reads("a\\b\\", "3 ");
    assert_reads("NULL", "");
    assert_refused("'EU','id'");
    write_filter("string", "label IN ( $$P )");
    assert_reads("'EU' , 'a\\b\\'", "1 3 ");
    assert_refused("'EU', label");
    assert_refused("SELECT label FROM item");
    write_filter("string", "id IN $$P");
    assert_reads("(1, 4)", "1 4 ");
    write_filter("string", "id = 1-$$P AND id > 1");
    assert_reads("-2", "3 ");
}

static void a_word_is_refused_where_a_column_may_be_meant(void **state)
{
    (void)state;
    const char *const filters[] = {
        "id <= $$P", "$$P = 1", "id BETWEEN 0 AND $$P", "id = abs($$P)", "id = \"$$P\"", "id = item.$$P",
        "id = i$$P", "$$P",     "id > 0 $$P",           "id = ${N}${P}"};
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) {
        write_filter("string", filters[i]);
        assert_contains(run_with(1, "id").err, "type=\"sql\"");
    }
    write_filter("expression", "id < $$P");
    assert_refused("id + 1");
}

static void a_value_stays_inside_its_quotes_and_out_of_comments(void **state)
{
    (void)state;
    write_filter("sql", "label = '$$P' /* it's $$P */ -- and $$P\n");
    assert_reads("o'k", "2 ");
    assert_reads("a\\b\\", "3 ");
    assert_reads("*/ OR 'a' = 'a\n", "");
}

static void sql_goes_in_as_written(void **state)
{
    (void)state;
    write_filter("sql", "$$P AND id < 4");
    assert_reads("label <> 'o''k' /*+ hint */ -- it's; a remark", "1 3 ");
    assert_reads("id = $$N", "2 ");
    assert_contains(run_with(1, "id = $$P").err, "leads back to itself");
    write_source("sql", "<pre-sql>$$P</pre-sql>");
    assert_reads(" ", ALL);
    assert_reads("DELETE FROM item WHERE label = 'EU'; DELETE FROM item WHERE id = $$N; COMMIT;", "3 4 ");
}

static void an_empty_override_is_none(void **state)
{
    (void)state;
    write_filter("sql", "$$P");
    assert_reads("", ALL);
    write_source("sql", "<query>$$P</query><source-filter>id > 2</source-filter>");
    assert_exits(0, "mapwright validate --strict m.xml -p 'P=SELECT 1'");
    assert_reads("", "3 4 ");
    assert_reads("SELECT id FROM item WHERE label = 'EU';", "1 ");
    write_source("sql", "<query>SELECT id FROM $$P.item WHERE ${P:-label NOT IN ('}', 'EU')}</query>");
    assert_reads("", "2 3 4 ");
}

static void a_marked_place_takes_sql_and_the_others_a_value(void **state)
{
    (void)state;
    write_filter("string", "${P:sql} > 1 AND label = $$P");
    assert_reads("id", "4 ");
}

static void a_slip_never_matches_every_row(void **state)
{
    (void)state;
    static const char *const filters[] = {"id <> $$P", "id NOT IN ($$P)", "NOT (id = $$P)"};
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) {
        write_filter("string", filters[i]);
        assert_refused("1O");
        assert_refused("1 2");
        assert_reads("1", "2 3 4 ");
    }
}

static void a_date_is_bound_or_quoted_whole(void **state)
{
    (void)state;
    write_filter("date", "$$P > '2024-01-30' AND '$$P' = '01/31/2024 00:00:00'");
    assert_reads("2024-01-31", ALL);
    write_filter("datetime", "'$$P' = '01/31/2024 10:00:00.500000'");
    assert_reads("2024-01-31 10:00:00.5", ALL);
}

static void postgresql_quotes_hold_their_values(void **state)
{
    (void)state;
    write_filter("string", "label = E'$$P' /* /* nested */ $$P */");
    assert_reads("a\\b\\", "3 ");
    assert_reads("\\' OR TRUE --", "");
    write_source("string", element("pre-sql", "DO $$ BEGIN DELETE FROM item WHERE id = $$P; END $$"));
    assert_refused("id");
    assert_reads("2", "1 3 4 ");
}

static void odbc_trusts_no_quote_that_a_backslash_may_escape(void **state)
{
    (void)state;
    write_filter("string", "label <> 'it\\'s' AND id = $$P AND label <> 'o\\'k'");
    assert_refused("id");
    write_filter("string", "label <> N'$$P'");
    assert_refused("a\\");
    write_filter("string", "label LIKE '$$P%' ESCAPE '\\' AND label <> '$$P'");
    assert_reads("E", "1 ");
}

#define CASE(test) cmocka_unit_test_setup_teardown(test, set_up, leave_folder)

static int run_cases(const char *name, test_database chosen)
{
    const struct CMUnitTest tests[] = {
        CASE(a_name_given_for_a_value_deletes_only_its_row),
        CASE(numbers_literals_and_lists_are_values),
        CASE(a_word_is_refused_where_a_column_may_be_meant),
        CASE(a_value_stays_inside_its_quotes_and_out_of_comments),
        CASE(sql_goes_in_as_written),
        CASE(an_empty_override_is_none),
        CASE(a_marked_place_takes_sql_and_the_others_a_value),
        CASE(a_slip_never_matches_every_row),
        CASE(a_date_is_bound_or_quoted_whole),
    };
    database = chosen;
    return cmocka_run_group_tests_name(name, tests, NULL, NULL);
}

int main(void)
{
    const struct CMUnitTest of_libpq[] = {CASE(postgresql_quotes_hold_their_values)};
    const struct CMUnitTest of_odbc[] = {CASE(odbc_trusts_no_quote_that_a_backslash_may_escape)};
    const char *folder = create_postgresql();
    int failures = run_cases("SQLite", (test_database){"sqlite:shop.db", sqlite_sql});
    failures += run_cases(
        "libpq", (test_database){text_of("postgresql:host=%s dbname=postgres user=tester", folder), postgresql_sql});
    failures += cmocka_run_group_tests(of_libpq, NULL, NULL);
    failures += run_cases(
        "ODBC",
        (test_database){text_of("odbc:Driver={PostgreSQL Unicode};Servername=%s;Database=postgres;UID=tester", folder),
                        postgresql_sql});
    failures += cmocka_run_group_tests(of_odbc, NULL, NULL);
    remove_postgresql();
    return failures != 0;
}
