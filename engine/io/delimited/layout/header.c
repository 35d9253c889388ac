/* The header is the first line that holds the ports' names. Only a setting that is firm may pass over a line that looks
 * like a row. */
#include "engine/io/delimited/layout/header_line.h"

#include "engine/io/delimited/layout/guess.h"
#include "engine/io/delimited/layout/header_rows.h"

#include <inttypes.h>

enum { SEARCHED_LINES = 1000, PROFILED_LINES = 400, BYTES_FOR_A_COLUMN = 32 };

/* Gives the line that starts at the place, whatever its quotes, and moves past it. MW_END when there is none. */
static mw_status peek_line(mw_header_search *s, mw_file_place *place, mw_str *line)
{
    for (;;) {
        mw_str ahead = mw_csv_file_ahead(s->file), rest = {ahead.data + place->offset, ahead.size - place->offset};
        if (rest.size > MW_LONGEST_HEADER * 2 && place->offset > MW_LONGEST_HEADER)
            return MW_END;
        *line = mw_take_line(&rest);
        if (rest.size || s->file->has_ended || (ahead.size > place->offset && ahead.data[ahead.size - 1] == '\n')) {
            bool has_line = ahead.size > place->offset;
            *place = (mw_file_place){ahead.size - rest.size, place->line + has_line};
            return has_line ? MW_OK : MW_END;
        }
        if (ahead.size > MW_LONGEST_HEADER * 2)
            return MW_END;
        MW_TRY(mw_csv_file_peek(s->file, s->op, ahead.size + 1 + line->size / 2, s->error));
    }
}

static mw_status pass_lines(mw_header_search *s, mw_file_place *place, int64_t lines)
{
    mw_str ignored;
    while (lines-- > 0)
        MW_TRY(peek_line(s, place, &ignored));
    return MW_OK;
}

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

static bool skips_on_a_guess(const mw_csv_settings *settings)
{
    return (settings->footer && !settings->is_firm[MW_KEY_FOOTER]) ||
           (settings->dialect.comment.size && !settings->is_firm[MW_KEY_COMMENT]) ||
           (settings->header_rows > 1 && !settings->is_firm[MW_KEY_HEADER_ROWS]);
}

static mw_status refuse_rows_above(mw_header_search *s, mw_arena *arena, const mw_header_trial *header,
                                   const mw_line *row)
{
    return mw_fail(s->error,
                   "%s:%" PRIu64
                   ": this line looks like a row (%s), but the ports' names are below it, on line %" PRIu64
                   "; move the header to the top or, to pass over all that is above it, set skip=\"%" PRIu64 "\"%s",
                   s->file->name, row->number, mw_line_excerpt(arena, row->text), header->start.line,
                   header->start.line - 1, s->settings->skip < 0 ? "" : " and take skip out of guessed");
}

static uint64_t last_line_of(const mw_line *line)
{
    return line->number + mw_count_line_breaks(line->text);
}

/* So that a run can tell of it. */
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

