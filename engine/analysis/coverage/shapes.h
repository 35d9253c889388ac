/* Recognising the parts of an expression at which rows go different ways. */
#pragma once

#include "engine/analysis/proof/meaning/parts.h"

typedef enum mw_chooser { MW_NO_CHOOSER, MW_BY_IIF, MW_BY_DECODE, MW_BY_CHOOSE } mw_chooser;

mw_chooser mw_chooser_of(const mw_expr *expr);
/* An arm is the place of a result among a chooser's operands. The place past the last stands for a result that is left
 * out. These go through the arms, and give 0 after the last. */
size_t mw_first_arm(const mw_expr *chooser);
size_t mw_next_arm(const mw_expr *chooser, size_t arm);
bool mw_is_arm(const mw_expr *chooser, size_t place);
/* The arm that is taken when no test holds. */
size_t mw_last_arm(const mw_expr *chooser);

/* ERROR or ABORT. */
bool mw_is_refusal(const mw_expr *expr);

static inline bool mw_has_operator(const mw_expr *expr, mw_operator op)
{
    return expr->kind == (op == MW_OP_NOT ? MW_EXPR_UNARY : MW_EXPR_BINARY) && expr->op == op;
}

/* The way from the top of an expression to one of its parts, backwards. */
typedef struct mw_trail {
    const mw_expr *expr;
    const struct mw_trail *parent; /* or NULL */
    size_t place;                  /* among the parent's operands */
} mw_trail;
