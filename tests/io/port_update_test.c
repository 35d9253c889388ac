/* Inferring ports again keeps what was set by hand. */
#include "engine/io/infer/infer.h"
#include "engine/io/infer/port_update.h"
#include "engine/model/xml/xml.h"
#include "tests/support/test.h"

static mw_document *mapping_of(const char *nodes)
{
    mw_arena arena = {0};
    mw_diags diags = {.arena = &arena};
    mw_document *document = mw_document_parse(mw_str_of(text_of("<mapping>%s</mapping>", nodes)), "m.xml", &diags);
    assert_non_null(document);
    mw_arena_free(&arena);
    return document;
}

/* The ports of the node n. It releases the document. */
static const char *outline(mw_document *document)
{
    const char *text = "";
    MW_EACH_CHILD (port, mw_document_node(document, "n"), "port") {
        text = text_of("%s[%s", text, mw_name(port));
        MW_EACH_PROP (prop, port) {
            const char *key = prop->key, *value = mw_given(port, key);
            if (value && prop->type != MW_PROP_NAME)
                text = strcmp(key, "type") == 0      ? text_of("%s %s", text, value)
                       : strcmp(key, "guessed") == 0 ? text_of("%s?", text)
                                                     : text_of("%s %s=%s", text, key, value);
        }
        text = text_of("%s]", text);
    }
    mw_document_release(document);
    return text;
}

static const char *updated(const char *nodes)
{
    mw_document *document = mapping_of(nodes);
    mw_arena arena = {0};
    mw_error error;
    mw_port_update update = {.arena = &arena, .rows = 2};
    if (mw_update_ports(&update, document, mw_document_node(document, "n"), &error) != MW_OK)
        fail_msg("%s", error.text);
    mw_arena_free(&arena);
    return outline(document);
}

static const char *source(const char *attributes, const char *ports)
{
    return text_of("<source name='n' %s>%s</source>", attributes, ports);
}

static const char *refitted(const char *ports, const char *key, const char *value)
{
    mw_document *before = mapping_of(source("file='in.csv'", ports)), *document = mw_document_copy(before);
    mw_element *node = mw_document_node(document, "n");
    mw_set(document, node, key, value);
    mw_arena arena = {0};
    mw_error error;
    assert_int_equal(mw_refit_ports(&(mw_port_update){.arena = &arena}, before, document, node, &error), MW_OK);
    mw_arena_free(&arena);
    mw_document_release(before);
    return outline(document);
}

static const char *widened(const char *nodes)
{
    mw_document *document = mapping_of(nodes);
    mw_error error;
    size_t count;
    assert_int_equal(mw_widen_ports(document, mw_document_node(document, "n"), NULL, 0, NULL, &count, &error), MW_OK);
    return outline(document);
}

static void only_guesses_change(void **state)
{
    (void)state;
    write_file("in.csv", "first,Acct No,day,pay,n,last\n1,12,13/04/2024,1,x,1\n");
    assert_string_equal(
        updated(source("file='in.csv'", "<port name='last' column='Acct No' precision='9' description='Agreed'/>"
                                        "<port name='gone'/><port name='DAY' type='datetime' format='DD/MM/RRRR'/>"
                                        "<port name='pay' type='decimal' guessed='true'/>"
                                        "<port name='n' type='integer' guessed='true' description='Mine'/>")),
        "[first integer?][last precision=9 column=Acct No description=Agreed][DAY datetime format=DD/MM/RRRR]"
        "[pay decimal?][n string description=Mine][last2 integer? column=last]");
}

static void ports_keep_their_way_of_finding_columns(void **state)
{
    (void)state;
    write_file("in.csv", "1,2,3\n4,5,6\n");
    assert_string_equal(updated(source("file='in.csv' header='false'", "<port name='b' position='2'/>")),
                        "[b position=2][column1 integer? position=1][column3 integer? position=3]");
    write_file("in.txt", "Ada Mwangi  12  x\nLi  Na      34  y\n");
    assert_string_equal(updated(source("file='in.txt' format='fixed-width'", "<port name='name' width='11'/>"
                                                                             "<port name='n' width='5'/>")),
                        "[name width=11][n width=5][column4 string width=1]");
    write_file("in.jsonl", "{\"a\":{\"b\":1},\"c\":[1]}\n{}\n{\"late\":1}\n");
    assert_string_equal(updated(source("file='in.jsonl' format='json-lines'",
                                       "<port name='b' path='a.b'/><port name='one' path='c[0]'/><port name='late'/>"
                                       "<port name='gone'/>")),
                        "[b path=a.b][c string][one path=c[0]][late]");
}

