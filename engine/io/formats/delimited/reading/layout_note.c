/* The note is numbers with dots between them: a sum of the ports' names, the flags, the width, the delimiter's size and
 * bytes, and then each port's column from 1, unless they stand in order. */
#include "engine/io/formats/delimited/reading/layout_note.h"

#include <stdlib.h>
#include <xxhash.h>

enum { HAS_HEADER = 1, QUOTES_HEADINGS = 2, QUOTES_NEEDLESSLY = 4, HEXADECIMAL = 16 };

static uint32_t sum_names(const mw_ports *ports)
{
    uint64_t sum = 0;
    MW_EACH (port, ports)
        sum = XXH3_64bits_withSeed((*port)->name, strlen((*port)->name), sum);
    return (uint32_t)sum;
}

const char *mw_csv_layout_note(mw_arena *arena, const mw_ports *ports, const mw_csv_layout *layout)
{
    mw_buf note = {0};
    mw_str delimiter = layout->dialect.delimiter;
    unsigned flags = (layout->has_header ? HAS_HEADER : 0) | (layout->quotes_headings ? QUOTES_HEADINGS : 0) |
                     (layout->quotes_needlessly ? QUOTES_NEEDLESSLY : 0);
    mw_buf_printf(&note, "%x.%x.%zx.%zx", sum_names(ports), flags, layout->width, delimiter.size);
    for (size_t i = 0; i < delimiter.size; i++)
        mw_buf_printf(&note, ".%x", (unsigned char)delimiter.data[i]);
    bool is_in_order = true;
    for (size_t i = 0; i < ports->count; i++)
        is_in_order &= layout->columns[i] == (int32_t)i;
    for (size_t i = 0; i < ports->count && !is_in_order; i++)
        mw_buf_printf(&note, ".%x", (unsigned)(layout->columns[i] + 1));
    return mw_buf_finish(&note, arena);
}

static size_t take_number(const char **note)
{
    char *end;
    size_t number = strtoul(*note, &end, HEXADECIMAL);
    *note = end + (*end == '.');
    return number;
}

bool mw_csv_layout_from_note(mw_arena *arena, const char *note, const mw_ports *ports, const mw_dialect *dialect,
                             mw_csv_layout *layout)
{
    if (!note || take_number(&note) != sum_names(ports))
        return false;
    size_t flags = take_number(&note), width = take_number(&note), size = take_number(&note);
    if (!size || size > strlen(note))
        return false;
    char *delimiter = mw_alloc_zeroed(arena, size + 1);
    for (size_t i = 0; i < size; i++)
        delimiter[i] = (char)take_number(&note);
    int32_t *columns = MW_NEW_ARRAY(arena, int32_t, ports->count);
    *layout = (mw_csv_layout){.dialect = *dialect,
                              .width = width,
                              .columns = columns,
                              .has_header = flags & HAS_HEADER,
                              .quotes_headings = flags & QUOTES_HEADINGS,
                              .quotes_needlessly = flags & QUOTES_NEEDLESSLY};
    layout->dialect.delimiter = (mw_str){delimiter, size};
    bool is_in_order = !*note;
    for (size_t i = 0; i < ports->count; i++) {
        size_t column = is_in_order ? i + 1 : take_number(&note);
        columns[i] = (int32_t)MW_MIN(column, (size_t)MW_MAX_COLUMNS) - 1;
        layout->lacks_columns |= columns[i] == MW_NO_COLUMN;
    }
    return true;
}
