/* What only SQLite has. */
#include "tests/support/load_account.h"
#include "tests/support/products.h"

#include <sqlite3.h>
#define ITEM_SOURCE "<source name='s' connection='$$DB' table='item'>" ITEM_PORTS "</source>"
#define COPY_TO_FILE "<target name='copy' file='out.csv'><input from='s'/></target>"

static void only_a_successful_run_makes_the_file(void **state)
{
    (void)state;
    write_database_mapping("", ITEM_SOURCE COPY_TO_FILE);
    assert_exits(0, "mapwright validate m.xml");
    assert_contains(assert_exits(1, "mapwright preview m.xml").err, "cannot open the database shop.db");
    write_items(3, 0);
    write_database_mapping("", text_of(ITEM_FILE "%s", item_target("in", "create='true'", "<post-sql>no</post-sql>")));
    assert_exits(0, "mapwright preview m.xml");
    run_database_mapping(1);
    assert_false(file_exists("shop.db"));
}

static void a_value_that_misfits_its_port_rejects_its_row(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE item (id, label); INSERT INTO item VALUES (1, 2.5), (1.5, 'a'), ('3', x'ff'), (4.0, 5)");
    write_database_mapping("", ITEM_SOURCE COPY_TO_FILE);
    run_database_mapping(3);
    assert_string_equal(read_file("out.csv"), "id,label\n1,2.5\n4,5\n");
    assert_contains(read_file("m.rejects.csv"), "\"1.5,a\",id,");
    assert_contains(read_file("m.rejects.csv"), "\ns,3,label: the value is not UTF-8");
}

static void a_decimal_is_never_rounded_in_silence(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE pay (n DECIMAL(38,2))");
    write_file("in.csv", "n\n1234567890123.45\n123456789012345678.91\n123456789012345678\n");
    write_database_mapping("", "<source name='in' file='in.csv'><port name='n' type='decimal'/></source>"
                               "<target name='t' connection='$$DB' table='pay'><input from='in'/></target>");
    assert_contains(run_database_mapping(3), "SQLite would round 123456789012345678.91");
    assert_rows("SELECT n FROM pay", "1234567890123.45;123456789012345678");
}

static void a_conflict_that_ends_the_transaction_fails_the_run(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE item (id INTEGER PRIMARY KEY ON CONFLICT ROLLBACK, label TEXT)");
    write_file("in.csv", "id,label\n1,a\n1,b\n2,c\n");
    write_database_mapping("", text_of(ITEM_FILE "%s", item_target("in", "", "")));
    run_database_mapping(1);
    assert_rows("SELECT count(*) FROM item", "0");
}

static void a_conflict_clause_hides_no_row(void **state)
{
    (void)state;
    const char *const clauses[] = {"IGNORE", "FAIL", "REPLACE", "\n\treplace"};
    write_file("in.csv", "id,label\n1,a\n2,b\n3,a\n4,c\n5,d\n6,b\n7,e\n8,f\n");
    write_item_load("", "");
    for (size_t i = 0; i < MW_COUNT(clauses); i++) {
        sqlite_sql(
            text_of("DROP TABLE IF EXISTS item; CREATE TABLE item (id, label UNIQUE ON CONFLICT %s)", clauses[i]));
        assert_load(.written = 6, .rejected = "3 6");
        assert_rows("SELECT id FROM item ORDER BY id", "1;2;4;5;7;8");
    }
}

static void a_trigger_that_rolls_back_fails_the_run(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE item (id, label)");
    add_trigger("undo", "BEFORE INSERT", "NEW.label = 'bad'", "SELECT RAISE(ROLLBACK, 'never')");
    write_item_load("", "");
    FOR_EACH_SIZE(size)
    {
        write_items(size + 1, size);
        assert_contains(run_database_mapping(1), "never");
        assert_rows("SELECT count(*) FROM item", "0");
    }
}

