/* Checks the document so far, for the passes that need its types or its errors. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"
#include "engine/model/plan/plan.h"

typedef struct mw_pc_elements {
    mw_element **by_id;
    size_t count;
} mw_pc_elements;

/* The plan of the document so far, which the caller frees. */
mw_plan *mw_pc_check(const mw_pc_conversion *c);
/* The document's elements as they are now, for changing those that a plan or its diagnostics name. */
mw_pc_elements mw_pc_list_elements(mw_pc_conversion *c);
/* NULL when there is none. */
mw_element *mw_pc_element(const mw_pc_elements *all, uint32_t id);
