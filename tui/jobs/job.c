#include "tui/jobs/job.h"

#include "engine/base/basics.h"
#include "widgets/terminal.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { BACKGROUND_NICENESS = 10, NANOS_PER_MILLI = 1000000, NANOS_PER_SECOND = 1000000000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static unsigned running;
static atomic_bool none_running = true;
static pthread_t last_ended;
static bool has_last_ended;

static void let_go(job *held)
{
    if (atomic_fetch_sub(&held->references, 1) > 1)
        return;
    job *parent = held->parent;
    held->release(held);
    free(held);
    if (parent)
        let_go(parent);
}

static void count_running(int change)
{
    pthread_mutex_lock(&lock);
    running += change;
    none_running = running == 0;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

/* A database's libraries tidy a thread after its work, and the program must not end meanwhile. So each thread joins
 * the one that ended before it, and job_wait_for_all joins the last. */
static void join_last_ended(bool takes_its_place)
{
    pthread_mutex_lock(&lock);
    pthread_t earlier = last_ended;
    bool has_earlier = has_last_ended;
    last_ended = pthread_self();
    has_last_ended = takes_its_place;
    pthread_mutex_unlock(&lock);
    if (has_earlier)
        pthread_join(earlier, NULL);
}

static void *work(void *argument)
{
    job *own = argument;
    if (own->yields) /* on Linux this holds for the one thread, and for those that it starts */
        setpriority(PRIO_PROCESS, (id_t)gettid(), BACKGROUND_NICENESS);
    own->work(own);
    own->done = true;
    for (size_t i = 0; i < own->child_count; i++) {
        own->children[i]->done = true;
        let_go(own->children[i]);
    }
    wg_terminal_wake();
    let_go(own);
    count_running(0); /* wakes whoever waits for this job */
    join_last_ended(true);
    count_running(-1);
    return NULL;
}

void job_start(job *started)
{
    started->references = 2 + started->child_count;
    for (size_t i = 0; i < started->child_count; i++) {
        started->children[i]->references = 2;
        started->children[i]->parent = started;
    }
    count_running(1);
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, started) != 0)
        mw_out_of_memory(); /* accepted edits are in the recovery file */
}

static bool wait_until(const atomic_bool *condition, int milliseconds)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    long long nanos = deadline.tv_nsec + (long long)milliseconds * NANOS_PER_MILLI;
    deadline = (struct timespec){deadline.tv_sec + nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND};
    pthread_mutex_lock(&lock);
    while (!*condition && pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &deadline) == 0)
        ;
    pthread_mutex_unlock(&lock);
    return *condition;
}

bool job_wait(job *awaited, int milliseconds)
{
    return awaited->done || (milliseconds > 0 && wait_until(&awaited->done, milliseconds));
}

void job_retain(job *shared)
{
    shared->references++;
}

void job_drop(job *dropped)
{
    if (!dropped)
        return;
    dropped->cancel = true;
    let_go(dropped);
}

bool job_wait_for_all(int milliseconds)
{
    if (!wait_until(&none_running, milliseconds))
        return false;
    join_last_ended(false);
    return true;
}
