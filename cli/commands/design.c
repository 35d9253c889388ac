#include "cli/inputs/mapping.h"

#include "engine/base/file.h"
#include "engine/model/xml/xml.h"
#include "tui/shell/tui.h"

static const cli_flag ascii = {.name = "ascii", .help = "Draw the designer with ASCII characters only."};

/* It picks the section of a parameter file. */
static const char *mapping_name(const cli_arguments *arguments, const char *path)
{
    mw_diags ignored = {.arena = arguments->arena};
    mw_document *document = cli_value(arguments, &cli_flag_param_file) ? mw_document_load(path, &ignored) : NULL;
    if (!document)
        return mw_path_stem(arguments->arena, path);
    const char *name = mw_strdup(arguments->arena, mw_document_name(arguments->arena, document));
    mw_document_release(document);
    return name;
}

static int design(const cli_arguments *arguments)
{
    tui_options options = {.path = arguments->operands.count ? arguments->operands.items[0] : NULL,
                           .mapping = cli_value(arguments, &cli_flag_mapping),
                           .ascii = cli_value(arguments, &ascii) != NULL};
    mw_error error;
    const char *name = options.mapping ?: options.path ? mapping_name(arguments, options.path) : "";
    if (cli_bindings(arguments, name, &options.bindings, &error) != MW_OK)
        return cli_fail("%s", error.text);
    return tui_main(&options);
}

const cli_command cli_command_design = {
    .name = "mapwright",
    .operands = "[FILE]",
    .summary = "Design ETL mappings in the terminal, and run them. FILE is a mapping, a PowerCenter export, or a data "
               "file to start one from.",
    .most_operands = 1,
    CLI_FLAGS(&cli_flag_mapping, CLI_BINDING_FLAGS, &ascii),
    .run = design,
};
