#include "cli/inputs/invention.h"

#include "cli/command_line/progress.h"
#include "engine/base/file.h"
#include "engine/model/plan/kind.h"

enum { MOST_NAMED = 4 };

const cli_flag cli_flag_invent = {.name = "invent", .help = "Make up rows for each source that has no --source."};

mw_invention *cli_invent(const cli_arguments *arguments, const cli_mapping *mapping, mw_invent_options options)
{
    MW_EACH (given, &mapping->bindings.sources)
        if (mw_path_is_stream(given->value)) {
            mw_invention *refused = mw_calloc(1, sizeof *refused);
            refused->status = mw_fail(&refused->error,
                                      "%s is read twice, so that invented rows can match it, and a pipe cannot be; "
                                      "save it in a file",
                                      given->name);
            return refused;
        }
    mw_progress progress = {0};
    options.document = mapping->document;
    options.bindings = &mapping->bindings;
    options.cancel = cli_run_options(arguments).cancel;
    options.progress = &progress;
    cli_progress_bar *bar = cli_progress_start_counting(&progress, "branches");
    mw_invention *invention = mw_invent(&options);
    cli_progress_stop(bar);
    if (invention->status == MW_CANCELLED)
        mw_fail(&invention->error, "the search for rows was cancelled");
    return invention;
}

bool cli_bind_invented(const cli_arguments *arguments, cli_mapping *mapping)
{
    if (!cli_value(arguments, &cli_flag_invent))
        return true;
    mw_invention *invention = cli_invent(arguments, mapping, (mw_invent_options){0});
    bool is_done = invention->status == MW_OK;
    if (is_done)
        mw_bind_invented(arguments->arena, invention, &mapping->bindings);
    else
        cli_fail("%s", invention->error.text);
    mw_invention_free(invention);
    return is_done;
}

void cli_add_invented_notice(const mw_bindings *bindings, mw_buf *out)
{
    size_t count = bindings->source_texts.count;
    if (!count)
        return;
    mw_buf_add_text(out, "The rows of ");
    if (count > MOST_NAMED)
        mw_buf_printf(out, "%zu sources", count);
    for (size_t i = 0; count <= MOST_NAMED && i < count; i++)
        mw_buf_printf(out, "%s%s", !i ? "" : i + 1 < count ? ", " : " and ", bindings->source_texts.items[i].name);
    mw_buf_add_text(out, " are invented.\n\n");
}

void cli_invented_json(const mw_bindings *bindings, mw_json *json)
{
    if (!bindings->source_texts.count)
        return;
    mw_json_open(json, "invented", '[');
    MW_EACH (source, &bindings->source_texts)
        mw_json_text(json, NULL, source->name);
    mw_json_close(json, ']');
}

static bool lacks_data(const mw_plan *plan, const mw_diag *diag)
{
    const mw_node *node = mw_plan_node_of(plan, diag->place.node);
    const char *property = diag->place.property ?: "";
    return diag->level == MW_ERROR && node && node->kind->role == MW_SOURCE &&
           (strcmp(property, "file") == 0 || strcmp(property, "connection") == 0);
}

void cli_suggest_inventing(const cli_arguments *arguments, const mw_plan *plan, const mw_node *failed)
{
    bool is_unread = failed && failed->kind->role == MW_SOURCE;
    for (size_t i = 0; plan && i < plan->diags.list.count; i++)
        is_unread |= lacks_data(plan, plan->diags.list.items[i]);
    if (is_unread && !cli_value(arguments, &cli_flag_invent))
        cli_fail("with no data at hand, add --invent to %s the mapping on invented rows", arguments->command->name);
}
