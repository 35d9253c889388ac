#include "engine/io/formats/delimited/likeness/likeness.h"

enum { SENTENCE_WORDS = 4, ROWS_OF_A_TABLE = 3, SHORT_VALUE_WORDS = 3 };

static const mw_column_profile *column_at(const mw_profile *profile, size_t index)
{
    return &profile->columns[MW_MIN(index, profile->width - 1)];
}

/* Whether a cell has more words than a value of its column could be expected to. */
static bool is_sentence(const mw_profile *profile, const mw_line *line, size_t index)
{
    const mw_column_profile *column = column_at(profile, index);
    size_t words = line->cells[index].kind == MW_CELL_WORDS ? mw_count_words(line->cells[index].text) : 0;
    if (!profile->has_table)
        return false;
    if (mw_is_figure(column->kind))
        return words >= (line->follows_gap && index == line->first ? 1 : SENTENCE_WORDS - 1);
    if (line->follows_gap)
        return words > column->most_words + 1;
    return words >= column->most_words * 2 + SENTENCE_WORDS;
}

/* Further to the right, a cell is rather a value of its column. */
static bool starts_with_words(const mw_profile *profile, const mw_line *line)
{
    return mw_first_cell(line)->kind == MW_CELL_WORDS && (line->first <= 1 || line->count != profile->width);
}

bool mw_may_be_remark(const mw_profile *profile, const mw_line *line)
{
    if (mw_starts_with_label(line) ? !profile->has_labels : mw_announces_remark(line))
        return true;
    return starts_with_words(profile, line) &&
           (mw_sounds_like_remark(mw_first_cell(line)->text) || is_sentence(profile, line, line->first) ||
            (line->count != profile->width && is_sentence(profile, line, line->reach - 1)));
}

bool mw_is_remark(const mw_profile *profile, const mw_line *line)
{
    if (!mw_may_be_remark(profile, line))
        return false;
    if (line->follows_gap || mw_is_figure(column_at(profile, line->first)->kind))
        return true;
    return !line->is_broken && (mw_announces_remark(line) || (line->count == 1 && is_sentence(profile, line, 0)));
}

/* A sentence with a comma in it. */
static bool is_prose(const mw_profile *profile, const mw_line *line)
{
    return line->count > 1 && !profile->has_spaces && line->cells[1].follows_space;
}

/* Of a line with a label or a mark. With the width and the values of a row, it may be one all the same. */
static mw_likeness likeness_of_announced(const mw_profile *profile, const mw_line *line, mw_comparison seen)
{
    bool is_filled = line->count == profile->width && seen.holes * 2 <= profile->usual_columns;
    if (profile->width == 1 && is_filled && !profile->figure_columns)
        return mw_is_marked_as_comment(line) && memchr(line->text.data, ' ', line->text.size) ? MW_UNLIKE_A_ROW
                                                                                              : MW_PERHAPS_A_ROW;
    if (!is_filled || line->filled == 1)
        return seen.matches > 1 ? MW_PERHAPS_A_ROW : MW_UNLIKE_A_ROW;
    if (seen.matches > 1 && !seen.clashes && !seen.holes)
        return MW_LIKE_A_ROW;
    bool is_all_text = !seen.clashes && !is_prose(profile, line) && !(seen.holes && mw_starts_with_label(line));
    return seen.matches > seen.clashes || (seen.matches && !seen.holes) || is_all_text ? MW_PERHAPS_A_ROW
                                                                                       : MW_UNLIKE_A_ROW;
}

/* Of a line with no figure where the rows have one. */
static mw_likeness likeness_of_text(const mw_profile *profile, const mw_line *line, mw_comparison seen)
{
    bool has_width = line->count == profile->width, may_be_remark = mw_may_be_remark(profile, line);
    bool is_filled = seen.holes * 2 <= profile->usual_columns && line->filled > (profile->width > 1);
    if (is_prose(profile, line))
        return !has_width || (may_be_remark && (seen.clashes || mw_is_remark(profile, line))) ? MW_UNLIKE_A_ROW
                                                                                              : MW_PERHAPS_A_ROW;
    if (is_filled && has_width && !seen.clashes)
        return may_be_remark && !profile->figure_columns && line->filled <= 2 ? MW_PERHAPS_A_ROW : MW_LIKE_A_ROW;
    if (is_filled)
        return may_be_remark && (!has_width || line->filled == 1) ? MW_UNLIKE_A_ROW : MW_PERHAPS_A_ROW;
    return has_width && !seen.clashes && !(seen.holes && mw_is_remark(profile, line)) ? MW_PERHAPS_A_ROW
                                                                                      : MW_UNLIKE_A_ROW;
}

mw_likeness mw_row_likeness(const mw_profile *profile, const mw_line *line)
{
    mw_comparison seen = mw_compare_line(profile, line);
    bool has_width = line->count == profile->width, is_filled = seen.holes * 2 <= profile->usual_columns;
    if (mw_is_marked_as_comment(line) || (mw_starts_with_label(line) && !profile->has_labels))
        return likeness_of_announced(profile, line, seen);
    if (line->filled > profile->width + 1 && !mw_has_spaces(line))
        return MW_PERHAPS_A_ROW; /* of some wider table */
    if (!seen.matches)
        return likeness_of_text(profile, line, seen);
    if (line->filled == 1 && profile->usual_columns > 1)
        return has_width ? MW_PERHAPS_A_ROW : MW_UNLIKE_A_ROW;
    if (is_filled && (!seen.clashes || (has_width && seen.matches > seen.clashes)))
        return MW_LIKE_A_ROW;
    return has_width || seen.matches > seen.clashes ? MW_PERHAPS_A_ROW : MW_UNLIKE_A_ROW;
}

