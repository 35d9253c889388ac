/* What bears on what in a plan: a graph of its ports, parameters and conditions, which lineage walks both ways.
 *
 * Links, expressions, groups and streams are read from the plan. A kind adds what only it knows, in `add_influences`.
 * A row that is rejected for a value that does not fit is no influence; one that the mapping asks to reject is. */
#pragma once

#include "engine/model/plan/kind.h"

typedef enum mw_influence { MW_GIVES_VALUE, MW_CHOOSES_VALUE, MW_CHOOSES_ROWS, MW_INFLUENCE_COUNT } mw_influence;

typedef struct mw_vertex mw_vertex;

typedef struct mw_edge {
    const mw_vertex *other;
    mw_influence influence;
    bool is_copy;     /* the value is only handed on */
    bool is_argument; /* of one call of a lookup. No path runs on through it, or the calls would mix */
} mw_edge;

typedef MW_VEC(mw_edge) mw_edges;

/* A port, a parameter, a condition, or else a mere junction, such as the rows of a stream. */
struct mw_vertex {
    size_t index;        /* in the graph's list */
    const mw_node *node; /* NULL for a parameter */
    const mw_port *port;
    const mw_parameter *parameter;
    const mw_element *element; /* a condition's, with the property that holds it or NULL */
    const char *key;
    const char *group;     /* whose rows the condition chooses, or NULL */
    const char *rule;      /* on one line, as in "= pay * 2" or "where pay > 0"; or NULL */
    const mw_vertex *rows; /* those that a port's values stand in, or NULL */
    bool is_column;        /* a port that leaves the mapping */
    bool is_setting;       /* such as a path, which only the lineage of a parameter in it lists */
    mw_edges before, after;
};

struct mw_influences {
    mw_arena *arena;
    const mw_plan *plan;
    MW_VEC(mw_vertex *) vertices; /* a port comes after those that it copies */
    struct mw_influence_index *index;
    const mw_node *node; /* being added */
};

/* Of any plan, valid or not. It lives in `arena` and points into the plan. */
const mw_influences *mw_influences_of(mw_arena *arena, const mw_plan *plan);
/* NULL when the graph has none. */
const mw_vertex *mw_find_port_vertex(const mw_influences *graph, const mw_port *port);
const mw_vertex *mw_find_rows_vertex(const mw_influences *graph, const mw_stream *stream);
const mw_vertex *mw_find_parameter_vertex(const mw_influences *graph, const mw_parameter *parameter);

/* For a kind's `add_influences`. Each accepts NULL for a port, vertex, stream or expression, as a faulty node has. */

mw_vertex *mw_port_vertex(mw_influences *graph, const mw_port *port);
mw_vertex *mw_rows_vertex(mw_influences *graph, const mw_stream *stream);
/* A condition of the current node, which chooses nothing until an edge leaves it. */
mw_vertex *mw_condition_vertex(mw_influences *graph, const mw_element *element, const char *key, const char *rule);
/* One that chooses the rows of each of the node's outputs, or their order. */
mw_vertex *mw_row_condition_vertex(mw_influences *graph, const char *key, const char *rule);
/* `words`, and then the property on one line. */
const char *mw_rule_from(const mw_influences *graph, const char *words, const mw_element *element, const char *key);

void mw_add_edge(mw_influences *graph, mw_vertex *from, mw_vertex *to, mw_influence influence);
void mw_add_copy_edge(mw_influences *graph, const mw_port *from, const mw_port *to);
/* From all that the expression reads. Within it, the test of an IIF and its kin only chooses the value. */
void mw_add_expr_edges(mw_influences *graph, const mw_expr *expr, mw_vertex *to, mw_influence influence);
/* From the current node's ports that a property names. */
void mw_add_named_edges(mw_influences *graph, const mw_element *element, const char *key, mw_vertex *to,
                        mw_influence influence);
/* The node's `condition` chooses its rows. `words` start the rule. */
void mw_add_row_condition(mw_influences *graph, const char *words, const mw_expr *condition);
/* So do the ports that a property of the node names, if it is set. */
void mw_add_row_keys(mw_influences *graph, const char *words, const char *key);
/* A call of the current node gives `result`, as `match` chooses. Its arguments are the node's own ports. */
void mw_offer_call_influences(mw_influences *graph, const mw_port *result, mw_vertex *match, bool may_reject);
/* Whether it calls ERROR or ABORT, or a lookup that may reject. */
bool mw_asks_to_reject(const mw_influences *graph, const mw_expr *expr);
