/* Sending the rows of a reject file where they did not arrive. docs/rejects.md has the rules. */
#pragma once

#include "engine/analysis/replay/browsing.h"
#include "engine/run/real_run/run_mapping.h"

typedef struct mw_replay_request {
    const char *file;
    bool is_trusted;      /* it sends rows for which the ledger cannot vouch, but never one that it knows was sent */
    mw_reject_group only; /* unless its node is NULL, the other rows go on waiting */
} mw_replay_request;

/* A replay that is ready to run. Free it before the plan that it was made from. */
typedef struct mw_prepared_replay {
    mw_plan *plan;     /* that it runs */
    const bool *nodes; /* by index: those that take part */
    uint64_t rows, mended;
    mw_strings notices;
    bool needs_trust; /* only `is_trusted` is lacking, if it was refused */
    struct mw_replayer *own;
} mw_prepared_replay;

/* Reads the whole file, and changes nothing. Fails if any row of it cannot be replayed. `plan` is valid, and of
 * `options` only `rejects` and `cancel` count. Free the result either way. */
mw_status mw_prepare_replay(const mw_plan *plan, const mw_replay_request *request, const mw_run_options *options,
                            mw_prepared_replay *prepared, mw_error *error);
void mw_prepared_replay_free(mw_prepared_replay *prepared);

/* As mw_run_mapping, whose `execute` it supplies. A refusal is a failed run. */
mw_run_outcome mw_replay_mapping(const mw_run_request *run, const mw_replay_request *request);
