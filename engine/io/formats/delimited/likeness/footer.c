#include "engine/io/formats/delimited/likeness/footer.h"

enum { FIRST_WINDOW = 256, FOOTNOTE_WORDS = 4 };

static bool has_text(const mw_dialect *dialect, mw_str line)
{
    for (size_t at = 0; at < line.size; at++) {
        char byte = line.data[at];
        if (!strchr(" \t\x1a", byte) && byte != dialect->quote &&
            !memchr(dialect->delimiter.data, byte, dialect->delimiter.size))
            return true;
    }
    return false;
}

size_t mw_start_of_last_lines(const mw_dialect *dialect, mw_str text, size_t lines)
{
    size_t start = text.size;
    for (size_t end = text.size; lines && end; end = start - (start > 0)) {
        for (start = end; start && !mw_is_line_break(text.data[start - 1]);)
            start--;
        lines -= has_text(dialect, (mw_str){text.data + start, end - start});
    }
    return lines ? 0 : start;
}

size_t mw_count_lines_with_text(const mw_dialect *dialect, mw_str text)
{
    size_t count = 0;
    while (text.size)
        count += has_text(dialect, mw_take_line(&text));
    return count;
}

/* The records that end the text, from about `size` bytes before that. */
static mw_lines sample_end(mw_arena *arena, const mw_dialect *dialect, mw_str text, size_t size)
{
    mw_csv_scan scan = {0};
    if (text.size > size)
        mw_csv_scan_text(mw_best_scanner(), dialect, (mw_str){text.data, text.size - size}, false, &scan);
    mw_buf_free(&scan.marks);
    return mw_sample_lines(arena, dialect, (mw_str){text.data + scan.size, text.size - scan.size}, true, 1, SIZE_MAX);
}

/* Small print has lines that would be a row's first cell, or a footnote's number, were they on their own. */
static bool may_be_in_footer(const mw_profile *profile, const mw_line *line)
{
    mw_likeness likeness = mw_row_likeness(profile, line);
    const mw_sampled_cell *last = &line->cells[line->reach - 1];
    bool is_text = last->kind == MW_CELL_WORDS && line->reach <= 2 && mw_compare_line(profile, line).holes;
    bool is_prose = likeness == MW_PERHAPS_A_ROW && mw_has_spaces(line) && !profile->has_spaces &&
                    !mw_compare_line(profile, line).matches;
    return likeness == MW_UNLIKE_A_ROW || is_prose ||
           (is_text &&
            (line->filled == 1 ? likeness == MW_PERHAPS_A_ROW : mw_count_words(last->text) >= FOOTNOTE_WORDS));
}

/* Numbered footnotes are alike, as rows are, but their sentences tell them apart. */
static bool starts_rows(const mw_profile *profile, const mw_line *lines, size_t count)
{
    return mw_count_words(lines->cells[lines->reach - 1].text) < FOOTNOTE_WORDS &&
           mw_first_row_among(profile, lines, MW_MIN(count, MW_LONGEST_ROW_PATTERN), false) == 0;
}

/* A damaged row is unlike a row too, so a footer starts with a line that shows itself to be a remark. Rows of another
 * table are no footer either. */
static size_t first_of_footer(const mw_profile *profile, const mw_lines *lines, size_t first)
{
    for (; first < lines->count; first++) {
        const mw_line *line = &lines->items[first];
        bool may_start =
            mw_row_likeness(profile, line) == MW_UNLIKE_A_ROW && (mw_is_remark(profile, line) || mw_is_total(line));
        if (!may_start)
            continue;
        size_t row = first + 1;
        while (row < lines->count && !starts_rows(profile, &lines->items[row], lines->count - row))
            row++;
        if (row == lines->count)
            break;
        first = row;
    }
    return first;
}

static size_t first_doubtful(const mw_profile *profile, const mw_lines *lines, size_t footer)
{
    size_t first = footer;
    for (size_t i = footer; i--;) {
        const mw_line *line = &lines->items[i];
        bool is_row = mw_row_likeness(profile, line) == MW_LIKE_A_ROW;
        if (mw_is_total(line)
                ? !(i && mw_is_total(line - 1) && is_row)
                : !is_row && (mw_may_be_remark(profile, line) || (line->filled == 1 && profile->usual_columns > 2)))
            first = i;
        else if (is_row)
            break;
    }
    return first;
}

mw_footer_guess mw_guess_footer(const mw_profile *profile, const mw_dialect *dialect, mw_str text)
{
    mw_arena arena = {0};
    mw_lines lines;
    size_t rows;
    for (size_t size = FIRST_WINDOW;; size *= 4) {
        lines = sample_end(&arena, dialect, text, MW_MIN(size, MW_LONGEST_FOOTER));
        for (rows = lines.count; rows && may_be_in_footer(profile, &lines.items[rows - 1]);)
            rows--;
        if (rows || size >= MW_MIN(text.size, MW_LONGEST_FOOTER))
            break;
    }
    mw_footer_guess guess = {text.size, text.size};
    const mw_line *last = lines.count ? &lines.items[lines.count - 1] : NULL;
    const char *end = last ? last->text.data + last->text.size : NULL;
    bool is_whole = last && !mw_count_lines_with_text(dialect, (mw_str){end, (size_t)(text.data + text.size - end)});
    if (is_whole && (rows || text.size <= MW_LONGEST_FOOTER)) {
        size_t footer = first_of_footer(profile, &lines, rows), doubtful = first_doubtful(profile, &lines, footer);
        if (footer < lines.count)
            guess.start = (size_t)(lines.items[footer].text.data - text.data);
        if (doubtful < lines.count)
            guess.doubtful_start = (size_t)(lines.items[doubtful].text.data - text.data);
    }
    mw_arena_free(&arena);
    return guess;
}
