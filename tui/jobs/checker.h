/* Checks documents in the background, one at a time. Only the newest request is answered, so a burst of keys costs two
 * checks. A zeroed checker is ready. */
#pragma once

#include "tui/jobs/checked_plan.h"

typedef struct checker {
    struct check_job *job; /* running, or done and not taken; or NULL */
    check_request next;    /* its document is NULL unless it waits for `job` to end */
    int64_t last_ms;       /* that the last check took */
} checker;

/* It retains the document and the invented rows. The bindings must outlast the check. */
void checker_ask(checker *self, check_request request);
/* Whether a request has no answer that was taken. */
bool checker_is_busy(const checker *self);
/* Returns whether the newest request has been answered within the time, or there is none. */
bool checker_wait(checker *self, int milliseconds);
/* The plan of the newest request, once; or NULL. It waits only if the last check would have fitted in the time. */
checked_plan *checker_take(checker *self, int milliseconds);
/* Gives up all requests. */
void checker_clear(checker *self);
