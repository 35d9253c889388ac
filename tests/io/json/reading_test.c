/* JSON documents as sources, through the program. */
#include "tests/support/file_mapping.h"

#define JSON "format='json'"
#define AT(path) JSON " row-path=\"" path "\""
#define PORT(name, path) "<port name='" name "' path=\"" path "\"/>"
#define ORDERS                                                                                                         \
    "{\"page\":2,\"orders\":[{\"id\":1,\"lines\":[{\"sku\":\"a\"},{\"sku\":\"b\"}]},{\"id\":7},"                       \
    "{\"lines\":[{\"sku\":\"c\"}],\"id\":2}],\"meta\":{\"more\":false},\"tags\":[5]}"

static const char *rows_of(const char *source, const char *ports, const char *data, int status)
{
    write_copy(source, ports, "header='false' null='-'", "");
    return copy_of(data, status);
}

static void row_paths_are_read_as_people_type_them(void **state)
{
    (void)state;
    static const char *const paths[] = {"orders[*].lines[*]", "$.orders[*].lines", "orders.lines", ".orders[].lines[]",
                                        "$['orders'][*]['lines'].*"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        assert_string_equal(rows_of(text_of(AT("%s"), paths[i]), "<port name='sku'/>", ORDERS, 0), "a\nb\nc\n");
    assert_string_equal(rows_of(AT("orders[2].lines"), "<port name='sku'/>", ORDERS, 0), "c\n");
    assert_string_equal(rows_of(AT("meta"), "<port name='more'/>", ORDERS, 0), "false\n");
    assert_string_equal(rows_of(AT("['a.b']"), PORT("v", "$"), "{\"a.b\":[1,null,\"x\"]}", 0), "1\n-\nx\n");
    assert_string_equal(rows_of(AT("[*]"), PORT("v", "[1]"), "[[1,2],[3]]", 0), "2\n-\n");
    assert_string_equal(rows_of(JSON, "<port name='a'/>", "{\n\"a\": [1,\n 2]\n}{\"a\":3}\n{}", 0),
                        "\"[1,2]\"\n3\n-\n");
    assert_string_equal(rows_of(AT("*.*"), PORT("o", "../key()") PORT("k", "key()") PORT("v", "."),
                                "{\"x\":{\"a\":1,\"b\":2},\"y\":{\"c\":3}}", 0),
                        "x,a,1\nx,b,2\ny,c,3\n");
}

static void ports_read_ancestors_before_and_after(void **state)
{
    (void)state;
    assert_string_equal(rows_of(AT("orders[*].lines[*]"),
                                PORT("id", "../id") PORT("page", "../../page") PORT("more", "/meta.more") PORT(
                                    "tags", "/tags") PORT("none", "../none") PORT("sku", "/orders[*].lines[*].sku"),
                                ORDERS, 0),
                        "1,2,false,[5],-,a\n1,2,false,[5],-,b\n2,2,false,[5],-,c\n");
    assert_string_equal(rows_of(AT("[1]"), PORT("p", "/[0].page") "<port name='a'/>", "[{\"page\":4},[{\"a\":1}]]", 0),
                        "4,1\n");
    assert_contains(rows_of(AT("r"), PORT("p", "../p"), "{\"p\":1,\"r\":[1],\"p\":2}", 1), "p stands twice");
    assert_string_equal(rows_of(AT("r"), PORT("p", "../p.q"), "{\"r\":[1],\"p\":2}{\"r\":[1],\"p\":{\"q\":3}}", 3),
                        "3\n");
    assert_contains(read_file("m.rejects.csv"), "p is not an object");
}

static void many_rows_wait_on_disk_for_a_later_value(void **state)
{
    (void)state;
    write_copy(AT("data"), "<port name='n'/>" PORT("page", "../page"), "header='false'", "");
    assert_exits(0, "{ printf '{\"data\":['; seq -s, -f '{\"n\":%%.0f}' 200000; echo '],\"page\":2}'; } >in.csv");
    assert_exits(0, "mapwright run m.xml --source in=- --threads 3 <in.csv && seq -f '%%.0f,2' 200000 | cmp - out.csv");
    assert_contains(assert_exits(1, "TMPDIR=/no/such mapwright run m.xml").err, "cannot spill");
}

static void a_path_that_cannot_be_read_is_refused(void **state)
{
    (void)state;
    static const char *const faults[][3] = {{"a[", "x", "is not a path"},
                                            {"a[*]", "../../x", "leads out of the document"},
                                            {"a[*]", "b[*].c", "finds many values"},
                                            {"a[*]", "..", "holds the rows"},
                                            {"a", "../a", "holds the rows"},
                                            {"a[*]", "../a[0].x", "holds the rows"},
                                            {"[*]", "key()", "has no key"}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        write_copy(text_of(AT("%s"), faults[i][0]), text_of(PORT("p", "%s"), faults[i][1]), "", "");
        outcome got = shell("mapwright validate m.xml 2>&1");
        assert_int_not_equal(got.status, 0);
        assert_contains(got.out, faults[i][2]);
    }
}

static void a_row_path_that_finds_nothing_says_so(void **state)
{
    (void)state;
    const char *ports = "<port name='sku'/>";
    assert_contains(rows_of(AT("order[*]"), ports, ORDERS, 1), "the member \"order\"; the first has page, orders");
    assert_contains(rows_of(AT("orders[*].line"), ports, ORDERS, 1), "the member \"line\"");
    assert_contains(rows_of(AT("meta[*]"), ports, ORDERS, 1), "meta at column 112 is an object");
    assert_contains(rows_of(AT("orders[*].id[*]"), ports, ORDERS, 1), "orders[0].id at column 27 is a number");
    assert_string_equal(rows_of(AT("orders[*].lines"), ports, "{\"orders\":[]}", 0), "");
    write_file("in.csv", "{\"orders\":null}");
    assert_contains(assert_exits(0, "mapwright run m.xml").err, "orders is missing or null in 1 place");
}

static void damage_anywhere_fails_the_run_with_its_place(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"{\"r\":[{\"id\":1},]}",
         ":1: the JSON is damaged at column 16: a value is due, not ]; JSON allows no trailing"},
        {"{\"r\":[{\"id\":1,\n \"é\":[1,]}]}",
         ":2: the JSON is damaged at column 9: a value is due, not ]; JSON allows"},
        {"{\"r\":[{\"id\":1,\"id\":2,\"x\":01}]}", "damaged at column 27"},
        {"{\"x\":{\"y\":tru},\"r\":[]}", "column 14: the rest of true is due"},
        {"{\"r\":[]} // end", "JSON has no comments"},
        {"{\"r\":[]}\n[]", ":2: the JSON is damaged at column 1: the end of the document is due"},
        {"{\"r\":[{\"id\":\"a},{\"id\":\"b},7,x],\"p\":1}", "column 19: a comma or } is due"},
        {"{\"r\":[{\"id\":1},\n{\"id\":", ":2: the JSON is cut short: it ends at column 7"},
        {"{\"r\":[{\"id\":1}]", "cut short"},
        {"{\"x\":\"\xff\",\"r\":[]}", ":1: byte 0xFF"},
        {"{\"r\":[{\n\"x\":\"\xff\"}]}", ":2: byte 0xFF"},
        {"", "cut short"},
    };
    for (size_t i = 0; i < 2 * sizeof faults / sizeof *faults; i++) {
        write_file("out.csv", "old");
        const char *ports = i % 2 ? "<port name='id'/>" : "<port name='id'/>" PORT("p", "../p");
        assert_contains(rows_of(AT("r"), ports, faults[i / 2][0], 1), faults[i / 2][1]);
        assert_string_equal(read_file("out.csv"), "old");
    }
}

