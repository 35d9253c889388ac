/* Fixed width, JSON Lines, XML and mainframe records, through the program. */
#include "tests/support/file_mapping.h"

#include <stdlib.h>

#define FIXED "format='fixed-width'"
#define JSON "format='json-lines'"
#define XML "format='xml' row-path='/r/o'"
#define MAINFRAME "format='mainframe'"
#define FIXED_PORTS "<port name='id' type='integer' width='3'/><port name='name' type='string' width='4'/>"
#define COBOL_PORTS "<port name='id' type='integer' picture='S9(3)' usage='packed'/><port name='name' picture='X(4)'/>"

static const char *rejects(void)
{
    return read_file("m.rejects.csv");
}

/* The bytes are spelt in hexadecimal, in which blanks mean nothing. */
static void write_hex(const char *path, const char *hex)
{
    unsigned char bytes[256];
    size_t size = 0;
    for (; *(hex += strspn(hex, " ")); hex += 2)
        bytes[size++] = (unsigned char)strtoul(text_of("%.2s", hex), NULL, 16);
    write_bytes(path, bytes, size);
}

static const char *copy_of_hex(const char *hex, int status)
{
    write_hex("in.csv", hex);
    outcome got = assert_exits(status, "mapwright run m.xml");
    return status == 1 ? got.err : read_file("out.csv");
}

/* The mapping that `new` makes, which must then run clean. */
static const char *inferred(const char *file, const char *data, const char *flags)
{
    if (data)
        write_file(file, data);
    assert_exits(0, "mapwright new %s -o new/m.xml --force %s && mapwright run new/m.xml --out-dir .", file, flags);
    return read_file("new/m.xml");
}

/* Each holds the rows 1,Zoë and 22,Li. */
static const struct example {
    const char *settings, *ports, *text, *hex;
} examples[] = {
    {FIXED, FIXED_PORTS, "  1Zoë \n 22Li  \n", NULL},
    {FIXED " records='fixed'", FIXED_PORTS, "  1Zoë  22Li  ", NULL},
    {JSON, ID_AND_NAME, "{\"id\":1,\"name\":\"Zoë\"}\n{\"id\":22,\"name\":\"Li\"}\n", NULL},
    {XML, ID_AND_NAME, "<r><o><id>1</id><name>Zoë</name></o><o><id>22</id><name>Li</name></o></r>", NULL},
    {MAINFRAME, COBOL_PORTS, NULL, "001C E9965340  022C D3894040"},
    {MAINFRAME " records='rdw'", COBOL_PORTS, NULL, "000A0000 001C E9965340  000A0000 022C D3894040"},
    {MAINFRAME " records='bdw'", COBOL_PORTS, NULL, "00180000 000A0000 001C E9965340  000A0000 022C D3894040"},
};

static void write_example(const struct example *example)
{
    write_copy(example->settings, example->ports, "", "");
    if (example->text)
        write_file("in.csv", example->text);
    else
        write_hex("in.csv", example->hex);
}

static void every_format_reads_pipes_gzip_and_several_files(void **state)
{
    (void)state;
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        write_example(&examples[i]);
        assert_exits(0, "cat in.csv | mapwright run m.xml --source in=-");
        assert_string_equal(read_file("out.csv"), "id,name\n1,Zoë\n22,Li\n");
        assert_exits(0, "cp in.csv part1 && gzip <in.csv >part2.gz && mapwright run m.xml --source 'in=part*'");
        assert_string_equal(read_file("out.csv"), "id,name\n1,Zoë\n22,Li\n1,Zoë\n22,Li\n");
    }
}

static void a_file_cut_short_fails_the_run(void **state)
{
    (void)state;
    write_file("out.csv", "old");
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        write_example(&examples[i]);
        assert_contains(assert_exits(1, "head -c -3 in.csv | mapwright run m.xml --source in=-").err, "cut short");
        assert_contains(assert_exits(1, "gzip <in.csv | head -c -4 >a.gz; mapwright run m.xml --source in=a.gz").err,
                        "cut short");
        assert_string_equal(read_file("out.csv"), "old");
    }
}

