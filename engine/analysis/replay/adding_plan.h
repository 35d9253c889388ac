/* The plan for a replay: the mapping, changed so that it adds to what its run wrote. */
#pragma once

#include "engine/run/replay/ledger.h"

/* File targets append where their format can, no table is emptied, and of pre-SQL and post-SQL only what sets up a
 * session stays. With a ledger, the time and the variables are those of its run. `arena` must outlast the plan. */
mw_plan *mw_check_to_add(mw_arena *arena, const mw_plan *plan, const mw_ledger *ledger, const atomic_bool *cancel);

/* What a replay leaves out of a node of the mapping's own plan, for people; or NULL. Fails where it cannot tell the
 * SQL that must run from the SQL that must not. */
mw_status mw_describe_left_out(mw_arena *arena, const mw_node *node, const char **text, mw_error *error);
/* For rows of a run whose keys are no longer known: a warning if the target may change others, or NULL. */
const char *mw_describe_late_changes(mw_arena *arena, const mw_node *node);
/* Targets share a connection, so this fails if one that takes part, by `nodes`, would lack another's settings. */
mw_status mw_check_sessions(const mw_plan *plan, const bool *nodes, mw_error *error);
