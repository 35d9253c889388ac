#include "engine/io/formats/delimited/likeness/profile.h"

enum { DEEPEST_HEADER = 30, MOST_ROWS = 300, YEAR_DIGITS = 4, FEW = 3, USUAL_FIFTHS = 4 };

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
    profile->has_spaces |= mw_has_spaces(line);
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

/* It has the shape of a title: one cell, a label or a mark. */
static bool is_odd(const mw_line *line)
{
    return (line->filled == 1 && line->count > 1) || mw_is_marked_as_comment(line) || mw_starts_with_label(line);
}

static bool may_be_in_body(const mw_line *line, size_t width, bool takes_odd)
{
    return line->count == width && !line->is_broken &&
           (!is_odd(line) || (takes_odd && (line->filled > 1 || !mw_announces_remark(line))));
}

/* Lines shaped like titles are the rows if they are as many as the others, and no blank line sets them apart. */
static bool are_odd_lines_rows(const mw_line *lines, size_t count, size_t width)
{
    size_t plain = 0, above = 0, below = 0, past_gap = 0;
    bool is_past_gap = false;
    for (size_t i = 0; i < count; i++) {
        const mw_line *line = &lines[i];
        is_past_gap |= line->follows_gap && plain + below > 1;
        above = line->follows_gap && !plain ? 0 : above;
        if (may_be_in_body(line, width, false)) {
            plain++;
            below += past_gap;
            past_gap = is_past_gap = false;
        } else if (may_be_in_body(line, width, true) && plain) {
            ++*(is_past_gap ? &past_gap : &below);
        } else if (may_be_in_body(line, width, true)) {
            above += line->filled == 1 && !mw_sounds_like_remark(mw_first_cell(line)->text);
        }
    }
    size_t odd = below + (above >= FEW ? above : 0);
    return !plain || (odd >= plain && (odd > 1 || plain == 1));
}

static size_t count_body(const mw_line *lines, size_t count, size_t width, bool takes_odd)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += may_be_in_body(&lines[i], width, takes_odd);
    return found;
}

/* How many of the body's lines may be a title or the header: the first half, or less where figures start below a line
 * that has none. */
static size_t count_head(const mw_line *lines, size_t count, size_t width, bool takes_odd, size_t body)
{
    size_t half = body > 1 ? MW_MIN((body + 1) / 2, DEEPEST_HEADER) : 0, head = half;
    bool follows_words = false;
    for (size_t i = 0, seen = 0; i < count && seen <= half; i++) {
        if (!may_be_in_body(&lines[i], width, takes_odd))
            continue;
        head = follows_words && mw_has_figure(&lines[i]) ? seen : head;
        follows_words = !mw_has_figure(&lines[i]);
        seen++;
    }
    return head;
}

static bool may_close_a_table(const mw_line *line)
{
    const mw_sampled_cell *first = mw_first_cell(line);
    return line->filled == 1 || (line->follows_gap && !mw_has_figure(line)) || mw_is_total(line) ||
           (first->kind == MW_CELL_WORDS && mw_sounds_like_remark(first->text));
}

mw_profile mw_profile_of(mw_arena *arena, const mw_line *lines, size_t count, size_t width)
{
    mw_profile profile = {.columns = MW_NEW_ARRAY(arena, mw_column_profile, width), .width = width};
    bool takes_odd = are_odd_lines_rows(lines, count, width);
    size_t body = count_body(lines, count, width, takes_odd), labels = 0;
    for (size_t left = FEW; left && body >= FEW && may_close_a_table(&lines[count - 1]); left--)
        body -= may_be_in_body(&lines[--count], width, takes_odd);
    profile.has_table = body > 1;
    size_t head = count_head(lines, count, width, takes_odd, body);
    for (size_t i = 0, seen = 0; i < count && profile.rows < MOST_ROWS; i++) {
        if (!may_be_in_body(&lines[i], width, takes_odd) || seen++ < head)
            continue;
        add_row(&profile, &lines[i]);
        labels += mw_starts_with_label(&lines[i]);
    }
    profile.has_labels = labels * 2 > profile.rows;
    for (size_t i = 0; i < width; i++)
        settle_column(&profile, &profile.columns[i]);
    return profile;
}

void mw_declare_column(mw_profile *profile, size_t column, mw_cell_kind kind)
{
    if (column >= profile->width)
        return;
    mw_column_profile *declared = &profile->columns[column];
    profile->figure_columns += !mw_is_figure(declared->kind);
    declared->kind = mw_is_figure(declared->kind) ? declared->kind : kind;
    declared->is_declared = true;
    declared->kinds[kind] += !declared->kinds[kind];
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
        result.defies_port |= kind == MW_CELL_WORDS && column->is_declared;
    }
    return result;
}
