/* Validating finds the targets that a run would refuse for overwriting what it reads, and no others. */
#include "engine/base/basics.h"
#include "tests/support/file_safety.h"

static void what_a_run_refuses_is_not_valid(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {NUMBERS("file='in.csv'") TO("file='./in.csv'"), "which the source in reads"},
        {NUMBERS("file='in.csv'") TO("file='soft.csv' append='true'"), "would overwrite soft.csv"},
        {TO("file='hard.csv'") NUMBERS("file='in.csv'"), "would overwrite hard.csv"},
        {NUMBERS("file='i*.csv'") TO("file='items.csv'"), "it matches i*.csv"},
        {NUMBERS("file='list' list='true'") TO("file='list'"), "would overwrite list"},
        {NUMBERS("file='in.csv'") TO("file='m.xml'"), "the mapping itself"},
    };
    assert_exits(0, "printf 'n\\n1\\n' >in.csv; echo in.csv >list; ln -s in.csv soft.csv; ln in.csv hard.csv");
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        save_mapping("m.xml", cases[i][0]);
        const char *said = assert_exits(1, "mapwright validate m.xml").out;
        assert_contains(said, cases[i][1]);
        assert_contains(said, "[overwrites-input]");
        assert_contains(assert_exits(1, "mapwright run m.xml").err, cases[i][1]);
    }
}

static void what_a_run_may_allow_is_valid(void **state)
{
    (void)state;
    static const char *const cases[] = {
        NUMBERS("file='-'") TO("file='-'"),
        NUMBERS("file='/dev/null'") TO("file='/dev/null'"),
        NUMBERS("file='in.csv'") TO("file='IN.csv'"),
        NUMBERS("file='*.csv'") TO("file='out/in.csv'"),
        NUMBERS("file='in.csv'") TO("file='in.csv' file-name-port='n'"),
        NUMBERS("connection='sqlite:d.db' table='a'") TO("connection='sqlite:d.db' table='b'"),
        "<parameter name='A'/><parameter name='B'/>" NUMBERS("file='day${A}.csv'") TO("file='day${B}.csv'"),
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        save_mapping("m.xml", cases[i]);
        assert_exits(0, "mapwright validate m.xml");
    }
}

static void it_stops_nothing_that_writes_elsewhere_or_not_at_all(void **state)
{
    (void)state;
    save_mapping("m.xml", NUMBERS("file='in.csv'") TO("file='in.csv'"));
    assert_exits(1, "mapwright validate m.xml"); /* the file need not be there yet */
    write_file("in.csv", "n\n1\n");
    assert_exits(0,
                 "mapwright validate m.xml --out-dir out && mapwright preview m.xml t && mapwright diff m.xml m.xml");
}

static void a_default_that_a_run_may_replace_draws_only_a_warning(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "<parameter name='A'>in</parameter>" NUMBERS("file='${A}.csv'") TO("file='in.csv'"),
        "<parameter name='A'>in</parameter>" NUMBERS("file='in.csv'") TO("file='${A}.csv'"),
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        assert_exits(0, "printf 'n\\n1\\n' | tee in.csv >other.csv");
        save_mapping("m.xml", cases[i]);
        assert_contains(assert_exits(0, "mapwright validate m.xml").out, "defaults, it would overwrite in.csv");
        assert_contains(assert_exits(1, "mapwright validate m.xml -p A=in").out, "[overwrites-input]");
        assert_exits(1, "mapwright run m.xml");
        assert_exits(0, "mapwright run m.xml -p A=other");
    }
}

static void a_file_that_is_given_by_a_lookups_name_counts_as_given(void **state)
{
    (void)state;
    save_mapping("m.xml", "<parameter name='Rates'>rates</parameter>"
                          "<source name='in' file='in.csv'><port name='n'/></source>"
                          "<source name='rates' file='${Rates}.csv'><port name='k'/></source>"
                          "<lookup name='l'><input from='in'/><input group='table' from='rates'/>"
                          "<condition>k = n</condition></lookup>"
                          "<target name='t' file='out.csv'><input from='l'/></target>");
    assert_contains(assert_exits(1, "mapwright validate m.xml --source rates=out.csv").out, "[overwrites-input]");
    assert_contains(assert_exits(1, "mapwright validate m.xml --source l=out.csv").out, "[overwrites-input]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(what_a_run_refuses_is_not_valid),
        folder_test(what_a_run_may_allow_is_valid),
        folder_test(a_default_that_a_run_may_replace_draws_only_a_warning),
        folder_test(a_file_that_is_given_by_a_lookups_name_counts_as_given),
        folder_test(it_stops_nothing_that_writes_elsewhere_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
