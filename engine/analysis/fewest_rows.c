#include "engine/analysis/fewest_rows.h"

/* Keeps the table's new rows if they still show it, and otherwise goes back to those of `before`. */
static bool try_change(mw_cutting *self, mw_test_table *table, const mw_test_table *before)
{
    self->tries--;
    if (self->still_shows(self->context))
        return true;
    *table = *before;
    return false;
}

static bool try_without(mw_cutting *self, mw_test_table *table, size_t start, size_t count)
{
    mw_test_table before = *table;
    *table = (mw_test_table){.header = before.header};
    for (size_t i = 0; i < before.rows.count; i++)
        if (i < start || i >= start + count)
            MW_PUSH(self->arena, &table->rows, before.rows.items[i]);
    return try_change(self, table, &before);
}

/* Later rows go first, since the early ones are the plainest. */
static void leave_out_runs(mw_cutting *self, mw_test_table *table, size_t size)
{
    for (size_t end = table->rows.count; end && self->tries;) {
        size_t count = MW_MIN(size, end);
        end -= count;
        try_without(self, table, end, count);
    }
}

static size_t count_rows(const mw_cutting *self)
{
    size_t count = 0;
    for (size_t i = 0; i < self->table_count; i++)
        count += self->tables[i].rows.count;
    return count;
}

void mw_leave_out_rows(mw_cutting *cutting)
{
    mw_test_table *end = cutting->tables + cutting->table_count;
    for (mw_test_table *table = cutting->tables; table < end; table++)
        for (size_t size = table->rows.count; size > 1; size = MW_MIN((size + 1) / 2, table->rows.count))
            leave_out_runs(cutting, table, size);
    /* A row may have been needed only by one that has gone since. */
    for (size_t before = SIZE_MAX; count_rows(cutting) < before;) {
        before = count_rows(cutting);
        for (mw_test_table *table = cutting->tables; table < end; table++)
            leave_out_runs(cutting, table, 1);
    }
}

void mw_repeat_rows(mw_cutting *cutting, mw_test_table *table)
{
    for (size_t at = 1; at < table->rows.count && cutting->tries; at++) {
        mw_test_table before = *table;
        *table = (mw_test_table){.header = before.header};
        for (size_t i = 0; i < before.rows.count; i++)
            MW_PUSH(cutting->arena, &table->rows, before.rows.items[i == at ? i - 1 : i]);
        try_change(cutting, table, &before);
    }
}

static void blank_among(mw_cutting *self, mw_test_table *table, size_t start, size_t count)
{
    if (!self->tries || !count)
        return;
    mw_test_table before = *table;
    size_t width = table->header.count;
    *table = (mw_test_table){.header = before.header};
    MW_EACH (row, &before.rows) {
        mw_str *cells = memcpy(MW_NEW_ARRAY(self->arena, mw_str, width), *row, width * sizeof **row);
        memset(cells + start, 0, count * sizeof *cells);
        MW_PUSH(self->arena, &table->rows, cells);
    }
    if (try_change(self, table, &before) || count == 1)
        return;
    blank_among(self, table, start, count / 2);
    blank_among(self, table, start + count / 2, count - count / 2);
}

void mw_blank_columns(mw_cutting *cutting, mw_test_table *table)
{
    if (table->rows.count)
        blank_among(cutting, table, 0, table->header.count);
}
