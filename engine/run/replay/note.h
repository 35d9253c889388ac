/* The `replay` cell of a reject file: where the row goes back in, and how to tell whether it has been mended. It
 * depends only on the row, the mapping and its parameters, so the file's bytes are the same on every run. */
#pragma once

#include "engine/expr/expr.h"
#include "engine/run/replay/reject_file.h"

/* As a tag's `file`: the record lacks a part of what the source had. */
#define MW_PARTIAL_RECORD UINT32_MAX

/* What the `row` cell holds. */
typedef enum mw_row_form {
    MW_ROW_UNREADABLE, /* text for people only */
    MW_ROW_RECORD,     /* as the source `from` had it */
    MW_ROW_PORTS,      /* the ports of the output `from`, as CSV */
    MW_ROW_COLUMNS,    /* a table's columns as its target spelt them, as CSV */
} mw_row_form;

typedef struct mw_replay_note {
    const char *at; /* the name of its mw_reentry; NULL if it has none */
    uint64_t reach; /* that reentry's */
    uint64_t given; /* to write: a sum of the run's own parameters, so that the rows of two runs are told apart */
    uint64_t line;
    mw_row_flag flag;
    mw_row_form form;
    const char *from;
    uint64_t ports;            /* that of the reentry whose ports the row has */
    const char *file, *layout; /* as in mw_note_file */
    bool has_values;
    bool keeps_original; /* to write: a copy of the row, by which a mend shows which columns it changed */
    uint64_t id;         /* by which the ledger knows it; set by writing and by reading */
} mw_replay_note;

/* For a line whose other cells are filled. Replaces what `out` holds. */
void mw_note_write(mw_buf *out, mw_replay_note *note, const mw_reject_line *line);

typedef struct mw_noted_line {
    mw_reject_line line; /* without the marks and line ends that only saving it gave it */
    mw_replay_note note;
    bool has_mended_row, has_mended_values;
    mw_str original_row; /* before any mend; its data is NULL if that is not known */
    /* When the value that the reason quotes was changed, and one of the values was that: */
    const char *quoted_name;
    mw_str quoted_mend; /* the values cell with that change */
} mw_noted_line;

/* Fails for a line that has no note, or one that was changed. */
mw_status mw_note_read(mw_arena *arena, const mw_reject_line *line, mw_noted_line *noted, mw_error *error);

/* The value that the reason of an unmended line quotes, if the row or the values have that just once. Otherwise its
 * data is NULL. */
mw_str mw_quoted_value(mw_arena *arena, const mw_noted_line *noted);
/* Changes that value. */
void mw_mend_quoted_value(mw_arena *arena, mw_noted_line *noted, mw_str typed);
