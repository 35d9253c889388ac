/* The XML generator and document targets, through real runs. */
#include "tests/support/real_run.h"

#include <libxml/parser.h>

#define NODE(port, path) "<node port='" port "' xpath='" path "'/>"
#define REPEATS(port, path) "<node port='" port "' xpath='" path "' repeats='true'/>"
#define NESTED NODE("a", "/r/p/@a") REPEATS("b", "/r/p/b") NODE("c", "/r/p/c/text()")

/* In in.csv, N is NULL. */
static const char *to_target(const char *attributes, const char *children, const char *target)
{
    return text_of("<source name='in' file='in.csv' header='false' null='N'><port name='a' type='string'/>"
                   "<port name='b' type='string'/><port name='c' type='string'/></source>"
                   "<xml-generator name='x' %s><input from='in'/>%s</xml-generator>"
                   "<target name='t' %s><input from='x'/></target>",
                   attributes, children, target);
}

static const char *generate(const char *attributes, const char *children, const char *rows)
{
    write_file("in.csv", rows);
    shell("rm -f out");
    bool has_columns = strstr(attributes, "passthrough");
    must_run(to_target(attributes, children,
                       has_columns ? "file='out' header='false' quoting='none'"
                                   : "file='out' format='document' append='true'"),
             0);
    return read_file("out");
}

static void shares_elements_between_adjacent_rows(void **state)
{
    (void)state;
    assert_string_equal(generate("", NESTED, "1,x,u\n1,x,u\n1,y,v\n2,z,v\n1,w,u\n"),
                        "<r><p a=\"1\"><b>x</b><b>x</b><c>u</c></p><p a=\"1\"><b>y</b><c>v</c></p>"
                        "<p a=\"2\"><b>z</b><c>v</c></p><p a=\"1\"><b>w</b><c>u</c></p></r>\n");
    assert_string_equal(generate("", NODE("a", "r/p/a") NODE("b", "r/p/@b"), "1,x,\n1,x,\n"),
                        "<r><p b=\"x\"><a>1</a></p><p b=\"x\"><a>1</a></p></r>\n");
    assert_string_equal(generate("", NESTED, ""), "");
}

static void starts_documents_by_mode_passthrough_and_root(void **state)
{
    (void)state;
    const char *rows = "1,x,u\n1,y,v\n2,z,v\n";
    assert_string_equal(generate("mode='single-row' passthrough='a'", NODE("b", "/b"), rows),
                        "<b>x</b>,1\n<b>y</b>,1\n<b>z</b>,2\n");
    assert_string_equal(generate("mode='trigger' trigger='a'", NODE("b", "/r/b"), rows),
                        "<r><b>x</b><b>y</b></r>\n<r><b>z</b></r>\n");
    assert_string_equal(generate("passthrough='c'", NODE("b", "/r/b"), rows),
                        "<r><b>x</b></r>,u\n<r><b>y</b><b>z</b></r>,v\n");
    assert_string_equal(generate("", NODE("a", "/r/@a") REPEATS("b", "/r/b"), rows),
                        "<r a=\"1\"><b>x</b><b>y</b></r>\n<r a=\"2\"><b>z</b></r>\n");
}

static void tells_null_from_empty(void **state)
{
    (void)state;
    const char *rows = "N,N,N\n\"\",,\n1,N,N\n";
    assert_string_equal(generate("", NESTED, rows), "<r><p a=\"\"><b/><c/></p><p a=\"1\"/></r>\n");
    assert_string_equal(generate("empty-strings='omit'", NESTED, rows), "<r><p a=\"1\"/></r>\n");
    assert_string_equal(generate("nulls='empty'", NESTED, rows),
                        "<r><p a=\"\"><b/><b/><c/></p><p a=\"1\"><b/><c/></p></r>\n");
    assert_string_equal(generate("", NESTED, "N,N,N\n"), "<r/>\n");
}

