/* Sums up every column of an output in one reading, within a memory limit. */
#pragma once

#include "engine/analysis/profile/commonest.h"
#include "engine/analysis/profile/distinct.h"
#include "engine/analysis/profile/histogram.h"
#include "engine/run/run.h"

enum { MW_PROFILE_MEMORY = 128 << 20 };

/* Every figure is exact, but for `distinct` and the counts of `values` and `patterns`, which say when they are not. */
typedef struct mw_column_profile {
    const mw_port *port;
    uint64_t present, nulls;
    uint64_t empty, padded; /* strings with no character, and with white space at an end */
    mw_excerpt least, greatest;
    bool has_lengths;
    uint64_t shortest, longest; /* in characters; of binary values, in bytes */
    mw_commonest values;
    mw_commonest patterns; /* of strings. Each is known by its example */

    /* Once it is finished. */
    uint64_t distinct;                  /* without NULL */
    double distinct_error;              /* as in mw_distinct_count */
    mw_bucket buckets[MW_MOST_BUCKETS]; /* of the values, or of the lengths of those that have bytes */
    size_t bucket_count;

    mw_distinct hashes;
    mw_histogram histogram;
} mw_column_profile;

typedef struct mw_profile {
    mw_arena arena;
    const mw_output *output;
    mw_column_profile *columns; /* one for each of its ports */
    uint64_t rows;
    uint64_t rejected;        /* rows that were kept from the output, and so are in no figure */
    const char *first_reject; /* where and why, or NULL */
    const bool *feeders;
    mw_buf key;
} mw_profile;

/* It points into the output's plan. Each column takes a few kilobytes, however small `memory` is. */
mw_profile *mw_profile_new(const mw_output *output, size_t memory);
void mw_profile_add(mw_profile *profile, const mw_row *row);
/* Give it every rejection of the run. */
void mw_profile_note_rejection(mw_profile *profile, const mw_rejection *rejection);
void mw_profile_finish(mw_profile *profile);
/* Accepts NULL. */
void mw_profile_free(mw_profile *profile);
