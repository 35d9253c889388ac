/* Finds what makes a set of conditions impossible: the few of them that matter, or the limits of a function. */
#include "engine/analysis/proof/node_proof.h"

enum { MAX_TRIES = 32 };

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

/* Whether the formula could hold with this value, were it tied to nothing else. */
static bool would_hold(mw_logic *logic, mw_formula formula, const mw_unknown *unknown, size_t point, size_t *tries)
{
    mw_formula rest = mw_with_point(logic, formula, unknown, point);
    *tries += rest != MW_NEVER;
    return rest != MW_NEVER && MW_SOLVE(logic, rest) == MW_POSSIBLE;
}

/* The limits are the cause if only a value beyond them would do. One that a condition names explains it best. */
static const char *blame_limits(mw_node_proof *proof, mw_formula formula, const mw_unknown *unknown, size_t *tries)
{
    const char *reason = NULL;
    for (int is_other = 0; is_other <= 1; is_other++)
        for (size_t i = 0; i < mw_value_count(unknown) && !reason && *tries < MAX_TRIES; i++) {
            const mw_point *point = &unknown->points.items[i];
            if (point->is_other != is_other || mw_has_point(unknown->allowed, i))
                continue;
            reason = mw_why_ruled_out(&proof->reader, unknown, point);
            reason = reason && would_hold(&proof->logic, formula, unknown, i, tries) ? reason : NULL;
        }
    for (size_t i = 0; reason && i < mw_value_count(unknown); i++)
        if (mw_has_point(unknown->allowed, i) &&
            (*tries >= MAX_TRIES || would_hold(&proof->logic, formula, unknown, i, tries)))
            return NULL;
    return reason;
}

const char *mw_find_limit(mw_node_proof *proof, mw_formula impossible)
{
    mw_unknowns mentioned = mw_unknowns_of(&proof->logic, impossible);
    const char *reason = NULL;
    for (size_t i = 0, tries = 0; i < mentioned.count && !reason; i++)
        reason = blame_limits(proof, impossible, mentioned.items[i], &tries);
    return reason;
}
