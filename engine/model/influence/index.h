/* What the files of this folder share. */
#pragma once

#include "engine/model/influence/influence.h"

typedef struct mw_call_influences {
    mw_vertex *result, *match;
    bool may_reject;
} mw_call_influences;

typedef struct mw_influence_index {
    mw_vertex **by_address; /* of their ports and parameters: an open-addressed table */
    size_t capacity, count;
    mw_vertex **by_stream;
    mw_call_influences *calls; /* by node */
} mw_influence_index;

mw_influences *mw_influences_new(mw_arena *arena, const mw_plan *plan);
mw_vertex *mw_junction_vertex(mw_influences *graph);
mw_vertex *mw_parameter_vertex(mw_influences *graph, const mw_parameter *parameter);
const char *mw_rule_with(const mw_influences *graph, const char *words, const char *expression);
void mw_link_vertices(mw_influences *graph, mw_vertex *from, mw_vertex *to, mw_edge edge);
/* What a step's expression does besides giving its value: it may ask to reject the row, or set a variable. `is_caught`
 * when a default takes the place of its errors. */
void mw_add_side_effects(mw_influences *graph, const mw_expr *expr, const mw_step *step, const mw_stream *stream,
                         bool is_caught);