static void writes_predicates_namespaces_and_indentation(void **state)
{
    (void)state;
    assert_string_equal(
        generate("indent='true' declaration='true'",
                 "<namespace prefix='n' uri='urn:a&amp;b'/>" NODE("a", "/n:r/p/t[@k=\"/]\" and @j=\"2\"]")
                     NODE("b", "/n:r/p/t[@k=\"z\"]/@xml:lang") NODE("c", "/n:r/p/t[@j=\"2\"][@k=\"/]\"]/i"),
                 "1,en,u\n"),
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<n:r xmlns:n=\"urn:a&amp;b\">\n  <p>\n"
        "    <t k=\"/]\" j=\"2\">1<i>u</i></t>\n    <t k=\"z\" xml:lang=\"en\"/>\n  </p>\n</n:r>\n");
}

static void refuses_shapes_that_would_be_ill_formed(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "no-nodes"},
        {NODE("a", "/r/1st"), "bad-xpath"},
        {NODE("a", "/r//a"), "bad-xpath"},
        {NODE("a", "/r/a[1]"), "bad-xpath"},
        {NODE("a", "/r/a[@k=\"x]"), "bad-xpath"},
        {NODE("a", "/r/a/@b/c"), "bad-xpath"},
        {NODE("a", "/r/a/@xmlns"), "bad-xpath"},
        {NODE("a", "/r/p:a"), "unknown-prefix"},
        {NODE("z", "/r/a"), "unknown-port"},
        {NODE("a", "/r/a") NODE("b", "/s/a"), "two-roots"},
        {NODE("a", "/r/a") NODE("b", "/r/a/text()"), "duplicate-xpath"},
        {NODE("a", "/r/a[@k=\"1\"]/@k"), "duplicate-xpath"},
        {"<namespace prefix='p' uri='u'/><namespace prefix='q' uri='u'/>" NODE("a", "/r/a/@p:k") NODE("b", "/r/a/@q:k"),
         "duplicate-xpath"},
        {"<namespace prefix='xmlns' uri='u'/>" NODE("a", "/r/a"), "bad-namespace"},
        {NODE("a", "/r/a") NODE("b", "/r/b"), "no-repeating-node"},
        {REPEATS("a", "/r/a") REPEATS("b", "/r/b"), "two-repeating-nodes"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        assert_contains(try_run(to_target("", cases[i][0], "file='out'"), .is_dry = true).said,
                        text_of("[%s]", cases[i][1]));
    assert_contains(try_run(to_target("mode='trigger'", NESTED, "file='out'"), 0).said, "needs a trigger port");
}

static void rejects_only_rows_that_xml_cannot_hold(void **state)
{
    (void)state;
    assert_string_equal(
        generate("mode='trigger' trigger='a'", NODE("b", "/r/b"), "1,x,\n2,\x01,\n2,\xEF\xBF\xBF,\n1,\xEF\xBF\xBD,\n"),
        "<r><b>x</b><b>\xEF\xBF\xBD</b></r>\n");
    assert_contains(read_file("m.rejects.csv"), "b: XML cannot hold the character U+0001");
    assert_contains(read_file("m.rejects.csv"), "U+FFFF");
}

