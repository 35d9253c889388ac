/* A row that one side of a comparison has and the other lacks, or has with other values. */
#pragma once

#include "engine/analysis/display.h"
#include "engine/analysis/outline.h"

typedef struct mw_row_change {
    const mw_display_row *before, *after; /* either may be NULL */
    const char *source;                   /* that the row came from, or NULL */
    uint64_t number;                      /* among that source's rows, or else among its side's */
    mw_strings columns;                   /* that differ, when it has both sides */
} mw_row_change;

typedef MW_VEC(mw_row_change) mw_row_changes;

/* Marks it with -, + or ~. */
void mw_row_change_outline(const mw_row_change *change, mw_outline *outline);
/* Adds an array. The keys name the two sides. */
void mw_row_changes_json(mw_json *json, const char *key, const mw_row_changes *changes, const char *before_key,
                         const char *after_key);
