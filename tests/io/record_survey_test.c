/* Inferring JSON Lines and fixed width from files of many blocks, which several threads share. */
#include "engine/io/formats/fixed_width/ruler.h"
#include "tests/support/test.h"

#define MANY_OBJECTS "seq 60000 | sed 's/.*/{\"id\":&,\"n\":1,\"in\":{\"a\":1}}/'"

static const char *ports_of(const char *file)
{
    assert_exits(0, "mapwright new %s -o m.xml", file);
    return assert_exits(0, "sed -n 's/.*<port name=\"\\([^\"]*\\)\" type=\"\\([a-z]*\\)\".*/\\1:\\2/p' m.xml | xargs")
        .out;
}

static void members_keep_the_order_in_which_they_first_come(void **state)
{
    (void)state;
    assert_exits(0,
                 "for key in z y x; do %s; echo \"{\\\"$key\\\":1,\\\"in\\\":{\\\"$key\\\":\\\"2024-01-02\\\"}}\"; "
                 "done >in.jsonl; "
                 "echo '{\"n\":2.5,\"y\":\"7\"}' >>in.jsonl",
                 MANY_OBJECTS);
    assert_string_equal(
        ports_of("in.jsonl"),
        "id:integer n:decimal in_a:integer in_z:date in_y:date in_x:date z:integer y:string x:integer\n");
}

static void the_first_fault_in_the_file_is_the_one_named(void **state)
{
    (void)state;
    assert_exits(0, "for i in 1 2 3; do %s; printf '{\"id\":\"\\377\"}\\n'; done >in.jsonl", MANY_OBJECTS);
    assert_contains(assert_exits(1, "mapwright new in.jsonl -o m.xml").err, "in.jsonl:60001:");
}

static void a_json_number_has_one_meaning(void **state)
{
    (void)state;
    write_file("in.jsonl", "{\"day\":\"15.01.2024\",\"sum\":1.250,\"big\":1E5,\"p\":3.2e-45}\n");
    assert_string_equal(ports_of("in.jsonl"), "day:date sum:decimal big:decimal p:double\n");
}

static void a_late_line_shapes_the_columns_of_fixed_width(void **state)
{
    (void)state;
    assert_exits(0,
                 "{ seq -f '%%6g  a b    1' 90000; echo '     1  aéb  1.5'; seq -f '%%6g  a b    1' 90000; } >in.txt");
    assert_string_equal(ports_of("in.txt"), "column1:integer column2:string column3:decimal\n");
}

static void fixed_width_doubts_a_point_beside_dotted_dates(void **state)
{
    (void)state;
    write_file("in.txt", "15.01.2024   1.250\n16.01.2024     980\n");
    assert_string_equal(ports_of("in.txt"), "column1:date column2:string\n");
    assert_contains(assert_exits(0, "mapwright new in.txt -o again.xml 2>&1").out, "If these are numbers");
}

static void so_does_the_ruler(void **state)
{
    (void)state;
    mw_ruler ruler = {0};
    const mw_str row = mw_str_of("15.01.2024 1.250");
    ruler.guesser = mw_guesser_new(&ruler.arena, NULL, '\0');
    MW_PUSH(&ruler.arena, &ruler.rows, &row);
    MW_PUSH(&ruler.arena, &ruler.columns, mw_ruler_new_column(&ruler, row.size));
    mw_ruler_toggle_break(&ruler, strlen("15.01.2024"));
    assert_int_equal(ruler.columns.items[0].type.type, MW_DATE);
    assert_int_equal(ruler.columns.items[1].type.type, MW_STRING);
    assert_contains(ruler.columns.items[1].type.doubt->text, "If these are numbers");
    mw_arena_free(&ruler.arena);
}

static void two_ports_of_one_name_are_found_among_many(void **state)
{
    (void)state;
    assert_exits(
        0, "{ echo \"<mapping format='1' name='m'><source name='in' file='in.jsonl' format='json-lines'>\"; "
           "seq -f \"<port name='p%%g' type='string'/>\" 300; "
           "echo \"<port name='P299' type='string'/><port name='p2' type='string'/></source></mapping>\"; } >m.xml");
    assert_string_equal(shell("mapwright validate m.xml 2>&1 | grep -c 'two ports are named'").out, "2\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(members_keep_the_order_in_which_they_first_come),
        folder_test(the_first_fault_in_the_file_is_the_one_named),
        folder_test(a_json_number_has_one_meaning),
        folder_test(a_late_line_shapes_the_columns_of_fixed_width),
        folder_test(fixed_width_doubts_a_point_beside_dotted_dates),
        cmocka_unit_test(so_does_the_ruler),
        folder_test(two_ports_of_one_name_are_found_among_many),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
