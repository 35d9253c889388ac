/* `run --replay`, as a user meets it. */
#include "tests/run/replay/support.h"

static void rows_are_added_once_and_the_rest_wait(void **state)
{
    (void)state;
    run_rejecting(NUMBERS TO("o", "s"), "v,id\n1,1\nx,2\ny,3\nz,4\n");
    assert_exits(0, "grep -v z,4 m.rejects.csv | sed s/x,2/20,2/ >some.csv");
    outcome first = assert_exits(3, "mapwright run m.xml --replay some.csv");
    assert_contains(first.err, "replayed 2 rows of some.csv, 1 of them mended");
    assert_contains(first.err, "still waiting in m.rejects.csv, and not in this replay: 1 row");
    assert_file("o.csv", "id,v\n1,1\n2,20\n");
    assert_contains(assert_exits(3, "mapwright run m.xml --replay some.csv").err, "as replayed before: 1 row");
    mend("y,3", "30,3");
    mend("'\\''z'\\''", "'\\''40'\\''"); /* in the reason, where a search finds it first */
    assert_exits(0, "cp m.rejects.csv copy.csv && " REPLAY);
    assert_file("o.csv", "id,v\n1,1\n2,20\n4,40\n3,30\n");
    assert_false(file_exists("m.rejects.csv"));
    assert_refused("mapwright run m.xml --replay copy.csv --replay-anyway", "has been replayed before");
}

static void a_later_run_or_other_parameters_need_the_users_word(void **state)
{
    (void)state;
    write_mapping("<parameter name='P'>a</parameter>" NUMBERS TO("o", "s"));
    write_file("s.csv", "id,v\n1,x\n");
    assert_exits(3, "mapwright run m.xml -p P=b --target t_o=p.csv");
    mend("1,x", "1,5");
    assert_refused(REPLAY, "$$P is not what it was");
    assert_refused(REPLAY " -p P=b", "gave t_o another file");
    assert_exits(0, "cp m.rejects.csv old.csv; echo id,v >s.csv; mapwright run m.xml");
    assert_refused("mapwright run m.xml --replay old.csv", "a later run may have loaded");
    assert_exits(0, "mapwright run m.xml --replay old.csv --replay-anyway");
    assert_refused("mapwright run m.xml --replay old.csv --replay-anyway", "replayed before");
    assert_file("o.csv", "id,v\n1,5\n");
    assert_exits(2, REPLAY " --reset");
    assert_exits(2, "mapwright run m.xml --replay-anyway");
}

static void what_needs_the_other_rows_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"<aggregator name='x'>" FROM("s") OUTPUT("n", "SUM(v)") "</aggregator>", "x makes one row of many"},
        {"<rank name='x' port='v' top='1'>" FROM("s") "</rank>", "others of its group"},
        {"<sorter name='x' distinct='true'>" FROM("s") "</sorter>", "drops duplicates"},
        {"<transaction-control name='x'>" FROM("s") CONDITION("TC_COMMIT_AFTER") "</transaction-control>",
         "neighbours"},
        {"<expression name='x'>" FROM("s") "<variable name='a' type='integer'>a + v</variable>" OUTPUT(
             "n", "a") "</expression>",
         "reads the row before"},
        {"<expression name='x'>" FROM("s") OUTPUT("n", "CUME(v)") "</expression>", "x calls CUME"},
        {"<sequence name='q' reset='true'/><expression name='x'>" FROM("s") FROM("q") "</expression>",
         "q starts its numbers again"},
        {"<source name='k' file='k.csv'>" PORT("k", "integer") "</source><lookup name='x'>" FROM(
             "k") "<input group='table' from='s'/>" CONDITION("k = id") "</lookup>",
         "as its table"},
        {"<source name='k' file='k.csv'>" PORT(
             "k", "integer") "</source><joiner name='x' type='full-outer'><input group='master' from='k'/><input "
                             "group='detail' from='s'/>" CONDITION("k = id") "</joiner>",
         "matched nothing"},
        {"<expression name='x'>" FROM("s") "</expression><target name='j' file='o.json' format='json'>" FROM(
             "x") "</target>",
         "j cannot add to o.json"},
    };
    write_file("k.csv", "k\n1\n");
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        run_rejecting(text_of(NUMBERS "%s" TO("o", "x"), cases[i][0]), "id,v\n1,1\n2,x\n");
        mend("2,x", "2,2");
        assert_refused(REPLAY, cases[i][1]);
    }
    assert_exits(0, REPLAY " --target j=more.json");
    assert_contains(read_file("more.json"), "2");
}

