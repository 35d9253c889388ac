#include "engine/io/formats/delimited/guess/doubts.h"

#include "engine/base/name.h"
#include "engine/base/utf8.h"
#include "engine/io/formats/delimited/likeness/header_signs.h"

#include <inttypes.h>

/* Readings whose costs differ by less are close. */
static const double CLOSE = 1.2, CLOSE_TO_NO_HEADER = 2.1, STRONG_HEADER = 2.5;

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
    if (table->barred.cost + CLOSE >= table->best.cost || guess->settings.is_firm[MW_KEY_HEADER] ||
        (table->barred.strength <= STRONG_HEADER && !header->follows_gap)) {
        mw_inference_note(&guess->doubts, "skip",
                          "line %" PRIu64 " is read as a row: %s. If it is the header, set skip=\"%" PRIu64 "\".",
                          header->number, excerpt(guess, header), header->number - 1);
        return MW_OK;
    }
    const char *other = table->best.has_header ? mw_printf(guess->arena, "skip=\"%" PRIu64 "\" to read that",
                                                           lines[table->best.first].number - 1)
                                               : "header=\"true\" or \"false\" to say what the first line is";
    const mw_fault fault = mw_header_fault(header->number, header->number);
    return mw_fail_with(error, &fault,
                        "%s:%" PRIu64 ": this line looks like a header (%s), but line %" PRIu64
                        " above it looks like a row (%s); set skip=\"%" PRIu64
                        "\" to pass over what is above it, or %s",
                        guess->start.name, header->number, excerpt(guess, header), row->number, excerpt(guess, row),
                        header->number - 1, other);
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
    for (size_t i = mw_first_row_of(guess); i + 1 < parse->lines.count; i++) {
        const mw_line *line = &parse->lines.items[i];
        mw_comparison seen = mw_compare_line(profile, line);
        bool heads_figures = line->follows_gap && !mw_has_figure(line) && mw_has_figure(line + 1) &&
                             mw_find_header_signs(profile, line, 1).known > 0;
        if (((seen.matches || !seen.clashes) && !heads_figures) || line->filled < 2 || line->count < guess->width ||
            (mw_count_equal_cells(line, header) == line->filled) || mw_is_marked_as_comment(line))
            continue;
        if (i == mw_first_row_of(guess) && guess->settings.has_header && !guess->settings.is_firm[MW_KEY_HEADER_ROWS])
            mw_inference_note(&guess->doubts, "header-rows",
                              "line %" PRIu64 " is read as a row: %s. If it holds units or more headings, set "
                              "header-rows=\"%zu\".",
                              line->number, excerpt(guess, line),
                              guess->settings.header_rows + count_lines_without_figures(parse, i));
        else if (!guess->settings.is_firm[MW_KEY_SKIP] &&
                 (heads_figures || (seen.clashes == profile->figure_columns &&
                                    mw_header_strength(profile, line, parse->lines.count - i, false) > STRONG_HEADER)))
            mw_inference_note(&guess->doubts, "skip",
                              "line %" PRIu64 " is read as a row: %s. If it is the header of another table, read that "
                              "with skip=\"%" PRIu64 "\", and this one with footer.",
                              line->number, excerpt(guess, line), line->number - 1);
        else
            continue;
        return;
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

mw_status mw_weigh_doubts(mw_layout_guess *guess, const mw_parse *rival, mw_error *error)
{
    MW_TRY(check_barred_reading(guess, error));
    if (!guess->doubts.notes.count)
        note_header_among_rows(guess);
    note_next_best(guess);
    note_rival(guess, rival);
    if (guess->width == 1 && !rival->lines.count && !guess->settings.is_firm[MW_KEY_DELIMITER])
        note_unknown_delimiter(guess);
    return MW_OK;
}

static bool has_space_before_every_string(const mw_line *line)
{
    size_t strings = 0, spaced = 0;
    for (size_t i = 1; i < line->count; i++) {
        strings += line->cells[i].kind == MW_CELL_WORDS && !line->cells[i].is_quoted;
        spaced += line->cells[i].kind == MW_CELL_WORDS && line->cells[i].follows_space;
    }
    return strings && spaced == strings;
}

void mw_note_dialect(const mw_layout_guess *guess, mw_inference *inference)
{
    const mw_dialect *dialect = &guess->settings.dialect;
    const bool *is_firm = guess->settings.is_firm;
    size_t wrapped = 0, spaced = 0, rows = 0;
    const mw_sampled_cell *example = NULL;
    for (size_t i = mw_first_row_of(guess); i < guess->parse.lines.count; i++, rows++) {
        const mw_line *line = &guess->parse.lines.items[i];
        for (const mw_sampled_cell *cell = line->cells; cell < line->cells + line->count && !line->is_broken; cell++)
            if (mw_is_wrapped(cell) && !wrapped++)
                example = cell;
        spaced += has_space_before_every_string(line);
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
    else if (!is_firm[MW_KEY_TRIM] && rows && spaced == rows)
        mw_inference_note(inference, "trim",
                          "the space after each delimiter is kept in strings. To drop it, set trim=\"true\".");
    if (!is_firm[MW_KEY_ESCAPE] && dialect->escape)
        mw_inference_note(inference, "escape", "a backslash is read as an escape. If it is data, set escape=\"none\".");
}
