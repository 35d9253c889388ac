/* Mending a row that cannot be worked out again. */
#include "tests/run/replay/support.h"

#define TO_NUMBERS(link)                                                                                               \
    "<target name='t' file='o.csv'>" FROM(link) PORT("id", "integer") PORT("v", "integer") "</target>"

static void the_warehouse_sample_is_mended_in_each_way(void **state)
{
    (void)state;
    static const char *const ways[] = {"s/#//", "s/,#/,/", "s/#//g"};
    for (size_t i = 0; i < MW_COUNT(ways); i++) {
        assert_exits(3, "cp -r %s %zu && cd %zu && mapwright run *.xml", project_path("samples/sales_warehouse"), i, i);
        const char *facts =
            assert_exits(0,
                         "cd %zu && sed -i '%s' *.rejects.csv && mapwright run *.xml --replay *.rejects.csv && sqlite3 "
                         "out/warehouse.db 'SELECT count(*), max(sale_id) FROM fact_sales; SELECT store FROM "
                         "fact_sales WHERE order_id IN (7004, 7010) ORDER BY sale_id'",
                         i, ways[i])
                .out;
        assert_string_equal(facts, "38|38\n12\n15\n");
    }
}

static void a_column_that_bears_on_more_is_refused_unless_it_is_the_quoted_value(void **state)
{
    (void)state;
    run_rejecting(NUMBERED(OUTPUT("size", "LENGTH(v)"), PORT("v", "integer") PORT("size", "integer")), "id,v\n1,x\n");
    assert_refused("sed s/1,x/1,77/ m.rejects.csv | mapwright run m.xml --replay -", "v also bears on e.size");
    assert_refused("sed s/1,x/y,x/ m.rejects.csv | mapwright run m.xml --replay -", "'y' is not an integer");
    mend("'\\''x'\\''", "'\\''77'\\''");
    assert_exits(0, REPLAY);
    assert_file("o.csv", "NEXTVAL,v,size\n1,77,1\n");
}

static void a_computed_value_is_not_mistaken_for_a_column_that_spells_the_same(void **state)
{
    (void)state;
    run_rejecting(TEXTS "<expression name='e'>" FROM("s")
                      OUTPUT("w", "'x'") "</expression><target name='t' file='o.csv'>" FROM("e") PORT("v", "string")
                          PORT("w", "integer") "</target>",
                  "id,v\n1,x\n");
    mend("'\\''x'\\''", "'\\''7'\\''");
    assert_exits(0, REPLAY);
    assert_file("o.csv", "v,w\nx,7\n");
}

static void a_column_that_chose_the_rows_way_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"<filter name='x'>" FROM("e") CONDITION("v != '5'") "</filter>", "v also bears on x"},
        {"<union name='x'><input group='a' from='e'><port name='id'/><port name='v'/></input><input group='b' "
         "from='e'><port name='id'/><port name='v' from='w'/></input></union>",
         "v also bears on x.v"},
        {"<joiner name='x'><input group='master' from='s'><port name='k' from='v'/></input><input group='detail' "
         "from='e'/>" CONDITION("k = w") "</joiner>",
         "v also bears on x"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        run_rejecting(text_of(TEXTS "<sequence name='q'/><expression name='e'>" FROM("s") FROM("q")
                                  OUTPUT("w", "'x'") "</expression>%s" TO_NUMBERS("x"),
                              cases[i][0]),
                      "id,v\n1,x\n");
        mend("1,x", "1,5");
        assert_refused(REPLAY, cases[i][1]);
    }
}

static void what_follows_the_place_of_the_rejection_takes_the_mend(void **state)
{
    (void)state;
    run_rejecting(TEXTS "<sequence name='q'/><filter name='f'>" FROM("s") FROM("q")
                      CONDITION("NEXTVAL > 0") "</filter><expression name='e'>" FROM("f")
                          OUTPUT("w", "IIF(v = 'x', ERROR('bad'), v || v)") "</expression>" TO("o", "e"),
                  "id,v\n1,x\n2,a\n");
    mend("1,x", "1,b");
    assert_exits(0, REPLAY);
    assert_file("o.csv", "id,v,NEXTVAL,w\n2,a,2,aa\n1,b,1,bb\n");
}

static void a_mended_mapping_counts_where_nothing_else_follows_from_it(void **state)
{
    (void)state;
    static const char *const mends[][2] = {
        {"LTRIM(v, '#')", "NEXTVAL,w\n1,5\n"},
        {"LTRIM(v, '#') || NEXTVAL", "NEXTVAL,w\n"},
    };
    for (size_t i = 0; i < MW_COUNT(mends); i++) {
        shell("rm -f m.state");
        run_rejecting(NUMBERED(OUTPUT("w", "v"), PORT("w", "integer")), "id,v\n1,#5\n");
        write_mapping(text_of(NUMBERED(OUTPUT("w", "%s"), PORT("w", "integer")), mends[i][0]));
        assert_contains(shell(REPLAY).err, "1 row cannot start from the source again");
        assert_file("o.csv", mends[i][1]);
    }
}

static void a_mended_mapping_never_half_counts(void **state)
{
    (void)state;
#define TAGGED(w)                                                                                                      \
    NUMBERED("<variable name='a'>" w "</variable>" OUTPUT("w", "a") OUTPUT("tag", "a || NEXTVAL"),                     \
             PORT("w", "integer") PORT("tag", "string"))
    run_rejecting(TAGGED("v"), "id,v\n1,#5\n");
    write_mapping(TAGGED("LTRIM(v, '#')"));
    assert_exits(3, REPLAY);
    assert_file("o.csv", "NEXTVAL,w,tag\n");
}

static void the_warehouse_sample_is_replayed_after_its_mapping_is_mended(void **state)
{
    (void)state;
    assert_exits(3, "cp -r %s/* . && mapwright run *.xml", project_path("samples/sales_warehouse"));
    assert_exits(0, "sed -i -e '/name=.exp_clean/,/<.expression/s/name=.store./name=\"raw\" from=\"store\" "
                    "pass=\"false\"/' -e 's|UPPER(raw_sku)|&</output><output name=\"store\">LTRIM(raw, CHR(35))|' "
                    "*.xml && mapwright run *.xml --replay *.rejects.csv");
    assert_string_equal(
        shell("sqlite3 out/warehouse.db 'SELECT sale_id, store, channel, amount FROM fact_sales WHERE order_id = 7010'")
            .out,
        "32|15|shop|33.12\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_warehouse_sample_is_mended_in_each_way),
        folder_test(a_column_that_bears_on_more_is_refused_unless_it_is_the_quoted_value),
        folder_test(a_computed_value_is_not_mistaken_for_a_column_that_spells_the_same),
        folder_test(a_column_that_chose_the_rows_way_is_refused),
        folder_test(what_follows_the_place_of_the_rejection_takes_the_mend),
        folder_test(a_mended_mapping_counts_where_nothing_else_follows_from_it),
        folder_test(a_mended_mapping_never_half_counts),
        folder_test(the_warehouse_sample_is_replayed_after_its_mapping_is_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
