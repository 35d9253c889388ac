#include "engine/io/delimited/layout/footer.h"

enum { FIRST_WINDOW = 2 << 10 };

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

/* A closing balance may start with its date. */
static bool is_total(const mw_line *line)
{
    for (size_t i = line->first; i < (line->follows_gap ? line->count : line->first + 1); i++)
        if (line->cells[i].kind == MW_CELL_WORDS)
            return mw_sounds_like_total(line->cells[i].text);
    return false;
}

/* A damaged row is unlike a row too, so a footer starts with a line that shows itself to be a remark. */
static size_t first_of_footer(const mw_profile *profile, const mw_lines *lines, size_t last_rows)
{
    size_t first = last_rows;
    /* Rows of another table are no footer either. */
    for (size_t row; first < lines->count && (row = first + mw_first_row_above(profile, lines->items + first,
                                                                               lines->count - first)) < lines->count;)
        for (first = row + 1; first < lines->count && !lines->items[first].follows_gap &&
                              lines->items[first].count == lines->items[row].count;)
            first++;
    while (first < lines->count && !mw_is_remark(profile, &lines->items[first]) && !is_total(&lines->items[first]))
        first++;
    return first;
}

static size_t first_doubtful(const mw_profile *profile, const mw_lines *lines, size_t footer)
{
    size_t first = footer;
    for (size_t i = footer; i--;) {
        const mw_line *line = &lines->items[i];
        bool is_row = mw_row_likeness(profile, line) == MW_LIKE_A_ROW;
        if (is_total(line)
                ? !(i && is_total(line - 1) && is_row)
                : !is_row && (mw_is_remark(profile, line) || (line->filled == 1 && profile->usual_columns > 2)))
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
        for (rows = lines.count; rows && mw_row_likeness(profile, &lines.items[rows - 1]) == MW_UNLIKE_A_ROW;)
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
