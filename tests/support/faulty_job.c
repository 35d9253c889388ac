#include "tests/support/faulty_job.h"

#include "engine/base/file.h"

#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct job_file {
    const char *path;
    bool is_folder;
    mw_str bytes;
} job_file;

typedef struct job_files {
    MW_VEC(job_file) list;
} job_files;

static mw_arena kept;

static const char mapping[] =
    "<mapping format='1' name='m'><parameter name='Last' type='integer'>0</parameter>"
    "<source name='in' file='in.csv'><port name='k' type='string'/><port name='n' type='integer'/></source>"
    "<expression name='e'><input from='in'/><output name='top'>SETMAXVARIABLE($$Last, n)</output></expression>"
    "<aggregator name='a' group-by='k' incremental='sums.history'><input from='in'/><output name='s'>SUM(n)</output>"
    "</aggregator><target name='sums' file='out/sums.csv'><input from='a'/></target>"
    "<target name='log' file='out/log.csv' append='true'><input from='e'/></target>"
    "<target name='copy' file='new/deep/copy.csv'><input from='in'/></target></mapping>";

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static job_files *read_folder(void)
{
    job_files *files = MW_NEW(&kept, job_files);
    FTS *walk = fts_open((char *[]){mw_strdup(&kept, "job"), NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    assert_non_null(walk);
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        job_file file = {mw_strdup(&kept, entry->fts_path), entry->fts_info == FTS_D, {"", 0}};
        if (entry->fts_info == FTS_F)
            file.bytes = (mw_str){read_file(file.path), (size_t)entry->fts_statp->st_size};
        const char *time = strstr(file.path, ".ledger") ? strstr(file.bytes.data, " day=") : NULL;
        if (time) /* that of its run, which differs each time */
            file.bytes =
                mw_str_of(text_of("%.*s%s", (int)(time - file.bytes.data), file.bytes.data, strchr(time, '\n')));
        if (entry->fts_info != FTS_DP)
            MW_PUSH(&kept, &files->list, file);
    }
    fts_close(walk);
    return files;
}

static const char *describe(const job_files *files)
{
    mw_buf text = {0};
    MW_EACH (file, &files->list) {
        mw_buf_printf(&text, "== %s\n", file->path);
        for (size_t i = 0; i < file->bytes.size; i++) {
            unsigned char byte = file->bytes.data[i];
            mw_buf_printf(&text, byte == '\n' || (byte >= ' ' && byte <= '~') ? "%c" : "<%02x>", byte);
        }
    }
    return mw_buf_finish(&text, &kept);
}

const char *faulty_job_folder(void)
{
    return describe(read_folder());
}

static void restore(const job_files *files)
{
    const job_files *present = read_folder();
    for (size_t i = present->list.count; i-- > 0;)
        assert_int_equal(remove(present->list.items[i].path), 0);
    MW_EACH (file, &files->list) {
        if (file->is_folder)
            assert_int_equal(mkdir(file->path, 0777), 0);
        else
            write_bytes(file->path, file->bytes.data, file->bytes.size);
    }
    /* The name under which it is kept holds its date. */
    assert_int_equal(utimensat(AT_FDCWD, "job/m.rejects.csv", (struct timespec[]){{0}, {0}}, 0), 0);
}

/* Without a shell, since hundreds of runs are made. */
static outcome run_faulty(const char *folder, const char *fault, const char *const *arguments)
{
    const char *program = text_of("%s-faulty", getenv("MAPWRIGHT"));
    pid_t child = fork();
    if (child == 0) {
        int said = open("said", O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0666);
        if (dup2(said, STDERR_FILENO) >= 0 && chdir(folder) == 0 && (!fault || setenv("FAULT", fault, 1) == 0))
            execv(program, (char *const *)arguments);
        _exit(127);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), "", read_file("said")};
}

static outcome run_job(const char *fault)
{
    return run_faulty("job", fault, (const char *[]){"mapwright", "run", "m.xml", NULL});
}

outcome faulty_job_recover(const char *fault)
{
    return run_faulty(".", fault,
                      (const char *[]){"mapwright", "run", "job/m.xml", "--source", "in=missing.csv", "--out-dir",
                                       "job/elsewhere", NULL});
}

faulty_job faulty_job_prepare(bool rejects_a_row)
{
    faulty_job job = {.success = rejects_a_row ? 3 : 0};
    assert_int_equal(mkdir("job", 0777), 0);
    write_file("job/m.xml", mapping);
    write_file("job/in.csv", "k,n\na,1\nb,2\nc,bad\n");
    assert_exits_at(3, run_job(NULL), __FILE__, __LINE__);
    assert_exits(0, "rm -r job/new");
    write_file("job/in.csv", rejects_a_row ? "k,n\na,10\nd,worse\n" : "k,n\na,10\n");
    job.old_files = read_folder();
    restore(job.old_files);
    assert_exits_at(job.success, run_job(NULL), __FILE__, __LINE__);
    job.new_files = read_folder();
    job.before = describe(job.old_files);
    job.after = describe(job.new_files);
    assert_contains(job.after, "a,10,11\n");
    assert_contains(job.after, "variable Last=10\n");
    assert_string_equal(shell("ls -A job | grep '^[.]'").out, rejects_a_row ? ".m.xml.ledger\n" : "");
    return job;
}

bool faulty_job_strike(const faulty_job *job, const char *kind, int number, outcome *got)
{
    restore(job->old_files);
    *got = run_job(text_of("%s %d", kind, number));
    return strstr(got->err, "struck ") != NULL;
}

static bool is_same_in(const job_files *a, const job_files *b, const char *path)
{
    const job_file *one = NULL, *other = NULL;
    MW_EACH (file, &a->list)
        one = strcmp(file->path, path) == 0 ? file : one;
    MW_EACH (file, &b->list)
        other = strcmp(file->path, path) == 0 ? file : other;
    return one && other ? mw_str_equal(one->bytes, other->bytes) : one == other;
}

bool faulty_job_check_whole(const faulty_job *job)
{
    const job_files *now = read_folder(), *lists[] = {job->old_files, job->new_files};
    bool has_old = false, has_new = false;
    for (size_t i = 0; i < MW_COUNT(lists); i++)
        MW_EACH (file, &lists[i]->list) {
            bool is_old = is_same_in(now, job->old_files, file->path),
                 is_new = is_same_in(now, job->new_files, file->path);
            if (!is_old && !is_new)
                fail_msg("%s is neither old nor new in:\n%s", file->path, describe(now));
            has_old |= !is_new && !file->is_folder;
            has_new |= !is_old && !file->is_folder;
        }
    return has_old && has_new;
}
