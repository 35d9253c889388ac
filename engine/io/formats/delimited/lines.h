/* Spells a delimited target's header and rows, so that each value reads back as it was. */
#pragma once

#include "engine/io/formats/delimited/target.h"

/* One lane's lines. Zeroed at first. */
typedef struct mw_csv_lines {
    mw_buf out, field;
    bool has_marks;           /* the last row has a value with MW_TEXT_MARK before it */
    const mw_slots *verbatim; /* of the last row that had any, and the column at which they start */
    const mw_csv_column *record_column;
    const mw_slots *copied_whole; /* `verbatim`, if such a row's line is its source's record; or NULL */
} mw_csv_lines;

/* MW_ROW_ERROR, with nothing added, when the file has no way to spell the row. */
mw_status mw_csv_add_row(const mw_csv_target *t, mw_csv_lines *l, const mw_row *row, mw_error *error);
mw_status mw_csv_add_header(const mw_csv_target *t, mw_csv_lines *l, mw_error *error);
/* Whether the target puts MW_TEXT_MARK before this string or heading. */
bool mw_csv_needs_mark(const mw_csv_target *t, mw_str text);
/* A reader would skip a line of nothing but delimiters, so such a row gets "" in the first column where that changes no
 * value. t->column_count when there is none. */
size_t mw_csv_blank_column(const mw_csv_target *t);
void mw_csv_lines_free(mw_csv_lines *l);