static void what_a_target_writes_reads_back_on_any_threads(void **state)
{
    (void)state;
    static const char *const formats[] = {FIXED " header='false'", JSON " encoding='UTF-16'", XML};
    const char *ports = "<port name='id' type='integer' width='6'/><port name='name' type='string' width='20'/>";
    assert_exits(0, "(echo id,name; echo '\"\",'; seq 30000 | sed 's/.*/&,<é\\&> \\\\ &/') >in.csv");
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        write_copy("", ID_AND_NAME, text_of("file='between.gz' %s", formats[i]), ports);
        assert_exits(0, "mapwright run m.xml --threads 3");
        write_copy(text_of("file='between.gz' %s", formats[i]), ports, "", "");
        assert_exits(0, "mapwright run m.xml --threads 3 && cmp in.csv out.csv");
    }
}

static void fixed_width_rejects_a_line_of_another_length(void **state)
{
    (void)state;
    write_copy(FIXED " skip='1'", FIXED_PORTS, "", "");
    const char *data = "\xef\xbb\xbftitle\r\n  1Ann \r\n \r\n  2Bo\r\n  3Chris\r\n  4Di      \r\n";
    assert_string_equal(copy_of(data, 3), "id,name\n1,Ann\n4,Di\n");
    assert_contains(rejects(), "4,\"the record has 5 characters but its layout has 7");
    assert_contains(rejects(), "5,\"the record has 8 characters");
    write_copy(FIXED " skip='1' missing-fields='null' extra-fields='ignore'", FIXED_PORTS, "", "");
    assert_string_equal(copy_of(data, 0), "id,name\n1,Ann\n2,Bo\n3,Chri\n4,Di\n");
    assert_contains(copy_of("title\n  1Zo\xeb \n", 1), "encoding");
}

static void fixed_width_spells_numbers_and_nulls(void **state)
{
    (void)state;
    const char *ports = "<port name='n' type='decimal' width='6' pad='0' implied-decimals='2'/>"
                        "<port name='s' type='string' offset='7' width='3' align='right'/>";
    write_copy(FIXED " null-character='*'", ports, "", "");
    assert_string_equal(copy_of("-00125xabc\n  125-x*  \n*     x  z\n", 0), "n,s\n-1.25,abc\n-1.25,\n,z\n");
    write_copy("", "<port name='n' type='decimal'/><port name='s'/>", FIXED " null-character='*' null-repeats='true'",
               ports);
    assert_string_equal(copy_of("n,s\n-1.26,abc\n0.05,\n12345.6,x\n1,\"a\nb\"\n", 3),
                        "n      s  \n-00126 abc\n000005 ***\n");
    assert_contains(rejects(), "n: 1234560 needs 7 characters");
    assert_contains(rejects(), "s: the value holds a line break");
}

static void fixed_width_columns_are_inferred(void **state)
{
    (void)state;
    const char *mapping = inferred("a.txt",
                                   "Balances\n\nid  full name      sum\n"
                                   "1   Ada Mwangi    9.50\n22  Li, Bo      100.00\n",
                                   "");
    assert_contains(mapping, "format=\"fixed-width\" skip=\"3\"");
    assert_string_equal(read_file("a.csv"), "id,full_name,sum\n1,Ada Mwangi,9.50\n22,\"Li, Bo\",100.00\n");
    write_file("a.txt", "\n\n\n3   Cy        12345.00\n");
    assert_exits(0, "mapwright run new/m.xml --out-dir .");
    assert_contains(read_file("a.csv"), "3,Cy,12345.00\n");

    assert_contains(inferred("b.dat", "a1   b\n---- --\nx y  12\nz w   3\n", ""),
                    "<port name=\"a1\" type=\"string\" width=\"4\"/>");
    assert_lacks(inferred("c.txt", "id;  name\n1;   Ada\n", ""), "fixed-width");
    assert_lacks(inferred("d.txt", "id:  name\n1:   Ada\n", "--set delimiter=:"), "fixed-width");
}