static void input_past_a_limit_is_refused(void **state)
{
    (void)state;
    write_copy(AT("r"), "<port name='id'/>", "", "");
    static const char *const starts[] = {"{\"r\":[", "{\"x\":"};
    for (size_t i = 0; i < 2; i++)
        assert_contains(assert_exits(1,
                                     "{ echo '%s'; printf '%%0300d' 0 | tr 0 [; } | mapwright run m.xml --source in=-",
                                     starts[i])
                            .err,
                        "limit of 200");
    assert_contains(
        assert_exits(1, "{ printf '{\"r\":[{\"id\":\"'; tr '\\0' a </dev/zero; } | mapwright run m.xml --source in=-")
            .err,
        "the row at column 7 is longer than the limit of 100 MB");
}

static void a_rejected_row_names_its_element(void **state)
{
    (void)state;
    assert_string_equal(rows_of(AT("o[*].l"), "<port name='n' type='integer'/>",
                                "{\"o\":[{\"l\":[]},{\"l\":[{\"n\":1},{\"n\":\"x\"},{\"n\":\"\\ud83d\"}]}]}", 3),
                        "1\n");
    assert_contains(read_file("m.rejects.csv"), "element o[1].l[1] at column 30: n: 'x' is not an integer");
    assert_contains(read_file("m.rejects.csv"), "\"{\"\"n\"\":\"\"x\"\"}\",");
    assert_contains(read_file("m.rejects.csv"), "o[1].l[2] at column 40: a string has half of a surrogate pair");
}

