/* Checks a source's ports, filter and query. */
#include "engine/io/formats/database/catalogue.h"
#include "engine/io/formats/database/query.h"
#include "engine/io/formats/database/verify/inspection.h"

/* The column that has the port's name; or the port's own place, where none has. */
static size_t place_of_namesake(const mw_db_inspection *self, const mw_db_columns *columns, size_t port)
{
    mw_error nameless;
    size_t column;
    return mw_db_find_column(self->db, columns, self->ports->items[port], "", &column, &nameless) == MW_OK ? column
                                                                                                           : port;
}

/* A column that comes or goes moves all that follow it to other ports, and a run cannot tell. */
static void inspect_ports_by_position(const mw_db_inspection *self, const mw_db_columns *columns, const char *holder)
{
    bool has_shifted = false;
    for (size_t i = 0; i < self->ports->count; i++) {
        const mw_port *port = self->ports->items[i];
        size_t namesake = has_shifted ? i : place_of_namesake(self, columns, i);
        mw_diag *diag = NULL;
        if (i >= columns->count)
            diag = mw_db_finding(self, MW_ERROR, "missing-column", port, NULL, "%s has no column %zu", holder, i + 1);
        else if (namesake != i && mw_name_is_valid(columns->items[i].name))
            diag = mw_db_finding(self, MW_WARNING, "shifted-column", port, NULL,
                                 "it reads column %zu of %s, which is \"%s\"", i + 1, holder, columns->items[i].name);
        if (diag && namesake != i) {
            mw_diag_hint(self->diags, diag, "Column %zu has its name. With columns=\"by-name\" it would read that.",
                         namesake + 1);
            has_shifted = true;
        }
        if (i < columns->count)
            mw_db_inspect_type(self, i, &columns->items[i]);
    }
}

static void inspect_ports(const mw_db_inspection *self, const mw_db_columns *columns, const char *holder)
{
    if (self->settings->is_by_position) {
        inspect_ports_by_position(self, columns, holder);
        return;
    }
    for (size_t i = 0, column; i < self->ports->count; i++)
        if (mw_db_inspect_column(self, columns, self->ports->items[i], holder, &column))
            mw_db_inspect_type(self, i, &columns->items[column]);
}

/* `sql` holds `part`, and so takes its cells. */
static mw_status try_query(const mw_db_inspection *self, const char *sql, const mw_db_sql *part,
                           mw_db_statement **query, mw_error *error)
{
    mw_db_reading reading = {.sql = sql, .cells = part->cells.items, .cell_count = part->cells.count, .most_rows = 1};
    mw_status status = mw_db_read(self->db, reading, query, error);
    mw_db_release(*query);
    return status;
}

/* A run would send what a check may not, and could be given the missing value. */
static bool can_send(const mw_db_inspection *self, const char *sql, const char *key)
{
    mw_error error;
    if (mw_db_need_values(self->node, false, &error) == MW_OK && mw_db_need_one_query(self->db, sql, &error) == MW_OK)
        return true;
    mw_db_finding(self, MW_WARNING, "not-checked", NULL, key, "<%s> was not checked: %s", key, error.text);
    return false;
}

mw_status mw_db_inspect_source(const mw_db_inspection *self, const mw_db_table *table)
{
    const mw_db_sql *filter = self->settings->filter;
    inspect_ports(self, &table->columns, mw_printf(self->arena, "table %s", table->name.quoted));
    const char *sql = mw_printf(self->arena, "SELECT * FROM %s WHERE 1 = 0", table->name.quoted);
    const char *key = filter ? "source-filter" : "table";
    if (filter && !can_send(self, sql = mw_printf(self->arena, "%s AND (%s\n)", sql, filter->text), key))
        return MW_OK;
    mw_db_statement *query = NULL;
    mw_error error;
    mw_status status = try_query(self, sql, filter ?: &(mw_db_sql){0}, &query, &error);
    if (status != MW_OK)
        mw_db_finding(self, MW_ERROR, "bad-query", NULL, key, "the database refuses %s: %s",
                      filter ? "the filter" : "to read the table", error.text);
    return status;
}

mw_status mw_db_inspect_query(const mw_db_inspection *self, bool starts_it)
{
    const mw_db_sql *own = self->settings->query;
    if (!can_send(self, own->text, "query"))
        return MW_OK;
    /* SQLite would give repeated columns other names inside another query. */
    starts_it |= self->db->profile->is_embedded;
    const char *sql =
        starts_it ? own->text : mw_printf(self->arena, "SELECT * FROM (%s\n) mapwright_query WHERE 1 = 0", own->text);
    mw_db_statement *query = NULL;
    mw_error error;
    mw_status status = try_query(self, sql, own, &query, &error);
    if (status == MW_OK)
        inspect_ports(self, &query->columns, "the query");
    else if (!starts_it)
        return MW_END;
    else if (self->reshaper)
        mw_db_finding(self, MW_NOTE, "not-checked", NULL, "query",
                      "<query> was not checked, since it may need the pre-SQL of %s: %s", self->reshaper->name,
                      error.text);
    else
        mw_db_finding(self, MW_ERROR, "bad-query", NULL, "query", "the database refuses the query: %s", error.text);
    return status;
}