static void json_paths_find_values_and_keep_their_digits(void **state)
{
    (void)state;
    write_copy(JSON,
               "<port name='n' type='decimal' path='a.b[1]'/><port name='s' path=\"['x.y']\"/>"
               "<port name='ok' type='integer'/><port name='list'/><port name='typo'/>",
               "null='-'", "");
    write_file("in.csv", "{\"list\":[1, {}],\"ok\":true,\"x.y\":\"\\u00e9\\ud83d\\ude00\\\\\",\"a\":{\"b\":[0,"
                         "12345678901234567890.10]}}\r\n \n{\"a\":null,\"x.y\":\"\"}");
    assert_contains(assert_exits(0, "mapwright run m.xml").err, "no row has a value for typo;");
    assert_string_equal(read_file("out.csv"),
                        "n,s,ok,list,typo\n12345678901234567890.10,é😀\\,1,\"[1, {}]\",-\n-,,-,-,-\n");
}

static void a_line_that_is_not_json_is_rejected(void **state)
{
    (void)state;
    static const char *const faults[][2] = {{"{\"id\":1,}", "a key in double quotes"},
                                            {"{\"id\":NaN}", "NaN and Infinity"},
                                            {"{\"id\":1,\"id\":2}", "id stands twice"},
                                            {"{\"name\":\"\\ud83d\"}", "surrogate"},
                                            {"{\"id\":01}", "a comma or }"},
                                            {"[1]", "the line is not an object"},
                                            {"{} {}", "the end of the line"},
                                            {"{\"id\":1.5}", "not an integer"}};
    write_copy(JSON, ID_AND_NAME, "", "");
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        assert_string_equal(copy_of(text_of("%s\n{\"id\":7}\n", faults[i][0]), 3), "id,name\n7,\n");
        assert_contains(rejects(), faults[i][1]);
    }
}

static void json_ports_are_inferred(void **state)
{
    (void)state;
    const char *mapping =
        inferred("a.log", "{\"id\":\"12\",\"u\":{\"n\":1}}\n{\"u\":{\"n\":1.5},\"a.b\":\"2024-02-29\",\"t\":[]}\n", "");
    assert_contains(mapping, "name=\"id\" type=\"string\"");
    assert_contains(mapping, "name=\"u_n\" type=\"decimal\" guessed=\"true\" path=\"u.n\"");
    assert_string_equal(read_file("a.csv"), "id,u_n,a_b,t\n12,1,,\n,1.5,2024-02-29,[]\n");
    write_file("b.jsonl", "[\n{\"id\":1}\n]\n");
    assert_contains(assert_exits(1, "mapwright new b.jsonl -o b.xml").err, "format=\"json\"");
}

static void xml_paths_reach_ancestors_before_and_after(void **state)
{
    (void)state;
    write_copy(
        "format='xml' row-path='/r/o/l'",
        "<namespace prefix='p' uri='urn:p'/><port name='id' path='../@p:id'/><port name='sum' path='../sum'/>"
        "<port name='home' path=\"t[@k='h']\"/><port name='second' path='*[2]'/><port name='own' path='text()'/>",
        "null='-'", "");
    assert_string_equal(
        copy_of("<r xmlns='my space' xmlns:q='urn:p' xmlns:i='http://www.w3.org/2001/XMLSchema-instance'>"
                "<o q:id='a&amp;b'><l>x<t>1</t><t k='h'><![CDATA[<2>]]></t></l><l/><sum>3</sum></o>"
                "<o id='no'><l><t k='h' i:nil='true'/></l></o></r>",
                0),
        "id,sum,home,second,own\na&b,3,<2>,<2>,x\na&b,3,-,-,\n-,-,-,-,\n");
}

