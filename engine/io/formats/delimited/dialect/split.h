/* Splits delimited text into records and fields. */
#pragma once

#include "engine/io/formats/delimited/dialect/scan.h"

typedef struct mw_cell {
    const char *data;
    uint32_t size;
    bool is_quoted; /* or escaped */
    bool is_plain;  /* it lies in the record, and holds no comma, double quote, delimiter or line break */
} mw_cell;

static inline mw_str mw_cell_text(const mw_cell *cell)
{
    return (mw_str){cell->data, cell->size};
}

/* Valid until the next is read. */
typedef struct mw_csv_record {
    mw_str text; /* without its line break */
    uint64_t line;
    const mw_cell *cells; /* no more than MW_MAX_COLUMNS are kept */
    const mw_str *as_csv; /* for each cell that is not plain: its text in the record if CSV spells it so, or nothing */
    size_t count;
    bool spans_lines;
    bool is_empty; /* nothing, or nothing but delimiters */
} mw_csv_record;

/* Zeroed, it is ready to load. */
typedef struct mw_splitter {
    mw_dialect dialect;
    mw_str text;
    mw_csv_scan scan;
    size_t at; /* where the next record starts */
    uint64_t line;
    mw_cell *cells;
    mw_str *as_csv;
    size_t capacity;
    struct csv_parser *libcsv;
} mw_splitter;

/* Borrows text that starts at a record, on `line`. splitter->scan then says how much of it is whole records. */
void mw_splitter_load(mw_splitter *splitter, const mw_dialect *dialect, mw_str text, bool is_final, uint64_t line);
/* MW_END after the last whole record. Fields that are not spelt as they read go in `scratch`. For text after a closing
 * quote it gives MW_ROW_ERROR, and for a quote that has swallowed other records MW_FAILED, with the record's text and
 * line. */
mw_status mw_splitter_next(mw_splitter *splitter, mw_arena *scratch, mw_csv_record *record, mw_error *error);
void mw_splitter_free(mw_splitter *splitter);

/* CR LF counts once. */
uint64_t mw_count_line_breaks(mw_str text);
