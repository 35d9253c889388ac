/* Each row is inserted, updated, deleted or rejected, and counted as that. */
#include "tests/database/conformance/suite.h"

#define KEYLESS_TABLE "CREATE TABLE item (id INTEGER, label TEXT)"

static void assert_bad_rows_are_refused(const char *table)
{
    database.sql(table);
    write_item_load("", "");
    FOR_EACH_SIZE(size)
    {
        int step = size == 1 ? 1 : size < 10 ? 2 : 75;
        database.sql("DELETE FROM item");
        write_items(size, step);
        assert_load(.written = size - size / step, .rejected = rows_up_to(size, step));
        assert_rows(text_of("SELECT count(*), count(CASE WHEN id %% %d = 0 THEN 1 END) FROM item", step),
                    text_of("%d,0", size - size / step));
    }
}

static void a_check_rejects_its_rows(void **state)
{
    (void)state;
    assert_bad_rows_are_refused(ITEM_TABLE);
}

static void a_foreign_key_rejects_its_rows(void **state)
{
    (void)state;
    assert_bad_rows_are_refused("CREATE TABLE kind (label VARCHAR(9) PRIMARY KEY); INSERT INTO kind VALUES ('good');"
                                "CREATE TABLE item (id INTEGER, label VARCHAR(9) REFERENCES kind (label))");
}

static void null_is_not_turned_into_a_value(void **state)
{
    (void)state;
    database.sql("CREATE TABLE item (id INTEGER, label VARCHAR(9) NOT NULL DEFAULT 'none')");
    write_file("in.csv", "id,label,op\n1,a,0\n2,,0\n3,c,0\n4,d,0\n5,,0\n1,,1\n6,,0\n");
    write_flagged_item_load("");
    assert_load(.written = 3, .rejected = "2 5 6 7");
    assert_rows("SELECT * FROM item ORDER BY id", "1,a;3,c;4,d");
}

static void refused_rows_are_in_the_reject_file_whole(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE "; INSERT INTO item VALUES (7, 'first')");
    write_items(1500, 700);
    write_item_load("", "");
    assert_contains(run_database_mapping(3), "1497 written");
    assert_rows("SELECT count(*), sum(id) FROM item", "1498,1123650");
    const char *rejects = read_file("m.rejects.csv");
    assert_contains(rejects, "\nt,8,");
    assert_contains(rejects, "\"700,bad\",");
    assert_contains(strstr(rejects, "\"700,bad\","), "\nt,1401,");
}

static void flags_change_rows_in_their_order(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE "; INSERT INTO item VALUES (1, 'old'), (2, 'gone')");
    write_file("in.csv", "id,label,op\n1,new,1\n2,,2\n2,back,0\n1,bad,1\n9,none,1\n2,again,1\n,null,2\n4,no,3\n");
    write_flagged_item_load("");
    assert_load(.written = 4, .updated = 2, .deleted = 1, .rejected = "4 5 7 8");
    assert_rows("SELECT * FROM item ORDER BY id", "1,new;2,again");
    write_flagged_item_load("on-update='update-else-insert'");
    assert_load(.written = 5, .updated = 2, .deleted = 1, .rejected = "4 7 8");
    assert_rows("SELECT * FROM item ORDER BY id", "1,new;2,again;9,none");
}

static void all_rows_can_be_treated_alike(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE "; INSERT INTO item VALUES (1, 'old'), (5, 'kept')");
    write_items(2, 0);
    write_item_load("treat-rows-as='upsert'", "");
    assert_load(.written = 2, .updated = 1);
    assert_rows("SELECT * FROM item ORDER BY id", "1,good;2,good;5,kept");
    write_item_load("treat-rows-as='delete'", "");
    assert_load(.written = 2, .deleted = 2);
    assert_rows("SELECT * FROM item", "5,kept");
}

static void a_change_that_finds_no_row_is_rejected(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE);
    FOR_EACH_SIZE(size)
    {
        database.sql(
            text_of("INSERT INTO item SELECT n, 'old' FROM %s WHERE n %% 3 <> 1", text_of(product->numbers, size)));
        mw_buf missing = {0};
        for (int id = 1; id <= size; id += 3)
            mw_buf_printf(&missing, "%s%d", id > 1 ? " " : "", id);
        const char *rejected = text_of("%s", mw_buf_text(&missing));
        mw_buf_free(&missing);
        int found = size - (size + 2) / 3;
        write_items(size, 0);
        write_item_load("treat-rows-as='update'", "");
        assert_load(.written = found, .updated = found, .rejected = rejected);
        assert_contains(read_file("m.rejects.csv"), "\"1,good\"");
        assert_rows("SELECT count(*) FROM item WHERE label = 'good'", text_of("%d", found));
        write_item_load("treat-rows-as='delete'", "");
        assert_load(.written = found, .deleted = found, .rejected = rejected);
        assert_rows("SELECT count(*) FROM item", "0");
    }
}

static void a_row_that_is_already_right_counts_as_updated(void **state)
{
    (void)state;
    database.sql(KEYLESS_TABLE);
    FOR_EACH_SIZE(size)
    {
        database.sql("DELETE FROM item");
        write_items(size, 0);
        write_item_load("treat-rows-as='upsert'", "");
        assert_load(.written = size);
        assert_load(.written = size, .updated = size);
        write_item_load("treat-rows-as='update'", "");
        assert_load(.written = size, .updated = size);
        assert_rows("SELECT count(*) FROM item", text_of("%d", size));
    }
}