static void a_row_below_an_aggregator_goes_on_from_there(void **state)
{
    (void)state;
    run_rejecting(TEXTS "<aggregator name='a' group-by='v'>" FROM("s") OUTPUT("total", "SUM(id)") "</aggregator>" TO(
                      "all", "a") "<target name='t' file='o.csv'>" FROM("a") PORT("v", "integer")
                      PORT("total", "integer") "</target>",
                  "id,v\n1,x\n2,x\n4,7\n");
    const char *all = read_file("all.csv");
    mend(",x,3", ",8,3");
    assert_exits(0, REPLAY);
    assert_file("o.csv", "v,total\n7,4\n8,3\n");
    assert_file("all.csv", all);
    run_rejecting(TEXTS "<aggregator name='a' group-by='v'>" FROM("s")
                      OUTPUT("total", "SUM(id)") "</aggregator>" NUMBER_OF_V("e", "a") TO("o", "e"),
                  "id,v\n1,x\n2,x\n");
    mend("v=\"\"x\"\"", "v=8");
    assert_exits(0, REPLAY " && cut -d, -f2- o.csv >cut.csv");
    assert_file("cut.csv", "v,total,n\n8,3,8\n");
}

static void a_mend_cannot_send_a_row_down_another_branch(void **state)
{
    (void)state;
    run_rejecting(TEXTS "<router name='r'>" FROM("s") GROUP("a", "id = 1")
                      GROUP("b", "id > 0") "</router>" NUMBER_OF_V("e", "r.a") TO("a", "e") TO("b", "r.b"),
                  "id,v\n1,x\n");
    mend("\"1,x\"", "\"2,5\"");
    assert_contains(assert_exits(3, REPLAY).err, "no longer takes the branch");
    mend("\"2,5\"", "\"z,5\"");
    assert_contains(assert_exits(3, REPLAY).err, "'z' is not an integer");
    mend("\"z,5\"", "\"1,5\"");
    assert_exits(0, REPLAY);
    assert_file("a.csv", "id,v,n\n1,5,5\n");
    assert_file("b.csv", "id,v\n1,x\n");
}

static void a_mended_mapping_counts_unless_it_leads_elsewhere(void **state)
{
    (void)state;
    const char *nodes = TEXTS "<expression name='c'>" FROM("s")
        OUTPUT("w", "%s") "</expression>" TO("all", "c") "<filter name='f'>" FROM("c")
            CONDITION("TRUE") "</filter>"
                              "<expression name='e'>" FROM("f") "<output name='n' type='integer'>w</output>"
                                                                "</expression>" TO("o", "e") "%s";
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    run_rejecting(text_of(nodes, "v", ""), "id,v\n1,#5\n");
    write_mapping(text_of(nodes, "LTRIM(v, '#')", TO("new", "f")));
    assert_refused(REPLAY, "leads to other targets");
    write_mapping(text_of(nodes, "LTRIM(v, '#')", ""));
    assert_contains(assert_exits(0, REPLAY).err, "the mapping has changed since the run");
    assert_file("o.csv", "id,v,w,n\n1,#5,5,5\n");
    assert_file("all.csv", "id,v,w\n1,#5,#5\n");
}

static void numbers_and_watermarks_go_on_from_the_run(void **state)
{
    (void)state;
    run_rejecting("<parameter name='Last' type='integer'>0</parameter>" NUMBERS "<filter name='f'>" FROM("s")
                      CONDITION("id > $$Last") "</filter><sequence name='q'/><expression name='e'>" FROM("f") FROM(
                          "q") "<variable name='m'>SETMAXVARIABLE($$Last, id)</variable></expression>" TO("o", "e"),
                  "id,v\n1,x\n5,5\n9,y\n");
    mend("1,x", "1,1");
    assert_exits(3, REPLAY);
    assert_contains(read_file("m.state"), "Last=5\n");
    mend("9,y", "9,9");
    assert_exits(0, REPLAY);
    assert_contains(read_file("m.state"), "Last=9\n");
    assert_file("o.csv", "id,v,NEXTVAL\n5,5,1\n1,1,2\n9,9,3\n");
}

static void a_row_keeps_the_number_that_its_other_copy_has(void **state)
{
    (void)state;
    run_rejecting(TEXTS "<sequence name='q'/><expression name='e'>" FROM("s")
                      FROM("q") "</expression>" TO("parent", "e") "<target name='t' file='o.csv'>" FROM("e")
                          PORT("NEXTVAL", "integer") PORT("v", "integer") "</target>",
                  "id,v\n1,x\n2,2\n");
    mend("\"1,x\"", "\"1,7\"");
    assert_exits(0, REPLAY);
    assert_file("o.csv", "NEXTVAL,v\n2,2\n1,7\n");
}

