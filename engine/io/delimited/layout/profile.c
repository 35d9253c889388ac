#include "engine/io/delimited/layout/profile.h"

enum {
    DEEPEST_HEADER = 30,
    MOST_ROWS = 300,
    SENTENCE_WORDS = 4,
    YEAR_DIGITS = 4,
    ROWS_OF_A_TABLE = 3,
    USUAL_FIFTHS = 4
};

static bool starts_with(mw_str text, const char *start)
{
    return text.size >= strlen(start) && memcmp(text.data, start, strlen(start)) == 0;
}

bool mw_is_marked_as_comment(const mw_line *line)
{
    static const char *const marks[] = {"# ", "##",  "#\t", "//",  "/*",  "% ", "%%",
                                        "! ", "** ", "***", "---", "===", "___"};
    mw_str first = mw_str_trim(line->text);
    first = first.data[0] == '"' ? (mw_str){first.data + 1, first.size - 1} : first;
    if (line->cells[0].kind == MW_CELL_NULL && line->filled > 1)
        return false;
    for (size_t i = 0; i < MW_COUNT(marks); i++)
        if (starts_with(first, marks[i]))
            return true;
    return starts_with(first, "#") && line->filled == 1;
}

bool mw_starts_with_label(const mw_line *line)
{
    const mw_sampled_cell *cell = &line->cells[line->first];
    return cell->kind == MW_CELL_WORDS && cell->text.data[cell->text.size - 1] == ':';
}

static bool has_spaces(const mw_line *line)
{
    for (size_t i = 1; i < line->count; i++)
        if (line->cells[i].follows_space)
            return true;
    return false;
}

static void add_row(mw_profile *profile, const mw_line *line)
{
    for (size_t i = 0; i < profile->width; i++) {
        const mw_sampled_cell *cell = &line->cells[i];
        mw_column_profile *column = &profile->columns[i];
        column->kinds[cell->kind]++;
        if (cell->kind == MW_CELL_WORDS)
            column->most_words = MW_MAX(column->most_words, mw_count_words(cell->text));
        if (cell->kind != MW_CELL_NUMBER)
            continue;
        column->has_years |= cell->text.size == YEAR_DIGITS && mw_small_number(cell->text) >= 0;
        column->has_fractions |= memchr(cell->text.data, '.', cell->text.size) != NULL;
    }
    profile->rows++;
    profile->has_spaces |= has_spaces(line);
}

static void settle_column(mw_profile *profile, mw_column_profile *column)
{
    size_t filled = profile->rows - column->kinds[MW_CELL_EMPTY], values = filled - column->kinds[MW_CELL_NULL];
    column->kind = MW_CELL_WORDS;
    for (mw_cell_kind kind = MW_CELL_CODE; kind >= MW_CELL_NUMBER; kind--)
        if (column->kinds[kind] && column->kinds[kind] * 2 >= values)
            column->kind = kind;
    column->is_usual = filled * 5 >= profile->rows * USUAL_FIFTHS;
    profile->usual_columns += column->is_usual;
    profile->figure_columns += mw_is_figure(column->kind);
}

static bool may_be_in_body(const mw_line *line, size_t width, bool may_be_sparse)
{
    return line->count == width && !line->is_broken &&
           (may_be_sparse ||
            (line->filled > (width > 1) && !mw_is_marked_as_comment(line) && !mw_starts_with_label(line)));
}

static size_t count_body(const mw_line *lines, size_t count, size_t width, bool may_be_sparse)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += may_be_in_body(&lines[i], width, may_be_sparse);
    return found;
}

static bool has_figure(const mw_line *line)
{
    for (size_t i = 0; i < line->count; i++)
        if (mw_is_figure(line->cells[i].kind))
            return true;
    return false;
}

/* How many of the body's lines may be a title or the header: the first half, or less where figures start below a line
 * that has none. */
