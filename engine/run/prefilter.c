#include "engine/run/prefilter.h"

#include "engine/expr/tree.h"

enum { FEWEST_GUARDED = 3 };

/* False unless the step is `port = constant`, or that AND more. */
static bool find_guard(const mw_step *step, mw_guard *guard)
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
    *guard = (mw_guard){.fingerprint = mw_fingerprint(constant), .result = step->slot, .port = port->slot, .count = 1};
    return true;
}

const mw_guard *mw_guards_of(mw_arena *arena, const mw_step *const *steps, size_t count)
{
    mw_guard *guards = MW_NEW_ARRAY(arena, mw_guard, count + 1);
    for (size_t i = count; i--;)
        if (find_guard(steps[i], &guards[i]) && guards[i].port == guards[i + 1].port)
            guards[i].count += guards[i + 1].count;
    bool has_any = false;
    for (size_t i = 0; i < count; i++) {
        guards[i].count = guards[i].count < FEWEST_GUARDED ? 0 : guards[i].count;
        has_any |= guards[i].count > 0;
    }
    return has_any ? guards : NULL;
}
