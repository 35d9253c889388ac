#include "tests/support/products.h"

#include "engine/base/basics.h"
#include "tests/support/mariadb.h"
#include "tests/support/postgresql.h"

static const test_product products[] = {
    {.id = SQLITE,
     .name = "SQLite",
     .sql = sqlite_sql,
     .datetime_type = "TIMESTAMP",
     .binary_type = "BLOB",
     .trigger = "CREATE TRIGGER %s %s ON item FOR EACH ROW WHEN %s BEGIN %s; END",
     .numbers =
         "(WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < %d) SELECT n FROM r) numbers",
     .text_as_hex = "lower(hex(v))",
     .binary_as_hex = "lower(hex(v))",
     .double_as_text = "printf('%!.20e', v)",
     .refusal = "SELECT RAISE(FAIL, 'not wanted')",
     .ignoring = "SELECT RAISE(IGNORE)",
     .writing_query = "WITH one AS (SELECT 1) DELETE FROM item RETURNING id, label"},
    {.id = POSTGRESQL,
     .name = "PostgreSQL",
     .sql = postgresql_sql,
     .emptying = "DROP SCHEMA IF EXISTS public, spare, \"Sales\" CASCADE; CREATE SCHEMA public",
     .odd_defaults = "ALTER ROLE tester SET timezone = 'Europe/Berlin'; ALTER ROLE tester SET datestyle = 'SQL, DMY';"
                     "ALTER ROLE tester SET extra_float_digits = 0; ALTER ROLE tester SET bytea_output = escape;"
                     "ALTER ROLE tester SET standard_conforming_strings = off",
     .datetime_type = "TIMESTAMP",
     .binary_type = "BYTEA",
     .trigger = "CREATE FUNCTION %1$s() RETURNS trigger LANGUAGE plpgsql AS "
                "$$BEGIN IF %3$s THEN %4$s; END IF; RETURN coalesce(NEW, OLD); END$$;"
                "CREATE TRIGGER %1$s %2$s ON item FOR EACH ROW EXECUTE FUNCTION %1$s()",
     .numbers = "(SELECT generate_series(1, %d) AS n) numbers",
     .text_as_hex = "encode(convert_to(v, 'UTF8'), 'hex')",
     .binary_as_hex = "encode(v, 'hex')",
     .double_as_text = "v",
     .refusal = "RAISE EXCEPTION 'not wanted'",
     .ignoring = "RETURN NULL",
     .writing_function = "CREATE FUNCTION wipe() RETURNS integer LANGUAGE sql AS 'DELETE FROM item; SELECT 1'",
     .writing_query = "SELECT wipe() AS id, 'a' AS label"},
    {.id = MARIADB,
     .name = "MariaDB",
     .sql = mariadb_sql,
     .emptying = "DROP DATABASE IF EXISTS spare; DROP DATABASE shop; CREATE DATABASE shop; USE shop",
     .odd_defaults = "SET GLOBAL time_zone = '+05:30', GLOBAL sql_mode = '', GLOBAL default_storage_engine = MyISAM",
     .datetime_type = "DATETIME(6)",
     .binary_type = "LONGBLOB",
     .trigger = "CREATE TRIGGER %s %s ON item FOR EACH ROW IF %s THEN %s; END IF",
     .numbers = "(SELECT CAST(seq AS SIGNED) AS n FROM seq_1_to_%d) numbers",
     .text_as_hex = "lower(hex(v))",
     .binary_as_hex = "lower(hex(v))",
     .double_as_text = "v",
     .refusal = "SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'not wanted'",
     .writing_function = "CREATE FUNCTION wipe() RETURNS integer BEGIN DELETE FROM item; RETURN 1; END",
     .writing_query = "SELECT wipe() AS id, 'a' AS label"},
};

const test_product *product;
static const char *native_connection, *odbc_connection;

void start_product(product_id id)
{
    for (product = products; product->id != id;)
        product++;
    switch (id) {
    case SQLITE:
        native_connection = "sqlite:shop.db";
        odbc_connection = "odbc:Driver=SQLite3;Database=shop.db";
        break;
    case POSTGRESQL:
        create_postgresql();
        native_connection = postgresql_connection();
        odbc_connection = postgresql_odbc_connection();
        break;
    case MARIADB:
        create_mariadb();
        native_connection = NULL;
        odbc_connection = mariadb_odbc_connection();
        break;
    }
    database = (test_database){native_connection ? native_connection : odbc_connection, product->sql};
}

void remove_product(void)
{
    if (product->id == POSTGRESQL)
        remove_postgresql();
    if (product->id == MARIADB)
        remove_mariadb();
}

static const char *connection_of_group;

int enter_empty_database(void **state)
{
    if (connection_of_group)
        database.connection = connection_of_group;
    if (product->emptying)
        product->sql(product->emptying);
    return enter_new_folder(state);
}

int run_tests_through_each_driver(const char *name, const struct CMUnitTest *tests, size_t count)
{
    const char *const connections[] = {native_connection, odbc_connection};
    int failures = 0;
    for (size_t i = 0; i < MW_COUNT(connections); i++) {
        if (!connections[i])
            continue;
        connection_of_group = connections[i];
        int failed = _cmocka_run_group_tests(name, tests, count, NULL, NULL);
        if (failed)
            print_error("Those are %s in %s, through %s\n", name, product->name, i ? "ODBC" : "its own library");
        failures += failed;
    }
    connection_of_group = NULL;
    database.connection = native_connection ? native_connection : odbc_connection;
    return failures;
}

bool is_through_odbc(void)
{
    return strncmp(database.connection, "odbc:", strlen("odbc:")) == 0;
}

void add_trigger(const char *name, const char *event, const char *condition, const char *statement)
{
    product->sql(text_of(product->trigger, name, event, condition, statement));
}

bool table_exists(const char *name)
{
    const char *query = product->id == SQLITE ? "SELECT 1 FROM sqlite_master WHERE name = '%s'"
                                              : "SELECT 1 FROM information_schema.tables WHERE table_name = '%s' "
                                                "AND table_schema IN ('public', 'shop')";
    return *product->sql(text_of(query, name));
}
