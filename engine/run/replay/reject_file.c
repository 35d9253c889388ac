#include "engine/run/replay/reject_file.h"

#include "engine/base/formula.h"
#include "engine/base/name.h"
#include "engine/base/utf8.h"

#include <csv.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

enum { CHUNK_SIZE = 64 << 10, MOST_COLUMNS = 256, LONGEST_CELL = 1 << 30 };

static const char *const headings[MW_REJECT_COLUMNS] = {
    [MW_REJECT_NODE] = "transformation", [MW_REJECT_LINE] = "source line",
    [MW_REJECT_REASON] = "reason",       [MW_REJECT_ROW] = "row",
    [MW_REJECT_PORT] = "port",           [MW_REJECT_CODE] = "code",
    [MW_REJECT_VALUES] = "values",       [MW_REJECT_NOTE] = "replay",
};

static bool needs_quotes(mw_str text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == ',' || text.data[i] == '"' || text.data[i] == '\n' || text.data[i] == '\r')
            return true;
    return false;
}

static void add_field(mw_buf *out, mw_str text, bool is_quoted, bool is_marked)
{
    if (is_quoted)
        mw_buf_add_byte(out, '"');
    if (is_marked)
        mw_buf_add_byte(out, MW_TEXT_MARK);
    if (!is_quoted) {
        mw_buf_add_str(out, text);
        return;
    }
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '"')
            mw_buf_add_byte(out, '"');
        mw_buf_add_byte(out, text.data[i]);
    }
    mw_buf_add_byte(out, '"');
}

void mw_csv_write_cell(mw_buf *out, mw_str text)
{
    add_field(out, text, needs_quotes(text), false);
}

/* A spreadsheet may split a line at a semicolon or a tab too, unless that is within quotes. */
static bool may_split_into_formula(mw_str text)
{
    bool is_at_start = false;
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.data[i];
        if (is_at_start && byte != ' ' && mw_may_start_formula(byte))
            return true;
        is_at_start = byte == ';' || byte == '\t' || (is_at_start && byte == ' ');
    }
    return false;
}

void mw_reject_heading_write(mw_buf *out)
{
    for (size_t i = 0; i < MW_REJECT_COLUMNS; i++)
        mw_buf_printf(out, "%s%c", headings[i], i + 1 < MW_REJECT_COLUMNS ? ',' : '\n');
}

/* People open the reject file in spreadsheets, and it holds whatever a source was sent. */
void mw_reject_line_write(mw_buf *out, const mw_reject_line *line)
{
    for (size_t i = 0; i < MW_REJECT_COLUMNS; i++) {
        mw_str text = line->cells[i];
        add_field(out, text, needs_quotes(text) || may_split_into_formula(text), mw_looks_like_formula(text));
        mw_buf_add_byte(out, i + 1 < MW_REJECT_COLUMNS ? ',' : '\n');
    }
}

typedef struct reader {
    const char *name;
    mw_reject_visitor *visit;
    void *context;
    mw_error *error;
    mw_status status;
    mw_arena arena; /* for one line */
    mw_reject_line line;
    mw_reject_column columns[MOST_COLUMNS]; /* by field; MW_REJECT_COLUMNS for one that a user added */
    size_t field, width, needed;            /* `width` is 0 until the heading has been read */
    bool has_text, is_too_wide;
} reader;

static mw_reject_column column_headed(mw_str text)
{
    mw_reject_column column = 0;
    while (column < MW_REJECT_COLUMNS && !mw_name_equal_str(mw_str_trim(text), mw_str_of(headings[column])))
        column++;
    return column;
}

static void take_field(void *bytes, size_t size, void *context)
{
    reader *self = context;
    mw_str text = {bytes ?: "", size};
    size_t field = self->field++;
    self->has_text |= mw_str_trim(text).size > 0;
    if (field >= (self->width ?: MOST_COLUMNS)) {
        self->is_too_wide |= size > 0;
        return;
    }
    if (!self->width && (self->columns[field] = column_headed(text)) < MW_REJECT_COLUMNS)
        self->needed = field + 1;
    if (self->columns[field] < MW_REJECT_COLUMNS)
        self->line.cells[self->columns[field]] = (mw_str){mw_str_copy(&self->arena, text), size};
    else
        self->line.has_other_cells |= size > 0;
}

