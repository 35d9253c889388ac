/* Sums of many terms, such as a count of the checks that a row fails, of which no one term can make up the difference.
 */
#include "engine/analysis/invent/pursuit/pursuit.h"

#include "engine/analysis/invent/values/lenient_arithmetic.h"
#include "engine/value/numbers/arithmetic.h"

enum { FEWEST_TERMS = 3 };

typedef MW_VEC(const mw_expr *) terms;

static void add_terms(mw_arena *arena, const mw_expr *expr, terms *found)
{
    if (mw_has_operator(expr, MW_OP_ADD))
        for (size_t i = 0; i < expr->child_count; i++)
            add_terms(arena, expr->children[i], found);
    else if (!expr->constant)
        MW_PUSH(arena, found, expr);
}

/* Moves the term by all that is `lacking`, or else to 0, or else by 1. Returns what is lacking then. */
static mw_value move_term(mw_pursuit *pursuit, mw_frame frame, const mw_expr *term, mw_value lacking)
{
    mw_value now;
    if (!mw_evaluate_at(pursuit->viewer, frame, term, &now) || mw_is_null(&now))
        return lacking;
    const mw_value steps[] = {lacking, mw_computed(mw_integer(0), MW_OP_SUBTRACT, now),
                              mw_integer(mw_to_double(&lacking) > 0 ? 1 : -1)};
    for (size_t i = 0; i < MW_COUNT(steps); i++) {
        mw_value then = mw_computed(now, MW_OP_ADD, steps[i]);
        double share = mw_is_null(&then) ? 0 : mw_to_double(&steps[i]) / mw_to_double(&lacking);
        if (share > 0 && share <= 1 && MW_ATTEMPT(pursuit, mw_pursue_range(pursuit, frame, term, mw_range_of(then))))
            return mw_computed(lacking, MW_OP_SUBTRACT, steps[i]);
    }
    return lacking;
}

bool mw_pursue_sum(mw_pursuit *pursuit, mw_frame frame, const mw_expr *sum, const mw_value *present,
                   const mw_wish *wish)
{
    terms found = {0};
    add_terms(pursuit->viewer->arena, sum, &found);
    if (found.count < FEWEST_TERMS || mw_is_null(present))
        return false;
    mw_guesses aims = mw_guess_values(pursuit->viewer, wish, sum->type, present);
    mw_value lacking = aims.count ? mw_computed(aims.items[0], MW_OP_SUBTRACT, *present) : mw_null();
    for (size_t i = 0; i < found.count && !mw_is_null(&lacking) && mw_to_double(&lacking) != 0; i++)
        lacking = move_term(pursuit, frame, found.items[i], lacking);
    return !mw_is_null(&lacking) && mw_to_double(&lacking) == 0;
}
