/* A value is stored as it is, or its row is rejected. Only rounding to a declared scale is allowed, and it is counted.
 */
#include "tests/database/conformance/suite.h"

enum { SERVERS = POSTGRESQL | MARIADB, ALL = SQLITE | SERVERS };

typedef struct fit {
    int products;
    const char *column, *port, *value;
    const char *stored;   /* or REJECTED */
    const char *settings; /* of the target's port */
    bool is_rounded;
} fit;

#define REJECTED .stored = NULL
#define STORED(text) .stored = text
#define ROUNDED(text) .stored = (text), .is_rounded = true

/* The value goes into an insert and an update on their own, and then into five of each. */
static const char *misfit(const fit *one)
{
    enum { INSERTS = 6, ROWS = 12 };
    database.sql(text_of("DROP TABLE IF EXISTS item; CREATE TABLE item (id INTEGER, v %s);"
                         "INSERT INTO item (id) VALUES (2), (8), (9), (10), (11), (12)",
                         one->column));
    mw_buf text = {0};
    mw_buf_add_text(&text, "id,v\n");
    for (int id = 1; id <= ROWS; id++)
        mw_buf_printf(&text, "%d,\"%s\"\n", id, one->value);
    write_file("in.csv", mw_buf_text(&text));
    write_database_mapping(
        "",
        text_of("<source name='in' file='in.csv'><port name='id' type='integer'/><port name='v' type='%s'/></source>"
                "<update-strategy name='u'><input from='in'/><condition>IIF(id = 2 OR id > 7, DD_UPDATE, DD_INSERT)"
                "</condition></update-strategy><target name='t' connection='$$DB' table='item'><input from='u'/>"
                "<port name='id' key='true'/><port name='v' %s/></target>",
                one->port, one->settings ? one->settings : ""));
    const char *difference = load_differs(
        one->stored ? (load_account){.written = ROWS, .updated = ROWS - INSERTS, .rounded = one->is_rounded ? ROWS : 0}
                    : (load_account){.rejected = rows_up_to(ROWS, 1)});
    text.size = 0;
    for (int row = 0; row < (one->stored ? ROWS : ROWS - INSERTS); row++)
        mw_buf_printf(&text, "%s%s", row ? ";" : "", one->stored ? one->stored : "-");
    const char *held = database.sql("SELECT v FROM item ORDER BY id");
    bool is_right = !difference && strcmp(held, mw_buf_text(&text)) == 0;
    mw_buf_free(&text);
    return is_right ? NULL : text_of("the table holds %.200s; %s", held, difference ? difference : "");
}

#define assert_fits(fits) assert_each_fits(fits, MW_COUNT(fits))
static void assert_each_fits(const fit *fits, size_t count)
{
    int misfits = 0;
    for (const fit *one = fits; one < fits + count; one++) {
        const char *problem = one->products & product->id ? misfit(one) : NULL;
        if (problem)
            print_error("the %s \"%s\" into %s: %s\n", one->port, one->value, one->column, problem);
        misfits += problem != NULL;
    }
    assert_int_equal(misfits, 0);
}

static void whole_numbers_fit(void **state)
{
    (void)state;
    static const fit fits[] = {
        {ALL, "INTEGER", "string", "00731", REJECTED},
        {ALL, "INTEGER", "string", " 12", REJECTED},
        {ALL, "INTEGER", "string", "+44", REJECTED},
        {ALL, "INTEGER", "string", "5.", REJECTED},
        {ALL, "INTEGER", "string", "1e3", REJECTED},
        {ALL, "INTEGER", "string", "89014103211118510720", REJECTED},
        {ALL, "INTEGER", "string", "-731", STORED("-731")},
        {ALL, "INTEGER", "string", "00731", STORED("731"), "convert='lenient'"},
        {ALL, "INTEGER", "decimal", "2.00", STORED("2")},
        {ALL, "BIGINT", "integer", "-9223372036854775808", STORED("-9223372036854775808")},
        {SERVERS, "INTEGER", "string", "12kg", REJECTED},
        {SERVERS, "INTEGER", "decimal", "1.5", REJECTED},
        {SERVERS, "INTEGER", "double", "1.5", REJECTED},
        {SERVERS, "INTEGER", "date", "2024-01-02", REJECTED},
        {SERVERS, "SMALLINT", "integer", "32768", REJECTED},
        {SQLITE, "INTEGER", "string", "0x1F", STORED("0x1F")},
        {SQLITE, "STRING", "string", "1e5", REJECTED},
        {POSTGRESQL, "BOOLEAN", "integer", "1", STORED("t")},
        {POSTGRESQL, "BOOLEAN", "integer", "2", REJECTED},
        {POSTGRESQL, "OID", "integer", "-1", REJECTED},
        {MARIADB, "INTEGER UNSIGNED", "integer", "-1", REJECTED},
        {MARIADB, "BIGINT UNSIGNED", "decimal", "18446744073709551615", STORED("18446744073709551615")},
        {MARIADB, "YEAR", "integer", "24", REJECTED},
        {MARIADB, "YEAR", "string", "0", REJECTED},
        {MARIADB, "YEAR", "integer", "2024", STORED("2024")},
        {MARIADB, "BIT(8)", "integer", "65", STORED("A")},
        {MARIADB, "BIT(1)", "integer", "2", REJECTED},
    };
    assert_fits(fits);
}

