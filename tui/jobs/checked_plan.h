/* A plan that the screen and any number of jobs share. */
#pragma once

#include "tui/jobs/invented_rows.h"

typedef struct checked_plan {
    mw_plan *plan;
    const mw_diag **gravest; /* by element id: its gravest problem or that of a part of it, or NULL */
    invented_rows *invented; /* that it was checked with, or NULL */
    mw_plan *real;           /* with those: the outermost mapping's plan without them, which has opened no source */
    mw_arena arena;          /* of the bindings that hold them */
    atomic_uint references;
} checked_plan;

typedef enum proof_scope { PROVE_NOTHING, PROVE_ALL, PROVE_EDITED } proof_scope;

typedef struct check_request {
    const mw_document *document;
    const mw_bindings *bindings;
    proof_scope proofs;
    uint32_t edited;         /* for PROVE_EDITED: the element that the notes are about */
    invented_rows *invented; /* or NULL. They are never in `bindings`, with which real runs are made */
} check_request;

/* Checks on this thread, and returns one reference. The thread that reads keys uses a checker instead. */
checked_plan *checked_new(const check_request *request);
checked_plan *checked_retain(checked_plan *shared);
/* Accepts NULL. */
void checked_release(checked_plan *shared);
/* A node of the plan as a run would have it, whose file or table is its own even if its rows are invented. */
const mw_node *checked_real_node(const checked_plan *shared, const mw_node *node);
