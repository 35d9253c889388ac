/* What `lineage` and `describe` print. */
#include "tests/support/small_mapping.h"

#define ABC SOURCE(PORT("a", "integer") PORT("b", "integer") PORT("c", "integer"))
#define XY "<source name='u' file='u.csv'>" PORT("x", "integer") PORT("y", "string") "</source>"
#define COMPUTE(body) "<expression name='e'>" FROM("s") body "</expression>"
#define CALLED                                                                                                         \
    XY "<lookup name='l' return='y'><input group='table' from='u'/><argument name='k' type='integer'/>" CONDITION(     \
        "x = k") "</lookup>"

static void write_nodes(const char *nodes)
{
    write_file("m.xml", text_of("<mapping format='1'>%s</mapping>", nodes));
}

static const char *lineage(const char *port)
{
    return assert_exits(0, "mapwright lineage m.xml '%s'", port).out;
}

static void values_are_told_from_conditions(void **state)
{
    (void)state;
    write_nodes(ABC COMPUTE(OUTPUT("d", "IIF(b > 0, -- a comment\n a)")) "<filter name='f'>" FROM("e")
                    CONDITION("c = 1") "</filter>" TO("t", "f"));
    assert_string_equal(lineage("t_t.d"), "t_t.d in t.csv\n"
                                          "\nIts value comes from s.a\n"
                                          "- f.d\n  e.d = IIF(b > 0, a)\n  e.a\n  s.a in s.csv\n"
                                          "\nConditions choose its value by s.b\n"
                                          "- e.b (for e.d)\n  s.b in s.csv\n"
                                          "\nConditions choose its rows by s.c\n"
                                          "- f where c = 1\n  f.c\n  e.c\n  s.c in s.csv\n");
    assert_contains(lineage("s.b"), "Its value goes to t_t.b\n");
    assert_contains(lineage("s.b"), "As a condition it chooses the value of t_t.d\n");
    assert_contains(lineage("s.c"), "As a condition it chooses the rows of t_t.a, t_t.b, t_t.c, t_t.d\n"
                                    "- f where c = 1\n  t_t (every column)\n");
}

static void calls_of_one_lookup_do_not_mix(void **state)
{
    (void)state;
    write_nodes(ABC CALLED COMPUTE(OUTPUT("p", ":LKP.l(a)") OUTPUT("q", ":LKP.l(b)")) TO("t", "e"));
    assert_contains(lineage("t_t.p"), "Its value comes from u.y\n");
    assert_contains(lineage("t_t.p"), "Conditions choose its value by s.a, u.x\n");
    assert_contains(lineage("s.b"), "As a condition it chooses the value of t_t.q\n");
    assert_contains(lineage("u.y"), "Its value goes to t_t.p, t_t.q\n");
    assert_contains(lineage("l.k"), "Its value comes from s.a, s.b\n");
}

static void a_group_has_its_own_rows_and_readers(void **state)
{
    (void)state;
    write_nodes(ABC "<router name='r'>" FROM("s") GROUP("g", "b = 1") GROUP("h", "c = 1") "</router>" TO("g", "r.g")
                    TO("rest", "r.DEFAULT"));
    assert_contains(lineage("r.g.a"), "Conditions choose its rows by s.b\n");
    assert_contains(lineage("r.g.a"), "Its value goes to t_g.a\n");
    assert_contains(lineage("r.a"), "Its value goes to t_g.a, t_rest.a\n");
    assert_contains(lineage("t_rest.a"), "Conditions choose its rows by s.b, s.c\n");
}

static void parameters_and_variables_are_followed(void **state)
{
    (void)state;
    write_nodes(
        "<parameter name='Twice' type='expression'>a * 2</parameter>"
        "<parameter name='Rate' type='integer'>2</parameter><parameter name='Last' type='integer'>0</parameter>" ABC
            COMPUTE(OUTPUT("d", "$$Twice * $$Rate") OUTPUT("e", "SETMAXVARIABLE($$Last, b)") OUTPUT("f", "$$Last"))
                TO("t", "e"));
    assert_contains(lineage("t_t.d"), "Its value comes from $$Rate, s.a\n");
    assert_contains(lineage("t_t.d"), "- $$Twice = a * 2\n");
    assert_contains(lineage("$$Rate"), "Its value goes to t_t.d\n");
    assert_contains(lineage("t_t.f"), "Its value comes from $$Last, s.b\n");
}

