/* Gets a target's table ready, and writes the statements that change it. */
#include "engine/io/database/catalogue.h"
#include "engine/io/database/load/load.h"

static void add_column_name(const mw_db_load *load, mw_buf *sql, size_t port)
{
    const mw_port *its = load->ports->items[port];
    mw_db_add_name(load->db, sql, load->columns ? load->columns[port].name : its->column ? its->column : its->name);
}

static mw_status create_table(mw_db_load *load, mw_error *error)
{
    const mw_db_endpoint *settings = load->settings;
    mw_buf sql = {0};
    mw_buf_printf(&sql, "CREATE TABLE %s (", load->table);
    for (size_t i = 0; i < load->ports->count; i++) {
        mw_datatype datatype = load->ports->items[i]->datatype;
        if (settings->fields[i].format)
            datatype = (mw_datatype){.type = MW_STRING};
        mw_buf_add_text(&sql, i ? ", " : "");
        add_column_name(load, &sql, i);
        mw_buf_printf(&sql, " %s%s", load->db->driver->column_type(load->db, datatype, settings->is_key[i]),
                      settings->is_key[i] ? " NOT NULL" : "");
    }
    for (size_t i = 0, keys = 0; i < load->ports->count; i++) {
        if (settings->is_key[i]) {
            mw_buf_add_text(&sql, keys++ ? ", " : ", PRIMARY KEY (");
            add_column_name(load, &sql, i);
        }
    }
    mw_buf_add_text(&sql, settings->key_count ? "))" : ")");
    return mw_db_run(load->db, mw_buf_finish(&sql, &load->arena), NULL, 0, error);
}

static mw_status find_columns(mw_db_load *load, mw_error *error)
{
    mw_db_statement *shape = NULL;
    MW_TRY(mw_db_describe_table(load->db, load->table, &shape, error));
    const char *holder = mw_printf(&load->arena, "table %s", load->table);
    const mw_port **writers = MW_NEW_ARRAY(&load->arena, const mw_port *, shape->columns.count);
    load->columns = MW_NEW_ARRAY(&load->arena, mw_db_column, load->ports->count);
    load->leniencies = MW_NEW_ARRAY(&load->arena, mw_datatype, load->ports->count);
    for (size_t i = 0; i < load->ports->count; i++) {
        const mw_port *port = load->ports->items[i];
        mw_get_leniency(mw_own_element(load->node, port) ?: load->node->element, &load->leniencies[i]);
        size_t index = 0;
        MW_TRY(mw_db_find_column(shape, port, holder, &index, error));
        load->columns[i] = shape->columns.items[index];
        if (writers[index])
            return mw_fail(error, "ports %s and %s both write column \"%s\"", writers[index]->name, port->name,
                           load->columns[i].name);
        writers[index] = port;
    }
    return MW_OK;
}

static void add_placeholder(mw_db_load *load, mw_db_change *change, mw_buf *sql, size_t port)
{
    MW_PUSH(&load->arena, &change->ports, port);
    mw_db_add_placeholder(load->db->driver, sql, change->ports.count);
}

/* `column = ?` for each fed port that is a key, or that is not. */
static void add_equations(mw_db_load *load, mw_db_change *change, mw_buf *sql, bool of_keys, const char *between)
{
    for (size_t i = 0, count = 0; i < load->ports->count; i++) {
        if (load->settings->is_key[i] == of_keys && load->settings->is_fed[i]) {
            mw_buf_add_text(sql, count++ ? between : "");
            add_column_name(load, sql, i);
            mw_buf_add_text(sql, " = ");
            add_placeholder(load, change, sql, i);
        }
    }
}

/* Columns that nothing feeds are left out, so that they take their defaults. */
static void write_insert(mw_db_load *load, mw_db_change *insert)
{
    mw_buf into = {0}, values = {0};
    mw_buf_printf(&into, "%s (", load->table);
    for (size_t i = 0; i < load->ports->count; i++) {
        if (load->settings->is_fed[i]) {
            mw_buf_add_text(&into, insert->ports.count ? ", " : "");
            mw_buf_add_text(&values, insert->ports.count ? ", " : "");
            add_column_name(load, &into, i);
            add_placeholder(load, insert, &values, i);
        }
    }
    mw_buf_add_byte(&into, ')');
    load->into = mw_buf_finish(&into, &load->arena);
    insert->sql = mw_printf(&load->arena, "INSERT INTO %s VALUES (%s)", load->into, mw_buf_text(&values));
    mw_buf_free(&values);
}

static void write_keyed(mw_db_load *load, mw_db_action action)
{
    mw_db_change *change = &load->changes[action];
    mw_buf sql = {0};
    mw_buf_printf(&sql, action == MW_DB_UPDATE ? "UPDATE %s SET " : "DELETE FROM %s", load->table);
    if (action == MW_DB_UPDATE)
        add_equations(load, change, &sql, false, ", ");
    if (action == MW_DB_UPDATE && !change->ports.count) /* only keys: all that matters is whether the row is there */
        add_equations(load, change, &sql, true, ", ");
    mw_buf_add_text(&sql, " WHERE ");
    add_equations(load, change, &sql, true, " AND ");
    change->sql = mw_buf_finish(&sql, &load->arena);
}

mw_status mw_db_load_set_up(mw_db_load *load, mw_error *error)
{
    MW_TRY(mw_db_run_script(load->db, &load->settings->pre_sql, "pre-sql", error));
    mw_status status = mw_db_find_table(load->db, load->settings->table, &load->table, error);
    if (status == MW_END && !load->settings->creates)
        return strchr(error->text, '?') ? MW_FAILED : mw_fail(error, "%s; create=\"true\" would make it", error->text);
    MW_TRY(status == MW_END ? create_table(load, error) : status);
    MW_TRY(find_columns(load, error));
    write_insert(load, &load->changes[MW_DB_INSERT]);
    write_keyed(load, MW_DB_UPDATE);
    write_keyed(load, MW_DB_DELETE);
    return MW_OK;
}

/* Elsewhere than in PostgreSQL, TRUNCATE commits. Even there it is refused when a foreign key points to the table. */
mw_status mw_db_load_truncate(mw_db_load *load, mw_error *error)
{
    mw_db *db = load->db;
    if (!load->settings->truncates)
        return MW_OK;
    if (db->needs_savepoints) {
        MW_TRY(mw_db_run(db, "SAVEPOINT mapwright_full", NULL, 0, error));
        mw_status status = mw_db_run(db, mw_printf(&load->arena, "TRUNCATE %s", load->table), NULL, 0, error);
        if (status != MW_FAILED)
            return status;
        MW_TRY(mw_db_run(db, "ROLLBACK TO mapwright_full", NULL, 0, error));
    }
    return mw_db_run(db, mw_printf(&load->arena, "DELETE FROM %s", load->table), NULL, 0, error);
}