static void decimals_fit(void **state)
{
    (void)state;
    static const fit fits[] = {
        {SERVERS, "NUMERIC(10,2)", "decimal", "1.005", ROUNDED("1.01")},
        {SERVERS, "NUMERIC(10,2)", "decimal", "-1.005", ROUNDED("-1.01"), .settings = "scale='2'"},
        {SERVERS, "NUMERIC(10,2)", "decimal", "1.500", STORED("1.50")},
        {SERVERS, "NUMERIC(10,2)", "double", "1e-20", ROUNDED("0.00")},
        {SERVERS, "NUMERIC(10,2)", "double", "0.1", STORED("0.10")},
        {SERVERS, "NUMERIC(10,2)", "string", "1.50", STORED("1.50")},
        {SERVERS, "NUMERIC(4,2)", "decimal", "99.995", REJECTED},
        {SERVERS, "NUMERIC(10)", "decimal", "1.5", ROUNDED("2")},
        {SERVERS, "NUMERIC(30,20)", "double", "0.30000000000000004", STORED("0.30000000000000004000")},
        {SERVERS, "NUMERIC(30)", "string", "12345678901234567890123", STORED("12345678901234567890123")},
        {POSTGRESQL, "NUMERIC(60,50)", "decimal", "1.5",
         STORED("1.50000000000000000000000000000000000000000000000000")},
        {POSTGRESQL, "NUMERIC(5,-2)", "integer", "1250", ROUNDED("1300")},
        {POSTGRESQL, "NUMERIC(5,-2)", "integer", "1200", STORED("1200")},
        {POSTGRESQL, "MONEY", "decimal", "1.005", ROUNDED("$1.01")},
        {POSTGRESQL, "MONEY", "string", "$1.005", REJECTED},
        {POSTGRESQL, "MONEY", "decimal", "1.25", STORED("$1.25")},
        {SQLITE, "NUMERIC", "string", "12345678901234567890123", REJECTED},
        {SQLITE, "NUMERIC", "string", "1.10", REJECTED},
        {SQLITE, "NUMERIC", "decimal", "9007199254740993", STORED("9007199254740993")},
        {SQLITE, "NUMERIC", "decimal", "123456789012345678.91", REJECTED},
        {SQLITE, "NUMERIC", "decimal", "12.50", STORED("12.5")},
        {SQLITE, "NUMERIC", "decimal", "123456789012345678.91", REJECTED, "convert='lenient'"},
        {SQLITE, "NUMERIC", "decimal", "0.25000000000000000001", ROUNDED("0.25"), .settings = "convert='lenient'"},
        {ALL, "DOUBLE PRECISION", "decimal", "0.25000000000000000001", REJECTED},
        {ALL, "DOUBLE PRECISION", "decimal", "0.25000000000000000001", ROUNDED("0.25"),
         .settings = "convert='lenient'"},
        {ALL, "DOUBLE PRECISION", "decimal", "123456789012345678.91", REJECTED, "convert='lenient'"},
    };
    assert_fits(fits);
}

