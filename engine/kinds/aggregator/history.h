/* The file of an incremental Aggregator: every group's key and totals, each followed by the values that its MEDIANs and
 * PERCENTILEs need. docs/transformations/aggregator.md gives the layout. */
#pragma once

#include "engine/kinds/aggregator/aggregation.h"

typedef struct mw_agg_history mw_agg_history;

/* Opens what earlier runs saved, and refuses it unless it fits the node. Sets `opened` even when it fails. */
mw_status mw_agg_history_open(mw_op *op, mw_agg_history **opened);
/* Fills zeroed totals, with their text in `arena`. The key is valid until the next call. MW_END after the last. */
mw_status mw_agg_history_read_group(mw_agg_history *history, mw_str *key, char *totals, mw_arena *arena,
                                    mw_error *error);
mw_status mw_agg_history_read_value(mw_agg_history *history, mw_value *value, mw_error *error);

/* Stages the file that replaces it. In a dry run or a rehearsal this does nothing, and nor do the functions below. */
mw_status mw_agg_history_stage(mw_op *op, mw_agg_history *history);
mw_status mw_agg_history_write_group(mw_agg_history *history, mw_str key, const char *totals, mw_error *error);
mw_status mw_agg_history_write_value(mw_agg_history *history, mw_str packed, mw_error *error);
/* From `prepare`. */
mw_status mw_agg_history_finish(mw_agg_history *history, mw_error *error);
/* Accepts NULL. */
void mw_agg_history_free(mw_agg_history *history);
