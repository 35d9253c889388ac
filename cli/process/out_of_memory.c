/* A thread that finds no memory can tidy nothing: that needs memory too, and other threads are still writing. Replacing
 * the process stops them all, frees everything and ends database transactions. What is left is what a kill leaves, and
 * the journal settles it. */
#include "cli/process/out_of_memory.h"

#include "cli/reports/run_summary.h"
#include "engine/run/commit/commit.h"
#include "widgets/terminal.h"
#include "widgets/text.h"

#include <libxml/xmlmemory.h>
#include <stdlib.h>
#include <unistd.h>

#define MARK "MAPWRIGHT_OUT_OF_MEMORY"
#define ADVICE "out of memory; give a lower --memory or fewer --threads, or let the process have more"

static char *const *arguments_again;
static char **marked_environment;

static _Noreturn void give_up(void)
{
    static const char message[] = "mapwright: " ADVICE "\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(CLI_FAILED);
}

static void start_afresh(void)
{
    static atomic_flag has_begun = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&has_begun))
        pause();
    wg_terminal_abandon();
    execve("/proc/self/exe", arguments_again, marked_environment);
    give_up();
}

static void *allocate(size_t size)
{
    return mw_realloc(NULL, size);
}

static char *duplicate(const char *text)
{
    return memcpy(allocate(strlen(text) + 1), text, strlen(text) + 1);
}

bool cli_watch_memory(char *const *argv)
{
    static char mark[] = MARK "=1";
    mw_on_out_of_memory(give_up);
    wg_on_out_of_memory(mw_out_of_memory);
    /* libxml2 would go on with part of a document, or call it malformed. */
    xmlMemSetup(free, allocate, mw_realloc, duplicate);
    if (getenv(MARK))
        return true;
    size_t count = 0;
    while (environ[count])
        count++;
    marked_environment = memcpy(mw_calloc(count + 2, sizeof *environ), environ, count * sizeof *environ);
    marked_environment[count] = mark;
    arguments_again = argv;
    mw_on_out_of_memory(start_afresh);
    return false;
}

/* A run that is waiting for the lock settles the journal itself, so this never waits. */
static void settle(const char *mapping)
{
    atomic_bool is_impatient = true;
    mw_commit *commit;
    mw_error error;
    mw_status status = mw_commit_begin(
        &(mw_commit_options){.mapping = mapping, .cancel = &is_impatient, .settles_itself = true}, &commit, &error);
    if (status == MW_FAILED || (status == MW_OK && mw_commit_recovery(commit)))
        cli_fail("%s", status == MW_OK ? mw_commit_recovery(commit) : error.text);
    mw_commit_end(commit);
}

int cli_report_out_of_memory(const cli_arguments *arguments)
{
    bool is_designer = arguments->command == &cli_command_design, is_run = strcmp(arguments->command->name, "run") == 0;
    const char *path = arguments->operands.count ? arguments->operands.items[0] : NULL;
    if ((is_run || is_designer) && path && access(path, F_OK) == 0)
        settle(path);
    if (is_designer)
        return cli_fail("out of memory. Open the same file again to recover your edits; to run it in less, use "
                        "mapwright run --memory");
    if (!is_run)
        return cli_fail(ADVICE);
    mw_report report = {.status = MW_FAILED, .error = {ADVICE}};
    cli_mapping unread = {.path = path, .document = mw_document_new(path), .load_diags.arena = arguments->arena};
    int status = cli_summarise_run(arguments, &unread, &report);
    cli_mapping_free(&unread);
    return status;
}