/* Sets the header's profile, and leaves it only the rows that are no data. */
static mw_status check_surroundings(mw_header_search *s, mw_header_trial *header)
{
    mw_arena arena = {0};
    surroundings seen;
    mw_status status = look_around(s, &arena, &header->layout, header->start, &seen);
    bool touches =
        status == MW_OK && seen.first && last_line_of(&seen.lines.items[seen.first - 1]) + 1 == header->start.line;
    size_t row = status == MW_OK ? mw_first_row_among(&seen.profile, seen.lines.items, seen.first, touches) : 0;
    if (status == MW_OK && row < seen.first)
        status = refuse_rows_above(s, &arena, header, &seen.lines.items[row]);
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

static mw_status accept(mw_header_search *s, mw_header_trial *header, bool has_text_above, mw_csv_layout *layout)
{
    for (size_t i = 0; i < s->wants->count; i++)
        if (header->layout.columns[i] == MW_SEVERAL_COLUMNS)
            return mw_fail(s->error, "%s:%" PRIu64 ": several columns are named \"%s\"; set the port's position",
                           s->file->name, header->start.line, s->wants->items[i].heading);
    if (has_text_above || skips_on_a_guess(s->settings))
        MW_TRY(check_surroundings(s, header));
    *layout = header->layout;
    layout->skipped = header->start.line - 1;
    /* One column shows no delimiter, but decimal commas rule out the comma. */
    if (layout->width == 1 && !s->delimiter.size && s->settings->has_decimal_comma)
        layout->dialect.delimiter = mw_str_of(";");
    mw_csv_file_pass(s->file, header->ends[layout->header.texts.count - 1].offset);
    return MW_OK;
}

static bool is_header(const mw_header_search *s, const mw_header_trial *tried)
{
    bool has_required = false;
    MW_EACH (want, s->wants)
        has_required |= !want->is_optional && !want->position;
    return tried->layout.width && !tried->missing && (has_required || tried->found * 2 >= s->wants->count);
}

static bool bind_in_order(mw_header_search *s, mw_header_trial *tried)
{
    if (tried->layout.width != s->wants->count)
        return false;
    int32_t *columns = MW_NEW_ARRAY(s->arena, int32_t, s->wants->count);
    for (size_t i = 0; i < s->wants->count; i++)
        columns[i] = (int32_t)i;
    tried->layout.columns = columns;
    tried->layout.lacks_columns = false;
    return true;
}

/* A total is the header only of a file that has no other, and then only if it has no figures. */
static mw_status accept_total(mw_header_search *s, mw_header_trial *total, mw_csv_layout *layout)
{
    MW_EACH (heading, &total->layout.headings)
        if (mw_cell_kind_of(mw_str_of(*heading)) == MW_CELL_NUMBER)
            return mw_fail(s->error,
                           "%s:%" PRIu64 ": the only line with the ports' names looks like a total, not like a header; "
                           "set the port's column or, if this is the header, skip=\"%" PRIu64 "\"",
                           s->file->name, total->start.line, total->start.line - 1);
    return accept(s, total, total->start.offset > 0, layout);
}

/* When it `is_here`, only blank lines and comments may come first. */
static mw_status find_header(mw_header_search *s, mw_file_place place, bool is_here, mw_csv_layout *layout)
{
    mw_header_trial closest = {0}, total = {0};
    bool has_text_above = place.offset > 0;
    for (unsigned lines = 0; lines < SEARCHED_LINES; lines++) {
        mw_arena_mark mark = mw_arena_here(s->arena);
        mw_header_trial tried;
        mw_status status = mw_try_header(s, place, &tried);
        mw_str line;
        if (status == MW_OK)
            status = peek_line(s, &place, &line);
        if (status == MW_END)
            break;
        MW_TRY(status);
        bool is_comment = mw_starts_comment(&s->settings->dialect, line) && s->settings->is_firm[MW_KEY_COMMENT];
        bool is_found = is_header(s, &tried) && (!is_comment || tried.found > 1);
        if (is_found && tried.looks_like_total && !is_here) {
            total = total.layout.width ? total : tried;
        } else if (is_found || (s->settings->stands_for_query && !lines && bind_in_order(s, &tried))) {
            status = accept(s, &tried, has_text_above, layout);
            return status == MW_FAILED && total.layout.width ? accept_total(s, &total, layout) : status;
        } else if (tried.found > closest.found ||
                   (closest.layout.width <= 1 && !closest.found && tried.layout.width > closest.layout.width)) {
            closest = tried;
        } else {
            mw_arena_rewind(s->arena, mark);
        }
        if (is_here && !tried.is_blank && !is_comment)
            break;
        has_text_above |= !tried.is_blank && !is_comment;
    }
    return total.layout.width ? accept_total(s, &total, layout) : mw_refuse_header(s, &closest);
}

/* A guess says where to look first. */
static mw_status find_header_near(mw_header_search *s, mw_file_place top, bool has_names, mw_csv_layout *layout)
{
    mw_file_place place = top;
    mw_header_trial tried;
    mw_status status = pass_lines(s, &place, s->settings->skip + 1 - (int64_t)top.line);
    if (status == MW_OK && !has_names)
        return find_header(s, place, true, layout);
    if (status == MW_OK)
        status = mw_try_header(s, place, &tried);
    if (status == MW_OK && is_header(s, &tried) && !tried.looks_like_total)
        return accept(s, &tried, place.offset > 0, layout);
    return status == MW_OK || status == MW_END ? find_header(s, top, false, layout) : status;
}

/* Passes those of the guessed lines that are still remarks. */
static mw_status pass_title(mw_header_search *s, mw_file_place top, mw_csv_layout *layout)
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
        status = pass_lines(s, &top, (int64_t)first_row - (int64_t)top.line);
    mw_csv_file_pass(s->file, top.offset);
    return status == MW_END ? MW_OK : status;
}

/* The rows are as wide as the ports. With no delimiter given, the first row shows which makes them so. */
static mw_status bind_by_position(mw_header_search *s, mw_file_place top, mw_csv_layout *layout)
{
    const mw_csv_settings *settings = s->settings;
    int32_t *columns = MW_NEW_ARRAY(s->arena, int32_t, s->wants->count);
    *layout = (mw_csv_layout){.dialect = settings->dialect, .columns = columns, .width = settings->row_width};
    for (size_t i = 0; i < s->wants->count; i++) {
        columns[i] = (int32_t)s->wants->items[i].position - 1;
        layout->width = MW_MAX(layout->width, s->wants->items[i].position);
    }
    mw_status status = MW_OK;
    mw_header_trial first = {0};
    mw_file_place place = top;
    for (bool must_look = !layout->width || (!s->delimiter.size && layout->width > 1); must_look && status == MW_OK;) {
        mw_str line;
        status = mw_try_header(s, place, &first);
        if (status == MW_OK)
            status = peek_line(s, &place, &line);
        must_look = status == MW_OK && (first.is_blank || mw_starts_comment(&settings->dialect, line));
    }
    if (status != MW_OK && status != MW_END)
        return status;
    layout->width = layout->width ? layout->width : first.layout.width;
    layout->dialect.delimiter = s->delimiter.size                         ? s->delimiter
                                : first.layout.width && layout->width > 1 ? first.layout.dialect.delimiter
                                                                          : mw_str_of(",");
    if (!layout->width)
        return s->trouble.text[0] ? mw_fail(s->error, "%s", s->trouble.text)
                                  : mw_fail(s->error, "%s is empty", s->file->name);
    if (skips_on_a_guess(settings) || (settings->skip > 0 && !settings->is_firm[MW_KEY_SKIP]))
        MW_TRY(pass_title(s, top, layout));
    else
        mw_csv_file_pass(s->file, top.offset);
    layout->skipped = s->file->line - 1;
    return MW_OK;
}

