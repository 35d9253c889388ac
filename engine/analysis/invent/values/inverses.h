/* Working back through one function or operator. These are only guesses: the caller has the evaluator judge each. */
#pragma once

#include "engine/expr/tree.h"

typedef MW_VEC(mw_value) mw_guesses;

typedef struct mw_inversion {
    mw_arena *arena;
    const mw_settings *settings;
    /* A call other than of IIF, DECODE or CHOOSE; a sign; arithmetic; ||; or an MW_EXPR_CONVERT. */
    const mw_expr *expr;
    const mw_value *operands; /* as they are now, for each of expr->operands. Any may be NULL */
    size_t index;             /* of the one that may change */
    mw_value wanted;          /* of the expression. It may be NULL, or of another type of the same family */
} mw_inversion;

/* Appends a few values of the operand's type that may give what is wanted, or come nearest to it from either side,
 * the most natural first. They keep what they can of the present value, so that two calls on different parts of one
 * value can both be met. */
void mw_guess_operand(const mw_inversion *inversion, mw_guesses *guesses);
/* The same for the conversion that a port makes: values of type `from` that may turn into `wanted`. */
void mw_guess_unconverted(mw_arena *arena, const mw_settings *settings, mw_type from, const mw_value *wanted,
                          mw_guesses *guesses);
/* A value that the operand must be like for the call not to fail, as '2024-03-15' for TO_DATE(s, 'YYYY-MM-DD') or 1 for
 * a divisor. Appends nothing where every value will do. `wanted` is not read. */
void mw_guess_accepted_operand(const mw_inversion *inversion, mw_guesses *guesses);
