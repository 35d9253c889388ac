/* Finds the few conditions that make a set of them impossible, and lists them for a message. */
#include "engine/analysis/proof/node_proof.h"

/* Tries to drop half the goals at a time, so that finding a few causes among many goals takes few searches. */
static void drop_needless(mw_logic *logic, mw_formulas *goals, const mw_formula *whole, size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++)
        goals->items[i] = MW_ALWAYS;
    if (mw_solve(logic, goals->items, goals->count) == MW_IMPOSSIBLE)
        return;
    memcpy(goals->items + first, whole + first, count * sizeof *whole);
    if (count == 1 || logic->budget <= 0)
        return;
    drop_needless(logic, goals, whole, first + count / 2, count - count / 2);
    drop_needless(logic, goals, whole, first, count / 2);
}

void mw_keep_needed(mw_logic *logic, mw_formulas *goals, size_t count)
{
    if (!count)
        return;
    mw_formula *whole = memcpy(MW_NEW_ARRAY(logic->arena, mw_formula, count), goals->items, count * sizeof *whole);
    drop_needless(logic, goals, whole, 0, count);
}
