/* Places in a sheet, as in B3 and B3:F100. */
#pragma once

#include "engine/base/basics.h"

enum { MW_SHEET_COLUMNS = 16384, MW_SHEET_ROWS = 1048576 };

/* Each from 1, and the last ones included. */
typedef struct mw_sheet_range {
    uint32_t first_column, last_column, first_row, last_row;
} mw_sheet_range;

#define MW_WHOLE_SHEET ((mw_sheet_range){1, MW_SHEET_COLUMNS, 1, UINT32_MAX})

/* Takes letters, digits or both. What is left out is 0. */
bool mw_read_place(mw_str text, uint32_t *column, uint32_t *row);
/* B3:F100, B3:F, B:F, 3:100, or B3 for all from there on. */
bool mw_read_range(const char *text, mw_sheet_range *range);
