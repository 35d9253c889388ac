/* Recognising and citing the parts of a condition, and the outputs that have one. */
#pragma once

#include "engine/expr/tree.h"
#include "engine/model/plan/plan.h"

/* Its value on every run, or NULL. */
static inline const mw_value *mw_fixed_value(const mw_expr *expr)
{
    return expr->varies_by_run ? NULL : expr->constant;
}

/* It may be worked out again, at any time, with the same result. */
static inline bool mw_is_repeatable(const mw_expr *expr)
{
    return !expr->needs_order && !expr->calls_lookup;
}

bool mw_is_call_of(const mw_expr *expr, const char *function);
bool mw_is_comparison(const mw_expr *expr);
bool mw_is_junction(const mw_expr *expr); /* AND or OR */
/* It gives only TRUE, FALSE or NULL. */
bool mw_is_test(const mw_expr *expr);

/* A comparison of a port with a constant, turned so that the port comes first. */
typedef struct mw_bound {
    const mw_expr *whole, *port, *constant;
    mw_operator op;
} mw_bound;

typedef MW_VEC(mw_bound) mw_bounds;

bool mw_as_bound(const mw_expr *expr, mw_bound *bound);
/* Those that AND and OR join in `expr`, on this slot and with a constant that is not NULL. */
mw_bounds mw_bounds_on(mw_arena *arena, const mw_expr *expr, uint32_t slot);
static inline bool mw_bounds_below(const mw_bound *bound)
{
    return bound->op == MW_OP_GREATER || bound->op == MW_OP_GREATER_EQUAL;
}

static inline bool mw_bounds_above(const mw_bound *bound)
{
    return bound->op == MW_OP_LESS || bound->op == MW_OP_LESS_EQUAL;
}

/* For a message: on one line and shortened. An operand keeps its brackets. */
const char *mw_cite_part(mw_arena *arena, const mw_expr *expr);
const char *mw_cite_operand(mw_arena *arena, const mw_expr *expr);
/* The bound with another operator. */
const char *mw_cite_bound(mw_arena *arena, const mw_bound *bound, mw_operator op);

/* Its one input's rows leave by conditions. */
bool mw_picks_rows(const mw_node *node);
/* Where a problem with the output's condition is reported. */
mw_place mw_place_of_output(mw_arena *arena, const mw_output *output);
/* Adds a problem at the output. `part` is underlined, unless it is NULL. */
mw_diag *mw_remark(mw_diags *diags, mw_level level, const char *code, const mw_output *output, const mw_expr *part,
                   const char *format, ...) MW_PRINTF(6);
