/* Rows of an output, kept as they came or sorted by a port, to be read from any position. What does not fit in its
 * memory goes to $TMPDIR. Add, finish, and then any number of threads may read. */
#pragma once

#include "engine/run/op.h"

typedef struct mw_row_list mw_row_list;

typedef struct mw_row_list_options {
    const mw_output *output;
    const mw_port *sort_by; /* or NULL. NULLs come last either way, and equal rows keep their order */
    bool is_descending;
    size_t memory;
    const atomic_bool *cancel; /* or NULL */
} mw_row_list_options;

typedef struct mw_listed_row {
    const mw_row *row; /* it has the output's ports */
    uint64_t place;    /* among the output's rows, from 0 */
    uint64_t number;   /* that it is shown with */
} mw_listed_row;

mw_row_list *mw_row_list_new(mw_row_list_options options);
mw_status mw_row_list_add(mw_row_list *list, mw_listed_row added, mw_error *error);
mw_status mw_row_list_finish(mw_row_list *list, mw_error *error);
uint64_t mw_row_list_count(const mw_row_list *list);
/* Visits the rows from `first` on, until a visit does not return MW_OK. MW_END from one is a success. */
mw_status mw_row_list_read(const mw_row_list *list, uint64_t first,
                           mw_status (*visit)(void *context, mw_listed_row row), void *context, mw_error *error);
/* Accepts NULL. */
void mw_row_list_free(mw_row_list *list);
