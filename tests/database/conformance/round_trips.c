/* Seeded values of each type go into a table that `create` makes. The database's own client must find them there, and a
 * source must bring them back. */
#include "engine/value/fields/field.h"
#include "tests/database/conformance/suite.h"
#include "tests/support/random_value.h"

#include <stdlib.h>

enum { ROWS = 400, NULL_EVERY = 13 };

typedef struct trip {
    const char *port; /* its attributes */
    const char *(*make)(uint64_t *seed);
    const char *expression; /* that spells the column v */
    /* What is compared of the text in a file, and of that expression. NULL for all of it. */
    const char *(*essence)(const char *text), *(*essence_in_table)(const char *text);
    bool (*is_beyond_the_database)(const char *text); /* so that it is rejected */
} trip;

static mw_arena arena;

static const char *text_of_random(uint64_t *seed, mw_type type)
{
    mw_value value = random_value(seed, type, &arena);
    if (type == MW_DATETIME)
        value.date.nanos -= value.date.nanos % 1000;
    mw_buf text = {0};
    mw_value_write(&value, &text);
    return mw_buf_finish(&text, &arena);
}

static const char *essence_of(const char *(*essence)(const char *), const char *text)
{
    return !text ? "-" : essence ? essence(text) : text;
}

static const char *quoted(const char *text)
{
    mw_buf field = {0};
    mw_buf_add_byte(&field, '"');
    for (; *text; text++)
        mw_buf_repeat(&field, *text, *text == '"' ? 2 : 1);
    mw_buf_add_byte(&field, '"');
    return mw_buf_finish(&field, &arena);
}

static void assert_table_holds(const trip *way, const mw_strings *wanted)
{
    char *rest = mw_strdup(
        &arena,
        database.sql(text_of("SELECT CASE WHEN v IS NOT NULL THEN %s END FROM item ORDER BY id", way->expression)));
    MW_EACH (value, wanted) {
        const char *held = strsep(&rest, ";");
        assert_non_null(held);
        assert_string_equal(essence_of(way->essence_in_table, strcmp(held, "-") == 0 ? NULL : held), *value);
    }
    assert_null(rest);
}

static void assert_source_gives(const trip *way, const char *rows, const mw_strings *wanted)
{
    write_database_mapping("", text_of("<source name='s' connection='$$DB' %s<port name='id' type='integer'/>"
                                       "<port name='v' %s/></source><target name='copy' file='out.csv' header='false'>"
                                       "<input from='s'/></target>",
                                       rows, way->port));
    run_database_mapping(0);
    mw_strings fields = read_csv_fields("out.csv");
    assert_int_equal(fields.count, 2 * wanted->count);
    for (size_t i = 0; i < wanted->count; i++)
        assert_string_equal(essence_of(way->essence, fields.items[2 * i + 1]), wanted->items[i]);
}

static void assert_round_trip(trip way)
{
    uint64_t seed = 17;
    mw_buf file = {0}, rejected = {0};
    mw_strings wanted = {0};
    mw_buf_add_text(&file, "id,v\n");
    for (int id = 1, line = 1; id <= ROWS; id++, line++) {
        const char *value = id % NULL_EVERY ? way.make(&seed) : NULL;
        mw_buf_printf(&file, "%d,%s\n", id, value ? quoted(value) : "");
        if (value && way.is_beyond_the_database && way.is_beyond_the_database(value))
            mw_buf_printf(&rejected, "%s%d", rejected.size ? " " : "", line);
        else
            MW_PUSH(&arena, &wanted, essence_of(way.essence, value));
    }
    write_file("in.csv", mw_buf_finish(&file, &arena));
    write_database_mapping("",
                           text_of("<source name='in' file='in.csv'><port name='id' type='integer'/><port name='v' %s/>"
                                   "</source><target name='t' connection='$$DB' table='item' create='true'>"
                                   "<input from='in'/></target>",
                                   way.port));
    assert_load(.written = (int)wanted.count, .rejected = mw_buf_finish(&rejected, &arena));
    assert_table_holds(&way, &wanted);
    assert_source_gives(&way, "table='item' order-by='id'>", &wanted);
    assert_source_gives(&way, "><query>SELECT id, v FROM item ORDER BY id</query>", &wanted);
}

