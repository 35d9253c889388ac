#include "engine/analysis/coverage/deadline.h"

#include <time.h>

static double seconds_by(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

mw_deadline mw_deadline_in(double seconds)
{
    return (mw_deadline){seconds_by(CLOCK_MONOTONIC_COARSE) + seconds, seconds_by(CLOCK_THREAD_CPUTIME_ID) + seconds};
}

/* Only the first of these clocks can be read without a system call. */
bool mw_is_past(const mw_deadline *deadline)
{
    return seconds_by(CLOCK_MONOTONIC_COARSE) >= deadline->by_clock &&
           seconds_by(CLOCK_THREAD_CPUTIME_ID) >= deadline->by_processor;
}
