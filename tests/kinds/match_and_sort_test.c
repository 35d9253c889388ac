/* The Joiner, Lookup, Union, Sorter and Rank as a user meets them. match_and_sort_oracle_test.c checks their answers in
 * bulk. */
#include "tests/support/test.h"

static const char *const sources =
    "<source name='staff' file='staff.csv'><port name='id' type='integer'/><port name='who' type='string'/>"
    "<port name='boss' type='integer'/><port name='pay' type='decimal'/></source>"
    "<source name='bands' file='bands.csv'><port name='band' type='string'/><port name='lo' type='integer'/>"
    "<port name='hi' type='integer'/></source>";

/* The target takes what the node named x gives. */
static void write_mapping(const char *nodes)
{
    write_file("staff.csv", "id,who,boss,pay\n1,Ann,,50.5\n2,Bob,1,20\n3,Cy,1,20.00\n4,Di,2,\n");
    write_file("bands.csv", "band,lo,hi\nlow,0,20\nmid,20,50\nodd,,\n");
    write_file("m.xml", text_of("<mapping format='1'>%s%s<target name='t' file='t.csv'><input from='x'/></target>"
                                "<target name='all_bands' file='b.csv'><input from='bands'/></target>"
                                "<target name='all_staff' file='s.csv'><input from='staff'/></target></mapping>",
                                sources, nodes));
}

static const char *result_of(int status, const char *nodes)
{
    write_mapping(nodes);
    assert_exits(status, "mapwright run m.xml");
    return read_file("t.csv");
}

static const char *problems_of(int status, const char *nodes)
{
    write_mapping(nodes);
    return assert_exits(status, "mapwright validate m.xml 2>&1").out;
}

static void a_source_joins_itself(void **state)
{
    (void)state;
    assert_string_equal(result_of(0,
                                  "<joiner name='x' type='full-outer'><input group='detail' from='staff'>"
                                  "<port name='who'/><port name='boss' pass='false'/></input>"
                                  "<input group='master' from='staff'><port name='id' pass='false'/>"
                                  "<port name='chief' from='who'/></input><condition>id = boss</condition></joiner>"),
                        "who,chief\nAnn,\nBob,Ann\nCy,Ann\nDi,Bob\n,Cy\n,Di\n");
}

static void a_source_looks_itself_up_and_rejoins(void **state)
{
    (void)state;
    assert_string_equal(result_of(0, "<lookup name='l'><input group='table' from='staff' prefix='b_'/>"
                                     "<input from='staff'><port name='boss'/></input><condition>b_id = boss</condition>"
                                     "</lookup><expression name='x'><input from='staff'><port name='who'/></input>"
                                     "<input from='l'><port name='b_who'/></input></expression>"),
                        "who,b_who\nAnn,\nBob,Ann\nCy,Ann\nDi,Bob\n");
}

static void a_failing_pair_rejects_its_row_once(void **state)
{
    (void)state;
    assert_string_equal(result_of(3, "<joiner name='x'><input group='master' from='bands'><port name='lo'/></input>"
                                     "<input group='detail' from='staff'><port name='id'/></input>"
                                     "<condition>id = 2 AND id / lo > 0</condition></joiner>"),
                        "lo,id\n20,2\n");
    assert_string_equal(shell("grep -c '^x,.*condition.*zero' m.rejects.csv").out, "1\n");
    assert_contains(read_file("s.csv"), "Bob");
}

static void a_term_on_one_side_guards_a_key(void **state)
{
    (void)state;
    assert_string_equal(result_of(0, "<joiner name='x'><input group='master' from='bands'><port name='lo'/></input>"
                                     "<input group='detail' from='staff'><port name='id'/></input>"
                                     "<condition>lo != 0 AND 60 / lo = id</condition></joiner>"),
                        "lo,id\n20,3\n");
}

static void a_date_matches_a_datetime_at_midnight(void **state)
{
    (void)state;
    write_file("when.csv", "day,moment\n2024-05-01,2024-05-02 00:00:00\n2024-05-02,2024-05-01 09:30:00\n");
    assert_string_equal(
        result_of(0,
                  "<source name='w' file='when.csv'><port name='day' type='date'/><port name='moment' type='datetime'/>"
                  "</source><joiner name='x'><input group='master' from='w'><port name='day'/></input>"
                  "<input group='detail' from='w'><port name='moment'/></input><condition>day = moment</condition>"
                  "</joiner>"),
        "day,moment\n2024-05-02,2024-05-02 00:00:00\n");
}

