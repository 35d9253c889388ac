/* The header is the first line that holds the ports' names. */
#include "engine/io/delimited/layout.h"

#include "engine/base/name.h"
#include "engine/base/utf8.h"
#include "engine/io/delimited/guess.h"
#include "engine/io/delimited/quoting.h"
#include "engine/io/encoding.h"

#include <inttypes.h>

enum {
    SEARCHED_LINES = 1000,
    FIRST_WINDOW = 512,
    LONGEST_HEADER = 4 << 20,
    GUESS_BYTES = 64 << 10,
    SHOWN_HEADINGS = 8
};

/* One line, split by one delimiter. */
typedef struct candidate {
    mw_csv_layout layout;
    uint64_t line;
    size_t size;  /* in bytes, with its line break */
    size_t found; /* of the wants */
    bool is_blank;
} candidate;

typedef struct search {
    mw_csv_file *file;
    const mw_csv_settings *settings;
    const mw_csv_wants *wants;
    mw_op *op;
    mw_arena *arena;
    mw_error *error;
    mw_splitter splitter;
    mw_error trouble; /* the first reason why a line could not be read */
    bool is_misencoded;
} search;

/* The record that starts here. MW_ROW_ERROR when it is malformed or too long. */
static mw_status peek_record(search *s, const mw_dialect *dialect, mw_csv_record *record, mw_error *why)
{
    for (size_t window = FIRST_WINDOW;;) {
        mw_str ahead = mw_csv_file_ahead(s->file), text = {ahead.data, MW_MIN(ahead.size, window)};
        bool is_final = s->file->has_ended && text.size == ahead.size;
        mw_splitter_load(&s->splitter, dialect, text, is_final, s->file->line);
        if (s->splitter.scan.size)
            return mw_splitter_next(&s->splitter, s->arena, record, why) == MW_OK ? MW_OK : MW_ROW_ERROR;
        if (is_final)
            return text.size ? mw_row_error(why, "the quote that opens on this line is never closed") : MW_END;
        if (text.size >= LONGEST_HEADER)
            return mw_row_error(why, "the header is longer than the limit of %d MB", LONGEST_HEADER >> 20);
        if (text.size == window)
            window *= 2;
        else
            MW_TRY(mw_csv_file_peek(s->file, s->op, ahead.size + 1, s->error));
    }
}

/* Files that are not text, for which advice on encodings would mislead. */
static const struct {
    const char *start, *advice;
} other_files[] = {
    {"PK\x03\x04", "a workbook or a zip archive; save the sheet as CSV, or unpack it"},
    {"\xD0\xCF\x11\xE0", "a workbook; save the sheet as CSV"},
    {"PAR1\x15", "a Parquet file; export it as CSV"},
    {"SQLite format 3", "a database; give the source connection=\"sqlite:FILE\" and a table in place of a file"},
};

static mw_status check_header(search *s, const mw_csv_record *record, mw_error *why)
{
    for (size_t i = 0; i < MW_COUNT(other_files); i++) {
        mw_str start = mw_str_of(other_files[i].start);
        if (record->text.size > start.size && memcmp(record->text.data, start.data, start.size) == 0)
            return mw_row_error(why, "this is %s", other_files[i].advice);
    }
    size_t valid = strnlen(record->text.data, mw_utf8_valid_size(record->text));
    if (valid < record->text.size && s->settings->has_header) {
        mw_fail_encoding(why, s->settings->encoding, record->text.data[valid]);
        s->is_misencoded |= !s->trouble.text[0];
        return MW_ROW_ERROR;
    }
    if (record->count > MW_MAX_COLUMNS)
        return mw_row_error(why, "the file has %zu columns, more than the limit of %d", record->count, MW_MAX_COLUMNS);
    return MW_OK;
}

static bool is_needlessly_quoted(const mw_dialect *dialect, const mw_cell *cell)
{
    mw_quoter quoter;
    mw_quoter_init(&quoter, dialect);
    mw_str text = mw_cell_text(cell);
    return cell->is_quoted && mw_utf8_skip_mark(text).size == text.size && text.size &&
           !mw_needs_quoting(&quoter, text);
}

