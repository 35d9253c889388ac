/* A condition on the rows of an output that is no part of the mapping, and so changes none of them. */
#pragma once

#include "engine/run/op.h"

typedef struct mw_row_filter mw_row_filter;

/* It may name the output's ports and the mapping's parameters. NULL, with the reason, when it is not valid. */
mw_row_filter *mw_row_filter_new(const mw_output *output, const char *condition, mw_error *error);
/* MW_OK when the row passes, MW_END when it does not, and MW_ROW_ERROR when the condition fails on it. */
mw_status mw_row_filter_test(mw_row_filter *filter, const mw_row *row, mw_error *error);
/* Accepts NULL. */
void mw_row_filter_free(mw_row_filter *filter);
