/* Ending well when memory runs out. */
#pragma once

#include "cli/command_line/command.h"

/* Call it first. From then on, a failed allocation starts the program afresh with the same arguments, only to tidy up
 * and say what happened; that is when it returns true. */
bool cli_watch_memory(char *const *argv);
/* In place of the command. Returns the exit status. */
int cli_report_out_of_memory(const cli_arguments *arguments);
