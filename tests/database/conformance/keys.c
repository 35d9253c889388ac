/* A key finds the rows that have it, and no others. */
#include "tests/database/conformance/suite.h"

static void write_keyed_load(const char *type, const char *action)
{
    write_database_mapping("", text_of("<source name='in' file='in.csv'><port name='id' type='%s'/><port name='label'/>"
                                       "</source>%s",
                                       type, item_target("in", text_of("treat-rows-as='%s'", action), "")));
}

static void assert_finds_no_row(const char *column, const char *held, const char *type, const char *key)
{
    database.sql(text_of("DROP TABLE IF EXISTS item; CREATE TABLE item (id %s, label TEXT);"
                         "INSERT INTO item VALUES ('%s', 'old')",
                         column, held));
    const char *line = text_of("%s,new\n", key);
    write_file("in.csv", text_of("id,label\n%s%s%s%s", line, line, line, line));
    const char *const actions[] = {"update", "delete"};
    for (size_t i = 0; i < MW_COUNT(actions); i++) {
        write_keyed_load(type, actions[i]);
        const char *difference = load_differs((load_account){.rejected = "1 2 3 4"});
        if (difference || strcmp(database.sql("SELECT label FROM item"), "old") != 0)
            fail_msg("the %s %s, to %s %s in %s: %s", type, key, actions[i], held, column, difference);
    }
}

static void text_is_not_read_as_the_number_at_its_start(void **state)
{
    (void)state;
    assert_finds_no_row("INTEGER", "12", "string", "12kg");
    assert_finds_no_row("INTEGER", "0", "string", "none");
}

static void a_number_does_not_find_text_that_is_spelt_otherwise(void **state)
{
    (void)state;
    assert_finds_no_row("VARCHAR(9)", "012", "integer", "12");
    assert_finds_no_row("VARCHAR(9)", "12kg", "integer", "12");
}

static void a_key_is_not_rounded_or_cut_to_find_a_row(void **state)
{
    (void)state;
    assert_finds_no_row("INTEGER", "2", "decimal", "1.5");
    assert_finds_no_row("INTEGER", "2", "double", "1.5");
    assert_finds_no_row("NUMERIC(9,2)", "1.01", "decimal", "1.005");
    assert_finds_no_row("VARCHAR(3)", "abc", "string", "abcd");
    assert_finds_no_row("DATE", "2024-01-02", "datetime", "2024-01-02 03:04:05");
}

static void long_keys_are_not_compared_as_doubles(void **state)
{
    (void)state;
    assert_finds_no_row("BIGINT", "9007199254740992", "integer", "9007199254740993");
    assert_finds_no_row("BIGINT", "9007199254740992", "string", "9007199254740993");
    assert_finds_no_row("NUMERIC(19)", "9007199254740992", "decimal", "9007199254740993");
}

static void a_key_that_would_be_rounded_is_rejected(void **state)
{
    (void)state;
    if (product->id == SQLITE) /* which enforces no scale */
        skip();
    database.sql("CREATE TABLE item (id NUMERIC(9,2), label TEXT)");
    write_file("in.csv", "id,label\n1.005,a\n1.5,b\n1.50,c\n");
    write_keyed_load("decimal", "upsert");
    assert_load(.written = 2, .updated = 1, .rejected = "1");
    assert_rows("SELECT * FROM item", "1.50,c");
}

static void a_key_of_each_type_finds_its_own_row(void **state)
{
    (void)state;
    static const char *const keys[][3] = {
        {"string", "a", "A"},
        {"string", "a", "a "},
        {"string", "e", "é"},
        {"string", "😀", "😁"},
        {"double", "0.3", "0.30000000000000004"},
        {"decimal", "41.532667", "41.532668"},
        {"date", "2024-01-02", "2024-02-01"},
        {"datetime", "2024-10-27 02:30:00.000001", "2024-10-27 02:30:00.000002"},
        {"binary", "61", "6100"},
    };
    for (size_t i = 0; i < MW_COUNT(keys); i++) {
        database.sql("DROP TABLE IF EXISTS item");
        const char *one = keys[i][1], *other = keys[i][2];
        write_file("in.csv", text_of("id,label\n%s,1\n%s,2\n%s,3\n%s,4\n%s,5\n", one, other, one, other, one));
        write_database_mapping("", text_of("<source name='in' file='in.csv'><port name='id' type='%s'/>"
                                           "<port name='label'/></source>%s",
                                           keys[i][0], item_target("in", "treat-rows-as='upsert' create='true'", "")));
        const char *difference = load_differs((load_account){.written = 5, .updated = 3});
        if (difference)
            fail_msg("%s and %s: %s", one, other, difference);
        assert_rows("SELECT label FROM item ORDER BY label", "4;5");
    }
}