static void floating_point_numbers_fit(void **state)
{
    (void)state;
    static const fit fits[] = {
        {ALL, "DOUBLE PRECISION", "integer", "9007199254740993", REJECTED},
        {ALL, "DOUBLE PRECISION", "decimal", "9007199254740993", REJECTED},
        {ALL, "DOUBLE PRECISION", "decimal", "0.12345678901234567890123", REJECTED},
        {SERVERS, "DOUBLE PRECISION", "double", "0.30000000000000004", STORED("0.30000000000000004")},
        {SERVERS, "FLOAT(24)", "integer", "16777217", REJECTED},
        {SERVERS, "FLOAT(24)", "double", "0.100000001", REJECTED},
        {SERVERS, "FLOAT(24)", "double", "1e-60", REJECTED},
        {SERVERS, "FLOAT(24)", "double", "1e60", REJECTED},
        {SERVERS, "FLOAT(24)", "double", "0.123456", STORED("0.123456")},
        {POSTGRESQL, "REAL", "double", "0.1234567", STORED("0.1234567")},
        {MARIADB, "DOUBLE(8,2)", "double", "1.25", STORED("1.25")},
    };
    assert_fits(fits);
}

static void text_and_bytes_fit(void **state)
{
    (void)state;
    static const fit fits[] = {
        {ALL, "TEXT", "string", "00731", STORED("00731")},
        {ALL, "TEXT", "string", "a\\n'b? {d} $1 ", STORED("a\\n'b? {d} $1 ")},
        {ALL, "TEXT", "double", "0.30000000000000004", STORED("0.30000000000000004")},
        {ALL, "TEXT", "decimal", "1.50", STORED("1.50")},
        {ALL, "TEXT", "datetime", "2024-01-02 13:14:15.123456789", STORED("2024-01-02 13:14:15.123456789")},
        {ALL, "TEXT", "date", "2024-04-03", STORED("03/04/2024"), "format='DD/MM/YYYY'"},
        {SERVERS, "VARCHAR(3)", "string", "abcd", REJECTED},
        {SERVERS, "VARCHAR(3)", "string", "abc  ", REJECTED},
        {SERVERS, "VARCHAR(3)", "string", "abc  ", STORED("abc"), "too-long='cut'"},
        {SERVERS, "VARCHAR(3)", "string", "ä😀ü", STORED("ä😀ü")},
        {SERVERS, "VARCHAR(3)", "double", "1.2345", REJECTED},
        {SERVERS, "TEXT", "binary", "41", STORED("A")},
        {SERVERS, "TEXT", "binary", "ff", REJECTED},
        {SQLITE, "", "string", "00731", STORED("00731")},
        {POSTGRESQL, "\"char\"", "string", "ab", REJECTED},
        {POSTGRESQL, "BYTEA", "string", "\\x41", STORED("\\x5c783431")},
        {MARIADB, "VARCHAR(9) CHARACTER SET latin1", "string", "Gdańsk", REJECTED},
        {MARIADB, "VARCHAR(9) CHARACTER SET latin1", "string", "Malmö", STORED("Malmö")},
        {MARIADB, "VARCHAR(9) CHARACTER SET utf8mb3", "string", "😀", REJECTED},
        {MARIADB, "BINARY(3)", "binary", "41", REJECTED},
        {MARIADB, "BINARY(3)", "binary", "414243", STORED("ABC")},
        {MARIADB, "VARBINARY(2)", "binary", "414220", REJECTED},
    };
    assert_fits(fits);
}

