/* validate --connect, and the keys that ports take from a table, through every driver. */
#include "engine/io/infer/port_update.h"
#include "engine/model/xml/xml.h"
#include "tests/support/products.h"

#define STRICT_ITEM "CREATE TABLE item (id INTEGER PRIMARY KEY, label VARCHAR(10), size INTEGER NOT NULL)"
#define FLAGGED(condition)                                                                                             \
    ITEM_FILE "<update-strategy name='flag'><input from='in'/><condition>" condition "</condition></update-strategy>"

static const char *said;

/* Each problem's level, place and code. */
static const char *findings(const char *nodes)
{
    write_database_mapping("", nodes);
    outcome run = shell("mapwright validate --connect m.xml");
    said = run.out;
    assert_string_equal(run.err, "");
    assert_int_equal(run.status, strstr(said, ": error: ") != NULL);
    write_file("said", said);
    return shell(
               "sed -nE '/unconnected/d; s/^[a-z]+.xml:[0-9]+: ([a-z]+): ([^:]+): .*\\[(.*)\\]$/\\1 \\2 \\3/p' said | "
               "paste -sd ';' | tr -d '\\n'")
        .out;
}

static const char *target(const char *from, const char *attributes, const char *children)
{
    return text_of("<target name='t' connection='$$DB' table='item' %s><input from='%s'/>%s</target>", attributes, from,
                   children);
}

static const char *of_target(const char *attributes, const char *children)
{
    return findings(text_of(ITEM_FILE "%s", target("in", attributes, children)));
}

static const char *of_source(const char *attributes, const char *children)
{
    return findings(text_of("<source name='s' connection='$$DB' %s>%s</source>", attributes, children));
}

static void a_mapping_that_fits_has_no_findings_and_changes_nothing(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE "; INSERT INTO item VALUES (1, 'kept')");
    assert_string_equal(
        of_target("truncate='true' treat-rows-as='upsert'",
                  "<port name='id' key='true'/><port name='label'/><pre-sql>DELETE FROM item</pre-sql>"),
        "");
    assert_string_equal(of_source("table='ITEM'", ITEM_PORTS "<source-filter>id > 0 -- all</source-filter>"), "");
    assert_string_equal(of_source("", ITEM_PORTS "<query>SELECT * FROM item ORDER BY id -- all</query>"), "");
    assert_string_equal(
        of_source("columns='by-position'", ITEM_PORTS "<query>SELECT id, label AS id FROM item</query>"), "");
    assert_string_equal(of_source("", ITEM_PORTS "<query>DELETE FROM item</query>"), "warning s not-checked");
    if (product->writing_function)
        database.sql(product->writing_function);
    of_source("", text_of(ITEM_PORTS "<query>%s</query>", product->writing_query));
    assert_rows("SELECT * FROM item", "1,kept");
}

static void a_missing_table_is_an_error_unless_the_run_makes_it(void **state)
{
    (void)state;
    database.sql("CREATE TABLE items (id INTEGER)");
    assert_string_equal(of_target("", ""), "error t missing-table");
    assert_contains(said, "did you mean \"items\"?");
    assert_exits(0, "mapwright validate m.xml");
    assert_string_equal(of_source("table='item'", ITEM_PORTS), "error s missing-table");
    assert_string_equal(of_target("create='true'", ""), "");
    assert_string_equal(of_target("", "<pre-sql>CREATE TABLE IF NOT EXISTS item (id INTEGER)</pre-sql>"),
                        "note t not-checked");
    assert_string_equal(of_target("", "<pre-sql>CREATE TABLE other (item INTEGER); DELETE FROM items</pre-sql>"),
                        "error t missing-table");
    assert_string_equal(of_target("", "<pre-sql>CALL prepare()</pre-sql>"), "warning t missing-table");
    const char *dimension = "<source name='in' connection='$$DB' table='item'>" ITEM_PORTS "</source>"
                            "<target name='maker' connection='$$DB' table='item' create='true' load-order='2'>"
                            "<input from='in'/></target>";
    assert_string_equal(findings(text_of("%s%s", dimension, target("in", "load-order='3'", ""))), "");
    assert_string_equal(findings(text_of("%s%s", dimension, target("in", "", ""))), "");
    assert_false(table_exists("item"));
}

