#include "tui/jobs/checker.h"

#include "tui/jobs/job.h"
#include "widgets/layer.h"

/* A check cannot be cancelled. One that takes this long may be stuck on a file, so the next does not wait for it. */
enum { STUCK_MS = 1000 };

typedef struct check_job {
    job job;
    check_request request;
    checked_plan *result;
    int64_t started, ended;
} check_job;

static void check(job *base)
{
    check_job *own = (check_job *)base;
    own->result = checked_new(&own->request);
    own->ended = wg_clock_ms();
}

static void release(job *base)
{
    check_job *own = (check_job *)base;
    checked_release(own->result);
    mw_document_release(own->request.document);
    invented_rows_release(own->request.invented);
}

static void drop_job(checker *self)
{
    if (self->job && self->job->job.done)
        self->last_ms = self->job->ended - self->job->started;
    job_drop((job *)self->job);
    self->job = NULL;
}

static void start_next(checker *self)
{
    drop_job(self);
    self->job = mw_calloc(1, sizeof *self->job);
    *self->job =
        (check_job){.job = {.work = check, .release = release}, .request = self->next, .started = wg_clock_ms()};
    self->next = (check_request){0};
    job_start(&self->job->job);
}

static void drop_next(checker *self)
{
    mw_document_release(self->next.document);
    invented_rows_release(self->next.invented);
    self->next = (check_request){0};
}

void checker_ask(checker *self, check_request request)
{
    mw_document_retain(request.document);
    invented_rows_retain(request.invented);
    drop_next(self);
    self->next = request;
    if (!self->job || self->job->job.done || wg_clock_ms() - self->job->started > STUCK_MS)
        start_next(self);
}

bool checker_is_busy(const checker *self)
{
    return self->job != NULL;
}

bool checker_wait(checker *self, int milliseconds)
{
    int64_t deadline = wg_clock_ms() + milliseconds;
    if (self->next.document && job_wait(&self->job->job, milliseconds))
        start_next(self);
    return !self->job || (!self->next.document && job_wait(&self->job->job, (int)(deadline - wg_clock_ms())));
}

checked_plan *checker_take(checker *self, int milliseconds)
{
    if (!self->job || !checker_wait(self, self->last_ms < milliseconds ? milliseconds : 0))
        return NULL;
    checked_plan *result = checked_retain(self->job->result);
    drop_job(self);
    return result;
}

void checker_clear(checker *self)
{
    drop_job(self);
    drop_next(self);
}
