/* A last bound, for work that no count foresees, such as a pattern that backtracks. It goes by the thread's processor
 * time, so a busy machine does not bring it nearer. */
#pragma once

#include <stdbool.h>

typedef struct mw_deadline {
    double by_clock, by_processor;
} mw_deadline;

mw_deadline mw_deadline_in(double seconds);
/* Ask in the thread that set it. It is quick. */
bool mw_is_past(const mw_deadline *deadline);