static void every_missing_column_is_named(void **state)
{
    (void)state;
    database.sql("CREATE TABLE item (code INTEGER, labels TEXT)");
    assert_string_equal(of_target("", "<port name='id'/><port name='label'/>"),
                        "error t.id missing-column;error t.label missing-column");
    assert_contains(said, "did you mean \"labels\"?");
    assert_string_equal(of_target("", ""), "error t missing-column;error t missing-column");
    assert_string_equal(of_target("", "<port name='id' column='code'/><port name='label' column='CODE'/>"),
                        "error t.label shared-column");
    assert_string_equal(of_target("", "<port name='id'/><pre-sql>ALTER TABLE item ADD id INTEGER</pre-sql>"),
                        "warning t.id missing-column");
    assert_string_equal(of_target("", "<port name='id'/><pre-sql>CREATE INDEX i ON item (code)</pre-sql>"),
                        "error t.id missing-column");
    assert_string_equal(of_source("", ITEM_PORTS "<query>SELECT code AS id FROM item</query>"),
                        "error s.label missing-column");
    assert_string_equal(of_source("columns='by-position'", ITEM_PORTS "<query>SELECT code FROM item</query>"),
                        "error s.label missing-column");
}

static void a_bad_query_or_filter_does_not_hide_later_problems(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE);
    assert_string_equal(findings("<source name='a' connection='$$DB'>" ITEM_PORTS
                                 "<query>SELECT nope FROM item</query></source>"
                                 "<source name='b' connection='$$DB' table='item'>" ITEM_PORTS
                                 "<source-filter>nada = 1</source-filter></source>"
                                 "<source name='c' connection='$$DB' table='item'><port name='gone'/></source>"),
                        "error a bad-query;error b bad-query;error c.gone missing-column");
    assert_contains(said, "nope");
    assert_lacks(said, "mapwright_query");
    assert_string_equal(of_source("",
                                  ITEM_PORTS "<query>SELECT * FROM work</query>"
                                             "<pre-sql>CREATE TEMPORARY TABLE work AS SELECT * FROM item</pre-sql>"),
                        "note s not-checked");
}

static const char *of_types(const char *port, const char *column)
{
    database.sql(text_of("DROP TABLE IF EXISTS item; CREATE TABLE item (v %s)", column));
    const char *writing =
        findings(text_of("<source name='in' file='in.csv'><port name='v' %s/></source>%s", port, target("in", "", "")));
    const char *reading = of_source("table='item'", text_of("<port name='v' %s/>", port));
    return text_of("%.1s/%.1s", writing, reading);
}

