/* The results of tests as JUnit XML, which CI servers read. */
#pragma once

#include "engine/analysis/testing/testing.h"

/* Appends one mapping's <testsuite>. When it could not be tested, `report` is NULL and `problems` says why. */
void mw_junit_add_suite(mw_buf *suites, const char *file, const mw_test_report *report, const char *problems);
mw_status mw_junit_save(const char *path, mw_str suites, mw_error *error);
/* Whether there is no file at the path, an empty one, or a JUnit report. */
bool mw_junit_may_replace(const char *path);
