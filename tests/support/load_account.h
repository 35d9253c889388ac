/* What a run of m.xml says of its target "t": in its exit status, its summary and its reject file. */
#pragma once

#include "engine/base/arena.h"
#include "tests/support/test.h"

typedef struct load_account {
    int written, updated, deleted, rounded;
    const char *rejected; /* the rows' numbers, as in "2 5". A file's header is row 0 */
} load_account;

/* Runs the mapping, which must not fail. Gives NULL if it says just that, or else how it differs. */
const char *load_differs(load_account wanted);
#define assert_load(...) assert_load_at((load_account){__VA_ARGS__}, __FILE__, __LINE__)
void assert_load_at(load_account wanted, const char *file, int line);

/* The multiples of `step` up to `last`, as `rejected` has them. */
const char *rows_up_to(int last, int step);

/* The fields of a CSV file, row after row. One that is empty and has no quotes is NULL. */
mw_strings read_csv_fields(const char *path);

/* Numbers of rows on both sides of where a driver may begin to send them together. */
extern const int batch_sizes[4];
#define FOR_EACH_SIZE(size)                                                                                            \
    for (int at_ = 0, size; at_ < 4 && ((size) = batch_sizes[at_]);                                                    \
         at_++) /* NOLINT(bugprone-macro-parentheses): a declaration */
