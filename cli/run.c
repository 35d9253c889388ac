#include "cli/engine.h"
#include "cli/run_summary.h"
#include "engine/analysis/proof/proof.h"
#include "engine/run/commit/commit.h"

static const cli_flag rejects = {
    .name = "rejects", .value = "FILE", .help = "Write rejected rows here. By default, NAME.rejects.csv."};
static const cli_flag reset = {.name = "reset", .help = "Start variables, sequences and aggregation histories afresh."};

static void say_waiting(void *path)
{
    cli_fail("waiting for another run of %s to finish", (const char *)path);
}

static int execute(const cli_arguments *arguments, cli_mapping *mapping, mw_run_options *options)
{
    mapping->bindings.ignore_state = cli_value(arguments, &reset) != NULL;
    mapping->bindings.cancel = options->cancel;
    bool is_valid = cli_check(mapping, MW_TO_RUN);
    mw_prove(mapping->plan, MW_WARNING);
    if (!is_valid)
        return cli_summarise_run(arguments, mapping, NULL);
    options->rejects = cli_value(arguments, &rejects);
    mw_report *report = cli_execute(arguments, mapping, options);
    int status = cli_summarise_run(arguments, mapping, report);
    mw_report_free(report);
    return status;
}

/* The lock comes before the check, which reads what earlier runs saved. */
static int run_locked(const cli_arguments *arguments, cli_mapping *mapping)
{
    mw_run_options options = cli_run_options(arguments);
    mw_commit_options lock = {
        .mapping = mapping->path, .waiting = say_waiting, .context = (void *)mapping->path, .cancel = options.cancel};
    mw_report unstarted = {0};
    unstarted.status = mw_commit_begin(&lock, &options.commit, &unstarted.error);
    if (unstarted.status == MW_CANCELLED)
        mw_fail(&unstarted.error, "the run was cancelled");
    if (unstarted.status != MW_OK)
        return cli_summarise_run(arguments, mapping, &unstarted);
    if (mw_commit_recovery(options.commit))
        cli_fail("%s", mw_commit_recovery(options.commit));
    int status = execute(arguments, mapping, &options);
    mw_commit_end(options.commit);
    return status;
}

static int run(const cli_arguments *arguments)
{
    if (!cli_engine_usage_is_right(arguments))
        return CLI_WRONG_USAGE;
    cli_mapping mapping;
    int status = cli_load(arguments, arguments->operands.items[0], &mapping)
                     ? run_locked(arguments, &mapping)
                     : cli_summarise_run(arguments, &mapping, NULL);
    cli_mapping_free(&mapping);
    return status;
}

const cli_command cli_command_run = {
    .name = "run",
    .operands = "MAPPING",
    .summary = "Run a mapping, and print its row counts on standard error.",
    .details = "Files change only if the whole run succeeds. A row that cannot be read or evaluated goes to the reject "
               "file, and the exit status is then 3.",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    CLI_FLAGS(&cli_flag_mapping, CLI_BINDING_FLAGS, &rejects, &reset, CLI_RESOURCE_FLAGS, CLI_SPARK_FLAGS,
              &cli_flag_format),
    .run = run,
};
