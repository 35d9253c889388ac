/* The level, place and code of what is wrong with a PowerCenter export, or was changed in it. */
#include "engine/convert/powercenter/powercenter.h"
#include "tests/support/export.h"
#include "tests/support/problems.h"

#define FOLDER(inner) "\n<POWERMART><REPOSITORY NAME='r'><FOLDER NAME='f'>" inner "</FOLDER></REPOSITORY></POWERMART>"
#define IMPORT "mapwright import m.xml -o imported"

static void faults_of_the_file(void **state)
{
    (void)state;
    static const problem_case cases[] = {
        {"error [not-an-export]",
         .xml = "\n<{{orders=>POWERMART}}><REPOSITORY NAME='r'><FOLDER NAME='f'><MAPPING "
                "NAME='m'/></FOLDER></REPOSITORY></{{orders=>POWERMART}}>",
         .command = IMPORT},
        {"error [no-mapping]", .xml = FOLDER("{{=><MAPPING NAME='m'/>}}"), .command = IMPORT},
        {"warning [no-mapping]", .xml = FOLDER("<MAPPING NAME='m'/><SESSION NAME='s' MAPPINGNAME='{{other=>m}}'/>"),
         .command = IMPORT},
        {"note [renamed]", .xml = FOLDER("<MAPPING NAME='{{a/b=>a_b}}'/>"), .command = IMPORT},
        {"error [unknown-mapping]", .xml = FOLDER("<MAPPING NAME='m'/>"),
         .command = "mapwright validate m.xml --mapping {{other=>m | grep -v differs}}"},
    };
    assert_problems(cases);
}

static void write_export(const char *expression)
{
    export_source("s", "Flat File", "K string:9", CSV);
    export_node("e", "Expression", text_of("K string:9" IN "; N integer:10" OUT("%s"), expression), "");
    export_target("t", "Flat File", "N integer:10", CSV);
    export_link("SQ_s", "e", "K");
    export_link("e", "t", "N");
    export_close("MAPPING", "m");
    export_session(ATTRIBUTE("Enable high precision", "YES"));
    export_write("export.xml");
}

/* Each note of the import on a node, as its level, place and code. */
static const char *notes_of(const char *expression)
{
    write_export(expression);
    mw_arena arena = {0};
    mw_diags notes = {.arena = &arena};
    const char *path = "export.xml", *found = "";
    mw_import_files *files = mw_import_read(&(mw_strings){.items = &path, .count = 1}, &notes);
    assert_non_null(files);
    mw_document_release(
        mw_import_convert(files, mw_import_entry_at(files, 0), &(mw_import_options){.path = "m.xml"}, &notes));
    MW_EACH (note, &notes.list)
        if ((*note)->place.path)
            found = text_of("%s%s %s [%s]\n", found, mw_level_name((*note)->level), (*note)->place.path, (*note)->code);
    mw_import_free(files);
    mw_arena_free(&arena);
    return found;
}

static void what_an_import_changes_is_noted(void **state)
{
    (void)state;
    assert_string_equal(notes_of("LENGTH(K)"), "");
    assert_string_equal(notes_of("IIF(K = 1, 1, 0)"), "note e.N [mended]\n");
    assert_string_equal(notes_of("IIF(TRUE, 0, K)"), "warning e.N [differs]\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_of_the_file),
        folder_test(what_an_import_changes_is_noted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
