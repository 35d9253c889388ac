/* Checking a mapplet's file as one call of it sees it: with the caller's rows, parameters, settings and saved state. */
#pragma once

#include "engine/model/plan/plan.h"

typedef struct mw_caller {
    const mw_document *document;
    const mw_bindings *bindings; /* their own `caller` leads further out */
    const char *node;            /* the Mapplet that calls */
} mw_caller;

/* A document that a check takes in place of a mapplet's file. */
typedef struct mw_edited_mapplet {
    const char *call; /* as the plan names it, as in "customer/tidy". Other calls of the same file take it too */
    const mw_document *document;
    struct mw_edited_mapplet *next;
    mw_diags *problems; /* or NULL. It gets those of that call, at their places in `document` */
} mw_edited_mapplet;

typedef struct mw_outermost {
    const mw_document *document;
    mw_bindings bindings;
} mw_outermost;

/* The mapping that a run would start from, with bindings whose `edited_mapplets` lead from this document outwards.
 * With no caller, it is the document itself. */
mw_outermost mw_find_outermost(mw_arena *arena, const mw_document *document, const mw_bindings *bindings);

/* A plan to design with, whose document and nodes are the mapplet's. The nodes of bindings->caller are in it too, but
 * have an owner, as a mapplet's have in any other plan. Their errors become warnings at the mapplet's first node.
 * With no caller, or one that does not reach the mapplet, it is the plan of the document alone. */
mw_plan *mw_check_in_caller(const mw_document *document, const mw_bindings *bindings);
