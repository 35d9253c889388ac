/* Saved state and histories belong to one mapping file. */
#include "engine/model/state/location.h"
#include "tests/support/test.h"

#define SOURCE "<source name='in' file='in.csv'><port name='v' type='integer'/></source>"
#define NUMBERED                                                                                                       \
    SOURCE "<sequence name='ids'/><target name='t' file='out.csv' header='false'><input from='ids'/>"                  \
           "<input from='in'><port name='v' pass='false'/></input></target>"
#define TOTALLED                                                                                                       \
    SOURCE "<aggregator name='a' incremental='totals'><input from='in'><port name='v' pass='false'/></input>"          \
           "<output name='total'>SUM(v)</output></aggregator>"                                                         \
           "<target name='t' file='out.csv' header='false'><input from='a'/></target>"

static void write_mapping(const char *path, const char *attributes, const char *nodes)
{
    write_file("in.csv", "v\n7\n");
    write_file(path, text_of("<mapping format='1' %s>%s</mapping>", attributes, nodes));
}

/* Gives what the run said. */
static const char *assert_gives(const char *arguments, const char *number)
{
    const char *said = assert_exits(0, "mapwright run %s", arguments).err;
    assert_string_equal(read_file("out.csv"), text_of("%s\n", number));
    return said;
}

static void start_numbering(const char *attributes)
{
    write_mapping("m.xml", attributes, NUMBERED);
    assert_gives("m.xml", "1");
    assert_gives("m.xml", "2");
}

static void another_mapping_under_a_moved_ones_file_name_takes_nothing(void **state)
{
    (void)state;
    start_numbering("name='m'");
    assert_exits(0, "mv m.xml east.xml");
    write_mapping("m.xml", "name='west'", NUMBERED);
    assert_contains(assert_exits(1, "mapwright run m.xml").err, "which is now east.xml");
    assert_exits(0, "sed -i 's/^owner m.xml/owner east.xml/' m.state");
    assert_gives("m.xml", "1");
    assert_gives("east.xml", "3");
}

static void a_copy_neither_uses_nor_resets_the_state(void **state)
{
    (void)state;
    start_numbering("name='m'");
    const char *saved = read_file("m.state");
    assert_string_equal(saved, "mapwright state 2\nowner m.xml\nmapping m\nsequence ids=3\nend\n");
    const char *said = assert_exits(1, "cp m.xml west.xml && mapwright run west.xml").err;
    assert_contains(said, "m.state belongs to m.xml");
    assert_contains(said, "--reset");
    assert_contains(shell("mapwright validate west.xml 2>&1").out, "m.state belongs to m.xml");
    assert_exits(0, "mapwright preview west.xml && mapwright diff m.xml west.xml");
    assert_gives("west.xml --reset", "1");
    assert_gives("west.xml", "2");
    assert_contains(read_file("west.xml.state"), "owner west.xml\n");
    assert_string_equal(read_file("m.state"), saved);
    assert_gives("m.xml", "3");
}

static void diff_of_a_copy_goes_on_from_the_originals_state(void **state)
{
    (void)state;
    start_numbering("name='m'");
    assert_exits(0, "sed \"s/name='ids'/& start='3'/\" m.xml >new.xml && mapwright diff m.xml new.xml");
}

static void a_mapping_that_keeps_nothing_is_not_bothered(void **state)
{
    (void)state;
    start_numbering("name='m'");
    write_mapping("plain.xml", "name='m'",
                  SOURCE "<target name='t' file='out.csv' header='false'><input from='in'/></target>");
    assert_gives("plain.xml --reset", "7");
    assert_gives("m.xml", "3");
    write_file("m.state", "damaged");
    assert_gives("plain.xml", "7");
}

static void a_folder_can_be_moved_or_copied(void **state)
{
    (void)state;
    start_numbering("name='m'");
    assert_lacks(assert_exits(0, "mkdir a && cp m.* in.csv a && mapwright run a/m.xml").err, "state");
    assert_string_equal(read_file("a/out.csv"), "3\n");
    assert_gives("\"$PWD/a/../m.xml\"", "3");
}

static void a_link_is_the_same_mapping(void **state)
{
    (void)state;
    start_numbering("");
    assert_exits(0, "ln -s m.xml current.xml");
    assert_gives("current.xml", "3");
    assert_gives("m.xml", "4");
    assert_string_equal(shell("ls *.state").out, "m.state\n");
}

static void a_moved_mapping_adopts_its_state(void **state)
{
    (void)state;
    start_numbering("name='m'");
    assert_exits(0, "mv m.xml v2.xml && cp v2.xml v3.xml");
    assert_contains(assert_exits(1, "mapwright run v2.xml").err, "could belong to v3.xml as well");
    assert_exits(0, "rm v3.xml");
    assert_contains(assert_gives("v2.xml", "3"), "m.xml is gone, so v2.xml took over its saved state");
    assert_lacks(assert_gives("v2.xml", "4"), "gone");

    assert_exits(0, "cp v2.xml west.xml && mapwright run west.xml --reset && mv west.xml east.xml");
    assert_contains(assert_gives("east.xml", "2"), "west.xml is gone");
    assert_string_equal(shell("ls *.state").out, "east.xml.state\nm.state\n");
}

static void state_follows_an_edited_name(void **state)
{
    (void)state;
    start_numbering("name='m'");
    write_mapping("m.xml", "name='orders'", NUMBERED);
    assert_contains(assert_gives("m.xml", "3"), "moved from m.state to orders.state");
    assert_string_equal(shell("ls *.state").out, "orders.state\n");
}