static void a_copybook_gives_the_layout_and_keeps_the_rest(void **state)
{
    (void)state;
    write_file("in.dat", "");
    write_file("r.cpy", "       01 R.\n         05 A PIC X(2).\n         05 B PIC 9(3).\n         05 C PIC X(4).\n");
    assert_string_equal(updated(source("file='in.dat' format='mainframe' copybook='r.cpy'",
                                       "<port name='C' type='integer' picture='9(4)' description='Mine'/>"
                                       "<port name='code' column='B' type='string' picture='9(3)'/>")),
                        "[A string picture=X(2)][code string column=B picture=9(3)]"
                        "[C string picture=X(4) description=Mine]");
}

static void a_target_takes_no_guessed_type(void **state)
{
    (void)state;
    write_file("out.csv", "zip,day,note\n12345,13/04/2024,x\n");
    assert_string_equal(updated("<source name='s' file='in.csv'><port name='zip'/><port name='day' type='date'/>"
                                "</source><target name='n' file='out.csv'><input from='s'/>"
                                "<port name='note' precision='5'/></target>"),
                        "[zip][day format=DD/MM/YYYY][note precision=5]");
}

static void a_setting_changes_only_guesses(void **state)
{
    (void)state;
    write_file("in.csv", "a,b\n1,1\n2,2\n-,-\n");
    assert_string_equal(
        refitted("<port name='a' type='string'/><port name='b' type='string' guessed='true'/>", "null", "-"),
        "[a string][b integer?]");
    write_file("in.csv", "a,b\nx,1\n");
    assert_string_equal(
        refitted("<port name='a' type='string'/><port name='b' type='integer' guessed='true'/>", "header", "false"),
        "[column1 string][column2 string]");
    assert_string_equal(refitted("<port name='a' type='string'/><port name='b' type='integer'/>", "header", "false"),
                        "[a string][b integer]");
}

static void a_number_that_becomes_a_string_leaves_its_padding_behind(void **state)
{
    (void)state;
    write_file("in.txt", "Ada   12       7\nLi    007     07\n");
    assert_string_equal(widened(source("file='in.txt' format='fixed-width'",
                                       "<port name='a' width='4'/><port name='b' type='integer' guessed='true' "
                                       "width='6'/><port name='c' type='integer' guessed='true' width='6'/>")),
                        "[a width=6][b string width=4][c string width=6 align=right]");
}

static void a_sqlite_column_with_no_type_is_a_guess(void **state)
{
    (void)state;
    write_file("m.xml", "<mapping format='1'><source name='n' connection='sqlite:s.db'><port name='v' type='integer' "
                        "guessed='true'/><query>select column1 as v from (values (1), (2), ('00731'))</query></source>"
                        "<target name='t' file='out.csv'><input from='n'/></target></mapping>");
    write_file("s.db", "");
    assert_exits(3, "mapwright run m.xml");
    assert_string_equal(read_file("out.csv"), "v\n1\n2\n");
    const char *query = "<query>select column1 as v from (values (1), (2), ('00731'))</query>";
    assert_string_equal(updated(source("connection='sqlite:s.db'", query)), "[v integer?]");
    assert_string_equal(
        widened(source("connection='sqlite:s.db'", text_of("<port name='v' type='integer' guessed='true'/>%s", query))),
        "[v string]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(only_guesses_change),
        folder_test(ports_keep_their_way_of_finding_columns),
        folder_test(a_copybook_gives_the_layout_and_keeps_the_rest),
        folder_test(a_target_takes_no_guessed_type),
        folder_test(a_setting_changes_only_guesses),
        folder_test(a_number_that_becomes_a_string_leaves_its_padding_behind),
        folder_test(a_sqlite_column_with_no_type_is_a_guess),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
