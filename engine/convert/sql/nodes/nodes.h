/* The translation of each kind of node. A node's inputs are translated before it. */
#pragma once

#include "engine/convert/sql/expressions/expression.h"
#include "engine/convert/sql/nodes/properties.h"
#include "engine/io/endpoint/endpoint.h"

#define MW_SQL_ROW "`_row`"

/* The translator of one kind. Any of its functions may be NULL. */
typedef struct mw_sql_kind {
    mw_sql_element element;
    const char *limits; /* for the manual: what is refused even so, or NULL */
    /* Why the node as a whole is refused, or NULL. It is asked before the node's properties are looked at. */
    const char *(*why_not)(mw_sql *g, const mw_node *node);
    /* For an active node: takes in hand the relation of the rows that leave by the output. */
    void (*start)(mw_sql *g, const mw_output *output);
    /* For a step that the kind runs itself. */
    void (*run)(mw_sql *g, const mw_step *step);
} mw_sql_kind;

extern const mw_sql_kind mw_sql_source, mw_sql_target, mw_sql_router, mw_sql_filter, mw_sql_expression_kind, mw_sql_map,
    mw_sql_aggregator, mw_sql_joiner, mw_sql_lookup, mw_sql_union, mw_sql_sorter, mw_sql_rank, mw_sql_sequence,
    mw_sql_update_strategy, mw_sql_mapplet, mw_sql_mapplet_input, mw_sql_mapplet_output;

/* NULL when it has none. */
const mw_sql_kind *mw_sql_kind_for(const mw_kind *kind);

/* relations.c */

/* The relation of the input's rows, or of no rows when it is NULL or nothing feeds it. */
const char *mw_sql_rows_of(mw_sql *g, const mw_input *input);
/* `_origin` and the columns of those slots that are filled. */
mw_strings mw_sql_columns_of(mw_sql *g, const mw_slots *slots);
/* Makes a table of the columns with `_row` counting in this order, and takes it in hand. */
const char *mw_sql_renumber(mw_sql *g, const mw_strings *columns, const char *order);
/* Adds `aggregate` over the relation to the node's dropped rows, or takes it from them. */
void mw_sql_count_dropped(mw_sql *g, const char *relation, const char *aggregate, bool is_subtracted);

/* steps.c */

/* Makes the term the slot's value, in a column of its own. */
void mw_sql_fill(mw_sql *g, uint32_t slot, const char *name, mw_sql_term term);
void mw_sql_step(mw_sql *g, const mw_step *step);

/* paths.c. Each gives the path in SQL, after refusing one that the engine would take otherwise. */

const char *mw_sql_source_path(mw_sql *g, const mw_endpoint *endpoint, const char *encoding);
/* Also adds the statements that make its folder. */
const char *mw_sql_target_path(mw_sql *g, const char *path);
/* Sets g->database and g->work_folder. */
void mw_sql_place_tables(mw_sql *g);

/* matching.c */

mw_sql_term mw_sql_call_lookup(mw_sql *g, const mw_expr *call);
/* Makes a table of a Joiner's master or a Lookup's table, with its keys. No relation may be in hand. */
void mw_sql_make_match_table(mw_sql *g, const mw_input *table);
