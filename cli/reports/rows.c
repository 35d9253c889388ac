#include "cli/reports/rows.h"

#include "engine/base/formula.h"
#include "engine/base/utf8.h"
#include "engine/value/fields/field.h"

enum { WIDEST_PADDING = 60 };

void cli_rows_add(cli_rows *rows, const mw_row *row)
{
    mw_value *values = MW_NEW_ARRAY(rows->arena, mw_value, rows->ports->count);
    for (size_t i = 0; i < rows->ports->count; i++)
        values[i] = mw_value_copy(rows->arena, &row->values[rows->ports->items[i]->slot]);
    MW_PUSH(rows->arena, &rows->values, values);
}

static void write_value(const mw_port *port, const mw_value *value, mw_buf *out)
{
    if (!mw_is_null(value))
        mw_field_write(&(mw_field){.datatype = port->datatype}, value, out);
}

/* Text that could be taken for NULL, or whose edges would not show, stands in quotes. */
static const char *cell_text(mw_arena *arena, const mw_port *port, const mw_value *value)
{
    if (mw_is_null(value))
        return "NULL";
    mw_buf cell = {0};
    if (value->type == MW_STRING) {
        mw_str text = value->text;
        bool is_plain = text.size && mw_str_trim(text).size == text.size && !mw_str_equal(text, mw_str_of("NULL"));
        mw_buf_repeat(&cell, '\'', !is_plain);
        mw_utf8_add_printable(&cell, text);
        mw_buf_repeat(&cell, '\'', !is_plain);
    } else {
        write_value(port, value, &cell);
    }
    return mw_buf_finish(&cell, arena);
}

static void add_line(const cli_rows *rows, const char *const *cells, const size_t *widths, mw_buf *out)
{
    for (size_t i = 0; i < rows->ports->count; i++) {
        size_t padding = widths[i] - MW_MIN(widths[i], mw_utf8_width(mw_str_of(cells[i])));
        bool is_number = mw_type_is_numeric(rows->ports->items[i]->type), is_last = i + 1 == rows->ports->count;
        mw_buf_repeat(out, ' ', (i ? 2 : 0) + (is_number ? padding : 0));
        mw_buf_add_text(out, cells[i]);
        mw_buf_repeat(out, ' ', is_number || is_last ? 0 : padding);
    }
    mw_buf_add_byte(out, '\n');
}

void cli_rows_table(const cli_rows *rows, mw_buf *out)
{
    size_t columns = rows->ports->count, lines = rows->values.count + 1;
    const char **cells = MW_NEW_ARRAY(rows->arena, const char *, (columns * lines));
    size_t *widths = MW_NEW_ARRAY(rows->arena, size_t, columns);
    for (size_t line = 0; line < lines; line++)
        for (size_t i = 0; i < columns; i++) {
            const mw_port *port = rows->ports->items[i];
            const char *cell = line ? cell_text(rows->arena, port, &rows->values.items[line - 1][i]) : port->name;
            size_t width = mw_utf8_width(mw_str_of(cell));
            cells[line * columns + i] = cell;
            if (width > widths[i] && width <= WIDEST_PADDING)
                widths[i] = width;
        }
    for (size_t line = 0; line < lines; line++)
        add_line(rows, cells + line * columns, widths, out);
}

/* As a target writes text by default. */
static void add_text(mw_buf *out, mw_str text)
{
    mw_buf cell = {0};
    mw_buf_repeat(&cell, MW_TEXT_MARK, mw_looks_like_formula(text));
    mw_buf_add_str(&cell, text);
    mw_csv_add_string(out, mw_buf_str(&cell));
    mw_buf_free(&cell);
}

void cli_rows_csv(const cli_rows *rows, mw_buf *out)
{
    const mw_ports *ports = rows->ports;
    size_t not_string = 0;
    while (not_string < ports->count && ports->items[not_string]->type == MW_STRING)
        not_string++;
    for (size_t i = 0; i < ports->count; i++) {
        mw_buf_repeat(out, ',', i > 0);
        add_text(out, mw_str_of(ports->items[i]->column ? ports->items[i]->column : ports->items[i]->name));
    }
    mw_buf_add_byte(out, '\n');
    mw_buf field = {0};
    MW_EACH (values, &rows->values) {
        bool is_empty = true;
        for (size_t i = 0; i < ports->count; i++)
            is_empty &= mw_is_null(&(*values)[i]);
        for (size_t i = 0; i < ports->count; i++) {
            field.size = 0;
            write_value(ports->items[i], &(*values)[i], &field);
            mw_buf_repeat(out, ',', i > 0);
            if ((*values)[i].type == MW_STRING || (is_empty && i == not_string))
                add_text(out, mw_buf_str(&field));
            else
                mw_csv_add_field(out, mw_buf_str(&field));
        }
        mw_buf_add_byte(out, '\n');
    }
    mw_buf_free(&field);
}

/* Numbers are JSON numbers, with all their digits; dates and binary values are text. */
static void add_json_value(mw_json *json, const char *key, const mw_port *port, const mw_value *value)
{
    mw_buf text = {0};
    write_value(port, value, &text);
    if (mw_is_null(value))
        mw_json_text(json, key, NULL);
    else if (mw_type_is_numeric(value->type))
        mw_json_raw(json, key, mw_buf_str(&text));
    else
        mw_json_str(json, key, mw_buf_str(&text));
    mw_buf_free(&text);
}

void cli_rows_json(const cli_rows *rows, mw_json *json, const char *key)
{
    mw_json_open(json, key, '[');
    MW_EACH (values, &rows->values) {
        mw_json_open(json, NULL, '{');
        for (size_t i = 0; i < rows->ports->count; i++)
            add_json_value(json, rows->ports->items[i]->name, rows->ports->items[i], &(*values)[i]);
        mw_json_close(json, '}');
    }
    mw_json_close(json, ']');
}
