#include "tui/jobs/checked_plan.h"

#include "engine/analysis/proof/proof.h"
#include "engine/model/check/in_caller.h"

#include <stdlib.h>

static void offer(const mw_diag **gravest, const mw_diag *problem)
{
    if (!*gravest || problem->level > (*gravest)->level)
        *gravest = problem;
}

/* Each frame asks for the problem of every node and group. */
static const mw_diag **index_problems(mw_plan *plan)
{
    const mw_diag **gravest = MW_NEW_ARRAY(&plan->arena, const mw_diag *, plan->document->next_id + 1);
    MW_EACH (problem, &plan->diags.list) {
        const mw_place *place = &(*problem)->place;
        if (!place->node || place->node > plan->document->next_id)
            continue;
        offer(&gravest[place->node], *problem);
        const mw_element *element = mw_document_find(plan->document, place->element);
        for (; element && element->parent; element = element->parent)
            offer(&gravest[element->id], *problem);
    }
    return gravest;
}

checked_plan *checked_new(const check_request *request)
{
    checked_plan *shared = mw_calloc(1, sizeof *shared);
    shared->plan = mw_check_in_caller(request->document, request->bindings);
    if (request->proofs == PROVE_ALL)
        mw_prove(shared->plan, MW_NOTE);
    else if (request->proofs == PROVE_EDITED)
        mw_prove_draft(shared->plan, request->edited);
    shared->gravest = index_problems(shared->plan);
    return checked_retain(shared);
}

checked_plan *checked_retain(checked_plan *shared)
{
    shared->references++;
    return shared;
}

void checked_release(checked_plan *shared)
{
    if (!shared || atomic_fetch_sub(&shared->references, 1) > 1)
        return;
    mw_plan_free(shared->plan);
    free(shared);
}
