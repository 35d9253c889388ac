/* Looking at a recorded row as one of its expressions saw it, and following a slot back to what filled it. */
#pragma once

#include "engine/analysis/invent/runs/recording.h"

/* A row just before one of its stream's steps. With `matcher`, it stands beside a row of that node's table. */
typedef struct mw_frame {
    const mw_scene *scene;
    size_t step;
    const mw_node *matcher;
    const mw_scene *table_row;
    const mw_expr *call; /* that gives the matcher its arguments, or NULL */
} mw_frame;

static inline mw_frame mw_end_of(const mw_scene *scene)
{
    return (mw_frame){.scene = scene, .step = scene->stream->steps.count};
}

static inline mw_frame mw_without_table(mw_frame frame)
{
    return (mw_frame){.scene = frame.scene, .step = frame.step};
}

/* Set the first two members and call mw_viewer_start. */
typedef struct mw_viewer {
    mw_recorder *recorder;
    mw_arena *arena; /* for values */
    mw_eval eval;
    mw_value *slots;
    uint64_t work; /* about one for each part of an expression that was worked out */
} mw_viewer;

void mw_viewer_start(mw_viewer *viewer);
void mw_viewer_free(mw_viewer *viewer);
mw_value mw_value_at(mw_viewer *viewer, mw_frame frame, uint32_t slot);
/* False when it fails, as ERROR and ABORT do. */
bool mw_evaluate_at(mw_viewer *viewer, mw_frame frame, const mw_expr *expr, mw_value *value);

typedef enum mw_lead_kind {
    MW_LEAD_NOWHERE,
    MW_LEAD_COUNTER,   /* it depends on how many rows came before */
    MW_LEAD_CELL,      /* `column` of the scene's root */
    MW_LEAD_STEP,      /* the one at the frame */
    MW_LEAD_HELD,      /* `slot` is a port of the table of frame.matcher, whose row may be missing */
    MW_LEAD_ARGUMENT,  /* `column` of frame.call */
    MW_LEAD_AGGREGATE, /* `slot` has a result for the scene's members */
    MW_LEAD_PARSED,    /* `column` of the row that the scene's origin found in a document */
    MW_LEAD_PLACE,     /* that the scene's origin gave it among its rivals */
} mw_lead_kind;

typedef struct mw_lead {
    mw_lead_kind kind;
    mw_frame frame;
    uint32_t slot;
    size_t column;
    bool crosses_rows; /* through a variable that an earlier row set */
} mw_lead;

/* From 0, among the rows that its origin made of one. */
size_t mw_turn_of(const mw_scene *scene);
mw_lead mw_follow_slot(mw_viewer *viewer, mw_frame frame, uint32_t slot);
/* Through links and ports, to the expression that computes the value. `frame` becomes that one's. */
const mw_expr *mw_definition(mw_viewer *viewer, mw_frame *frame, const mw_expr *expr);
/* The slot of the table's own port, for one that the node holds it in. */
uint32_t mw_table_slot(const mw_node *matcher, uint32_t held);
