#include "tests/support/proofs.h"

#include "tests/support/documents.h"

#include "engine/analysis/proof/proof.h"
#include "engine/model/check/check.h"

const char *proofs_of(const char *mapping)
{
    mw_document *document = document_of(mapping);
    mw_plan *plan = mw_check(document, NULL, MW_TO_VALIDATE);
    if (plan->diags.errors)
        fail_msg("%s", diags_text(&plan->diags));
    plan->diags.list.count = 0;
    mw_prove(plan, MW_NOTE);
    const char *text = diags_text(&plan->diags);
    mw_plan_free(plan);
    mw_document_release(document);
    return text;
}
