/* Sends a target's queued rows in batches, and finds the ones that the database refuses. No database says which row of
 * a batch was at fault, so a refused batch is undone and tried again in parts. */
#include "engine/io/database/load/load.h"

#include "engine/io/database/load/column_fit.h"

#include <inttypes.h>

enum { BATCH_ROWS = 8192, BATCH_BYTES = 1 << 20, FEWEST_AT_ONCE = 4 };

typedef enum result { INSERTED, UPDATED, DELETED, UNMATCHED, REFUSED } result;

typedef struct batch_row {
    mw_db_row_head head;
    mw_db_cell *cells; /* by port */
    result result;
    const char *reason;
} batch_row;

typedef struct batch {
    mw_db_load *load;
    mw_error *error;
    mw_arena arena;
    MW_VEC(batch_row) rows;
    mw_db_cell *bound; /* room for the placeholders of any statement */
} batch;

static uint64_t transaction_of(const mw_record *record)
{
    mw_db_row_head head;
    memcpy(&head, record->key.data, sizeof head);
    return head.tag.transaction;
}

mw_status mw_db_load_has_rows(mw_db_load *load, uint64_t transaction, bool *has_rows, mw_error *error)
{
    if (!load->first.key.size && load->reader.offset == load->reader.end && mw_store_size(&load->arriving)) {
        mw_store_reader_free(&load->reader);
        mw_store_clear(&load->leaving);
        load->leaving = load->arriving;
        load->arriving = (mw_store){.memory = load->leaving.memory};
        load->reader = (mw_store_reader){.store = &load->leaving, .end = mw_store_size(&load->leaving)};
        MW_TRY(mw_store_flush(&load->leaving, error));
    }
    if (!load->first.key.size && load->reader.offset != load->reader.end)
        MW_TRY(mw_store_next(&load->reader, &load->first, error));
    *has_rows = load->first.key.size && transaction_of(&load->first) <= transaction;
    return MW_OK;
}

uint64_t mw_db_load_next_transaction(const mw_db_load *load)
{
    return load->first.key.size ? transaction_of(&load->first) : load->floor;
}

static void fit_cell(batch *self, batch_row *row, size_t port)
{
    const mw_db_load *load = self->load;
    bool is_sent = row->head.action != MW_DB_DELETE || load->settings->is_key[port];
    if (!row->cells[port].text.data || !is_sent || row->result == REFUSED)
        return;
    const char *misfit =
        mw_db_fit_cell(&self->arena, &load->columns[port].storage, &load->settings->fields[port],
                       &load->leniencies[port], &load->node->plan->environment.settings, &row->cells[port]);
    if (!misfit)
        return;
    row->result = REFUSED;
    row->reason = mw_printf(&self->arena, "%s: %s", load->ports->items[port]->name, misfit);
}

static void add_row(batch *self, const mw_record *record)
{
    const mw_db_load *load = self->load;
    batch_row row = {.cells = mw_alloc(&self->arena, load->ports->count * sizeof *row.cells)};
    memcpy(&row.head, record->key.data, sizeof row.head);
    const char *next = mw_str_copy(&self->arena, record->payload);
    for (size_t i = 0; i < load->ports->count; i++) {
        const mw_field *field = &load->settings->fields[i];
        uint64_t size = 0;
        next = mw_size_read(next, &size);
        mw_db_cell cell = {field->format ? MW_STRING : field->datatype.type,
                           size ? (mw_str){next, size - 1} : (mw_str){0}};
        row.cells[i] = cell;
        next += size;
        fit_cell(self, &row, i);
    }
    MW_PUSH(&self->arena, &self->rows, row);
}

static mw_status execute(batch *self, mw_db_action action, const batch_row *row, uint64_t *changed)
{
    mw_db *db = self->load->db;
    mw_db_change *change = &self->load->changes[action];
    if (!change->statement)
        MW_TRY(db->driver->prepare(db, change->sql, NULL, change->ports.count, &change->statement, self->error));
    for (size_t i = 0; i < change->ports.count; i++)
        self->bound[i] = row->cells[change->ports.items[i]];
    return db->driver->execute(change->statement, self->bound, changed, self->error);
}