/* Leaves the candidate's width 0 when the line is blank or cannot be read. */
static mw_status try_delimiter(search *s, mw_str delimiter, candidate *tried)
{
    *tried = (candidate){.layout = {.dialect = s->settings->dialect, .has_header = true, .quotes_headings = true},
                         .line = s->file->line};
    mw_csv_layout *layout = &tried->layout;
    layout->dialect.delimiter = delimiter;
    mw_csv_record record = {0};
    mw_error why;
    mw_status status = peek_record(s, &layout->dialect, &record, &why);
    if (status == MW_OK)
        status = check_header(s, &record, &why);
    if (status == MW_ROW_ERROR && !s->trouble.text[0])
        mw_fail(&s->trouble, "%s:%" PRIu64 ": %s", s->file->name, tried->line, why.text);
    tried->is_blank = status == MW_OK && record.is_empty;
    if (status != MW_OK || tried->is_blank)
        return status == MW_ROW_ERROR ? MW_OK : status;
    tried->size = s->splitter.at;
    tried->is_blank = s->settings->has_header || record.count == 1;
    for (size_t i = 0; i < record.count; i++) {
        MW_PUSH(s->arena, &layout->headings, mw_heading_tidy(s->arena, mw_cell_text(&record.cells[i])));
        layout->quotes_headings &= record.cells[i].is_quoted;
        layout->quotes_by_habit = layout->quotes_by_habit || is_needlessly_quoted(&layout->dialect, &record.cells[i]);
        tried->is_blank &= !layout->headings.items[i][0];
    }
    if (tried->is_blank)
        return MW_OK;
    layout->width = record.count;
    layout->columns = mw_headings_bind(s->arena, &layout->headings, s->wants);
    for (size_t i = 0; i < s->wants->count; i++)
        tried->found += layout->columns[i] != MW_NO_COLUMN;
    return MW_OK;
}

/* A line of semicolons is blank, though to a comma it is one field. */
static bool is_better(const candidate *tried, const candidate *best, const search *s)
{
    size_t of_header = s->settings->has_header && s->wants->count ? s->wants->count : SIZE_MAX;
    if (tried->is_blank != best->is_blank)
        return tried->is_blank ? best->found != of_header : tried->found == of_header;
    return tried->found != best->found ? tried->found > best->found : tried->layout.width > best->layout.width;
}

/* The best reading of the line that starts here. MW_END at the end of the file. */
static mw_status try_line(search *s, mw_str delimiter, candidate *best)
{
    if (delimiter.size)
        return try_delimiter(s, delimiter, best);
    *best = (candidate){0};
    for (const char *each = MW_USUAL_DELIMITERS; *each; each++) {
        candidate tried;
        MW_TRY(try_delimiter(s, (mw_str){each, 1}, &tried));
        if (is_better(&tried, best, s))
            *best = tried;
    }
    return MW_OK;
}

static const char *list_headings(mw_arena *arena, const mw_strings *headings)
{
    enum { SHOWN_CHARACTERS = 60 };
    mw_buf list = {0};
    for (size_t i = 0; i < MW_MIN(headings->count, SHOWN_HEADINGS); i++) {
        mw_str shown = mw_utf8_prefix(mw_str_of(headings->items[i]), SHOWN_CHARACTERS);
        mw_buf_printf(&list, "%s\"%.*s\"", i ? ", " : "", MW_STR_ARG(shown));
    }
    if (headings->count > SHOWN_HEADINGS)
        mw_buf_printf(&list, " and %zu more", headings->count - SHOWN_HEADINGS);
    return mw_buf_finish(&list, arena);
}

