/* Running a mapping's tests, and adding those of invented rows that it lacks. */
#pragma once

#include "engine/analysis/testing/testing.h"

/* As mw_run_tests, whose `updated` then has any new test too. A mapping gets its first invented test at once, and a
 * further one only while those that it has pass, and only for branches that no test reaches. With `updates`, a new
 * one replaces them all. `progress`, which may be NULL, counts branches. */
mw_test_report *mw_run_tests_inventing(const mw_document *document, const mw_test_options *options,
                                       mw_progress *progress);