static mw_status send_row(batch *self, batch_row *row)
{
    mw_db_action action = row->head.action;
    uint64_t changed = 0;
    if (action != MW_DB_INSERT) {
        MW_TRY(execute(self, action == MW_DB_DELETE ? MW_DB_DELETE : MW_DB_UPDATE, row, &changed));
        row->result = !changed ? UNMATCHED : action == MW_DB_DELETE ? DELETED : UPDATED;
        if (changed || action != MW_DB_UPSERT)
            return MW_OK;
    }
    row->result = INSERTED;
    MW_TRY(execute(self, MW_DB_INSERT, row, &changed));
    /* Other databases also count no change where a trigger has stored the row elsewhere. */
    if (!changed && self->load->db->driver == &mw_db_sqlite)
        return mw_row_error(self->error, "a constraint or a trigger of the table ignored it");
    return MW_OK;
}

static void refuse(batch *self, batch_row *row)
{
    row->result = REFUSED;
    row->reason = mw_printf(&self->arena, "the database refused the row: %s", self->error->text);
}

static mw_status mark(batch *self)
{
    mw_db *db = self->load->db;
    return db->needs_savepoints ? db->driver->command(db, "SAVEPOINT mapwright", self->error) : MW_OK;
}

/* Keeps or undoes what was done since the mark, according to how it went, and returns that. */
static mw_status settle(batch *self, mw_status status)
{
    mw_db *db = self->load->db;
    if (!db->needs_savepoints || status == MW_FAILED || status == MW_CANCELLED)
        return status;
    const char *sql = status == MW_OK ? "RELEASE mapwright" : "ROLLBACK TO mapwright; RELEASE mapwright";
    MW_TRY(db->driver->command(db, sql, self->error));
    return status;
}

static mw_status send_singly(batch *self, batch_row *rows, size_t count)
{
    while (count) {
        mw_status status = mark(self);
        size_t sent = 0;
        while (status == MW_OK && sent < count && (status = send_row(self, &rows[sent])) == MW_OK)
            sent++;
        status = settle(self, status);
        if (status != MW_ROW_ERROR)
            return status;
        refuse(self, &rows[sent]);
        if (self->load->db->needs_savepoints) /* the rows before it were undone too */
            MW_TRY(send_singly(self, rows, sent));
        rows += sent + 1;
        count -= sent + 1;
    }
    return MW_OK;
}

/* `cells` has the inserted cells of each row in turn. */
static mw_status send_together(batch *self, batch_row *rows, const mw_db_cell *cells, size_t count)
{
    mw_db_load *load = self->load;
    size_t width = load->changes[MW_DB_INSERT].ports.count;
    if (count < FEWEST_AT_ONCE || load->inserts_singly)
        return send_singly(self, rows, count);
    /* Parts are powers of two, so that a driver has few statements to prepare. */
    size_t part = 1;
    while (part * 2 < count)
        part *= 2;
    bool fits = load->db->most_cells == SIZE_MAX || (part * 2 == count && count * width <= load->db->most_cells);
    if (fits) {
        MW_TRY(mark(self));
        mw_status status =
            settle(self, load->db->driver->insert_many(load->db, load->into, cells, width, count, self->error));
        if (status != MW_ROW_ERROR && status != MW_END)
            return status;
        load->inserts_singly = status == MW_END;
    }
    MW_TRY(send_together(self, rows, cells, part));
    return send_together(self, rows + part, cells + part * width, count - part);
}

static mw_status send_inserts(batch *self, batch_row *rows, size_t count)
{
    const mw_db_change *insert = &self->load->changes[MW_DB_INSERT];
    mw_db_cell *cells = mw_alloc(&self->arena, count * insert->ports.count * sizeof *cells), *next = cells;
    for (size_t i = 0; i < count; i++)
        MW_EACH (port, &insert->ports)
            *next++ = rows[i].cells[*port];
    return send_together(self, rows, cells, count);
}

