/* Turns a document into a plan. */
#pragma once

#include "engine/model/plan/plan.h"

typedef enum mw_purpose {
    MW_TO_VALIDATE, /* opens no source */
    MW_TO_DESIGN,   /* looks into dynamic sources that are plain files, and notes those that it cannot */
    MW_TO_RUN,      /* opens every dynamic source; a pipe then stays open in the plan for its one run */
} mw_purpose;

/* Never NULL: the mapping is valid when plan->diags.errors is 0. The plan retains the document and copies `bindings`,
 * which may be NULL, but not the text that they point to. */
mw_plan *mw_check(const mw_document *document, const mw_bindings *bindings, mw_purpose purpose);