/* The first letter of the level, when writing and when reading. */
static void types_are_compared(void **state)
{
    (void)state;
    const struct {
        const char *port, *column, *enforced, *in_sqlite;
    } cases[] = {
        {"type='integer'", "BIGINT", "/", "/"},
        {"type='integer'", "VARCHAR(30)", "/", "/"},
        {"type='date'", "INTEGER", "e/e", "w/w"},
        {"type='integer'", "DATE", "e/e", "w/w"},
        {"type='string'", "INTEGER", "w/", "w/"},
        {"type='string'", "DATE", "w/", "/"},
        {"type='datetime'", "DATE", "w/", "/"},
        {"type='date'", product->datetime_type, "/w", "/"},
        {"type='double'", "INTEGER", "w/", "/"},
        {"type='string' precision='20'", "VARCHAR(10)", "w/", "/"},
        {"type='string' precision='5'", "VARCHAR(10)", "/w", "/"},
        {"type='decimal' precision='10' scale='2'", "NUMERIC(10,2)", "/", "/"},
        {"type='decimal' precision='12' scale='2'", "NUMERIC(10,2)", "w/", "/"},
        {"type='decimal' precision='12' scale='4'", "NUMERIC(10,2)", "w/", "/"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        const char *pair = text_of("%s %s ", cases[i].port, cases[i].column);
        assert_string_equal(text_of("%s%s", pair, of_types(cases[i].port, cases[i].column)),
                            text_of("%s%s", pair, product->id == SQLITE ? cases[i].in_sqlite : cases[i].enforced));
    }
}

static void a_required_column_must_be_fed_where_rows_are_inserted(void **state)
{
    (void)state;
    const char *keyed = "<port name='id' key='true'/><port name='label'/>";
    database.sql(STRICT_ITEM);
    assert_string_equal(of_target("", ""), "error t unfed-column");
    assert_contains(said, "\"size\"");
    assert_string_equal(of_target("", "<port name='id'/><port name='size'/>"), "error t.size unfed-column");
    assert_string_equal(of_target("treat-rows-as='upsert'", keyed), "error t unfed-column");
    assert_string_equal(of_target("treat-rows-as='update'", keyed), "");
    const char *flagged = target("flag", "", keyed);
    assert_string_equal(findings(text_of(FLAGGED("IIF(id > 1, DD_UPDATE, DD_REJECT)") "%s", flagged)), "");
    assert_string_equal(findings(text_of(FLAGGED("DECODE(id, 1, DD_UPDATE, DD_DELETE)") "%s", flagged)), "");
    assert_string_equal(findings(text_of(FLAGGED("IIF(id > 1, DD_UPDATE)") "%s", flagged)), "warning t unfed-column");
    assert_string_equal(findings(text_of(FLAGGED("DD_INSERT") "%s", flagged)), "error t unfed-column");
    add_trigger("guard", "BEFORE INSERT", "NEW.id < 0", product->refusal);
    assert_string_equal(of_target("", ""), "warning t unfed-column");
}

static void the_database_may_fill_a_column_itself(void **state)
{
    (void)state;
    const char *numbered = product->id == SQLITE       ? "INTEGER NOT NULL PRIMARY KEY"
                           : product->id == POSTGRESQL ? "INTEGER GENERATED ALWAYS AS IDENTITY"
                                                       : "INTEGER AUTO_INCREMENT PRIMARY KEY";
    database.sql(text_of("CREATE TABLE item (n %s, label TEXT, size INTEGER NOT NULL DEFAULT 1,"
                         "id INTEGER GENERATED ALWAYS AS (size * 2) STORED)",
                         numbered));
    assert_string_equal(of_target("", "<port name='label'/>"), "");
    assert_string_equal(of_target("", "<port name='id'/><port name='label'/>"), "error t.id generated-column");
}

static void keys_are_held_against_the_tables(void **state)
{
    (void)state;
    const char *by_id = "<port name='id' key='true'/><port name='label'/>";
    database.sql("CREATE TABLE item (id INTEGER, label VARCHAR(10), PRIMARY KEY (id, label))");
    assert_string_equal(of_target("treat-rows-as='update'", by_id), "warning t.id table-key");
    assert_contains(said, "the table's primary key is \"id\", \"label\"");
    assert_string_equal(
        of_target("treat-rows-as='update'", "<port name='id' key='true'/><port name='label' key='true'/>"), "");
    assert_string_equal(findings(text_of(FLAGGED("DD_UPDATE") "%s", target("flag", "", ""))), "error t table-key");
    assert_contains(said, "primary key is");
    database.sql("CREATE UNIQUE INDEX by_id ON item (id)");
    assert_string_equal(of_target("treat-rows-as='update'", by_id), "");
    assert_string_equal(
        of_target("treat-rows-as='delete'", "<port name='code' column='id' key='true'/><port name='label'/>"),
        "error t.code table-key");
}

static void a_table_needs_transactions(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE " ENGINE = MyISAM");
    assert_string_equal(of_target("", ""), "error t no-transactions");
    assert_string_equal(of_source("table='item'", ITEM_PORTS), "");
}

