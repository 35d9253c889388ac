#include "engine/run/rows/prefilter.h"

#include "engine/expr/tree.h"

enum { FEWEST_PREFILTERED = 3 };

/* False unless the step is `port = constant`, or that AND more. */
static bool find_prefilter(const mw_step *step, mw_prefilter *prefilter)
{
    if (!step->is_bare || step->convert_to)
        return false;
    const mw_expr *test = step->expr;
    while (test->kind == MW_EXPR_BINARY && test->op == MW_OP_AND)
        test = test->operands[0];
    if (test->kind != MW_EXPR_BINARY || test->op != MW_OP_EQUAL)
        return false;
    const mw_expr *port = test->operands[0];
    const mw_value *constant = test->operands[1]->constant;
    if (port->kind != MW_EXPR_PORT || !constant || constant->type != port->type ||
        (port->type != MW_INTEGER && port->type != MW_STRING))
        return false;
    *prefilter =
        (mw_prefilter){.fingerprint = mw_fingerprint(constant), .result = step->slot, .port = port->slot, .count = 1};
    return true;
}

const mw_prefilter *mw_prefilters_of(mw_arena *arena, const mw_step *const *steps, size_t count)
{
    mw_prefilter *prefilters = MW_NEW_ARRAY(arena, mw_prefilter, count + 1);
    for (size_t i = count; i--;)
        if (find_prefilter(steps[i], &prefilters[i]) && prefilters[i].port == prefilters[i + 1].port)
            prefilters[i].count += prefilters[i + 1].count;
    bool has_any = false;
    for (size_t i = 0; i < count; i++) {
        prefilters[i].count = prefilters[i].count < FEWEST_PREFILTERED ? 0 : prefilters[i].count;
        has_any |= prefilters[i].count > 0;
    }
    return has_any ? prefilters : NULL;
}
