/* The XSD and the reference follow the schemas, and the samples follow the XSD. */
#include "tests/support/schema_docs.h"

#include "engine/model/xml/tree.h"
#include "tests/support/test.h"

#include <glob.h>
#include <libxml/xmlschemas.h>
#include <stdlib.h>

static const char *generated(void (*write)(mw_buf *out))
{
    mw_buf text = {0};
    write(&text);
    const char *copy = text_of("%s", mw_buf_text(&text));
    mw_buf_free(&text);
    return copy;
}

static void check_is_current(const char *path, const char *text)
{
    const char *update = getenv("MAPWRIGHT_UPDATE_DOCS");
    if (update && strcmp(update, "1") == 0)
        write_file(path, text);
    if (strcmp(read_file(path), text) != 0)
        fail_msg("%s is stale; run MAPWRIGHT_UPDATE_DOCS=1 make test TESTS=schema_docs", path);
}

static void the_generated_pages_are_current(void **state)
{
    (void)state;
    check_is_current("docs/mapping.xsd", generated(write_mapping_xsd));
    check_is_current("docs/reference.md", generated(write_reference));
}

#if LIBXML_VERSION >= 21200
static void note_problem(void *problems, const xmlError *problem)
#else
static void note_problem(void *problems, xmlError *problem)
#endif
{
    *(const char **)problems = text_of("%s%s", *(const char **)problems, problem->message);
}

static const char *misfits(const char *xml)
{
    const char *xsd = generated(write_mapping_xsd), *problems = "";
    xmlSchemaParserCtxt *parser = xmlSchemaNewMemParserCtxt(xsd, (int)strlen(xsd));
    xmlSchemaSetParserStructuredErrors(parser, note_problem, &problems);
    xmlSchema *schema = xmlSchemaParse(parser);
    assert_string_equal(problems, "");
    xmlSchemaValidCtxt *validator = xmlSchemaNewValidCtxt(schema);
    xmlSchemaSetValidStructuredErrors(validator, note_problem, &problems);
    xmlDoc *tree = mw_xml_read(mw_str_of(xml), &(mw_xml_parsing){0});
    assert_non_null(tree);
    xmlSchemaValidateDoc(validator, tree);
    xmlFreeDoc(tree);
    xmlSchemaFreeValidCtxt(validator);
    xmlSchemaFree(schema);
    xmlSchemaFreeParserCtxt(parser);
    return problems;
}

static void every_sample_fits_the_xsd(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(glob("samples/*/*.xml", 0, NULL, &found), 0);
    assert_int_equal(glob("tests/fixtures/mapping-*.xml", GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *xml = read_file(found.gl_pathv[i]);
        const char *problems = strstr(xml, "<mapping ") ? misfits(xml) : ""; /* the others are data */
        if (problems[0])
            fail_msg("%s: %s", found.gl_pathv[i], problems);
    }
    globfree(&found);
}

static void the_xsd_tells_right_from_wrong(void **state)
{
    (void)state;
    assert_string_equal(misfits("<mapping format='1'><router name='東京_é$1'/></mapping>"), "");
    assert_contains(misfits("<mapping format='1'><router name='1st'/></mapping>"), "1st");
    assert_contains(misfits("<mapping format='1'><router name='r' match='some'/></mapping>"), "some");
    assert_contains(misfits("<mapping format='1'><router/></mapping>"), "'name' is required");
    assert_contains(misfits("<mapping format='1'><ruoter/></mapping>"), "ruoter");
    assert_contains(misfits("<mapping format='1' max-errors='-1'/>"), "max-errors");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generated_pages_are_current),
        cmocka_unit_test(every_sample_fits_the_xsd),
        cmocka_unit_test(the_xsd_tells_right_from_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
