/* The flags that take a command to another engine. */
#pragma once

#include "cli/inputs/mapping.h"
#include "engine/convert/sql/sql.h"

extern const cli_flag cli_flag_run_engine, cli_flag_master, cli_flag_conf, cli_flag_check_engine;

#define CLI_SPARK_FLAGS &cli_flag_run_engine, &cli_flag_master, &cli_flag_conf

/* Whether the operands after the mapping, and Spark's flags, go with the engine. False after saying what is wrong. */
bool cli_engine_usage_is_right(const cli_arguments *arguments);
/* For mw_run_request: runs the plan on the engine that the cli_arguments choose. */
mw_report *cli_execute(void *command_line, mw_plan *plan, const mw_run_options *options);
/* Adds what the chosen engine would refuse to the problems of a valid mapping. */
void cli_check_for_engine(const cli_arguments *arguments, cli_mapping *mapping);
