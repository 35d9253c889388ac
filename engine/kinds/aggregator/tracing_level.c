/* Words the notices of each tracing level. */
#include "engine/kinds/aggregator/tracing_level.h"

#include "engine/value/bytes/codec.h"
#include "engine/value/fields/field.h"

#include <inttypes.h>

enum { TRACED_GROUPS = 20, TRACED_CHARACTERS = 40, KB = 1024 };

void mw_trace_group(mw_group_trace *trace, const char *packed)
{
    const mw_aggregation *aggregation = trace->aggregation;
    if (++trace->groups > TRACED_GROUPS || aggregation->tracing < MW_VERBOSE_DATA)
        return;
    mw_value value;
    const char *results = packed;
    for (size_t i = 0; i < aggregation->keys.count; i++)
        results = mw_value_unpack(results, &value);
    mw_buf line = {0};
    mw_buf_add_text(&line, mw_key_describe(&trace->arena, &aggregation->keys, (mw_str){packed, results - packed}));
    MW_EACH (measure, &aggregation->inner.list) {
        results = mw_value_unpack(results, &value);
        if (measure->text)
            mw_buf_printf(&line, "%s%s = %s", line.size ? ", " : "", measure->text,
                          mw_value_describe(&trace->arena, &value, TRACED_CHARACTERS));
    }
    MW_PUSH(&trace->arena, &trace->lines, mw_buf_finish(&line, &trace->arena));
}

void mw_trace_report(const mw_group_trace *trace, mw_op *op, const mw_groups *groups)
{
    const mw_aggregation *aggregation = trace->aggregation;
    mw_count(op, MW_TALLY_SPILLED, groups->spilled);
    if (aggregation->tracing >= MW_NORMAL && aggregation->history)
        mw_notice(op, "the history %s comes to %" PRIu64 " group%s", aggregation->history, trace->groups,
                  trace->groups == 1 ? "" : "s");
    if (aggregation->tracing >= MW_VERBOSE_INITIALIZATION && aggregation->is_sorted)
        mw_notice(op, "sorted input, so one group is held at a time");
    else if (aggregation->tracing >= MW_VERBOSE_INITIALIZATION)
        mw_notice(op, "data cache %zuK, index cache %zuK, overflow to %s", groups->table.data_limit / KB,
                  groups->table.index_limit / KB,
                  aggregation->cache_folder ? aggregation->cache_folder : "the temporary folder");
    MW_EACH (line, &trace->lines)
        mw_notice(op, "group %s", *line);
}