static size_t count_head(const mw_line *lines, size_t count, size_t width, bool may_be_sparse, size_t body)
{
    size_t half = body > 1 ? MW_MIN((body + 1) / 2, DEEPEST_HEADER) : 0, head = half;
    bool follows_words = false;
    for (size_t i = 0, seen = 0; i < count && seen <= half; i++) {
        if (!may_be_in_body(&lines[i], width, may_be_sparse))
            continue;
        head = follows_words && has_figure(&lines[i]) ? seen : head;
        follows_words = !has_figure(&lines[i]);
        seen++;
    }
    return head;
}

static bool may_close_a_table(const mw_line *line)
{
    mw_str first = line->cells[line->first].text;
    return line->filled == 1 || (line->follows_gap && !has_figure(line)) ||
           (line->cells[line->first].kind == MW_CELL_WORDS &&
            (mw_sounds_like_total(first) || mw_sounds_like_remark(first)));
}

mw_profile mw_profile_of(mw_arena *arena, const mw_line *lines, size_t count, size_t width)
{
    mw_profile profile = {.columns = MW_NEW_ARRAY(arena, mw_column_profile, width), .width = width};
    size_t body = count_body(lines, count, width, false), all = count_body(lines, count, width, true), labels = 0;
    bool may_be_sparse = body < 2 && all > ROWS_OF_A_TABLE * 2;
    body = may_be_sparse ? all : body;
    for (size_t left = ROWS_OF_A_TABLE; left && body >= ROWS_OF_A_TABLE && may_close_a_table(&lines[count - 1]); left--)
        body -= may_be_in_body(&lines[--count], width, may_be_sparse);
    profile.has_table = body > 1;
    size_t head = count_head(lines, count, width, may_be_sparse, body);
    for (size_t i = 0, seen = 0; i < count && profile.rows < MOST_ROWS; i++) {
        if (!may_be_in_body(&lines[i], width, may_be_sparse) || seen++ < head)
            continue;
        add_row(&profile, &lines[i]);
        labels += mw_starts_with_label(&lines[i]);
    }
    profile.has_labels = labels * 2 > profile.rows;
    for (size_t i = 0; i < width; i++)
        settle_column(&profile, &profile.columns[i]);
    return profile;
}

mw_comparison mw_compare_line(const mw_profile *profile, const mw_line *line)
{
    mw_comparison result = {.holes = profile->usual_columns};
    for (size_t i = 0; i < MW_MIN(line->count, profile->width); i++) {
        const mw_column_profile *column = &profile->columns[i];
        mw_cell_kind kind = line->cells[i].kind;
        result.holes -= column->is_usual && kind != MW_CELL_EMPTY;
        if (!mw_is_figure(column->kind) || kind <= MW_CELL_NULL)
            continue;
        bool is_match = mw_is_figure(kind) && column->kinds[kind];
        result.matches += is_match;
        result.clashes += !is_match;
    }
    return result;
}

/* Whether a cell has more words than a value of its column could be expected to. */
static bool is_sentence(const mw_profile *profile, const mw_line *line, size_t index)
{
    const mw_column_profile *column = &profile->columns[MW_MIN(index, profile->width - 1)];
    size_t words = line->cells[index].kind == MW_CELL_WORDS ? mw_count_words(line->cells[index].text) : 0;
    if (!profile->has_table)
        return false;
    if (mw_is_figure(column->kind))
        return words >= (line->follows_gap && index == line->first ? 1 : SENTENCE_WORDS - 1);
    if (line->follows_gap)
        return words > column->most_words + 1;
    return words >= column->most_words * 2 + SENTENCE_WORDS;
}

bool mw_is_remark(const mw_profile *profile, const mw_line *line)
{
    const mw_sampled_cell *first = &line->cells[line->first];
    if (mw_is_marked_as_comment(line) || (mw_starts_with_label(line) && !profile->has_labels))
        return true;
    /* Further to the right, a cell is rather a value of its column. */
    if (first->kind != MW_CELL_WORDS || (line->first > 1 && line->count == profile->width))
        return false;
    return mw_sounds_like_remark(first->text) || (first->text.data[0] == '*' && line->filled == 1) ||
           is_sentence(profile, line, line->first) ||
           (line->count != profile->width && is_sentence(profile, line, line->reach - 1));
}

