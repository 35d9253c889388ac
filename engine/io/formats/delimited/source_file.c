/* Makes a file for a delimited source to read, or the plain one that stands in for a table. Each cell is spelt bare or
 * else in quotes, and the source's own splitter says which of the two reads back. */
#include "engine/base/utf8.h"
#include "engine/io/formats/delimited/delimited.h"
#include "engine/io/formats/delimited/dialect/quoting.h"
#include "engine/io/formats/delimited/source_table.h"

enum { SCAN_SLACK = 128 };

typedef struct speller {
    mw_arena *arena;
    const mw_node *node;
    const mw_csv_source *source; /* NULL for a database */
    const mw_csv_settings *settings;
    mw_quoter quoter;
} speller;

static void start(speller *s, mw_arena *arena, const mw_node *node)
{
    static const mw_csv_settings plain = {.dialect.quote = '"', .has_header = true};
    const mw_endpoint *endpoint = mw_endpoint_of(node);
    s->arena = arena;
    s->node = node;
    s->source = endpoint->format->uses_connection ? NULL : endpoint->data;
    s->settings = s->source ? &s->source->settings : &plain;
    mw_dialect dialect = s->settings->dialect;
    if (!dialect.delimiter.size)
        dialect.delimiter = mw_str_of(s->settings->has_decimal_comma && s->settings->has_header ? ";" : ",");
    mw_quoter_init(&s->quoter, &dialect);
}

/* A database's port may have given up its date format, which a file in its place is read with all the same. */
static mw_field field_of(const speller *s, size_t column)
{
    if (s->source)
        return s->settings->fields[column];
    const mw_port *port = mw_endpoint_of(s->node)->ports.items[column];
    const char *format = mw_type_is_date(port->datatype.type) ? mw_given(port->element, "format") : NULL;
    mw_error ignored;
    return (mw_field){.datatype = port->datatype,
                      .format = format ? mw_date_format_compile(s->arena, mw_str_of(format), &ignored) : NULL,
                      .is_guessed = mw_port_is_guessed(s->node, port)};
}

/* The text that a port of this type finds in the cell, with no data for NULL. False unless it is just one cell. */
static bool split_cell(const speller *s, mw_str spelling, mw_type type, mw_str *text)
{
    const mw_dialect *dialect = &s->quoter.dialect;
    const mw_str filler = mw_str_of(MW_FILLER),
                 parts[] = {filler, dialect->delimiter, spelling, dialect->delimiter, filler};
    char *line = mw_alloc_zeroed(s->arena, spelling.size + 2 * (filler.size + dialect->delimiter.size) + SCAN_SLACK);
    char *end = line;
    for (size_t i = 0; i < MW_COUNT(parts); i++)
        end = mempcpy(end, parts[i].data, parts[i].size);
    mw_splitter splitter = {0};
    mw_csv_record record;
    mw_error ignored;
    mw_splitter_load(&splitter, dialect, (mw_str){line, (size_t)(end - line)}, true, 1);
    bool is_one = mw_splitter_next(&splitter, s->arena, &record, &ignored) == MW_OK && record.count == 3 &&
                  mw_str_equal(mw_cell_text(&record.cells[2]), filler) && record.text.size == (size_t)(end - line);
    if (is_one)
        *text = mw_csv_is_null(s->settings, &(mw_csv_layout){.width = 3}, &record, 1, type) ? (mw_str){0}
                : record.cells[1].size ? mw_cell_text(&record.cells[1])
                                       : mw_str_of("");
    mw_splitter_free(&splitter);
    return is_one;
}

static mw_str quoted(const speller *s, mw_str text)
{
    mw_buf out = {0};
    mw_add_quoted(&s->quoter, text, &out);
    size_t size = out.size;
    return (mw_str){mw_buf_finish(&out, s->arena), size};
}

/* A source that has to find its delimiter, or to doubt its quotes, could be led astray by these. */
static bool could_mislead(const speller *s, mw_str text)
{
    const mw_csv_settings *settings = s->settings;
    if (!settings->has_header && !settings->dialect.delimiter.size &&
        (mw_str_holds(text, ";") || mw_str_holds(text, "|") || mw_str_holds(text, "\t")))
        return true;
    return (mw_str_holds(text, "\n") || mw_str_holds(text, "\r")) && s->source && !settings->is_firm[MW_KEY_QUOTE];
}

/* Sets `text`, which has no data for NULL, to what is read back. A text that is read as NULL however it is spelt will
 * do, but no other change. */
