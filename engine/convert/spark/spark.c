/* Spark writes each target on this machine as parts in a hidden folder beside it, which are then joined into the file.
 * So those files change together, and only on success. A target at an address is Spark's to write. */
#include "engine/convert/spark/spark.h"

#include "engine/base/file.h"
#include "engine/convert/spark/process.h"
#include "engine/io/files/file_list.h"
#include "engine/run/commit/commit.h"
#include "engine/run/real_run/run_files.h"
#include "engine/run/replay/ledger.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { COPY_SIZE = 1 << 20, OPEN_FOLDERS = 8 };

typedef struct job {
    mw_arena *arena;
    const mw_plan *plan;
    const mw_run_options *options;
    const mw_sql_script *script;
    mw_report *report;
    const char **parts; /* by node: the folder that Spark writes instead of the target's file, or NULL */
    mw_staged **staged; /* by node */
    const char *folder; /* of the script and the log */
    bool keeps_log;
} job;

static const char *local_path(const mw_node *node, mw_role role)
{
    const char *path = node->kind->role == role ? mw_endpoint_of(node)->path : NULL;
    return path && !mw_sql_address_in(path) ? path : NULL;
}

static void name_parts(job *j, const struct timespec *now)
{
    MW_EACH (node, &j->plan->nodes) {
        const char *path = local_path(*node, MW_TARGET);
        if (path)
            j->parts[(*node)->index] =
                mw_printf(j->arena, "%s/.mapwright-spark-%d-%ld-%zu/parts",
                          mw_path_is_stream(path) ? mw_temporary_folder() : mw_path_folder(j->arena, path),
                          (int)getpid(), now->tv_nsec, (*node)->index);
    }
}

static mw_status check_source(job *j, const mw_node *node)
{
    mw_strings files;
    MW_TRY(mw_source_files(j->arena, mw_endpoint_of(node), &files, &j->report->error));
    MW_EACH (file, &files)
        if (access(*file, R_OK) != 0)
            return mw_fail_errno(&j->report->error, "cannot open %s", *file);
    return MW_OK;
}

/* Spark's parts and working tables lie in it, and may hold more than the file will show. Executors that run under
 * other accounts can write only where the umask lets the group, so it stays open to the group in that case alone. */
static mw_status make_private_folder(job *j, const mw_node *target)
{
    const char *folder = mw_path_folder(j->arena, j->parts[target->index]);
    struct stat old, made;
    bool is_private = stat(local_path(target, MW_TARGET), &old) == 0 && !(old.st_mode & S_IRGRP);
    if (mkdir(folder, is_private ? S_IRWXU : S_IRWXU | S_IRWXG) != 0 || stat(folder, &made) != 0)
        return mw_fail_errno(&j->report->error, "cannot create the folder %s", folder);
    if (!(made.st_mode & S_IWGRP))
        chmod(folder, S_IRWXU | (made.st_mode & S_ISGID));
    return MW_OK;
}

static mw_status stage_files(job *j)
{
    MW_TRY(mw_protect_files(j->plan, j->options, &j->report->error));
    MW_EACH (node, &j->plan->nodes) {
        j->report->failed_node = *node;
        if (local_path(*node, MW_SOURCE))
            MW_TRY(check_source(j, *node));
    }
    MW_EACH (node, &j->plan->nodes) {
        j->report->failed_node = *node;
        if (!j->parts[(*node)->index])
            continue;
        MW_TRY(mw_commit_stage(j->options->commit, local_path(*node, MW_TARGET), MW_REPLACE, (*node)->name,
                               &j->staged[(*node)->index], &j->report->error));
        MW_TRY(make_private_folder(j, *node));
    }
    j->report->failed_node = NULL;
    return MW_OK;
}

