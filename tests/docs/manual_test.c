/* The manual's examples, links and options are those of the product as it is. */
#include "tests/support/test.h"

#include "engine/base/file.h"
#include "engine/model/check/structure.h"
#include "engine/model/plan/kind.h"
#include "engine/model/xml/xml.h"

#include <glob.h>

/* Calls `check` for each stretch of each page between `opening` and the next of `closing`. */
static void each_excerpt(const char *opening, const char *closing, void (*check)(const char *page, const char *excerpt))
{
    glob_t pages;
    assert_int_equal(glob("{*,docs/*,docs/*/*}.md", GLOB_BRACE, NULL, &pages), 0);
    size_t found = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++)
        for (const char *at = read_file(pages.gl_pathv[i]), *end; (at = strstr(at, opening)); at = end, found++) {
            at += strlen(opening);
            end = strstr(at, closing);
            assert_non_null(end);
            check(pages.gl_pathv[i], text_of("%.*s", (int)(end - at), at));
        }
    globfree(&pages);
    assert_true(found > 0);
}

/* The first fault of the text as a mapping, or NULL. */
static const char *structural_fault(const char *xml)
{
    mw_arena arena = {0};
    mw_diags diags = {.arena = &arena};
    mw_document *document = mw_document_parse(mw_str_of(xml), NULL, &diags);
    if (document)
        mw_check_structure(document->root, &diags);
    const char *fault = diags.list.count ? text_of("%s", diags.list.items[0]->message) : NULL;
    mw_document_release(document);
    mw_arena_free(&arena);
    return fault;
}

/* An example is a mapping, some nodes, or the inside of a node. Data is fenced as text. */
static void check_example(const char *page, const char *xml)
{
    const char *fault =
        structural_fault(strstr(xml, "<mapping") ? xml : text_of("<mapping format='1'>%s</mapping>", xml));
    for (size_t i = 0; fault && mw_kind_at(i); i++) {
        const char *tag = mw_kind_at(i)->schema.tag;
        if (!structural_fault(text_of("<mapping format='1'><%s name='n'>%s</%s></mapping>", tag, xml, tag)))
            return;
    }
    if (fault)
        fail_msg("%s: %s in:\n%s", page, fault, xml);
}

static void xml_examples_fit_the_schemas(void **state)
{
    (void)state;
    each_excerpt("```xml\n", "```", check_example);
}

static void check_link(const char *page, const char *link)
{
    mw_arena arena = {0};
    const char *file = text_of("%.*s", (int)strcspn(link, "#"), link);
    bool is_there =
        strstr(link, "://") || file_exists(mw_path_join(&arena, mw_path_folder(&arena, page), file)) || !file[0];
    mw_arena_free(&arena);
    if (!is_there && !strpbrk(link, " '"))
        fail_msg("%s links to %s, which is not there", page, link);
}

static void check_sample(const char *page, const char *name)
{
    if (!strstr(name, "NAME") && !strstr(name, "/out") && !file_exists(text_of("samples/%s", name)))
        fail_msg("%s names samples/%s, which is not there", page, name);
}

static void links_and_samples_are_there(void **state)
{
    (void)state;
    each_excerpt("](", ")", check_link);
    each_excerpt("`samples/", "`", check_sample);
}

static void every_transformation_has_a_page(void **state)
{
    (void)state;
    for (size_t i = 0; mw_kind_at(i); i++) {
        const mw_kind *kind = mw_kind_at(i);
        /* A mapplet's ends are on its page, and a placeholder is on PowerCenter's. */
        if (kind->role == MW_TRANSFORMATION && !strstr(kind->schema.tag, "mapplet-") &&
            strcmp(kind->schema.tag, "placeholder") != 0)
            assert_contains(read_file("docs/transformations.md"), text_of("(transformations/%s.md)", kind->schema.tag));
    }
}

static void check_command(const char *page, const char *line)
{
    const char *command = text_of("%.*s", (int)strcspn(line, " "), line), *help = NULL;
    size_t size = strcspn(line, "|#'\"");
    for (const char *flag = line; (flag = strstr(flag, " --")) && flag < line + size && flag[3] != ' '; flag++) {
        const char *name = text_of("%.*s", (int)strcspn(flag + 1, " =") + 1, flag);
        help = help ? help : shell("mapwright %s --help", command[0] == '-' ? "" : command).out;
        if (!strstr(help, name))
            fail_msg("%s: mapwright %s has no option%s", page, command, name);
    }
}

static void commands_use_options_that_exist(void **state)
{
    (void)state;
    each_excerpt("\nmapwright ", "\n", check_command);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(xml_examples_fit_the_schemas),
        cmocka_unit_test(links_and_samples_are_there),
        cmocka_unit_test(every_transformation_has_a_page),
        cmocka_unit_test(commands_use_options_that_exist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
