/* A value that a column would change is rejected. */
#include "engine/base/basics.h"
#include "tests/support/database.h"
#include "tests/support/postgresql.h"

typedef struct fit {
    const char *column, *port, *value;
    const char *stored;   /* NULL when the row is rejected */
    const char *settings; /* of the target's port */
} fit;

#define STRING "type='string'"
#define INTEGER "type='integer'"
#define DECIMAL "type='decimal'"
#define DOUBLE "type='double'"
#define DATETIME "type='datetime'"

/* Several copies, so that they go in one batch where the driver has those. */
static void assert_fits(const fit *fits, size_t count)
{
    for (const fit *one = fits; one < fits + count; one++) {
        database.sql(text_of("DROP TABLE IF EXISTS item; CREATE TABLE item (v %s)", one->column));
        const char *line = text_of("\"%s\"\n", one->value);
        write_file("in.csv", text_of("v\n%s%s%s%s", line, line, line, line));
        write_database_mapping("", text_of("<source name='in' file='in.csv'><port name='v' %s/></source>"
                                           "<target name='t' connection='$$DB' table='item'><input from='in'/>"
                                           "<port name='v' %s/></target>",
                                           one->port, one->settings ? one->settings : ""));
        outcome run = shell("mapwright run m.xml");
        const char *stored = database.sql("SELECT DISTINCT v FROM item");
        if (run.status != (one->stored ? 0 : 3) || strcmp(stored, one->stored ? one->stored : "") != 0 ||
            (!one->stored && !strstr(run.err, "first: t, line 2")))
            fail_msg("%s into %s gave [%s]: %s", one->value, one->column, stored, run.err);
    }
}

static void sqlite_changes_no_value(void **state)
{
    (void)state;
    database = (test_database){"sqlite:shop.db", sqlite_sql};
    static const fit fits[] = {
        {"INTEGER", STRING, "00731", NULL, NULL},
        {"STRING", STRING, "1e5", NULL, NULL},
        {"NUMERIC", STRING, "1.10", NULL, NULL},
        {"INTEGER", STRING, " 12", NULL, NULL},
        {"INTEGER", STRING, "+44", NULL, NULL},
        {"INTEGER", STRING, "5.", NULL, NULL},
        {"INTEGER", STRING, "89014103211118510720", NULL, NULL},
        {"INTEGER", STRING, "-731", "-731", NULL},
        {"INTEGER", STRING, "00731", "731", "convert='lenient'"},
        {"INTEGER", STRING, "0x1F", "0x1F", NULL},
        {"TEXT", STRING, "00731", "00731", NULL},
        {"", STRING, "00731", "00731", NULL},
        {"REAL", INTEGER, "9007199254740993", NULL, NULL},
        {"REAL", DECIMAL, "9007199254740993", NULL, NULL},
        {"NUMERIC", DECIMAL, "9007199254740993", "9007199254740993", NULL},
        {"NUMERIC", DECIMAL, "1234567890123450000.0", NULL, NULL},
        {"NUMERIC", DECIMAL, "12.50", "12.5", NULL},
        {"TEXT", DOUBLE, "0.30000000000000004", "0.30000000000000004", NULL},
        {"DATE", DATETIME, "2024-01-02 13:14:15", "2024-01-02 13:14:15", NULL},
        {"DATE", "type='date'", "2024-01-02", NULL, "format='DDMMYYYY'"},
    };
    assert_fits(fits, MW_COUNT(fits));
}

static void a_row_that_sqlite_ignores_is_rejected(void **state)
{
    (void)state;
    database = (test_database){"sqlite:shop.db", sqlite_sql};
    sqlite_sql("CREATE TABLE item (id INTEGER, label TEXT UNIQUE ON CONFLICT IGNORE)");
    write_items(2, 0);
    write_database_mapping("", text_of(ITEM_FILE "%s", item_target("in", "", "")));
    assert_contains(run_database_mapping(3), "1 written to item, 1 rejected");
}

