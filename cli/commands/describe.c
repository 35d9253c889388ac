#include "engine/analysis/describe/describe.h"
#include "cli/inputs/mapping.h"
#include "engine/io/files/overwrites.h"

static int describe_mapping(const cli_arguments *arguments)
{
    cli_mapping mapping;
    bool is_loaded = cli_load(arguments, arguments->operands.items[0], &mapping);
    if (is_loaded) {
        mw_buf text = {0};
        cli_check(&mapping, MW_TO_DESIGN);
        mw_report_overwrites(mapping.plan);
        mw_describe(mapping.plan, &text);
        cli_print(&text);
    }
    cli_say_problems(&mapping, MW_ERROR);
    cli_mapping_free(&mapping);
    return is_loaded ? CLI_DONE : CLI_FAILED;
}

const cli_command cli_command_describe = {
    .name = "describe",
    .operands = "MAPPING",
    .summary = "Print Markdown for a review: a diagram, parameters, conditions, and each target column's origin.",
    .details = "It reads no rows. A mapping with errors is described too, and the page lists them.",
    .least_operands = 1,
    .most_operands = 1,
    .data = CLI_DATA_OF_FIRST_OPERAND,
    CLI_FLAGS(&cli_flag_mapping, CLI_PARAMETER_FLAGS, &cli_flag_source),
    .run = describe_mapping,
};
