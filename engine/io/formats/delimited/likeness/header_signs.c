#include "engine/io/formats/delimited/likeness/header_signs.h"

#include <stdlib.h>

enum { COMPARED_ROWS = 50, MOST_KNOWN = 3, TELLING_COLUMNS = 30 };

/* What each sign is worth. */
static const double OVER_FIGURES = 1.5, MOST_OVER_FIGURES = 3, AS_DATA = 3.5, KNOWN_WORD = 0.75, RECURS = 0.8,
                    SLIGHT = 0.5, GRAVE = 2;

bool mw_is_known_heading(const mw_line *lines, size_t count, size_t column)
{
    const mw_sampled_cell *below = count > 1 && column < lines[1].count ? &lines[1].cells[column] : NULL;
    return lines->cells[column].kind == MW_CELL_WORDS && mw_sounds_like_heading(lines->cells[column].text) &&
           !(below && below->kind == MW_CELL_WORDS && mw_count_words(below->text) > 1 &&
             mw_count_words(lines->cells[column].text) > 1 && mw_sounds_like_heading(below->text));
}

/* The even step by which a line's numbers go up or down, or 0. Years may leave some out. */
static int step_of_numbers(const mw_line *line, bool *are_years)
{
    enum { MOST_YEARS_APART = 10 };
    int last = -1, step = 0;
    *are_years = true;
    for (const mw_sampled_cell *cell = line->cells; cell < line->cells + line->count; cell++) {
        if (cell->kind != MW_CELL_NUMBER)
            continue;
        int number = mw_small_number(cell->text), next = number - last;
        *are_years &= mw_is_year(cell->text);
        if (number < 0 || (last >= 0 && (*are_years ? abs(next) > MOST_YEARS_APART : step && next != step)))
            return 0;
        step = last >= 0 && next ? next : step;
        last = number;
    }
    return step;
}

/* Whether its numbers count the columns, as in 2019, 2020, 2021 or id, 1, 2, 3. */
static bool numbers_its_columns(const mw_profile *profile, const mw_line *lines, size_t count)
{
    bool are_years, are_years_below = false, are_over_fractions = true;
    int step = step_of_numbers(lines, &are_years),
        step_below = step && count > 1 ? step_of_numbers(lines + 1, &are_years_below) : 0;
    size_t numbers = 0;
    for (size_t i = 0; step && i < MW_MIN(lines->count, profile->width); i++)
        if (lines->cells[i].kind == MW_CELL_NUMBER) {
            numbers++;
            are_over_fractions &= profile->columns[i].has_fractions;
        }
    bool has_corner =
        lines->cells[0].kind == MW_CELL_EMPTY ? profile->columns[0].is_usual : mw_is_known_heading(lines, count, 0);
    if (!step || are_years)
        return step && (has_corner || !(step_below && are_years_below));
    return has_corner ? step == 1 || (step > 0 && numbers > 2) : step == 1 && are_over_fractions && numbers > 2;
}

static bool is_value(const mw_sampled_cell *cell)
{
    return (cell->kind == MW_CELL_NUMBER && !mw_is_year(cell->text)) || cell->kind == MW_CELL_DATE;
}

mw_header_signs mw_find_header_signs(const mw_profile *profile, const mw_line *lines, size_t count)
{
    mw_header_signs found = {0};
    bool is_numbered = numbers_its_columns(profile, lines, count);
    for (size_t i = 0; i < MW_MIN(lines->count, profile->width); i++) {
        const mw_sampled_cell *cell = &lines->cells[i];
        const mw_column_profile *column = &profile->columns[i];
        bool is_like_values = column->kinds[cell->kind] > 0;
        if (cell->kind == MW_CELL_NUMBER && (is_numbered || (mw_is_year(cell->text) && !column->has_years)))
            is_like_values = false;
        if (cell->kind == MW_CELL_CODE && count == 1 && lines->cells[0].kind == MW_CELL_CODE &&
            lines->cells[lines->reach - 1].kind == MW_CELL_CODE)
            continue; /* alone, a line of codes is a header */
        if (mw_is_figure(cell->kind) && is_like_values)
            found.as_data += mw_is_figure(column->kind) ? 1 : SLIGHT;
        else if (cell->kind > MW_CELL_NULL && mw_is_figure(column->kind))
            found.over_figures += is_like_values || (cell->kind == MW_CELL_NUMBER && !is_numbered) ? SLIGHT : 1;
        else if (cell->kind == MW_CELL_NULL || (is_value(cell) && !is_numbered && column->kinds[MW_CELL_WORDS]))
            found.as_data += SLIGHT / 2;
        if (i < TELLING_COLUMNS && found.known < MOST_KNOWN && found.as_data < 1 &&
            mw_is_known_heading(lines, count, i))
            found.known += mw_count_words(cell->text) == 1 ? 1 : SLIGHT;
    }
    for (size_t i = profile->width; i < lines->count; i++)
        found.as_data += is_value(&lines->cells[i]) ? SLIGHT : 0;
    return found;
}