static const char *make_integer(uint64_t *seed)
{
    return text_of_random(seed, MW_INTEGER);
}

static void integers_come_back(void **state)
{
    (void)state;
    assert_round_trip((trip){.port = "type='integer'", .make = make_integer, .expression = "v"});
}

static const char *make_double(uint64_t *seed)
{
    return text_of_random(seed, MW_DOUBLE);
}

/* Adding 0 drops the sign of a zero, which no comparison sees. */
static const char *bits_of_double(const char *text)
{
    return text_of("%a", strtod(text, NULL) + 0.0);
}

static void doubles_come_back(void **state)
{
    (void)state;
    assert_round_trip((trip){.port = "type='double'",
                             .make = make_double,
                             .expression = product->double_as_text,
                             .essence = bits_of_double,
                             .essence_in_table = bits_of_double});
}

static const char *make_decimal(uint64_t *seed)
{
    return text_of_random(seed, MW_DECIMAL);
}

static const char *make_amount(uint64_t *seed)
{
    unsigned whole = (unsigned)random_below(seed, random_below(seed, 2) ? 100 : 1000000000);
    return text_of("%s%u.%06u", whole % 2 ? "-" : "", whole, (unsigned)random_below(seed, 1000000));
}

/* As digits and an exponent, with no zeros around the digits. */
static const char *number_in(const char *text)
{
    mw_buf digits = {0};
    const char *end = text + strcspn(text, "e"), *point = strchr(text, '.');
    long exponent = (*end ? strtol(end + 1, NULL, 10) : 0) - (point ? end - point - 1 : 0);
    for (const char *next = text; next < end; next++)
        if (*next >= (digits.size ? '0' : '1'))
            mw_buf_add_byte(&digits, *next);
    for (; digits.size && digits.data[digits.size - 1] == '0'; exponent++)
        digits.size--;
    const char *kept = mw_buf_finish(&digits, &arena);
    return *kept ? text_of("%s%se%ld", *text == '-' ? "-" : "", kept, exponent) : "0";
}

static bool is_too_long_a_decimal(const char *text)
{
    enum { SQLITE_DIGITS = 15, MARIADB_WHOLE_DIGITS = 27 };
    const char *number = number_in(text), *mark = strchr(number, 'e');
    size_t whole_digits = strcspn(text + (*text == '-'), ".");
    if (product->id != SQLITE)
        return product->id == MARIADB && whole_digits > MARIADB_WHOLE_DIGITS;
    long double size = strtold(text, NULL);
    bool is_integer = mark && mark[1] != '-' && size >= -0x1p63L && size < 0x1p63L;
    return mark && !is_integer && mark - number - (*number == '-') > SQLITE_DIGITS;
}

static void decimals_come_back_or_are_rejected(void **state)
{
    (void)state;
    assert_round_trip((trip){.port = "type='decimal'",
                             .make = make_decimal,
                             .expression = "v",
                             .essence = number_in,
                             .essence_in_table = number_in,
                             .is_beyond_the_database = is_too_long_a_decimal});
}

static void amounts_come_back_with_their_scale(void **state)
{
    (void)state;
    assert_round_trip((trip){.port = "type='decimal' precision='15' scale='6'",
                             .make = make_amount,
                             .expression = "v",
                             .essence = number_in,
                             .essence_in_table = number_in});
}

static const char *make_date(uint64_t *seed)
{
    return text_of_random(seed, MW_DATE);
}

static const char *make_datetime(uint64_t *seed)
{
    return text_of_random(seed, MW_DATETIME);
}

static const char *to_the_nanosecond(const char *text)
{
    return text_of("%.29s", text_of("%s%s000000000", text, strchr(text, '.') ? "" : "."));
}

static void dates_come_back(void **state)
{
    (void)state;
    assert_round_trip((trip){.port = "type='date'", .make = make_date, .expression = "v"});
}

