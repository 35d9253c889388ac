/* Knowing before deployment: why a row went where it did, tests, and what the unsaved edits change. */
#pragma once

#include "tui/workspace/designer.h"

/* why.c */
void checks_why(designer *app);
/* A sentence about the row under the preview's cursor, or NULL. */
const char *checks_near_miss(designer *app);

/* testing.c */
void checks_keep_test(designer *app);
void checks_run_tests(designer *app);

/* comparing.c */
void checks_compare(designer *app);