static void several_files_give_their_names(void **state)
{
    (void)state;
    write_copy("file='*.json*' file-name-port='f' " JSON, "<port name='a'/>", "header='false'", "");
    assert_exits(0, "echo '[{\"a\":1}]' | gzip >a.json.gz; echo '[{\"a\":\"é\"}]' | iconv -f UTF-8 -t UTF-16 >b.json");
    assert_string_equal(copy_of("", 0), "1,a.json.gz\né,b.json\n");
}

static void json_lines_pointed_at_an_array_names_the_format(void **state)
{
    (void)state;
    assert_contains(rows_of("format='json-lines'", "<port name='a'/>", "[{\"a\":1}]", 1), "set format=\"json\"");
    assert_contains(rows_of("format='json-lines'", "<port name='a'/>", "[\n{\"a\":1}\n]", 1), "set format=\"json\"");
    assert_string_equal(rows_of("format='json-lines'", PORT("a", "[0].a"), "[{\"a\":1}]", 0), "1\n");
}

/* What `new` says, the mapping that it makes, and the rows that this gives. */
static void a_file_of_another_shape_fails_the_run(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {"{\"n\":1,\"data\":[{\"id\":3}]}", "has n, data; for the rows inside it, set row-path=\"data[*]\""},
        {"[ { \"a\" : { \"b\" : [ {\"id\":3} ] } } ]", "set row-path=\"a.b[*]\""},
        {"{\"x\":{\"id\":3},\"y\":{\"id\":4}}", "set row-path=\"*\""},
        {"[[{\"id\":3}]]", "is an array; for the rows inside it, set row-path=\"[*][*]\""},
        {"{\"error\":\"slow\"}",
         "b.json:1: no row has any of the members that the ports read (id, u.n); this one has error\n"},
        {"[{},\n{\"ID\":1,\"u\":{\"m\":1}}]",
         "b.json:2: no row has any of the members that the ports read (id, u.n); this one has ID, u.m\n"},
        {"null", "b.json:1: the document is only null"},
        {"\"busy\"", "this one is a string"},
    };
    write_copy(JSON " file='?.json'", "<port name='id'/>" PORT("n", "u.n"), "null='-'", "");
    write_file("a.json", "[{\"id\":1}]");
    write_file("c.json", "[{\"id\":2}]");
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        write_file("b.json", files[i][0]);
        assert_contains(assert_exits(1, "mapwright run m.xml").err, files[i][1]);
        assert_false(file_exists("out.csv"));
    }
    static const char *const sound[] = {
        "[]", "[{ }]", "{}", "{\"id\":null}", "{\"u\":null}", "{\"u\":{}}", "[{\"x\":1},{\"id\":1}]"};
    for (size_t i = 0; i < sizeof sound / sizeof *sound; i++) {
        write_file("b.json", sound[i]);
        assert_exits(0, "mapwright run m.xml");
    }
    assert_contains(rows_of(AT("data[*]"), PORT("v", "$"), "null", 1), "only null");
}

