/* Whether any row can reach a place in a mapping. */
#pragma once

#include "engine/model/plan/plan.h"

/* Something that is so for the row, where a step of the stream works out its expression. */
typedef struct mw_premise {
    const mw_expr *expr;   /* a node of that expression, as its parent has it among its `children` */
    const mw_expr *equals; /* NULL: `expr` is true. Otherwise it is the same as this, as DECODE compares them */
    bool is_denied;        /* it is not so; for a test, it is false or NULL */
} mw_premise;

/* For many questions about one plan. It lives in `arena`. */
typedef struct mw_refuter mw_refuter;
mw_refuter *mw_refuter_new(mw_arena *arena, const mw_plan *plan);

/* NULL unless it is proved, for every value of the parameters, that no row enters the stream and meets all the
 * premises. Otherwise a short reason in the refuter's arena, such as "UPPER(JOB) = 'clerk' is never true". With no
 * premises, and an active output's stream, that says that the output is dead. Each call takes a bounded time. */
const char *mw_refute(mw_refuter *refuter, const mw_stream *stream, const mw_premise *premises, size_t count);
