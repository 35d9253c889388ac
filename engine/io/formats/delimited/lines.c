#include "engine/io/formats/delimited/lines.h"

#include "engine/base/formula.h"
#include "engine/base/utf8.h"

bool mw_csv_needs_mark(const mw_csv_target *t, mw_str text)
{
    if (t->marking == MW_MARK_NOTHING || !text.size)
        return false;
    if (t->marking == MW_MARK_SIGNS && text.data[0] && strchr("=+-@\t\r", text.data[0]))
        return true;
    /* Written bare, a string's own quote is one that a spreadsheet takes off. */
    size_t quote = text.data[0] == '"' && t->quoter.dialect.quote != '"' && t->wrapper != '"';
    return text.size > quote && mw_may_start_formula(text.data[quote]) &&
           mw_looks_like_formula((mw_str){text.data + quote, text.size - quote});
}

static __attribute__((cold)) mw_status refuse(const char *reason, const char *property, const char *remedy,
                                              mw_error *error)
{
    return mw_row_error_with(error, &(mw_fault){.code = MW_UNWRITABLE, .property = property},
                             "the value %s, and could not be read back; %s", reason, remedy);
}

static mw_status add_wrapped(const mw_csv_target *t, mw_csv_lines *l, mw_str text, bool is_verbatim, mw_error *error)
{
    if (!is_verbatim && text.size && memchr(text.data, t->wrapper, text.size))
        return refuse("holds the quote", "quoting", "set quoting=\"strings\", which doubles it", error);
    mw_buf_add_byte(&l->out, t->wrapper);
    mw_buf_add_str(&l->out, text);
    mw_buf_add_byte(&l->out, t->wrapper);
    return MW_OK;
}

static mw_status add_text(const mw_csv_target *t, mw_csv_lines *l, mw_str text, const mw_csv_column *from,
                          mw_error *error)
{
    bool is_quoted = from->is_always_quoted;
    if (from->is_string && MW_UNLIKELY(mw_csv_needs_mark(t, text))) {
        l->field.size = 0;
        mw_buf_add_byte(&l->field, MW_TEXT_MARK);
        mw_buf_add_str(&l->field, text);
        text = mw_buf_str(&l->field);
        l->has_marks = true;
    }
    const mw_dialect *dialect = &t->quoter.dialect;
    bool is_special = !is_quoted && !from->is_verbatim && mw_needs_quoting(&t->quoter, text);
    bool reads_as_null = mw_str_equal(text, t->settings.null);
    /* A reader takes these bytes off the start of a file, where any row may come to stand. */
    bool reads_as_mark = !t->settings.has_header && mw_utf8_skip_mark(text).size != text.size;
    if (MW_LIKELY(!is_special && !reads_as_null && !reads_as_mark && !is_quoted))
        mw_buf_add_str(&l->out, text);
    else if (reads_as_null && text.size && t->is_quoted_throughout)
        return refuse("is the text that stands for NULL", "null", "set another null, or quoting=\"needed\"", error);
    else if (t->wrapper && is_quoted)
        return add_wrapped(t, l, text, from->is_verbatim, error);
    else if (dialect->quote || (dialect->escape && is_special && !reads_as_mark))
        mw_add_quoted(&t->quoter, text, &l->out);
    else if (!text.size)
        return refuse("is an empty string", "quoting", "let the target quote, or set null or empty-strings=\"null\"",
                      error);
    else
        return refuse(reads_as_null   ? "is the text that stands for NULL"
                      : reads_as_mark ? "starts with a byte-order mark"
                                      : "holds the delimiter or a line break",
                      "quoting", "let the target quote, or set escape or another delimiter", error);
    return MW_OK;
}

static inline bool is_written_as_null(const mw_csv_target *t, const mw_value *value)
{
    return mw_is_null(value) || (value->type == MW_STRING && !value->text.size && t->settings.empty_is_null);
}

mw_value mw_csv_as_written(mw_arena *arena, const mw_endpoint *endpoint, size_t column, mw_value value)
{
    (void)column;
    if (is_written_as_null(endpoint->data, &value))
        return mw_null();
    if (value.type != MW_STRING || !mw_csv_needs_mark(endpoint->data, value.text))
        return value;
    char *marked = mw_alloc(arena, value.text.size + 1);
    marked[0] = MW_TEXT_MARK;
    memcpy(marked + 1, value.text.data, value.text.size);
    return mw_string((mw_str){marked, value.text.size + 1});
}

