/* What only MariaDB has. */
#include "tests/support/database.h"
#include "tests/support/mariadb.h"

static void rows_reach_a_table(void **state)
{
    (void)state;
    mariadb_sql(ITEM_TABLE);
    write_items(2, 0);
    write_database_mapping("", text_of(ITEM_FILE "%s", item_target("in", "", "")));
    run_database_mapping(0);
    stop_mariadb();
    start_mariadb();
    assert_rows("SELECT * FROM item", "1,good;2,good");
}

int main(void)
{
    const struct CMUnitTest tests[] = {folder_test(rows_reach_a_table)};
    create_mariadb();
    database = (test_database){mariadb_odbc_connection(), mariadb_sql};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    remove_mariadb();
    return failures != 0;
}