static bool spell_cell(const speller *s, mw_type type, mw_str *text, mw_str *spelling)
{
    const mw_dialect *dialect = &s->quoter.dialect;
    mw_str wanted = *text, bare = wanted.data ? wanted : s->settings->null.size ? s->settings->null : mw_str_of("");
    if (!mw_text_file_holds(s->settings->encoding, bare) || could_mislead(s, bare))
        return false;
    bool may_be_bare = !wanted.data || !mw_needs_quoting(&s->quoter, bare), is_held = false;
    for (int quotes = !may_be_bare; quotes <= (dialect->quote || dialect->escape); quotes++) {
        mw_str tried = quotes ? quoted(s, bare) : bare, read;
        if (mw_starts_comment(dialect, tried) || mw_utf8_skip_mark(tried).size < tried.size ||
            !split_cell(s, tried, type, &read) || (read.data && (!wanted.data || !mw_str_equal(read, wanted))))
            continue;
        *spelling = tried;
        *text = read;
        is_held = true;
        if (!read.data == !wanted.data)
            break;
    }
    return is_held;
}

static bool spell_value(const speller *s, size_t column, const mw_value *value, mw_str *spelling, mw_value *read)
{
    mw_field field = field_of(s, column);
    mw_str text = mw_is_null(value) ? (mw_str){0} : mw_spell_field(s->arena, &field, value);
    return spell_cell(s, field.datatype.type, &text, spelling) &&
           mw_read_field_back(s->arena, s->node, &field, text, read);
}

/* A reader skips a line of nothing but delimiters. Gives the port whose NULL can be spelt "" instead, or MW_NO_PORT. */
static size_t port_to_mark(const speller *s)
{
    const mw_ports *ports = &mw_endpoint_of(s->node)->ports;
    const size_t *leaders = s->source ? mw_leading_ports(s->arena, &s->source->wants, false) : NULL;
    for (size_t i = 0; s->quoter.dialect.quote && i < ports->count; i++)
        if ((ports->items[i]->datatype.type != MW_STRING || s->settings->empty_is_null) &&
            (!leaders || leaders[i] == i))
            return i;
    return MW_NO_PORT;
}

static bool can_spell_empty_row(const speller *s)
{
    return s->settings->keeps_null_rows || mw_takes_spare_column(s->settings) || port_to_mark(s) != MW_NO_PORT;
}

/* Where delimiters merge, no empty field can stand for NULL, but the line can end before it. */
static bool ends_line(const speller *s, size_t column, const mw_value *value)
{
    if (!mw_is_null(value) || !column || !s->quoter.dialect.merges || !s->settings->pads_short_rows ||
        s->settings->has_header)
        return false;
    MW_EACH (port, &mw_endpoint_of(s->node)->ports)
        if (mw_given((*port)->element, "position"))
            return false;
    mw_str spelling;
    mw_value read;
    return !spell_value(s, column, value, &spelling, &read);
}

/* Makes NULL what follows the end of the line. False if that would undo the change. */
static bool cut_row(const speller *s, size_t changed, mw_value *row)
{
    bool has_ended = false;
    for (size_t i = 0; i < mw_endpoint_of(s->node)->ports.count; i++) {
        if (has_ended && i == changed && !mw_is_null(&row[i]))
            return false;
        has_ended = has_ended || ends_line(s, i, &row[i]);
        row[i] = has_ended ? mw_null() : row[i];
    }
    return true;
}

static bool value_as_read(mw_arena *arena, const mw_node *node, size_t column, mw_value *value)
{
    speller s;
    mw_str spelling;
    start(&s, arena, node);
    if (ends_line(&s, column, value))
        return true;
    return spell_value(&s, column, value, &spelling, value) &&
           (spelling.size || mw_endpoint_of(node)->ports.count > 1 || can_spell_empty_row(&s));
}

static bool row_as_read(mw_arena *arena, const mw_node *node, const mw_value *first, size_t changed, mw_value *row)
{
    (void)first;
    speller s;
    start(&s, arena, node);
    if (!cut_row(&s, changed, row))
        return false;
    bool is_sure = can_spell_empty_row(&s);
    const size_t *leaders = s.source ? mw_leading_ports(arena, &s.source->wants, false) : NULL;
    for (size_t i = 0; leaders && i < s.source->wants.count; i++) {
        size_t leader = leaders[i];
        mw_str spelling, text;
        mw_value read;
        if (ends_line(&s, i, &row[i]))
            break;
        if (leader == i && is_sure)
            continue;
        if (!spell_value(&s, leader, &row[leader], &spelling, &read))
            return false;
        is_sure |= spelling.size > 0;
        const mw_field *field = &s.settings->fields[i];
        if (!split_cell(&s, spelling, field->datatype.type, &text) ||
            !mw_read_field_back(arena, node, field, text, &row[i]))
            return false;
    }
    return is_sure;
}

/* It ends at a cell that has no data. */
static void add_line(const speller *s, const mw_str *cells, size_t count, mw_buf *file)
{
    for (size_t i = 0; i < count && cells[i].data; i++) {
        if (i)
            mw_buf_add_str(file, s->quoter.dialect.delimiter);
        mw_buf_add_str(file, cells[i]);
    }
    mw_buf_add_byte(file, '\n');
}

