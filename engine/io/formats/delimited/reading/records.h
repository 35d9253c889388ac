/* What each record below a file's header is: a row, something to skip, or a fault. A run and a survey both ask here. */
#pragma once

#include "engine/io/formats/delimited/reading/header.h"

typedef enum mw_record_role {
    MW_RECORD_ROW,
    MW_RECORD_BLANK,
    MW_RECORD_COMMENT,
    MW_RECORD_HEADER, /* once more */
    /* The rest are faults. */
    MW_RECORD_SHORT,
    MW_RECORD_WIDE,
    MW_RECORD_BAD_QUOTES, /* which the splitter finds */
    MW_RECORD_HIDDEN_ROWS,
    MW_RECORD_ROW_AS_COMMENT,
    MW_RECORD_HEADER_AS_ROW,
    MW_RECORD_OTHER_HEADER,
    MW_RECORD_ROLES
} mw_record_role;

static inline bool mw_is_fault(mw_record_role role)
{
    return role >= MW_RECORD_SHORT;
}

/* Quick. When it is true, the record's role is MW_RECORD_ROW. */
static inline bool mw_is_plain_row(const mw_csv_layout *layout, const mw_csv_record *record)
{
    return record->count == layout->width && !record->is_empty && !record->spans_lines &&
           !mw_may_be_header(&layout->header, record->text) && !mw_starts_comment(&layout->dialect, record->text);
}

mw_record_role mw_csv_role_of(const mw_csv_settings *settings, const mw_csv_layout *layout, const mw_csv_record *record,
                              mw_arena *scratch);
/* For a fault. MW_ROW_ERROR, or MW_FAILED where the rows that follow would be misread. */
mw_status mw_csv_refuse_record(mw_record_role role, const mw_csv_settings *settings, const mw_csv_layout *layout,
                               const mw_csv_record *record, mw_error *error);

/* As a guessed `footer`: as many lines as are remarks. */
#define MW_ANY_FOOTER SIZE_MAX

/* Zeroed, but for the first three. */
typedef struct mw_footer_search {
    const mw_csv_settings *settings;
    const mw_csv_layout *layout;
    mw_arena *arena; /* for what follows; NULL if that is of no interest */
    /* Where the last rows may rather belong to the footer: how long it would then be, how many lines earlier it would
     * start, and its first text. */
    size_t doubtful_lines;
    uint64_t doubtful_breaks;
    const char *doubtful_text;
} mw_footer_search;

/* Where the footer starts in `rest`, which runs from a record to the end of the file. */
mw_status mw_csv_find_footer(mw_footer_search *search, mw_str rest, size_t *start, mw_error *error);
/* Keeps the footer out of the file's records. The search must last until those have been taken. */
void mw_csv_hold_footer(mw_csv_file *file, mw_footer_search *search);

/* Whether a cell holds this text for NULL, which may be empty. Within quotes it is a string, unless the file quotes
 * everything. */
bool mw_csv_is_null_text(const mw_csv_layout *layout, const mw_csv_record *record, const mw_cell *cell, mw_str null);

/* Whether a port of this type reads the record's cell, which it may lack, as NULL. */
static inline bool mw_csv_is_null(const mw_csv_settings *settings, const mw_csv_layout *layout,
                                  const mw_csv_record *record, size_t index, mw_type type)
{
    mw_str null = settings->null;
    if (index >= record->count)
        return true;
    const mw_cell *cell = &record->cells[index];
    if (!cell->size && settings->empty_is_null)
        return true;
    mw_str text = type == MW_STRING ? mw_cell_text(cell) : mw_str_trim(mw_cell_text(cell));
    if (mw_is_other_null(settings, text))
        null = text;
    if (type == MW_STRING)
        return !(cell->is_quoted && settings->quoted_is_text) && mw_csv_is_null_text(layout, record, cell, null);
    return mw_str_equal(text, null);
}
