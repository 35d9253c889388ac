/* The proofs about one node: its conditions as formulas, and what is known of the rows that reach it. */
#pragma once

#include "engine/analysis/proof/meaning.h"

/* An output that takes the rows which meet a condition, or without one all that it is offered. */
typedef struct mw_branch {
    const mw_output *output;
    mw_test test;
    mw_compared_list compared;
    bool takes_all;  /* on purpose: it has no condition, or TRUE */
    bool is_suspect; /* it has an error or a warning, so whatever else involves it would be a consequence */
} mw_branch;

typedef MW_VEC(mw_branch) mw_branches;

/* What an earlier node lets through. */
typedef struct mw_gateway {
    const mw_output *output;
    mw_formula passes;
} mw_gateway;

typedef struct mw_inquiry {
    const mw_node *node;
    mw_diags *diags;
    mw_arena *arena;
    mw_logic logic;
    mw_reader reader;
    mw_branches branches;
    const mw_branch *edited; /* the notes are for this one alone, or NULL */
    MW_VEC(mw_gateway) gateways;
    mw_formula arrives; /* all the gateways pass; MW_ALWAYS when that is impossible */
    bool is_unreached;  /* it is impossible, which an earlier node's warning explains */
} mw_inquiry;

/* Each adds its problems to inquiry->diags, in this order. The first three may make a branch suspect. */
void mw_check_slips(mw_inquiry *inquiry, mw_branch *branch);
void mw_check_extremes(mw_inquiry *inquiry, mw_branch *branch);
void mw_check_shadow(mw_inquiry *inquiry, mw_branch *branch);
void mw_note_overlaps(mw_inquiry *inquiry);
void mw_note_gap(mw_inquiry *inquiry);

/* Whether a row that `rival` takes is not offered to `branch`. Both are of one node. */
bool mw_outranks(const mw_branch *rival, const mw_branch *branch);
/* Of goals that cannot all hold, sets to MW_ALWAYS each of the first `count` that is not needed for that. */
void mw_keep_needed(mw_logic *logic, mw_formulas *goals, size_t count);
/* "a", "a and b", "a, b and c", or the first few and how many more. */
const char *mw_list_phrase(mw_arena *arena, const mw_strings *items);

/* A row that reaches the node. Other ports may hold anything. */
typedef struct mw_sample_row {
    mw_unknowns ports; /* at their chosen points */
    const char *text;  /* "a = 1, b = 'x'" */
    bool *meets;       /* by branch, as the evaluator found */
} mw_sample_row;

/* Whether a NULL from a source or a lookup plainly reaches the port. */
bool mw_null_reaches(mw_inquiry *inquiry, const mw_unknown *port);
/* Finds a natural row for which `claim` holds, whatever opaque parts give. `wanted` narrows the search. */
bool mw_find_row(mw_inquiry *inquiry, mw_formula claim, mw_formula wanted, mw_sample_row *row);

static inline const mw_value *mw_chosen_value(const mw_unknown *unknown)
{
    return &unknown->points.items[unknown->chosen].value;
}
