#include "engine/analysis/test_table.h"

#include "engine/base/name.h"
#include "engine/io/endpoint/endpoint.h"
#include "engine/io/formats/delimited/dialect/split.h"
#include "engine/value/fields/field.h"

#define ROW_INDENT "      "
#define TAG_INDENT "    "

/* Every line loses as much indentation as the header has, and the closing tag's goes too. */
static void add_unindented(mw_buf *out, const char *text)
{
    const char *start = text + strspn(text, " \t\r\n"), *end = text + strlen(text);
    const char *header_line = memrchr(text, '\n', (size_t)(start - text)), *last_line = strrchr(start, '\n');
    size_t indent = header_line ? (size_t)(start - header_line) - 1 : 0;
    if (last_line && !mw_str_trim(mw_str_of(last_line)).size)
        end = last_line;
    while (start < end) {
        size_t size = MW_MIN(strcspn(start, "\n") + 1, (size_t)(end - start));
        mw_buf_add(out, start, size);
        start += size;
        start += MW_MIN(strspn(start, " \t"), indent);
    }
}

static mw_str keep_cell(mw_arena *arena, const mw_cell *cell, const char *null)
{
    mw_str text = mw_cell_text(cell);
    bool is_null = null ? !cell->is_quoted && mw_str_equal(text, mw_str_of(null)) : !text.size;
    return is_null ? (mw_str){0} : (mw_str){mw_str_copy(arena, text), text.size};
}

static mw_status add_header(mw_arena *arena, const mw_csv_record *record, mw_test_table *table, mw_error *error)
{
    mw_name_index seen = {0};
    if (record->count > MW_MAX_COLUMNS)
        return mw_fail(error, "the header has more than the limit of %d columns", MW_MAX_COLUMNS);
    for (size_t i = 0; i < record->count; i++) {
        const char *heading = mw_str_copy(arena, mw_str_trim(mw_cell_text(&record->cells[i])));
        if (!mw_name_index_add(arena, &seen, heading, i))
            return mw_fail(error, "the header names \"%s\" twice", heading);
        MW_PUSH(arena, &table->header, heading);
    }
    return MW_OK;
}

static mw_status add_record(mw_arena *arena, const mw_csv_record *record, const char *null, mw_test_table *table,
                            mw_error *error)
{
    if (!mw_str_trim(record->text).size)
        return MW_OK;
    if (!table->header.count)
        return add_header(arena, record, table, error);
    if (record->count != table->header.count)
        return mw_fail(error, "row %zu has %zu field%s, but the header has %zu", table->rows.count + 1, record->count,
                       record->count == 1 ? "" : "s", table->header.count);
    mw_str *cells = MW_NEW_ARRAY(arena, mw_str, record->count);
    for (size_t i = 0; i < record->count; i++)
        cells[i] = keep_cell(arena, &record->cells[i], null);
    MW_PUSH(arena, &table->rows, cells);
    return MW_OK;
}

mw_status mw_test_table_read(mw_arena *arena, const char *text, const char *null, mw_test_table *table, mw_error *error)
{
    mw_buf csv = {0};
    mw_splitter splitter = {0};
    mw_csv_record record;
    mw_status status = MW_OK;
    *table = (mw_test_table){0};
    add_unindented(&csv, text ? text : "");
    mw_splitter_load(&splitter, &(mw_dialect){.delimiter = mw_str_of(","), .quote = '"'}, mw_buf_str(&csv), true, 1);
    while (status == MW_OK && (status = mw_splitter_next(&splitter, arena, &record, error)) == MW_OK)
        status = add_record(arena, &record, null, table, error);
    if (status == MW_END && splitter.scan.size < csv.size)
        status = mw_fail(error, "a quote in row %zu is never closed", table->rows.count + 1);
    mw_splitter_free(&splitter);
    mw_buf_free(&csv);
    return status == MW_END ? MW_OK : MW_FAILED;
}

static void add_cell(mw_buf *out, mw_str cell, const char *null)
{
    size_t start = out->size;
    if (!cell.data) {
        mw_buf_add_text(out, null ? null : "");
        return;
    }
    mw_csv_add_field(out, cell);
    bool could_be_mistaken = mw_str_trim(cell).size < cell.size || (null && mw_str_equal(cell, mw_str_of(null)));
    if (could_be_mistaken && out->size - start == cell.size) {
        out->size = start;
        mw_buf_printf(out, "\"%.*s\"", MW_STR_ARG(cell));
    }
}

const char *mw_test_table_csv(mw_arena *arena, const mw_test_table *table, const char *null)
{
    mw_buf out = {0};
    size_t width = table->header.count;
    for (size_t i = 0; i < width; i++) {
        mw_buf_repeat(&out, ',', i > 0);
        mw_csv_add_field(&out, mw_str_of(table->header.items[i]));
    }
    MW_EACH (row, &table->rows) {
        mw_buf_add_byte(&out, '\n');
        size_t start = out.size;
        for (size_t i = 0; i < width; i++) {
            mw_buf_repeat(&out, ',', i > 0);
            add_cell(&out, (*row)[i], null);
        }
        if (out.size - start + 1 == width) { /* nothing but commas, which a source would skip */
            out.size = start;
            mw_buf_add_text(&out, "\"\"");
            mw_buf_repeat(&out, ',', width - 1);
        }
    }
    return mw_buf_finish(&out, arena);
}

const char *mw_test_table_indented(mw_arena *arena, const mw_test_table *table, const char *null)
{
    mw_buf out = {0};
    mw_buf_add_text(&out, "\n" ROW_INDENT);
    for (const char *at = mw_test_table_csv(arena, table, null); *at; at++) {
        mw_buf_add_byte(&out, *at);
        mw_buf_add_text(&out, *at == '\n' ? ROW_INDENT : "");
    }
    mw_buf_add_text(&out, "\n" TAG_INDENT);
    return mw_buf_finish(&out, arena);
}

const mw_port *mw_port_headed(const mw_ports *ports, const char *heading)
{
    const mw_port *found = mw_ports_find(ports, heading);
    for (size_t i = 0; !found && i < ports->count; i++)
        if (ports->items[i]->column && mw_name_equal(ports->items[i]->column, heading))
            found = ports->items[i];
    return found;
}

mw_status mw_refuse_heading(mw_arena *arena, const mw_ports *ports, const char *heading, mw_error *error)
{
    mw_nearest nearest = {.wanted = heading};
    MW_EACH (port, ports)
        mw_nearest_offer(&nearest, (*port)->name);
    return mw_fail(error, "no port named \"%s\"%s", heading,
                   strpbrk(heading, ";|\t") ? "; a test's fields stand between commas"
                                            : mw_nearest_phrase(arena, &nearest));
}

bool mw_cell_read(mw_arena *arena, const mw_port *port, mw_str cell, mw_value *value)
{
    mw_settings settings = port->node->plan->environment.settings;
    mw_field field = {.datatype.type = port->datatype.type};
    mw_error ignored;
    mw_loss loss;
    bool is_plain = false;
    settings.arithmetic = MW_EXACT;
    *value = mw_null();
    if (!cell.data)
        return true;
    bool fits = mw_field_read(&field, &settings, cell, arena, value, &is_plain, &loss, &ignored) == MW_OK;
    mw_value formatted;
    field.format = mw_type_is_date(field.datatype.type) ? port->format : NULL;
    if ((fits && is_plain) || !field.format ||
        mw_field_read(&field, &settings, cell, arena, &formatted, NULL, &loss, &ignored) != MW_OK)
        return fits;
    *value = formatted;
    return true;
}
