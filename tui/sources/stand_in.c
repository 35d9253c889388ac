#include "tui/sources/stand_in.h"

#include "engine/base/file.h"
#include "tui/files/picker.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/shell_calls.h"
#include "tui/workspace/stand_ins.h"
#include "tui/workspace/text.h"
#include "tui/workspace/waiting.h"
#include "widgets/dialog.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_SIZE = 64 * 1024, CANCEL_CHECK_MS = 50, LAST_CHUNK_PATIENCE_MS = 1000 };

typedef struct copying {
    job job;
    mw_arena arena;
    const char *pipe, *path;
    int from, to;
    mw_status status;
    mw_error error;
} copying;

static mw_status pour(copying *own)
{
    char *chunk = mw_alloc(&own->arena, CHUNK_SIZE);
    while (!own->job.cancel) {
        if (poll(&(struct pollfd){.fd = own->from, .events = POLLIN}, 1, CANCEL_CHECK_MS) <= 0)
            continue;
        ssize_t size = read(own->from, chunk, CHUNK_SIZE);
        if (size == 0)
            return MW_OK;
        if (size > 0)
            MW_TRY(mw_write_all(own->to, (mw_str){chunk, (size_t)size}, own->path, &own->error));
        else if (errno != EAGAIN && errno != EINTR)
            return mw_fail_errno(&own->error, "cannot read \"%s\"", own->pipe);
    }
    return MW_CANCELLED;
}

/* The file comes first: a pipe that is opened and then closed may cost its writer rows. */
static void copy(job *base)
{
    copying *own = (copying *)base;
    own->to = open(own->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (own->to < 0) {
        own->status = mw_fail_errno(&own->error, "cannot create \"%s\"", own->path);
        return;
    }
    own->from = open(own->pipe, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    own->status = own->from < 0 ? mw_fail_errno(&own->error, "cannot open \"%s\"", own->pipe) : pour(own);
    if (own->from >= 0)
        close(own->from);
    if (close(own->to) != 0 && own->status == MW_OK)
        own->status = mw_fail_errno(&own->error, "cannot write \"%s\"", own->path);
}

static void release(job *base)
{
    mw_arena_free(&((copying *)base)->arena);
}

static const char *refuse_path(void *context, const char *text)
{
    (void)context;
    return !*text ? "type a file name" : access(text, F_OK) == 0 ? "that file exists; choose another name" : NULL;
}

/* Returns the file, or NULL. */
static const char *copy_pipe(designer *app, const mw_node *source)
{
    wg_string answer = {0};
    wg_prompt prompt = {.title = "Copy the pipe into",
                        .help = "The rows leave the pipe for good, and this file keeps them.",
                        .initial = scratch_text(app, "%s.copy", source->name),
                        .refuse = refuse_path};
    const char *path = wg_ask_text(&prompt, &answer) ? mw_strdup(&app->scratch, answer.data) : NULL;
    wg_string_free(&answer);
    if (!path)
        return NULL;
    copying *own = mw_calloc(1, sizeof *own);
    own->job = (job){.work = copy, .release = release};
    own->pipe = mw_strdup(&own->arena, source->location);
    own->path = mw_strdup(&own->arena, path);
    job_start(&own->job);
    wait_for(app, &own->job, "Copying until the pipe ends", NULL, false);
    mw_status status = job_wait(&own->job, LAST_CHUNK_PATIENCE_MS) ? own->status : MW_CANCELLED;
    struct stat file;
    bool is_unused = status == MW_CANCELLED && own->job.done && stat(path, &file) == 0 && !file.st_size;
    if (status == MW_FAILED)
        say(app, WG_BAD, "%s", own->error.text);
    else if (is_unused && unlink(path) == 0)
        say(app, WG_PLAIN, "Cancelled. Nothing had come through the pipe.");
    else if (status == MW_CANCELLED)
        say(app, WG_WARNING, "Stopped early: %s holds only the start of the pipe, and may end in mid-row.", path);
    job_drop(&own->job);
    return status == MW_FAILED || is_unused ? NULL : path;
}

void stand_in_choose(designer *app, const mw_node *source)
{
    enum { BY_FILE, BY_COPY };
    wg_choice choices[] = {
        [BY_FILE] = {.label = "A file like it", .detail = "The stream is left alone."},
        [BY_COPY] = {.label = "A copy of the pipe", .detail = "All its rows are moved into a file."},
    };
    wg_menu menu = {
        .title = scratch_text(app, "Read %s from", source->name), .choices = choices, .count = MW_COUNT(choices)};
    if (node_is_stream(source) && strcmp(source->location, "-") != 0 && !wg_choose(&menu))
        return;
    const char *path = menu.cursor == BY_COPY ? copy_pipe(app, source) : picker_choose(app, menu.title, ".", NULL);
    if (!path)
        return;
    if (!app->message.size)
        say(app, WG_PLAIN, "Previews and runs read %s from %s, also next time. V goes back.", source->name, path);
    stand_ins_add(app, (stand_in){.ref = source_ref_of(&app->scratch, source), .path = path});
    notify_shell(app, (notice){.kind = NOTICE_STAND_IN_CHOSEN});
    designer_revised(app);
}
