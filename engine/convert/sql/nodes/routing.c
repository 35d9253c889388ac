/* The nodes that pick rows or put them together: Filter, Router, map, Update Strategy and Union. */
#include "engine/convert/sql/nodes/nodes.h"

/* Past this, the first group that takes a row is found once, and not again for each group that depends on it. */
enum { MOST_GROUPS_TESTED = 16 };

static const char *is_met(mw_sql *g, const mw_output *group)
{
    return group->condition ? MW_SQL(g, "$1 IS TRUE", mw_sql_truth(g, mw_sql_slot(g, group->condition_slot))) : "TRUE";
}

/* Whether no regular group before `end` takes the row. NULL when there is none. */
static const char *is_left(mw_sql *g, const mw_node *node, const mw_output *end)
{
    mw_strings tests = {0};
    for (size_t i = 0; i < node->outputs.count && node->outputs.items[i] != end; i++)
        if (!node->outputs.items[i]->is_default)
            MW_PUSH(g->arena, &tests, is_met(g, node->outputs.items[i]));
    return tests.count ? MW_SQL(g, "NOT ($1)", mw_sql_list(g, &tests, " OR ")) : NULL;
}

static void number_first_group(mw_sql *g, const mw_node *node)
{
    mw_sql_node *state = &g->nodes[node->index];
    mw_strings cases = {0};
    MW_EACH (group, &node->outputs)
        if (!(*group)->is_default)
            MW_PUSH(g->arena, &cases,
                    MW_SQL(g, "WHEN $1 THEN $2", is_met(g, *group), mw_sql_number(g, (int64_t)(*group)->index)));
    state->first_group = mw_sql_add_column(
        g, "_group", cases.count ? MW_SQL(g, "CASE $1 ELSE -1 END", mw_sql_list(g, &cases, " ")) : "-1");
    mw_strings all = {0};
    MW_PUSH(g->arena, &all, "*");
    state->routed = mw_sql_table(g, mw_sql_part(g, "routed"), &all);
}

static bool is_wide(const mw_node *node)
{
    size_t dependent = 0;
    MW_EACH (group, &node->outputs)
        dependent += node->stops_at_first || (*group)->is_default;
    return dependent > MOST_GROUPS_TESTED;
}

static const char *takes(mw_sql *g, const mw_output *group)
{
    const mw_node *node = group->node;
    const char *first = g->nodes[node->index].first_group, *left = NULL;
    if (first && (group->is_default || node->stops_at_first))
        left = MW_SQL(g, "$1 = $2", first, mw_sql_number(g, group->is_default ? -1 : (int64_t)group->index));
    else if (group->is_default || node->stops_at_first)
        left = is_left(g, node, group->is_default ? NULL : group);
    if (!left)
        return is_met(g, group);
    return group->condition ? MW_SQL(g, "$1 AND $2", is_met(g, group), left) : left;
}

static void count_undelivered(mw_sql *g, const mw_node *node)
{
    mw_strings tests = {0};
    MW_PUSH(g->arena, &tests, "FALSE");
    MW_EACH (group, &node->outputs)
        if ((*group)->readers.count || !(*group)->name)
            MW_PUSH(g->arena, &tests, takes(g, *group));
    mw_sql_count_dropped(g, g->from, MW_SQL(g, "count_if(NOT ($1))", mw_sql_list(g, &tests, " OR ")), false);
}

static void select_where(mw_sql *g, const mw_output *output, const char *test)
{
    mw_strings columns = mw_sql_columns_of(g, &output->stream->entry->carried);
    mw_sql_view(g, mw_sql_part(g, output->name ? output->name : "kept"),
                MW_SQL(g, "SELECT `_row`, $1\nFROM $2\nWHERE $3", mw_sql_list(g, &columns, ", "), g->from, test));
}

static void select_group(mw_sql *g, const mw_output *output)
{
    const mw_node *node = output->node;
    bool is_first = output == node->outputs.items[0];
    if (is_first && is_wide(node))
        number_first_group(g, node);
    g->from = g->nodes[node->index].routed ?: g->from;
    if (is_first)
        count_undelivered(g, node);
    select_where(g, output, takes(g, output));
}

static void test_left_row(mw_sql *g, const mw_step *step)
{
    mw_sql_node *state = &g->nodes[step->node->index];
    if (state->left_in != g->from) {
        const char *left = is_left(g, step->node, NULL);
        state->is_left = left ? mw_sql_shorten(g, left) : NULL;
        state->left_in = g->from;
    }
    mw_sql_only_where(g, state->is_left);
    mw_sql_term test = mw_sql_test(mw_sql_truth(g, mw_sql_expression(g, step->expr)));
    g->where = NULL;
    mw_sql_settle_checks(g, false);
    mw_sql_fill(g, step->slot, step->name, test);
}

