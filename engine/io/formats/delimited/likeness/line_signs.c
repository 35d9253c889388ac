#include "engine/io/formats/delimited/likeness/line_signs.h"

static bool starts_with(mw_str text, const char *start)
{
    return text.size >= strlen(start) && memcmp(text.data, start, strlen(start)) == 0;
}

bool mw_has_figure(const mw_line *line)
{
    for (size_t i = 0; i < line->count; i++)
        if (mw_is_figure(line->cells[i].kind))
            return true;
    return false;
}

bool mw_has_spaces(const mw_line *line)
{
    for (size_t i = 1; i < line->count; i++)
        if (line->cells[i].follows_space)
            return true;
    return false;
}

bool mw_is_marked_as_comment(const mw_line *line)
{
    static const char *const marks[] = {"# ", "##",  "#\t", "// ", "/*",  "% ",  "%%",
                                        "! ", "** ", "***", "---", "===", "___", "```"};
    mw_str text = mw_str_trim(line->text);
    text = line->cells[0].is_quoted && line->cells[0].text.size ? line->cells[0].text : text;
    if (line->cells[0].kind == MW_CELL_NULL && (line->filled > 1 || text.data[0] == '#'))
        return false;
    for (size_t i = 0; i < MW_COUNT(marks); i++)
        if (starts_with(text, marks[i]))
            return true;
    return line->filled == 1 && (starts_with(text, "#") || starts_with(text, "//")) &&
           (line->count == 1 || line->cells[0].text.size <= 2);
}

bool mw_starts_with_label(const mw_line *line)
{
    const mw_sampled_cell *cell = mw_first_cell(line);
    return cell->kind == MW_CELL_WORDS && cell->text.data[cell->text.size - 1] == ':';
}

bool mw_announces_remark(const mw_line *line)
{
    const mw_sampled_cell *first = mw_first_cell(line);
    if (mw_is_marked_as_comment(line) || mw_starts_with_label(line))
        return true;
    return first->kind == MW_CELL_WORDS &&
           (mw_opens_remark(first->text) || (line->filled == 1 && starts_with(first->text, "* ")));
}

/* A closing balance may start with its date. */
bool mw_is_total(const mw_line *line)
{
    for (size_t i = line->first; i < (line->follows_gap ? line->count : line->first + 1); i++)
        if (line->cells[i].kind == MW_CELL_WORDS)
            return mw_sounds_like_total(line->cells[i].text);
    return false;
}
