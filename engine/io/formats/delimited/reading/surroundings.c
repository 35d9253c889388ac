#include "engine/io/formats/delimited/reading/surroundings.h"

#include "engine/io/formats/delimited/guess/dialect.h"
#include "engine/io/formats/delimited/likeness/header_rows.h"

#include <inttypes.h>

enum { PROFILED_LINES = 400, BYTES_FOR_A_COLUMN = 32 };

/* What is ahead of the file, in lines. Those before `first` are above the place. */
typedef struct surroundings {
    mw_lines lines;
    size_t first;
    mw_profile profile;
} surroundings;

/* A header may have more or fewer cells than all its rows. */
static size_t width_of_rows(const surroundings *seen, size_t width)
{
    size_t other = 0;
    for (size_t i = seen->first + 1; i < seen->lines.count; i++) {
        const mw_line *line = &seen->lines.items[i];
        if (line->count == width)
            return width;
        bool may_be_row =
            line->count >= seen->lines.items[seen->first].reach || (line->filled > 1 && line->count * 2 > width);
        other = !other && may_be_row ? line->count : other;
    }
    return other ? other : width;
}

/* The lines last until the file is next read, and the profile as long as the search's arena. */
static mw_status look_around(mw_header_search *s, mw_arena *arena, const mw_csv_layout *layout, mw_file_place place,
                             surroundings *seen)
{
    size_t size = MW_LAYOUT_SAMPLE + layout->width * BYTES_FOR_A_COLUMN;
    MW_TRY(mw_csv_file_peek(s->file, s->op, place.offset + size + 1, s->error));
    mw_str ahead = mw_csv_file_ahead(s->file),
           below = {ahead.data + place.offset, MW_MIN(ahead.size - place.offset, size)};
    mw_lines above =
        mw_sample_lines(arena, &layout->dialect, (mw_str){ahead.data, place.offset}, true, s->file->line, SIZE_MAX);
    mw_lines rest = mw_sample_lines(arena, &layout->dialect, below, place.offset + below.size == ahead.size, place.line,
                                    PROFILED_LINES);
    *seen = (surroundings){0};
    bool has_firm_comments = s->settings->is_firm[MW_KEY_COMMENT];
    MW_EACH (line, &above)
        if (!(has_firm_comments && mw_starts_comment(&layout->dialect, line->text)) &&
            !(line->number == 1 && mw_named_delimiter(line->text).size))
            MW_PUSH(arena, &seen->lines, *line);
    seen->first = seen->lines.count;
    MW_EACH (line, &rest)
        MW_PUSH(arena, &seen->lines, *line);
    seen->profile = mw_profile_of(s->arena, rest.items, rest.count, width_of_rows(seen, layout->width));
    for (size_t i = 0; i < s->wants->count; i++)
        if (s->wants->items[i].kind && layout->columns[i] >= 0)
            mw_declare_column(&seen->profile, (size_t)layout->columns[i], s->wants->items[i].kind);
    return MW_OK;
}

bool mw_skips_on_a_guess(const mw_csv_settings *settings)
{
    return (settings->footer && !settings->is_firm[MW_KEY_FOOTER]) ||
           (settings->dialect.comment.size && !settings->is_firm[MW_KEY_COMMENT]) ||
           (settings->header_rows > 1 && !settings->is_firm[MW_KEY_HEADER_ROWS]);
}

static mw_status refuse_rows_above(mw_header_search *s, mw_arena *arena, const mw_header_candidate *header,
                                   const mw_line *row)
{
    const mw_fault fault = mw_header_fault(row->number, header->start.line);
    return mw_fail_with(
        s->error, &fault,
        "%s:%" PRIu64 ": this line looks like a row (%s), but the ports' names are below it, on line %" PRIu64
        "; move the header to the top or, to pass over all that is above it, set skip=\"%" PRIu64 "\"%s",
        s->file->name, row->number, mw_line_excerpt(arena, row->text), header->start.line, header->start.line - 1,
        s->settings->skip == (int64_t)header->start.line - 1 ? " and take skip out of guessed" : "");
}

