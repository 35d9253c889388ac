/* Reads a feed a few rows early, and shows each row to the nodes that will look it up in a large table. A node can then
 * ask for that memory, which arrives while the rows before are worked on. Results never depend on it. */
#pragma once

#include "engine/run/op.h"

enum { MW_MOST_SEERS = 8 };

typedef struct mw_foresight {
    mw_feed feed; /* gives the same rows as `inner` */
    const mw_feed *inner;
    const mw_node *seers[MW_MOST_SEERS];
    size_t seer_count;
} mw_foresight;

/* The feed to read a stream's rows from: one kept in `foresight`, or `inner` when no node would gain. */
const mw_feed *mw_foresight_over(mw_foresight *foresight, const mw_feed *inner, const mw_op *op,
                                 const mw_stream *stream);
