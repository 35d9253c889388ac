/* `truncate` empties its own table and no other. */
#include "tests/database/conformance/suite.h"

#define TRUNCATED_PARTS                                                                                                \
    "<target name='child' connection='$$DB' table='PART' load-order='2' truncate='true'><input from='in'/></target>"

static void make_family(const char *action)
{
    database.sql(text_of("DROP TABLE IF EXISTS part; DROP TABLE IF EXISTS item; " ITEM_TABLE ";"
                         "CREATE TABLE part (id INTEGER REFERENCES item (id) ON DELETE %s, label TEXT);"
                         "INSERT INTO item VALUES (1, 'old'); INSERT INTO part VALUES (1, 'old')",
                         action));
    write_items(2, 0);
}

static void it_fails_rather_than_change_another_table(void **state)
{
    (void)state;
    const char *const actions[] = {"CASCADE", "SET NULL", "RESTRICT"};
    for (size_t i = 0; i < MW_COUNT(actions); i++) {
        make_family(actions[i]);
        write_item_load("truncate='true'", "");
        run_database_mapping(1);
        assert_rows("SELECT * FROM item", "1,old");
        assert_rows("SELECT * FROM part", "1,old");
    }
}

static void a_table_that_refers_to_none_of_its_rows_is_no_obstacle(void **state)
{
    (void)state;
    make_family("CASCADE");
    database.sql("UPDATE part SET id = NULL");
    write_item_load("truncate='true'", "");
    assert_load(.written = 2);
    assert_rows("SELECT * FROM item ORDER BY id", "1,good;2,good");
    assert_rows("SELECT * FROM part", "-,old");
}

static void tables_may_be_emptied_together(void **state)
{
    (void)state;
    make_family("CASCADE");
    write_database_mapping("", text_of(ITEM_FILE TRUNCATED_PARTS "%s", item_target("in", "truncate='true'", "")));
    assert_load(.written = 2);
    assert_rows("SELECT * FROM part ORDER BY id", "1,good;2,good");
}

static void a_cascade_is_followed_to_its_end(void **state)
{
    (void)state;
    database.sql(
        ITEM_TABLE
        "; CREATE TABLE part (id INTEGER PRIMARY KEY REFERENCES item (id) ON DELETE CASCADE, label TEXT);"
        "CREATE TABLE screw (id INTEGER REFERENCES part (id) ON DELETE CASCADE);"
        "INSERT INTO item VALUES (1, 'old'); INSERT INTO part VALUES (1, 'old'); INSERT INTO screw VALUES (1)");
    write_items(2, 0);
    write_database_mapping("", text_of(ITEM_FILE TRUNCATED_PARTS "%s", item_target("in", "truncate='true'", "")));
    assert_contains(run_database_mapping(1), "screw");
    assert_rows("SELECT * FROM item JOIN part USING (id) JOIN screw USING (id)", "1,old,old");
}

static void a_table_may_refer_to_itself(void **state)
{
    (void)state;
    database.sql(
        "CREATE TABLE item (id INTEGER PRIMARY KEY, label TEXT, boss INTEGER REFERENCES item (id) ON DELETE CASCADE);"
        "INSERT INTO item VALUES (8, 'old', NULL), (9, 'old', 8)");
    write_items(2, 0);
    write_item_load("truncate='true'", "");
    assert_load(.written = 2);
    assert_rows("SELECT id FROM item ORDER BY id", "1;2");
}

/* A database that empties the table without the trigger has done no harm either. */
static void a_trigger_deletes_no_rows_elsewhere(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE
                 "; CREATE TABLE part (id INTEGER); INSERT INTO item VALUES (9, 'old'); INSERT INTO part VALUES (9)");
    add_trigger("tidy", "AFTER DELETE", "1 = 1", "DELETE FROM part WHERE id = OLD.id");
    write_items(2, 0);
    write_item_load("truncate='true'", "");
    int status = shell("mapwright run m.xml").status;
    assert_rows("SELECT id FROM part", "9");
    assert_rows("SELECT id FROM item ORDER BY id", status == 0 ? "1;2" : "9");
}

static void no_row_outlives_it_unseen(void **state)
{
    (void)state;
    if (!product->ignoring)
        skip();
    database.sql(ITEM_TABLE "; INSERT INTO item VALUES (8, 'old'), (9, 'kept')");
    add_trigger("keep", "BEFORE DELETE", "OLD.label = 'kept'", product->ignoring);
    write_items(2, 0);
    write_item_load("truncate='true'", "");
    int status = shell("mapwright run m.xml").status;
    assert_rows("SELECT id FROM item ORDER BY id", status == 0 ? "1;2" : "8;9");
}

static void parents_load_before_their_children(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE "; CREATE TABLE part (id INTEGER REFERENCES item (id), label TEXT)");
    write_items(50, 0);
    write_database_mapping("", text_of(ITEM_FILE "<target name='child' connection='$$DB' table='PART' load-order='2' "
                                                 "truncate='true'><input from='in'/></target>"
                                                 "<sorter name='late'><input from='in'/><key port='id'/></sorter>%s",
                                       item_target("late", "truncate='true'", "")));
    run_database_mapping(0);
    run_database_mapping(0);
    assert_rows("SELECT count(*) FROM item JOIN part USING (id)", "50");
}

int test_truncate(void)
{
    const struct CMUnitTest truncate[] = {
        database_test(it_fails_rather_than_change_another_table),
        database_test(a_table_that_refers_to_none_of_its_rows_is_no_obstacle),
        database_test(tables_may_be_emptied_together),
        database_test(a_cascade_is_followed_to_its_end),
        database_test(a_table_may_refer_to_itself),
        database_test(a_trigger_deletes_no_rows_elsewhere),
        database_test(no_row_outlives_it_unseen),
        database_test(parents_load_before_their_children),
    };
    return run_through_each_driver(truncate);
}
