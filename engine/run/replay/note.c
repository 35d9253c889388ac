#include "engine/run/replay/note.h"

#include "engine/base/formula.h"
#include "engine/base/utf8.h"
#include "engine/run/replay/pairs.h"

#include <xxhash.h>

enum { VERSION = 1, SPREADSHEET_CELL = 32767, LONGEST_ORIGINAL = 8 << 10 };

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

/* Its data is NULL unless the row has the value just once. */
static mw_str find_once(mw_str row, mw_str value)
{
    const char *found = value.size ? memmem(row.data, row.size, value.data, value.size) : NULL;
    bool is_alone = found && !memmem(found + 1, (size_t)(row.data + row.size - found - 1), value.data, value.size);
    return is_alone ? (mw_str){found, value.size} : (mw_str){0};
}

/* A reason quotes the value at fault, and stands before the row, so a search for that value finds it there first. */
static void note_quoted_value(mw_buf *out, mw_str reason, mw_str row)
{
    mw_str value = quoted_in(reason), in_row = find_once(row, value);
    mw_pair_write_sum(out, "reason", value.data ? (uint32_t)sum_of(reason) : 0);
    mw_pair_write_sum(out, "offset", in_row.data ? (uint64_t)(in_row.data - row.data) : 0);
    mw_pair_write_sum(out, "size", in_row.size);
}

/* In hexadecimal, so that replacing a value throughout the file leaves it alone. */
static void note_original(mw_buf *out, mw_str row)
{
    mw_buf spelling = {0};
    mw_pair pair = mw_pair_of_value("was", &(mw_value){.type = MW_BINARY, .text = row}, &spelling);
    mw_pair_write(out, &pair);
    mw_buf_free(&spelling);
}