static void a_renamed_file_with_no_name_does_not_start_afresh_unasked(void **state)
{
    (void)state;
    start_numbering("");
    assert_contains(assert_exits(1, "mv m.xml v2.xml && mapwright run v2.xml").err, "rename it to v2.state");
    assert_exits(0, "mv m.state v2.state");
    assert_gives("v2.xml", "3");
}

static void a_sequence_renamed_by_hand_does_not_start_afresh_unasked(void **state)
{
    (void)state;
    start_numbering("");
    assert_contains(assert_exits(1, "sed -i s/ids/keys/g m.xml && mapwright run m.xml").err,
                    "a number for ids, which is gone, and none for keys");
    assert_exits(0, "sed -i s/ids/keys/ m.state");
    assert_gives("m.xml", "3");
}

static void each_mapping_of_an_export_has_its_own_state(void **state)
{
    (void)state;
    write_file("x.xml", "<POWERMART/>");
    mw_arena arena = {0};
    mw_document *first = mw_document_new("a"), *second = mw_document_new("b"), *imported = mw_document_new("a");
    first->export_path = second->export_path = "x.xml";
    first->path = "a_2.xml";
    second->path = "b.xml";
    imported->path = "a.xml";
    write_file("a.state", "mapwright state 2\nowner x.xml\nmapping a\nsequence ids=9\nend\n");
    assert_string_equal(mw_state_find(&arena, first).found, "a.state");
    assert_null(mw_state_find(&arena, second).found);
    assert_null(mw_state_find(&arena, second).refusal);
    assert_contains(mw_state_find(&arena, imported).refusal, "belongs to x.xml");
    mw_document_release(first);
    mw_document_release(second);
    mw_document_release(imported);
    mw_arena_free(&arena);
}

static void format_1_is_adopted_by_the_only_mapping_that_could_own_it(void **state)
{
    (void)state;
    const char *old = read_file(project_path("tests/fixtures/state-1.state"));
    write_file("m.state", old);
    write_mapping("m.xml", "name='m'", NUMBERED);
    assert_contains(assert_exits(1, "cp m.xml west.xml && mapwright run m.xml").err, "could belong to west.xml");
    assert_gives("west.xml --reset", "1");
    assert_string_equal(read_file("m.state"), old);
    assert_gives("m.xml", "240");
    assert_contains(read_file("m.state"), "owner m.xml\nmapping m\nvariable LastId=7934\n");
}

static void an_owner_can_be_written_into_format_1(void **state)
{
    (void)state;
    write_mapping("m.xml", "name='m'", NUMBERED);
    assert_exits(0, "cp m.xml west.xml && sed '1a owner west.xml' '%s' >m.state",
                 project_path("tests/fixtures/state-1.state"));
    assert_gives("west.xml", "240");
    assert_contains(assert_exits(1, "mapwright run m.xml").err, "belongs to west.xml");
}

static void a_history_has_one_owner(void **state)
{
    (void)state;
    write_mapping("m.xml", "", TOTALLED);
    assert_gives("m.xml", "7");
    assert_exits(0, "cp m.xml west.xml && cp totals before && mapwright preview west.xml");
    assert_contains(assert_exits(1, "mapwright run west.xml").err, "the history totals belongs to m.xml");
    assert_exits(1, "mapwright run west.xml --reset");
    assert_exits(0, "cmp totals before && rm m.xml");
    assert_contains(assert_gives("west.xml", "14"), "m.xml is gone");
    assert_exits(0, "mkdir a && cp west.xml in.csv totals a && mapwright run a/west.xml");
    assert_string_equal(read_file("a/out.csv"), "21\n");
}

static void a_history_of_format_1_is_refused_while_two_mappings_name_it(void **state)
{
    (void)state;
    assert_exits(0, "cp '%s'/* . && cp totals.xml copy.xml", project_path("tests/fixtures/history-1"));
    assert_contains(assert_exits(1, "mapwright run copy.xml --reset").err, "could belong to totals.xml");
    assert_exits(0, "rm copy.xml && mapwright run totals.xml && cmp totals.csv expected.csv");
}

static void a_history_of_format_2_opens(void **state)
{
    (void)state;
    assert_exits(0, "cp '%s'/* . && cp totals.xml copy.xml", project_path("tests/fixtures/history-2"));
    assert_exits(0, "! mapwright run copy.xml && mapwright run totals.xml && cmp totals.csv expected.csv");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(another_mapping_under_a_moved_ones_file_name_takes_nothing),
        folder_test(a_copy_neither_uses_nor_resets_the_state),
        folder_test(diff_of_a_copy_goes_on_from_the_originals_state),
        folder_test(a_mapping_that_keeps_nothing_is_not_bothered),
        folder_test(a_folder_can_be_moved_or_copied),
        folder_test(a_link_is_the_same_mapping),
        folder_test(a_moved_mapping_adopts_its_state),
        folder_test(state_follows_an_edited_name),
        folder_test(a_renamed_file_with_no_name_does_not_start_afresh_unasked),
        folder_test(a_sequence_renamed_by_hand_does_not_start_afresh_unasked),
        folder_test(each_mapping_of_an_export_has_its_own_state),
        folder_test(format_1_is_adopted_by_the_only_mapping_that_could_own_it),
        folder_test(an_owner_can_be_written_into_format_1),
        folder_test(a_history_has_one_owner),
        folder_test(a_history_of_format_1_is_refused_while_two_mappings_name_it),
        folder_test(a_history_of_format_2_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