static void an_ambiguous_lookup_names_the_key(void **state)
{
    (void)state;
    assert_string_equal(result_of(3,
                                  "<lookup name='x' on-multiple='error'><input from='staff'><port name='pay'/></input>"
                                  "<input group='table' from='bands'/>"
                                  "<condition>pay >= lo AND hi >= pay</condition></lookup>"),
                        "pay,band,lo,hi\n50.5,,,\n\"\",,,\n");
    assert_contains(read_file("m.rejects.csv"), "more than one table row matches pay 20.00");
}

static void two_calls_keep_their_own_text_when_the_table_is_on_disk(void **state)
{
    (void)state;
    shell("{ echo k,v; seq 50000 | sed 's/.*/&,value &/'; } > big.csv");
    write_mapping(
        "<source name='big' file='big.csv'><port name='k' type='integer'/><port name='v' type='string'/></source>"
        "<lookup name='f' return='v'><input group='table' from='big'/><argument name='n' type='integer'/>"
        "<condition>k = n</condition></lookup><expression name='x'><input from='staff'>"
        "<port name='id' pass='false'/></input><output name='o'>:LKP.f(id) || :LKP.f(id * 15000)</output>"
        "</expression>");
    assert_exits(0, "mkdir tmp && TMPDIR=tmp mapwright run m.xml --memory 1M && rmdir tmp");
    assert_string_equal(read_file("t.csv"), "o\nvalue 1value 15000\nvalue 2value 30000\nvalue 3value 45000\nvalue 4\n");
    assert_contains(assert_exits(1, "TMPDIR=tmp mapwright run m.xml --memory 1M").err, "cannot spill rows to tmp");
}

/* A master this large has its detail read a few rows early. */
static void rows_read_early_keep_their_text_and_their_faults(void **state)
{
    (void)state;
    shell("{ echo k,v; seq 50000 | sed 's/.*/&,v&/'; } > big.csv");
    shell("{ echo n,note; seq 30000 | sed 's/.*/&,\"a\"\"&\"/; /^[0-9]*77,/s/^/x/'; } > notes.csv");
    shell("{ echo k,v,n,note; seq 30000 | grep -v '77$' | sed 's/.*/&,v&,&,\"a\"\"&\"/'; } > wanted.csv");
    write_mapping(
        "<source name='big' file='big.csv'><port name='k' type='integer'/><port name='v' type='string'/></source>"
        "<source name='notes' file='notes.csv'><port name='n' type='integer'/><port name='note' type='string'/>"
        "</source><joiner name='x'><input group='master' from='big'/><input group='detail' from='notes'/>"
        "<condition>k = n</condition></joiner>");
    assert_exits(3, "mapwright run m.xml --threads 1 --memory 1M --rejects spilled.csv");
    assert_exits(0, "cmp t.csv wanted.csv");
    assert_exits(3, "mapwright run m.xml --threads 3");
    assert_exits(0, "cmp t.csv wanted.csv && cmp m.rejects.csv spilled.csv");
    assert_string_equal(shell("grep -c x.*77 spilled.csv").out, "300\n");
}

static void a_union_matches_ports_by_name_and_widens(void **state)
{
    (void)state;
    const char *nodes = "<union name='x'><input group='a' from='bands'><port name='band'/><port name='hi'/></input>"
                        "<input group='b' from='staff'><port name='HI' from='pay'/><port name='band' from='who'/>"
                        "<port name='id'/></input><input group='c' from='bands'><port name='band'/><port name='hi'/>"
                        "</input><input group='c'><port name='id' type='integer'/></input></union>";
    assert_string_equal(result_of(0, nodes), "band,hi,id\nlow,20,\nmid,50,\nodd,,\nAnn,50.5,1\nBob,20,2\nCy,20.00,3\n"
                                             "Di,,4\nlow,20,\nmid,50,\nodd,,\n");
    assert_contains(problems_of(0, nodes), "group \"a\" has no port \"id\"");
    assert_lacks(problems_of(0, nodes), "group \"c\"");
}

static void a_union_names_only_the_first_ports_that_a_group_lacks(void **state)
{
    (void)state;
    const char *ports = "";
    for (int i = 0; i < 25; i++)
        ports = text_of("%s<port name='p%d' from='id'/>", ports, i);
    const char *problems =
        problems_of(0, text_of("<union name='x'><input group='a' from='staff'>%s</input>"
                               "<input group='b' from='staff'><port name='p0' from='id'/></input></union>",
                               ports));
    assert_contains(problems, "has no port \"p20\"");
    assert_lacks(problems, "\"p21\"");
    assert_contains(problems, "group \"b\" lacks 4 more ports");
}

