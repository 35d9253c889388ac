/* A process has one C++ library, and ours brings the system's with libxml2. conda-forge's DuckDB needs the newer one
 * that is installed beside it, and only the loader can put that in its place. */
#pragma once

#include "cli/command_line/command.h"

/* Call it before anything else. The programs that we start must not get the library. */
void cli_restore_preload(void);
/* Where that is so and the command may come to load DuckDB, starts the program afresh with the newer library. Call it
 * before any input is consumed. */
void cli_suit_cxx_library_to_duckdb(const cli_arguments *arguments, char *const *argv);
