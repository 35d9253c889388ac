#include "engine/io/delimited/layout/guess.h"

#include "engine/base/name.h"
#include "engine/base/utf8.h"
#include "engine/io/delimited/layout/footer.h"
#include "engine/io/delimited/layout/header_line.h"
#include "engine/io/delimited/layout/header_rows.h"
#include "engine/io/delimited/layout/header_signs.h"
#include "engine/io/encoding.h"

#include <inttypes.h>

enum { ENOUGH_LINES = 20, ENOUGH_LONG_LINES = 5, LARGE_SAMPLE = 128 << 10 };

/* Readings whose costs differ by less are close. */
static const double CLOSE = 1.2, CLOSE_TO_NO_HEADER = 2.1, STRONG_HEADER = 2.5;

static const char *const comment_marks[] = {"#", "//"};

bool mw_is_too_short_to_guess(mw_str start)
{
    size_t lines = 0, wanted = start.size < LARGE_SAMPLE ? ENOUGH_LINES : ENOUGH_LONG_LINES;
    while (start.size && lines <= wanted)
        lines += mw_take_line(&start).size > 0;
    return lines <= wanted;
}

/* What is no text has no layout, and a guess at one would only mislead. */
static mw_status check_is_text(const mw_file_start *start, const mw_csv_settings *settings, mw_error *error)
{
    mw_str rest = start->text, line = mw_take_line(&rest);
    mw_status status = mw_refuse_other_file(start->text, error);
    if (status == MW_OK && memchr(line.data, '\0', line.size))
        status = mw_fail_encoding(error, settings->encoding, '\0');
    if (status != MW_OK)
        mw_error_prefix(error, "%s:1", start->name);
    return status == MW_OK ? MW_OK : MW_FAILED;
}

/* Takes off what the settings and the file itself say is no part of the table. */
static void narrow_start(mw_layout_guess *guess)
{
    mw_csv_settings *settings = &guess->settings;
    mw_file_start *start = &guess->start;
    mw_str rest = start->text, named = mw_named_delimiter(mw_take_line(&rest));
    if (named.size && !settings->dialect.delimiter.size)
        settings->dialect.delimiter = named;
    for (int64_t lines = settings->skip < 0 ? named.size > 0 : settings->skip; lines > 0 && start->text.size; lines--) {
        mw_take_line(&start->text);
        start->line++;
    }
    mw_dialect any = {.delimiter = mw_str_of(",;\t|"), .quote = '"'};
    if (start->is_final && settings->footer)
        start->text.size = mw_start_of_last_lines(&any, start->text, settings->footer);
}

static const char *excerpt(const mw_layout_guess *guess, const mw_line *line)
{
    return mw_line_excerpt(guess->arena, line->text);
}

static mw_status check_barred_reading(mw_layout_guess *guess, mw_error *error)
{
    const mw_table *table = &guess->parse.table;
    if (table->barred.cost >= table->best.cost || table->barred.strength < STRONG_HEADER)
        return MW_OK;
    const mw_line *lines = guess->parse.lines.items, *header = &lines[table->barred.first];
    const mw_line *row = &lines[table->barring_row];
    if (table->barred.cost + CLOSE >= table->best.cost ||
        (table->barred.strength <= STRONG_HEADER && !header->follows_gap)) {
        mw_inference_note(&guess->doubts, "skip",
                          "line %" PRIu64 " is read as a row: %s. If it is the header, set skip=\"%" PRIu64 "\".",
                          header->number, excerpt(guess, header), header->number - 1);
        return MW_OK;
    }
    return mw_fail(error,
                   "%s:%" PRIu64 ": this line looks like a header (%s), but line %" PRIu64
                   " above it looks like a row (%s); "
                   "set skip=\"%" PRIu64 "\" to pass over what is above it, or skip=\"%" PRIu64 "\" to read that",
                   guess->start.name, header->number, excerpt(guess, header), row->number, excerpt(guess, row),
                   header->number - 1, lines[table->best.first].number - 1);
}

