/* The reject file, as a run writes it and as people save it again. */
#pragma once

#include "engine/base/buffer.h"

/* The columns that every release has had. */
#define MW_REJECTS_HEADING "transformation,source line,reason,row"

typedef enum mw_reject_column {
    MW_REJECT_NODE,
    MW_REJECT_LINE,
    MW_REJECT_REASON,
    MW_REJECT_ROW,
    MW_REJECT_PORT,
    MW_REJECT_CODE,
    MW_REJECT_VALUES,
    MW_REJECT_NOTE,
    MW_REJECT_COLUMNS
} mw_reject_column;

typedef struct mw_reject_line {
    mw_str cells[MW_REJECT_COLUMNS];
    uint64_t number;      /* as read: its row in the file, where the heading is 1 */
    bool has_other_cells; /* as read: with text, in columns that someone added */
} mw_reject_line;

void mw_reject_heading_write(mw_buf *out);
/* A cell that is shaped like a formula gets a mark, which reading leaves on it. */
void mw_reject_line_write(mw_buf *out, const mw_reject_line *line);
/* Quoted if CSV needs that. */
void mw_csv_write_cell(mw_buf *out, mw_str text);

/* The line lasts for the call, and a NUL follows each cell. MW_END stops the reading, as a success. */
typedef mw_status mw_reject_visitor(void *context, const mw_reject_line *line, mw_error *error);

/* Reads a plain file from its start. Columns that an earlier release lacked are empty. `name` is for messages. */
mw_status mw_reject_file_read(int fd, const char *name, mw_reject_visitor *visit, void *context, mw_error *error);
mw_status mw_reject_file_read_path(const char *path, mw_reject_visitor *visit, void *context, mw_error *error);
