/* What can be known about a mapping's conditions before it runs. docs/proofs.md says what is proved. */
#pragma once

#include "engine/model/plan/plan.h"

/* Adds what it proves to plan->diags: warnings, and notes too if `least` is MW_NOTE. It reads no data, and takes a
 * bounded time. Call it once, before the plan is shared. */
void mw_prove(mw_plan *plan, mw_level least);
/* Instead, for a mapping in which one element is being edited: all the warnings, and only the notes about that element,
 * placed at it. */
void mw_prove_draft(mw_plan *plan, uint32_t element);

/* Adds a note to `diags` for each string in a condition that a sample of the data spells otherwise. It reads only
 * plain files, and says nothing when it cannot. `cancel` may be NULL. */
void mw_find_unseen_values(const mw_plan *plan, const atomic_bool *cancel, mw_diags *diags);
