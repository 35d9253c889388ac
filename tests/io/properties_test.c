/* What a file format's properties do to the rows. */
#include "tests/support/properties.h"

#define READS(attributes, ports) "<source name='s' file='s.csv' " attributes ">" ports "</source>" TO("out", "s")
#define A_AND_B PORT("a", "string") PORT("b", "string")
#define COLUMNS "<port name='a' width='3'/><port name='b' width='2'/>"
#define READS_FIXED(attributes) READS("format='fixed-width' " attributes, COLUMNS)
#define WRITES_FIXED(attributes)                                                                                       \
    SOURCE(A_AND_B)                                                                                                    \
    "<target name='t' file='out.csv' format='fixed-width' header='false' " attributes ">" FROM("s") COLUMNS "</"       \
                                                                                                            "target>"
/* In ASCII, so that the input can be read here. */
#define READS_MAINFRAME(ports) READS("format='mainframe' code-page='windows-1252'", ports)

static void delimited_sources(void **state)
{
    (void)state;
    static const property_case cases[] = {
        {READS("delimiter=',' header='false' {{=>other-delimiters=';'}}", A_AND_B), "1,2\n3;4\n5,\"6;7\"\n",
         .without = "a,b\n1,2\n5,6;7\n1 rejected", .with = "a,b\n1,2\n3,4\n5,6;7\n"},
        {READS("delimiter=',' header='false' {{=>merge-delimiters='true'}}", A_AND_B), "1,2\n3,,,4\n",
         .without = "a,b\n1,2\n1 rejected", .with = "a,b\n1,2\n3,4\n"},
    };
    assert_properties(cases);
}

static void fixed_width_sources(void **state)
{
    (void)state;
    static const property_case cases[] = {
        {READS_FIXED("{{=>trailing-blanks='keep'}}"), "x  y \n", .without = "a,b\nx,y\n", .with = "a,b\nx  ,y \n"},
        {READS_FIXED("null-character='*' {{=>null-leads='true'}}"), "*abcd\n*  cd\na*bcd\n",
         .without = "a,b\n*ab,cd\n,cd\na*b,cd\n", .with = "a,b\n,cd\n,cd\na*b,cd\n"},
        {READS_FIXED("records='fixed' {{=>record-length='10'}}"), "abcdeFGHIJ", .without = "a,b\nabc,de\nFGH,IJ\n",
         .with = "a,b\nabc,de\n"},
        {READS_FIXED("records='fixed' {{=>padding-bytes='5'}}"), "abcde.....fghij.....",
         .without = "a,b\nabc,de\n...,..\nfgh,ij\n...,..\n", .with = "a,b\nabc,de\nfgh,ij\n"},
    };
    assert_properties(cases);
}

static void fixed_width_targets(void **state)
{
    (void)state;
    static const property_case cases[] = {
        {WRITES_FIXED("{{=>trailing-blanks='strip'}}"), "a,b\n1,2\nx ,y\n", .without = "1  2 \n1 rejected",
         .with = "1  2 \nx  y \n"},
        {WRITES_FIXED("null-character='*' {{=>null-leads='true'}}"), "a,b\n,2\n*x,y\n", .without = "*  2 \n*x y \n",
         .with = "*  2 \n1 rejected"},
        {WRITES_FIXED("{{=>line-breaks='keep'}}"), "a,b\n1,2\n\"x\ny\",z\n", .without = "1  2 \n1 rejected",
         .with = "1  2 \nx\nyz \n"},
        {WRITES_FIXED("{{=>record-length='7'}}"), "a,b\nabc,de\n", .without = "abcde\n", .with = "abcde  \n"},
        {WRITES_FIXED("records='fixed' {{=>padding-bytes='2'}}"), "a,b\nabc,de\nfgh,ij\n", .without = "abcdefghij",
         .with = "abcde  fghij  "},
    };
    assert_properties(cases);
}

static void mainframe_sources(void **state)
{
    (void)state;
    static const property_case cases[] = {
        {READS("format='mainframe' {{=>code-page='IBM273'}}", "<port name='a' picture='X(2)'/>"), "\xC1\x4A",
         .without = "a\nA¢\n", .with = "a\nAÄ\n"},
        {READS_MAINFRAME("<port name='a' picture='X(2)'/>"
                         "<port name='n' type='integer' offset='0' picture='9(2)' {{=>redefined='true'}}/>"),
         "12xy", .without = "a,n\n12,12\n1 rejected", .with = "a,n\n12,12\nxy,\n"},
        {READS_MAINFRAME("<port name='kind' picture='X'/>"
                         "<port name='a' picture='X(2)' {{=>when-port='kind' when-value='P|Q'}}/>"),
         "PabCcdQef", .without = "kind,a\nP,ab\nC,cd\nQ,ef\n", .with = "kind,a\nP,ab\nC,\nQ,ef\n"},
        {READS("format='mainframe' code-page='windows-1252' records='lines'",
               "<port name='n' type='integer' picture='9'/><port name='a1' picture='X'/><port name='a2' picture='X'/>"
               "<port name='z' picture='X'/>{{=><occurs depending-on='n' offset='1' width='1' most='2'/>}}"),
         "2abz\n1az \n3abz\n", .without = "n,a1,a2,z\n2,a,b,z\n1,a,z,\n3,a,b,z\n",
         .with = "n,a1,a2,z\n2,a,b,z\n1,a,,z\n1 rejected"},
    };
    assert_properties(cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(delimited_sources),
        cmocka_unit_test(fixed_width_sources),
        cmocka_unit_test(fixed_width_targets),
        cmocka_unit_test(mainframe_sources),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
