#include "engine/analysis/coverage/coverage.h"

mw_report *mw_execute_covered(mw_plan *plan, const mw_run_options *options, mw_coverage *coverage)
{
    mw_report *report = mw_execute(plan, options);
    bool is_first = !coverage->branches.count;
    size_t at = 0;
    MW_EACH (node, &plan->nodes)
        MW_EACH (output, &(*node)->outputs) {
            if (!(*output)->condition)
                continue;
            if (is_first)
                MW_PUSH(coverage->arena, &coverage->branches,
                        {.kind = MW_BRANCH_GROUP, .at = mw_output_link(coverage->arena, *output), .what = "a row"});
            if (at < coverage->branches.count && mw_report_rows(report, *output))
                coverage->branches.items[at].reach = MW_REACHED;
            at++;
        }
    return report;
}