static size_t count_inserts(const batch_row *row, const batch_row *end, size_t most)
{
    size_t count = 0;
    while (count < most && row + count < end && row[count].head.action == MW_DB_INSERT && row[count].result != REFUSED)
        count++;
    return count;
}

/* In their order: each long run of inserts together, and what lies between one row at a time. */
static mw_status send_batch(batch *self)
{
    bool takes_many = self->load->db->most_cells > 0;
    for (batch_row *row = self->rows.items, *end = row + self->rows.count, *next; row < end; row = next) {
        next = row + (takes_many ? count_inserts(row, end, SIZE_MAX) : 0);
        if (next - row >= FEWEST_AT_ONCE) {
            MW_TRY(send_inserts(self, row, next - row));
            continue;
        }
        while (next < end && next->result != REFUSED &&
               !(takes_many && count_inserts(next, end, FEWEST_AT_ONCE) == FEWEST_AT_ONCE))
            next++;
        MW_TRY(send_singly(self, row, next - row));
        next += next == row;
    }
    return MW_OK;
}

static void reject(const batch *self, const batch_row *row, mw_op *op)
{
    const mw_db_load *load = self->load;
    for (size_t i = 0; i < load->ports->count; i++) {
        mw_db_cell cell = row->cells[i];
        mw_type type = cell.type == MW_BINARY ? MW_BINARY : MW_STRING;
        load->shown->values[load->ports->items[i]->slot] =
            (mw_value){.type = cell.text.data ? type : MW_NULL, .text = cell.text};
    }
    mw_buf text = {0};
    mw_row_write_csv(load->shown, load->ports, &text);
    mw_reject(op, &row->head.tag, mw_buf_str(&text), row->reason);
    mw_buf_free(&text);
}

static void count_rows(const batch *self, mw_op *op)
{
    uint64_t counts[REFUSED + 1] = {0};
    MW_EACH (row, &self->rows) {
        counts[row->result]++;
        if (row->result == REFUSED)
            reject(self, row, op);
    }
    mw_count(op, MW_TALLY_WRITTEN, counts[INSERTED] + counts[UPDATED] + counts[DELETED]);
    mw_count(op, MW_TALLY_UPDATED, counts[UPDATED]);
    mw_count(op, MW_TALLY_DELETED, counts[DELETED]);
    mw_count(op, MW_TALLY_DROPPED, counts[UNMATCHED]);
    self->load->written += counts[INSERTED] + counts[UPDATED] + counts[DELETED];
    self->load->unmatched += counts[UNMATCHED];
}

static mw_status gather(batch *self, uint64_t transaction, bool *has_rows)
{
    mw_db_load *load = self->load;
    self->bound = MW_NEW_ARRAY(&self->arena, mw_db_cell, 2 * load->ports->count);
    for (size_t bytes = 0; *has_rows && bytes < BATCH_BYTES && self->rows.count < BATCH_ROWS;) {
        bytes += load->first.payload.size + load->ports->count * sizeof(mw_db_cell);
        add_row(self, &load->first);
        load->first = (mw_record){0};
        MW_TRY(mw_db_load_has_rows(load, transaction, has_rows, self->error));
    }
    return MW_OK;
}

mw_status mw_db_load_send(mw_db_load *load, uint64_t transaction, mw_op *op)
{
    bool has_rows = false;
    mw_status status = mw_db_load_has_rows(load, transaction, &has_rows, op->error);
    while (status == MW_OK && has_rows) {
        batch self = {.load = load, .error = op->error};
        status = mw_is_cancelled(op) ? MW_CANCELLED : gather(&self, transaction, &has_rows);
        if (status == MW_OK)
            status = send_batch(&self);
        if (status == MW_OK)
            count_rows(&self, mw_lane_op(op->lane, load->node));
        mw_arena_free(&self.arena);
    }
    return status == MW_ROW_ERROR ? MW_FAILED : status;
}

void mw_db_load_notice(const mw_db_load *load, mw_op *op)
{
    if (load->unmatched)
        mw_notice(mw_lane_op(op->lane, load->node),
                  "%" PRIu64 " of the updates and deletes found no row with their key in %s", load->unmatched,
                  load->settings->table);
}