static void note_next_best(mw_layout_guess *guess)
{
    const mw_reading *best = &guess->parse.table.best, *next = &guess->parse.table.next_best;
    const mw_line *first = &guess->parse.lines.items[best->first], *other = &guess->parse.lines.items[next->first];
    bool is_close = next->cost < best->cost + CLOSE;
    if (!best->has_header && !guess->settings.is_firm[MW_KEY_HEADER])
        mw_inference_note(&guess->doubts, "header",
                          "the first row, on line %" PRIu64
                          ", is read as data. If it is a header, set header=\"true\".",
                          first->number);
    else if (best->has_header && guess->parse.table.headerless.cost < best->cost + CLOSE_TO_NO_HEADER)
        mw_inference_note(&guess->doubts, "header",
                          "line %" PRIu64 " is taken for the header: %s. If it is a row, set header=\"false\".",
                          first->number, excerpt(guess, first));
    else if (is_close && next->has_header && other != first && (other->count > 1 || !mw_is_marked_as_comment(other)) &&
             (other < first || other >= first + guess->settings.header_rows))
        mw_inference_note(&guess->doubts, "skip",
                          "line %" PRIu64 " is taken for the header, but line %" PRIu64 " could be: %s. If so, set "
                          "skip=\"%" PRIu64 "\".",
                          first->number, other->number, excerpt(guess, other), other->number - 1);
}

/* Headings that repeat, or have gaps, may have the names of their groups above them. */
static bool has_groups_above(const mw_parse *parse, size_t header)
{
    const mw_line *line = &parse->lines.items[header];
    return header && line[-1].count == line->count && line[-1].reach > 1 && !mw_names_every_column(line) &&
           !mw_may_be_remark(&parse->table.profile, &line[-1]) &&
           mw_count_header_rows(&parse->table.profile, line - 1, parse->lines.count - header + 1) > 1;
}

static void place_header(mw_layout_guess *guess)
{
    mw_csv_settings *settings = &guess->settings;
    mw_parse *parse = &guess->parse;
    mw_reading *best = &parse->table.best;
    settings->has_header = best->has_header;
    if (best->has_header && !settings->is_firm[MW_KEY_HEADER_ROWS]) {
        while (has_groups_above(parse, best->first))
            best->first--;
        settings->header_rows = mw_count_header_rows(&parse->table.profile, &parse->lines.items[best->first],
                                                     parse->lines.count - best->first);
    } else if (best->has_header && settings->header_rows > 1 && best->first &&
               !parse->lines.items[best->first].follows_gap && parse->lines.items[best->first - 1].reach > 1 &&
               !mw_may_be_remark(&parse->table.profile, &parse->lines.items[best->first - 1])) {
        best->first--;
    }
    const mw_line *first = &parse->lines.items[best->first];
    if (!settings->is_firm[MW_KEY_SKIP])
        settings->skip = (int64_t)first->number - 1;
    guess->width = best->has_header ? first->count : parse->table.profile.width;
    if (!best->has_header && !settings->row_width)
        settings->row_width = guess->width;
}

static size_t first_row(const mw_layout_guess *guess)
{
    size_t header_rows = guess->settings.has_header ? guess->settings.header_rows : 0;
    return MW_MIN(guess->parse.table.best.first + header_rows, guess->parse.lines.count);
}

static size_t count_lines_without_figures(const mw_parse *parse, size_t from)
{
    size_t end = from + 1;
    while (end + 1 < parse->lines.count && end - from + 2 < MW_MOST_HEADER_ROWS &&
           !mw_compare_line(&parse->table.profile, &parse->lines.items[end]).matches)
        end++;
    return end - from;
}

