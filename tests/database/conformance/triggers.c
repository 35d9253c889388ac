/* A row counts as written only if the table took it, whatever its triggers do. */
#include "tests/database/conformance/suite.h"

#define TABLES "CREATE TABLE item (id INTEGER, label TEXT); CREATE TABLE log (id INTEGER)"

/* Before it gives its verdict on every second row, the trigger logs the row. */
static void assert_verdict_rejects(const char *verdict)
{
    database.sql(TABLES);
    const char *on_new = text_of("INSERT INTO log VALUES (NEW.id); %s", verdict);
    add_trigger("inserting", "BEFORE INSERT", "NEW.label = 'bad'", on_new);
    add_trigger("updating", "BEFORE UPDATE", "NEW.label = 'bad'", on_new);
    add_trigger("deleting", "BEFORE DELETE", "OLD.label = 'kept'",
                text_of("INSERT INTO log VALUES (OLD.id); %s", verdict));
    FOR_EACH_SIZE(size)
    {
        int step = size == 1 ? 1 : size < 10 ? 2 : 100, taken = size - size / step;
        const char *rejected = rows_up_to(size, step);
        database.sql("UPDATE item SET label = 'old'; DELETE FROM item");
        write_items(size, step);
        write_item_load("", "");
        assert_load(.written = taken, .rejected = rejected);
        assert_rows("SELECT count(*) FROM item", text_of("%d", taken));

        database.sql(
            text_of("DELETE FROM item; INSERT INTO item SELECT n, 'kept' FROM %s", text_of(product->numbers, size)));
        write_item_load("treat-rows-as='upsert'", "");
        assert_load(.written = taken, .updated = taken, .rejected = rejected);
        assert_rows("SELECT count(*), count(nullif(label, 'kept')) FROM item", text_of("%d,%d", size, taken));

        write_item_load("treat-rows-as='delete'", "");
        assert_load(.written = taken, .deleted = taken, .rejected = rejected);
        assert_rows("SELECT count(*), count(nullif(label, 'kept')) FROM item", text_of("%d,0", size - taken));
        assert_rows("SELECT count(*) FROM log", "0");
    }
}

static void a_row_that_a_trigger_refuses_is_rejected_and_leaves_no_trace(void **state)
{
    (void)state;
    assert_verdict_rejects(product->refusal);
}

static void a_row_that_a_trigger_ignores_is_rejected_and_leaves_no_trace(void **state)
{
    (void)state;
    if (!product->ignoring)
        skip();
    assert_verdict_rejects(product->ignoring);
}

static void an_upsert_whose_update_is_ignored_adds_no_second_row(void **state)
{
    (void)state;
    if (!product->ignoring)
        skip();
    database.sql(TABLES "; INSERT INTO item VALUES (2, 'old')");
    add_trigger("frozen", "BEFORE UPDATE", "OLD.id = 2", product->ignoring);
    write_items(5, 0);
    write_item_load("treat-rows-as='upsert'", "");
    assert_load(.written = 4, .rejected = "2");
    assert_rows("SELECT label FROM item WHERE id = 2", "old");
}

static void a_row_refused_after_it_was_stored_is_gone(void **state)
{
    (void)state;
    database.sql(TABLES);
    add_trigger("checking", "AFTER INSERT", "NEW.label = 'bad'", product->refusal);
    write_item_load("", "");
    FOR_EACH_SIZE(size)
    {
        database.sql("DELETE FROM item");
        write_items(size, size);
        assert_load(.written = size - 1, .rejected = rows_up_to(size, size));
        assert_rows("SELECT count(*) FROM item", text_of("%d", size - 1));
    }
}

static void a_trigger_works_once_for_each_written_row(void **state)
{
    (void)state;
    database.sql(ITEM_TABLE "; CREATE TABLE log (id INTEGER)");
    add_trigger("inserted", "AFTER INSERT", "1 = 1", "INSERT INTO log VALUES (NEW.id), (0)");
    add_trigger("updated", "AFTER UPDATE", "1 = 1", "INSERT INTO log VALUES (-NEW.id), (0)");
    write_items(100, 30);
    write_item_load("", "");
    assert_load(.written = 97, .rejected = "30 60 90");
    assert_rows("SELECT count(*), sum(id) FROM log", "194,4870");
    write_items(110, 50);
    write_item_load("treat-rows-as='upsert'", "");
    assert_load(.written = 108, .updated = 95, .rejected = "50 100");
    assert_rows("SELECT count(*), sum(id) FROM log", "410,1385");
}

int test_triggers(void)
{
    const struct CMUnitTest triggers[] = {
        database_test(a_row_that_a_trigger_refuses_is_rejected_and_leaves_no_trace),
        database_test(a_row_that_a_trigger_ignores_is_rejected_and_leaves_no_trace),
        database_test(an_upsert_whose_update_is_ignored_adds_no_second_row),
        database_test(a_row_refused_after_it_was_stored_is_gone),
        database_test(a_trigger_works_once_for_each_written_row),
    };
    return run_through_each_driver(triggers);
}
