/* What the judging of a reject file hands on to its sending. */
#pragma once

#include "engine/analysis/replay/replay.h"
#include "engine/analysis/replay/rows.h"

#include <inttypes.h>

typedef struct mw_replayer {
    mw_arena arena, scratch;
    mw_prepared_replay *result;
    const mw_plan *mapping; /* as it is, before it is changed to add */
    mw_replay_request request;
    const atomic_bool *cancel;
    const char *reject_path, *ledger_path;
    int copy;
    mw_replay replay;
    mw_ledger today; /* what it would say of a run now */
    mw_routes *routes;
    mw_buf is_sent;                   /* a byte for each line */
    MW_VEC(mw_ledger_row) newly_sent; /* of the strangers, which the ledger lacked */
    uint64_t strangers, repeats;
    uint64_t half_reworked; /* rows that a changed mapping does not take from their source again */
} mw_replayer;

static inline void mw_replay_notice(mw_replayer *self, const char *text)
{
    MW_PUSH(&self->arena, &self->result->notices, text);
}

static inline const char *mw_rows_text(mw_replayer *self, uint64_t count)
{
    return mw_printf(&self->arena, "%" PRIu64 " row%s", count, count == 1 ? "" : "s");
}

static inline bool mw_mapping_has_changed(const mw_replayer *self)
{
    return self->replay.ledger.mapping != self->today.mapping;
}

mw_report *mw_send_judged_rows(mw_replayer *judged, const mw_run_options *options);
