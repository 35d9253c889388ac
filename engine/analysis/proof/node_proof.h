/* The proofs about one node: its conditions as formulas, and what is known of the rows that reach it. */
#pragma once

#include "engine/analysis/proof/meaning/meaning.h"

/* An output that takes the rows which meet a condition, or without one all that it is offered. */
typedef struct mw_proof_branch {
    const mw_output *output;
    mw_test test;
    mw_compared_list compared;
    bool takes_all;  /* on purpose: it has no condition, or TRUE */
    bool is_suspect; /* it has an error or a warning, so further findings about it would only be consequences */
} mw_proof_branch;

typedef MW_VEC(mw_proof_branch) mw_proof_branches;

/* A condition that the row has met, or has not. */
typedef struct mw_term {
    mw_test test;
    bool is_met;
} mw_term;

/* The rows that an earlier Filter or group lets through. */
typedef struct mw_upstream_filter {
    const mw_output *output;
    MW_VEC(mw_term) terms; /* its own condition, and then those of the groups that come first */
    mw_formula passes;
} mw_upstream_filter;

typedef struct mw_node_proof {
    const mw_node *node;
    mw_diags *diags;
    mw_arena *arena;
    mw_logic logic;
    mw_reader reader;
    mw_proof_branches branches;
    const mw_proof_branch *edited; /* the notes are for this one alone, or NULL */
    MW_VEC(const mw_stream *) way; /* that the rows have come, backwards */
    MW_VEC(mw_upstream_filter) upstream_filters;
    mw_formula arrives;                     /* the row passes every upstream filter; MW_ALWAYS when no row can */
    bool is_unreached;                      /* no row can, which an earlier node's warning explains */
    struct mw_example_slots *example_slots; /* NULL until an example is evaluated */
} mw_node_proof;

/* For the rows of `stream`, which may be NULL. Set `node` and `arena` first, and logic.budget before reading anything.
 */
void mw_start_proof(mw_node_proof *proof, const mw_slot_origin *origins, const mw_stream *stream);
mw_proof_branches mw_read_branches(mw_node_proof *proof, const mw_node *node);
/* Reads the upstream filters, and closes the logic. */
void mw_finish_reading(mw_node_proof *proof);

/* Each adds its problems to proof->diags, in this order. The first three may make a branch suspect. */
void mw_lint_condition(mw_node_proof *proof, mw_proof_branch *branch);
void mw_check_never_or_always(mw_node_proof *proof, mw_proof_branch *branch);
void mw_check_shadow(mw_node_proof *proof, mw_proof_branch *branch);
void mw_note_overlaps(mw_node_proof *proof);
void mw_note_gap(mw_node_proof *proof);

/* Whether the rows that `other` takes are kept from `branch`. Both are of one node. */
bool mw_has_priority(const mw_proof_branch *other, const mw_proof_branch *branch);
/* Of goals that cannot all hold, sets to MW_ALWAYS each of the first `count` that is not needed for that. */
void mw_keep_needed(mw_logic *logic, mw_formulas *goals, size_t count);

/* Why the formula cannot hold, if the limits of a function are the cause; otherwise NULL. */
const char *mw_find_limit(mw_node_proof *proof, mw_formula impossible);

/* The hint for one test that always comes out the same, or NULL. */
const char *mw_advise_on_test(mw_node_proof *proof, const mw_test *test);
const char *mw_type_of_port(mw_node_proof *proof, const mw_expr *port);

/* A row that reaches the node. Other ports may hold anything. */
typedef struct mw_sample_row {
    mw_unknowns ports; /* that the claim needs, at their chosen points */
    const char *text;  /* "a = 1, b = 'x'", with the ports that earlier conditions need */
    bool *meets;       /* by branch, as the evaluator found */
} mw_sample_row;

/* Whether a NULL from a source or a lookup plainly reaches the port. */
bool mw_null_reaches(mw_node_proof *proof, uint32_t slot);
/* Finds a natural row for which `claim` holds, whatever opaque parts give. `wanted` narrows the search. */
bool mw_find_row(mw_node_proof *proof, mw_formula claim, mw_formula wanted, mw_sample_row *row);

static inline const mw_value *mw_chosen_value(const mw_unknown *unknown)
{
    return &unknown->points.items[unknown->chosen].value;
}