static mw_status refuse_heading(const reader *self)
{
    return mw_fail(self->error, "%s is not a reject file in UTF-8, which starts with the line " MW_REJECTS_HEADING,
                   self->name);
}

static mw_status use_line(reader *self)
{
    if (!self->width) {
        self->width = MW_MIN(self->field, (size_t)MOST_COLUMNS);
        return self->line.cells[MW_REJECT_NODE].size && self->line.cells[MW_REJECT_ROW].size ? MW_OK
                                                                                             : refuse_heading(self);
    }
    if (self->is_too_wide || self->field < self->needed)
        return mw_fail(self->error,
                       "%s, row %" PRIu64 ": it has %zu cells, but the heading has %zu; a cell with a comma or a line "
                       "break needs quotes",
                       self->name, self->line.number, self->field, self->width);
    for (size_t i = 0; i < MW_REJECT_COLUMNS; i++)
        self->line.cells[i].data = self->line.cells[i].data ?: "";
    return self->visit(self->context, &self->line, self->error);
}

static void end_line(int ending, void *context)
{
    (void)ending;
    reader *self = context;
    if (self->status == MW_OK && self->has_text)
        self->status = use_line(self);
    self->line = (mw_reject_line){.number = self->line.number + (self->status == MW_OK)};
    self->field = 0;
    self->has_text = self->is_too_wide = false;
    mw_arena_rewind(&self->arena, (mw_arena_mark){0});
}

static int is_never_a_space(unsigned char byte)
{
    (void)byte;
    return 0;
}

/* A spreadsheet saves with the delimiter of its language. */
static unsigned char delimiter_of(mw_str start)
{
    for (size_t i = 0; i < start.size; i++)
        if (start.data[i] && strchr(",;\t|", start.data[i]))
            return (unsigned char)start.data[i];
    return ',';
}

static mw_status refuse_quotes(const reader *self)
{
    if (!self->width)
        return refuse_heading(self);
    return mw_fail(self->error,
                   "%s, row %" PRIu64
                   ": its quotes do not pair; a cell that holds \" is in quotes, with each \" doubled",
                   self->name, self->line.number);
}

static mw_status parse(reader *self, struct csv_parser *parser, int fd)
{
    char bytes[CHUNK_SIZE];
    for (off_t offset = 0; self->status == MW_OK;) {
        ssize_t size = pread(fd, bytes, sizeof bytes, offset);
        if (size < 0)
            return mw_fail_errno(self->error, "cannot read %s", self->name);
        mw_str text = {bytes, (size_t)size};
        if (!offset) {
            text = mw_utf8_skip_mark(text);
            csv_set_delim(parser, delimiter_of(text));
        }
        bool is_sound = size ? csv_parse(parser, text.data, text.size, take_field, end_line, self) == text.size
                             : csv_fini(parser, take_field, end_line, self) == 0;
        if (self->status == MW_OK && (!is_sound || csv_get_buffer_size(parser) > LONGEST_CELL))
            return refuse_quotes(self);
        if (!size)
            break;
        offset += size;
    }
    return self->status == MW_END ? MW_OK : self->status;
}

mw_status mw_reject_file_read(int fd, const char *name, mw_reject_visitor *visit, void *context, mw_error *error)
{
    reader self = {.name = name, .visit = visit, .context = context, .error = error, .line.number = 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_space_func(&parser, is_never_a_space);
    csv_set_blk_size(&parser, CHUNK_SIZE);
    mw_status status = parse(&self, &parser, fd);
    csv_free(&parser);
    mw_arena_free(&self.arena);
    return status;
}

mw_status mw_reject_file_read_path(const char *path, mw_reject_visitor *visit, void *context, mw_error *error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return mw_fail_errno(error, "cannot read %s", path);
    mw_status status = mw_reject_file_read(fd, path, visit, context, error);
    close(fd);
    return status;
}
