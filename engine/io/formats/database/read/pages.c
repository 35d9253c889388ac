#include "engine/io/formats/database/read/pages.h"

#include "engine/io/formats/database/table.h"
#include "engine/model/document/schema.h"

#include <inttypes.h>
#include <stdio.h>

enum { FIRST_ROWS = 32, GROWTH = 4, PAGE_BYTES = 2 << 20, NUMBER_SIZE = sizeof "-9223372036854775808" };

struct mw_db_pages {
    mw_db_statement *query;
    mw_db_cell cells[2]; /* the first key, and the most rows */
    char texts[2][NUMBER_SIZE];
    uint64_t size, rows, bytes; /* of the page in hand */
    int64_t last_key;
};

static void choose_page(mw_db_pages *self, int64_t first_key, uint64_t size)
{
    snprintf(self->texts[0], NUMBER_SIZE, "%" PRId64, first_key);
    snprintf(self->texts[1], NUMBER_SIZE, "%" PRIu64, size);
    for (size_t i = 0; i < MW_COUNT(self->cells); i++)
        self->cells[i] = (mw_db_cell){MW_INTEGER, mw_str_of(self->texts[i])};
    self->size = size;
    self->rows = self->bytes = 0;
}

static const mw_db_column *find_integer_key(const mw_db_table *table)
{
    MW_EACH (key, &table->keys) {
        const mw_db_column *column = &table->columns.items[key->columns.items[0]];
        bool may_be_huge = mw_text_after(column->declared, "bigint") && strstr(column->declared, "unsigned");
        if (key->is_primary && key->columns.count == 1 && column->storage.form == MW_DB_INTEGER && !may_be_huge)
            return column;
    }
    return NULL;
}

mw_status mw_db_start_pages(mw_db *db, const char *table, const char *columns, mw_db_pages **pages,
                            mw_db_statement **statement, mw_error *error)
{
    const char *has_snapshot = NULL;
    mw_db_table known;
    if (!db->profile->ask_has_snapshot)
        return MW_OK;
    MW_TRY(mw_db_ask(db, db->profile->ask_has_snapshot, &has_snapshot, error));
    MW_TRY(mw_db_open_table(db, table, &known, error));
    const mw_db_column *key = find_integer_key(&known);
    if (!key || !has_snapshot || known.engine_without_transactions)
        return MW_OK;
    mw_buf name = {0};
    mw_db_add_name(db, &name, key->name);
    const char *quoted = mw_buf_finish(&name, &db->arena);
    const char *sql = mw_printf(&db->arena, "SELECT %s, %s + 0 FROM %s WHERE %s >= ? ORDER BY %s LIMIT ?", columns,
                                quoted, known.name.quoted, quoted, quoted);
    mw_db_pages *self = *pages = MW_NEW(&db->arena, mw_db_pages);
    choose_page(self, INT64_MIN, FIRST_ROWS);
    MW_TRY(mw_db_query(db, sql, self->cells, MW_COUNT(self->cells), &self->query, error));
    *statement = self->query;
    return MW_OK;
}

mw_status mw_db_fetch_paged(mw_db_pages *self, mw_value *values, mw_error *error)
{
    mw_db_statement *query = self->query;
    mw_status status = mw_db_fetch(query, values, error);
    if (status == MW_END && self->rows == self->size && self->last_key < INT64_MAX) {
        uint64_t fitting = MW_MAX(self->rows * PAGE_BYTES / self->bytes, 1);
        choose_page(self, self->last_key + 1, MW_MIN(self->size * GROWTH, fitting));
        MW_TRY(mw_db_as_failure(query->db->driver->start(query, self->cells, error)));
        status = mw_db_fetch(query, values, error);
    }
    MW_TRY(status);
    self->rows++;
    for (size_t i = 0; i < query->columns.count; i++)
        self->bytes += sizeof(int64_t) + (mw_type_has_bytes(values[i].type) ? values[i].text.size : 0);
    mw_str key = values[query->columns.count - 1].text;
    char text[NUMBER_SIZE];
    if (self->rows < self->size)
        return MW_OK;
    snprintf(text, sizeof text, "%.*s", MW_STR_ARG(key));
    return mw_parse_int(text, &self->last_key) ? MW_OK : mw_fail(error, "the key %s is no integer", text);
}
