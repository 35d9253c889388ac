/* Compares the rows that came with those of an <expect>. Values count, and their spelling does not: 1.50 is 1.5. */
#include "engine/analysis/testing/test_run.h"

#include "engine/base/name.h"
#include "engine/model/xml/xml.h"
#include "engine/value/bytes/codec.h"
#include "engine/value/order/key.h"

#include <stdlib.h>

typedef struct compared_row {
    mw_display_row shown;
    mw_str *keys; /* by column */
    mw_str key;   /* those, end to end */
    size_t place;
    bool has_twin;
} compared_row;

typedef MW_VEC(compared_row) side;

typedef struct comparison {
    mw_test_run *test_run;
    mw_arena *arena;
    const mw_expectation *expectation;
    const mw_ports *ports;
    mw_test_table table;
    MW_VEC(size_t) columns;  /* for each heading: a port's index, or one past them for the action */
    MW_VEC(size_t) compared; /* the headings that are not ignored */
    bool has_lost_column;
    side wanted, got;
} comparison;

static const mw_port *port_at(const comparison *self, size_t column)
{
    return column < self->ports->count ? self->ports->items[column] : NULL;
}

static bool find_column(const comparison *self, const char *heading, size_t *column)
{
    const mw_port *port = mw_port_headed(self->ports, heading);
    *column = port ? mw_ports_position(self->ports, port->name) : self->ports->count;
    return port || mw_name_equal(heading, MW_ACTION_COLUMN);
}

static mw_status find_ignored(comparison *self, bool *is_ignored)
{
    mw_strings names = mw_get_names(self->arena, self->expectation->element, "ignore");
    MW_EACH (name, &names) {
        size_t column;
        if (!find_column(self, *name, &column))
            return mw_refuse_heading(self->arena, self->ports, *name, &self->test_run->error);
        is_ignored[column] = true;
    }
    return MW_OK;
}

/* An update drops the headings of ports that are gone. */
static mw_status choose_columns(comparison *self, const bool *is_ignored)
{
    for (size_t i = 0; i < self->table.header.count; i++) {
        size_t column;
        bool is_known = find_column(self, self->table.header.items[i], &column);
        if (!is_known && !self->test_run->updated)
            return mw_refuse_heading(self->arena, self->ports, self->table.header.items[i], &self->test_run->error);
        self->has_lost_column |= !is_known;
        if (is_known && !is_ignored[column])
            MW_PUSH(self->arena, &self->compared, self->columns.count);
        if (is_known)
            MW_PUSH(self->arena, &self->columns, column);
    }
    if (self->columns.count)
        return MW_OK;
    for (size_t column = 0; column < self->ports->count + self->expectation->has_flags; column++)
        if (!is_ignored[column]) {
            MW_PUSH(self->arena, &self->compared, self->columns.count);
            MW_PUSH(self->arena, &self->columns, column);
        }
    return MW_OK;
}

/* With no spelling for NULL, an empty string is not told from it, as in a file. */
static mw_display_value read_cell(const comparison *self, size_t column, mw_str cell, mw_buf *key)
{
    const mw_port *port = port_at(self, column);
    mw_value value;
    bool fits = port && mw_cell_read(self->arena, port, cell, &value);
    if (!fits)
        value = cell.data ? mw_string(cell) : mw_null();
    bool is_null = mw_is_null(&value) || (!cell.size && !self->test_run->null);
    mw_buf_add_byte(key, (char)(is_null ? MW_NULL : value.type));
    if (!is_null)
        mw_key_pack(key, &value, (mw_key_order){0});
    return mw_display(self->arena, port ? mw_strdup(self->arena, port->name) : MW_ACTION_COLUMN, &value);
}

static void add_row(comparison *self, side *rows, const mw_str *cells)
{
    compared_row row = {.keys = MW_NEW_ARRAY(self->arena, mw_str, self->compared.count), .place = rows->count};
    mw_buf key = {0};
    for (size_t i = 0; i < self->compared.count; i++) {
        size_t heading = self->compared.items[i], start = key.size;
        MW_PUSH(self->arena, &row.shown, read_cell(self, self->columns.items[heading], cells[heading], &key));
        row.keys[i].size = key.size - start;
    }
    row.key.size = key.size;
    const char *at = row.key.data = mw_buf_finish(&key, self->arena);
    for (size_t i = 0; i < self->compared.count; at += row.keys[i++].size)
        row.keys[i].data = at;
    MW_PUSH(self->arena, rows, row);
}