static void a_table_gets_only_what_it_refused(void **state)
{
    (void)state;
    sql("CREATE TABLE t (id INTEGER PRIMARY KEY, v TEXT CHECK (v IS NOT 'bad')); CREATE TABLE log (n); CREATE TABLE u "
        "(id INTEGER, v TEXT CHECK (v IS NOT 'bad')); INSERT INTO u VALUES (2, 'old')");
    run_rejecting(TEXTS "<target name='t' " TABLE " truncate='true'>" FROM(
                      "s") "<pre-sql>DELETE FROM log</pre-sql><post-sql>INSERT INTO log VALUES "
                           "(1)</post-sql></target>" TO("o", "s") "<update-strategy name='f'>" FROM("s") CONDITION(
                               "IIF(id = 2, DD_UPDATE, DD_INSERT)") "</update-strategy><target name='u' "
                                                                    "connection='sqlite:d.db' "
                                                                    "table='u'>" FROM("f") "<port name='id' "
                                                                                           "key='true'/><port "
                                                                                           "name='v'/></target>",
                  "id,v\n1,a\n2,bad\n");
    sql("INSERT INTO log VALUES (2)");
    assert_exits(3, REPLAY);
    mend("2,bad", "2,\"\"\"\"");
    assert_refused(REPLAY " --target t=t.csv", "cannot be rehearsed");
    assert_exits(0, "touch .m.xml.ledger.doubt");
    assert_refused(REPLAY, "did not finish");
    assert_contains(assert_exits(0, REPLAY " --replay-anyway").err, "t: a replay does not run its pre-SQL or post-SQL");
    assert_false(file_exists(".m.xml.ledger.doubt"));
    assert_string_equal(sql("SELECT id, quote(v) FROM t; SELECT id, quote(v) FROM u; SELECT n FROM log"),
                        "1|'a'\n2|''\n2|''\n1|'a'\n1\n2\n");
    assert_file("o.csv", "id,v\n1,a\n2,bad\n");
}

static void a_session_is_set_up_as_in_the_run(void **state)
{
    (void)state;
    sql("CREATE TABLE p (id INTEGER PRIMARY KEY); CREATE TABLE t (id REFERENCES p, v); CREATE TABLE u (id, v CHECK (v "
        "<> 'x'))");
    const char *child = "<target name='t' connection='sqlite:d.db' table='t'>" FROM("s");
    run_rejecting(text_of(TEXTS "%s<pre-sql>PRAGMA cache_size = 9</pre-sql></target>", child), "id,v\n1,a\n");
    write_mapping(text_of(TEXTS "%s<pre-sql>PRAGMA cache_size = 9; DELETE FROM p</pre-sql></target>", child));
    assert_refused(REPLAY, "both sets up the session and changes things");
    sql("INSERT INTO p VALUES (1)");
    run_rejecting(text_of(TEXTS "%s<pre-sql>PRAGMA cache_size = 9</pre-sql></target><target name='u' "
                                "connection='sqlite:d.db' table='u'>" FROM("s") "</target>",
                          child),
                  "id,v\n1,x\n");
    assert_refused(REPLAY, "u may rely on the session");
}

static void rows_go_back_into_a_mapplet_a_named_file_and_a_transaction(void **state)
{
    (void)state;
    write_file("inner.xml",
               "<mapping format='1' name='inner'><mapplet-input name='in'>" PORT("id", "integer") PORT(
                   "v", "string") "</mapplet-input>"
                                  "<filter name='f'>" FROM("in") CONDITION("id > 0") "</filter>" NUMBER_OF_V(
                                      "e", "f") "<mapplet-output name='out'>" FROM("e") "</mapplet-output></mapping>");
    sql("CREATE TABLE t (id INTEGER, v TEXT CHECK (v <> 'x'))");
    assert_exits(0, "mkdir by && echo mine >by/x");
    run_rejecting(
        TEXTS "<mapplet name='p' file='inner.xml'>" FROM("s") "</mapplet>" TO(
            "o",
            "p") "<target name='n' file='by/n' file-name-port='v'>" FROM("s") "<port name='id'/></target>"
                                                                              "<transaction-control name='c'>" FROM("s")
                                                                                  CONDITION(
                                                                                      "TC_COMMIT_AFTER") "</"
                                                                                                         "transaction-"
                                                                                                         "control><"
                                                                                                         "target "
                                                                                                         "name='t'"
                                                                                                         " " TABLE
                                                                                                         ">" FROM(
                                                                                                             "c") "</"
                                                                                                                  "targ"
                                                                                                                  "et>",
        "id,v\n1,1\n2,x\n");
    assert_exits(0, "rm by/x && sed -i '/^n,/!s/2,x/2,2/' m.rejects.csv && " REPLAY);
    assert_file("o.csv", "id,v,n\n1,1,1\n2,2,2\n");
    assert_file("by/x", "id\n2\n");
    assert_string_equal(sql("SELECT * FROM t"), "1|1\n2|2\n");
}

