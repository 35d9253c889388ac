#include "engine/run/replay/note.h"

#include "engine/base/formula.h"
#include "engine/base/utf8.h"
#include "engine/run/replay/pairs.h"

#include <xxhash.h>

enum { VERSION = 1, SPREADSHEET_CELL = 32767 };

/* How the row starts, and what ends its lines. */
enum { IS_MARKED = 1, STARTS_WITH_MARK = 2, HAS_LF = 4, HAS_CRLF = 8 };

static uint64_t sum_of(mw_str text)
{
    return XXH3_64bits(text.data, text.size);
}

static bool starts_with_mark(mw_str text)
{
    return text.size && text.data[0] == MW_TEXT_MARK;
}

static unsigned shape_of(mw_str row)
{
    unsigned shape = mw_looks_like_formula(row) ? IS_MARKED : starts_with_mark(row) ? STARTS_WITH_MARK : 0;
    for (size_t i = 0; i < row.size; i++)
        if (row.data[i] == '\n')
            shape |= i && row.data[i - 1] == '\r' ? HAS_CRLF : HAS_LF;
    return shape;
}

/* The first text between single quotes, or nothing. */
static mw_str quoted_in(mw_str reason)
{
    const char *end = reason.data + reason.size, *first = memchr(reason.data, '\'', reason.size);
    const char *second = first ? memchr(first + 1, '\'', (size_t)(end - first - 1)) : NULL;
    return second ? (mw_str){first + 1, (size_t)(second - first - 1)} : (mw_str){0};
}

mw_str mw_value_at_fault(mw_str reason, mw_str row)
{
    mw_str value = quoted_in(reason);
    const char *found = value.size ? memmem(row.data, row.size, value.data, value.size) : NULL;
    bool is_alone = found && !memmem(found + 1, (size_t)(row.data + row.size - found - 1), value.data, value.size);
    return is_alone ? (mw_str){found, value.size} : (mw_str){0};
}

/* A reason quotes the value at fault, and stands before the row, so a search for that value finds it there first. */
static void note_quoted_value(mw_buf *out, mw_str reason, mw_str row)
{
    mw_str value = mw_value_at_fault(reason, row);
    if (!value.data)
        return;
    mw_pair_write_sum(out, "reason", (uint32_t)sum_of(reason));
    mw_pair_write_sum(out, "offset", (uint64_t)(value.data - row.data));
    mw_pair_write_sum(out, "size", value.size);
}

void mw_note_write(mw_buf *out, mw_replay_note *note, const mw_reject_line *line)
{
    mw_str row = line->cells[MW_REJECT_ROW];
    out->size = 0;
    mw_pair_write_sum(out, "v", VERSION);
    mw_pair_write_text(out, "at", note->at);
    mw_pair_write_sum(out, "reach", note->reach);
    mw_pair_write_sum(out, "line", note->line);
    mw_pair_write_sum(out, "flag", note->flag);
    mw_pair_write_sum(out, "form", note->form);
    mw_pair_write_text(out, "from", note->from);
    mw_pair_write_sum(out, "ports", note->ports);
    mw_pair_write_text(out, "file", note->file);
    mw_pair_write_text(out, "layout", note->layout);
    mw_pair_write_sum(out, "shape", shape_of(row));
    mw_pair_write_sum(out, "row", sum_of(row));
    mw_pair_write_sum(out, "values", note->has_values ? sum_of(line->cells[MW_REJECT_VALUES]) : 0);
    note_quoted_value(out, line->cells[MW_REJECT_REASON], row);
    note->id = sum_of(mw_buf_str(out));
    mw_pair_write_sum(out, "id", note->id);
}

static mw_str with_line_ends(mw_arena *arena, mw_str text, const char *line_end)
{
    mw_buf out = {0};
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == '\n')
            mw_buf_add_text(&out, line_end);
        else if (text.data[i] != '\r' || i + 1 == text.size || text.data[i + 1] != '\n')
            mw_buf_add_byte(&out, text.data[i]);
    size_t size = out.size;
    return (mw_str){mw_buf_finish(&out, arena), size};
}

/* An editor gives every line the same end, those inside a cell too. */
static mw_str restore_row(mw_arena *arena, mw_str row, uint64_t shape)
{
    mw_str rest = starts_with_mark(row) ? (mw_str){row.data + 1, row.size - 1} : row;
    if (shape & IS_MARKED || (!(shape & STARTS_WITH_MARK) && mw_looks_like_formula(rest)))
        row = rest;
    uint64_t ends = shape & (HAS_LF | HAS_CRLF);
    return ends == HAS_LF     ? with_line_ends(arena, row, "\n")
           : ends == HAS_CRLF ? with_line_ends(arena, row, "\r\n")
                              : row;
}

