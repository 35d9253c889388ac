/* `new`: a mapping that copies a data file, to start from. */
#include "cli/command_line/command.h"
#include "cli/inputs/new_data.h"
#include "cli/reports/source_notes.h"

#include "engine/base/file.h"
#include "engine/io/files/file_list.h"
#include "engine/io/infer/infer.h"
#include "engine/model/check/check.h"
#include "engine/model/edit/edit.h"
#include "engine/model/edit/paths/default_outputs.h"
#include "engine/model/plan/kind.h"
#include "engine/model/xml/xml.h"
#include "engine/run/run.h"

#include <inttypes.h>
#include <sys/stat.h>

static const cli_flag output = {.name = "output", .letter = 'o', .value = "MAPPING", .help = "The mapping to write."};
static const cli_flag force = {.name = "force", .help = "Replace the mapping if it is there already."};

static void add_copying_target(mw_arena *arena, mw_document *document, const mw_element *source)
{
    const char *name = mw_printf(arena, "%s_out", mw_name(source));
    mw_element *target = mw_edit_add_node(document, mw_kind_named("target"), name, mw_name(source));
    mw_set(document, target, "file", NULL);
    mw_set(document, target, "file", mw_default_output(document, mw_name(source)));
    mw_edit_settle_outputs(document, MW_TO_BE_REPLACED, NULL);
}

/* Settings may name more files than the data: a copybook, or those of a list. */
static mw_status check_output(mw_arena *arena, mw_document *document, mw_element *source, const char *path,
                              const mw_bindings *bindings, mw_error *error)
{
    size_t ports = source->children.count;
    source->children.count = 0; /* they name no file, and may be thousands */
    mw_plan *plan = mw_check(document, mw_get_bool(source, "list") ? bindings : NULL, MW_TO_VALIDATE);
    source->children.count = ports;
    mw_reads reads = mw_plan_reads(arena, plan);
    const mw_read *read = mw_reads_find(&reads, path);
    mw_status status =
        read ? mw_fail(error, "%s would be among the files %s; give the mapping another name", path, read->role)
             : MW_OK;
    mw_plan_free(plan);
    return status;
}

/* A dry run, where the inference could not tell by itself. */
static void note_rejects(const mw_document *document, mw_inference *inference)
{
    mw_plan *plan = mw_check(document, inference->bindings, MW_TO_RUN);
    mw_report *report = mw_execute(plan, &(mw_run_options){0});
    if (report->status == MW_FAILED)
        mw_inference_note(inference, NULL, "a run would fail: %s.", report->error.text);
    else if (report->rejected)
        mw_inference_note(inference, NULL, "a run would reject %" PRIu64 " row%s; the first: %s.", report->rejected,
                          report->rejected > 1 ? "s" : "", report->first_reject.text);
    mw_report_free(report);
    mw_plan_free(plan);
}

/* Only a pipe that was too long to keep is read as inference goes, and it may fail on the way. */
static mw_status infer(mw_document *document, mw_element *source, cli_new_data *data, mw_inference *inference,
                       mw_error *error)
{
    MW_TRY(cli_bind_new_data(inference->arena, data, false, error));
    mw_status status = mw_infer_ports(document, source, inference, error);
    if (!data->copy || mw_pipe_copy_is_whole(data->copy))
        return status;
    inference->has_noted_rejects = true; /* nothing is left for a dry run */
    if (status != MW_OK && !error->fault.code)
        mw_advise(error, NULL, "the pipe was too long for a copy in $TMPDIR");
    mw_pipe_copy *used_up = data->copy;
    data->copy = NULL;
    MW_TRY(mw_pipe_copy_close(used_up, error));
    return status;
}

/* Until it is moved to `path`, the document's paths are as seen from the current folder, like those typed. */
static int write_mapping(const cli_arguments *arguments, mw_document *document, mw_element *source, cli_new_data *data,
                         const char *path)
{
    mw_error error;
    mw_inference inference = {.bindings = &data->bindings, .arena = arguments->arena};
    if (infer(document, source, data, &inference, &error) != MW_OK)
        return cli_fail_to_infer(&error, source);
    if (check_output(arguments->arena, document, source, path, &data->bindings, &error) != MW_OK)
        return cli_fail("%s", error.text);
    mw_edit_relocate(document, path);
    add_copying_target(arguments->arena, document, source);
    if (mw_make_folders(mw_document_folder(arguments->arena, document), &error) != MW_OK ||
        mw_document_save(document, document->path, &error) != MW_OK)
        return cli_fail("%s", error.text);
    if (!inference.has_noted_rejects)
        note_rejects(document, &inference);
    cli_say_new_source(arguments->arena, document, source, &inference);
    return CLI_DONE;
}

static int map_data(const cli_arguments *arguments, mw_document *document, const char *data_path, const char *path)
{
    mw_error error;
    cli_new_data data;
    int status = cli_open_new_data(arguments, document, data_path, &data);
    if (status == CLI_DONE)
        status = write_mapping(arguments, document, data.source, &data, path);
    mw_pipe_copy_close(data.copy, &error);
    return status;
}

static int start_mapping(const cli_arguments *arguments)
{
    const char *data = arguments->operands.items[0], *path = cli_value(arguments, &output);
    struct stat there;
    if (!path)
        return cli_wrong_usage(arguments, "name the mapping to write, as in -o %s.xml",
                               mw_path_stem(arguments->arena, data));
    if (mw_is_same_file(data, path))
        return cli_fail("%s is the data file; give the mapping another name", path);
    if (stat(path, &there) == 0 && !S_ISREG(there.st_mode))
        return cli_fail("%s is not a plain file; give the mapping another name", path);
    if (stat(path, &there) == 0 && there.st_size && !cli_value(arguments, &force))
        return cli_fail("%s is there already; give another name, or replace it with --force", path);
    mw_document *document = mw_document_new(mw_path_stem(arguments->arena, path));
    int status = map_data(arguments, document, data, path);
    mw_document_release(document);
    return status;
}

const cli_command cli_command_new = {
    .name = "new",
    .operands = "DATA -o MAPPING",
    .summary = "Write a mapping whose source has the ports of a data file, with a target that copies it.",
    .details =
        "It reads the whole file, or each that a pattern matches, finds its layout, and gives each port the narrowest "
        "type that changes none of its values. It says which lines it skips, and which rows a run would reject.",
    .least_operands = 1,
    .most_operands = 1,
    CLI_FLAGS(&output, &cli_flag_set, &force),
    .run = start_mapping,
};
