/* The best rows so far, and one attempt to better them: change, run, and mend what that broke, until all is well. */
#pragma once

#include "engine/analysis/invent/pursuit/pursuit.h"

/* How it has gone with mending what went wrong at a node. */
typedef struct mw_mending_record {
    uint64_t wasted; /* work */
    bool has_succeeded;
} mw_mending_record;

/* What last failed for a row on its way to a goal: an expression, or a port's value. Zero where nothing has. */
typedef struct mw_failed_value {
    const mw_expr *expr;
    bool has_slot;
    uint32_t slot;
} mw_failed_value;

typedef struct mw_inventor {
    mw_recorder *recorder;
    const mw_goals *goals;
    mw_draft *draft;
    mw_recording *recording;        /* of that draft */
    mw_mending_record *mending;     /* by node */
    mw_failed_value *failed_values; /* by goal */
    mw_viewer viewer;
    mw_arena scratch; /* the viewer's, which lasts for one round */
    uint64_t budget; /* for viewer.work, to which runs add theirs. Time is not counted, so that the rows are the same */
} mw_inventor;

typedef struct mw_attempt {
    const mw_goal *goal; /* or NULL, to keep only what is met */
    size_t goal_index;
    mw_branch_kind keeps_up_to; /* the goals of this kind and weightier ones stay met */
    mw_licence licence;         /* beyond what each round tries in turn */
    uint64_t seed;
    mw_placing placing;   /* of new rows */
    bool counts_rows;     /* it adds like rows for as long as a counter stands in the way */
    bool accepts_rejects; /* of own rows */
    bool must_mend_own;   /* it is of use only if an own row has to change */
    bool mends_nothing;
    bool is_hasty;     /* it looks only for ways that are quickly found */
    unsigned withheld; /* liberties that it takes only to mend something */
    /* What a recording must show beyond the goal, beside the inventor's. May be NULL. */
    bool (*is_enough)(const mw_inventor *inventor, const mw_recording *recording);

    mw_draft *draft;      /* borrowed from the inventor's; see mw_attempt_start */
    bool is_changed;      /* since its last run */
    bool is_spoilt;       /* no file could hold its rows */
    unsigned lacked;      /* the liberties that its goal might have used */
    bool met_dead_end;    /* it had to mend what others have long failed to */
    const char *obstacle; /* afterwards: why rows that met the goal were given up; in the plan's arena; or NULL */
} mw_attempt;

/* It takes the draft. */
void mw_inventor_start(mw_inventor *inventor, mw_recorder *recorder, mw_draft *draft, uint64_t budget);
void mw_inventor_free(mw_inventor *inventor);
/* It is cancelled, or its budget is gone. */
bool mw_must_stop(const mw_inventor *inventor);

void mw_attempt_start(mw_inventor *inventor, mw_attempt *attempt);
/* Makes the changes that one pursuit finds in the inventor's recording, before any round. */
bool mw_attempt_change(mw_inventor *inventor, mw_attempt *attempt, unsigned liberties,
                       bool (*pursue)(mw_pursuit *pursuit, const void *context), const void *context);
/* Adds an own row that goes the way of this one and agrees with it in `keys`, which may be NULL. */
bool mw_attempt_clone(mw_inventor *inventor, mw_attempt *attempt, const mw_scene *scene, const mw_slots *keys);
/* Returns whether the inventor has taken the attempt's rows, and a new recording with them. */
bool mw_attempt_finish(mw_inventor *inventor, mw_attempt *attempt);
void mw_attempt_drop(mw_attempt *attempt);

/* The rows in the stream or, if it has none, in the nearest before it that has; or NULL. */
const mw_scenes *mw_nearest_scenes(const mw_recording *recording, const mw_stream *stream);
