/* Watching a dry run for the goals that it meets. Probes take the place of parts of the plan's expressions, and pass
 * everything on to the real ones, so a run costs nothing more unless it is watched. */
#pragma once

#include "engine/analysis/coverage/goals.h"

typedef struct mw_probe mw_probe;

/* Stands around one of goals->special_calls, which mw_run_unwatched works out. */
typedef const mw_value *mw_call_watcher(void *context, const mw_special_call *call, mw_eval *eval, mw_value *room);

typedef struct mw_probes {
    mw_goals *goals;
    mw_call_watcher *watcher; /* or NULL */
    void *context;
    bool is_muted; /* what is worked out meanwhile is not part of the run */

    uint64_t steps; /* operands and goals that the last run has gone through */
    struct mw_stream_goals *by_stream;
    uint64_t *arrivals; /* by node */
} mw_probes;

/* Changes goals->plan, which must be the caller's alone. The probes live as long as it does, and `probes` must too,
 * while the plan is run. Set its first three members. */
void mw_put_probes(mw_probes *probes);
const mw_value *mw_run_unwatched(const mw_expr *expr, mw_eval *eval, mw_value *room);
/* The node as it was before its probe. */
const mw_expr *mw_unwatched(const mw_expr *expr);

/* Before a run; on each of its visits; and after it. Each goal's `is_met` is then set. */
void mw_probes_start(mw_probes *probes);
void mw_probes_visit(mw_probes *probes, const mw_visit *visit);
void mw_probes_finish(mw_probes *probes, const mw_report *report);
