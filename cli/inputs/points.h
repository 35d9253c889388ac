/* For commands that look at the rows of MAPPING [NODE[.GROUP]]. */
#pragma once

#include "cli/inputs/invention.h"
#include "engine/model/plan/kind.h"

typedef MW_VEC(const mw_output *) cli_points;

/* Checks the mapping, and gives `look` at least one output: those of the node that is named, or else of every node
 * with the `usual` role. Returns the exit status. */
int cli_look_at_points(const cli_arguments *arguments, mw_role usual,
                       int (*look)(const cli_arguments *arguments, const cli_points *points));
/* After a look that succeeded without a source which might have rejected some of its rows. */
void cli_say_unread_source(const mw_report *report);