static void a_mapplet_is_followed_inside(void **state)
{
    (void)state;
    write_file("p.xml", "<mapping format='1'><mapplet-input name='s'>" PORT("a", "integer")
                            PORT("b", "integer") "</mapplet-input>" COMPUTE(OUTPUT(
                                "d", "b + 1")) "<mapplet-output name='o'>" FROM("e") "</mapplet-output></mapping>");
    write_nodes(ABC "<mapplet name='p' file='p.xml'>" FROM("s") "</mapplet>" TO("t", "p.o"));
    assert_contains(lineage("t_t.d"), "Its value comes from s.b\n- p.d\n  p/o.d\n  p/e.d = b + 1\n");
    assert_contains(lineage("p/e.b"), "Its value goes to t_t.b, t_t.d\n");
    assert_contains(assert_exits(0, "mapwright lineage p.xml o.d").out, "Its value comes from s.b\n");
    assert_contains(assert_exits(0, "mapwright describe p.xml").out, "| `d` | decimal | `s.b` |");
}

static void a_database_chooses_rows_by_its_filter_and_keys(void **state)
{
    (void)state;
    write_nodes(
        "<source name='s' connection='sqlite:d.db' table='x' order-by='c'>" PORT("a", "integer") PORT("ab", "integer")
            PORT("c", "integer")
                PORT("k", "integer") "<source-filter>x.AB > 0</source-filter></source>"
                                     "<target name='t' connection='sqlite:d.db' table='y' treat-rows-as='update'>" FROM(
                                         "s") "<port name='k' key='true'/><port name='a'/><port name='z'/></target>");
    assert_contains(lineage("t.a"), "Conditions choose its rows by s.ab, s.c, s.k\n");
    assert_contains(lineage("t.z"), "t.z is fed by nothing\n");
    assert_contains(assert_exits(0, "mapwright describe m.xml").out, "Source filter:\n\n```sql\nx.AB > 0\n```\n");
}

static void a_node_with_errors_is_named_as_a_gap(void **state)
{
    (void)state;
    write_nodes(ABC COMPUTE(OUTPUT("d", "a +")) "<placeholder name='p'>" FROM("e")
                    PORT("z", "string") "</placeholder>" TO("t", "p"));
    outcome got = assert_exits(0, "mapwright lineage m.xml t_t.z");
    assert_contains(got.out, "Its value comes from s.a, s.b, s.c\n");
    assert_contains(got.out, "This may be incomplete, as there are errors in p, e\n");
    assert_contains(got.err, "placeholder");
    got = assert_exits(0, "mapwright describe m.xml");
    assert_contains(got.out, "## Errors");
    assert_contains(got.out, "perhaps more, in `p`");
}

static void json_has_the_ends_and_the_steps(void **state)
{
    (void)state;
    write_nodes(ABC COMPUTE(OUTPUT("d", "a || '\"'")) TO("t", "e"));
    const char *json = assert_exits(0, "mapwright lineage m.xml e.d --format json").out;
    assert_contains(
        json, "\"port\":\"e.d\",\"rule\":\"= a || '\\\"'\",\"upstream\":{\"value\":{\"ends\":[\"s.a\"],"
              "\"steps\":[{\"name\":\"e.a\",\"is\":\"port\",\"kind\":\"expression\",\"rule\":null,\"via\":\"e.d\"}");
    assert_contains(json, "\"downstream\":{\"value\":{\"ends\":[\"t_t.d\"]");
    assert_contains(json, "\"gaps\":[]");
}

