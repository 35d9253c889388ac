/* Which files a source reads: one, those that match a pattern, or those that a list names. */
#pragma once

#include "engine/io/bytes/paths.h"
#include "engine/io/endpoint/endpoint.h"

/* The paths, in order, for mw_inflow_open: at least one, which is NULL for text given in place of a file. */
mw_status mw_source_files(mw_arena *arena, const mw_endpoint *endpoint, mw_strings *paths, mw_error *error);
/* The same, for a reader's `open`. It also keeps the run from overwriting them, and tells it their size. */
mw_status mw_open_source_files(mw_op *op, mw_arena *arena, mw_strings *paths);
/* The source kind's `add_reads`. */
void mw_add_source_reads(mw_arena *arena, const mw_node *source, mw_reads *reads);
