/* What is known of an expression while it is typed: its faults, its results on the sample, and what could come next. */
#pragma once

#include "tui/workspace/designer.h"
#include "tui/workspace/syntax.h"

typedef struct draft {
    designer *app;
    mw_document *copy;
    mw_element *element;
    const mw_prop *prop;

    checker checker;
    checked_plan *latest;   /* of the last text that was checked; app->draft is the last that was valid */
    const mw_diag *problem; /* its gravest, or NULL */
    dry_run *inputs;        /* the first rows that reach the node, for their values */
    dry_run *next_inputs;   /* of newer invented rows */
    dry_run *results, *evaluating;
    int64_t next_draft_due_ms;
    bool is_unevaluated;
} draft;

/* The text is checked in the background. Until then, all that is known is of an earlier one. */
void draft_set_text(draft *state, const char *text);
/* For a key that needs the verdict on the text as it stands. False when the user would rather not wait. */
bool draft_await(draft *state);
bool draft_is_valid(const draft *state);
/* What most needs saying: its own fault, harm that it does to another condition, or a note. NULL when nothing does. */
const mw_diag *draft_remark(const draft *state);
/* Starts and collects what the background does for the editor, the counts and the preview. */
void draft_update(draft *state);
/* Takes the values of newer invented rows. Not while Tab goes through the values, which would change their order. */
void draft_renew_inputs(draft *state);
void draft_free(draft *state);

/* The expression's node in one of its plans; NULL when it is in none. */
const mw_node *draft_node(const draft *state, const checked_plan *shared);
/* The output that feeds the node's own rows, rather than a table that it holds; or NULL. */
const mw_output *draft_feeder(const mw_node *node, const mw_input **fed);
/* The compiled expression whose results `results` holds, or NULL. */
const mw_expr *draft_result_expression(const draft *state, bool *is_condition);

typedef struct suggestion {
    const char *label, *note;
    const char *text; /* what it inserts */
    const char *help; /* or NULL */
} suggestion;

typedef MW_VEC(suggestion) suggestions;

/* Those that start with `prefix`. They last for the action or the frame. */
suggestions suggest_names(const draft *state, mw_str prefix);
suggestions suggest_functions(const draft *state, mw_str prefix);
/* The port's commonest values first. */
suggestions suggest_values(const draft *state, mw_str port, mw_str prefix);
/* What a dynamic port stands for, or NULL when the text names none. */
const char *draft_expansion(const draft *state, const char *text);
