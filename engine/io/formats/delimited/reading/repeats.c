#include "engine/io/formats/delimited/reading/repeats.h"

#include "engine/base/utf8.h"
#include "engine/io/headings/headings.h"

#include <stdlib.h>
#include <strings.h>

enum { CASE_BIT = 'a' - 'A' };

static bool is_quote(char byte)
{
    return byte == '"' || byte == '\'';
}

static uint32_t sum_of(mw_str text)
{
    uint32_t sum = 0;
    text = mw_utf8_skip_mark(text);
    for (size_t i = 0; i < text.size; i++)
        sum += is_quote(text.data[i]) ? 0 : (unsigned char)text.data[i] | CASE_BIT;
    return sum;
}

static void allow_start(mw_header_lines *header, char byte)
{
    header->starts[(unsigned char)byte] = header->starts[(unsigned char)byte ^ CASE_BIT] = true;
}

void mw_add_header_line(mw_arena *arena, mw_header_lines *header, const mw_csv_record *record, mw_strings cells)
{
    mw_str text = record->text;
    size_t bare = text.size;
    for (size_t i = 0; i < text.size; i++)
        bare -= is_quote(text.data[i]);
    if (!header->texts.count) {
        header->least_size = bare;
        MW_EACH (cell, &cells)
            MW_PUSH(arena, &header->cells, *cell);
    }
    header->least_size = MW_MIN(header->least_size, bare);
    header->most_size =
        MW_MAX(header->most_size, MW_MAX(text.size, bare + 2 * record->count) + strlen(MW_BYTE_ORDER_MARK));
    header->sums[header->texts.count] = sum_of(text);
    MW_PUSH(arena, &header->texts, {mw_str_copy(arena, text), text.size});
    header->starts['"'] = header->starts[(unsigned char)MW_BYTE_ORDER_MARK[0]] =
        header->starts[(unsigned char)text.data[0]] = true;
    MW_EACH (cell, &cells)
        if (**cell)
            allow_start(header, **cell);
}

bool mw_has_header_sum(const mw_header_lines *header, mw_str record)
{
    uint32_t sum = sum_of(record);
    for (size_t i = 0; i < header->texts.count; i++)
        if (sum == header->sums[i])
            return true;
    return false;
}

static int compare_texts(const void *a, const void *b)
{
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

static bool are_equal(const char **some, const char **others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(some[i], others[i]) != 0)
            return false;
    return true;
}

mw_repeat mw_compare_with_header(const mw_header_lines *header, const mw_csv_record *record, mw_arena *scratch)
{
    MW_EACH (line, &header->texts)
        if (mw_str_equal(mw_utf8_skip_mark(record->text), *line))
            return MW_EXACT_REPEAT;
    /* A row could match headings of one letter by chance. */
    size_t width = header->cells.count;
    if (record->count != width || header->least_size < 2 * width + 2)
        return MW_NO_REPEAT;
    const char **cells = MW_NEW_ARRAY(scratch, const char *, width),
               **headings = MW_NEW_ARRAY(scratch, const char *, width);
    for (size_t i = 0; i < width; i++) {
        cells[i] = mw_heading_tidy(scratch, mw_cell_text(&record->cells[i]));
        headings[i] = header->cells.items[i];
    }
    if (are_equal(cells, headings, width))
        return MW_RESPELT_REPEAT;
    qsort(cells, width, sizeof *cells, compare_texts);
    qsort(headings, width, sizeof *headings, compare_texts);
    return are_equal(cells, headings, width) ? MW_REORDERED_REPEAT : MW_NO_REPEAT;
}