static uint64_t last_line_of(const mw_line *line)
{
    return line->number + mw_count_line_breaks(line->text);
}

/* Keeps a skipped title line that could be a row, so that the run's summary can show it. */
static void keep_doubtful_title(mw_arena *arena, const surroundings *seen, size_t title, mw_csv_layout *layout)
{
    for (const mw_line *line = seen->lines.items; title && !layout->doubtful_title; title--, line++)
        if (line->count == seen->profile.width &&
            (!layout->has_header || (line->filled > 1 && mw_row_likeness(&seen->profile, line) == MW_PERHAPS_A_ROW &&
                                     !mw_compare_line(&seen->profile, line).clashes))) {
            layout->doubtful_title = mw_line_excerpt(arena, line->text);
            layout->doubtful_line = line->number;
        }
}

/* Ports that all go by position accept any line as the header, so check that it is no row. */
static bool takes_row_for_header(const mw_header_search *s, const surroundings *seen)
{
    if (!s->wants->count || mw_wants_have_names(s->wants) || !seen->first || seen->first == seen->lines.count)
        return false;
    const mw_line *header = &seen->lines.items[seen->first];
    return mw_compare_line(&seen->profile, header).matches && !mw_compare_line(&seen->profile, header).clashes &&
           header[-1].count == header->count;
}

mw_status mw_check_surroundings(mw_header_search *s, mw_header_candidate *header)
{
    mw_arena arena = {0};
    surroundings seen;
    mw_status status = look_around(s, &arena, &header->layout, header->start, &seen);
    bool touches =
        status == MW_OK && seen.first && last_line_of(&seen.lines.items[seen.first - 1]) + 1 == header->start.line;
    size_t row = status == MW_OK ? mw_first_row_among(&seen.profile, seen.lines.items, seen.first, touches) : 0;
    if (status == MW_OK && row < seen.first)
        status = refuse_rows_above(s, &arena, header, &seen.lines.items[row]);
    else if (status == MW_OK && takes_row_for_header(s, &seen))
        status =
            mw_fail_with(s->error, &(mw_fault){.code = MW_BAD_HEADER, .property = "skip", .line = header->start.line},
                         "%s:%" PRIu64 ": this line looks like a row, but skip makes it the header; set skip, or let a "
                         "port find its column by name",
                         s->file->name, header->start.line);
    if (status == MW_OK) {
        size_t *rows = &header->layout.header.texts.count, below = seen.lines.count - seen.first;
        header->layout.profile = seen.profile;
        keep_doubtful_title(s->arena, &seen, seen.first, &header->layout);
        if (!s->settings->is_firm[MW_KEY_HEADER_ROWS] && *rows > 1)
            *rows =
                below ? MW_MIN(*rows, mw_count_header_rows(&seen.profile, seen.lines.items + seen.first, below)) : 1;
    }
    mw_arena_free(&arena);
    return status;
}

mw_status mw_pass_title(mw_header_search *s, mw_file_place top, mw_csv_layout *layout)
{
    mw_arena arena = {0};
    surroundings seen;
    mw_status status = look_around(s, &arena, layout, top, &seen);
    uint64_t first_row = (uint64_t)MW_MAX(s->settings->skip, 0) + 1;
    if (status == MW_OK && !s->settings->is_firm[MW_KEY_SKIP]) {
        size_t title = mw_count_title_lines(&seen.profile, seen.lines.items, seen.lines.count);
        if (title < seen.lines.count)
            first_row = MW_MIN(first_row, seen.lines.items[title].number);
        while (title && seen.lines.items[title - 1].number >= first_row)
            title--;
        keep_doubtful_title(s->arena, &seen, title, layout);
    }
    layout->profile = seen.profile;
    mw_arena_free(&arena);
    if (status == MW_OK && !s->settings->is_firm[MW_KEY_SKIP])
        status = mw_pass_lines(s, &top, (int64_t)first_row - (int64_t)top.line);
    mw_csv_file_pass(s->file, top.offset);
    return status == MW_END ? MW_OK : status;
}
