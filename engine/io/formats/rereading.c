#include "engine/io/formats/rereading.h"

#include "engine/base/utf8.h"
#include "engine/io/formats/database/database.h"
#include "engine/io/formats/delimited/delimited.h"
#include "engine/io/formats/delimited/reading/layout_note.h"
#include "engine/io/records/records.h"
#include "engine/value/order/compare.h"

static const mw_record_source *records_of(const mw_endpoint *endpoint)
{
    return endpoint->format->reader == &mw_record_reader ? endpoint->data : NULL;
}

/* The others show their ports' texts as CSV. */
static bool shows_whole_records(const mw_record_source *records)
{
    return records && (!records->syntax->show || records->syntax->split_shown);
}

const char *mw_why_not_reread(mw_arena *arena, const mw_node *source, const mw_replay_note *note, uint64_t ports)
{
    const mw_endpoint *endpoint = mw_endpoint_of(source);
    const mw_record_source *records = records_of(endpoint);
    bool is_same = shows_whole_records(records) || ports == note->ports;
    if (endpoint->format->reader == &mw_csv_reader)
        is_same =
            mw_csv_layout_from_note(arena, note->layout, &endpoint->ports,
                                    &((const mw_csv_source *)endpoint->data)->settings.dialect, &(mw_csv_layout){0});
    else if (note->layout)
        return mw_printf(arena, "%s has another format than when the row was read", source->name);
    if (!is_same || (endpoint->file_name && !note->file))
        return mw_printf(arena, "%s has other ports, or others in use, than when the row was read", source->name);
    if (records && records->takes_from_outside)
        return mw_printf(arena, "%s takes values from around the row, which its row cell does not hold", source->name);
    return NULL;
}

mw_status mw_split_row_csv(mw_op *op, mw_str csv, size_t count, mw_str **texts)
{
    *texts = MW_NEW_ARRAY(op->eval->scratch, mw_str, count);
    if (!csv.size && count <= 1)
        return MW_OK;
    mw_splitter splitter = {0};
    mw_csv_record record;
    mw_dialect dialect = {.delimiter = mw_str_of(","), .quote = '"'};
    mw_status status = mw_csv_split_one(&splitter, &dialect, csv, op, &record);
    if (status == MW_OK && record.count != count)
        status = mw_row_error_with(op->error, &(mw_fault){.code = MW_BAD_RECORD},
                                   "the row has %zu fields where %zu are due; a value with a comma needs quotes",
                                   record.count, count);
    for (size_t i = 0; status == MW_OK && i < count; i++)
        if (record.cells[i].size || record.cells[i].is_quoted)
            (*texts)[i] =
                (mw_str){mw_str_copy(op->eval->scratch, mw_cell_text(&record.cells[i])), record.cells[i].size};
    mw_splitter_free(&splitter);
    return status;
}

/* A typed source's row has its true numbers and dates spelt plainly, and those that were text as they came. */
static mw_status read_either_way(mw_op *op, const mw_field *field, mw_str text, mw_value *value, mw_loss *loss)
{
    const mw_settings *settings = op->eval->settings;
    mw_field plain = {.datatype = field->datatype, .is_guessed = field->is_guessed};
    mw_value other;
    bool is_plain = mw_field_read(&plain, settings, text, op->eval->scratch, &other, NULL, loss, op->error) == MW_OK;
    if (mw_field_read(field, settings, text, op->eval->scratch, value, NULL, loss, op->error) != MW_OK) {
        *value = is_plain ? other : mw_null();
        return is_plain ? MW_OK : MW_ROW_ERROR;
    }
    if (is_plain && !mw_is_null(value) && !mw_is_null(&other) && mw_value_compare(value, &other) != 0)
        return mw_row_error(op->error,
                            "%s reads differently with the port's settings and without them; spell it another way",
                            mw_quote_value(&(mw_value){.type = MW_STRING, .text = text}).text);
    return MW_OK;
}

static mw_status reread_typed(mw_op *op, const mw_ports *ports, const mw_str *texts, mw_row *row)
{
    const mw_db_endpoint *database = mw_db_endpoint_of(op->node);
    for (size_t i = 0; i < ports->count; i++) {
        const mw_port *port = ports->items[i];
        mw_field field =
            database ? database->fields[i] : (mw_field){.datatype = port->datatype, .format = port->format};
        mw_loss loss = MW_LOSS_NONE;
        row->values[port->slot] = mw_null();
        if (texts[i].data && read_either_way(op, &field, texts[i], &row->values[port->slot], &loss) != MW_OK) {
            mw_blame_port(op, port);
            return MW_ROW_ERROR;
        }
        if (loss)
            mw_count_loss(op, port, loss);
    }
    return MW_OK;
}

static mw_status reread_whole(mw_op *op, const mw_record_source *source, mw_str record, mw_row *row)
{
    mw_split split = {.texts = MW_NEW_ARRAY(op->eval->scratch, mw_str, source->ports->count),
                      .scratch = op->eval->scratch,
                      .error = op->error};
    if ((source->syntax->split_shown ?: source->syntax->split)(source, record, &split) != MW_OK)
        return MW_ROW_ERROR;
    return mw_read_split(op, source->ports, source->fields, &split, row);
}

mw_status mw_reread_record(mw_op *op, const mw_replay_note *note, mw_str record, mw_row *row)
{
    const mw_endpoint *endpoint = mw_endpoint_of(op->node);
    const mw_record_source *records = records_of(endpoint);
    if (mw_utf8_valid_size(record) != record.size)
        return mw_row_error_with(op->error, &(mw_fault){.code = MW_BAD_ENCODING}, "the row is not UTF-8");
    if (endpoint->file_name)
        row->values[endpoint->file_name->slot] = mw_string(mw_str_of(note->file));
    if (endpoint->format->reader == &mw_csv_reader)
        return mw_csv_reread(op, note->layout, record, row);
    if (shows_whole_records(records))
        return reread_whole(op, records, record, row);
    mw_str *texts;
    MW_TRY(mw_split_row_csv(op, record, endpoint->ports.count, &texts));
    return records ? mw_read_texts(op, records->ports, records->fields, texts, row)
                   : reread_typed(op, &endpoint->ports, texts, row);
}

static bool is_same_text(mw_str a, mw_str b)
{
    return !a.data == !b.data && mw_str_equal(a, b);
}

mw_status mw_reread_columns(mw_op *op, mw_str csv, mw_row *row)
{
    const mw_ports *ports = &mw_endpoint_of(op->node)->ports;
    const mw_db_endpoint *database = mw_db_endpoint_of(op->node);
    mw_str *texts;
    MW_TRY(mw_split_row_csv(op, csv, ports->count, &texts));
    for (size_t i = 0; i < ports->count; i++) {
        const mw_port *port = ports->items[i], *first = mw_port_in_slot(ports, port->slot);
        if (texts[i].data && !database->is_fed[i])
            return mw_row_error(op->error, "%s: nothing feeds this column, so it can be given no value", port->name);
        if (first != port && !is_same_text(texts[i], texts[mw_ports_position(ports, first->name)]))
            return mw_row_error(op->error, "%s and %s come from one port, so give both the same value", first->name,
                                port->name);
    }
    return mw_read_texts(op, ports, database->fields, texts, row);
}
