/* What the designer remembers of its sources, for the files of this folder. Lists are in the designer's arena. */
#pragma once

#include "engine/io/guess/inference.h"
#include "tui/workspace/designer.h"

/* The last source whose ports were inferred. */
typedef struct noted_source {
    uint32_t id;
    mw_source_notes notes;
    bool is_new; /* they have not been shown yet */
} noted_source;

typedef struct source_state {
    MW_VEC(uint32_t) inferred_ports; /* whose types this designer took from a sample, and nobody has set since */
    MW_VEC(uint64_t) widenings_tried;
    struct inference *widening;
    uint32_t unread_source; /* the last whose ports could not be inferred, and why */
    mw_error unread_reason;
    noted_source noted;
    struct doubt_search *doubt_searches;
    bool is_doubt_mention_due; /* once the searches are done */
} source_state;