static void a_view_takes_rows_through_its_triggers(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE base (id, label); CREATE VIEW item AS SELECT * FROM base;"
               "CREATE TRIGGER adding INSTEAD OF INSERT ON item WHEN NEW.label <> 'bad' "
               "BEGIN INSERT INTO base VALUES (NEW.id, NEW.label); END;"
               "CREATE TRIGGER changing INSTEAD OF UPDATE ON item "
               "BEGIN UPDATE base SET label = NEW.label WHERE id = OLD.id; END");
    write_items(5, 4);
    write_item_load("", "");
    assert_load(.written = 4, .rejected = "4");
    write_items(6, 0);
    write_item_load("treat-rows-as='upsert'", "");
    assert_load(.written = 6, .updated = 4);
    assert_rows("SELECT id FROM base ORDER BY id", "1;2;3;4;5;6");
}

static void text_with_a_zero_byte_is_not_cut_short(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE item (id, label); INSERT INTO item VALUES (1, 'a' || char(0) || 'b')");
    write_database_mapping("", ITEM_SOURCE COPY_TO_FILE);
    run_database_mapping(0);
    assert_string_equal(shell("tr '\\0' _ <out.csv").out, "id,label\n1,a_b\n");
}

/* Through ODBC it shows only at the commit, when an earlier database has committed. */
static void a_deferred_key_fails_the_run(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE kind (id INTEGER PRIMARY KEY);"
               "CREATE TABLE item (id INTEGER REFERENCES kind DEFERRABLE INITIALLY DEFERRED, label TEXT)");
    write_items(2, 0);
    write_database_mapping("", text_of(ITEM_FILE
                                       "<target name='first' connection='sqlite:other.db' table='item' create='true'>"
                                       "<input from='in'/></target>%s",
                                       item_target("in", "", "")));
    const char *said = run_database_mapping(1);
    assert_lacks(said, "may have committed");
    assert_int_equal(file_exists("other.db"), is_through_odbc());
    assert_int_equal(strstr(said, "other.db (first) has committed") != NULL, is_through_odbc());
    assert_rows("SELECT count(*) FROM item", "0");
}

static void a_strict_table_rejects_other_types(void **state)
{
    (void)state;
    if (sqlite3_libversion_number() < 3037000) /* which has no such tables */
        skip();
    sqlite_sql(
        "CREATE TABLE item (id INTEGER, label INTEGER) STRICT; CREATE TABLE loose (id INTEGER, label ANY) STRICT");
    write_file("in.csv", "id,label\n1,7\n2,12kg\n3,007\n4,8\n5,9\n");
    write_item_load("", "");
    assert_load(.written = 3, .rejected = "2 3");
    write_database_mapping("",
                           ITEM_FILE "<target name='t' connection='$$DB' table='loose'><input from='in'/></target>");
    assert_load(.written = 5);
    assert_rows("SELECT label FROM loose", "7;12kg;007;8;9");
}

static void an_attached_table_is_found_and_guarded(void **state)
{
    (void)state;
    sqlite_sql("CREATE TABLE unrelated (id)");
    assert_exits(0, "sqlite3 more.db \"CREATE TABLE item (id INTEGER PRIMARY KEY ON CONFLICT REPLACE, label TEXT);"
                    "INSERT INTO item VALUES (1, 'kept')\"");
    write_file("in.csv", "id,label\n1,lost\n2,new\n");
    write_item_load("", "<pre-sql>ATTACH 'more.db' AS \"it's \"\"{table}\"\"?\"</pre-sql>");
    assert_load(.written = 1, .rejected = "1");
    assert_string_equal(assert_exits(0, "sqlite3 more.db 'SELECT * FROM item'").out, "1|kept\n2|new\n");
}

static void a_large_table_copies_into_itself(void **state)
{
    (void)state;
    sqlite_sql(
        "CREATE TABLE item (id INTEGER, label TEXT); WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n "
        "WHERE i < 30000) INSERT INTO item SELECT i, printf('%0200d', i) FROM n");
    write_database_mapping("", ITEM_SOURCE
                           "<target name='a' connection='sqlite:./shop.db' table='item'><input from='s'/></target>"
                           "<target name='b' connection='$$DB' table='item'><input from='s'/></target>");
    assert_exits(0, "mapwright run m.xml --threads 3");
    assert_rows("SELECT count(*), sum(id = (rowid - 1) % 30000 + 1 AND label + 0 = id) FROM item", "90000,90000");
}