static __attribute__((noinline)) mw_status add_value(const mw_csv_target *t, mw_csv_lines *l, const mw_csv_column *from,
                                                     const mw_row *row, mw_error *error)
{
    const mw_value *value = &row->values[from->slot];
    mw_str text = value->text;
    if (is_written_as_null(t, value)) {
        mw_buf_add_str(&l->out, t->settings.null);
        return MW_OK;
    }
    if (!from->is_string && from->takes_spelling && row->spelling && row->spelling[from->slot].size) {
        text = row->spelling[from->slot];
        if (from->is_safe) {
            mw_buf_add_str(&l->out, text);
            return MW_OK;
        }
    } else if (from->is_safe) {
        mw_field_write(from->field, value, &l->out);
        return MW_OK;
    } else if (!from->is_string) {
        l->field.size = 0;
        mw_field_write(from->field, value, &l->field);
        text = mw_buf_str(&l->field);
    }
    mw_status status = add_text(t, l, text, from, error);
    if (MW_UNLIKELY(status != MW_OK))
        mw_error_prefix(error, "%s", from->heading);
    return status;
}

/* The first of the columns that together are the source's whole record, or NULL. */
static __attribute__((noinline)) const mw_csv_column *find_record(const mw_csv_target *t, const mw_row *row)
{
    const mw_slots *slots = row->verbatim;
    if (t->quoter.dialect.delimiter.data[0] != row->delimiter)
        return NULL;
    for (size_t first = 0; first + slots->count <= t->column_count; first++) {
        const mw_csv_column *from = t->columns + first;
        size_t same = 0;
        while (same < slots->count && from[same].slot == slots->items[same] && from[same].copies_spelling)
            same++;
        if (same == slots->count)
            return from;
    }
    return NULL;
}

/* Copies a field at a fixed size where it can, which is faster; what follows overwrites the rest. */
static inline char *put_spelling(char *at, mw_str spelling)
{
    if (MW_LIKELY(spelling.size <= MW_SPELLING_SLACK))
        memcpy(at, spelling.data, MW_SPELLING_SLACK);
    else
        memcpy(at, spelling.data, spelling.size);
    return at + spelling.size;
}

/* For a target that `is_standard_csv`. Each field is followed by the delimiter, and the last is taken off again. */
static inline mw_status add_standard_fields(const mw_csv_target *t, mw_csv_lines *l, const mw_row *row, mw_error *error)
{
    const char delimiter = t->quoter.dialect.delimiter.data[0];
    const mw_str *spellings = delimiter == ',' || delimiter == row->delimiter ? row->spelling : NULL;
    if (MW_UNLIKELY(row->verbatim != l->verbatim) && row->verbatim) {
        l->verbatim = row->verbatim;
        l->record_column = find_record(t, row);
        bool is_whole = l->record_column && row->verbatim->count == t->column_count && t->line_end.size == 1;
        l->copied_whole = is_whole ? row->verbatim : NULL;
    }
    const mw_csv_column *record_column = row->verbatim ? l->record_column : NULL;
    mw_buf *out = &l->out;
    for (const mw_csv_column *from = t->columns, *end = from + t->column_count; from != end; from++) {
        const mw_value *value = &row->values[from->slot];
        char *at;
        if (from == record_column) {
            at = mempcpy(mw_buf_reserve(out, row->record.size), row->record.data, row->record.size);
            from += row->verbatim->count - 1;
        } else if (spellings && spellings[from->slot].size && from->copies_spelling) {
            mw_str spelling = spellings[from->slot];
            at = put_spelling(mw_buf_reserve(out, spelling.size + MW_SPELLING_SLACK), spelling);
        } else if (value->type != MW_STRING || !from->copies_spelling || !from->is_string ||
                   !(at = mw_put_unquoted(mw_buf_reserve(out, value->text.size), &t->quoter, value->text))) {
            if (from->is_safe)
                mw_field_write(from->field, value, out);
            else
                MW_TRY(add_value(t, l, from, row, error));
            at = mw_buf_reserve(out, 1);
        }
        *at = delimiter;
        out->size = (size_t)(at + 1 - out->data);
    }
    out->size--;
    return MW_OK;
}

static inline void add_separator(mw_buf *out, mw_str text)
{
    if (MW_LIKELY(text.size == 1))
        mw_buf_add_byte(out, text.data[0]);
    else
        mw_buf_add_str(out, text);
}

static __attribute__((noinline)) mw_status add_any_fields(const mw_csv_target *t, mw_csv_lines *l, const mw_row *row,
                                                          mw_error *error)
{
    for (const mw_csv_column *from = t->columns, *end = from + t->column_count; from != end; from++) {
        if (from != t->columns)
            add_separator(&l->out, t->quoter.dialect.delimiter);
        MW_TRY(add_value(t, l, from, row, error));
    }
    return MW_OK;
}

