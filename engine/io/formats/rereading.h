/* Reading again what the reject file shows of a row, for a replay. Each fills the ports' slots, with text in the op's
 * scratch space, or returns MW_ROW_ERROR. */
#pragma once

#include "engine/io/endpoint/endpoint.h"
#include "engine/run/replay/note.h"

/* Why a source cannot read the record of such a note, or NULL. `ports` is what the note would say of it today. */
const char *mw_why_not_reread(mw_arena *arena, const mw_node *source, const mw_replay_note *note, uint64_t ports);
/* `op` is the source's, and need not be open. */
mw_status mw_reread_record(mw_op *op, const mw_replay_note *note, mw_str record, mw_row *row);
/* `op` is a database target's. */
mw_status mw_reread_columns(mw_op *op, mw_str csv, mw_row *row);
/* Splits what mw_row_write_csv wrote into a text for each port. One with no data is NULL. */
mw_status mw_split_row_csv(mw_op *op, mw_str csv, size_t count, mw_str **texts);