static void distinct_keeps_the_first_spelling(void **state)
{
    (void)state;
    assert_string_equal(result_of(0, "<sorter name='x' distinct='true'><input from='staff'><port name='pay'/>"
                                     "<port name='boss'/></input></sorter>"),
                        "pay,boss\n20,1\n50.5,\n,2\n");
}

static void a_rank_computes_before_it_ranks(void **state)
{
    (void)state;
    assert_string_equal(result_of(3, "<rank name='x' port='seen' top='2'><input from='staff'><port name='id'/></input>"
                                     "<variable name='seen' type='integer'>seen + id</variable>"
                                     "<output name='share' type='integer'>seen / (4 - id)</output></rank>"),
                        "id,share,RANKINDEX\n3,6,1\n2,2,2\n");
    assert_contains(read_file("s.csv"), "Di");
}

static void mistakes_are_explained(void **state)
{
    (void)state;
    static const struct {
        int status;
        const char *nodes, *said;
    } mistakes[] = {
        {1, "<sorter name='x'><input from='staff'/></sorter>", "no key to sort by"},
        {1, "<sorter name='x'><input from='staff'/><key port='pya'/></sorter>", "did you mean \"pay\""},
        {1, "<rank name='x' port='pay'><input from='staff'/></rank>", "neither top nor bottom"},
        {1, "<rank name='x' port='pay' top='1' bottom='1'><input from='staff'/></rank>", "both top and bottom"},
        {1,
         "<rank name='k' port='pay' top='1'><input from='staff'/></rank>"
         "<rank name='x' port='pay' top='1'><input from='k'/></rank>",
         "A Rank adds that port itself"},
        {1, "<union name='x'><input from='staff'/><input from='bands'/></union>", "a group of its own"},
        {1, "<union name='x'/>", "nothing feeds it"},
        {1,
         "<union name='x'><input group='a' from='staff'><port name='id'/></input>"
         "<input group='b' from='bands'><port name='id' from='band'/></input></union>",
         "has type string in group \"b\", but integer in group \"a\""},
        {1, "<joiner name='x'><input group='detail' from='staff'/><condition>id = 1</condition></joiner>",
         "nothing feeds its master input"},
        {1,
         "<joiner name='x'><input group='master' from='bands'/><input group='detail' from='staff'/>"
         "<condition>lo = CUME(id)</condition></joiner>",
         "cannot depend on earlier rows"},
        {0,
         "<joiner name='x'><input group='master' from='bands'/><input group='detail' from='staff'/>"
         "<condition>id = boss</condition></joiner>",
         "does not compare the master with the other rows"},
        {1, "<lookup name='x'><input group='table' from='bands'/><condition>lo = 1</condition></lookup>",
         "no rows to look up"},
        {1,
         "<lookup name='x' return='band'><input group='table' from='bands'/><input from='staff'/>"
         "<condition>lo = id</condition></lookup>",
         "no arguments or return port"},
        {1,
         "<lookup name='x' return='band' on-multiple='all'><input group='table' from='bands'/>"
         "<argument name='n' type='integer'/><condition>lo = n</condition></lookup>",
         "cannot give all matches"},
        {1,
         "<lookup name='x' return='band'><input group='table' from='bands'/>"
         "<argument name='lo' type='integer'/><condition>lo = lo</condition></lookup>",
         "such as IN_lo"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++)
        assert_contains(problems_of(mistakes[i].status, mistakes[i].nodes), mistakes[i].said);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_source_joins_itself),
        folder_test(a_source_looks_itself_up_and_rejoins),
        folder_test(a_failing_pair_rejects_its_row_once),
        folder_test(a_term_on_one_side_guards_a_key),
        folder_test(a_date_matches_a_datetime_at_midnight),
        folder_test(an_ambiguous_lookup_names_the_key),
        folder_test(two_calls_keep_their_own_text_when_the_table_is_on_disk),
        folder_test(rows_read_early_keep_their_text_and_their_faults),
        folder_test(a_union_matches_ports_by_name_and_widens),
        folder_test(a_union_names_only_the_first_ports_that_a_group_lacks),
        folder_test(distinct_keeps_the_first_spelling),
        folder_test(a_rank_computes_before_it_ranks),
        folder_test(mistakes_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
