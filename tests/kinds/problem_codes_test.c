/* The level, place and code of what is wrong with a transformation's settings. */
#include "tests/support/problems.h"

#define CODES "<source name='r' file='r.csv'>" PORT("code", "integer") "</source>"
#define LOOKUP(attributes, condition)                                                                                  \
    CODES THROUGH("lookup", attributes, "<input group='table' from='r'/>" CONDITION(condition))
#define MAPPLET(output)                                                                                                \
    "<mapping format=\"1\"><mapplet-input name=\"in\"><port name=\"id\" type=\"integer\"/></mapplet-input>" output     \
    "</mapping>"
#define MAPPLET_OUTPUT "<mapplet-output name=\"out\"><input from=\"in\"/></mapplet-output>"

static void faults_of_matching(void **state)
{
    (void)state;
    static const problem_case cases[] = {
        {"error n [lookup-mode]", .xml = LOOKUP("{{return='code'=>}}", "code = id")},
        {"error n [match-condition]", .xml = LOOKUP("", "code = {{CUME=>ABS}}(id)")},
        {"note n [match-scan]", .xml = LOOKUP("", "{{code + id = 0=>code = -id}}")},
        {"warning n [match-sides]", .xml = LOOKUP("", "code = {{1=>id}}")},
    };
    assert_problems(cases);
}

static void faults_of_gathering(void **state)
{
    (void)state;
    static const problem_case cases[] = {
        {"error n [rank-count]", .xml = THROUGH("rank", "port='id' {{=>top='1'}}", "")},
        {"error n [rank-count]", .xml = THROUGH("rank", "port='id' top='1' {{bottom='1'=>}}", "")},
        {"error n [incremental-scope]", .xml = THROUGH("aggregator", "incremental='h' {{scope='transaction'=>}}", "")},
        {"warning n [sorted-input-ignored]",
         .xml = THROUGH("aggregator", "group-by='id' sorted-input='true' {{incremental='h'=>}}", "")},
        {"warning n [unused-property]",
         .xml = THROUGH("xml-generator", "trigger='id' {{=>mode='trigger'}}", "<node port='name' xpath='/a/b'/>")},
        {"warning n [union-port]",
         .xml = ID_AND_NAME "<source name='r' file='r.csv'>" PORT(
             "id", "integer") "{{=><port name='name'/>}}</source>"
                              "<union name='n'><input group='a' from='s'/><input group='b' from='r'/></union>" TO("out",
                                                                                                                  "n")},
    };
    assert_problems(cases);
}

static void faults_of_mapplets(void **state)
{
    (void)state;
    static const problem_case cases[] = {
        {"error n [no-output]", .xml = THROUGH("mapplet", "file='p.xml'", ""),
         "echo '" MAPPLET("{{=>" MAPPLET_OUTPUT "}}") "' >p.xml"},
        {"error in [mapplet]", .xml = THROUGH("mapplet", "file='p.xml'", ""),
         "echo id,name >s.csv; echo '" MAPPLET(MAPPLET_OUTPUT) "' >p.xml", "mapwright run {{p=>m}}.xml"},
    };
    assert_problems(cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_of_matching),
        cmocka_unit_test(faults_of_gathering),
        cmocka_unit_test(faults_of_mapplets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