static void datetimes_come_back(void **state)
{
    (void)state;
    assert_round_trip((trip){.port = "type='datetime'",
                             .make = make_datetime,
                             .expression = "v",
                             .essence = to_the_nanosecond,
                             .essence_in_table = to_the_nanosecond});
}

/* A few are longer than a driver's first buffer. */
static const char *make_of_pieces(uint64_t *seed, const char *const *pieces, size_t count, bool may_be_empty)
{
    mw_buf text = {0};
    for (uint64_t left = random_below(seed, random_below(seed, 25) ? 6 : 9000) + !may_be_empty; left; left--)
        mw_buf_add_text(&text, pieces[random_below(seed, count)]);
    return mw_buf_finish(&text, &arena);
}

static const char *make_text(uint64_t *seed)
{
    static const char *const pieces[] = {"a",       " ",      "'",      "\"",     "\\",         "\\N",       "\\.",
                                         "\n",      "\r\n",   "\r",     "\t",     "?",          "%",         "{",
                                         "$1",      "NULL",   "--",     ";",      "\x1a",       "007",       "é",
                                         "e\u0301", "\u4e2d", "\ufeff", "\uffff", "\U0001f600", "\U0010ffff"};
    return make_of_pieces(seed, pieces, MW_COUNT(pieces), true);
}

static const char *in_hex(const char *text)
{
    mw_buf hex = {0};
    for (; *text; text++)
        mw_buf_printf(&hex, "%02x", (unsigned char)*text);
    return mw_buf_finish(&hex, &arena);
}

static void text_comes_back(void **state)
{
    (void)state;
    assert_round_trip(
        (trip){.port = "type='string'", .make = make_text, .expression = product->text_as_hex, .essence = in_hex});
}

static const char *make_bytes(uint64_t *seed)
{
    static const char *const pieces[] = {"00", "00", "0a", "0d", "1a", "20", "27", "5c", "5c78", "582741", "80", "ff"};
    return make_of_pieces(seed, pieces, MW_COUNT(pieces), false);
}

static void bytes_come_back(void **state)
{
    (void)state;
    assert_round_trip((trip){.port = "type='binary'", .make = make_bytes, .expression = product->binary_as_hex});
}

static void no_bytes_are_not_null(void **state)
{
    (void)state;
    database.sql(text_of("CREATE TABLE old (id INTEGER, v %s); INSERT INTO old VALUES (1, %s), (2, NULL)",
                         product->binary_type, product->id == SQLITE ? "x''" : "''"));
    write_database_mapping("",
                           "<source name='s' connection='$$DB' table='old'><port name='id' type='integer'/>"
                           "<port name='v' type='binary'/></source>"
                           "<target name='t' connection='$$DB' table='item' create='true'><input from='s'/></target>");
    assert_load(.written = 2);
    assert_rows("SELECT length(v) FROM item ORDER BY id", "0;-");
}

static void text_with_a_zero_byte_is_whole_or_rejected(void **state)
{
    (void)state;
    static const char rows[] = "id,label\n1,a\0b\n2,c\n3,d\n4,e\0f\n";
    write_bytes("in.csv", rows, sizeof rows - 1);
    write_item_load("create='true'", "");
    if (product->id == POSTGRESQL || is_through_odbc()) {
        assert_load(.written = 2, .rejected = "1 4");
        assert_rows("SELECT label FROM item ORDER BY id", "c;d");
        return;
    }
    assert_load(.written = 4);
    assert_rows("SELECT hex(label) FROM item ORDER BY id", "610062;63;64;650066");
}

int test_round_trips(void)
{
    const struct CMUnitTest round_trips[] = {
        database_test(integers_come_back),
        database_test(doubles_come_back),
        database_test(decimals_come_back_or_are_rejected),
        database_test(amounts_come_back_with_their_scale),
        database_test(dates_come_back),
        database_test(datetimes_come_back),
        database_test(text_comes_back),
        database_test(bytes_come_back),
        database_test(no_bytes_are_not_null),
        database_test(text_with_a_zero_byte_is_whole_or_rejected),
    };
    return run_through_each_driver(round_trips);
}
