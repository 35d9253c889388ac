#include "engine/io/formats/xlsx/reading/range.h"

#include "engine/io/formats/xlsx/reading/part.h"

enum { LETTERS = 26, LOWER_CASE = 0x20 };

bool mw_read_place(mw_str text, uint32_t *column, uint32_t *row)
{
    const char *at = text.data, *end = at + text.size;
    *column = *row = 0;
    at += at < end && *at == '$';
    for (unsigned letter; at < end && (letter = (unsigned)(*at | LOWER_CASE) - 'a') < LETTERS; at++)
        if ((*column = *column * LETTERS + letter + 1) > MW_SHEET_COLUMNS)
            return false;
    if (at == end)
        return *column;
    at += *at == '$';
    return mw_read_count((mw_str){at, (size_t)(end - at)}, row) && *row;
}

bool mw_read_range(const char *text, mw_sheet_range *range)
{
    size_t size = strcspn(text, ":");
    mw_sheet_range given = {0};
    if (!mw_read_place(mw_str_trim((mw_str){text, size}), &given.first_column, &given.first_row) ||
        (text[size] ? !mw_read_place(mw_str_trim(mw_str_of(text + size + 1)), &given.last_column, &given.last_row)
                    : !given.first_column || !given.first_row))
        return false;
    const mw_sheet_range all = MW_WHOLE_SHEET;
    *range = (mw_sheet_range){given.first_column ?: all.first_column, given.last_column ?: all.last_column,
                              given.first_row ?: all.first_row, given.last_row ?: all.last_row};
    return range->first_column <= range->last_column && range->first_row <= range->last_row;
}
