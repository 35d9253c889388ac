/* A delimited source's files as records of fields. Each engine's own CSV reader takes stray quotes, short rows and
 * empty rows otherwise than we do, so the files are read as lines and split here. */
#pragma once

#include "engine/convert/sql/nodes/nodes.h"
#include "engine/io/formats/delimited/delimited.h"

/* Makes a table of `_file`, `_line`, `_text` and `_fields`, whose items still have their quotes, and takes it in hand.
 * The first `skip` lines of each file are left out, but for one that fills `barred_width` fields, unless that is 0. */
void mw_sql_read_records(mw_sql *g, const mw_endpoint *endpoint, const mw_dialect *dialect, int64_t skip,
                         size_t barred_width);
/* The text of one of `_fields`. */
const char *mw_sql_field_text(mw_sql *g, const mw_dialect *dialect, const char *field);
/* A pattern for the text that mw_needs_quoting finds. */
const char *mw_sql_needs_quotes(mw_sql *g, const mw_dialect *dialect);