static void computed_columns_take_their_types_from_values(void **state)
{
    (void)state;
    sqlite_sql(ITEM_TABLE "; INSERT INTO item VALUES (1, 'a')");
    write_database_mapping("", "<source name='s' connection='$$DB'><query>SELECT label, count(*), avg(id) AS mean "
                               "FROM item</query></source>");
    const char *saved = with_inferred_ports();
    assert_contains(saved, "type=\"integer\" guessed=\"true\" column=\"count(*)\"");
    assert_contains(saved, "<port name=\"mean\" type=\"double\" guessed=\"true\"/>");
}

static void max_errors_stops_a_commit(void **state)
{
    (void)state;
    sqlite_sql(ITEM_TABLE);
    write_items(6, 3);
    write_database_mapping("max-errors='0'",
                           text_of(ITEM_FILE "<transaction-control name='c'><input from='in'/><condition>"
                                             "IIF(MOD(id, 2) = 0, TC_COMMIT_AFTER)</condition></transaction-control>%s",
                                   item_target("c", "", "")));
    run_database_mapping(1);
    assert_rows("SELECT id FROM item", "1;2");
}

static void an_endless_statement_can_be_cancelled(void **state)
{
    (void)state;
    write_items(1, 0);
    write_database_mapping(
        "",
        text_of(ITEM_FILE "%s", item_target("in", "create='true'",
                                            "<post-sql>WITH RECURSIVE n(i) AS "
                                            "(SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n</post-sql>")));
    outcome run = shell("mapwright run m.xml & while [ ! -e shop.db-journal ] && kill -0 $!; do sleep 0.01; done;"
                        "kill -TERM $!; wait $!");
    assert_contains(run.err, "cancelled");
    assert_false(file_exists("shop.db"));
}

static void a_dimension_is_right_after_two_loads(void **state)
{
    (void)state;
    const char *load = "mapwright run customer_history.xml -p DB=sqlite:shop.db -p Day=%s";
    assert_exits(0, "cp %s/*.* .", project_path("samples/customer_history"));
    assert_exits(0, load, "2024-01-31");
    assert_exits(0, load, "2024-02-29");
    const char *history = "1,101,Ada Mwangi,Nairobi,2024-01-31,-,1;"
                          "2,102,Luc Girard,Lyon,2024-01-31,2024-02-29,0;"
                          "3,103,Mei Tanaka,-,2024-01-31,2024-02-29,0;"
                          "4,104,Ola Berg,Bergen,2024-01-31,-,1;"
                          "5,102,Luc Girard,Paris,2024-02-29,-,1;"
                          "6,103,Mei Tanaka,Osaka,2024-02-29,-,1;"
                          "7,105,Ines Duarte,Porto,2024-02-29,-,1";
    assert_rows("SELECT * FROM customer_history ORDER BY version_id", history);
    assert_exits(0, load, "2024-02-29");
    assert_rows("SELECT * FROM customer_history ORDER BY version_id", history);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(only_a_successful_run_makes_the_file),          folder_test(a_large_table_copies_into_itself),
        folder_test(computed_columns_take_their_types_from_values), folder_test(an_endless_statement_can_be_cancelled),
        folder_test(a_dimension_is_right_after_two_loads),
    };
    const struct CMUnitTest through_both[] = {
        database_test(a_value_that_misfits_its_port_rejects_its_row),
        database_test(a_decimal_is_never_rounded_in_silence),
        database_test(a_conflict_that_ends_the_transaction_fails_the_run),
        database_test(a_conflict_clause_hides_no_row),
        database_test(a_trigger_that_rolls_back_fails_the_run),
        database_test(a_view_takes_rows_through_its_triggers),
        database_test(text_with_a_zero_byte_is_not_cut_short),
        database_test(a_deferred_key_fails_the_run),
        database_test(a_strict_table_rejects_other_types),
        database_test(an_attached_table_is_found_and_guarded),
        database_test(max_errors_stops_a_commit),
    };
    start_product(SQLITE);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures + run_through_each_driver(through_both) != 0;
}
