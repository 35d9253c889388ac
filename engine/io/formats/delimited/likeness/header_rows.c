#include "engine/io/formats/delimited/likeness/header_rows.h"

#include "engine/base/name.h"
#include "engine/io/endpoint/endpoint.h"
#include "engine/io/formats/delimited/likeness/header_signs.h"

bool mw_names_every_column(const mw_line *line)
{
    mw_arena arena = {0};
    mw_name_index names = {0};
    bool is_named = line->first <= 1 && line->first + line->filled + 1 >= line->count;
    for (size_t i = line->first; is_named && i < line->reach; i++)
        is_named =
            line->cells[i].text.size && mw_name_index_add(&arena, &names, mw_str_copy(&arena, line->cells[i].text), i);
    mw_arena_free(&arena);
    return is_named;
}

/* As database clients draw below their headings. */
static bool is_rule(const mw_line *line)
{
    size_t dashes = 0;
    for (size_t i = 0; i < line->count; i++)
        for (size_t at = 0; at < line->cells[i].text.size; at++, dashes++)
            if (!strchr("-=+:", line->cells[i].text.data[at]))
                return false;
    return dashes > 2 * line->filled;
}

/* A row with a name in its first column is data, and letters such as M and T are often values. */
static bool is_row_of_units(const mw_profile *profile, const mw_line *line)
{
    size_t units = 0, brackets = 0, over_figures = 0, letters = 0, names = 0;
    for (size_t i = 0; i < MW_MIN(line->count, profile->width); i++) {
        mw_str text = line->cells[i].text;
        bool is_unit = line->cells[i].kind == MW_CELL_WORDS && mw_sounds_like_unit(text);
        if (!i && !is_unit && text.size && !mw_is_figure(profile->columns[0].kind))
            return false;
        names += !is_unit && line->cells[i].kind == MW_CELL_WORDS && !mw_is_figure(profile->columns[i].kind);
        units += is_unit;
        brackets += is_unit && (text.data[0] == '[' || text.data[0] == '(');
        letters += is_unit && text.size == 1 && mw_count_words(text);
        over_figures += is_unit && mw_is_figure(profile->columns[i].kind);
    }
    if (letters == units && !line->first)
        return false;
    if (!profile->figure_columns)
        return brackets == line->filled && (line->first || profile->rows <= 1);
    return over_figures > 1 || (over_figures && !names && (brackets || units == line->filled));
}

/* As the RDB format gives each column's width and type: 5s, 20d, N. */
static bool is_row_of_types(const mw_profile *profile, const mw_line *line)
{
    for (size_t i = 0; i < line->count; i++) {
        mw_str text = line->cells[i].text;
        if (!text.size || !strchr("sdnSDN", text.data[text.size - 1]) ||
            (text.size > 1 && mw_small_number((mw_str){text.data, text.size - 1}) < 0))
            return false;
    }
    return line->count > 1 && profile->figure_columns;
}

static size_t count_words_over_figures(const mw_profile *profile, const mw_line *line)
{
    size_t words = 0;
    for (size_t i = 0; i < MW_MIN(line->count, profile->width); i++) {
        const mw_column_profile *column = &profile->columns[i];
        words += mw_is_figure(column->kind) && line->cells[i].kind > MW_CELL_NULL && !column->kinds[MW_CELL_WORDS];
    }
    return words;
}

/* Every row starts with its date, and this line with words. */
static bool lacks_date(const mw_profile *profile, const mw_line *line)
{
    const mw_column_profile *first = profile->columns;
    return first->kind == MW_CELL_DATE && first->kinds[MW_CELL_DATE] == profile->rows &&
           line->cells[0].kind == MW_CELL_WORDS;
}

/* Words in place of figures may be a damaged row too, so they must be many, or have a header above that needs them. */
static bool has_more_headings(const mw_profile *profile, const mw_line *header, const mw_line *line, size_t left)
{
    enum { MANY = 3 };
    size_t words = count_words_over_figures(profile, line), same = 0;
    if (lacks_date(profile, line) && (line > header + 1 || (words > 1 && line->filled == words && line->count > MANY)))
        return true;
    if (words && header->cells[0].text.size && mw_str_equal(header->cells[0].text, line->cells[0].text))
        return true;
    for (size_t i = 1; i < line->count; i++)
        same += line->cells[i].text.size && mw_str_equal(line->cells[i].text, line->cells[i - 1].text);
    bool lacks_key = line->first && profile->columns[0].is_usual;
    bool has_no_key = lacks_key || mw_is_figure(profile->columns[0].kind) || mw_is_known_heading(line, left, 0);
    if (words < 2 || words * 2 < profile->figure_columns)
        return false;
    return lacks_key || (has_no_key && (!mw_names_every_column(header) || (words >= MANY && same + 1 < words)));
}

static bool continues_header(const mw_profile *profile, const mw_line *header, const mw_line *line, size_t left)
{
    if (is_rule(line))
        return true;
    if ((line->follows_gap && mw_names_every_column(header)) || line->is_broken || line->count * 2 <= header->count ||
        line->reach > header->count || mw_count_equal_cells(header, line) == header->filled)
        return false;
    if (is_row_of_types(profile, line) || (lacks_date(profile, line) && mw_starts_with_label(line)))
        return true;
    mw_header_signs found = mw_find_header_signs(profile, line, left);
    return found.as_data < 1 && (is_row_of_units(profile, line) || has_more_headings(profile, header, line, left));
}

size_t mw_count_header_rows(const mw_profile *profile, const mw_line *lines, size_t count)
{
    size_t rows = 1;
    while (rows < MW_MIN(count, MW_MOST_HEADER_ROWS) && continues_header(profile, lines, &lines[rows], count - rows))
        rows++;
    return rows;
}
