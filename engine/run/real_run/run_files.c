#include "engine/run/real_run/run_files.h"

#include "engine/base/file.h"
#include "engine/model/plan/kind.h"
#include "engine/run/commit/commit.h"
#include "engine/run/replay/reject_file.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

const char *mw_reject_path(mw_arena *arena, const mw_plan *plan, const mw_run_options *options)
{
    return options->rejects ? mw_strdup(arena, options->rejects) : mw_plan_file_name(arena, plan, ".rejects.csv");
}

static bool commits_early(const mw_plan *plan)
{
    MW_EACH (node, &plan->nodes)
        if ((*node)->kind->numbers_transactions)
            return true;
    return false;
}

/* A spreadsheet may have saved it again, with a byte-order mark, quotes or another delimiter. */
static bool has_reject_heading(const char *path)
{
    char start[2 * sizeof MW_REJECTS_HEADING];
    FILE *file = fopen(path, "rbe");
    size_t size = file ? fread(start, 1, sizeof start, file) : 0;
    if (file)
        fclose(file);
    const char *wanted = MW_REJECTS_HEADING;
    for (size_t i = 0; i < size && *wanted; i++) {
        if (!islower((unsigned char)start[i]))
            continue;
        wanted += strspn(wanted, ", ");
        if (start[i] != *wanted++)
            return false;
    }
    return !*wanted;
}

/* Another user's run leaves one that we cannot read. Under the usual name it is taken on trust: it is only moved. */
static bool may_be_reject_file(const char *path, const struct stat *file, bool has_usual_name)
{
    return !file->st_size || has_reject_heading(path) || (has_usual_name && access(path, R_OK) != 0 && errno == EACCES);
}

static mw_status check_reject_path(mw_arena *arena, const mw_plan *plan, const mw_run_options *options,
                                   const mw_reads *reads, mw_error *error)
{
    const char *path = mw_reject_path(arena, plan, options);
    struct stat file;
    bool exists = stat(path, &file) == 0;
    if (strcmp(path, "-") == 0 || mw_names_descriptor(path) ||
        (exists && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode)))
        return MW_OK;
    const mw_read *read = mw_reads_find(reads, path);
    /* Few runs reject rows, so one that reads *.csv in its own folder is stopped only when it does. */
    bool can_wait = read && read->pattern && !options->rejects && !commits_early(plan);
    if (read && !can_wait)
        return mw_fail(error, "the reject file %s %s, %s; name another with --rejects",
                       read->pattern ? mw_printf(arena, "%s would match", path) : "would overwrite",
                       read->pattern ? read->pattern->shown : path, read->role);
    if (exists && !may_be_reject_file(path, &file, !options->rejects))
        return mw_fail(error, "%s is there already and is not a reject file; move it, or name another with --rejects",
                       path);
    mw_commit_protect(options->commit, &(mw_read){.kind = MW_READS_REJECTS, .path = path, .role = "the reject file"});
    return MW_OK;
}

mw_status mw_protect_files(const mw_plan *plan, const mw_run_options *options, mw_error *error)
{
    mw_arena arena = {0};
    mw_reads reads = mw_plan_reads(&arena, plan);
    MW_EACH (read, &reads)
        mw_commit_protect(options->commit, read);
    mw_status status = check_reject_path(&arena, plan, options, &reads, error);
    mw_arena_free(&arena);
    return status;
}

void mw_notice_kept_rejects(const mw_commit *commit, mw_report *report)
{
    const char *kept = mw_commit_kept_name(commit);
    if (kept)
        MW_PUSH(&report->arena, &report->notices,
                mw_printf(&report->arena, "the earlier reject file is kept as %s", kept));
}