/* Spark logs what a script raised as "[CLASS] TEXT SQLSTATE: CODE". Gives that text, or "". */
static const char *raised_in(job *j, const char *line)
{
    const char *start = strstr(line, "] " MW_SQL_REPORTED_FAILURE), *end = NULL;
    if (!start)
        return "";
    start += strlen("] ");
    for (const char *at = start; (at = strstr(at, " SQLSTATE")); at++)
        end = at;
    return mw_str_copy(j->arena, (mw_str){start, end ? (size_t)(end - start) : strlen(start)});
}

/* How well a line of the log says why Spark failed. Its own errors start with their class, as [PATH_NOT_FOUND]. */
static int worth_of(const char *line)
{
    if (strstr(line, "] " MW_SQL_REPORTED_FAILURE))
        return 4;
    if (strstr(line, "SQLSTATE"))
        return 3;
    return strstr(line, " WARN ") || line[0] == '\t'                ? 0
           : strcasestr(line, "error") || strstr(line, "Exception") ? 2
                                                                    : 1;
}

static mw_status read_log(job *j, const char *path, int exit_status)
{
    FILE *log = fopen(path, "re");
    if (!log)
        return mw_fail_errno(&j->report->error, "cannot read %s", path);
    const char *reason = "it printed nothing";
    size_t counts = 0, room = 0;
    int best = 0;
    char *line = NULL;
    while (getline(&line, &room, log) > 0) {
        counts += mw_sql_take_counts(j->script, line, j->report);
        mw_str text = mw_str_trim(mw_str_of(line));
        int worth = text.size ? worth_of(line) : 0;
        if (worth > best || (worth == 1 && best == 1)) {
            best = worth;
            reason = mw_str_copy(j->arena, text);
        }
    }
    free(line);
    fclose(log);
    if (!exit_status && counts == j->script->counts.count)
        return MW_OK;
    if (mw_sql_take_failure(j->plan, raised_in(j, reason), j->report))
        return MW_FAILED;
    if (exit_status)
        mw_fail(&j->report->error, "Spark failed with status %d: %s", exit_status, reason);
    else
        mw_fail(&j->report->error, "Spark ended without giving the row counts");
    j->keeps_log = true;
    MW_PUSH(&j->report->arena, &j->report->notices,
            mw_printf(&j->report->arena, "the script and Spark's log are kept in %s", j->folder));
    return MW_FAILED;
}

/* The script needs no metastore, and Spark would make one in the current folder. The user's options come later, and
 * win. */
static mw_status submit(job *j, const char *program, const mw_strings *arguments)
{
    mw_error *error = &j->report->error;
    char *folder = mw_printf(j->arena, "%s/mapwright-spark-XXXXXX", mw_temporary_folder());
    if (!(j->folder = mkdtemp(folder)))
        return mw_fail_errno(error, "cannot make a folder in %s", mw_temporary_folder());
    const char *script = mw_path_join(j->arena, folder, "job.sql");
    MW_TRY(mw_file_replace(script, mw_str_of(j->script->text), error));
    const char *const start[] = {program,
                                 "--conf",
                                 "spark.sql.catalogImplementation=in-memory",
                                 "--conf",
                                 mw_printf(j->arena, "spark.sql.warehouse.dir=file:%s", folder),
                                 "--conf",
                                 mw_printf(j->arena, "spark.app.name=mapwright %s", j->plan->name)};
    mw_strings words = {0};
    for (size_t i = 0; i < MW_COUNT(start); i++)
        MW_PUSH(j->arena, &words, start[i]);
    MW_EACH (argument, arguments)
        MW_PUSH(j->arena, &words, *argument);
    MW_PUSH(j->arena, &words, "-f");
    MW_PUSH(j->arena, &words, script);
    mw_spark_process process = {
        .words = &words, .log = mw_path_join(j->arena, folder, "spark.log"), .cancel = j->options->cancel};
    MW_TRY(mw_spark_process_run(j->arena, &process, error));
    return read_log(j, process.log, process.exit_status);
}

