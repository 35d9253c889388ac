/* How a run ends, for people or as JSON. */
#pragma once

#include "cli/inputs/mapping.h"

/* `report` is NULL when the mapping was not valid. Returns the exit status. */
int cli_summarise_run(const cli_arguments *arguments, cli_mapping *mapping, const mw_report *report);
