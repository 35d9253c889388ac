#include "tui/jobs/checked_plan.h"

#include "engine/analysis/proof/proof.h"
#include "engine/io/files/overwrites.h"
#include "engine/model/check/check.h"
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

static bool has_problem_like(const mw_diags *diags, const mw_diag *wanted)
{
    MW_EACH (diag, &diags->list)
        if ((*diag)->place.element == wanted->place.element && strcmp((*diag)->code, wanted->code) == 0)
            return true;
    return false;
}

/* Invented rows pass over a source's own settings, but a mapping that could not run must not look valid. */
static void add_errors_of_real_sources(mw_plan *plan, const mw_plan *real)
{
    MW_EACH (diag, &real->diags.list)
        if ((*diag)->level == MW_ERROR && node_is_invented(mw_plan_node_of(plan, (*diag)->place.node)) &&
            !has_problem_like(&plan->diags, *diag)) {
            MW_PUSH(&plan->arena, &plan->diags.list, *diag);
            plan->diags.errors++;
        }
}

/* They go to the outermost caller, by whose names the sources go. */
static const mw_bindings *with_invented_rows(checked_plan *shared, const mw_bindings *own)
{
    mw_bindings *bindings = MW_NEW(&shared->arena, mw_bindings);
    *bindings = *own;
    if (own->caller) {
        mw_caller *caller = MW_NEW(&shared->arena, mw_caller);
        *caller = *own->caller;
        caller->bindings = with_invented_rows(shared, caller->bindings);
        bindings->caller = caller;
    } else {
        invented_rows_bind(&shared->arena, shared->invented, shared->real, bindings);
    }
    return bindings;
}

static void check_with_invented_rows(checked_plan *shared, const check_request *request)
{
    mw_outermost whole = mw_find_outermost(&shared->arena, request->document, request->bindings);
    shared->invented = invented_rows_retain(request->invented);
    shared->real = mw_check(whole.document, &whole.bindings, MW_TO_VALIDATE);
    shared->plan = mw_check_in_caller(request->document, with_invented_rows(shared, request->bindings));
    if (!request->bindings->caller)
        add_errors_of_real_sources(shared->plan, shared->real);
}

checked_plan *checked_new(const check_request *request)
{
    checked_plan *shared = mw_calloc(1, sizeof *shared);
    if (request->invented)
        check_with_invented_rows(shared, request);
    else
        shared->plan = mw_check_in_caller(request->document, request->bindings);
    if (request->proofs == PROVE_ALL)
        mw_prove(shared->plan, MW_NOTE);
    else if (request->proofs == PROVE_EDITED)
        mw_prove_draft(shared->plan, request->edited);
    mw_report_overwrites(shared->plan);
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
    mw_plan_free(shared->real);
    invented_rows_release(shared->invented);
    mw_arena_free(&shared->arena);
    free(shared);
}

const mw_node *checked_real_node(const checked_plan *shared, const mw_node *node)
{
    if (shared->real && node_is_invented(node))
        MW_EACH (real, &shared->real->nodes)
            if ((*real)->element == node->element)
                return *real;
    return node;
}