static void note_header_among_rows(mw_layout_guess *guess)
{
    const mw_parse *parse = &guess->parse;
    const mw_profile *profile = &parse->table.profile;
    const mw_line *header = &parse->lines.items[parse->table.best.first];
    for (size_t i = first_row(guess); i + 1 < parse->lines.count; i++) {
        const mw_line *line = &parse->lines.items[i];
        mw_comparison seen = mw_compare_line(profile, line);
        if (seen.matches || !seen.clashes || line->filled < 2 || line->count < guess->width ||
            mw_str_equal(line->text, header->text) || mw_is_marked_as_comment(line))
            continue;
        if (i == first_row(guess) && guess->settings.has_header && !guess->settings.is_firm[MW_KEY_HEADER_ROWS])
            mw_inference_note(&guess->doubts, "header-rows",
                              "line %" PRIu64 " is read as a row: %s. If it holds units or more headings, set "
                              "header-rows=\"%zu\".",
                              line->number, excerpt(guess, line),
                              guess->settings.header_rows + count_lines_without_figures(parse, i));
        else if (!guess->settings.is_firm[MW_KEY_SKIP] && seen.clashes == profile->figure_columns &&
                 mw_header_strength(profile, line, parse->lines.count - i, false) > STRONG_HEADER)
            mw_inference_note(&guess->doubts, "skip",
                              "line %" PRIu64 " is read as a row: %s. If it is the header of another table, read that "
                              "with skip=\"%" PRIu64 "\", and this one with footer.",
                              line->number, excerpt(guess, line), line->number - 1);
        else
            continue;
        return;
    }
}

/* A mark is that of comments if some line has it, and none that has it could be a row. */
static void choose_comment(mw_layout_guess *guess, const mw_lines *lines, size_t from)
{
    mw_dialect *dialect = &guess->settings.dialect;
    if (guess->settings.is_firm[MW_KEY_COMMENT])
        return;
    dialect->comment = (mw_str){0};
    for (size_t mark = 0; mark < MW_COUNT(comment_marks) && !dialect->comment.size; mark++) {
        const mw_dialect marked = {.comment = mw_str_of(comment_marks[mark])};
        size_t comments = 0, rows = 0;
        for (size_t i = from; i < lines->count; i++)
            if (mw_starts_comment(&marked, lines->items[i].text))
                ++*(mw_row_likeness(&guess->parse.table.profile, &lines->items[i]) == MW_UNLIKE_A_ROW ? &comments
                                                                                                      : &rows);
        if (comments && !rows && !mw_str_equal(marked.comment, dialect->delimiter))
            dialect->comment = marked.comment;
    }
}

static void note_rival(mw_layout_guess *guess, const mw_parse *rival)
{
    mw_csv_settings other = {.dialect = rival->dialect};
    const char *chosen = mw_csv_spell_setting(guess->arena, &guess->settings, MW_KEY_DELIMITER);
    size_t width = guess->parse.table.profile.width;
    if (rival->lines.count)
        mw_inference_note(&guess->doubts, "delimiter", "%s. For %zu columns, set delimiter=\"%s\".",
                          width > 1 ? mw_printf(guess->arena, "the delimiter is taken to be \"%s\"", chosen)
                                    : "each line is read as one value",
                          rival->table.profile.width, mw_csv_spell_setting(guess->arena, &other, MW_KEY_DELIMITER));
    else if (!guess->settings.is_firm[MW_KEY_DELIMITER] && strchr(" :", guess->settings.dialect.delimiter.data[0]))
        mw_inference_note(&guess->doubts, "delimiter",
                          "the delimiter is taken to be \"%s\". If each line is one value, set delimiter=\",\".",
                          chosen);
}

/* A delimiter that is not known would show as one mark that every line has equally often. */
static void note_unknown_delimiter(mw_layout_guess *guess)
{
    const mw_lines *lines = &guess->parse.lines;
    const mw_line *first = &lines->items[guess->parse.table.best.first], *end = lines->items + lines->count;
    for (mw_str rest = first->text; rest.size && end - first > 1 && guess->settings.has_header;) {
        const char *start = rest.data;
        int32_t character = mw_utf8_take(&rest);
        mw_csv_settings other = {.dialect.delimiter = {start, (size_t)(rest.data - start)}};
        if (character <= 0 ||
            mw_name_continues_with(character) != (character == '$' || character == '#' || character == '@') ||
            character == ' ' || character == '"' ||
            memmem(first->text.data, (size_t)(start - first->text.data), start, other.dialect.delimiter.size))
            continue;
        const mw_line *line = first;
        size_t count = mw_count_delimiters(&other.dialect, first->text);
        while (line < end && mw_count_delimiters(&other.dialect, line->text) == count)
            line++;
        if (line < end)
            continue;
        const char *spelt = mw_csv_spell_setting(guess->arena, &other, MW_KEY_DELIMITER);
        mw_inference_note(&guess->doubts, "delimiter",
                          "each line is read as one value. For %zu columns, set delimiter=\"%s\".", count + 1, spelt);
        return;
    }
}