static mw_status refuse_missing(search *s, const candidate *closest)
{
    const mw_csv_layout *layout = &closest->layout;
    if (s->trouble.text[0] && (!closest->found || (s->is_misencoded && closest->found * 2 <= s->wants->count)))
        return mw_fail(s->error, "%s", s->trouble.text);
    if (!layout->width)
        return mw_fail(s->error, "%s is empty, but a header was expected", s->file->name);
    const mw_csv_want *want = s->wants->items;
    bool *is_read = MW_NEW_ARRAY(s->arena, bool, layout->width);
    for (size_t i = s->wants->count; i--;) {
        if (layout->columns[i] >= 0)
            is_read[layout->columns[i]] = true;
        want = layout->columns[i] == MW_NO_COLUMN ? &s->wants->items[i] : want;
    }
    mw_nearest nearest = {.wanted = want->heading};
    for (size_t i = 0; i < layout->width; i++)
        if (!is_read[i])
            mw_nearest_offer(&nearest, layout->headings.items[i]);
    if (want->position)
        mw_fail(s->error, "there is no column %zu, as the header has %zu", want->position, layout->width);
    else if (nearest.best)
        mw_fail(s->error, "no column named \"%s\"%s", want->heading, mw_nearest_phrase(s->arena, &nearest));
    else
        mw_fail(s->error, "no column named \"%s\" among %s; set %s", want->heading,
                list_headings(s->arena, &layout->headings),
                closest->found ? "the port's column" : "the port's column, or the source's delimiter, skip or header");
    mw_error_prefix(s->error, "%s:%" PRIu64, s->file->name, closest->line);
    return MW_FAILED;
}

static mw_status accept(search *s, const candidate *header, mw_csv_layout *layout)
{
    for (size_t i = 0; i < s->wants->count; i++)
        if (header->layout.columns[i] == MW_SEVERAL_COLUMNS)
            return mw_fail(s->error, "%s:%" PRIu64 ": several columns are named \"%s\"; set the port's position",
                           s->file->name, header->line, s->wants->items[i].heading);
    *layout = header->layout;
    layout->skipped = header->line - 1;
    /* One column shows no delimiter, but decimal commas rule out the comma. */
    if (layout->width == 1 && !s->settings->dialect.delimiter.size && s->settings->has_decimal_comma)
        layout->dialect.delimiter = mw_str_of(";");
    mw_csv_file_pass(s->file, header->size);
    return MW_OK;
}

/* When it `is_here`, only blank lines may come first. */
static mw_status find_header(search *s, mw_str delimiter, bool is_here, mw_csv_layout *layout)
{
    candidate closest = {0};
    for (unsigned lines = 0; lines < SEARCHED_LINES; lines++) {
        mw_arena_mark mark = mw_arena_here(s->arena);
        candidate tried;
        mw_status status = try_line(s, delimiter, &tried);
        if (status == MW_END)
            break;
        MW_TRY(status);
        if (tried.layout.width && tried.found == s->wants->count)
            return accept(s, &tried, layout);
        if (s->settings->stands_for_query && !lines && tried.layout.width == s->wants->count) {
            int32_t *columns = MW_NEW_ARRAY(s->arena, int32_t, s->wants->count);
            for (size_t i = 0; i < s->wants->count; i++)
                columns[i] = (int32_t)i;
            tried.layout.columns = columns;
            return accept(s, &tried, layout);
        }
        if (tried.found > closest.found ||
            (closest.layout.width <= 1 && !closest.found && tried.layout.width > closest.layout.width))
            closest = tried;
        else
            mw_arena_rewind(s->arena, mark);
        if (is_here && !tried.is_blank)
            break;
        MW_TRY(mw_csv_file_pass_line(s->file, s->op, s->error));
    }
    return refuse_missing(s, &closest);
}

/* The rows are as wide as the ports. With no delimiter given, the first row shows which makes them so. */
static mw_status bind_by_position(search *s, mw_str delimiter, mw_csv_layout *layout)
{
    int32_t *columns = MW_NEW_ARRAY(s->arena, int32_t, s->wants->count);
    *layout = (mw_csv_layout){.dialect = s->settings->dialect, .columns = columns};
    for (size_t i = 0; i < s->wants->count; i++) {
        columns[i] = (int32_t)s->wants->items[i].position - 1;
        layout->width = MW_MAX(layout->width, s->wants->items[i].position);
    }
    mw_status status = MW_OK;
    candidate first = {0};
    bool must_look = !layout->width || (!delimiter.size && layout->width > 1);
    while (status == MW_OK && must_look) {
        status = try_line(s, delimiter, &first);
        if (status != MW_OK || !first.is_blank)
            break;
        status = mw_csv_file_pass_line(s->file, s->op, s->error);
    }
    layout->width = layout->width ? layout->width : first.layout.width;
    if (!delimiter.size)
        delimiter = first.layout.width && layout->width > 1 ? first.layout.dialect.delimiter : mw_str_of(",");
    layout->dialect.delimiter = delimiter;
    layout->skipped = s->file->line - 1;
    if (!layout->width)
        return s->trouble.text[0] ? mw_fail(s->error, "%s", s->trouble.text)
                                  : mw_fail(s->error, "%s is empty", s->file->name);
    return status == MW_END ? MW_OK : status;
}