void mw_note_write(mw_buf *out, mw_replay_note *note, const mw_reject_line *line)
{
    mw_str row = line->cells[MW_REJECT_ROW];
    out->size = 0;
    mw_pair_write_sum(out, "v", VERSION);
    mw_pair_write_text(out, "at", note->at);
    mw_pair_write_sum(out, "reach", note->reach);
    mw_pair_write_sum(out, "given", note->given);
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
    if (note->keeps_original && row.size <= LONGEST_ORIGINAL)
        note_original(out, row);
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

/* The text with another in place of `part`, which lies within it. */
static mw_str splice(mw_arena *arena, mw_str text, mw_str part, mw_str replacement)
{
    mw_buf out = {0};
    mw_buf_add(&out, text.data, (size_t)(part.data - text.data));
    mw_buf_add_str(&out, replacement);
    mw_buf_add(&out, part.data + part.size, (size_t)(text.data + text.size - part.data) - part.size);
    size_t size = out.size;
    return (mw_str){mw_buf_finish(&out, arena), size};
}

/* The only one of the values with this text, or else the one that the port cell names. */
static mw_pair *find_quoted_pair(const mw_pairs *values, const mw_reject_line *line, mw_str text)
{
    mw_pair *found = NULL;
    size_t count = 0;
    MW_EACH (pair, values) {
        if (pair->kind == MW_PAIR_NULL || !mw_str_equal(pair->text, text))
            continue;
        if (mw_str_equal(mw_str_of(pair->name), line->cells[MW_REJECT_PORT]))
            return pair;
        found = pair;
        count++;
    }
    return count == 1 ? found : NULL;
}

static mw_pairs values_of(mw_arena *arena, const mw_noted_line *noted)
{
    mw_pairs values = {0};
    if (noted->note.has_values)
        mw_pairs_parse(arena, noted->line.cells[MW_REJECT_VALUES], &values, &(mw_error){0});
    return values;
}

mw_str mw_quoted_value(mw_arena *arena, const mw_noted_line *noted)
{
    mw_str value = quoted_in(noted->line.cells[MW_REJECT_REASON]);
    if (!value.data || noted->has_mended_row || noted->has_mended_values || noted->quoted_name)
        return (mw_str){0};
    mw_pairs values = values_of(arena, noted);
    bool is_found =
        find_once(noted->line.cells[MW_REJECT_ROW], value).data || find_quoted_pair(&values, &noted->line, value);
    return is_found ? value : (mw_str){0};
}

static void change_value(mw_arena *arena, mw_noted_line *noted, mw_str old, mw_str typed)
{
    mw_str *row = &noted->line.cells[MW_REJECT_ROW], in_row = find_once(*row, old);
    mw_pairs values = values_of(arena, noted);
    mw_pair *pair = find_quoted_pair(&values, &noted->line, old);
    noted->original_row = *row;
    if ((noted->has_mended_row = in_row.data != NULL))
        *row = splice(arena, *row, in_row, typed);
    if (!pair)
        return;
    pair->text = typed;
    noted->quoted_name = pair->name;
    noted->quoted_mend = mw_pairs_spell(arena, &values);
}

void mw_mend_quoted_value(mw_arena *arena, mw_noted_line *noted, mw_str typed)
{
    change_value(arena, noted, quoted_in(noted->line.cells[MW_REJECT_REASON]), typed);
}

/* The value that the reason quoted at first, if nothing else in the reason has changed. */
static mw_str first_quoted(mw_arena *arena, const mw_pairs *pairs, const mw_noted_line *noted, mw_str typed)
{
    mw_str reason = noted->line.cells[MW_REJECT_REASON], row = noted->line.cells[MW_REJECT_ROW];
    uint64_t offset = mw_pairs_sum(pairs, "offset"), size = mw_pairs_sum(pairs, "size");
    mw_pairs candidates = values_of(arena, noted);
    if (size && offset <= row.size && size <= row.size - offset)
        MW_PUSH(arena, &candidates, {.text = {row.data + offset, size}});
    MW_EACH (old, &candidates)
        if ((uint32_t)sum_of(splice(arena, reason, typed, old->text)) == mw_pairs_sum(pairs, "reason"))
            return old->text;
    return (mw_str){0};
}

static void take_mend_from_reason(mw_arena *arena, const mw_pairs *pairs, mw_noted_line *noted)
{
    mw_str reason = noted->line.cells[MW_REJECT_REASON], typed = quoted_in(reason);
    if (!typed.data || (uint32_t)sum_of(reason) == mw_pairs_sum(pairs, "reason"))
        return;
    mw_str old = first_quoted(arena, pairs, noted, typed);
    if (old.data)
        change_value(arena, noted, old, typed);
}

static mw_str original_of(mw_arena *arena, const mw_pairs *pairs)
{
    const mw_pair *was = mw_pairs_find(pairs, "was");
    mw_value row = mw_null();
    mw_loss loss;
    if (was)
        mw_field_read(&(mw_field){.datatype.type = MW_BINARY}, &(mw_settings){0}, was->text, arena, &row, NULL, &loss,
                      &(mw_error){0});
    return mw_is_null(&row) ? (mw_str){0} : row.text;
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
    noted->has_mended_row = sum_of(*row) != sum;
    noted->has_mended_values = noted->note.has_values && sum_of(values) != mw_pairs_sum(pairs, "values");
    if (noted->has_mended_row)
        noted->original_row = original_of(arena, pairs);
    else if (!noted->has_mended_values)
        take_mend_from_reason(arena, pairs, noted);
    uint64_t both = HAS_LF | HAS_CRLF, now = shape_of(*row) & both;
    if ((shape & both) == both && (now == HAS_LF || now == HAS_CRLF))
        return mw_fail(error,
                       "its row had both LF and CR LF, and saving has made them alike; use an editor that keeps them");
    MW_TRY(noted->has_mended_row ? check_mended(*row, "row", error) : MW_OK);
    MW_TRY(noted->quoted_name ? check_mended(noted->quoted_mend, "reason", error) : MW_OK);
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