/* It is not read as NULL, so only the delimiter, a quote or a comment's sign can call for quotes. */
static bool spell_heading(const speller *s, const char *heading, mw_str *spelling)
{
    const mw_dialect *dialect = &s->quoter.dialect;
    mw_str text = *spelling = mw_str_of(heading), read;
    if ((dialect->quote || dialect->escape) &&
        (mw_needs_quoting(&s->quoter, text) || mw_starts_comment(dialect, text) ||
         !split_cell(s, text, MW_STRING, &read)))
        *spelling = quoted(s, text);
    return split_cell(s, *spelling, MW_STRING, &read);
}

static mw_status add_header_row(const speller *s, const mw_source_table *table, uint64_t row, mw_buf *file,
                                mw_error *error)
{
    size_t width = table->placement.columns.count;
    mw_str *cells = MW_NEW_ARRAY(s->arena, mw_str, width);
    for (size_t i = 0; i < width; i++)
        if (!spell_heading(s, mw_header_cell(table, row, i), &cells[i]))
            return mw_fail_with(error, &(mw_fault){.code = MW_BAD_HEADER},
                                "the heading %s holds the delimiter, and the source has no quote to put around it",
                                mw_quote(mw_str_of(mw_header_cell(table, row, i))).text);
    add_line(s, cells, width, file);
    return MW_OK;
}

static void add_remarks(uint64_t count, mw_buf *file)
{
    while (count--)
        mw_buf_add_text(file, MW_INVENTED_REMARK "\n");
}

/* `cells` has room for a spare column too, and `needs_spare` is raised if the row uses that. */
static mw_status spell_row(const speller *s, const mw_placement *placement, const mw_value *row, mw_str *cells,
                           bool *needs_spare, mw_error *error)
{
    size_t width = placement->columns.count;
    bool is_empty = !s->settings->keeps_null_rows;
    for (size_t i = 0; i <= width; i++) {
        size_t port = i < width ? placement->columns.items[i].port : MW_NO_PORT;
        mw_value read;
        if (port != MW_NO_PORT && ends_line(s, port, &row[port]))
            break;
        if (port == MW_NO_PORT)
            cells[i] = mw_str_of(s->quoter.dialect.merges ? MW_FILLER : "");
        else if (!spell_value(s, port, &row[port], &cells[i], &read))
            return mw_fail_to_hold(s->node, port, &row[port], error);
        is_empty &= i == width || !cells[i].size;
    }
    size_t marked = is_empty ? port_to_mark(s) : MW_NO_PORT;
    if (marked != MW_NO_PORT) {
        cells[placement->of_port[marked]] = quoted(s, mw_str_of(""));
    } else if (is_empty && mw_takes_spare_column(s->settings)) {
        cells[width] = mw_str_of(MW_FILLER);
        *needs_spare = true;
    }
    return MW_OK;
}

static mw_status lay_out(const speller *s, mw_source_table *table, mw_error *error)
{
    if (s->source)
        return mw_lay_out_table(s->arena, s->source, table, error);
    mw_csv_source plain = {.settings = *s->settings};
    MW_EACH (port, &mw_endpoint_of(s->node)->ports)
        MW_PUSH(s->arena, &plain.wants, {.heading = (*port)->column ?: (*port)->name});
    return mw_lay_out_table(s->arena, &plain, table, error);
}

static mw_status spell(mw_arena *scratch, mw_source_rows *rows, mw_buf *file, mw_error *error)
{
    speller s;
    mw_source_table table;
    start(&s, scratch, rows->source);
    MW_TRY(lay_out(&s, &table, error));
    size_t room = table.placement.columns.count + 1;
    mw_str *cells = MW_NEW_ARRAY(scratch, mw_str, room * rows->count);
    bool needs_spare = false;
    for (size_t i = 0; i < rows->count; i++)
        MW_TRY(spell_row(&s, &table.placement, rows->items[i], cells + i * room, &needs_spare, error));
    if (needs_spare)
        mw_add_spare_column(scratch, &table.placement);

    mw_buf_repeat(file, '\n', table.blank_lines);
    add_remarks(table.title_lines, file);
    for (uint64_t row = 0; row < table.header_rows; row++)
        MW_TRY(add_header_row(&s, &table, row, file, error));
    for (size_t i = 0; i < rows->count; i++)
        add_line(&s, cells + i * room, table.placement.columns.count, file);
    add_remarks(table.footer_lines, file);
    return mw_encode_file(s.settings->encoding, file, error);
}

const mw_source_file_type mw_csv_source_file = {
    .value_as_read = value_as_read, .row_as_read = row_as_read, .spell = spell};
