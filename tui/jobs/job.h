/* Work on a thread of its own. The designer never waits for a job that it has lost interest in: it drops it, and the
 * job frees itself when its thread ends. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { JOB_CHILDREN_MAX = 2 };

/* The first member of a struct from mw_calloc, which belongs to the thread until the job is done. */
typedef struct job {
    void (*work)(struct job *job);
    void (*release)(struct job *job); /* what the struct holds; the struct itself is then freed */
    bool yields;                      /* to whatever a key is waiting for */
    atomic_bool cancel, done;
    atomic_uint references;
    /* Jobs that are never started themselves, because this one's `work` does theirs too. It outlives them. */
    struct job *children[JOB_CHILDREN_MAX];
    size_t child_count;
    struct job *parent; /* of a child, or NULL */
} job;

/* The terminal is woken when it is done. */
void job_start(job *started);
/* Returns whether it is done. */
bool job_wait(job *awaited, int milliseconds);
/* Another pointer to a job that has started. Each is given up with job_drop. */
void job_retain(job *shared);
/* Cancels it, and gives up the pointer. Accepts NULL. */
void job_drop(job *dropped);
/* Returns whether every thread has ended. */
bool job_wait_for_all(int milliseconds);
