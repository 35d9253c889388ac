/* The translation of each kind of node. A node's inputs are translated before it. */
#pragma once

#include "engine/convert/sql/expressions/expression.h"
#include "engine/io/endpoint/endpoint.h"

#define MW_SQL_ROW "`_row`"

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

/* Each takes in hand the relation of the rows that leave by an output. */

void mw_sql_source(mw_sql *g, const mw_output *output);
void mw_sql_group(mw_sql *g, const mw_output *output);
void mw_sql_strategy(mw_sql *g, const mw_output *output);
void mw_sql_union(mw_sql *g, const mw_output *output);
void mw_sql_sorter(mw_sql *g, const mw_output *output);
void mw_sql_rank(mw_sql *g, const mw_output *output);
void mw_sql_aggregator(mw_sql *g, const mw_output *output);
void mw_sql_join(mw_sql *g, const mw_output *output);
void mw_sql_target(mw_sql *g, const mw_output *output);

/* Each is a step that a kind runs itself. */

void mw_sql_test_left_row(mw_sql *g, const mw_step *step);
void mw_sql_draw_number(mw_sql *g, const mw_step *step);
void mw_sql_look_up(mw_sql *g, const mw_step *step);

mw_sql_term mw_sql_call_lookup(mw_sql *g, const mw_expr *call);
/* Makes a table of a Joiner's master or a Lookup's table, with its keys. No relation may be in hand. */
void mw_sql_hold(mw_sql *g, const mw_input *table);