static void a_key_with_two_rows_does_not_make_up_for_one_with_none(void **state)
{
    (void)state;
    database.sql(KEYLESS_TABLE "; INSERT INTO item VALUES (1, 'a'), (1, 'b'), (3, 'c'), (4, 'd'), (5, 'e')");
    write_items(5, 0);
    write_item_load("treat-rows-as='update'", "");
    assert_load(.written = 4, .updated = 4, .rejected = "2");
    assert_rows("SELECT count(*) FROM item WHERE label = 'good'", "5");
    write_item_load("treat-rows-as='delete'", "");
    assert_load(.written = 4, .deleted = 4, .rejected = "2");
    assert_rows("SELECT count(*) FROM item", "0");
}

static void an_upsert_of_keys_alone_adds_the_missing_ones(void **state)
{
    (void)state;
    database.sql("CREATE TABLE item (id INTEGER, label VARCHAR(9) DEFAULT 'new'); INSERT INTO item VALUES (2, 'old')");
    write_file("in.csv", "id,label\n1,\n2,\n3,\n1,\n4,\n");
    write_database_mapping("", ITEM_FILE "<target name='t' connection='$$DB' table='item' treat-rows-as='upsert'>"
                                         "<input from='in'/><port name='id' key='true'/></target>");
    assert_load(.written = 5, .updated = 2);
    assert_rows("SELECT * FROM item ORDER BY id", "1,new;2,old;3,new;4,new");
}

static void an_upsert_leaves_other_columns_and_other_keys_alone(void **state)
{
    (void)state;
    database.sql("CREATE TABLE item (id INTEGER PRIMARY KEY, label VARCHAR(9) UNIQUE, note VARCHAR(9) NOT NULL);"
                 "INSERT INTO item VALUES (1, 'a', 'x'), (2, 'b', 'y'), (3, 'c', 'z')");
    write_file("in.csv", "id,label\n1,d\n2,a\n3,a\n4,c\n5,e\n");
    write_item_load("treat-rows-as='upsert'", "");
    if (product->id == MARIADB) /* there a column with no value is the statement's fault, not the row's */
        write_file("in.csv", "id,label\n1,d\n2,a\n3,a\n");
    assert_load(.written = 2, .updated = 2, .rejected = product->id == MARIADB ? "3" : "3 4 5");
    assert_rows("SELECT * FROM item ORDER BY id", "1,d,x;2,a,y;3,c,z");
}

/* A database that checks a statement only at its end lets the first row through in a batch, but not on its own. */
static void a_row_that_refers_to_a_later_one_fares_alike_in_any_load(void **state)
{
    (void)state;
    write_item_load("", "");
    const char *const rests[] = {"", "4,2\n5,2\n6,2\n7,2\n8,2\n"};
    int statuses[MW_COUNT(rests)];
    for (size_t i = 0; i < MW_COUNT(rests); i++) {
        database.sql("DROP TABLE IF EXISTS item;"
                     "CREATE TABLE item (id INTEGER PRIMARY KEY, label INTEGER REFERENCES item (id))");
        write_file("in.csv", text_of("id,label\n1,2\n2,\n3,2\n%s", rests[i]));
        statuses[i] = shell("mapwright run m.xml").status;
        assert_rows("SELECT id FROM item WHERE id < 4 ORDER BY id", statuses[i] == 0 ? "1;2;3" : "2;3");
    }
    assert_int_equal(statuses[0], statuses[1]);
}

static void wide_and_long_rows_load(void **state)
{
    (void)state;
    enum { COLUMNS = 300, ROWS = 300, LONG_BYTES = 3000000 };
    mw_buf file = {0}, ports = {0};
    for (int row = 0; row <= ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            mw_buf_printf(&file, "%s%d%c", row ? "" : "c", row + column, column + 1 < COLUMNS ? ',' : '\n');
    for (int column = 0; column < COLUMNS; column++)
        mw_buf_printf(&ports, "<port name='c%d' type='integer'/>", column);
    write_file("in.csv", mw_buf_text(&file));
    write_database_mapping("", text_of("<source name='in' file='in.csv'>%s</source><target name='t' connection='$$DB' "
                                       "table='wide' create='true'><input from='in'/></target>",
                                       mw_buf_text(&ports)));
    mw_buf_free(&file);
    mw_buf_free(&ports);
    assert_load(.written = ROWS);
    assert_rows("SELECT sum(c0), sum(c299) FROM wide", "45150,134850");

    assert_exits(0, "echo id,label >in.csv; for id in 1 2 3 4 5 6 7; do printf '%%d,%%0%dd\\n' $id 7; done >>in.csv",
                 LONG_BYTES);
    write_item_load("create='true'", "");
    assert_load(.written = 7);
    assert_rows("SELECT count(*) FROM item WHERE length(label) = 3000000 AND label LIKE '%07'", "7");
}

int test_changes(void)
{
    const struct CMUnitTest changes[] = {
        database_test(a_check_rejects_its_rows),
        database_test(a_foreign_key_rejects_its_rows),
        database_test(null_is_not_turned_into_a_value),
        database_test(refused_rows_are_in_the_reject_file_whole),
        database_test(flags_change_rows_in_their_order),
        database_test(all_rows_can_be_treated_alike),
        database_test(a_change_that_finds_no_row_is_rejected),
        database_test(a_row_that_is_already_right_counts_as_updated),
        database_test(a_key_with_two_rows_does_not_make_up_for_one_with_none),
        database_test(an_upsert_of_keys_alone_adds_the_missing_ones),
        database_test(an_upsert_leaves_other_columns_and_other_keys_alone),
        database_test(a_row_that_refers_to_a_later_one_fares_alike_in_any_load),
        database_test(wide_and_long_rows_load),
    };
    return run_through_each_driver(changes);
}
