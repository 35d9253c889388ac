/* What is the same for every database driver. */
#include "engine/io/database/driver.h"

#include <ctype.h>
#include <stdlib.h>

mw_status mw_db_connect(const mw_db_driver *driver, const char *address, mw_db_access access, const atomic_bool *cancel,
                        mw_db **db, mw_error *error)
{
    mw_db *opened = mw_calloc(1, driver->size);
    opened->driver = driver;
    opened->cancel = cancel;
    opened->quote = '"';
    mw_status status = driver->connect(opened, address, access, error);
    if (status == MW_OK) {
        *db = opened;
        return MW_OK;
    }
    mw_db_disconnect(opened);
    return status == MW_ROW_ERROR ? MW_FAILED : status;
}

void mw_db_disconnect(mw_db *db)
{
    if (!db)
        return;
    MW_EACH (statement, &db->statements)
        mw_db_release(*statement);
    db->driver->disconnect(db);
    mw_arena_free(&db->arena);
    free(db);
}

mw_db_statement *mw_db_new_statement(mw_db *db, size_t size, size_t cell_count)
{
    mw_db_statement *statement = mw_alloc_zeroed(&db->arena, size);
    statement->db = db;
    statement->cell_count = cell_count;
    MW_PUSH(&db->arena, &db->statements, statement);
    return statement;
}

void mw_db_release(mw_db_statement *statement)
{
    if (!statement || statement->is_released)
        return;
    statement->is_released = true;
    statement->db->driver->release(statement);
}

mw_status mw_db_run(mw_db *db, const char *sql, const mw_db_cell *cells, size_t cell_count, mw_error *error)
{
    mw_db_statement *statement = NULL;
    uint64_t changed = 0;
    mw_status status = db->driver->prepare(db, sql, cells, cell_count, &statement, error);
    if (status == MW_OK)
        status = db->driver->execute(statement, cells, &changed, error);
    mw_db_release(statement);
    return status == MW_ROW_ERROR ? MW_FAILED : status;
}

mw_status mw_db_query(mw_db *db, const char *sql, const mw_db_cell *cells, size_t cell_count,
                      mw_db_statement **statement, mw_error *error)
{
    mw_status status = db->driver->prepare(db, sql, cells, cell_count, statement, error);
    if (status == MW_OK)
        status = db->driver->start(*statement, cells, error);
    return status == MW_ROW_ERROR ? MW_FAILED : status;
}

mw_status mw_db_ask(mw_db *db, const char *sql, const mw_db_cell *cells, size_t cell_count, const char **answer,
                    mw_error *error)
{
    mw_db_statement *query = NULL;
    MW_TRY(mw_db_query(db, sql, cells, cell_count, &query, error));
    mw_value *row = MW_NEW_ARRAY(&db->arena, mw_value, query->columns.count);
    mw_status status;
    while ((status = db->driver->fetch(query, row, error)) == MW_OK)
        *answer = row[0].type == MW_STRING ? mw_str_copy(&db->arena, row[0].text) : NULL;
    mw_db_release(query);
    return status == MW_END ? MW_OK : status;
}

void mw_db_add_name(const mw_db *db, mw_buf *sql, const char *name)
{
    char quote = db->quote;
    mw_buf_add_byte(sql, quote);
    for (; *name; name++)
        mw_buf_repeat(sql, *name, *name == quote ? 2 : 1);
    mw_buf_add_byte(sql, quote);
}

void mw_db_add_placeholder(const mw_db_driver *driver, mw_buf *sql, size_t number)
{
    if (driver && driver->numbers_cells)
        mw_buf_printf(sql, "$%zu", number);
    else
        mw_buf_add_byte(sql, '?');
}

bool mw_db_is_cancelled(const mw_db *db)
{
    return db->cancel && atomic_load(db->cancel);
}

bool mw_db_state_blames_row(const char *state)
{
    /* Bad data, a constraint, a view's check option, a key too long to index, and a trigger's own refusals. */
    static const char *const starts[] = {"22", "23", "44", "54000", "45000", "P0001"};
    for (size_t i = 0; state && i < MW_COUNT(starts); i++)
        if (strncmp(state, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

mw_status mw_db_report(const mw_db *db, mw_status status, const char *message, mw_error *error)
{
    if (mw_db_is_cancelled(db)) {
        mw_fail(error, "cancelled");
        return MW_CANCELLED;
    }
    mw_buf line = {0};
    mw_str text = mw_str_trim(mw_str_of(message));
    for (size_t i = 0; i < text.size; i++) {
        if (!isspace((unsigned char)text.data[i]))
            mw_buf_add_byte(&line, text.data[i]);
        else if (!isspace((unsigned char)text.data[i - 1]))
            mw_buf_add_byte(&line, ' ');
    }
    mw_fail(error, "%s", mw_buf_text(&line));
    mw_buf_free(&line);
    return status;
}

const char *mw_db_standard_type(mw_db *db, mw_datatype datatype, const char *text, const char *binary)
{
    static const char *const plain[] = {[MW_INTEGER] = "BIGINT",
                                        [MW_DECIMAL] = "NUMERIC",
                                        [MW_DOUBLE] = "DOUBLE PRECISION",
                                        [MW_DATE] = "DATE",
                                        [MW_DATETIME] = "TIMESTAMP"};
    enum { LONGEST_VARCHAR = 4000 };
    if (datatype.type == MW_BINARY)
        return binary;
    if (datatype.type == MW_STRING || datatype.type == MW_NULL) {
        bool is_bounded = datatype.precision && datatype.precision <= LONGEST_VARCHAR;
        return is_bounded ? mw_printf(&db->arena, "VARCHAR(%u)", datatype.precision) : text;
    }
    if (datatype.type == MW_DECIMAL && datatype.has_scale)
        return mw_printf(&db->arena, "NUMERIC(%u,%u)", datatype.precision ? datatype.precision : MW_DECIMAL_DIGITS,
                         datatype.scale);
    return plain[datatype.type];
}

mw_status mw_db_refuse_nul(const mw_db_cell *cells, size_t count, mw_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (cells[i].type == MW_STRING && cells[i].text.data && memchr(cells[i].text.data, 0, cells[i].text.size))
            return mw_row_error(error, "a string holds a NUL character, which this database cannot store");
    return MW_OK;
}
