#include "engine/io/formats/xlsx/source_file.h"

#include "engine/io/formats/delimited/sheet/cells.h"
#include "engine/io/formats/delimited/source_table.h"
#include "engine/io/formats/xlsx/reading/range.h"
#include "engine/io/formats/xlsx/reading/values.h"
#include "engine/io/formats/xlsx/writing/sheet_name.h"
#include "engine/io/formats/xlsx/writing/text.h"
#include "engine/io/formats/xlsx/writing/workbook.h"

typedef struct speller {
    mw_arena *arena;
    const mw_node *node;
    mw_sheet_range range;
    mw_source_table table;
    mw_xlsx_out_sheet *sheet;
    mw_xlsx_out_cell *cells; /* of a row, from the sheet's first column */
    uint32_t next_row;       /* from 0 */
} speller;

static const mw_csv_source *sheet_source_of(const mw_node *node)
{
    return mw_endpoint_of(node)->data;
}

static mw_sheet_range range_of(const mw_node *node)
{
    const char *given = mw_given(node->element, "range");
    mw_sheet_range range;
    return given && mw_read_range(given, &range) ? range : MW_WHOLE_SHEET;
}

static mw_xlsx_out_cell cell_of(mw_arena *arena, const mw_node *node, size_t port, const mw_value *value)
{
    mw_xlsx_out_cell cell = {.content = MW_NO_CELL};
    mw_xlsx_column column = {.port = mw_endpoint_of(node)->ports.items[port]};
    if (mw_is_null(value) || mw_xlsx_set_typed_cell(&cell, &column, value))
        return cell;
    return mw_xlsx_text_cell(mw_spell_field(arena, &sheet_source_of(node)->settings.fields[port], value));
}

static mw_str spell_number_cell(mw_arena *arena, const mw_xlsx_out_cell *cell)
{
    mw_value number = mw_double(cell->number);
    mw_shown_as shown = cell->style == MW_SHOW_DATE ? MW_SHOWN_AS_DAY
                        : cell->style == MW_SHOW_SECONDS || cell->style == MW_SHOW_MILLISECONDS
                            ? MW_SHOWN_AS_DAY_AND_TIME
                            : MW_SHOWN_AS_NUMBER;
    mw_buf text = {0};
    mw_spell_number_cell(&text, mw_spell_field(arena, &(mw_field){0}, &number), shown, false);
    return mw_str_of(mw_buf_finish(&text, arena));
}

static bool read_cell(mw_arena *arena, const mw_node *node, size_t port, const mw_xlsx_out_cell *cell, mw_value *value)
{
    mw_str text = cell->content == MW_NUMBER_CELL ? spell_number_cell(arena, cell) : cell->text;
    mw_cell read = {.data = text.data, .size = (uint32_t)text.size, .is_quoted = cell->content == MW_TEXT_CELL};
    mw_loss loss = MW_LOSS_NONE;
    mw_error ignored;
    return mw_xlsx_text_length(text) <= MW_XLSX_LONGEST_TEXT &&
           mw_read_sheet_cell(&sheet_source_of(node)->settings, &(mw_csv_record){.cells = &read, .count = 1}, 0, port,
                              &node->plan->environment.settings, arena, value, &loss, &ignored) == MW_OK;
}

/* A reader skips an empty row. Gives the column of the range that can hold something for a row of NULLs, if one can. */
static bool find_column_to_fill(const mw_node *node, const mw_placement *placement, size_t *column)
{
    const mw_csv_source *source = sheet_source_of(node);
    mw_sheet_range range = range_of(node);
    for (*column = 0; *column < placement->columns.count; ++*column) {
        size_t port = placement->columns.items[*column].port;
        if (port == MW_NO_PORT || source->settings.empty_is_null ||
            source->settings.fields[port].datatype.type != MW_STRING)
            return true;
    }
    return *column <= range.last_column - range.first_column;
}

static bool can_spell_empty_row(mw_arena *arena, const mw_node *node)
{
    mw_placement placement = mw_place_columns(arena, &sheet_source_of(node)->wants, 0);
    size_t column;
    return find_column_to_fill(node, &placement, &column);
}

static bool value_as_read(mw_arena *arena, const mw_node *node, size_t column, mw_value *value)
{
    mw_xlsx_out_cell cell = cell_of(arena, node, column, value);
    return read_cell(arena, node, column, &cell, value) &&
           (!mw_is_null(value) || mw_endpoint_of(node)->ports.count > 1 || can_spell_empty_row(arena, node));
}