/* Of a line with no figure where the rows have one. */
static mw_likeness likeness_of_text(const mw_profile *profile, const mw_line *line, mw_comparison seen)
{
    bool has_width = line->count == profile->width, is_remark = mw_is_remark(profile, line);
    bool is_filled = seen.holes * 2 <= profile->usual_columns && line->filled > (profile->width > 1);
    if (line->count > 1 && !profile->has_spaces && line->cells[1].follows_space && (is_remark || !has_width))
        return MW_UNLIKE_A_ROW; /* a sentence with a comma in it */
    if (is_filled && has_width && !seen.clashes)
        return is_remark && !profile->figure_columns && line->filled <= 2 ? MW_PERHAPS_A_ROW : MW_LIKE_A_ROW;
    if (is_filled)
        return is_remark && (!has_width || line->filled == 1) ? MW_UNLIKE_A_ROW : MW_PERHAPS_A_ROW;
    return has_width && !seen.clashes && !(is_remark && seen.holes) ? MW_PERHAPS_A_ROW : MW_UNLIKE_A_ROW;
}

mw_likeness mw_row_likeness(const mw_profile *profile, const mw_line *line)
{
    mw_comparison seen = mw_compare_line(profile, line);
    bool has_width = line->count == profile->width, is_filled = seen.holes * 2 <= profile->usual_columns;
    if (mw_starts_with_label(line) && !profile->has_labels)
        return seen.matches > 1 && is_filled ? MW_PERHAPS_A_ROW : MW_UNLIKE_A_ROW;
    if (mw_is_marked_as_comment(line) && !(seen.matches && has_width))
        return profile->width == 1 && !profile->figure_columns && !starts_with(mw_str_trim(line->text), "# ")
                   ? MW_LIKE_A_ROW
                   : MW_UNLIKE_A_ROW;
    if (line->filled > profile->width + 1 && !has_spaces(line))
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
        has_figure(line) != has_figure(next) || mw_is_marked_as_comment(next) || mw_starts_with_label(next))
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
    if (run == 1 || mw_is_marked_as_comment(line) || mw_starts_with_label(line) || starts_with(line->text, "#"))
        return false;
    bool has_header = at && !line->follows_gap && line[-1].reach >= line->reach && line[-1].filled > 1 &&
                      !has_figure(&line[-1]) && !mw_starts_with_label(&line[-1]) &&
                      (at == 1 || line[-1].follows_gap || line[-2].filled == 1);
    bool starts_with_figure = mw_is_figure(line->cells[line->first].kind);
    if (run < ROWS_OF_A_TABLE)
        return has_header && starts_with_figure;
    if (!has_figure(line) && has_spaces(line))
        return false;
    for (size_t i = 0; i < run && line->filled == 2 && run < MW_LONGEST_ROW_PATTERN; i++)
        if (mw_sounds_like_total(line[i].cells[line[i].first].text) ||
            mw_sounds_like_remark(line[i].cells[line[i].first].text))
            return false;
    return run == MW_LONGEST_ROW_PATTERN || starts_with_figure || line->filled > 2 ||
           (has_figure(line) ? has_header : mw_sounds_like_heading(line->cells[line->reach - 1].text));
}

static bool fills_a_row(const mw_profile *profile, const mw_line *line)
{
    return line->count == profile->width && profile->width > 1 && !mw_compare_line(profile, line).holes &&
           line->filled > 1 && !mw_is_remark(profile, line);
}

size_t mw_first_row_above(const mw_profile *profile, const mw_line *lines, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const mw_line *line = &lines[i];
        bool is_pair =
            i + 1 < count && !line[1].follows_gap && fills_a_row(profile, line) && fills_a_row(profile, &line[1]);
        if (is_pair || mw_row_likeness(profile, line) == MW_LIKE_A_ROW || starts_other_table(lines, count, i))
            return i;
    }
    return count;
}
