#include "cli/inputs/engine.h"

static const cli_flag to = {.name = "to",
                            .value = "spark|duckdb",
                            .help = "The engine that the script is for.",
                            .form = {MW_CHOICES(MW_SQL_DIALECTS)}};

static int print_script(const cli_arguments *arguments, cli_mapping *mapping, bool is_valid)
{
    mw_sql_options options = {.dialect = mw_sql_dialect_named(cli_value(arguments, &to)), .runs_later = true};
    const mw_sql_script *script = is_valid ? mw_sql_translate(mapping->plan, &options, cli_problems(mapping)) : NULL;
    cli_say_problems(mapping, MW_WARNING);
    if (!script)
        return cli_fail("%s %s, so nothing was exported", mapping->path,
                        is_valid ? "cannot be translated" : "is not valid");
    mw_buf text = {0};
    mw_buf_add_text(&text, script->text);
    cli_print(&text);
    return CLI_DONE;
}

static int export(const cli_arguments *arguments)
{
    if (!cli_value(arguments, &to))
        return cli_wrong_usage(arguments, "export needs --to spark or --to duckdb");
    cli_mapping mapping;
    bool is_valid = cli_load(arguments, arguments->operands.items[0], &mapping) && cli_check(&mapping, MW_TO_RUN);
    int status = print_script(arguments, &mapping, is_valid);
    cli_mapping_free(&mapping);
    return status;
}

const cli_command cli_command_export = {
    .name = "export",
    .operands = "MAPPING",
    .summary = "Print a SQL script that reads the sources and writes the targets.",
    .details = "The script writes what a run would, or fails. What cannot be translated so is refused.",
    .least_operands = 1,
    .most_operands = 1,
    .data = CLI_NO_DATA,
    CLI_FLAGS(&to, &cli_flag_mapping, CLI_BINDING_FLAGS),
    .run = export,
};