static void a_record_of_each_format_is_read_again(void **state)
{
    (void)state;
    static const char *const cases[][5] = {
        {"file='in' format='json-lines'>" PORT("id", "integer") PORT("v", "string"),
         "echo '{\"id\":\"x\",\"v\":\"\"}' >in", "\"\"x\"\"", "7"},
        {"file='in' format='json'>" PORT("id", "integer") PORT("v", "string"),
         "printf '[{\"id\":\"x\",\\n\"v\":\"\"}]' >in", "\"\"x\"\"", "7"},
        {"file='in' format='xml' row-path='/r/o'>" PORT("id", "integer") PORT("v", "string"),
         "echo '<r><o><id>x</id><v/></o></r>' >in", "\"x,", "\"7,"},
        {"file='in' format='fixed-width'><port name='id' type='integer' width='2'/><port name='v' width='1'/>",
         "echo 'xxa' >in", ",xxa", ", 7a"},
        {"file='in' format='mainframe'><port name='id' type='integer' picture='9'/><port name='v' picture='X'/>",
         "printf '\\201\\201' >in", ",8181,", ",F781,"},
        {TABLE ">" PORT("id", "integer") PORT("v", "string"),
         "sqlite3 d.db \"CREATE TABLE t (id, v); INSERT INTO t VALUES ('x', '')\"", "\"x,", "\"7,"},
        {"file='in.parquet' format='parquet'>" PORT("id", "integer") PORT("v", "string"),
         "echo id,v >p.csv; echo x,a >>p.csv; mapwright run p.xml", "\"x,", "\"7,"},
        {"file='in.xlsx' format='xlsx'>" PORT("id", "integer") PORT("v", "string"),
         "sed -i s/parquet/xlsx/g p.xml; mapwright run p.xml", "\"\"x\"\"", "7"},
    };
    write_file("p.xml",
               "<mapping format='1'><source name='s' file='p.csv'><port name='id'/><port name='v'/></source><target "
               "name='t' file='in.parquet' format='parquet'>" FROM("s") "</target></mapping>");
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        if (shell("%s", cases[i][1]).status && strstr(cases[i][0], "parquet"))
            continue; /* DuckDB's library is optional */
        run_rejecting(text_of("<source name='s' %s</source>" TO("o", "s"), cases[i][0]), "");
        mend(cases[i][2], cases[i][3]);
        assert_exits(0, REPLAY);
        assert_string_equal(shell("tr -d '\"a' <o.csv").out, "id,v\n7,\n");
    }
}

static void each_file_of_a_source_keeps_its_name_and_its_order_of_columns(void **state)
{
    (void)state;
    write_file("s2.csv", "v,id\nx,2\n");
    run_rejecting(
        "<source name='s' file='s*.csv' file-name-port='f'>" PORT("id", "integer")
            PORT("v", "string") "</source>"
                                "<union name='u'><input group='a' from='s'/><input group='b' from='s'/></union>"
                                "<target name='t' file='o.csv'>" FROM("u") PORT("id", "integer") PORT("v", "integer")
                                    PORT("f", "string") "</target>"
                                                        "<target name='w' file='w.csv'>" FROM("s") PORT("id", "integer")
                                                            PORT("v", "integer") PORT("f", "string") "</target>",
        "id,v\n1,x\n");
    assert_exits(0, "rm s.csv s2.csv; sed -i -e '/^w,/s/1,x/1,5/' -e '/^w,/s/x,2/6,2/' m.rejects.csv");
    assert_exits(3, REPLAY);
    assert_file("w.csv", "id,v,f\n1,5,s.csv\n2,6,s2.csv\n");
    assert_exits(0, "sed -i -e s/1,x/1,5/ -e s/x,2/6,2/ m.rejects.csv; " REPLAY);
    assert_file("o.csv", "id,v,f\n1,5,s.csv\n2,6,s2.csv\n1,5,s.csv\n2,6,s2.csv\n");
}