mw_status mw_guess_layout(mw_arena *arena, mw_file_start start, const mw_csv_settings *settings, mw_layout_guess *guess,
                          mw_error *error)
{
    *guess = (mw_layout_guess){.arena = arena, .settings = *settings, .start = start, .doubts.arena = arena};
    MW_TRY(check_is_text(&start, settings, error));
    mw_csv_forget_guesses(&guess->settings);
    narrow_start(guess);
    mw_parses parses = mw_weigh_dialects(arena, &guess->start, &guess->settings);
    guess->parse = parses.best;
    guess->settings.dialect = parses.best.dialect;
    if (!guess->parse.lines.count)
        return MW_OK;
    place_header(guess);
    MW_TRY(check_barred_reading(guess, error));
    if (!guess->doubts.notes.count)
        note_header_among_rows(guess);
    note_next_best(guess);
    note_rival(guess, &parses.rival);
    if (guess->width == 1 && !parses.rival.lines.count && !settings->is_firm[MW_KEY_DELIMITER])
        note_unknown_delimiter(guess);
    choose_comment(guess, &guess->parse.lines, first_row(guess));
    return MW_OK;
}

/* The first rows that were read well, and then the text. */
static mw_file_start after_first_rows(const mw_layout_guess *guess, mw_str text)
{
    enum { KEPT_LINES = 200 };
    const mw_lines *lines = &guess->parse.lines;
    mw_buf joined = {0};
    for (size_t i = first_row(guess), kept = 0; i < lines->count && kept < KEPT_LINES; i++, kept++) {
        const mw_line *line = &lines->items[i];
        if (line->is_broken || line->hides_rows || (line->count != guess->parse.table.profile.width && line->count > 1))
            continue;
        mw_buf_add_str(&joined, line->text);
        mw_buf_add_byte(&joined, '\n');
    }
    mw_buf_add_str(&joined, text);
    size_t size = joined.size;
    return (mw_file_start){guess->start.name, {mw_buf_finish(&joined, guess->arena), size}, 1, true};
}

void mw_revise_quoting(mw_layout_guess *guess, mw_str text)
{
    mw_file_start sample = after_first_rows(guess, text);
    mw_csv_settings settings = guess->settings;
    /* What was found before still holds. */
    settings.is_firm[MW_KEY_QUOTE] |= settings.dialect.quote != '"';
    settings.is_firm[MW_KEY_ESCAPE] |= settings.dialect.escape != '\0';
    guess->settings.dialect = mw_weigh_quoting(guess->arena, &sample, &settings, settings.dialect).dialect;
}

void mw_revise_comment(mw_layout_guess *guess, mw_str text)
{
    mw_file_start sample = after_first_rows(guess, text);
    mw_lines lines = mw_sample_lines(guess->arena, &guess->settings.dialect, sample.text, true, 1, SIZE_MAX);
    choose_comment(guess, &lines, 0);
}

static mw_status place_missing_headings(mw_layout_guess *guess, const mw_width_tally *widths, mw_error *error)
{
    size_t width = widths->widest;
    mw_csv_settings *settings = &guess->settings;
    size_t first = guess->parse.table.best.first;
    const mw_line *header = &guess->parse.lines.items[first];
    if (settings->is_firm[MW_KEY_MISSING_HEADINGS])
        return MW_OK;
    int side = mw_side_of_missing_headings(header, guess->parse.lines.count - first, width);
    if (!side || mw_wide_rows_are_shifted(widths))
        return mw_fail(
            error,
            "%s:%" PRIu64 ": the header has %zu heading%s, but the rows have %zu fields; set "
            "missing-headings=\"last\" or \"first\" to say which columns have none, or pass over line %" PRIu64
            " as a title with skip. A value that holds the delimiter needs quotes",
            guess->start.name, header->number, header->count, header->count == 1 ? "" : "s", width, header->number);
    settings->lacks_first_headings = side > 0;
    mw_inference_note(
        &guess->doubts, "missing-headings",
        "the header has %zu heading%s for %zu fields, and is taken to lack its %s. If it lacks its %s, set "
        "missing-headings=\"%s\".",
        header->count, header->count == 1 ? "" : "s", width, side > 0 ? "first" : "last", side > 0 ? "last" : "first",
        side > 0 ? "last" : "first");
    return MW_OK;
}

