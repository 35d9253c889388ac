#include "cli/inputs/engine.h"

#include "engine/analysis/proof/proof.h"
#include "engine/base/utf8.h"
#include "engine/io/files/overwrites.h"
#include "engine/io/formats/database/verify/verify.h"

static const cli_flag strict = {.name = "strict", .help = "Fail on warnings too."};
static const cli_flag connect_flag = {
    .name = "connect", .help = "Also check sources and targets against their real tables. It only reads."};

static void add_verdict(cli_mapping *mapping, mw_buf *out)
{
    const mw_diags *diags = cli_problems(mapping);
    mw_utf8_add_printable(out, mw_str_of(mapping->path));
    if (mapping->entry)
        mw_buf_printf(out, ": %s", mapping->entry);
    if (diags->errors)
        mw_buf_printf(out, ": not valid: %zu error%s", diags->errors, diags->errors == 1 ? "" : "s");
    else
        mw_buf_add_text(out, ": valid");
    if (diags->warnings)
        mw_buf_printf(out, ", %zu warning%s", diags->warnings, diags->warnings == 1 ? "" : "s");
    mw_buf_add_byte(out, '\n');
}

static void examine(const cli_arguments *arguments, cli_mapping *mapping)
{
    cli_check(mapping, MW_TO_VALIDATE);
    mw_prove(mapping->plan, MW_NOTE);
    mw_find_unseen_values(mapping->plan, NULL, &mapping->plan->diags);
    cli_check_for_engine(arguments, mapping);
    if (cli_value(arguments, &connect_flag))
        mw_db_verify(mapping->plan, &(mw_db_verification){.diags = &mapping->plan->diags, .needs_connections = true});
    mw_report_overwrites(mapping->plan);
    mw_diags_sort(&mapping->plan->diags);
}

/* Reports in `json` if it is given. Returns whether the mapping passes. */
static bool validate_one(const cli_arguments *arguments, cli_mapping *mapping, bool is_loaded, void *json)
{
    if (is_loaded)
        examine(arguments, mapping);
    const mw_diags *diags = cli_problems(mapping);
    bool passes = !diags->errors && !(diags->warnings && cli_value(arguments, &strict));
    if (json) {
        mw_json_open(json, NULL, '{');
        mw_json_text(json, "file", mapping->path);
        if (mapping->entry)
            mw_json_text(json, "mapping", mapping->entry);
        mw_json_bool(json, "valid", !diags->errors);
        cli_problems_json(mapping, json);
        mw_json_close(json, '}');
    } else {
        mw_buf text = {0};
        cli_render_problems(mapping, MW_NOTE, &text);
        add_verdict(mapping, &text);
        cli_print(&text);
    }
    return passes;
}

static int validate(const cli_arguments *arguments)
{
    mw_buf text = {0};
    mw_json document = {.out = &text};
    mw_json *json = cli_chose(arguments, &cli_flag_format, "json") ? &document : NULL;
    bool all_pass = true;
    if (json) {
        mw_json_open(json, NULL, '{');
        mw_json_open(json, "mappings", '[');
    }
    MW_EACH (path, &arguments->operands)
        all_pass &= cli_visit_mappings(arguments, *path, validate_one, json);
    if (json) {
        mw_json_close(json, ']');
        mw_json_bool(json, "passed", all_pass);
        mw_json_close(json, '}');
        mw_buf_add_byte(&text, '\n');
        cli_print(&text);
    }
    return all_pass ? CLI_DONE : CLI_FAILED;
}

const cli_command cli_command_validate = {
    .name = "validate",
    .operands = "MAPPING...",
    .summary = "Print every problem of each mapping. Needs no data, and connects only with --connect.",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .data = CLI_NO_DATA,
    CLI_FLAGS(&strict, &connect_flag, &cli_flag_check_engine, &cli_flag_mapping, CLI_BINDING_FLAGS, &cli_flag_format),
    .run = validate,
};
