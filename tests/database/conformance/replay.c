/* Replaying what a table lacks, in the order of each key. */
#include "tests/database/conformance/suite.h"

#define REPLAY "mapwright run m.xml --replay m.rejects.csv"
#define ITEMS "SELECT id, label FROM item ORDER BY id"

static void a_row_never_undoes_a_later_one(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE "; INSERT INTO item VALUES (1, 'old'), (2, 'old'), (3, 'old'), (4, 'old')");
    write_flagged_item_load("");
    write_file("in.csv", "id,label,op\n1,bad,1\n1,newer,1\n" /* overtaken */
                         "2,first,1\n2,bad,1\n"              /* the last of its key */
                         "3,,x\n3,newer,1\n"                 /* a delete that was overtaken */
                         "4,bad,1\n4,last,y\n"               /* the reject file has the second first */
                         "5,bad,0\n5,last,1\n");             /* the update needs the insert */
    run_database_mapping(3);
    outcome replay =
        assert_exits(3, "sed -i -e 's/,bad\"/,ok\"/' -e s/3,,x/3,,2/ -e s/last,y/last,1/ m.rejects.csv; " REPLAY);
    assert_contains(replay.err, "a later row with this key");
    assert_rows(ITEMS, "1,newer;2,ok;3,newer;4,last;5,last");
    assert_contains(assert_exits(3, REPLAY " --replay-anyway").err, "3 rows were rejected");
    assert_rows(ITEMS, "1,newer;2,ok;3,newer;4,last;5,last");
}

static void where_the_order_is_not_known_the_user_decides(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE);
    write_database_mapping("", text_of(ITEM_FILE "<sorter name='by'><input from='in'/><key port='label'/></sorter>%s",
                                       item_target("by", "treat-rows-as='update' on-update='update-else-insert'", "")));
    write_file("in.csv", "id,label\nx,z\n1,a\ny,b\n");
    run_database_mapping(3);
    assert_contains(assert_exits(3, "sed -i -e s/x,z/1,z/ -e s/y,b/2,b/ m.rejects.csv; " REPLAY).err,
                    "may be the later");
    assert_rows(ITEMS, "1,a;2,b");
    assert_exits(0, REPLAY " --replay-anyway");
    assert_rows(ITEMS, "1,z;2,b");
}

static void so_too_where_the_target_only_inserted_in_the_run(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE);
    write_item_load("", "");
    write_file("in.csv", "id,label\nx,older\n1,newer\n");
    run_database_mapping(3);
    write_item_load("treat-rows-as='upsert'", "");
    assert_contains(assert_exits(1, "sed -i s/x,older/1,older/ m.rejects.csv; " REPLAY).err, "treats rows otherwise");
    assert_rows(ITEMS, "1,newer");
    assert_exits(0, REPLAY " --replay-anyway");
    assert_rows(ITEMS, "1,older");
}

int test_replay(void)
{
    const struct CMUnitTest replay[] = {
        database_test(a_row_never_undoes_a_later_one),
        database_test(where_the_order_is_not_known_the_user_decides),
        database_test(so_too_where_the_target_only_inserted_in_the_run),
    };
    return run_through_each_driver(replay);
}
