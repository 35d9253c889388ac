/* Tests of a diagnostic: one text gives both a mapping with a fault and that mapping mended. */
#pragma once

#include "tests/support/small_mapping.h"

/* In each text but the first, {{a=>b}} is `a` with the fault and `b` once it is mended. */
typedef struct problem_case {
    const char *problem; /* the only one reported, as "LEVEL PLACE [CODE]"; the file as a whole has no place */
    const char *xml;     /* what m.xml holds: nodes, or all of it if it starts with a line break */
    const char *before;  /* a shell command that makes other files, or NULL */
    const char *command; /* by default, mapwright validate m.xml */
} problem_case;

/* Runs each case in a new folder. Reports every one that fails, and then fails the test. */
#define assert_problems(cases) assert_each_problem(cases, sizeof(cases) / sizeof *(cases))
void assert_each_problem(const problem_case *cases, size_t count);

/* The source `s` of most cases, and a node `n` between it and a target. */
#define ID_AND_NAME SOURCE(PORT("id", "integer") PORT("name", "string"))
#define THROUGH(tag, attributes, children)                                                                             \
    ID_AND_NAME "<" tag " name='n' " attributes ">" FROM("s") children "</" tag ">" TO("out", "n")