mw_str mw_splice(mw_arena *arena, mw_str text, mw_str part, mw_str replacement)
{
    mw_buf out = {0};
    mw_buf_add(&out, text.data, (size_t)(part.data - text.data));
    mw_buf_add_str(&out, replacement);
    mw_buf_add(&out, part.data + part.size, (size_t)(text.data + text.size - part.data) - part.size);
    size_t size = out.size;
    return (mw_str){mw_buf_finish(&out, arena), size};
}

/* The row with the value that its reason now quotes, if nothing else in the reason has changed. */
static mw_str take_mend_from_reason(mw_arena *arena, const mw_pairs *pairs, mw_str reason, mw_str row)
{
    uint64_t offset = mw_pairs_sum(pairs, "offset"), size = mw_pairs_sum(pairs, "size");
    mw_str typed = quoted_in(reason);
    if (!size || !typed.data || offset > row.size || size > row.size - offset)
        return row;
    mw_str old = {row.data + offset, size};
    bool is_same_reason = (uint32_t)sum_of(mw_splice(arena, reason, typed, old)) == mw_pairs_sum(pairs, "reason");
    return is_same_reason ? mw_splice(arena, row, old, typed) : row;
}

static mw_status check_mended(mw_str text, const char *column, mw_error *error)
{
    if (mw_utf8_valid_size(text) != text.size)
        return mw_fail(error, "its %s cell is no longer UTF-8; save the file as UTF-8", column);
    if (mw_utf8_length(text) == SPREADSHEET_CELL)
        return mw_fail(error, "its %s cell was cut at a spreadsheet's limit of %d characters; use a text editor",
                       column, SPREADSHEET_CELL);
    return MW_OK;
}

static mw_status find_mends(mw_arena *arena, const mw_pairs *pairs, mw_noted_line *noted, mw_error *error)
{
    mw_str *row = &noted->line.cells[MW_REJECT_ROW], values = noted->line.cells[MW_REJECT_VALUES];
    uint64_t shape = mw_pairs_sum(pairs, "shape"), sum = mw_pairs_sum(pairs, "row");
    *row = restore_row(arena, *row, shape);
    if (sum_of(*row) == sum)
        *row = take_mend_from_reason(arena, pairs, noted->line.cells[MW_REJECT_REASON], *row);
    noted->has_mended_row = sum_of(*row) != sum;
    noted->has_mended_values = noted->note.has_values && sum_of(values) != mw_pairs_sum(pairs, "values");
    uint64_t both = HAS_LF | HAS_CRLF, now = shape_of(*row) & both;
    if ((shape & both) == both && (now == HAS_LF || now == HAS_CRLF))
        return mw_fail(error,
                       "its row had both LF and CR LF, and saving has made them alike; use an editor that keeps them");
    MW_TRY(noted->has_mended_row ? check_mended(*row, "row", error) : MW_OK);
    return noted->has_mended_values ? check_mended(values, "values", error) : MW_OK;
}

mw_status mw_note_read(mw_arena *arena, const mw_reject_line *line, mw_noted_line *noted, mw_error *error)
{
    mw_str cell = mw_str_trim(line->cells[MW_REJECT_NOTE]);
    if (!cell.size)
        return mw_fail(error, "it has no replay cell, which says where a row did not arrive. An earlier release wrote "
                              "none, so mend such rows in the source, and run them from there");
    mw_pairs pairs;
    bool is_parsed = mw_pairs_parse(arena, cell, &pairs, error) == MW_OK;
    const char *last = memrchr(cell.data, ' ', cell.size);
    if (!is_parsed || !last || sum_of((mw_str){cell.data, (size_t)(last - cell.data)}) != mw_pairs_sum(&pairs, "id"))
        return mw_fail(error, "its replay cell has been changed; only the row and values cells may be");
    if (mw_pairs_sum(&pairs, "v") != VERSION)
        return mw_fail(error, "a later release wrote it");
    *noted = (mw_noted_line){.line = *line,
                             .note = {.at = mw_pairs_text(&pairs, "at"),
                                      .reach = mw_pairs_sum(&pairs, "reach"),
                                      .line = mw_pairs_sum(&pairs, "line"),
                                      .flag = (mw_row_flag)(mw_pairs_sum(&pairs, "flag") % MW_REJECT),
                                      .form = (mw_row_form)mw_pairs_sum(&pairs, "form"),
                                      .from = mw_pairs_text(&pairs, "from"),
                                      .ports = mw_pairs_sum(&pairs, "ports"),
                                      .file = mw_pairs_text(&pairs, "file"),
                                      .layout = mw_pairs_text(&pairs, "layout"),
                                      .has_values = mw_pairs_find(&pairs, "values") != NULL,
                                      .id = mw_pairs_sum(&pairs, "id")}};
    return find_mends(arena, &pairs, noted, error);
}