static void what_cannot_be_reached_fails_the_check(void **state)
{
    (void)state;
    write_database_mapping("", text_of(ITEM_FILE "%s", target("in", "create='true'", "")));
    assert_exits(0, "mapwright validate --connect m.xml");
    assert_false(file_exists("shop.db"));
    const char *const connections[] = {"", "DW", "postgresql:host=/nowhere", "sqlite:m.xml"};
    for (size_t i = 0; i < MW_COUNT(connections); i++) {
        assert_exits(0, "mapwright validate m.xml -p DB=%s", connections[i]);
        assert_contains(assert_exits(1, "mapwright validate --connect m.xml -p DB=%s", connections[i]).out,
                        ": error: t: ");
    }
    assert_string_equal(of_target("", ""), "error t missing-table");
}

static void a_problem_in_a_mapplet_has_its_file(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE);
    write_file("part.xml",
               "<mapping format='1'>\n<source name='s' connection='sqlite:shop.db' table='item'>\n"
               "<port name='gone'/></source><mapplet-output name='o'><input from='s'/></mapplet-output></mapping>");
    assert_string_equal(findings("<mapplet name='part' file='part.xml'/>"), "error part/s.gone missing-column");
    assert_contains(said, "part.xml:3:");
}

/* The key ports once the ports have been taken again. */
static const char *keys_after_update(const char *ports)
{
    write_database_mapping("", text_of(ITEM_FILE "%s", target("in", "", ports)));
    mw_arena arena = {0};
    mw_error error = {0};
    mw_document *document = mw_document_load("m.xml", &(mw_diags){.arena = &arena});
    mw_element *node = mw_child(document->root, "target");
    mw_update_ports(&(mw_port_update){.arena = &arena}, document, node, &error);
    assert_string_equal(error.text, "");
    const char *keys = "";
    MW_EACH_CHILD (port, node, "port")
        keys = mw_get_bool(port, "key") ? text_of("%s%s ", keys, mw_name(port)) : keys;
    mw_document_release(document);
    mw_arena_free(&arena);
    return keys;
}

static void a_targets_ports_take_the_primary_key(void **state)
{
    (void)state;
    database.sql("CREATE TABLE item (label VARCHAR(9) UNIQUE, id INTEGER, part INTEGER, PRIMARY KEY (id, part))");
    assert_string_equal(keys_after_update(""), "id part ");
    assert_string_equal(keys_after_update("<port name='label'/><port name='code' column='id'/>"), "code part ");
    assert_string_equal(keys_after_update("<port name='label' key='true'/><port name='id'/>"), "label ");
    assert_string_equal(keys_after_update("<port name='gone' key='true'/><port name='id'/>"), "id part ");
}

int main(void)
{
    const struct CMUnitTest everywhere[] = {
        database_test(a_mapping_that_fits_has_no_findings_and_changes_nothing),
        database_test(a_missing_table_is_an_error_unless_the_run_makes_it),
        database_test(every_missing_column_is_named),
        database_test(a_bad_query_or_filter_does_not_hide_later_problems),
        database_test(types_are_compared),
        database_test(a_required_column_must_be_fed_where_rows_are_inserted),
        database_test(the_database_may_fill_a_column_itself),
        database_test(keys_are_held_against_the_tables),
        database_test(a_targets_ports_take_the_primary_key),
    };
    const struct CMUnitTest in_sqlite[] = {
        database_test(what_cannot_be_reached_fails_the_check),
        database_test(a_problem_in_a_mapplet_has_its_file),
    };
    const struct CMUnitTest in_mariadb[] = {database_test(a_table_needs_transactions)};
    int failures = 0;
    for (product_id id = SQLITE; id <= MARIADB; id *= 2) {
        start_product(id);
        failures += run_through_each_driver(everywhere);
        if (id == SQLITE)
            failures += cmocka_run_group_tests(in_sqlite, NULL, NULL);
        if (id == MARIADB)
            failures += run_through_each_driver(in_mariadb);
        remove_product();
    }
    return failures;
}