static bool are_alike(const mw_line *line, const mw_line *next)
{
    if (next->follows_gap || line->count != next->count || line->filled < 2 || next->filled < 2 ||
        mw_has_figure(line) != mw_has_figure(next) || mw_is_marked_as_comment(next) || mw_starts_with_label(next))
        return false;
    for (size_t i = 0; i < line->count; i++)
        if (line->cells[i].kind != next->cells[i].kind && line->cells[i].kind > MW_CELL_NULL &&
            next->cells[i].kind > MW_CELL_NULL)
            return false;
    return true;
}

/* Lines that are alike are rows of some table, unless they give an account's details one by one. */
static bool starts_other_table(const mw_line *lines, size_t count, size_t at)
{
    const mw_line *line = &lines[at];
    size_t run = 1;
    while (run < MW_LONGEST_ROW_PATTERN && at + run < count && are_alike(&line[run - 1], &line[run]))
        run++;
    if (run == 1 || mw_is_marked_as_comment(line) || mw_starts_with_label(line) || line->text.data[0] == '#')
        return false;
    bool has_header = at && !line->follows_gap && line[-1].reach >= line->reach && line[-1].filled > 1 &&
                      !mw_has_figure(&line[-1]) && !mw_starts_with_label(&line[-1]) &&
                      (at == 1 || line[-1].follows_gap || line[-2].filled == 1);
    bool starts_with_figure = mw_is_figure(line->cells[line->first].kind);
    if (run < ROWS_OF_A_TABLE)
        return has_header && starts_with_figure;
    if (!mw_has_figure(line) && mw_has_spaces(line))
        return false;
    for (size_t i = 0; i < run && line->filled == 2 && run < MW_LONGEST_ROW_PATTERN; i++)
        if (mw_sounds_like_total(line[i].cells[line[i].first].text) ||
            mw_sounds_like_remark(line[i].cells[line[i].first].text))
            return false;
    return run == MW_LONGEST_ROW_PATTERN || starts_with_figure || line->filled > 2 ||
           (mw_has_figure(line) ? has_header : mw_sounds_like_heading(line->cells[line->reach - 1].text));
}

static bool is_lone_value(const mw_profile *profile, const mw_line *line)
{
    mw_str text = mw_first_cell(line)->text;
    return line->count == profile->width && line->filled == 1 && mw_count_words(text) < SHORT_VALUE_WORDS &&
           !mw_str_holds(text, ": ") && !mw_announces_remark(line) && !mw_sounds_like_remark(text) &&
           !mw_compare_line(profile, line).clashes;
}

/* Short values, one below the other, are the rows of a table whose other columns are mostly empty. */
static bool starts_list(const mw_profile *profile, const mw_line *lines, size_t count, bool touch_header)
{
    size_t needed =
        touch_header && count < MW_LONGEST_ROW_PATTERN ? MW_MAX(count, ROWS_OF_A_TABLE) : MW_LONGEST_ROW_PATTERN;
    for (size_t i = 0; i < needed; i++)
        if (i == count || (i && lines[i].follows_gap) || !is_lone_value(profile, &lines[i]))
            return false;
    return true;
}

/* Whether the source would read it as a row, and find little missing. */
static bool could_be_sorted_row(const mw_profile *profile, const mw_line *line)
{
    mw_comparison seen = mw_compare_line(profile, line);
    return line->count == profile->width && !seen.defies_port && !seen.holes && !is_prose(profile, line) &&
           mw_row_likeness(profile, line) != MW_UNLIKE_A_ROW && !mw_sounds_like_remark(mw_first_cell(line)->text);
}

static bool fits_the_columns(const mw_profile *profile, const mw_line *line)
{
    mw_comparison seen = mw_compare_line(profile, line);
    return line->count == profile->width && seen.matches && !seen.clashes && seen.holes <= 1 &&
           !mw_announces_remark(line) && mw_is_figure(profile->columns[line->first].kind);
}

size_t mw_first_row_among(const mw_profile *profile, const mw_line *lines, size_t count, bool touch_header)
{
    size_t last_block = count;
    while (touch_header && last_block && (last_block == count || !lines[last_block].follows_gap))
        last_block--;
    for (size_t i = 0; i < count; i++) {
        const mw_line *line = &lines[i];
        bool touches = i >= last_block;
        if (mw_row_likeness(profile, line) == MW_LIKE_A_ROW || starts_other_table(lines, count, i) ||
            starts_list(profile, line, count - i, touches))
            return i;
        if (touches && (fits_the_columns(profile, line) || (i + 1 < count && could_be_sorted_row(profile, line) &&
                                                            could_be_sorted_row(profile, line + 1))))
            return i;
    }
    return count;
}

size_t mw_count_title_lines(const mw_profile *profile, const mw_line *lines, size_t count)
{
    size_t title = 0;
    for (size_t i = 0; i < count; i++) {
        const mw_line *line = &lines[i];
        mw_comparison seen = mw_compare_line(profile, line);
        bool is_sparse = line->filled == 1 ? !seen.matches : mw_starts_with_label(line) && !profile->has_labels;
        if (mw_row_likeness(profile, line) == MW_UNLIKE_A_ROW ||
            (is_sparse && seen.holes && mw_may_be_remark(profile, line)))
            title += title == i;
        else if (!is_sparse)
            break;
        /* Any other line that may be a title counts as one only with a blank line below it. */
        if (i + 1 < count && line[1].follows_gap)
            title = i + 1;
    }
    return mw_first_row_among(profile, lines, title, false);
}
