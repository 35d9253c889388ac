/* What an Aggregator adds to a run's summary, by its tracing level. */
#pragma once

#include "engine/kinds/aggregator/groups.h"

/* Set `aggregation` and zero the rest. */
typedef struct mw_group_trace {
    const mw_aggregation *aggregation;
    uint64_t groups;
    mw_arena arena;
    mw_strings lines;
} mw_group_trace;

/* `packed` is a group as mw_groups_next gives it. */
void mw_trace_group(mw_group_trace *trace, const char *packed);
/* From `finish`. Also counts the rows that went to disk. */
void mw_trace_report(const mw_group_trace *trace, mw_op *op, const mw_groups *groups);
