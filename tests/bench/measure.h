/* Times whole commands, for the benchmarks that work in $FOLDER and take $ROWS, $RUNS and the names in $ONLY. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MOST_COMMANDS = 3 };

typedef struct cost {
    double seconds, megabytes;
    double cpu_seconds; /* only from run_once */
} cost;

typedef struct command {
    const char *words[6]; /* or none */
    const char *before;   /* a shell command that is not timed, or NULL */
} command;

int enter_folder(void **state);
/* The environment variable, which must be a number from 1 to `most`. */
unsigned setting(const char *name, unsigned most);
bool is_chosen(const char *name);

/* It finds an empty folder out/, and must succeed. */
cost run_once(const command *what);
/* The median time and the highest peak of each command. They take turns, so that a busy spell slows all alike. */
void measure(const command *commands, size_t count, cost *costs);
