/* What the database tests share. */
#include "tests/support/database.h"

#include "engine/io/infer/infer.h"
#include "engine/model/xml/xml.h"

#include <sqlite3.h>

test_database database;

static int add_row(void *rows, int count, char **values, char **names)
{
    (void)names;
    for (int i = 0; i < count; i++)
        mw_buf_printf(rows, "%s%s", i ? "," : ((mw_buf *)rows)->size ? ";" : "", values[i] ? values[i] : "-");
    return 0;
}

const char *sqlite_sql(const char *statements)
{
    sqlite3 *handle = NULL;
    mw_buf rows = {0};
    assert_int_equal(sqlite3_open("shop.db", &handle), SQLITE_OK);
    if (sqlite3_exec(handle, statements, add_row, &rows, NULL) != SQLITE_OK)
        fail_msg("%s: %s", statements, sqlite3_errmsg(handle));
    sqlite3_close(handle);
    const char *text = text_of("%s", mw_buf_text(&rows));
    mw_buf_free(&rows);
    return text;
}

void write_database_mapping(const char *attributes, const char *nodes)
{
    write_file("m.xml", text_of("<mapping format='1' name='m' %s><parameter name='DB'>%s</parameter>\n%s</mapping>",
                                attributes, database.connection, nodes));
}

const char *said_by(outcome run)
{
    return run.err;
}

const char *item_target(const char *from, const char *attributes, const char *children)
{
    return text_of("<target name='t' connection='$$DB' table='item' %s><input from='%s'/>"
                   "<port name='id' key='true'/><port name='label'/>%s</target>",
                   attributes, from, children);
}

void write_items(int count, int bad)
{
    mw_buf text = {0};
    mw_buf_add_text(&text, "id,label\n");
    for (int id = 1; id <= count; id++)
        mw_buf_printf(&text, "%d,%s\n", id, bad && id % bad == 0 ? "bad" : "good");
    write_file("in.csv", mw_buf_text(&text));
    mw_buf_free(&text);
}

void write_item_load(const char *attributes, const char *children)
{
    write_database_mapping("", text_of(ITEM_FILE "%s", item_target("in", attributes, children)));
}

void write_flagged_item_load(const char *attributes)
{
    write_database_mapping("", text_of("<source name='in' file='in.csv'>" ITEM_PORTS "<port name='op' type='integer'/>"
                                       "</source><update-strategy name='u'><input from='in'/><condition>op</condition>"
                                       "</update-strategy>%s",
                                       item_target("u", attributes, "")));
}

const char *with_inferred_ports(void)
{
    mw_arena arena = {0};
    mw_diags diags = {.arena = &arena};
    mw_document *document = mw_document_load("m.xml", &diags);
    assert_non_null(document);
    mw_buf xml = {0};
    mw_error error;
    if (mw_infer_ports(document, mw_document_node(document, "s"), &(mw_inference){0}, &error) != MW_OK ||
        mw_document_write(document, &xml, &error) != MW_OK)
        fail_msg("%s", error.text);
    const char *saved = text_of("%s", mw_buf_finish(&xml, &arena));
    mw_document_release(document);
    mw_arena_free(&arena);
    return saved;
}