static double weigh_shape(const mw_profile *profile, const mw_line *lines, size_t count)
{
    const mw_line *line = lines;
    bool has_corner = line->first == 1 && profile->columns[0].is_usual;
    size_t holes = mw_compare_line(profile, line).holes - has_corner;
    double weight = line->follows_gap ? SLIGHT / 2 : 0;
    weight -= count > 1 && line[1].follows_gap ? SLIGHT : 0;
    if (line->filled + has_corner == 1 && profile->usual_columns > 1)
        weight -= 2 * GRAVE;
    else if (holes * 2 > profile->usual_columns)
        weight -= line->count * 2 < profile->width ? 2 * GRAVE : GRAVE;
    else if (holes || line->reach > profile->width)
        weight -= KNOWN_WORD;
    bool is_prose = line->count > 1 && line->cells[1].follows_space && !profile->has_spaces;
    if (mw_is_marked_as_comment(line))
        weight -= is_prose ? 2 * GRAVE : 1;
    else if (is_prose)
        weight -= 1;
    return weight - (line->is_broken ? SLIGHT : 0);
}

double mw_header_strength(const mw_profile *profile, const mw_line *lines, size_t count, bool must_be_one)
{
    mw_header_signs found = mw_find_header_signs(profile, lines, count);
    double figures = OVER_FIGURES * found.over_figures - (must_be_one ? 0 : AS_DATA * found.as_data);
    double strength = 1 + MW_MAX(MW_MIN(figures, MOST_OVER_FIGURES), -2 * AS_DATA) + KNOWN_WORD * found.known +
                      weigh_shape(profile, lines, count);
    strength += found.known == (double)lines->filled ? SLIGHT : 0;
    if (mw_is_marked_as_comment(lines) && (lines->count != profile->width || mw_count_words(lines->cells[0].text) > 3))
        return MW_MIN(strength, -1);
    /* A label and its value, unless every heading ends in a colon. */
    mw_str last = lines->cells[lines->reach - 1].text;
    if (!mw_starts_with_label(lines) || (last.data[last.size - 1] == ':' && lines->filled >= profile->usual_columns))
        return strength;
    return lines->filled > 2 && lines->filled >= profile->usual_columns ? strength - GRAVE : MW_MIN(strength, -1);
}

size_t mw_count_equal_cells(const mw_line *line, const mw_line *other)
{
    size_t equal = 0;
    for (size_t i = 0; i < MW_MIN(line->count, other->count); i++)
        equal += line->cells[i].text.size && mw_str_equal(line->cells[i].text, other->cells[i].text);
    return equal;
}

/* Such as two sentences or two paths that start alike. A heading is often the start of its values, as in Item 1. */
static bool start_alike(mw_str text, mw_str other)
{
    enum { TELLING_START = 8 };
    size_t shared = 0;
    while (shared < MW_MIN(text.size, other.size) && text.data[shared] == other.data[shared])
        shared++;
    return shared >= TELLING_START && shared < text.size && shared < other.size;
}

double mw_recurrence(const mw_line *lines, size_t count)
{
    enum { MOST_COUNTED = 3 };
    size_t times = 0;
    for (const mw_line *row = lines + 1; row < lines + MW_MIN(count, COMPARED_ROWS); row++) {
        size_t equal = mw_count_equal_cells(lines, row);
        times += equal < lines->filled ? equal : 0; /* or else it is the header again */
        for (size_t i = 0; i < MW_MIN(lines->count, row->count) && times < MOST_COUNTED; i++)
            times += start_alike(lines->cells[i].text, row->cells[i].text);
    }
    return RECURS * (double)MW_MIN(times, MOST_COUNTED);
}

/* 1 for each heading that suits the cell below it, and -1 for each that does not. */
static int weigh_alignment(const mw_line *header, const mw_line *row, size_t shift)
{
    int weight = 0;
    for (size_t i = 0; i < header->count; i++) {
        mw_cell_kind expected = mw_kind_below_heading(header->cells[i].text), kind = row->cells[i + shift].kind;
        if (expected != MW_CELL_EMPTY && kind > MW_CELL_NULL && kind != MW_CELL_CODE)
            weight += kind == expected ? 1 : -1;
    }
    return weight;
}

/* R names each row in a first column with no heading, and quotes those names, numbers too. */
int mw_side_of_missing_headings(const mw_line *lines, size_t count, size_t width)
{
    enum { TELLING = 2 };
    size_t rows = 0, quoted_counts = 0, named_figures = 0, empty_ends = 0;
    int weight = 0;
    for (const mw_line *row = lines + 1; row < lines + MW_MIN(count, COMPARED_ROWS); row++) {
        if (row->count != width)
            continue;
        size_t figures = 0, bare_numbers = 0;
        for (size_t i = 1; i < width; i++) {
            figures += row->cells[i].kind == MW_CELL_NUMBER || row->cells[i].kind == MW_CELL_NULL;
            bare_numbers += row->cells[i].kind == MW_CELL_NUMBER && !row->cells[i].is_quoted;
        }
        if (!rows++)
            weight = weigh_alignment(lines, row, width - lines->count) - weigh_alignment(lines, row, 0);
        quoted_counts += row->cells[0].is_quoted && row->cells[0].kind == MW_CELL_NUMBER && bare_numbers;
        named_figures += row->cells[0].kind != MW_CELL_NUMBER && figures + 1 == width;
        empty_ends += row->reach < width;
    }
    if (width == lines->count + 1 && rows && quoted_counts == rows)
        return 1;
    if (width == lines->count + 1 && rows && named_figures == rows && width > 2 &&
        !mw_sounds_like_heading(lines->cells[0].text))
        weight += TELLING;
    weight -= empty_ends ? TELLING : 0;
    return (weight >= TELLING) - (weight <= -TELLING);
}