mw_status mw_revise_widths(mw_layout_guess *guess, const mw_width_tally *widths, bool are_of_all_rows, mw_error *error)
{
    mw_csv_settings *settings = &guess->settings;
    const bool *is_firm = settings->is_firm;
    if (!is_firm[MW_KEY_EXTRA_FIELDS] && mw_rows_end_in_delimiters(widths))
        settings->extra_fields = MW_EXTRA_IGNORE_EMPTY;
    bool may_widen = !is_firm[MW_KEY_FIELDS] && !is_firm[MW_KEY_EXTRA_FIELDS];
    if (may_widen && settings->has_header && !settings->row_width && mw_rows_are_all_wider(widths)) {
        MW_TRY(place_missing_headings(guess, widths, error));
        settings->row_width = widths->widest;
        return MW_OK;
    }
    if (may_widen && are_of_all_rows && !is_firm[MW_KEY_MISSING_FIELDS] && !settings->lacks_first_headings &&
        mw_rows_grow_wider(widths)) {
        settings->row_width = widths->widest;
        settings->pads_short_rows = true;
        mw_inference_note(&guess->doubts, "fields",
                          "the rows have %zu fields from line %" PRIu64
                          " on. In those before it, the last are read as NULL.",
                          widths->widest, widths->first_wide_line);
    } else if (!is_firm[MW_KEY_FIELDS] && settings->has_header && mw_rows_lack_only_blank_headings(widths)) {
        settings->row_width = widths->narrowest;
    } else if (!is_firm[MW_KEY_MISSING_FIELDS] && !settings->pads_short_rows && mw_rows_leave_out_last_fields(widths)) {
        settings->pads_short_rows = true;
        mw_inference_note(&guess->doubts, "missing-fields",
                          "rows that end early, as on line %" PRIu64
                          ", get NULL in their last columns. To reject them, "
                          "set missing-fields=\"reject\".",
                          widths->first_short_line);
    }
    return MW_OK;
}

void mw_note_dialect(const mw_layout_guess *guess, mw_inference *inference)
{
    const mw_dialect *dialect = &guess->settings.dialect;
    const bool *is_firm = guess->settings.is_firm;
    size_t wrapped = 0, rows = 0;
    const mw_sampled_cell *example = NULL;
    for (size_t i = first_row(guess); i < guess->parse.lines.count; i++, rows++) {
        const mw_line *line = &guess->parse.lines.items[i];
        for (const mw_sampled_cell *cell = line->cells; cell < line->cells + line->count && !line->is_broken; cell++)
            if (mw_is_wrapped(cell) && !wrapped++)
                example = cell;
    }
    if (!is_firm[MW_KEY_QUOTE] && dialect->quote != '"')
        mw_inference_note(inference, "quote", "%s. If the file quotes as CSV does, set quote='\"'.",
                          dialect->quote ? "values are read as quoted by '"
                                         : "quotes are read as data, since they do not pair up");
    else if (example && example->text.data[0] == dialect->quote && !is_firm[MW_KEY_TRIM])
        mw_inference_note(inference, "trim",
                          "a space comes before the quote of %s, so it is data. If not, set trim=\"true\".",
                          mw_line_excerpt(guess->arena, example->text));
    else if (example && wrapped * 2 >= rows && !is_firm[MW_KEY_QUOTE])
        mw_inference_note(inference, "quote", "values such as %s keep their quotes. To take them off, set quote=\"'\".",
                          mw_line_excerpt(guess->arena, example->text));
    if (!is_firm[MW_KEY_ESCAPE] && dialect->escape)
        mw_inference_note(inference, "escape", "a backslash is read as an escape. If it is data, set escape=\"none\".");
}
