#include "cli/inputs/mapping.h"
#include "engine/analysis/lineage/report.h"
#include "engine/base/utf8.h"

static void print_text(mw_arena *arena, const mw_lineage *lineage)
{
    mw_buf text = {0};
    mw_lineage_lines lines = mw_lineage_describe(arena, lineage);
    MW_EACH (line, &lines) {
        mw_buf_add_text(&text, line->vertex ? "" : "\n");
        mw_utf8_add_printable(&text, mw_str_of(line->label));
        mw_buf_add_text(&text, *line->detail ? " " : "");
        mw_utf8_add_printable(&text, mw_str_of(line->detail));
        mw_buf_add_byte(&text, '\n');
    }
    cli_print(&text);
}

/* `lineage` is NULL when the mapping did not load. */
static void print_json(mw_arena *arena, cli_mapping *mapping, const mw_lineage *lineage)
{
    mw_buf text = {0};
    mw_json json = {.out = &text};
    mw_json_open(&json, NULL, '{');
    mw_json_text(&json, "file", mapping->path);
    cli_problems_json(mapping, &json);
    if (lineage)
        mw_lineage_json(arena, lineage, &json);
    mw_json_close(&json, '}');
    mw_buf_add_byte(&text, '\n');
    cli_print(&text);
}

static int show_lineage(const cli_arguments *arguments, cli_mapping *mapping)
{
    const mw_lineage *lineage = NULL;
    bool is_json = cli_chose(arguments, &cli_flag_format, "json");
    if (!mapping->load_diags.errors) {
        mw_error error;
        cli_check(mapping, MW_TO_DESIGN);
        lineage = mw_lineage_of_name(arguments->arena, mapping->plan, arguments->operands.items[1], &error);
        if (!lineage) {
            cli_say_problems(mapping, MW_ERROR);
            return cli_wrong_usage(arguments, "%s", error.text);
        }
    }
    if (!is_json && (!lineage || lineage->gaps.count))
        cli_say_problems(mapping, MW_ERROR);
    if (is_json)
        print_json(arguments->arena, mapping, lineage);
    else if (lineage)
        print_text(arguments->arena, lineage);
    return lineage ? CLI_DONE : CLI_FAILED;
}

static int run_lineage(const cli_arguments *arguments)
{
    cli_mapping mapping;
    cli_load(arguments, arguments->operands.items[0], &mapping);
    int status = show_lineage(arguments, &mapping);
    cli_mapping_free(&mapping);
    return status;
}

const cli_command cli_command_lineage = {
    .name = "lineage",
    .operands = "MAPPING NODE.PORT",
    .summary = "Print where a port's values come from and where they go, and the conditions on the way.",
    .details = "It reads no rows. NODE.GROUP.PORT and $$PARAMETER are taken too.",
    .least_operands = 2,
    .most_operands = 2,
    .data = CLI_DATA_OF_FIRST_OPERAND,
    CLI_FLAGS(&cli_flag_mapping, CLI_PARAMETER_FLAGS, &cli_flag_source, &cli_flag_format),
    .run = run_lineage,
};
