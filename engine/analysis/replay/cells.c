#include "engine/analysis/replay/cells.h"

#include "engine/io/formats/rereading.h"

/* A value that someone typed, or that was made for another type, must fit its port like any other. */
static mw_status read_value(mw_op *op, const mw_needed_value *needed, mw_str text, bool is_as_it_was, mw_value *value)
{
    const mw_port *port = needed->port;
    bool is_checked = !is_as_it_was && port && port->datatype.type == needed->type;
    mw_field field = {.datatype = is_checked ? port->datatype : (mw_datatype){.type = needed->type}};
    mw_loss loss = MW_LOSS_NONE;
    if (mw_field_read(&field, op->eval->settings, text, op->eval->scratch, value, NULL, &loss, op->error) != MW_OK) {
        mw_error_prefix(op->error, "%s", needed->name);
        return MW_ROW_ERROR;
    }
    if (loss && port)
        mw_count_loss(op, port, loss);
    return MW_OK;
}

static mw_status read_pair(mw_op *op, const mw_needed_value *needed, const mw_pair *pair, bool is_as_it_was,
                           mw_value *value)
{
    *value = mw_null();
    if (pair->kind == MW_PAIR_NULL || needed->type == MW_NULL)
        return MW_OK;
    MW_TRY(read_value(op, needed, pair->text, is_as_it_was, value));
    if (pair->kind == MW_PAIR_JSON && value->type == MW_STRING && value->text.size == pair->text.size)
        *value = mw_raw_json(value->text);
    return MW_OK;
}

static mw_status fill_from_values(mw_op *op, const mw_row_way *way, mw_row *row)
{
    const mw_reentry *goal = way->route->goal;
    MW_EACH (needed, &goal->values)
        MW_TRY(read_pair(op, needed, mw_find_saved_value(&way->values, goal, needed), way->is_as_it_was,
                         &row->values[needed->slot]));
    return MW_OK;
}

/* CSV rounds a double in a decimal port, and drops the mark of raw JSON, so a field that still spells its saved value
 * gets that. */
static bool takes_saved_value(mw_op *op, const mw_row_way *way, const mw_port *port, mw_str text, mw_value *value)
{
    const mw_reentry *goal = way->route->goal;
    MW_EACH (needed, &goal->values) {
        const mw_pair *pair = needed->slot == port->slot ? mw_find_saved_value(&way->values, goal, needed) : NULL;
        if (!pair || read_pair(op, needed, pair, way->is_as_it_was, value) != MW_OK || mw_is_null(value))
            continue;
        mw_buf spelling = {0};
        mw_field_write(&(mw_field){.datatype = port->datatype}, value, &spelling);
        bool is_same = mw_str_equal(mw_buf_str(&spelling), text);
        mw_buf_free(&spelling);
        return is_same;
    }
    return false;
}

static mw_status fill_from_ports(mw_op *op, const mw_row_way *way, mw_str csv, mw_row *row)
{
    const mw_ports *ports = mw_row_ports(way->shown->stream);
    mw_str *texts;
    MW_TRY(mw_split_row_csv(op, csv, ports->count, &texts));
    for (size_t i = 0; i < ports->count; i++) {
        const mw_port *port = ports->items[i];
        mw_value *value = &row->values[port->slot];
        mw_needed_value needed = {.name = port->name, .type = port->type, .port = port};
        if (texts[i].data && port->type != MW_NULL && !takes_saved_value(op, way, port, texts[i], value))
            MW_TRY(read_value(op, &needed, texts[i], false, value));
    }
    return MW_OK;
}

mw_status mw_read_row_cell(mw_op *op, const mw_row_way *way, const mw_replay_note *note, mw_str text, mw_row *row)
{
    if (note->form == MW_ROW_RECORD)
        return mw_reread_record(op, note, text, row);
    return note->form == MW_ROW_COLUMNS ? mw_reread_columns(op, text, row) : fill_from_ports(op, way, text, row);
}

mw_status mw_fill_row(mw_op *op, const mw_row_way *way, const mw_noted_line *line, mw_row *row)
{
    return way->basis == MW_FROM_VALUES ? fill_from_values(op, way, row)
                                        : mw_read_row_cell(op, way, &line->note, line->line.cells[MW_REJECT_ROW], row);
}