static void xml_faults_name_their_cause(void **state)
{
    (void)state;
    write_copy(XML, ID_AND_NAME, "", "");
    assert_string_equal(copy_of("<r><o><id>1</id><id>2</id></o>\n<o><id>3</id></o></r>", 3), "id,name\n3,\n");
    assert_contains(rejects(), "id: its path finds several values");
    assert_contains(copy_of("<x><o/></x>", 1), "the root is <x>");
    assert_contains(copy_of("<r>\n<o><name>a & b</name></o></r>", 1), "in.csv:2: a bare &");
    assert_contains(copy_of("<r><o><name>Zo\xeb</name></o></r>", 1), "set encoding");
    assert_contains(copy_of("", 1), "empty");
    assert_string_equal(copy_of("<?xml version='1.0' encoding='latin1'?><r><o><name>Zo\xeb</name></o></r>", 0),
                        "id,name\n,Zoë\n");
    write_copy(XML " encoding='utf8'", ID_AND_NAME, "", "");
    assert_string_equal(copy_of("<?xml version='1.0' encoding='utf-16'?><r><o><name>Zoë</name></o></r>", 0),
                        "id,name\n,Zoë\n");
}

static void entities_and_dtds_are_never_loaded(void **state)
{
    (void)state;
    write_copy(XML, ID_AND_NAME "<port name='a' path='@a'/>", "", "");
    write_file("secret", "hidden");
    write_file("r.dtd", "<!ENTITY x 'hidden'><!ATTLIST o a CDATA 'hidden'>");
    assert_contains(copy_of("<!DOCTYPE r [<!ENTITY x SYSTEM 'secret'>]><r><o><name>&x;</name></o></r>", 1),
                    "never loaded");
    assert_contains(copy_of("<!DOCTYPE r SYSTEM 'r.dtd'><r><o><name>&x;</name></o></r>", 1), "the entity &x;");
    assert_contains(copy_of("<!DOCTYPE r SYSTEM 'r.dtd'><r><o a='&x;'/></r>", 1), "the entity &x;");
    assert_string_equal(copy_of("<!DOCTYPE r SYSTEM 'r.dtd'><r><o><id>1</id></o></r>", 0), "id,name,a\n1,,\n");
}

static void xml_rows_and_ports_are_inferred(void **state)
{
    (void)state;
    const char *data = "<r at='x'><o id='1'><l>007</l><l>8</l><sum>1.50</sum></o><o id='2'><l>9</l></o></r>";
    assert_contains(inferred("a.xml", data, ""), "For them all, set row-path to /r/o/l.");
    assert_string_equal(read_file("a.csv"), "r_at,id,l,sum\nx,1,007,1.50\nx,2,9,\n");
    inferred("a.xml", data, "--set row-path=/r/o/l");
    assert_string_equal(read_file("a.csv"), "r_at,o_id,o_sum,l\nx,1,1.50,007\nx,1,1.50,8\nx,2,,9\n");
}

static void an_xml_target_is_always_well_formed(void **state)
{
    (void)state;
    write_copy("", ID_AND_NAME, XML, "<port name='id' path='@id'/><port name='name'/>");
    const char *declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    assert_string_equal(copy_of("id,name\n", 0), text_of("%s<r/>\n", declaration));
    assert_string_equal(copy_of("id,name\n1,a\001\n2,\n", 3), text_of("%s<r>\n  <o id=\"2\"/>\n</r>\n", declaration));
    assert_contains(rejects(), "U+0001");
}

#define PARSER(settings)                                                                                               \
    "<mapping format='1' name='m'><source name='in' file='in.csv'>" ID_AND_NAME "</source>"                            \
    "<xml-parser name='p' document='name' row-path='/o/l' " settings "><input from='in'/>"                             \
    "<port name='no' path='../@no'/><port name='n' type='integer' path='.'/></xml-parser>"                             \
    "<target name='out' file='out.csv'><input from='p'/></target></mapping>"

