/* A dry run on a draft, with every row kept as it was in each stream, so that any value can be followed back. */
#pragma once

#include "engine/analysis/coverage/deadline.h"
#include "engine/analysis/coverage/probes.h"
#include "engine/analysis/invent/runs/draft.h"

typedef struct mw_scene mw_scene;
typedef MW_VEC(const mw_scene *) mw_scenes;

/* What a lookup or another special call gave a row. */
typedef struct mw_answer_note {
    const mw_node *lookup; /* or NULL */
    const mw_expr *call;   /* NULL for a connected Lookup */
    const mw_scene *table_row;
    mw_value value;
} mw_answer_note;

/* One row in one stream. */
struct mw_scene {
    const mw_stream *stream;
    mw_row_place root;       /* the source's row that it comes from, unless `is_merged` */
    const mw_scene *before;  /* in the leader, or in the origin's input; or NULL */
    const mw_input *via;     /* that input, or NULL */
    const mw_scene *partner; /* the table's row that a join gave it, or NULL */
    const mw_scene *earlier; /* the row before it in this stream, or NULL */
    mw_scenes members;       /* that the origin has just merged into it */
    bool is_merged;          /* it, or a row that it comes from, has members */
    size_t steps_done;       /* fewer than the stream has if the next one refused it */
    MW_VEC(mw_answer_note) notes;
    mw_value *values; /* for the stream's layout */
};

/* A row that was rejected, or that would have ended the run. */
typedef struct mw_mishap {
    const mw_scene *scene;
    const mw_special_call *abort; /* or NULL */
    const mw_node *node;
    uint32_t element; /* that the fault names, or 0 */
    const char *reason;
} mw_mishap;

typedef MW_VEC(mw_mishap) mw_mishaps;

typedef struct mw_recording {
    mw_arena arena;
    mw_scenes *by_stream;
    mw_mishaps aborts, rejections;
    const char *failure; /* why the run stopped, or NULL */
    bool *is_met;        /* by goal */
    uint64_t work;
} mw_recording;

/* Where a slot is filled. */
typedef struct mw_filler {
    const mw_stream *stream; /* or NULL, if no step does that */
    size_t step;
    const mw_node *holder; /* whose table's port it holds, or NULL */
} mw_filler;

/* Makes the recordings of one plan. */
typedef struct mw_recorder {
    mw_plan *plan;
    mw_probes probes;
    const atomic_bool *cancel;
    mw_deadline deadline;              /* a run past it fails */
    mw_slots *layouts;                 /* by stream: its slots, ascending */
    mw_filler *fillers;                /* by slot */
    MW_VEC(mw_site) transaction_steps; /* the conditions of Transaction Controls */
    struct mw_taping *taping;          /* during a run */
    const mw_scene *replayed;          /* otherwise: the row that special calls answer for */
} mw_recorder;

/* Takes over the plan's sources and expressions. It lives in the plan's arena. */
mw_recorder *mw_recorder_new(mw_plan *plan, mw_goal_extent extent, const atomic_bool *cancel, mw_deadline deadline);
/* ABORT gives NULL, so that the run goes on and shows what else the rows do. */
mw_recording *mw_record_run(mw_recorder *recorder, const mw_draft *draft);
/* Accepts NULL. */
void mw_recording_free(mw_recording *recording);

/* NULL when the stream does not have the slot. */
const mw_value *mw_scene_value(const mw_recorder *recorder, const mw_scene *scene, uint32_t slot);
/* Of the call, or with NULL of the connected Lookup. NULL when it gave nothing. */
const mw_answer_note *mw_find_note(const mw_scene *scene, const mw_node *lookup, const mw_expr *call);

static inline bool mw_was_refused(const mw_scene *scene)
{
    return scene->steps_done < scene->stream->steps.count;
}
