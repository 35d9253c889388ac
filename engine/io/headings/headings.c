/* A heading matches in any letter case. Failing that, it matches the name that would be made from it. */
#include "engine/io/headings/headings.h"

#include "engine/base/buffer.h"
#include "engine/base/name.h"
#include "engine/base/utf8.h"

#include <stdlib.h>
#include <utf8proc.h>

/* Headings by name. */
typedef struct directory {
    const char **keys;
    size_t count;
    mw_name_index first;
    bool *has_namesake;   /* by the first column of each name */
    int32_t *by_spelling; /* for each want, once any name has proved to have several columns */
} directory;

/* A heading, of a column or of a want. */
typedef struct spelling {
    const char *text;
    size_t index;
} spelling;

static bool is_padding(int32_t character)
{
    enum { ZERO_WIDTH_SPACE = 0x200B, BYTE_ORDER_MARK = 0xFEFF };
    return character == '\t' || character == '\n' || character == '\r' || character == ZERO_WIDTH_SPACE ||
           character == BYTE_ORDER_MARK || (character > 0 && utf8proc_category(character) == UTF8PROC_CATEGORY_ZS);
}

const char *mw_heading_tidy(mw_arena *arena, mw_str text)
{
    const char *start = NULL, *end = NULL;
    for (mw_str rest = text; rest.size;) {
        const char *at = rest.data;
        if (is_padding(mw_utf8_take(&rest)))
            continue;
        start = start ? start : at;
        end = rest.data;
    }
    mw_str trimmed = start ? (mw_str){start, (size_t)(end - start)} : mw_str_of("");
    const char *heading = mw_str_copy(arena, trimmed);
    utf8proc_uint8_t *composed =
        mw_utf8_length(trimmed) < trimmed.size ? utf8proc_NFC((const utf8proc_uint8_t *)heading) : NULL;
    if (composed)
        heading = mw_strdup(arena, (const char *)composed);
    free(composed);
    return heading;
}

static directory make_directory(mw_arena *arena, const char **keys, size_t count)
{
    directory made = {.keys = keys, .count = count, .has_namesake = MW_NEW_ARRAY(arena, bool, count)};
    for (size_t i = 0, first; i < count; i++)
        if (mw_name_index_find(&made.first, mw_str_of(keys[i]), &first))
            made.has_namesake[first] = true;
        else
            mw_name_index_add(arena, &made.first, keys[i], i);
    return made;
}

static int compare_spellings(const void *a, const void *b)
{
    const spelling *first = a, *second = b;
    return strcmp(first->text, second->text) ?: (first->index > second->index) - (first->index < second->index);
}

static size_t count_spelt_so(const spelling *sorted, size_t count, const char *text)
{
    size_t equal = 0;
    while (equal < count && strcmp(sorted[equal].text, text) == 0)
        equal++;
    return equal;
}

/* Where several columns match, a port takes the one that is spelt exactly as it is. If as many ports match as columns,
 * they pair in order. */
static int32_t *bind_by_spelling(mw_arena *arena, const directory *from, const mw_csv_wants *wants)
{
    int32_t *bound = MW_NEW_ARRAY(arena, int32_t, wants->count);
    spelling *columns = MW_NEW_ARRAY(arena, spelling, from->count),
             *ports = MW_NEW_ARRAY(arena, spelling, wants->count);
    size_t named = 0;
    for (size_t i = 0; i < from->count; i++)
        columns[i] = (spelling){from->keys[i], i};
    for (size_t i = 0; i < wants->count; i++)
        if (!wants->items[i].position)
            ports[named++] = (spelling){wants->items[i].heading, i};
    qsort(columns, from->count, sizeof *columns, compare_spellings);
    qsort(ports, named, sizeof *ports, compare_spellings);
    for (size_t port = 0, column = 0, rivals; port < named; port += rivals) {
        const char *text = ports[port].text;
        while (column < from->count && strcmp(columns[column].text, text) < 0)
            column++;
        size_t equal = count_spelt_so(columns + column, from->count - column, text);
        rivals = count_spelt_so(ports + port, named - port, text);
        for (size_t i = 0; i < rivals; i++)
            bound[ports[port + i].index] = equal == 1 || equal == rivals
                                               ? (int32_t)columns[column + (equal > 1 ? i : 0)].index
                                               : MW_SEVERAL_COLUMNS;
    }
    return bound;
}

