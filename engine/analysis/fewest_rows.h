/* Cuts the rows of some sources down to as few as still show something. */
#pragma once

#include "engine/analysis/test_table.h"

typedef struct mw_cutting {
    mw_arena *arena;
    mw_test_table *tables; /* each gets lists and rows of its own before it is changed, so they may be shared */
    size_t table_count;
    bool (*still_shows)(void *context); /* with the tables as they now are */
    void *context;
    size_t tries; /* that are left */
} mw_cutting;

void mw_leave_out_rows(mw_cutting *cutting);
/* For rows that must stay only for their number, as when a trailer counts them: each becomes the one before it
 * where it can. */
void mw_repeat_rows(mw_cutting *cutting, mw_test_table *table);
/* Makes whole columns NULL. */
void mw_blank_columns(mw_cutting *cutting, mw_test_table *table);