static void choices_fit(void **state)
{
    (void)state;
    static const fit fits[] = {
        {MARIADB, "ENUM('open','shut')", "string", "pending", REJECTED},
        {MARIADB, "ENUM('open','shut')", "string", "OPEN", REJECTED},
        {MARIADB, "ENUM('open','shut')", "string", "open ", REJECTED},
        {MARIADB, "ENUM('open','shut')", "string", "2", REJECTED},
        {MARIADB, "ENUM('open','it''s, so')", "string", "it's, so", STORED("it's, so")},
        {MARIADB, "ENUM('2','1')", "integer", "1", STORED("1")},
        {MARIADB, "ENUM('glad','😢')", "string", "😢", STORED("😢")},
        {MARIADB, "SET('a','b')", "string", "b,a", REJECTED},
        {MARIADB, "SET('a','b')", "string", "a,a", REJECTED},
        {MARIADB, "SET('a','b')", "integer", "3", REJECTED},
        {MARIADB, "SET('a','b')", "string", "a,b", STORED("a,b")},
        {POSTGRESQL, "state", "string", "pending", REJECTED},
        {POSTGRESQL, "state", "string", "open", STORED("open")},
        {POSTGRESQL, "code", "string", "abc ", REJECTED},
        {POSTGRESQL, "price", "decimal", "1.005", ROUNDED("1.01")},
        {POSTGRESQL, "DATE[]", "string", "{2024-01-02T13:00}", REJECTED},
        {POSTGRESQL, "DATE[]", "string", "{2024-01-02,NULL}", STORED("{2024-01-02,NULL}")},
        {POSTGRESQL, "TIMESTAMP[]", "string", "{2024-01-02T13:00+02}", REJECTED},
        {POSTGRESQL, "REAL[]", "string", "{1,16777217}", REJECTED},
        {POSTGRESQL, "REAL[]", "string", "{0.1,1.2345678,NaN}", STORED("{0.1,1.2345678,NaN}")},
        {POSTGRESQL, "FLOAT8[]", "string", "{9007199254740993}", REJECTED},
        {POSTGRESQL, "JSONB", "string", "{\"\"a\"\":1,\"\"a\"\":2}", REJECTED},
        {POSTGRESQL, "JSONB", "string", "{\"\"a\"\":\"\":\\\\\"\"}", STORED("{\"a\": \":\\\\\"}")},
        {SERVERS, "UUID", "string", "none", REJECTED},
        {SERVERS, "UUID", "string", "123e4567-e89b-12d3-a456-426614174000",
         STORED("123e4567-e89b-12d3-a456-426614174000")},
        {SERVERS, "JSON", "string", "[1", REJECTED},
        {SERVERS, "JSON", "string", "[1,  2]", STORED("[1,  2]")},
    };
    if (product->id == SQLITE)
        skip();
    if (product->id == POSTGRESQL)
        database.sql("CREATE TYPE state AS ENUM ('open', 'shut'); CREATE DOMAIN code AS VARCHAR(3);"
                     "CREATE DOMAIN amount AS NUMERIC(9,2); CREATE DOMAIN price AS amount");
    assert_fits(fits);
}

static void dates_and_times_fit(void **state)
{
    (void)state;
    static const fit fits[] = {
        {SERVERS, "DATE", "datetime", "2024-01-02 13:14:15", REJECTED},
        {SERVERS, "DATE", "datetime", "2024-01-02 00:00:00", STORED("2024-01-02")},
        {SERVERS, "DATE", "string", "02/01/2024", REJECTED},
        {SERVERS, "DATE", "string", "2023-02-29", REJECTED},
        {SERVERS, "DATE", "string", "today", REJECTED},
        {SERVERS, "DATE", "date", "2024-04-03", STORED("2024-04-03"), "format='DD/MM/YYYY'"},
        {SERVERS, "DATE", "date", "2024-04-03", STORED("2024-04-03"), "format='MM/DD/YYYY'"},
        {SERVERS, "DATE", "date", "1924-04-03", STORED("1924-04-03"), "format='YYYYDDMM'"},
        {SERVERS, "TIME", "datetime", "2024-01-02 13:14:15", REJECTED},
        {SERVERS, "TIME", "string", "13:14:15", STORED("13:14:15")},
        {SERVERS, "TIME(0)", "string", "13:14:15.5", REJECTED},
        {SERVERS, "TIME", "string", "13:14:15 EST", REJECTED},
        {SERVERS, "TIMESTAMP(0) NULL", "datetime", "2024-01-02 13:14:15.5", ROUNDED("2024-01-02 13:14:16")},
        {SERVERS, "TIMESTAMP(0) NULL", "datetime", "2024-01-02 23:59:59.9", ROUNDED("2024-01-02 23:59:59")},
        {SERVERS, "TIMESTAMP(6) NULL", "datetime", "2024-01-02 13:14:15.1234564",
         ROUNDED("2024-01-02 13:14:15.123456")},
        {SERVERS, "TIMESTAMP(6) NULL", "datetime", "2024-01-02 13:14:15.123456", STORED("2024-01-02 13:14:15.123456")},
        {POSTGRESQL, "TIMESTAMP", "string", "2024-01-02T13:14:15+02:00", REJECTED},
        {POSTGRESQL, "TIMESTAMPTZ", "datetime", "2024-07-05T13:15:00Z", STORED("2024-07-05 13:15:00+00")},
        {POSTGRESQL, "TIMESTAMPTZ", "datetime", "2024-03-31 02:30:00", STORED("2024-03-31 02:30:00+00")},
        {POSTGRESQL, "TIMESTAMPTZ", "string", "2024-07-05T13:15:00+05:30", STORED("2024-07-05 07:45:00+00")},
        {POSTGRESQL, "TIMESTAMPTZ", "date", "2024-07-05", STORED("2024-07-05 00:00:00+00")},
        {POSTGRESQL, "TIMESTAMPTZ", "string", "2024-01-02 13:00:00.1234567 EST", REJECTED},
        {POSTGRESQL, "DATE", "string", "12024-01-02 13:00", REJECTED},
        {POSTGRESQL, "INTERVAL(0)", "string", "00:00:01.5", REJECTED},
        {POSTGRESQL, "INTERVAL", "string", "1 day 00:00:01.5", STORED("1 day 00:00:01.5")},
        {MARIADB, "DATETIME", "datetime", "2024-01-02 13:14:15.4", ROUNDED("2024-01-02 13:14:15")},
        {MARIADB, "TIMESTAMP NULL", "string", "2024-01-02T13:14:15+02:00", STORED("2024-01-02 11:14:15")},
        {MARIADB, "DATETIME", "string", "2024-01-02T13:14:15+02:00", REJECTED},
        {MARIADB, "TIMESTAMP NULL", "datetime", "1969-12-31 00:00:00", REJECTED},
        {SQLITE, "DATE", "datetime", "2024-01-02 13:14:15", STORED("2024-01-02 13:14:15")},
        {SQLITE, "DATE", "date", "2024-01-02", REJECTED, "format='DDMMYYYY'"},
    };
    assert_fits(fits);
}