static bool row_as_read(mw_arena *arena, const mw_node *node, const mw_value *first, size_t changed, mw_value *row)
{
    (void)first, (void)changed;
    const mw_csv_wants *wants = &sheet_source_of(node)->wants;
    const size_t *leaders = mw_leading_ports(arena, wants, false);
    bool has_value = false;
    for (size_t i = 0; i < wants->count; i++) {
        size_t leader = leaders[i];
        has_value |= !mw_is_null(&row[leader]);
        if (leader == i)
            continue;
        mw_xlsx_out_cell cell = cell_of(arena, node, leader, &row[leader]);
        if (!read_cell(arena, node, i, &cell, &row[i]))
            return false;
    }
    return has_value || can_spell_empty_row(arena, node);
}

/* The cells of the range, and a spare one. */
static mw_xlsx_out_cell *start_row(const speller *s)
{
    mw_xlsx_out_cell *cells = s->cells + s->range.first_column - 1;
    return memset(cells, 0, (s->table.placement.columns.count + 1) * sizeof *cells);
}

static mw_status end_row(speller *s, mw_error *error)
{
    return mw_xlsx_out_sheet_add_row(s->sheet, s->next_row++, s->cells, error);
}

static mw_status add_row(speller *s, const mw_value *row, mw_error *error)
{
    const mw_placement *placement = &s->table.placement;
    mw_xlsx_out_cell *cells = start_row(s);
    bool has_value = false;
    for (size_t i = 0; i < placement->columns.count; i++) {
        size_t port = placement->columns.items[i].port;
        if (port != MW_NO_PORT)
            cells[i] = cell_of(s->arena, s->node, port, &row[port]);
        has_value |= cells[i].content != MW_NO_CELL;
    }
    size_t filled;
    if (!has_value && find_column_to_fill(s->node, placement, &filled))
        cells[filled] = mw_xlsx_text_cell(mw_str_of(""));
    return end_row(s, error);
}

static mw_status fill_sheet(speller *s, const mw_source_rows *rows, mw_error *error)
{
    for (uint64_t row = 0; row < s->table.header_rows; row++) {
        mw_xlsx_out_cell *cells = start_row(s);
        for (size_t i = 0; i < s->table.placement.columns.count; i++) {
            cells[i] = mw_xlsx_text_cell(mw_str_of(mw_header_cell(&s->table, row, i)));
            cells[i].style = MW_SHOW_HEADING;
        }
        MW_TRY(end_row(s, error));
    }
    MW_EACH (row, rows)
        MW_TRY(add_row(s, *row, error));
    for (uint64_t row = 0; row < s->table.footer_lines; row++) {
        *start_row(s) = mw_xlsx_text_cell(mw_str_of(MW_INVENTED_REMARK));
        MW_TRY(end_row(s, error));
    }
    return MW_OK;
}

static mw_status lay_out(speller *s, mw_source_rows *rows, mw_error *error)
{
    const mw_source_table *table = &s->table;
    MW_TRY(mw_lay_out_table(s->arena, sheet_source_of(s->node), &s->table, error));
    uint64_t top = MW_MAX(table->blank_lines + table->title_lines, s->range.first_row - 1);
    uint64_t taken = top + table->header_rows + table->footer_lines, last = MW_MIN(s->range.last_row, MW_SHEET_ROWS);
    if (table->placement.columns.count > s->range.last_column - s->range.first_column + 1 || taken >= last)
        return mw_fail(error, "its range has no room for a row of its ports");
    rows->count = MW_MIN(rows->count, last - taken);
    s->next_row = (uint32_t)top;
    return MW_OK;
}

static mw_status spell(mw_arena *scratch, mw_source_rows *rows, mw_buf *file, mw_error *error)
{
    speller s = {.arena = scratch, .node = rows->source, .range = range_of(rows->source)};
    MW_TRY(lay_out(&s, rows, error));
    size_t width = s.range.first_column + s.table.placement.columns.count;
    s.cells = MW_NEW_ARRAY(scratch, mw_xlsx_out_cell, width);
    mw_xlsx_target target = {.sheet = mw_given(s.node->element, "sheet") ?: "Invented",
                             .columns = MW_NEW_ARRAY(scratch, mw_xlsx_column, width),
                             .column_count = MW_MIN(width, MW_SHEET_COLUMNS)};
    const char *fault = mw_sheet_name_fault(target.sheet);
    if (fault)
        return mw_fail(error, "the name of its sheet %s", fault);
    mw_xlsx_out_book *book;
    mw_status status = mw_xlsx_out_book_new(&book, error);
    if (status == MW_OK)
        status = (s.sheet = mw_xlsx_out_book_add_sheet(book, &target, error)) ? fill_sheet(&s, rows, error) : MW_FAILED;
    if (status == MW_OK)
        status = mw_xlsx_out_book_bytes(book, file, error);
    mw_xlsx_out_book_free(book);
    return status;
}

const mw_source_file_type mw_xlsx_source_file = {
    .value_as_read = value_as_read, .row_as_read = row_as_read, .spell = spell};