static void postgresql_changes_no_value(void **state)
{
    (void)state;
    database =
        (test_database){text_of("postgresql:host=%s dbname=postgres user=tester", create_postgresql()), postgresql_sql};
    static const fit fits[] = {
        {"NUMERIC(10,2)", DECIMAL, "1.005", NULL, NULL},
        {"NUMERIC(10,2)", DECIMAL, "1.005", "1.01", "scale='2'"},
        {"NUMERIC(10,2)", DECIMAL, "1.005", "1.01", "convert='lenient'"},
        {"NUMERIC(10,2)", DECIMAL, "1.500", "1.50", NULL},
        {"NUMERIC(10,2)", DOUBLE, "1e-20", NULL, NULL},
        {"NUMERIC(10,2)", STRING, "1.50", "1.50", NULL},
        {"NUMERIC(10)", DECIMAL, "1.5", NULL, NULL},
        {"NUMERIC(60,50)", DECIMAL, "1.5", "1.50000000000000000000000000000000000000000000000000", NULL},
        {"NUMERIC(5,-2)", INTEGER, "1250", NULL, NULL},
        {"NUMERIC(5,-2)", INTEGER, "1200", "1200", NULL},
        {"MONEY", DECIMAL, "1.005", NULL, NULL},
        {"INTEGER", STRING, "00731", NULL, NULL},
        {"INTEGER", STRING, "731", "731", NULL},
        {"REAL", INTEGER, "16777217", NULL, NULL},
        {"REAL", DOUBLE, "0.100000001", NULL, NULL},
        {"REAL", DOUBLE, "0.1234567", "0.1234567", NULL},
        {"DOUBLE PRECISION", INTEGER, "9007199254740993", NULL, NULL},
        {"DOUBLE PRECISION", DOUBLE, "0.30000000000000004", "0.30000000000000004", NULL},
        {"VARCHAR(3)", STRING, "abc  ", NULL, NULL},
        {"VARCHAR(3)", STRING, "abc  ", "abc", "too-long='cut'"},
        {"VARCHAR(3)", STRING, "äöü", "äöü", NULL},
        {"\"char\"", STRING, "ab", NULL, NULL},
        {"BYTEA", STRING, "\\x41", "\\x5c783431", NULL},
        {"TEXT", "type='binary'", "41", "A", NULL},
        {"DATE", DATETIME, "2024-01-02 13:14:15", NULL, NULL},
        {"DATE", DATETIME, "2024-01-02 00:00:00", "2024-01-02", NULL},
        {"DATE", STRING, "02/01/2024", NULL, NULL},
        {"DATE", "type='date'", "2024-01-02", "2024-01-02", "format='DD/MM/YYYY'"},
        {"TIME", DATETIME, "2024-01-02 13:14:15", NULL, NULL},
        {"TIME", STRING, "13:14:15", "13:14:15", NULL},
        {"TIMESTAMP(0)", DATETIME, "2024-01-02 13:14:15.5", NULL, NULL},
        {"TIMESTAMP", DATETIME, "2024-01-02 13:14:15.1234567", NULL, NULL},
        {"TIMESTAMP", DATETIME, "2024-01-02 13:14:15.123456", "2024-01-02 13:14:15.123456", NULL},
        {"TIMESTAMP", STRING, "2024-01-02T13:14:15+02:00", NULL, NULL},
    };
    assert_fits(fits, MW_COUNT(fits));

    postgresql_sql("DROP TABLE item; CREATE TABLE item (at TIMESTAMP)");
    write_items(1, 0);
    write_database_mapping("",
                           ITEM_FILE "<expression name='e'><input from='in'/><output name='at'>SYSDATE</output>"
                                     "</expression><target name='t' connection='$$DB' table='item'><input from='e'/>"
                                     "<port name='at'/></target>");
    run_database_mapping(0);
    remove_postgresql();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(sqlite_changes_no_value),
        folder_test(a_row_that_sqlite_ignores_is_rejected),
        folder_test(postgresql_changes_no_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