static int32_t find(mw_arena *arena, directory *columns, const mw_csv_wants *wants, size_t index)
{
    size_t first;
    if (!mw_name_index_find(&columns->first, mw_str_of(wants->items[index].heading), &first))
        return MW_NO_COLUMN;
    if (!columns->has_namesake[first])
        return (int32_t)first;
    columns->by_spelling = columns->by_spelling ?: bind_by_spelling(arena, columns, wants);
    return columns->by_spelling[index];
}

static directory make_loose_directory(mw_arena *arena, const mw_strings *headings)
{
    const char **names = MW_NEW_ARRAY(arena, const char *, headings->count);
    for (size_t i = 0; i < headings->count; i++) {
        const char *heading = headings->items[i];
        heading += i == 0 && heading[0] == '#'; /* as PowerCenter starts a header */
        names[i] = mw_name_from_text(arena, mw_str_trim(mw_str_of(heading)));
    }
    return make_directory(arena, names, headings->count);
}

/* A port for a column with no heading must not read the one that another port has found by its heading. */
static void unbind_unnamed(mw_arena *arena, const mw_strings *headings, const mw_csv_wants *wants, int32_t *columns)
{
    bool *is_found = MW_NEW_ARRAY(arena, bool, headings->count);
    for (size_t i = 0; i < wants->count; i++)
        if (!wants->items[i].position && columns[i] >= 0)
            is_found[columns[i]] = true;
    for (size_t i = 0; i < wants->count; i++)
        if (wants->items[i].position && !wants->items[i].heading[0] && columns[i] >= 0 && is_found[columns[i]])
            columns[i] = MW_NO_COLUMN;
}

int32_t *mw_headings_bind(mw_arena *arena, const mw_strings *headings, const mw_csv_wants *wants)
{
    int32_t *columns = MW_NEW_ARRAY(arena, int32_t, wants->count);
    directory exact = make_directory(arena, headings->items, headings->count), loose = {0};
    for (size_t i = 0; i < wants->count; i++) {
        size_t position = wants->items[i].position;
        if (position) {
            columns[i] = position <= headings->count ? (int32_t)position - 1 : MW_NO_COLUMN;
        } else if ((columns[i] = find(arena, &exact, wants, i)) == MW_NO_COLUMN) {
            loose = loose.keys ? loose : make_loose_directory(arena, headings);
            columns[i] = find(arena, &loose, wants, i);
        }
    }
    unbind_unnamed(arena, headings, wants, columns);
    return columns;
}

static const char *heading_at(const mw_strings *row, size_t column)
{
    return column < row->count ? row->items[column] : "";
}

static bool names_every_column(mw_arena *arena, const mw_strings *rows, size_t count)
{
    mw_name_index names = {0};
    for (size_t column = 0; column < rows->count; column++) {
        bool has_any = false;
        for (size_t row = 0; row < count; row++)
            has_any |= heading_at(&rows[row], column)[0] != '\0';
        if (has_any && !(rows->items[column][0] && mw_name_index_add(arena, &names, rows->items[column], column)))
            return false;
    }
    return true;
}

mw_strings mw_headings_of_rows(mw_arena *arena, const mw_strings *rows, size_t count)
{
    if (names_every_column(arena, rows, count))
        return rows[0];
    mw_strings headings = {0};
    const char **groups = MW_NEW_ARRAY(arena, const char *, count);
    for (size_t column = 0; column < rows->count; column++) {
        mw_buf joined = {0};
        for (size_t row = 0; row < count; row++) {
            const char *part = heading_at(&rows[row], column);
            bool is_in_group = row + 1 < count && heading_at(&rows[count - 1], column)[0] && groups[row];
            groups[row] = part = part[0] || !is_in_group ? part : groups[row];
            if (part[0])
                mw_buf_printf(&joined, "%s%s", joined.size ? " " : "", part);
        }
        MW_PUSH(arena, &headings, mw_buf_finish(&joined, arena));
    }
    return headings;
}
