/* The level, place and code of what is wrong with a mapping's file, its structure or its saved state. */
#include "tests/support/problems.h"

#define COPY ID_AND_NAME TO("out", "s")
#define NUMBERED ID_AND_NAME "<sequence name='n'/><target name='t' file='out.csv'>" FROM("s") FROM("n") "</target>"
#define STATE(owner, value)                                                                                            \
    "printf 'mapwright state 2\\nowner " owner "\\nmapping m\\nsequence n=" value "\\nend\\n' >m.state"

static void faults_of_the_file(void **state)
{
    (void)state;
    static const problem_case cases[] = {
        {"error [unreadable]", .xml = COPY, .command = "mapwright validate {{absent=>m}}.xml"},
        {"error [not-a-mapping]", .xml = "\n<{{orders=>mapping}} format='1'>" COPY "</{{orders=>mapping}}>"},
        {"error [newer-format]", .xml = "\n<mapping format='{{999=>1}}'>" COPY "</mapping>"},
        {"error [date-format]", .xml = "\n<mapping format='1' date-format='{{YYYY-ZZ=>YYYY-MM}}'>" COPY "</mapping>"},
        {"error n [stray-text]", .xml = THROUGH("filter", "", "{{id > 2=>}}" CONDITION("id > 1"))},
        {"warning P [wrapped-value]", .xml = "<parameter name='P'>{{\n  a\n=>a}}</parameter>" COPY},
        {"error n.Names [pattern]", .xml = THROUGH("expression", "", "<dynamic name='Names' match='{{(na=>na}}.*'/>")},
        {"error n [placeholder]", .xml = ID_AND_NAME "<{{placeholder for='a join'=>expression}} name='n'>" FROM(
                                      "s") "</{{placeholder=>expression}}>" TO("out", "n")},
    };
    assert_problems(cases);
}

static void faults_of_saved_state(void **state)
{
    (void)state;
    static const problem_case cases[] = {
        {"error n [saved-state]", .xml = NUMBERED, STATE("m.xml", "{{seven=>7}}")},
        {"warning [foreign-state]", .xml = NUMBERED, "cp m.xml other.xml && " STATE("{{other=>m}}.xml", "7")},
    };
    assert_problems(cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_of_the_file),
        cmocka_unit_test(faults_of_saved_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