static void random_text_reads_back_unchanged(void **state)
{
    (void)state;
    enum { ROWS = 300 };
    static const char *const pieces[] = {"<", ">", "&", "\"", "'", "]]>", "\r", "\n", "\t", " ", "é", "&amp;", "<!--"};
    const char *texts[ROWS];
    mw_buf csv = {0};
    uint64_t seed = 1;
    for (size_t row = 0; row < ROWS; row++) {
        texts[row] = "";
        mw_buf_add_text(&csv, "a,c,\"");
        for (uint64_t n = 1 + random_below(&seed, 6); n > 0; n--) {
            const char *piece = pieces[random_below(&seed, MW_COUNT(pieces))];
            texts[row] = text_of("%s%s", texts[row], piece);
            mw_buf_add_text(&csv, *piece == '"' ? "\"\"" : piece);
        }
        mw_buf_add_text(&csv, "\"\n");
    }
    write_file("in.csv", mw_buf_text(&csv));
    mw_buf_free(&csv);
    must_run(to_target("indent='true'", NODE("c", "/r/v/@c") NODE("c", "/r/v"), "file='d.xml' format='document'"), 0);
    xmlDoc *document = xmlReadDoc((const xmlChar *)read_file("d.xml"), NULL, NULL, XML_PARSE_NONET);
    assert_non_null(document);
    xmlNode *element = xmlFirstElementChild(xmlDocGetRootElement(document));
    for (size_t row = 0; row < ROWS; row++, element = xmlNextElementSibling(element)) {
        xmlChar *text = xmlNodeGetContent(element);
        xmlChar *attribute = xmlGetProp(element, (const xmlChar *)"c");
        assert_string_equal(text, texts[row]);
        assert_string_equal(attribute, texts[row]);
        xmlFree(text);
        xmlFree(attribute);
    }
    xmlFreeDoc(document);
}

static void writes_a_file_for_each_document(void **state)
{
    (void)state;
    write_file("in.csv", "one,x,\n../up,y,\nN,z,\none,w,\n");
    must_run(to_target("passthrough='a'", NODE("b", "/r/b"), "file='numbered/d.xml' format='document'"), 0);
    assert_string_equal(shell("ls numbered").out, "d.xml\nd_1.xml\nd_2.xml\nd_3.xml\n");
    assert_string_equal(read_file("numbered/d_1.xml"), "<r><b>y</b></r>");

    real_run run = must_run(
        to_target("passthrough='a'", NODE("b", "/r/b"), "file='named/d.xml' format='document' file-name-port='a'"), 0);
    assert_int_equal(run.rejected, 2);
    assert_string_equal(shell("LC_ALL=C ls named").out, "%2E.%2Fup\none\n");
    assert_string_equal(read_file("named/one"), "<r><b>x</b></r>");

    must_run(to_target("mode='single-row'", NODE("b", "/b"), "file='all' format='document' append='true'"), 0);
    assert_string_equal(read_file("all"), "<b>x</b>\n<b>y</b>\n<b>z</b>\n<b>w</b>\n");
}

static void writes_no_document_when_the_run_fails(void **state)
{
    (void)state;
    write_file("in.csv", "new,x,\nin.csv,y,\n");
    real_run run =
        try_run(to_target("passthrough='a'", NODE("b", "/r/b"), "file='d' format='document' file-name-port='a'"),
                .attributes = "max-errors='0'");
    assert_false(run.succeeded);
    assert_contains(run.said, "would overwrite");
    assert_false(file_exists("new"));
}

static void streams_long_documents_unchanged(void **state)
{
    (void)state;
    mw_buf csv = {0};
    for (int row = 0; row < 30000; row++)
        mw_buf_printf(&csv, "%d,%0100d,\n", row / 25000, row);
    const char *whole = generate("mode='trigger' trigger='a'", NESTED, mw_buf_text(&csv));
    mw_buf_free(&csv);
    must_run(to_target("mode='trigger' trigger='a'", NESTED, "file='d.xml' format='document'"), .threads = 2);
    assert_true(strcmp(text_of("%s\n%s\n", read_file("d.xml"), read_file("d_1.xml")), whole) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(shares_elements_between_adjacent_rows),
        folder_test(starts_documents_by_mode_passthrough_and_root),
        folder_test(tells_null_from_empty),
        folder_test(writes_predicates_namespaces_and_indentation),
        folder_test(refuses_shapes_that_would_be_ill_formed),
        folder_test(rejects_only_rows_that_xml_cannot_hold),
        folder_test(random_text_reads_back_unchanged),
        folder_test(writes_a_file_for_each_document),
        folder_test(writes_no_document_when_the_run_fails),
        folder_test(streams_long_documents_unchanged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
