/* The database products that tests run against: the drivers that reach each, and what differs in their SQL. */
#pragma once

#include "tests/support/database.h"
#include "tests/support/terminal.h"

typedef enum product_id { SQLITE = 1, POSTGRESQL = 2, MARIADB = 4 } product_id;

typedef struct test_product {
    product_id id;
    const char *name;
    const char *(*sql)(const char *statements);
    const char *emptying; /* drops all that a test made */
    /* Gives the server defaults, such as a time zone, that would change values if a connection kept them. */
    const char *odd_defaults;
    const char *datetime_type, *binary_type;
    /* Formats. `trigger` takes a name, an event, a condition and a statement; `numbers` is a table of n from 1 to %d;
     * and the others spell every bit of the column v. */
    const char *trigger, *numbers, *text_as_hex, *binary_as_hex, *double_as_text;
    const char *refusal, *ignoring; /* of the row, as statements of a trigger. MariaDB cannot ignore one */
    /* Makes what `writing_query` needs to delete the rows of item, though it starts as a query does. */
    const char *writing_function, *writing_query;
} test_product;

/* The one that is started. */
extern const test_product *product;

void start_product(product_id id);
void remove_product(void);

/* A test that gets a new folder and an empty database. */
#define database_test(test) cmocka_unit_test_setup_teardown(test, enter_empty_database, leave_screen_test)
int enter_empty_database(void **state);

/* Runs the tests through each driver of the product, with `database` set, and gives the number of failures. */
#define run_through_each_driver(tests) run_tests_through_each_driver(#tests, tests, sizeof(tests) / sizeof *(tests))
int run_tests_through_each_driver(const char *name, const struct CMUnitTest *tests, size_t count);
bool is_through_odbc(void);

/* For each row of item. `event` is as in "BEFORE INSERT". */
void add_trigger(const char *name, const char *event, const char *condition, const char *statement);
bool table_exists(const char *name);