static mw_status copy_part(job *j, const char *path, mw_staged *staged, char *room)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? -1 : 0;
    mw_status status = MW_OK;
    while (file >= 0 && status == MW_OK && (size = read(file, room, COPY_SIZE)) > 0)
        status = mw_staged_write(staged, (mw_str){room, (size_t)size}, &j->report->error);
    if (size < 0)
        status = mw_fail_errno(&j->report->error, "cannot read %s", path);
    if (file >= 0)
        close(file);
    return status;
}

static int is_part(const struct dirent *entry)
{
    return strncmp(entry->d_name, "part-", strlen("part-")) == 0;
}

/* Executors that write to disks of their own leave none of their parts here. */
static mw_status join_parts(job *j, const mw_node *target, char *room)
{
    const char *folder = j->parts[target->index];
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_part, versionsort);
    mw_status status =
        count > 0
            ? MW_OK
            : mw_fail(&j->report->error,
                      "Spark left no rows in %s; every executor must share that folder with this machine", folder);
    for (int i = 0; i < count; i++) {
        if (status == MW_OK)
            status = copy_part(j, mw_path_join(j->arena, folder, entries[i]->d_name), j->staged[target->index], room);
        free(entries[i]);
    }
    free(entries);
    return status;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_folder(const char *folder)
{
    if (folder)
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static mw_status publish(job *j)
{
    mw_error *error = &j->report->error;
    char *room = mw_alloc(j->arena, COPY_SIZE);
    MW_EACH (node, &j->plan->nodes) {
        j->report->failed_node = *node;
        if (j->parts[(*node)->index])
            MW_TRY(join_parts(j, *node, room));
    }
    j->report->failed_node = NULL;
    const char *rejects = mw_reject_path(j->arena, j->plan, j->options);
    MW_TRY(mw_commit_move_aside(j->options->commit, rejects, error));
    MW_TRY(mw_ledger_start_afresh(j->options->commit, j->plan, rejects, false, &(mw_staged *){NULL}, error));
    MW_TRY(mw_commit_prepare(j->options->commit, error));
    MW_TRY(mw_is_raised(j->options->cancel) ? MW_CANCELLED : mw_commit_publish(j->options->commit, error));
    mw_notice_kept_rejects(j->options->commit, j->report);
    return MW_OK;
}

static mw_status carry_out(job *j, const mw_strings *arguments)
{
    const char *program;
    MW_TRY(mw_spark_find(j->arena, &program, &j->report->error));
    MW_TRY(stage_files(j));
    MW_TRY(submit(j, program, arguments));
    return publish(j);
}

mw_report *mw_spark_execute(const mw_plan *plan, const mw_strings *arguments, const mw_run_options *options,
                            mw_diags *diags)
{
    const double nanos_per_second = 1e9;
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    job j = {.arena = diags->arena,
             .plan = plan,
             .options = options,
             .parts = MW_NEW_ARRAY(diags->arena, const char *, plan->nodes.count + 1),
             .staged = MW_NEW_ARRAY(diags->arena, mw_staged *, plan->nodes.count + 1)};
    name_parts(&j, &start);
    mw_sql_options translation = {
        .dialect = mw_sql_dialect_named("spark"), .destinations = j.parts, .reports_back = true};
    if (!(j.script = mw_sql_translate(plan, &translation, diags)))
        return NULL;
    j.report = mw_sql_report_new(plan);
    j.report->status = carry_out(&j, arguments);
    if (j.report->status == MW_CANCELLED)
        mw_fail(&j.report->error, "the run was cancelled");
    MW_EACH (node, &plan->nodes)
        if (j.parts[(*node)->index])
            remove_folder(mw_path_folder(j.arena, j.parts[(*node)->index]));
    remove_folder(j.script->work_folder);
    remove_folder(j.keeps_log ? NULL : j.folder);
    clock_gettime(CLOCK_MONOTONIC, &end);
    j.report->seconds = (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / nanos_per_second;
    return j.report;
}