static void a_parsed_document_gives_all_its_rows_or_none(void **state)
{
    (void)state;
    const char *data = "id,name\n1,<o no='a'><l>1</l><l>2</l></o>\n2,<o><l>3</l><l>x</l></o>\n3,<o><l>4</l>\n4,\n"
                       "5,<o no='b'/>\n6,<!DOCTYPE o [<!ENTITY x '5'>]><o><l>&x;</l></o>\n7,<o><l>6</l></o>\n";
    write_file("m.xml", PARSER(""));
    assert_string_equal(copy_of(data, 3), "id,no,n\n1,a,1\n1,a,2\n7,,6\n");
    assert_contains(rejects(), "p,3,\"name, line 1: n: 'x' is not an integer");
    assert_contains(rejects(), "p,4,\"name, line 1: the XML is cut short");
    assert_contains(rejects(), "never loaded");
    write_file("m.xml", PARSER("keep-empty='true'"));
    assert_string_equal(copy_of(data, 3), "id,no,n\n1,a,1\n1,a,2\n4,,\n5,b,\n7,,6\n");
}

static void cobol_numbers_are_decoded(void **state)
{
    (void)state;
    static const char *const numbers[][3] = {
        {"picture='S9(3)V99'", "F1F2F3F4D5", "-123.45"},
        {"picture='S99' sign='leading'", "D1F2", "-12"},
        {"picture='S99' sign='trailing-separate'", "F1F260", "-12"},
        {"picture='S99' sign='leading-separate'", "4EF1F2", "12"},
        {"picture='S9(4)V99' usage='packed'", "0123456D", "-1234.56"},
        {"picture='9(3)PP' usage='packed'", "123F", "12300"},
        {"picture='VPP9'", "F7", "0.007"},
        {"picture='S9(4)' usage='binary'", "FFFE", "-2"},
        {"picture='9(9)' usage='binary'", "FFFFFFFE", "4294967294"},
        {"picture='S9(16)V99' usage='binary'", "8000000000000000", "-92233720368547758.08"},
        {"usage='comp-1'", "C276A000", "-118.625"},
        {"usage='comp-2'", "4110000000000000", "1"},
        {"picture='S9(3)' usage='packed'", "4040", "\"\""},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        write_copy(MAINFRAME, text_of("<port name='n' type='decimal' %s/>", numbers[i][0]), "header='false'", "");
        assert_string_equal(copy_of_hex(numbers[i][1], 0), text_of("%s\n", numbers[i][2]));
    }
    write_copy(MAINFRAME, COBOL_PORTS, "", "");
    assert_string_equal(copy_of_hex("0A1C C1404040  0012 C2404040  003C C3000000", 3), "id,name\n3,C\n");
    assert_contains(rejects(), "the bytes 0A1C at offset 0 are not a packed number");
    assert_contains(rejects(), ",0012C2404040,");
}

