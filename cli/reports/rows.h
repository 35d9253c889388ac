/* Rows kept for printing: as a table for people, as CSV, or as JSON. */
#pragma once

#include "engine/base/json.h"
#include "engine/run/op.h"

/* Set `arena` and `ports`, and zero the rest. */
typedef struct cli_rows {
    mw_arena *arena;
    const mw_ports *ports;
    MW_VEC(mw_value *) values; /* for each row, one for each port */
} cli_rows;

void cli_rows_add(cli_rows *rows, const mw_row *row);
void cli_rows_table(const cli_rows *rows, mw_buf *out);
void cli_rows_csv(const cli_rows *rows, mw_buf *out);
/* Adds an array with an object for each row. */
void cli_rows_json(const cli_rows *rows, mw_json *json, const char *key);