static mw_test_table table_of_actual_rows(const comparison *self)
{
    mw_test_table table = {0};
    MW_EACH (column, &self->columns)
        MW_PUSH(self->arena, &table.header, port_at(self, *column) ? port_at(self, *column)->name : MW_ACTION_COLUMN);
    MW_EACH (row, &self->expectation->rows) {
        mw_str *cells = MW_NEW_ARRAY(self->arena, mw_str, self->columns.count);
        for (size_t i = 0; i < self->columns.count; i++)
            cells[i] = mw_cell_of(&row->items[self->columns.items[i]]);
        MW_PUSH(self->arena, &table.rows, cells);
    }
    return table;
}

static int by_key(const void *first, const void *second)
{
    const compared_row *a = *(compared_row *const *)first, *b = *(compared_row *const *)second;
    int order = mw_str_compare(a->key, b->key);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

static compared_row **in_key_order(mw_arena *arena, const side *rows)
{
    compared_row **sorted = MW_NEW_ARRAY(arena, compared_row *, rows->count);
    for (size_t i = 0; i < rows->count; i++)
        sorted[i] = &rows->items[i];
    qsort((void *)sorted, rows->count, sizeof(compared_row *), by_key);
    return sorted;
}

/* Returns how many pairs of rows are alike. */
static size_t find_twins(comparison *self)
{
    compared_row **wanted = in_key_order(self->arena, &self->wanted), **got = in_key_order(self->arena, &self->got);
    size_t twins = 0;
    for (size_t w = 0, g = 0; w < self->wanted.count && g < self->got.count;) {
        int order = mw_str_compare(wanted[w]->key, got[g]->key);
        wanted[w]->has_twin = got[g]->has_twin = order == 0;
        twins += order == 0;
        w += order <= 0;
        g += order >= 0;
    }
    return twins;
}

static void add_change(const comparison *self, mw_test_failure *failure, const compared_row *wanted,
                       const compared_row *got)
{
    if (failure->rows.count == MW_MOST_SHOWN_DIFFERENCES) {
        failure->rows_left_out++;
        return;
    }
    mw_row_change change = {.before = wanted ? &wanted->shown : NULL, .after = got ? &got->shown : NULL};
    if (wanted || got)
        change.number = (wanted ? wanted : got)->place + 1;
    for (size_t i = 0; wanted && got && i < self->compared.count; i++)
        if (!mw_str_equal(wanted->keys[i], got->keys[i]))
            MW_PUSH(self->arena, &change.columns, wanted->shown.items[i].name);
    MW_PUSH(self->arena, &failure->rows, change);
}

static const compared_row *next_single(const side *rows, size_t *index)
{
    while (*index < rows->count && rows->items[*index].has_twin)
        ++*index;
    return *index < rows->count ? &rows->items[*index] : NULL;
}

/* Whether a missing row and an extra one are alike enough to be shown as one changed row. */
static bool are_akin(const comparison *self, const compared_row *wanted, const compared_row *got)
{
    size_t same = 0;
    for (size_t i = 0; i < self->compared.count; i++)
        same += mw_str_equal(wanted->keys[i], got->keys[i]);
    return same * 2 >= self->compared.count;
}

static void list_singles(const comparison *self, mw_test_failure *failure)
{
    size_t missing = 0, unexpected = 0, different = 0;
    for (size_t w = 0, g = 0;;) {
        const compared_row *wanted = next_single(&self->wanted, &w), *got = next_single(&self->got, &g);
        if (!wanted && !got)
            break;
        bool are_apart = wanted && got && !are_akin(self, wanted, got);
        if (are_apart && wanted->place <= got->place)
            got = NULL;
        else if (are_apart)
            wanted = NULL;
        add_change(self, failure, wanted, got);
        ++*(!got ? &missing : !wanted ? &unexpected : &different);
        w += wanted != NULL;
        g += got != NULL;
    }
    mw_strings parts = {0};
    if (missing)
        MW_PUSH(self->arena, &parts, mw_printf(self->arena, "%zu missing (-)", missing));
    if (unexpected)
        MW_PUSH(self->arena, &parts, mw_printf(self->arena, "%zu not expected (+)", unexpected));
    if (different)
        MW_PUSH(self->arena, &parts, mw_printf(self->arena, "%zu with other values (~)", different));
    failure->message =
        mw_printf(self->arena, "expected %s and got %zu: %s", mw_counted(self->arena, self->wanted.count, "row"),
                  self->got.count, mw_strings_list(self->arena, &parts));
}

/* Leaves the failure's message NULL when the rows agree. */
static void compare(comparison *self, mw_test_failure *failure)
{
    size_t twins = find_twins(self);
    if (twins < MW_MAX(self->wanted.count, self->got.count)) {
        list_singles(self, failure);
        return;
    }
    bool is_any_order = mw_name_equal(mw_get(self->expectation->element, "order"), "any");
    for (size_t i = 0; i < twins && !is_any_order && !failure->message; i++)
        if (!mw_str_equal(self->wanted.items[i].key, self->got.items[i].key)) {
            failure->message = "the rows come in another order; order=\"any\" would accept that";
            add_change(self, failure, &self->wanted.items[i], &self->got.items[i]);
        }
}

static bool can_be_saved(const mw_test_table *table, size_t column)
{
    MW_EACH (row, &table->rows)
        if (!mw_xml_can_hold((*row)[column]))
            return false;
    return true;
}

/* A mapping may write control characters, which its own file cannot hold. The other columns are still worth having. */
static void drop_unsavable_columns(comparison *self, mw_test_table *table, const char *at)
{
    size_t kept = 0;
    for (size_t i = 0; i < table->header.count; i++) {
        if (!can_be_saved(table, i) && (kept || i + 1 < table->header.count)) {
            MW_PUSH(self->arena, &self->test_run->result->left_out,
                    mw_printf(self->arena, "%s of %s is not compared, as it holds characters that XML cannot",
                              table->header.items[i], at));
            continue;
        }
        MW_EACH (row, &table->rows)
            (*row)[kept] = (*row)[i];
        table->header.items[kept++] = table->header.items[i];
    }
    table->header.count = kept;
}

mw_status mw_check_expectation(mw_test_run *test_run, const mw_expectation *expectation)
{
    const mw_element *element = expectation->element;
    comparison self = {.test_run = test_run,
                       .arena = test_run->arena,
                       .expectation = expectation,
                       .ports = &expectation->output->ports};
    mw_test_failure failure = {.at = mw_output_link(self.arena, expectation->output)};
    bool *is_ignored = MW_NEW_ARRAY(self.arena, bool, self.ports->count + 1);
    if (mw_test_table_read(self.arena, element->text, test_run->null, &self.table, &test_run->error) != MW_OK ||
        find_ignored(&self, is_ignored) != MW_OK || choose_columns(&self, is_ignored) != MW_OK)
        return mw_fail_in_test(test_run, element, failure.at);
    mw_test_table came = table_of_actual_rows(&self);
    for (size_t i = 0; i < self.table.rows.count && !self.has_lost_column; i++)
        add_row(&self, &self.wanted, self.table.rows.items[i]);
    MW_EACH (row, &came.rows)
        add_row(&self, &self.got, *row);
    compare(&self, &failure);
    if (failure.message)
        MW_PUSH(self.arena, &test_run->result->failures, failure);
    if (test_run->updated && (failure.message || self.has_lost_column)) {
        drop_unsavable_columns(&self, &came, failure.at);
        mw_set(test_run->updated, mw_document_find(test_run->updated, element->id), "rows",
               mw_test_table_indented(self.arena, &came, test_run->null));
        test_run->result->verdict = MW_TEST_UPDATED;
    }
    return MW_OK;
}
