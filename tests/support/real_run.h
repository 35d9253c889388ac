/* Runs a mapping in this process and in the current folder, as `mapwright run m.xml` would. */
#pragma once

#include "engine/run/run.h"
#include "tests/support/test.h"

typedef struct real_run_settings {
    const char *attributes; /* of <mapping> */
    unsigned threads;
    size_t memory, block_size;
    bool resets, is_dry;
} real_run_settings;

typedef struct real_run {
    bool succeeded;
    const char *said; /* the problems, the summary, and why it failed */
    uint64_t rejected, spilled;
} real_run;

real_run real_run_of(const char *nodes, real_run_settings settings);
#define try_run(nodes, ...) real_run_of(nodes, (real_run_settings){__VA_ARGS__})
/* Fails the test, showing what the run said, unless it succeeds. */
#define must_run(nodes, ...) real_run_succeeded(try_run(nodes, __VA_ARGS__), __FILE__, __LINE__)
real_run real_run_succeeded(real_run run, const char *file, int line);
