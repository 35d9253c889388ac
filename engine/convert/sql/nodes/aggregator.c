/* The Aggregator: a GROUP BY, and for nested calls another over its groups. */
#include "engine/convert/sql/nodes/measures.h"

static void keep_in_table(mw_sql *g, const char *part)
{
    mw_strings all = {0};
    MW_PUSH(g->arena, &all, "*");
    if (g->faults.count || g->extras.count)
        mw_sql_table(g, mw_sql_part(g, part), &all);
}

/* Takes the groups in hand. Those of the `restored` slots that the rows have keep the last row's value. */
static void group(mw_sql *g, const mw_strings *keys, const mw_measures *measures, const mw_slots *restored)
{
    const char *by = mw_sql_list(g, keys, ", ");
    mw_sql_grouping grouping = {.partition = keys->count ? MW_SQL(g, "PARTITION BY $1", by) : ""};
    mw_strings passed = mw_sql_columns_of(g, restored);
    mw_name_index is_key = {0};
    MW_EACH (key, keys)
        if (mw_name_index_add(g->arena, &is_key, *key, 0))
            MW_PUSH(g->arena, &grouping.totals, *key);
    for (size_t i = 1, unused; i < passed.count; i++)
        if (!mw_name_index_find(&is_key, mw_str_of(passed.items[i]), &unused))
            MW_PUSH(g->arena, &grouping.totals, MW_SQL(g, "@last($1) AS $1", passed.items[i]));
    MW_PUSH(g->arena, &grouping.totals,
            MW_SQL_FIXED(g, "CAST(NULL AS @text) AS `_origin`, min(`_row`) AS `_first`, max(`_row`) AS `_last`"));

    MW_VEC(mw_sql_measure) gathered = {0};
    MW_EACH (measure, &measures->list) {
        g->subject = measure->port;
        if (measure->text)
            MW_PUSH(g->arena, &gathered, mw_sql_gather(g, measure, &grouping));
        mw_sql_settle_checks(g, false);
    }
    keep_in_table(g, "input");
    const char *from = mw_sql_flush_steps(g);
    mw_sql_view(g, mw_sql_part(g, "groups"),
                MW_SQL(g, keys->count ? "SELECT $1\nFROM $2\nGROUP BY $3" : "SELECT $1\nFROM $2\nHAVING count(*) > 0",
                       mw_sql_list(g, &grouping.totals, ",\n    "), from, by));
    MW_EACH (each, &gathered) {
        const mw_slots *slots = &each->measure->slots;
        g->subject = each->measure->port;
        mw_sql_fill(g, slots->items[0], mw_printf(g->arena, "_%s", g->subject), mw_sql_measure_result(g, each));
        mw_sql_settle_checks(g, false);
        MW_EACH (slot, slots)
            g->slots[*slot] = g->slots[slots->items[0]];
    }
    g->subject = NULL;
}

/* As engine/kinds/aggregator/sorted.c: each key goes one way among its values, and one way towards NULL. */
static void check_order(mw_sql *g, const mw_strings *keys)
{
    mw_strings cases = {0};
    for (size_t i = 0; i < keys->count; i++) {
        const char *before = MW_SQL_BIND(g, "lag($1) OVER (ORDER BY `_first`)", keys->items[i]);
        MW_PUSH(g->arena, &cases,
                MW_SQL(g,
                       "WHEN $1 > $2 THEN $3 WHEN $1 < $2 THEN -$3 WHEN $1 IS NULL AND $2 IS NOT NULL THEN $3 + 1 "
                       "WHEN $1 IS NOT NULL AND $2 IS NULL THEN -$3 - 1",
                       keys->items[i], before, mw_sql_number(g, 2 * (int64_t)i + 1)));
    }
    const char *last = MW_SQL_BIND(g, "lag(`_last`) OVER (ORDER BY `_first`)", NULL);
    const char *step = MW_SQL_BIND(g, "CASE WHEN $1 IS NULL THEN 0 $2 END", last, mw_sql_list(g, &cases, " "));
    const char *turns = MW_SQL_BIND(g, "$1 <> max($1) OVER (PARTITION BY abs($1))", step);
    mw_sql_check_that(g, MW_SQL_FATAL, MW_SQL(g, "$1 > `_first` OR $2", last, turns), NULL,
                      "a row is out of order; sort the input, or turn sorted-input off");
    mw_sql_settle_checks(g, false);
}

static void number_groups(mw_sql *g, const mw_aggregation *aggregation, const char *order)
{
    mw_strings columns = mw_sql_columns_of(g, &aggregation->restored);
    keep_in_table(g, "totals");
    mw_sql_renumber(g, &columns, order);
}

static void aggregate(mw_sql *g, const mw_output *output)
{
    const mw_aggregation *aggregation = output->node->data;

    mw_strings keys = {0}, order = {0};
    MW_EACH (port, &aggregation->keys) {
        mw_sql_term key = mw_sql_slot(g, (*port)->slot);
        if (key.type == MW_NULL)
            continue;
        MW_PUSH(g->arena, &keys, mw_sql_bind(g, mw_sql_key(g, key, false)));
        MW_PUSH(g->arena, &order, MW_SQL(g, "$1 ASC NULLS LAST", keys.items[keys.count - 1]));
    }
    const char *as_they_came = MW_SQL_FIXED(g, "`_first`");
    group(g, &keys, &aggregation->inner, &aggregation->restored);
    if (aggregation->is_sorted && keys.count)
        check_order(g, &keys);
    number_groups(g, aggregation, aggregation->is_sorted || !keys.count ? as_they_came : mw_sql_list(g, &order, ", "));
    if (!aggregation->outer.list.count)
        return;
    group(g, &(mw_strings){0}, &aggregation->outer, &aggregation->restored);
    number_groups(g, aggregation, as_they_came);
}

const mw_sql_kind mw_sql_aggregator = {
    .element = {.tag = "aggregator",
                .translated = "group-by passes also-passes sorted-input",
                .ignored = MW_SQL_REASONS(MW_SQL_CACHE_DIRECTORY,
                                          {"data-cache-size index-cache-size", "the engine manages its own memory"},
                                          {"tracing", "it only adds to the summary of a local run"},
                                          {"scope", "it differs only after a Transaction Control, which is refused"}),
                .refused = MW_SQL_REASONS({"incremental", "incremental aggregation needs its saved history"}),
                MW_SQL_CHILDREN(&mw_sql_input, &mw_sql_dynamic, &mw_sql_variable, &mw_sql_output)},
    .limits = "not `incremental`",
    .start = aggregate,
};
