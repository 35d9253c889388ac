/* Finding how a source's columns have changed, and mending the mapping. */
#include "engine/io/infer/column_changes.h"
#include "engine/model/check/check.h"
#include "tests/support/editing.h"
#include "tests/support/random_mapping.h"
#include "tests/support/small_mapping.h"

#define PORTS PORT("id", "integer") PORT("name", "string") PORT("salary", "decimal")
#define P(name) "<port name='" name "'/>"
#define LIST(link, ports) "<input from='" link "'>" ports "</input>"

/* As "-lost lost>successor +unread". With `mends`, it goes on from the mended mapping, in which every unread column
 * has a port. */
static const char *changes_of(editing *edit, const char *name, bool mends)
{
    mw_arena arena = {0};
    const mw_node *source = mw_plan_node(edit->plan, name);
    mw_column_changes changes = {0};
    assert_int_equal(mw_find_column_changes(edit->plan->document, source->element,
                                            &(mw_inference){.rows = 2, .arena = &arena}, &changes, &edit->error),
                     MW_OK);
    const char *text = "";
    mw_elements added = {0};
    MW_EACH (lost, &changes.lost) {
        const char *port = mw_name(mw_document_find(edit->copy, lost->port));
        text = lost->successor ? text_of("%s%s>%s ", text, port, mw_column_title(lost->successor))
                               : text_of("%s-%s ", text, port);
    }
    MW_EACH (column, &changes.unread)
        if (!strstr(text, text_of(">%s ", mw_column_title(*column)))) {
            MW_PUSH(&arena, &added, *column);
            text = text_of("%s+%s ", text, mw_column_title(*column));
        }
    if (mends) {
        mw_mend_columns(edit->copy, source, &changes.lost, &added);
        text = edit_next(edit);
    }
    if (changes.inferred)
        mw_document_release(changes.inferred);
    mw_arena_free(&arena);
    return text;
}

static const char *found_in(const char *source, const char *file, const char *data)
{
    write_file(file, data);
    editing edit = edit_start(source);
    const char *text = changes_of(&edit, "s", false);
    edit_end(&edit);
    return text;
}

static void a_rename_is_guessed_by_name_or_by_place_and_type(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"salary,id,NAME\n1.5,1,a\n", ""},
        {"id,name,salary,city\n1,a,1.5,x\n", "+city "},
        {"id,salary\n1,1.5\n", "-name "},
        {"id,name,pay\n1,a,1.5\n", "salary>pay "},
        {"id,name,city\n1,a,x\n", "-salary +city "},
        {"id,salary,city\n1,1.5,x\n", "-name +city "},
        {"base salary,id,name\n1.5,1,a\n", "salary>base salary "},
        {"id,who,pay\n1,a,1.5\n", "name>who salary>pay "},
        {"Staff\n\nid;name;pay\n1;a;1\n2;b;2\n", "salary>pay "},
        {"x,y,z\n1,a,1.5\n", ""},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        assert_string_equal(found_in(SOURCE(PORTS), "s.csv", cases[i][0]), cases[i][1]);
    assert_string_equal(found_in(SOURCE(P("id") "<port name='x' optional='true'/>"), "s.csv", "id\n1\n"), "");
    assert_string_equal(found_in("<source name='s' file='s.csv' header='false'>" PORTS "</source>", "s.csv", "1,2\n"),
                        "");
}

static void a_member_is_lost_only_if_no_row_has_it(void **state)
{
    (void)state;
    const char *source =
        "<source name='s' file='s.jsonl' format='json-lines'>" P("id") P("late") P("whole") "</source>";
    const char *rows = "{\"id\":1,\"whole\":{\"a\":1}}\n{\"id\":2}\n{\"id\":3}\n";
    assert_string_equal(found_in(source, "s.jsonl", text_of("%s{\"late\":1}\n", rows)), "");
    assert_string_equal(found_in(source, "s.jsonl", rows), "-late ");
    write_file("s.jsonl", text_of("%s{\"later\":1}\n", rows));
    editing edit = edit_start(text_of("%s" TO("t", "s"), source));
    const char *xml = changes_of(&edit, "s", true);
    assert_contains(xml, "<port name='late' path='later'/>");
    assert_contains(xml, FROM("s") "</target>");
    edit_end(&edit);
}

static void no_target_changes_for_a_renamed_or_added_column(void **state)
{
    (void)state;
    write_file("s.csv", "id,city,name,pay\n1,x,a,1.5\n");
    editing edit = edit_start(SOURCE(PORTS) TO("all", "s") "<target name='few' file='few.csv'>" FROM("s") P("id")
                                  P("city") "</target>");
    must_run(changes_of(&edit, "s", true));
    assert_file("all.csv", "id,name,salary\n1,a,1.5\n");
    assert_file("few.csv", "id,city\n1,\n");
    assert_string_equal(changes_of(&edit, "s", false), "");
    edit_end(&edit);
}

static void a_cleaned_column_keeps_its_heading_too(void **state)
{
    (void)state;
    write_file("s.csv", "id,names,salary\n1,a,1.5\n");
    editing edit = edit_start(SOURCE(PORTS) "<expression name='e'>" FROM(
        "s") "<output name='name' in-place='true'>UPPER(name)</output></expression>" TO("all", "e"));
    must_run(changes_of(&edit, "s", true));
    assert_file("all.csv", "id,name,salary\n1,A,1.5\n");
    edit_end(&edit);
}