/* Quick: false when no string can need quotes or a mark that its spelling in the source lacks. */
static inline bool may_have_odd_string(const mw_csv_target *t, const mw_value *values)
{
    const uint32_t *slots = t->strings.items;
    for (size_t left = t->strings.count; left; left--) {
        const mw_value *value = &values[slots[left - 1]];
        if (!mw_is_null(value) && MW_UNLIKELY(!value->text.size || t->needs_look[(unsigned char)value->text.data[0]]))
            return true;
    }
    return false;
}

static __attribute__((noinline)) bool has_odd_string(const mw_csv_target *t, const mw_value *values)
{
    MW_EACH (slot, &t->strings) {
        mw_str text = values[*slot].text;
        if (!mw_is_null(&values[*slot]) &&
            (!text.size || mw_csv_needs_mark(t, text) || mw_utf8_skip_mark(text).size < text.size))
            return true;
    }
    return false;
}

size_t mw_csv_blank_column(const mw_csv_target *t)
{
    size_t at = 0;
    while (at < t->column_count && t->columns[at].is_string && !t->settings.empty_is_null && !t->settings.null.size)
        at++;
    return at;
}

static __attribute__((noinline)) mw_status respell_blank(const mw_csv_target *t, mw_csv_lines *l, size_t start,
                                                         mw_error *error)
{
    const mw_dialect *dialect = &t->quoter.dialect;
    size_t quoted = mw_csv_blank_column(t);
    char quote = dialect->quote ? dialect->quote : t->wrapper;
    if (quoted == t->column_count || !quote)
        return mw_row_error_with(error, &(mw_fault){.code = MW_UNWRITABLE, .property = "null", .suggestions = {"\\N"}},
                                 "every field is empty, and a reader would skip such a line; set null=\"\\N\", or "
                                 "null-rows=\"keep\" to write it all the same");
    l->out.size = start;
    for (size_t i = 0; i < t->column_count; i++) {
        if (i)
            mw_buf_add_str(&l->out, dialect->delimiter);
        mw_buf_repeat(&l->out, quote, i == quoted ? 2 : 0);
    }
    return MW_OK;
}

static __attribute__((noinline)) mw_status spell_row(const mw_csv_target *t, mw_csv_lines *l, const mw_row *row,
                                                     mw_error *error)
{
    size_t start = l->out.size;
    bool is_standard_csv = t->is_standard_csv && t->column_count &&
                           !(may_have_odd_string(t, row->values) && has_odd_string(t, row->values));
    mw_status status = is_standard_csv ? add_standard_fields(t, l, row, error) : add_any_fields(t, l, row, error);
    if (MW_UNLIKELY(l->out.size - start == (t->column_count - 1) * t->quoter.dialect.delimiter.size) &&
        status == MW_OK && !t->settings.keeps_null_rows)
        status = respell_blank(t, l, start, error);
    if (MW_LIKELY(status == MW_OK))
        add_separator(&l->out, t->line_end);
    else
        l->out.size = start;
    return status;
}

mw_status mw_csv_add_row(const mw_csv_target *t, mw_csv_lines *l, const mw_row *row, mw_error *error)
{
    mw_buf *out = &l->out;
    mw_str record = row->record;
    l->has_marks = false;
    if (!row->verbatim || row->verbatim != l->copied_whole || out->capacity - out->size <= record.size + 1 ||
        may_have_odd_string(t, row->values))
        return spell_row(t, l, row, error);
    char *at = out->data + out->size;
    out->size += record.size + 1;
    at[record.size] = t->line_end.data[0];
    memcpy(at, record.data, record.size);
    return MW_OK;
}

mw_status mw_csv_add_header(const mw_csv_target *t, mw_csv_lines *l, mw_error *error)
{
    const mw_csv_column as_heading = {.is_string = true, .is_always_quoted = t->quotes_strings && !t->has_hash_header};
    if (t->has_hash_header)
        mw_buf_add_byte(&l->out, '#');
    for (size_t i = 0; i < t->column_count; i++) {
        if (i)
            mw_buf_add_str(&l->out, t->quoter.dialect.delimiter);
        bool is_blank = !t->columns[i].heading[0] && !as_heading.is_always_quoted && t->column_count > 1;
        if (!is_blank && add_text(t, l, mw_str_of(t->columns[i].heading), &as_heading, error) != MW_OK)
            return mw_fail_with(error, &error->fault, "heading \"%s\": %s", t->columns[i].heading, error->text);
    }
    mw_buf_add_str(&l->out, t->line_end);
    return MW_OK;
}

void mw_csv_lines_free(mw_csv_lines *l)
{
    mw_buf_free(&l->out);
    mw_buf_free(&l->field);
}