static mw_status guess_layout(search *s, bool may_lack_header, mw_csv_layout *layout)
{
    mw_csv_guess guess = {0};
    for (size_t size = GUESS_BYTES; !guess.is_sure && size <= LONGEST_HEADER; size *= 2) {
        MW_TRY(mw_csv_file_peek(s->file, s->op, size, s->error));
        mw_str ahead = mw_csv_file_ahead(s->file);
        guess = mw_csv_guess_start(ahead, s->file->has_ended, &s->settings->dialect, s->settings->skip < 0);
    }
    mw_csv_file_pass(s->file, guess.offset);
    if (!s->settings->has_header || (may_lack_header && guess.lacks_header))
        return bind_by_position(s, guess.delimiter, layout);
    return find_header(s, guess.delimiter, true, layout);
}

static mw_status read_layout(search *s, bool may_lack_header, mw_csv_layout *layout)
{
    const mw_csv_settings *settings = s->settings;
    mw_status status = MW_OK;
    for (int64_t lines = settings->skip; lines > 0 && status == MW_OK; lines--)
        status = mw_csv_file_pass_line(s->file, s->op, s->error);
    if (status != MW_OK && status != MW_END)
        return status;
    if (!settings->has_header && s->wants->count)
        return bind_by_position(s, settings->dialect.delimiter, layout);
    MW_EACH (want, s->wants)
        if (!want->position)
            return find_header(s, settings->dialect.delimiter, settings->skip >= 0, layout);
    return guess_layout(s, may_lack_header, layout);
}

mw_status mw_csv_read_layout(mw_csv_file *file, const mw_csv_settings *settings, const mw_csv_wants *wants,
                             bool may_lack_header, mw_op *op, mw_arena *arena, mw_csv_layout *layout, mw_error *error)
{
    search s = {.file = file, .settings = settings, .wants = wants, .op = op, .arena = arena, .error = error};
    mw_status status = read_layout(&s, may_lack_header, layout);
    mw_splitter_free(&s.splitter);
    return status;
}

bool mw_csv_is_blank(const mw_csv_layout *layout, const mw_csv_record *record)
{
    if (record->is_empty || record->count > 1 || layout->width == 1)
        return record->is_empty;
    mw_str text = mw_str_trim(record->text);
    return !text.size || mw_str_equal(text, mw_str_of("\x1a"));
}

/* A writer that quotes only where it must can also make a line in which every field has quotes. */
static bool is_quoted_throughout(const mw_csv_layout *layout, const mw_csv_record *record, mw_str null)
{
    size_t count = MW_MIN(record->count, layout->width);
    bool is_habit = layout->quotes_by_habit;
    if (layout->has_header && !layout->quotes_headings)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!record->cells[i].is_quoted)
            return false;
    for (size_t i = 0; i < count && !is_habit; i++)
        is_habit = !mw_str_equal(mw_cell_text(&record->cells[i]), null) &&
                   is_needlessly_quoted(&layout->dialect, &record->cells[i]);
    return is_habit;
}

bool mw_csv_is_null_text(const mw_csv_layout *layout, const mw_csv_record *record, const mw_cell *cell, mw_str null)
{
    if (!mw_str_equal(mw_cell_text(cell), null))
        return false;
    return !cell->is_quoted || ((layout->has_header || !null.size) && is_quoted_throughout(layout, record, null));
}
