/* Parses a sheet's cells into lines. */
#pragma once

#include "engine/io/formats/delimited/sheet/lines.h"
#include "engine/io/formats/xlsx/reading/range.h"
#include "engine/io/formats/xlsx/reading/workbook.h"

/* Of one row, and of those in one step of parsing. */
enum { MW_MOST_ROW_TEXT = 32 << 20 };

typedef struct mw_open_cell {
    size_t depth; /* 0: none is open */
    char type;    /* see rows.c */
    mw_shown_as shown;
    bool has_formula, has_value, lacks_style;
} mw_open_cell;

/* Telling text from blanks may mean parsing all the shared strings. */
typedef enum mw_sheet_task { MW_READ_ROWS, MW_FIND_ANY_VALUE, MW_FIND_VISIBLE_VALUE } mw_sheet_task;

/* Set `range`, `styles`, `task`, `most_text` and lines.width, and zero the rest. It must not move. */
typedef struct mw_sheet_rows {
    mw_part part;
    mw_sheet_range range;
    mw_cell_styles styles;
    mw_sheet_task task;
    size_t most_text; /* that its lines may hold */
    mw_sheet_lines lines;

    mw_workbook *book;
    const char *name;
    bool is_in_data, has_data;
    size_t row_depth; /* 0: none is open */
    uint32_t row, last_row, column;
    bool is_numbered;   /* the last row that was opened */
    uint32_t first_row; /* the number of the first, if it has one; or 0 */
    mw_open_cell cell;
    mw_cell_text_reader value;
} mw_sheet_rows;

/* Parsing its part then adds to the lines. */
mw_status mw_sheet_rows_open(mw_sheet_rows *rows, mw_workbook *book, const mw_worksheet *sheet, mw_error *error);
/* For rows that are fed through part.xml, from the sheet that `model` has open. */
void mw_sheet_rows_like(mw_sheet_rows *rows, const mw_sheet_rows *model);
/* Whether whatever comes next would start at a row. */
bool mw_sheet_is_between_rows(const mw_sheet_rows *rows);
void mw_sheet_rows_close(mw_sheet_rows *rows);

mw_status mw_sheet_has_data(mw_workbook *book, const mw_worksheet *sheet, mw_sheet_task task, bool *has_data,
                            mw_error *error);