static void json_lines_notes_each_file_of_another_shape(void **state)
{
    (void)state;
    write_copy("format='json-lines' file='?.json'", "<port name='id'/>", "null='-'", "");
    write_file("a.json", "{\"x\":1}\n{\"id\":1}\n");
    write_file("b.json", "\n{\"error\":1}\n");
    const char *said = assert_exits(0, "mapwright run m.xml").err;
    assert_contains(said, "b.json:2: no row has any of the members that the ports read (id); this one has error");
    assert_lacks(said, "a.json:");
}

static const char *started(const char *file, const char *data, const char *flags)
{
    write_file(file, data);
    return shell("rm -rf out; mapwright new %s -o m.xml --force %s 2>&1 && cat m.xml; mapwright run m.xml; cat out/*",
                 file, flags)
        .out;
}

static void new_tells_documents_from_lines(void **state)
{
    (void)state;
    static const char *const files[][3] = {
        {"a.json", "{\"a\":1}\n{\"a\":\n{\"a\":3}\n", "format=\"json-lines\""},
        {"a.json", "{\"a\":x}\n{\"a\":3}\n", "format=\"json-lines\""},
        {"a.json", "{\"a\":1}\n{\n\"a\":3}\n", "format=\"json\""},
        {"a.json", "{\"a\":1}{\"a\":3}", "format=\"json\""},
        {"a.json", "{\"d\":[\n{\"a\":1}\n]}", "row-path=\"d[*]\""},
        {"a", " [ {\"a\":1} ]", "format=\"json\""},
        {"a.txt", "[1,2]", "value\n1\n2\n"},
        {"a.dat", "[[1,\"x\"],[2,\"y\"]]", "column1,column2\n1,x\n2,y\n"},
        {"a.json", "{\"a\":{\"x\":1},\"b\":{\"x\":2},\"c\":{\"x\":3}}", "key,x\na,1\nb,2\nc,3\n"},
        {"a.json", "{\"id\":1,\"tags\":[1,2]}", "id,tags\n1,\"[1,2]\"\n"},
        {"a.json", "[{\"a\":1},5]", "a run would reject 1 row"},
        {"a.log", "[1] up\n[2] down\n", "file=\"a.log\""},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        assert_contains(started(files[i][0], files[i][1], ""), files[i][2]);
    assert_lacks(read_file("m.xml"), "json");
}

static void new_finds_the_rows_and_notes_what_it_leaves_out(void **state)
{
    (void)state;
    const char *got = started("a.json", ORDERS, "");
    assert_contains(got, "row-path=\"orders[*]\"");
    assert_contains(got, "page,meta_more,id,lines\n2,false,1,");
    assert_contains(got, "tags is an array beside the rows, and is left out");
    assert_contains(got, "set row-path to orders[*].lines[*]");
    got = started("a.json", ORDERS "\n" ORDERS, "--set row-path=orders.lines");
    assert_contains(got, "page,meta_more,orders_id,sku\n2,false,1,a\n2,false,1,b\n2,false,2,c\n2,");
    assert_contains(got, "orders has no lines in 2 of 6 cases");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(row_paths_are_read_as_people_type_them),
        folder_test(ports_read_ancestors_before_and_after),
        folder_test(many_rows_wait_on_disk_for_a_later_value),
        folder_test(a_path_that_cannot_be_read_is_refused),
        folder_test(a_row_path_that_finds_nothing_says_so),
        folder_test(damage_anywhere_fails_the_run_with_its_place),
        folder_test(input_past_a_limit_is_refused),
        folder_test(a_rejected_row_names_its_element),
        folder_test(several_files_give_their_names),
        folder_test(json_lines_pointed_at_an_array_names_the_format),
        folder_test(a_file_of_another_shape_fails_the_run),
        folder_test(json_lines_notes_each_file_of_another_shape),
        folder_test(new_tells_documents_from_lines),
        folder_test(new_finds_the_rows_and_notes_what_it_leaves_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