/* Moves past a first line that names the delimiter. */
static mw_status take_named_delimiter(mw_header_search *s, mw_file_place *top)
{
    mw_file_place next = *top;
    mw_str line, named = {0};
    mw_status status = peek_line(s, &next, &line);
    if (status == MW_OK)
        named = mw_named_delimiter(line);
    if (named.size && !s->settings->is_firm[MW_KEY_DELIMITER] && named.data[0] != s->settings->dialect.quote) {
        s->delimiter = (mw_str){mw_str_copy(s->arena, named), named.size};
        s->tries_others = true;
    }
    *top = named.size ? next : *top;
    return status == MW_END ? MW_OK : status;
}

static mw_status read_layout(mw_header_search *s, mw_csv_layout *layout)
{
    const mw_csv_settings *settings = s->settings;
    const bool is_placed = settings->is_firm[MW_KEY_SKIP];
    mw_file_place top = {0, s->file->line};
    MW_TRY(take_named_delimiter(s, &top));
    mw_status status = MW_OK;
    for (int64_t lines = is_placed ? settings->skip : 0; lines > 0 && status == MW_OK; lines--)
        status = mw_csv_file_pass_line(s->file, s->op, s->error);
    if (status != MW_OK && status != MW_END)
        return status;
    top = is_placed ? (mw_file_place){0, s->file->line} : top;
    if (!settings->has_header) {
        s->tries_others = false;
        return bind_by_position(s, top, layout);
    }
    bool has_names = false;
    MW_EACH (want, s->wants)
        has_names |= !want->position;
    s->tries_others &= has_names;
    if (is_placed || settings->skip < 0)
        return find_header(s, top, is_placed || !has_names, layout);
    return find_header_near(s, top, has_names, layout);
}

mw_status mw_csv_peek_start(mw_csv_file *file, mw_op *op, mw_error *error)
{
    for (size_t size = MW_LAYOUT_SAMPLE;; size *= 2) {
        MW_TRY(mw_csv_file_peek(file, op, size, error));
        if (file->has_ended || size >= MW_LONGEST_HEADER || !mw_is_too_short_to_guess(mw_csv_file_ahead(file)))
            return MW_OK;
    }
}

/* Ports that all go by position cannot find their header, so where it is not placed it is guessed. */
static mw_status guess_header_place(mw_header_search *s, mw_csv_settings *settings)
{
    MW_EACH (want, s->wants)
        if (!want->position)
            return MW_OK;
    if (!s->wants->count || !settings->has_header || (settings->is_firm[MW_KEY_SKIP] && s->delimiter.size))
        return MW_OK;
    MW_TRY(mw_csv_peek_start(s->file, s->op, s->error));
    mw_csv_settings firm = *settings;
    for (mw_layout_key key = 0; key < MW_LAYOUT_KEYS; key++)
        firm.is_firm[key] |= key != MW_KEY_SKIP && (key != MW_KEY_DELIMITER || s->delimiter.size);
    mw_arena arena = {0};
    mw_layout_guess guess;
    mw_file_start start = {s->file->name, mw_csv_file_ahead(s->file), s->file->line, s->file->has_ended};
    mw_status status = mw_guess_layout(&arena, start, &firm, &guess, s->error);
    settings->skip = guess.settings.skip;
    s->delimiter =
        (mw_str){mw_str_copy(s->arena, guess.settings.dialect.delimiter), guess.settings.dialect.delimiter.size};
    mw_arena_free(&arena);
    return status;
}

mw_status mw_csv_read_layout(mw_csv_file *file, const mw_csv_settings *settings, const mw_csv_wants *wants, mw_op *op,
                             mw_arena *arena, mw_csv_layout *layout, mw_error *error)
{
    mw_csv_settings own = *settings;
    mw_header_search s = {.file = file,
                          .settings = &own,
                          .wants = wants,
                          .op = op,
                          .arena = arena,
                          .error = error,
                          .delimiter = settings->dialect.delimiter,
                          .tries_others = !settings->is_firm[MW_KEY_DELIMITER]};
    mw_status status = guess_header_place(&s, &own);
    if (status == MW_OK)
        status = read_layout(&s, layout);
    mw_splitter_free(&s.splitter);
    return status;
}