/* Files take every row that is not rejected, whatever its flag. */
static void drop_rejected(mw_sql *g, const mw_output *output)
{
    const mw_stream *stream = output->node->inputs.items[0]->stream;
    mw_sql_term flag = mw_sql_of(MW_NULL, "NULL");
    for (size_t i = 0; stream && i < stream->steps.count; i++)
        if (stream->steps.items[i].node == output->node)
            flag = mw_sql_slot(g, stream->steps.items[i].slot);
    const char *keys[2];
    mw_sql_key_pair(g, flag, mw_sql_of(MW_INTEGER, mw_sql_number(g, MW_REJECT)), false, keys);
    const char *is_rejected = MW_SQL(g, "($1 IS NOT DISTINCT FROM $2)", keys[0], keys[1]);
    if (!mw_name_equal(mw_get(output->node->element, "on-reject"), "drop")) {
        mw_sql_check_that(g, MW_SQL_ROW_ERROR, is_rejected, NULL, "the condition gave DD_REJECT");
        mw_sql_settle_checks(g, false);
        return;
    }
    mw_sql_count_dropped(g, mw_sql_flush(g), MW_SQL(g, "count_if($1)", is_rejected), false);
    select_where(g, output, MW_SQL(g, "NOT $1", is_rejected));
}

static void append_groups(mw_sql *g, const mw_output *output)
{
    const mw_node *node = output->node;
    const size_t count = node->inputs.count;
    const char *group = mw_sql_column_name(g, "_group"), *place = mw_sql_column_name(g, "_place");
    mw_strings *columns = MW_NEW_ARRAY(g->arena, mw_strings, count), selects = {0};
    mw_sql_term *terms = MW_NEW_ARRAY(g->arena, mw_sql_term, count);
    MW_EACH (port, &output->ports) {
        for (size_t i = 0; i < count; i++) {
            const mw_port *feeder = mw_ports_find(&node->inputs.items[i]->ports, (*port)->name);
            terms[i] = feeder && feeder->passes ? mw_sql_slot(g, feeder->slot) : mw_sql_of(MW_NULL, "NULL");
            if (terms[i].type != MW_NULL && (terms[i].type == MW_DOUBLE) != ((*port)->type == MW_DOUBLE))
                mw_sql_refuse(g, "%s is a double in only some groups; give it one type on their links", (*port)->name);
        }
        mw_sql_term *common = &g->slots[(*port)->slot];
        *common = mw_sql_unify(g, terms, count, (*port)->type);
        common->sql = mw_sql_column_name(g, (*port)->name);
        for (size_t i = 0; i < count; i++)
            MW_PUSH(g->arena, &columns[i], MW_SQL(g, ", $1 AS $2", terms[i].sql, common->sql));
    }
    for (size_t i = 0; i < count; i++)
        MW_PUSH(g->arena, &selects,
                MW_SQL(g, "SELECT $1 AS $2, `_row` AS $3, `_origin`$4\nFROM $5", mw_sql_number(g, (int64_t)i + 1),
                       group, place, mw_sql_list(g, &columns[i], ""), mw_sql_rows_of(g, node->inputs.items[i])));
    mw_sql_view(g, mw_sql_part(g, "groups"), mw_sql_list(g, &selects, "\nUNION ALL\n"));
    mw_strings kept = mw_sql_columns_of(g, &output->stream->entry->carried);
    mw_sql_renumber(g, &kept, MW_SQL(g, "$1, $2", group, place));
}

const mw_sql_kind mw_sql_router = {
    .element = {.tag = "router",
                .translated = "match",
                MW_SQL_CHILDREN(&mw_sql_input, &mw_sql_dynamic,
                                &(const mw_sql_element){.tag = "group", .translated = "condition"})},
    .start = select_group,
};

const mw_sql_kind mw_sql_filter = {
    .element = {.tag = "filter", .translated = "condition", MW_SQL_CHILDREN(&mw_sql_input, &mw_sql_dynamic)},
    .start = select_group,
};

static const mw_sql_element map_group = {
    .tag = "group", .translated = "condition rejects", MW_SQL_CHILDREN(&mw_sql_output)};

const mw_sql_kind mw_sql_map = {
    .element = {.tag = "map", MW_SQL_CHILDREN(&mw_sql_input, &mw_sql_dynamic, &mw_sql_variable, &map_group)},
    .start = select_group,
    .run = test_left_row,
};

const mw_sql_kind mw_sql_update_strategy = {
    .element = {.tag = "update-strategy",
                .translated = "condition on-reject",
                MW_SQL_CHILDREN(&mw_sql_input, &mw_sql_dynamic)},
    .start = drop_rejected,
};

const mw_sql_kind mw_sql_union = {
    .element = {.tag = "union", MW_SQL_CHILDREN(&mw_sql_input)},
    .start = append_groups,
};
