/* Building a slowly changing dimension by keys. */
#include "tests/support/terminal.h"

#include "tests/support/database.h"

static void type_2_takes_under_40_keys_and_is_one_step_to_undo(void **state)
{
    (void)state;
    write_file("in.csv", "id,name\n1,Ada\n2,Bo\n");
    terminal_start("mapwright in.csv");
    assert_shows("Ada");
    size_t keys = terminal_keys("<Esc>asl<Enter><Enter>sqlite:shop.db<Enter>customer<Enter><Enter>");
    assert_shows("valid_to +end of the version");
    assert_shows("only the last is loaded");
    keys += terminal_keys("<Enter>");
    assert_shows("Added the nodes that load customer");
    assert_in_range(keys, 1, 39);
    assert_shows("✓ valid");
    terminal_keys("u");
    assert_shows("route");
    assert_hides("latest");
    terminal_keys("Us<Enter>");
    assert_shows("Saved");

    assert_exits(0, "mapwright run in.xml");
    write_file("in.csv", "id,name\n1,ADA\n2,Bo\n");
    assert_exits(0, "mapwright run in.xml && mapwright run in.xml");
    assert_string_equal(sqlite_sql("SELECT customer_key, name, is_current FROM customer"), "1,Ada,0;2,Bo,1;3,ADA,1");
}

static void on_the_source_it_takes_the_empty_routers_place_too(void **state)
{
    (void)state;
    write_file("in.csv", "id,name\n1,Ada\n");
    terminal_start("mapwright in.csv");
    assert_shows("Ada");
    terminal_keys("<Esc>[asl<Enter><Enter>sqlite:shop.db<Enter>customer<Enter><Enter><Enter>s<Enter>");
    assert_shows("Saved");
    assert_contains(read_file("in.xml"), "table=\"customer\"");
    assert_lacks(read_file("in.xml"), "name=\"route\"");
}

static void what_is_not_recognised_is_asked_for(void **state)
{
    (void)state;
    write_file("in.csv", "id,name,extra\n1,Ida,x\n");
    sqlite_sql("CREATE TABLE dim (nr INTEGER PRIMARY KEY, kunde INTEGER, name TEXT, stand TEXT);"
               "INSERT INTO dim VALUES (7, 1, 'Ada', 'neu')");
    terminal_start("mapwright m.xml");
    assert_shows("The mapping is empty");
    terminal_keys("ascd<Enter><Enter><Enter>in.csv<Enter>sqlite:shop.db<Enter>dim<Enter><Enter>");
    assert_shows("no column takes the key id");
    terminal_keys("kunde<Enter>key, from<Enter>");
    assert_shows("no column tells the current version");
    terminal_keys("stand<Enter>flag<Enter>");
    assert_shows("No column takes extra");
    terminal_keys("<PgUp><Enter>");
    assert_shows("stand of a current version");
    terminal_keys("<Enter>alt<Enter>s<Enter>");
    assert_shows("Saved");
    assert_exits(0, "mapwright run m.xml && mapwright run m.xml");
    assert_string_equal(sqlite_sql("SELECT * FROM dim"), "7,1,Ada,alt;8,1,Ida,neu");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        screen_test(type_2_takes_under_40_keys_and_is_one_step_to_undo),
        screen_test(on_the_source_it_takes_the_empty_routers_place_too),
        screen_test(what_is_not_recognised_is_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
