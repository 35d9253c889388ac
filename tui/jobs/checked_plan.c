#include "tui/jobs/checked_plan.h"

#include "engine/analysis/proof/proof.h"
#include "engine/model/check/check.h"

#include <stdlib.h>

checked_plan *checked_new(const check_request *request)
{
    checked_plan *shared = mw_calloc(1, sizeof *shared);
    shared->plan = mw_check(request->document, request->bindings, MW_TO_DESIGN);
    if (request->proofs == PROVE_ALL)
        mw_prove(shared->plan, MW_NOTE);
    else if (request->proofs == PROVE_EDITED)
        mw_prove_draft(shared->plan, request->edited);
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
