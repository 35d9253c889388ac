#include "engine/io/formats/delimited/likeness/sample.h"

#include "engine/base/utf8.h"
#include "engine/io/endpoint/endpoint.h"

/* After each broken line the rest is scanned again, so their number is bounded. */
enum { MOST_BROKEN_LINES = 100, EXCERPT_CHARACTERS = 50 };

mw_line mw_sample_record(mw_arena *arena, const mw_csv_record *record)
{
    mw_line line = {.text = record->text, .number = record->line, .count = MW_MIN(record->count, MW_MAX_COLUMNS + 1)};
    mw_sampled_cell *cells = MW_NEW_ARRAY(arena, mw_sampled_cell, line.count);
    for (size_t i = 0; i < line.count; i++) {
        const mw_cell *cell = &record->cells[i];
        mw_str text = mw_str_trim(i ? mw_cell_text(cell) : mw_utf8_skip_mark(mw_cell_text(cell)));
        if (mw_str_equal(text, mw_str_of("\x1a")))
            text.size = 0;
        cells[i] = (mw_sampled_cell){.text = text,
                                     .kind = mw_cell_kind_of(text),
                                     .is_quoted = cell->is_quoted,
                                     .follows_space = i && text.size && !cell->is_quoted && cell->data[0] == ' '};
        line.first = line.filled ? line.first : i;
        line.filled += text.size > 0;
        line.reach = text.size ? i + 1 : line.reach;
    }
    line.cells = cells;
    return line;
}

size_t mw_count_delimiters(const mw_dialect *dialect, mw_str text)
{
    mw_str delimiter = dialect->delimiter;
    size_t count = 0;
    for (const char *at = text.data, *end = at + text.size;
         (at = memmem(at, (size_t)(end - at), delimiter.data, delimiter.size)); at += delimiter.size)
        count++;
    return count;
}

/* A bit for each of the first cells that is a figure, and for each that is words, with no regard to quotes. */
static void find_kinds(mw_str line, mw_str delimiter, uint64_t *figures, uint64_t *words)
{
    for (uint64_t bit = 1; bit && line.data; bit <<= 1) {
        const char *end = memmem(line.data, line.size, delimiter.data, delimiter.size);
        mw_str cell = mw_str_trim((mw_str){line.data, end ? (size_t)(end - line.data) : line.size});
        mw_cell_kind kind = mw_cell_kind_of(cell);
        *figures |= (kind == MW_CELL_NUMBER || kind == MW_CELL_DATE) ? bit : 0;
        *words |= kind == MW_CELL_WORDS ? bit : 0;
        line =
            end ? (mw_str){end + delimiter.size, line.size - (size_t)(end - line.data) - delimiter.size} : (mw_str){0};
    }
}

/* Below its first line alone, as in the second line of an address. */
static bool has_space_after_delimiter(mw_str record, char delimiter)
{
    const char spaced[] = {delimiter, ' '};
    mw_str first = mw_take_line(&record);
    return memmem(record.data, record.size, spaced, sizeof spaced) &&
           !memmem(first.data, first.size, spaced, sizeof spaced);
}

/* Text is full of commas, so with those the lines must also agree on a column of figures. Two lines of two
 * words each may be chance with any delimiter. */
bool mw_quotes_hide_rows(const mw_dialect *dialect, mw_str record, size_t fields)
{
    size_t lines = 0;
    for (mw_str rest = record; rest.size; lines++)
        if (fields == 1 || mw_count_delimiters(dialect, mw_take_line(&rest)) + 1 != fields)
            return false;
    if (mw_dialect_is_csv_like(dialect) && has_space_after_delimiter(record, dialect->delimiter.data[0]))
        return false;
    uint64_t everywhere = UINT64_MAX, somewhere = 0, words = 0;
    for (mw_str rest = record; rest.size;) {
        uint64_t figures = 0;
        find_kinds(mw_take_line(&rest), dialect->delimiter, &figures, &words);
        everywhere &= figures;
        somewhere |= figures;
    }
    return everywhere || (!mw_dialect_is_csv_like(dialect) && !(somewhere & words) && lines + fields > 4);
}

static mw_line split_without_quotes(mw_arena *arena, mw_dialect dialect, mw_str text, uint64_t number)
{
    mw_splitter splitter = {0};
    mw_csv_record record;
    mw_error never;
    dialect.quote = dialect.escape = '\0';
    mw_splitter_load(&splitter, &dialect, text, true, number);
    mw_splitter_next(&splitter, arena, &record, &never);
    mw_line line = mw_sample_record(arena, &record);
    line.is_broken = true;
    mw_splitter_free(&splitter);
    return line;
}

mw_lines mw_sample_lines(mw_arena *arena, const mw_dialect *dialect, mw_str text, bool is_final, uint64_t number,
                         size_t most)
{
    mw_lines lines = {0};
    mw_splitter splitter = {0};
    mw_dialect plain = *dialect;
    plain.comment = (mw_str){0};
    mw_splitter_load(&splitter, &plain, text, is_final, number);
    bool follows_gap = false;
    for (size_t broken = 0; lines.count < most && broken < MOST_BROKEN_LINES;) {
        mw_str rest = {splitter.text.data + MW_MIN(splitter.at, splitter.text.size), 0};
        rest.size = (size_t)(text.data + text.size - rest.data);
        number = splitter.line;
        mw_csv_record record;
        mw_error ignored;
        mw_status status = mw_splitter_next(&splitter, arena, &record, &ignored);
        /* Where a sample stops within quotes, they may yet be closed, unless they hold nearly all of it. */
        bool is_unclosed = splitter.scan.is_in_quote && (is_final || rest.size > text.size / 2);
        if (status == MW_END && !(is_unclosed && rest.size))
            break;
        mw_line line;
        if (status == MW_OK) {
            line = mw_sample_record(arena, &record);
            line.hides_rows = record.spans_lines && mw_quotes_hide_rows(dialect, record.text, record.count);
        } else {
            line = split_without_quotes(arena, plain, mw_take_line(&rest), number);
            if (splitter.line != number + 1) {
                mw_splitter_load(&splitter, &plain, rest, is_final, number + 1);
                broken++;
            }
        }
        line.follows_gap = follows_gap;
        follows_gap = !line.filled;
        if (line.filled)
            MW_PUSH(arena, &lines, line);
    }
    mw_splitter_free(&splitter);
    return lines;
}

const char *mw_line_excerpt(mw_arena *arena, mw_str text)
{
    mw_str line = mw_take_line(&text), valid = {line.data, mw_utf8_valid_size(line)};
    mw_str shown = mw_utf8_prefix(valid, EXCERPT_CHARACTERS);
    mw_buf excerpt = {0};
    mw_utf8_add_printable(&excerpt, shown);
    if (shown.size < line.size || text.size)
        mw_buf_add_text(&excerpt, "...");
    return mw_buf_finish(&excerpt, arena);
}
