/* Checking the sources against their data, in the background: columns that have gone or come, and what cannot be read.
 */
#pragma once

#include "tui/workspace/column_search.h"
#include "tui/workspace/designer.h"

void source_checks_start(designer *app);
void source_checks_free(designer *app);
/* The next check reads every source again. */
void source_checks_retry(designer *app);
void source_checks_update(designer *app);
/* Whether the check of the current plan is still to come. */
bool source_checks_are_pending(const designer *app);
/* Gives it a moment, for a key that was typed ahead. */
void source_checks_catch_up(designer *app);
/* Until the check is of the current plan, unless the user would rather not wait, or it waits for a database. */
void source_checks_await(designer *app);

/* What the last check found. It stays until the next has ended, so that marks do not blink at each edit. */
mw_diags source_checks_problems(const designer *app);
/* Whether one of those says more than this problem from the check of tables. */
bool source_checks_supersede(const designer *app, const mw_diag *of_table);

/* The selected source if its columns have changed, else the gravest such; or NULL. Valid while the plan stays. */
const searched_source *source_checks_changed(designer *app);
/* The columns that have come, of which `lost` has none for a successor. The list lasts for the action. */
mw_elements source_checks_new_columns(designer *app, const searched_source *source, const mw_lost_columns *lost);
/* They are no longer new, for as long as the designer is open. */
void source_checks_leave_unread(designer *app, const searched_source *source, const mw_elements *columns);
