/* Editing the document, and keeping its plan up with it.
 *
 * An edit takes effect at once, and its plan is checked in the background. Until that comes, the screen shows the last
 * one. A new plan is taken only by the calls here, never while drawing, so an action's pointers stay valid. */
#pragma once

#include "tui/workspace/designer.h"

/* An edit is a copy of the document, changed and then either committed or released. */
mw_document *edit_begin(const designer *app);
/* Takes over the reference. The label, as in "add group France", names the step for undo. */
bool edit_commit(designer *app, mw_document *edited, const char *label, ...) MW_PRINTF(3);
/* Releases the copy, and says why. */
void edit_refuse(designer *app, mw_document *edited, const mw_error *error);

/* After the undo stack has moved to another revision, or the bindings have changed. */
void designer_revised(designer *app);
/* When files and databases may have changed. */
void designer_read_again(designer *app);
/* A copy of the bindings that takes their place. Jobs may still be reading the old ones, so those stay. */
mw_bindings *designer_rebind(designer *app);

/* Whether app->current is the plan of an earlier revision. */
bool plan_is_behind(const designer *app);
/* Takes the new plan, if it has come or is about to. */
void plan_collect(designer *app);
/* Takes over a plan of the current revision that was checked elsewhere. */
void plan_replace(designer *app, checked_plan *fresh);
/* Before reading what an edit made of the plan. False when the user would rather not wait. */
bool plan_await(designer *app);
/* The plan of an edit in progress, without proofs; or NULL when the user would rather not wait. Release it. */
checked_plan *plan_of_copy(designer *app, const mw_document *copy);
