/* What each value of a row becomes in a sheet. A dry run goes through this too, and so rejects the same rows. */
#pragma once

#include "engine/io/formats/xlsx/writing/target.h"

enum { MW_XLSX_MOST_PLACES = 30 };

/* How a cell is shown. */
typedef enum mw_xlsx_style {
    MW_SHOW_GENERAL,
    MW_SHOW_HEADING,
    MW_SHOW_TEXT, /* it stays text even when it is edited */
    MW_SHOW_DATE,
    MW_SHOW_SECONDS,
    MW_SHOW_MILLISECONDS,
    MW_SHOW_COLUMN_DATE, /* the column's own date format */
    MW_SHOW_PLACES,      /* plus the number of decimal places */
    MW_CELL_STYLES = MW_SHOW_PLACES + MW_XLSX_MOST_PLACES + 1
} mw_xlsx_style;

typedef enum mw_xlsx_content { MW_NO_CELL, MW_TEXT_CELL, MW_NUMBER_CELL, MW_BOOLEAN_CELL } mw_xlsx_content;

typedef struct mw_xlsx_out_cell {
    mw_xlsx_content content;
    mw_xlsx_style style;
    mw_str text;
    double number;        /* a boolean's is 0 or 1 */
    size_t width;         /* the characters that it shows, unless it is text */
    bool has_many_digits; /* a number that takes more than 15 digits to spell exactly */
} mw_xlsx_out_cell;

mw_xlsx_out_cell mw_xlsx_text_cell(mw_str text);
/* False, leaving the cell unfit for use, unless the value is a number or a date that Excel can hold. */
bool mw_xlsx_set_typed_cell(mw_xlsx_out_cell *cell, const mw_xlsx_column *column, const mw_value *value);

/* Each fills a cell for every column. Text is borrowed from the row, or lies in op->eval->scratch. */
void mw_xlsx_heading_cells(const mw_xlsx_target *t, mw_xlsx_out_cell *cells);
/* `spelling` is for its own use. MW_ROW_ERROR when the row cannot be written. */
mw_status mw_xlsx_row_cells(mw_op *op, const mw_row *row, mw_buf *spelling, mw_xlsx_out_cell *cells);

/* The number format of a style, as Excel spells it. Empty for its usual one. */
mw_str mw_xlsx_style_code(const mw_xlsx_column *column, mw_xlsx_style style);
