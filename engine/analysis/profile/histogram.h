/* An exact histogram in one reading. Values are counted in fine bins of a round width, such as 0.1, 100 or a month.
 * When a value falls beyond them, they merge into the next round width. */
#pragma once

#include "engine/value/value.h"

enum { MW_FINE_BINS = 256, MW_MOST_BUCKETS = 10 };

/* Zeroed, it is empty. All its values have one type, which is a number or a date. */
typedef struct mw_histogram {
    mw_int128 lowest, highest; /* the bins in use, numbered from the value 0 */
    mw_type type;
    int level;                     /* the width: a power of ten, or a unit of time */
    uint64_t counts[MW_FINE_BINS]; /* by the low bits of a bin's number */
} mw_histogram;

/* The values from `from` up to, and without, the next bucket's. */
typedef struct mw_bucket {
    mw_value from;
    uint64_t count;
} mw_bucket;

void mw_histogram_add(mw_histogram *histogram, const mw_value *value);
/* Fills at most MW_MOST_BUCKETS of one round width, and returns how many. The first starts at `least`. */
size_t mw_histogram_buckets(const mw_histogram *histogram, const mw_value *least, mw_bucket *buckets);