static void the_clock_fits_a_column(void **state)
{
    (void)state;
    database.sql(text_of("CREATE TABLE item (at %s)", product->datetime_type));
    write_items(1, 0);
    write_database_mapping("",
                           ITEM_FILE "<expression name='e'><input from='in'/><output name='at'>SYSDATE</output>"
                                     "</expression><target name='t' connection='$$DB' table='item'><input from='e'/>"
                                     "<port name='at'/></target>");
    assert_load(.written = 1);
}

static void two_times_do_not_become_one_key(void **state)
{
    (void)state;
    if (product->id == SQLITE) /* which keeps them as text */
        skip();
    database.sql("CREATE TABLE item (id TIMESTAMP(0) NULL, label TEXT)");
    write_file("in.csv", "id,label\n2024-01-02 03:04:05,a\n2024-01-02 03:04:05.2,b\n");
    write_database_mapping("", text_of("<source name='in' file='in.csv'><port name='id' type='datetime'/>"
                                       "<port name='label'/></source>%s",
                                       item_target("in", "treat-rows-as='upsert'", "")));
    assert_load(.written = 1, .rejected = "2");
    assert_rows("SELECT label FROM item", "a");
}

static void only_values_that_were_stored_count_as_rounded(void **state)
{
    (void)state;
    if (product->id == SQLITE) /* which enforces no scale */
        skip();
    database.sql("CREATE TABLE item (id INTEGER PRIMARY KEY, label NUMERIC(9,2))");
    write_file("in.csv", "id,label\n1,1.005\n2,2.5\n1,3.005\n3,4.004\n4,5\n5,6\n");
    write_database_mapping("", text_of("<source name='in' file='in.csv'><port name='id' type='integer'/>"
                                       "<port name='label' type='decimal'/></source>%s",
                                       item_target("in", "", "")));
    assert_load(.written = 5, .rounded = 2, .rejected = "3");
    assert_rows("SELECT sum(label) FROM item", "18.51");
}

int test_column_fit(void)
{
    const struct CMUnitTest column_fit[] = {
        database_test(whole_numbers_fit),
        database_test(decimals_fit),
        database_test(floating_point_numbers_fit),
        database_test(text_and_bytes_fit),
        database_test(choices_fit),
        database_test(dates_and_times_fit),
        database_test(the_clock_fits_a_column),
        database_test(two_times_do_not_become_one_key),
        database_test(only_values_that_were_stored_count_as_rounded),
    };
    return run_through_each_driver(column_fit);
}
