/* Empties a target's table, and no other. */
#include "engine/io/formats/database/catalogue.h"
#include "engine/io/formats/database/load/load.h"

static bool is_same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_truncated(const mw_db_loads *all, const char *schema, const char *table)
{
    MW_EACH (load, all) {
        const mw_db_table_name *name = &(*load)->table.name;
        if ((*load)->settings->truncates && is_same_text(name->schema, schema) && is_same_text(name->table, table))
            return true;
    }
    return false;
}

/* Sets `count` to NULL for none. */
static mw_status count_rows(mw_db *db, const char *rows, const char **count, mw_error *error)
{
    MW_TRY(mw_db_ask(db, mw_printf(&db->arena, "SELECT count(*) FROM %s", rows), count, error));
    *count = is_same_text(*count, "0") ? NULL : *count;
    return MW_OK;
}

static mw_status refuse_trigger(const mw_db_load *load, const char *trigger, mw_error *error)
{
    const char *count = NULL;
    MW_TRY(count_rows(load->db, load->table.name.quoted, &count, error));
    if (!count)
        return MW_OK;
    return mw_fail(error,
                   "truncating %s would fire the rule or trigger %s, which may delete other rows; if that is "
                   "meant, empty the table with DELETE in pre-SQL",
                   load->settings->table, trigger);
}

static mw_status refuse_cascade(mw_db_load *load, const mw_db_loads *all, mw_error *error)
{
    mw_db *db = load->db;
    mw_db_answers dependents = {0};
    MW_TRY(mw_db_look_up(db, MW_DB_ASK_DEPENDENTS, &load->table.name, &dependents, error));
    MW_EACH (dependent, &dependents) {
        const char *schema = dependent->text[0], *table = dependent->text[1], *column = dependent->text[2];
        if (table && !column)
            MW_TRY(refuse_trigger(load, table, error));
        if (!table || !column || is_truncated(all, schema, table))
            continue;
        mw_buf rows = {0};
        if (load->table.name.catalog && schema) {
            mw_db_add_name(db, &rows, load->table.name.catalog);
            mw_buf_add_byte(&rows, '.');
        }
        if (schema) {
            mw_db_add_name(db, &rows, schema);
            mw_buf_add_byte(&rows, '.');
        }
        mw_db_add_name(db, &rows, table);
        mw_buf_add_text(&rows, " WHERE ");
        mw_db_add_name(db, &rows, column);
        mw_buf_add_text(&rows, " IS NOT NULL");
        const char *count = NULL;
        MW_TRY(count_rows(db, mw_buf_finish(&rows, &load->arena), &count, error));
        if (count)
            return mw_fail(error,
                           "truncating %s would cascade to or orphan %s of the rows in table %s, whose foreign key "
                           "%s points to it; upsert instead, or empty that table in pre-SQL",
                           load->settings->table, count, table, column);
    }
    return MW_OK;
}

/* It is refused when any foreign key points to the table. MW_END then. */
static mw_status try_truncate(mw_db_load *load, mw_error *error)
{
    mw_db *db = load->db;
    MW_TRY(mw_db_command(db, db->profile->savepoint, error));
    mw_status status = mw_db_run(db, mw_printf(&load->arena, "TRUNCATE %s", load->table.name.quoted), NULL, 0, error);
    MW_TRY(status == MW_FAILED ? mw_db_command(db, db->profile->undo, error) : status);
    MW_TRY(mw_db_command(db, db->profile->release, error));
    return status == MW_OK ? MW_OK : MW_END;
}

mw_status mw_db_load_truncate(mw_db_load *load, const mw_db_loads *all, mw_error *error)
{
    mw_db *db = load->db;
    const char *table = load->table.name.quoted, *left = NULL;
    if (!load->settings->truncates)
        return MW_OK;
    mw_status status = db->profile->can_truncate ? try_truncate(load, error) : MW_END;
    if (status != MW_END)
        return status;
    MW_TRY(mw_db_command(db, db->profile->see_all_rows, error));
    MW_TRY(refuse_cascade(load, all, error));
    MW_TRY(mw_db_run(db, mw_printf(&load->arena, "DELETE FROM %s", table), NULL, 0, error));
    if (load->table.has_triggers)
        MW_TRY(count_rows(db, table, &left, error));
    return left ? mw_fail(error, "table %s cannot be truncated: a trigger or a rule keeps %s of its rows",
                          load->settings->table, left)
                : mw_db_command(db, db->profile->see_usual_rows, error);
}
