/* What the commands that invent rows share. */
#pragma once

#include "cli/inputs/mapping.h"
#include "engine/analysis/invent/invent.h"

extern const cli_flag cli_flag_invent;

/* Invents rows for each of the mapping's sources that has no --source, with a progress bar, until Ctrl-C. It fills in
 * the options' document, bindings, sources, cancel and progress. Never NULL; it prints no failure. */
mw_invention *cli_invent(const cli_arguments *arguments, const cli_mapping *mapping, mw_invent_options options);
/* With --invent, makes such rows stand for their sources when the loaded mapping is checked. False after saying why it
 * cannot. */
bool cli_bind_invented(const cli_arguments *arguments, cli_mapping *mapping);

/* Appends "The rows of emp and dept are invented." and an empty line, if the bindings have such rows. */
void cli_add_invented_notice(const mw_bindings *bindings, mw_buf *out);
/* Adds the member "invented", with those sources' names. */
void cli_invented_json(const mw_bindings *bindings, mw_json *json);
/* Mentions --invent after the failure of this node, or else the plan's errors, if a source could not be read. Either
 * may be NULL. */
void cli_suggest_inventing(const cli_arguments *arguments, const mw_plan *plan, const mw_node *failed);
