/* Knows a header again among the rows, as where files have been joined. */
#pragma once

#include "engine/io/endpoint/endpoint.h"
#include "engine/io/formats/delimited/dialect/split.h"

#include <limits.h>

/* The lines of a header as the file has them. Zeroed, it has none. */
typedef struct mw_header_lines {
    MW_VEC(mw_str) texts;
    mw_strings cells; /* of the first, tidy */
    /* What they have in common with the same cells in any order, letter case or quoting. */
    size_t least_size, most_size;
    bool starts[UCHAR_MAX + 1];
    uint32_t sums[MW_MOST_HEADER_ROWS];
} mw_header_lines;

/* `cells` are the record's, tidy. */
void mw_add_header_line(mw_arena *arena, mw_header_lines *header, const mw_csv_record *record, mw_strings cells);

/* For mw_may_be_header. */
bool mw_has_header_sum(const mw_header_lines *header, mw_str record);
/* Quick, and rarely true of a row. */
static inline bool mw_may_be_header(const mw_header_lines *header, mw_str record)
{
    return record.size &&
           (record.size - header->least_size <= header->most_size - header->least_size) &
               header->starts[(unsigned char)record.data[0]] &&
           mw_has_header_sum(header, record);
}

typedef enum mw_repeat { MW_NO_REPEAT, MW_EXACT_REPEAT, MW_RESPELT_REPEAT, MW_REORDERED_REPEAT } mw_repeat;

mw_repeat mw_compare_with_header(const mw_header_lines *header, const mw_csv_record *record, mw_arena *scratch);