static void a_record_that_is_not_whole_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"file='in' format='xml' row-path='/r/o'>" PORT("v", "string"), "echo '<r><o><v>1</v><v>2</v></o></r>' >in"},
        {TABLE ">" PORT("v", "string"), "sqlite3 d.db \"CREATE TABLE t (v); INSERT INTO t VALUES (x'ff')\""},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        assert_exits(0, "%s", cases[i][1]);
        run_rejecting(text_of("<source name='s' %s</source>" TO("o", "s"), cases[i][0]), "");
        assert_refused(REPLAY, "does not hold all of the row");
    }
}

static void a_file_that_was_saved_again_gives_the_same_rows(void **state)
{
    (void)state;
    static const char *const savings[] = {
        "sed -i -e '1s/^/\\xef\\xbb\\xbf/' -e 's/$/\\r/' m.rejects.csv; echo ',,,,,,,' >>m.rejects.csv",
        "sqlite3 :memory: '.import --csv m.rejects.csv r' '.headers on' '.mode csv' '.separator ;' \"SELECT *, 'seen' "
        "AS note FROM r\" >x; mv x m.rejects.csv",
    };
    for (size_t i = 0; i < MW_COUNT(savings); i++) {
        run_rejecting(SOURCE(PORT("v", "string") PORT(
                          "id", "integer")) "<target name='t' file='o.csv' spreadsheet='false'>" FROM("s") "</target>",
                      "v,id\n=1+1,x\n\"a\nb\",x\n'=2,x\n");
        mend(",x\"", ",7\"");
        assert_exits(0, "%s; " REPLAY, savings[i]);
        assert_file("o.csv", "v,id\n=1+1,7\n\"a\nb\",7\n'=2,7\n");
    }
}

static void a_file_that_cannot_be_trusted_is_refused(void **state)
{
    (void)state;
    run_rejecting(NUMBERS TO("o", "s"), "id,v\n1,x\n");
    write_file("old.csv", "transformation,source line,reason,row\ns,2,why,\"1,2\"\n");
    assert_refused("mapwright run m.xml --replay old.csv", "old.csv, row 2 cannot be replayed: it has no replay cell");
    assert_refused("mapwright run m.xml --replay s.csv", "s.csv is not a reject file");
    assert_refused("sed s/rows:s/rows:t/ m.rejects.csv | mapwright run m.xml --replay -",
                   "replay cell has been changed");
    assert_refused("sed 's/\"1,x\"/1,2/' m.rejects.csv | mapwright run m.xml --replay -", "needs quotes");
    assert_refused("sed 's/1,x/1,\\xe9/' m.rejects.csv | mapwright run m.xml --replay -", "no longer UTF-8");
}

static void the_first_format_of_the_file_and_its_ledger_replays(void **state)
{
    (void)state;
    write_mapping(NUMBERS TO("o", "s"));
    write_file("m.rejects.csv", read_file(project_path("tests/fixtures/rejects-1.csv")));
    write_file(".m.xml.ledger", read_file(project_path("tests/fixtures/ledger-1.txt")));
    mend("x,1", "2,1");
    assert_exits(0, REPLAY);
    assert_file("o.csv", "id,v\n1,2\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(rows_are_added_once_and_the_rest_wait),
        folder_test(a_later_run_or_other_parameters_need_the_users_word),
        folder_test(what_needs_the_other_rows_is_refused),
        folder_test(a_row_below_an_aggregator_goes_on_from_there),
        folder_test(a_mend_cannot_send_a_row_down_another_branch),
        folder_test(a_mended_mapping_counts_unless_it_leads_elsewhere),
        folder_test(numbers_and_watermarks_go_on_from_the_run),
        folder_test(a_row_keeps_the_number_that_its_other_copy_has),
        folder_test(a_table_gets_only_what_it_refused),
        folder_test(a_session_is_set_up_as_in_the_run),
        folder_test(rows_go_back_into_a_mapplet_a_named_file_and_a_transaction),
        folder_test(a_record_of_each_format_is_read_again),
        folder_test(each_file_of_a_source_keeps_its_name_and_its_order_of_columns),
        folder_test(a_record_that_is_not_whole_is_refused),
        folder_test(a_file_that_was_saved_again_gives_the_same_rows),
        folder_test(a_file_that_cannot_be_trusted_is_refused),
        folder_test(the_first_format_of_the_file_and_its_ledger_replays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