/* They are one key to the table, though they are two texts. */
static void the_last_row_of_a_repeated_key_stays(void **state)
{
    (void)state;
    const char *const constraints[] = {"PRIMARY KEY", ""};
    write_file("in.csv", "id,label\n1,a\n2,b\n1,c\n3,d\n2,e\n2,f\n4,g\n1,h\n");
    write_keyed_load("integer", "upsert");
    for (size_t i = 0; i < MW_COUNT(constraints); i++) {
        database.sql(text_of("DROP TABLE IF EXISTS item; CREATE TABLE item (id INTEGER %s, label TEXT);"
                             "INSERT INTO item VALUES (1, 'old')",
                             constraints[i]));
        assert_load(.written = 8, .updated = 5);
        assert_rows("SELECT * FROM item ORDER BY id", "1,h;2,f;3,d;4,g");
    }
}

static void a_key_that_returns_to_its_first_spelling_keeps_its_place(void **state)
{
    (void)state;
    const char *const rows_before[] = {"(1, 'old'), (2, 'old')", "(2, 'old')"};
    write_file("in.csv", "id,label\n1.0,a\n1.00,b\n1.0,c\n2,d\n");
    write_keyed_load("decimal", "upsert");
    for (int i = 0; i < (int)MW_COUNT(rows_before); i++) {
        database.sql(text_of("DROP TABLE IF EXISTS item; CREATE TABLE item (id NUMERIC(9,2) PRIMARY KEY, label TEXT);"
                             "INSERT INTO item VALUES %s",
                             rows_before[i]));
        assert_load(.written = 4, .updated = 4 - i);
        assert_rows("SELECT label FROM item ORDER BY id", "c;d");
    }
}

static void two_spellings_of_a_key_are_applied_in_order(void **state)
{
    (void)state;
    database.sql("CREATE TABLE item (id NUMERIC(9,2), label TEXT)");
    write_file("in.csv", "id,label\n1.5,a\n2,b\n3,c\n1.50,d\n2.0,e\n4,f\n5,g\n1.500,h\n");
    write_keyed_load("decimal", "upsert");
    assert_load(.written = 8, .updated = 3);
    assert_rows("SELECT label FROM item ORDER BY id", "h;e;c;f;g");
    write_keyed_load("decimal", "delete");
    assert_load(.written = 5, .deleted = 5, .rejected = "4 5 8");
}

static void a_key_of_single_precision_finds_its_row(void **state)
{
    (void)state;
    database.sql("CREATE TABLE item (id FLOAT(24), label TEXT)");
    write_file("in.csv", "id,label\n0.1,a\n0.1,b\n0.2,c\n0.1,d\n0.2,e\n");
    write_keyed_load("double", "upsert");
    assert_load(.written = 5, .updated = 3);
    assert_rows("SELECT label FROM item ORDER BY id", "d;e");
}

static void a_key_of_two_columns_needs_both(void **state)
{
    (void)state;
    database.sql("CREATE TABLE item (id INTEGER, label VARCHAR(9));"
                 "INSERT INTO item VALUES (1, 'a'), (1, 'b'), (2, 'a'), (2, 'b'), (3, NULL)");
    write_file("in.csv", "id,label\n1,a\n2,b\n3,\n2,c\n3,a\n");
    write_database_mapping("", ITEM_FILE "<target name='t' connection='$$DB' table='item' treat-rows-as='delete'>"
                                         "<input from='in'/><port name='id' key='true'/><port name='label' key='true'/>"
                                         "</target>");
    assert_load(.written = 2, .deleted = 2, .rejected = "3 4 5");
    assert_rows("SELECT * FROM item ORDER BY id", "1,b;2,a;3,-");
}

int test_keys(void)
{
    const struct CMUnitTest keys[] = {
        database_test(text_is_not_read_as_the_number_at_its_start),
        database_test(a_number_does_not_find_text_that_is_spelt_otherwise),
        database_test(a_key_is_not_rounded_or_cut_to_find_a_row),
        database_test(long_keys_are_not_compared_as_doubles),
        database_test(a_key_that_would_be_rounded_is_rejected),
        database_test(a_key_of_each_type_finds_its_own_row),
        database_test(the_last_row_of_a_repeated_key_stays),
        database_test(a_key_that_returns_to_its_first_spelling_keeps_its_place),
        database_test(two_spellings_of_a_key_are_applied_in_order),
        database_test(a_key_of_single_precision_finds_its_row),
        database_test(a_key_of_two_columns_needs_both),
    };
    return run_through_each_driver(keys);
}