static void a_dropped_port_goes_with_its_links_and_leaves_its_uses_as_errors(void **state)
{
    (void)state;
    write_file("s.csv", "id,salary\n1,1.5\n");
    editing edit =
        edit_start(SOURCE(PORTS) "<filter name='f'>" LIST("s", P("id") "<port name='who' from='name'/>") CONDITION(
            "id") "</filter>"
                  "<target name='t' file='t.csv'>" LIST("f", P("id") P("who")) P("who")
                       P("id") "</target>"
                               "<expression name='e'>" FROM("s") OUTPUT("loud", "UPPER(name)") "</expression>" TO(
                                   "e", "e") "<sorter name='d' distinct='true'>" FROM("s") "</sorter>" TO("d", "d"));
    const char *xml = changes_of(&edit, "s", true);
    assert_contains(xml, LIST("s", P("id")) CONDITION("id"));
    assert_contains(xml, LIST("f", P("id")) P("who") P("id"));
    assert_contains(xml, "UPPER(name)");
    assert_int_equal(edit.plan->diags.errors, 2);
    assert_contains(edit_errors(&edit), "e.loud");
    assert_contains(edit_errors(&edit), "d.name: s has no port named \"name\"");
    edit_end(&edit);
}

/* Each column that `after` has is as it was, or else held only the dropped port's values and now holds none. */
static void assert_columns_stay(const char *before, const char *after, const char *dropped, const mw_document *mended)
{
    mw_arena arena = {0};
    MW_VEC(mw_strings) tables[2] = {0};
    for (size_t i = 0; i < 2; i++)
        for (char *rest = mw_strdup(&arena, i ? after : before), *line; (line = strsep(&rest, "\n")) && rest;) {
            mw_strings fields = {0};
            for (char *field; (field = strsep(&line, ","));)
                MW_PUSH(&arena, &fields, field);
            MW_PUSH(&arena, &tables[i], fields);
        }
    bool stays = tables[0].items && tables[1].items && tables[0].count == tables[1].count;
    for (size_t old = 0, now = 0; stays && old < tables[0].items[0].count; old++) {
        bool is_kept =
            now < tables[1].items[0].count && strcmp(tables[0].items[0].items[old], tables[1].items[0].items[now]) == 0;
        for (size_t row = 1; row < tables[0].count; row++) {
            const char *was = tables[0].items[row].items[old], *is = is_kept ? tables[1].items[row].items[now] : "";
            stays &= strcmp(was, is) == 0 || (!*is && strncmp(was, dropped, MW_MIN(strlen(was), strlen(dropped))) == 0);
        }
        now += is_kept;
        stays &= old + 1 < tables[0].items[0].count || now == tables[1].items[0].count;
    }
    if (!stays)
        fail_msg("%s\n%s\n%s", xml_of(mended), before, after);
    mw_arena_free(&arena);
}

/* Returns whether the mapping is still valid. */
static bool mend_random_mapping(uint64_t seed)
{
    enum { TARGETS = 4 };
    random_mapping_write_files();
    mw_document *document = random_mapping(&seed), *copy = mw_document_copy(document);
    random_mapping_run(document);
    const char *before[TARGETS];
    for (size_t i = 0; i < TARGETS; i++)
        before[i] = read_file(text_of("t%zu.csv", i));
    mw_plan *plan = mw_check(document, NULL, MW_TO_VALIDATE);
    const mw_node *source = mw_plan_node(plan, "s0");

    /* The column b is renamed, c is read a second time as a new column, and a may be dropped. */
    mw_document *inferred = document_of("<mapping format='1'><source name='s0'>"
                                        "<port name='x' column='new b'/>"
                                        "<port name='a2' column='c'/></source></mapping>");
    mw_element **columns = mw_child(inferred->root, "source")->children.items;
    write_file("s0.csv", text_of("k,a,new b,c%s", strchr(read_file("s0.csv"), '\n')));
    mw_lost_column lost[] = {{.port = source->own_ports.items[1]->element->id},
                             {.port = source->own_ports.items[2]->element->id, .successor = columns[0]}};
    bool drops = seed % 2;
    mw_mend_columns(copy, source, &(mw_lost_columns){.items = lost + !drops, .count = 1 + drops},
                    &(mw_elements){.items = columns + 1, .count = 1});
    mw_plan *mended = mw_check(copy, NULL, MW_TO_VALIDATE);
    bool is_valid = !mended->diags.errors;
    if (is_valid || !drops)
        random_mapping_run(copy);
    for (size_t i = 0; is_valid && i < TARGETS; i++)
        if (drops)
            assert_columns_stay(before[i], read_file(text_of("t%zu.csv", i)), "s0.a:", copy);
        else
            assert_string_equal(before[i], read_file(text_of("t%zu.csv", i)));
    mw_plan_free(mended);
    mw_plan_free(plan);
    mw_document_release(inferred);
    mw_document_release(copy);
    mw_document_release(document);
    return is_valid && drops;
}

static void mending_never_changes_rows_or_other_columns_unseen(void **state)
{
    (void)state;
    size_t valid_drops = 0;
    for (uint64_t seed = 1; seed <= 60; seed++)
        valid_drops += mend_random_mapping(seed);
    assert_true(valid_drops > 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_rename_is_guessed_by_name_or_by_place_and_type),
        folder_test(a_member_is_lost_only_if_no_row_has_it),
        folder_test(no_target_changes_for_a_renamed_or_added_column),
        folder_test(a_cleaned_column_keeps_its_heading_too),
        folder_test(a_dropped_port_goes_with_its_links_and_leaves_its_uses_as_errors),
        folder_test(mending_never_changes_rows_or_other_columns_unseen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