static void a_copybook_gives_the_ports(void **state)
{
    (void)state;
    write_file("a.cpy", "000100* A comment.\r\n"
                        "000200 01  REC.\r\n"
                        "000300     05  A PIC XX VALUE 'A.'.\r\n"
                        "000400     05  B REDEFINES A PIC S9(3) COMP-3.\r\n"
                        "000500     05  FILLER PIC X.\r\n"
                        "000600     05  N PIC 9.\r\n"
                        "000700         88  NONE VALUE 0.\r\n"
                        "000800     05  T PIC X OCCURS 0 TO 2 DEPENDING ON N.\r\n"
                        "000900     05  LAST-ONE PIC 9.\r\n");
    write_hex("a.dat", "000B0000 C1C2 40 F2 E7E8 F7  00090000 012D 40 F0 F8");
    assert_contains(inferred("a.dat", NULL, ""), "records=\"rdw\"");
    assert_string_equal(read_file("a.csv"), "A,B,N,T_1,T_2,LAST_ONE\nAB,,2,X,Y,7\n\001\005,-12,0,,,8\n");
    write_hex("a.dat", "000B0000 C1C2 40 F3 E7E8 F7");
    assert_contains(assert_exits(3, "mapwright run new/m.xml").err, "N is 3, but its table has from 0 to 2");

    write_file("layout", "01 R. 05 N PIC S99.");
    assert_contains(inferred("b.dat", "1J\n2{\n", "--set copybook=layout"), "copybook=\"../layout\"");
    assert_string_equal(read_file("b.csv"), "N\n-11\n20\n");
    write_file("layout", "01 R. 05 N PIC S9(3) COMP-3.");
    assert_exits(0, "mapwright new b.dat -o packed.xml --set copybook=layout && mapwright validate packed.xml");
    write_file("layout", "01 R. 05 N PIC X. 05 T PIC X OCCURS 2 DEPENDING ON N.");
    assert_contains(assert_exits(1, "mapwright new b.dat -o b.xml --set copybook=layout").err, "a whole number");
    write_file("layout", "01 R.\n 05 N PIC 9(4) COMP SYNC.");
    assert_contains(assert_exits(1, "mapwright new b.dat -o b.xml --set copybook=layout").err,
                    "layout:2: SYNCHRONIZED");
}

/* The input never ends, so only a limit can end the run. */
static void assert_refuses(const char *start, const char *then, const char *limit)
{
    assert_contains(
        assert_exits(1, "(printf '%s'; %s) 2>/dev/null | mapwright run m.xml --source in=-", start, then).err, limit);
}

static void input_past_a_limit_is_refused(void **state)
{
    (void)state;
    write_copy(XML, ID_AND_NAME, "", "");
    assert_refuses("<r>", "yes '<a>'", "200 levels");
    assert_refuses("<r><o><name>", "yes aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "limit of 10 MB");
    assert_refuses("<r><o", "seq -f ' a%.0f=\"\"' inf", "1000 attributes");
    assert_refuses("<r>", "seq -f '<a%.0f/>' inf", "100000 different names");
    assert_refuses("<r>&", "yes", "a bare &");
    write_copy(JSON, ID_AND_NAME, "", "");
    assert_refuses("", "cat /dev/zero", "limit of 100 MB");
    assert_contains(assert_exits(3, "printf '%%0300d\\n' 0 | tr 0 [ | mapwright run m.xml --source in=-").err,
                    "limit of 200");
    assert_exits(0, "(printf {; seq -s, -f '\"a%%.0f\":1' 30000) >wide.jsonl");
    assert_contains(assert_exits(1, "mapwright new wide.jsonl -o w.xml").err, "limit of 20000");
    write_file("a.cpy", "01 R. 05 A OCCURS 900. 10 B PIC X OCCURS 900.");
    assert_contains(assert_exits(1, "mapwright new m.xml -o w.xml --set copybook=a.cpy").err, "limit of 20000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(every_format_reads_pipes_gzip_and_several_files),
        folder_test(a_file_cut_short_fails_the_run),
        folder_test(what_a_target_writes_reads_back_on_any_threads),
        folder_test(fixed_width_rejects_a_line_of_another_length),
        folder_test(fixed_width_spells_numbers_and_nulls),
        folder_test(fixed_width_columns_are_inferred),
        folder_test(json_paths_find_values_and_keep_their_digits),
        folder_test(a_line_that_is_not_json_is_rejected),
        folder_test(json_ports_are_inferred),
        folder_test(xml_paths_reach_ancestors_before_and_after),
        folder_test(xml_faults_name_their_cause),
        folder_test(entities_and_dtds_are_never_loaded),
        folder_test(xml_rows_and_ports_are_inferred),
        folder_test(an_xml_target_is_always_well_formed),
        folder_test(a_parsed_document_gives_all_its_rows_or_none),
        folder_test(cobol_numbers_are_decoded),
        folder_test(a_copybook_gives_the_ports),
        folder_test(input_past_a_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
