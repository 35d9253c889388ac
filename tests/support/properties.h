/* Tests of a property: one mapping runs without it and with it. */
#pragma once

#include "tests/support/small_mapping.h"

typedef struct property_case {
    const char *nodes; /* in which {{a=>b}} is `a` without the property and `b` with it */
    const char *input; /* what s.csv holds */
    /* What `after` prints, and then "N rejected" if any row is. */
    const char *without, *with;
    const char *before, *after; /* shell commands around the run; by default none, and cat out.csv */
} property_case;

/* Runs each case in a new folder. Reports every one that fails, and then fails the test. */
#define assert_properties(cases) assert_each_property(cases, sizeof(cases) / sizeof *(cases))
void assert_each_property(const property_case *cases, size_t count);
