/* Where things stand in a file, or a sheet, that is made for a source to read. A setting that is only a guess skips no
 * line that could be a row, so such a file has no text for it to skip. */
#pragma once

#include "engine/io/endpoint/source_file.h"
#include "engine/io/formats/delimited/reading/source.h"
#include "engine/io/headings/placement.h"

#define MW_INVENTED_REMARK "Invented rows"
/* Stands where a line must not be empty, in a column that no port reads. */
#define MW_FILLER "x"

typedef struct mw_source_table {
    mw_placement placement;
    uint64_t blank_lines, title_lines, header_rows, footer_lines; /* in this order, with the rows before the last */
} mw_source_table;

mw_status mw_lay_out_table(mw_arena *arena, const mw_csv_source *source, mw_source_table *table, mw_error *error);
/* The text of a cell in one of the header's rows, from 0. */
const char *mw_header_cell(const mw_source_table *table, uint64_t row, size_t column);
/* Whether the source would accept a further column that it does not read. */
bool mw_takes_spare_column(const mw_csv_settings *settings);