static void a_wrong_name_gets_the_nearest(void **state)
{
    (void)state;
    write_nodes(ABC COMPUTE(OUTPUT("total", "a")) TO("t", "e"));
    assert_contains(assert_exits(2, "mapwright lineage m.xml e.totl").err, "did you mean \"total\"?");
    assert_contains(assert_exits(2, "mapwright lineage m.xml t_tt.a").err, "did you mean \"t_t\"?");
    assert_contains(assert_exits(2, "mapwright lineage m.xml e").err, "as in e.PORT");
    assert_contains(assert_exits(2, "mapwright lineage m.xml '$$X'").err, "no parameter named \"X\"");
    assert_exits(1, "mapwright lineage none.xml e.a");
}

static void a_long_chain_needs_no_deep_stack(void **state)
{
    (void)state;
    assert_exits(0,
                 "{ echo \"<mapping format='1'>%s<expression name='e'>%s<variable name='v0'>a</variable>\"; "
                 "seq 15000 | awk '{print \"<variable name=\\\"v\" $1 \"\\\">v\" $1 - 1 \"</variable>\"}'; "
                 "echo \"%s</expression></mapping>\"; } >m.xml",
                 ABC, FROM("s"), OUTPUT("d", "v15000"));
    assert_contains(lineage("e.d"), "Its value comes from s.a\n");
}

static void a_description_has_the_flow_conditions_and_columns(void **state)
{
    (void)state;
    write_nodes("<parameter name='Least' type='integer' description='The floor'>3</parameter>" ABC CALLED COMPUTE(
        OUTPUT("d", ":LKP.l(a)")) "<router name='r'>" FROM("e") GROUP("g", "b > $$Least") "</router>" TO("t", "r.g"));
    const char *page = assert_exits(0, "mapwright describe m.xml -p Least=777").out;
    assert_contains(page, "```mermaid\nflowchart LR\n    n0[(\"s<br>s.csv\")]\n");
    assert_contains(page, "    n2 -.->|\"called\"| n3\n    n3 --> n4\n    n4 -->|\"g\"| n5\n```\n");
    assert_contains(page, "| `Least` | integer | `3` | The floor |\n");
    assert_lacks(page, "777");
    assert_contains(page, "| `r.g` | Router | `where b > $$Least` |");
    assert_contains(page, "Conditions choose its rows by `$$Least`, `s.b`.\n");
    assert_contains(page, "| `a` | integer | `s.a` |  | copied |\n");
    assert_contains(page, "| `d` | string | `u.y` | `s.a`, `u.x` | `e.d = :LKP.l(a)`<br>`l looks up x = k` |\n");
}

static void users_text_stays_text_in_a_description(void **state)
{
    (void)state;
    write_file(
        "m.xml",
        "<mapping format='1' name='# *big*' description='1. &lt;img src=x&gt;&#10;&#10;# [a](http://b) &#x202e;'>"
        "<source name='s' connection='sqlite:d.db' description='- a_b _c_ by ann@x.org and @bob'>"
        "<port name='a' type='string'/><query>select '```'&#10;```</query></source>"
        "<expression name='e'><input from='s'/><output name='d'>a || '`'</output>"
        "<output name='e'>'\\|&lt;b>'</output></expression>"
        "<target name='t' file='a\"]-->b;#.csv'><input from='e'/></target></mapping>");
    const char *page = assert_exits(0, "mapwright describe m.xml").out;
    assert_contains(page, "# \\# \\*big\\*\n\n1\\. &lt;img src=x&gt; \\# \\[a\\](http\\://b) &#92;u202e\n");
    assert_contains(page, "\n\\- a_b \\_c\\_ by `ann@x.org` and `@bob`\n");
    assert_contains(page, "\"t<br>a#34;#93;--#62;b#59;#35;.csv\"");
    assert_contains(page, "````sql\nselect '```'\n```\n````\n");
    assert_contains(page, "| `` e.d = a \\|\\| '`' `` |\n");
    assert_contains(page, "| e.e = '&#92;\\|&lt;b&gt;' |\n");
}

static void no_password_shows(void **state)
{
    (void)state;
    write_nodes("<parameter name='DbPassword' description='was pwd=tiger'>tiger</parameter>"
                "<parameter name='ApiToken' type='expression'>'tiger'</parameter>"
                "<source name='s' connection='sqlite:d.db' table='t' description='or postgresql://ann:tiger@db/x'>"
                "<port name='a' type='string'/><source-filter>key = 5 AND pwd = 'tiger''s'</source-filter>"
                "<pre-sql>SELECT link('host=h password=tiger') -- it's scott/tiger@db</pre-sql></source>"
                "<expression name='e'><input from='s'/>"
                "<output name='d'>'https://ann:tiger@h/' || 'token=' || $$ApiToken</output></expression>"
                "<target name='t' file='https://ann:tiger@h/t.csv'><input from='e'/></target>");
    const char *page = assert_exits(0, "mapwright describe m.xml").out;
    assert_lacks(page, "tiger");
    assert_contains(page, "\nkey = 5 AND pwd = '***'\n");
    assert_contains(lineage("e.d"), "e.d = 'https://ann:***@h/' || 'token=' || $$ApiToken\n");
    assert_contains(lineage("e.d"), "$$ApiToken = ***\n");
}

static void a_parameter_is_followed_into_sql_and_paths(void **state)
{
    (void)state;
    write_nodes("<parameter name='Since' type='integer'>3</parameter><parameter name='Folder'>out</parameter>"
                "<source name='s' connection='sqlite:d.db'><query>SELECT a FROM t WHERE day > $$Since</query>"
                "<port name='a' type='integer'/></source>"
                "<target name='t' file='${Folder}/t.csv'><input from='s'/></target>");
    assert_contains(lineage("$$Since"), "chooses the rows of t.a\n- s has a parameter in its query\n");
    assert_contains(lineage("$$Folder"), "chooses the rows of t.a\n- t has a parameter in its file\n");
    assert_contains(lineage("t.a"), "Conditions choose its rows by $$Since\n");
}

static void an_outer_join_chooses_whether_the_other_side_is_null(void **state)
{
    (void)state;
    const char *const types[] = {"normal", "master-outer", "detail-outer", "full-outer"};
    const char *chosen = "Conditions choose its value by s.a, u.x\n";
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        write_nodes(text_of(ABC XY "<joiner name='j' type='%s'><input group='master' from='u'/>"
                                   "<input group='detail' from='s'/><condition>x = a</condition></joiner>" TO("t", "j"),
                            types[i]));
        assert_int_equal(strstr(lineage("t_t.y"), chosen) != NULL, i == 1 || i == 3);
        assert_int_equal(strstr(lineage("t_t.b"), chosen) != NULL, i == 2 || i == 3);
    }
}

static void a_sorters_rule_has_its_direction(void **state)
{
    (void)state;
    write_nodes(ABC "<sorter name='o'><input from='s'/><key port='a' order='descending'/><key port='b'/></sorter>");
    assert_contains(lineage("o.c"), "- o sorts by a descending, b\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(values_are_told_from_conditions),
        folder_test(calls_of_one_lookup_do_not_mix),
        folder_test(a_group_has_its_own_rows_and_readers),
        folder_test(parameters_and_variables_are_followed),
        folder_test(a_mapplet_is_followed_inside),
        folder_test(a_database_chooses_rows_by_its_filter_and_keys),
        folder_test(a_node_with_errors_is_named_as_a_gap),
        folder_test(json_has_the_ends_and_the_steps),
        folder_test(a_wrong_name_gets_the_nearest),
        folder_test(a_long_chain_needs_no_deep_stack),
        folder_test(a_description_has_the_flow_conditions_and_columns),
        folder_test(users_text_stays_text_in_a_description),
        folder_test(no_password_shows),
        folder_test(a_sorters_rule_has_its_direction),
        folder_test(a_parameter_is_followed_into_sql_and_paths),
        folder_test(an_outer_join_chooses_whether_the_other_side_is_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
