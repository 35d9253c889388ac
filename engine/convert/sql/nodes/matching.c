/* The Joiner and the Lookup. Each side works out its keys, a join on those finds the candidates, and the terms that
 * read both sides are then tested on each candidate. */
#include "engine/convert/sql/nodes/nodes.h"
#include "engine/kinds/matching/match.h"

/* The keys of one side: those for equality, then the ranges. */
typedef struct side {
    MW_VEC(mw_sql_term) keys;
    const char *is_eligible; /* or NULL */
} side;

typedef struct mw_sql_held {
    const char *relation;
    const char *row, *origin;
    const char *matches; /* how many rows had these keys, where only one of them is kept; or NULL */
    side side;
    mw_sql_term *ports; /* as match->held */
    bool is_used;
} held_table;

/* Gives whether all are true, and leaves g->where narrowed to that. NULL when there are none. */
static const char *test_terms(mw_sql *g, const mw_match *match, const mw_terms *terms)
{
    mw_strings tests = {0};
    MW_EACH (term, terms) {
        bool is_caseless = match->ignores_case && mw_compares_strings(*term);
        mw_sql_term test = is_caseless ? mw_sql_comparison(g, *term, true) : mw_sql_expression(g, *term);
        MW_PUSH(g->arena, &tests, MW_SQL(g, "($1 IS TRUE)", mw_sql_truth(g, test)));
        mw_sql_only_where(g, tests.items[tests.count - 1]);
    }
    return tests.count ? mw_sql_add_column(g, NULL, mw_sql_list(g, &tests, " AND ")) : NULL;
}

static const mw_match_key *key_at(const mw_match *match, size_t index)
{
    return index < match->equal.count ? &match->equal.items[index] : &match->ranges[index - match->equal.count];
}

static side work_out_side(mw_sql *g, const mw_match *match, bool is_table)
{
    mw_sql_where *outer = g->where;
    side own = {.is_eligible = test_terms(g, match, is_table ? &match->on_table : &match->on_row)};
    for (size_t i = 0; i < match->equal.count + match->range_count; i++) {
        const mw_match_key *key = key_at(match, i);
        mw_sql_term term = mw_sql_value(g, mw_sql_expression(g, is_table ? key->table : key->row));
        term = mw_sql_widen(g, term, key->type == MW_NULL ? MW_STRING : key->type);
        if (term.type == MW_STRING)
            term.sql = mw_sql_key(g, term, match->ignores_case);
        term.sql = mw_sql_is_column(g, term.sql) ? term.sql : mw_sql_add_column(g, "_key", term.sql);
        MW_PUSH(g->arena, &own.keys, term);
    }
    g->where = outer;
    return own;
}

static bool picks_one_row(const mw_node *node)
{
    return strcmp(node->kind->schema.tag, "lookup") == 0 && !mw_name_equal(mw_get(node->element, "on-multiple"), "all");
}

static bool must_be_unique(const mw_node *node)
{
    return mw_name_equal(mw_get(node->element, "on-multiple"), "error");
}

static const char *is_picked(mw_sql *g, const mw_match *match, const char *partition, const char *row)
{
    return mw_sql_add_column(
        g, NULL, MW_SQL(g, "@nth($1 ORDER BY $2 $3) = 1", partition, row, match->is_reversed ? "DESC" : "ASC"));
}

/* Where the condition only compares keys for equality, the table keeps just the row that each key would find. */
static void keep_one_for_each_key(mw_sql *g, const mw_match *match, held_table *held)
{
    mw_strings keys = {0};
    MW_EACH (key, &held->side.keys)
        MW_PUSH(g->arena, &keys, mw_sql_key(g, *key, false));
    if (held->side.is_eligible)
        MW_PUSH(g->arena, &keys, held->side.is_eligible);
    const char *partition = keys.count ? MW_SQL(g, "PARTITION BY $1", mw_sql_list(g, &keys, ", ")) : "";
    const char *picked = is_picked(g, match, partition, held->row);
    if (must_be_unique(g->node))
        held->matches = mw_sql_add_column(g, "_matches", MW_SQL(g, "count(*) OVER ($1)", partition));
    held->side.is_eligible = held->side.is_eligible
                                 ? mw_sql_add_column(g, NULL, MW_SQL(g, "$1 AND $2", picked, held->side.is_eligible))
                                 : picked;
}

/* Gives the column a new name, if it is there, and adds that to a SELECT list. */
static void rename_column(mw_sql *g, const char **column, const char *wanted, mw_strings *list)
{
    if (!*column)
        return;
    const char *name = mw_sql_column_name(g, wanted);
    MW_PUSH(g->arena, list, MW_SQL(g, "$1 AS $2", *column, name));
    *column = name;
}

/* The table's columns get new names, so that it can be joined with the rows that it came from, or joined twice. */
static mw_strings rename_columns(mw_sql *g, const mw_match *match, held_table *held)
{
    mw_strings list = {0};
    rename_column(g, &held->row, "_table_row", &list);
    rename_column(g, &held->origin, "_table_origin", &list);
    rename_column(g, &held->matches, "_matches", &list);
    rename_column(g, &held->side.is_eligible, "_eligible", &list);
    MW_EACH (key, &held->side.keys)
        rename_column(g, &key->sql, "_table_key", &list);
    for (size_t i = 0; i < match->held.count; i++)
        rename_column(g, &held->ports[i].sql, match->held.items[i]->name, &list);
    return list;
}

static void restore(mw_sql *g, const mw_match *match, const held_table *held)
{
    for (size_t i = 0; i < match->held.count; i++)
        g->slots[match->held.items[i]->slot] = held->ports[i];
}

void mw_sql_make_match_table(mw_sql *g, const mw_input *table)
{
    const mw_match *match = table->node->data;
    held_table *held = g->nodes[table->node->index].held = MW_NEW(g->arena, held_table);
    mw_sql_begin_node(g, table->node);
    g->from = mw_sql_rows_of(g, table);
    mw_sql_comment(g, mw_get(table->node->element, "condition"));
    *held = (held_table){.row = MW_SQL_FIXED(g, MW_SQL_ROW),
                         .origin = MW_SQL_FIXED(g, "`_origin`"),
                         .ports = MW_NEW_ARRAY(g->arena, mw_sql_term, match->held.count + 1)};
    for (size_t i = 0; i < match->held.count; i++)
        held->ports[i] = g->slots[table->ports.items[i]->slot];
    restore(g, match, held);
    held->side = work_out_side(g, match, true);
    mw_sql_settle_checks(g, false);
    if (picks_one_row(table->node) && !match->on_pair.count)
        keep_one_for_each_key(g, match, held);
    mw_strings columns = rename_columns(g, match, held);
    mw_sql_flush_steps(g);
    held->relation = mw_sql_table(g, mw_sql_part(g, table->name), &columns);
}

static const held_table *use_table(mw_sql *g, const mw_node *node)
{
    const mw_match *match = node->data;
    held_table *held = g->nodes[node->index].held;
    if (held->is_used) {
        mw_strings columns = rename_columns(g, match, held);
        held->relation = MW_SQL(g, "(SELECT $1 FROM $2)", mw_sql_list(g, &columns, ", "), held->relation);
    }
    held->is_used = true;
    restore(g, match, held);
    return held;
}

static const char *join_condition(mw_sql *g, const mw_match *match, const side *table, const side *rows)
{
    mw_strings tests = {0};
    g->is_inline = true;
    for (size_t i = 0; i < table->keys.count; i++) {
        const char *keys[2], *equals = match->null_matches_null ? "IS NOT DISTINCT FROM" : "=";
        mw_sql_key_pair(g, table->keys.items[i], rows->keys.items[i], false, keys);
        const char *sign = i < match->equal.count ? equals : key_at(match, i)->order.descending ? ">=" : "<=";
        MW_PUSH(g->arena, &tests, MW_SQL(g, "($1 $2 $3)", keys[0], sign, keys[1]));
    }
    g->is_inline = false;
    if (table->is_eligible)
        MW_PUSH(g->arena, &tests, table->is_eligible);
    if (rows->is_eligible)
        MW_PUSH(g->arena, &tests, rows->is_eligible);
    return tests.count ? mw_sql_list(g, &tests, " AND ") : "TRUE";
}

static void join(mw_sql *g, const char *name, const char *how, const char *table, const char *condition)
{
    const char *from = mw_sql_flush_steps(g);
    mw_sql_view(g, name, MW_SQL(g, "SELECT *\nFROM $1\n$2 JOIN $3 ON $4", from, how, table, condition));
    g->has_work = true;
}

/* Leaves one row of each row's candidates, with the first fault of any of them. Gives the number that match. */
static const char *pick_candidate(mw_sql *g, const mw_match *match, const held_table *held)
{
    const char *window = MW_SQL_FIXED(g, "PARTITION BY `_row`");
    mw_sql_where *outer = mw_sql_only_where(g, MW_SQL(g, "($1 IS NOT NULL)", held->row));
    size_t first_check = g->checks.count;
    const char *is_match = MW_SQL(g, "($1 AND $2 IS NOT NULL)", test_terms(g, match, &match->on_pair), held->row);
    g->where = outer;
    for (mw_sql_check *check = g->checks.items + first_check; check < g->checks.items + g->checks.count; check++) {
        check->message =
            MW_SQL_BIND(g, "max(CASE WHEN $1 THEN $2 END) OVER ($3)", check->condition, check->message, window);
        check->condition = MW_SQL(g, "$1 IS NOT NULL", check->message);
    }
    const char *matches = MW_SQL_BIND(g, "count(CASE WHEN $1 THEN 1 END) OVER ($2)", is_match, window);
    const char *picked = is_picked(g, match, window, MW_SQL(g, "$1 DESC, $2", is_match, held->row));
    const char *from = mw_sql_flush(g);
    mw_sql_view(g, mw_sql_part(g, "picked"), MW_SQL(g, "SELECT * FROM $1 WHERE $2", from, picked));
    MW_EACH (port, &match->held) {
        mw_sql_term term = mw_sql_slot(g, (*port)->slot);
        term.sql = MW_SQL(g, "CASE WHEN $1 THEN $2 END", is_match, term.sql);
        mw_sql_fill(g, (*port)->slot, (*port)->name, term);
    }
    return matches;
}

static void find_one_match(mw_sql *g, const mw_node *node)
{
    const mw_match *match = node->data;
    side rows = work_out_side(g, match, false);
    const held_table *held = use_table(g, node);
    join(g, g->node == node ? node->name : mw_sql_part(g, node->name), "LEFT", held->relation,
         join_condition(g, match, &held->side, &rows));
    const char *matches = match->on_pair.count ? pick_candidate(g, match, held) : held->matches;
    if (must_be_unique(node))
        mw_sql_check_that(g, MW_SQL_ROW_ERROR, MW_SQL(g, "$1 > 1", matches), NULL, "more than one table row matches");
}

static void look_up(mw_sql *g, const mw_step *step)
{
    find_one_match(g, step->node);
    mw_sql_settle_checks(g, false);
}

mw_sql_term mw_sql_call_lookup(mw_sql *g, const mw_expr *call)
{
    const mw_node *node = call->callee->data;
    mw_sql_term *arguments = MW_NEW_ARRAY(g->arena, mw_sql_term, call->child_count + 1);
    for (size_t i = 0; i < call->child_count; i++)
        arguments[i] = mw_sql_bound(g, mw_sql_convert(g, mw_sql_operand(g, call, i), call->callee->arguments[i], NULL));
    for (size_t i = 0; i < call->child_count; i++)
        g->slots[node->own_ports.items[i]->slot] = arguments[i];
    if (!g->nodes[node->index].held)
        return mw_sql_refuse(g, ":LKP.%s cannot be called from here", node->name);
    find_one_match(g, node);
    return mw_sql_slot(g, ((const mw_match *)node->data)->returned->slot);
}

/* Gives a table of the pairs that meet every term, as the `_row` of each side. */
static const char *find_pairs(mw_sql *g, const mw_match *match, const held_table *held, const char *condition,
                              const char *const pair[2])
{
    join(g, mw_sql_part(g, "candidates"), "INNER", held->relation, condition);
    const char *is_match = test_terms(g, match, &match->on_pair);
    g->where = NULL;
    mw_sql_settle_checks(g, false);
    mw_strings columns = {0};
    MW_PUSH(g->arena, &columns, MW_SQL(g, "`_row` AS $1, $2 AS $3, $4", pair[0], held->row, pair[1], is_match));
    const char *tested = mw_sql_table(g, mw_sql_part(g, "pairs"), &columns);
    return MW_SQL(g, "(SELECT $1, $2 FROM $3 WHERE $4)", pair[0], pair[1], tested, is_match);
}

static void count_unmatched(mw_sql *g, const char *all, const char *row)
{
    mw_sql_count_dropped(g, all, "count(*)", false);
    mw_sql_count_dropped(g, g->from, MW_SQL(g, "count(DISTINCT $1)", row), true);
}

static void join_inputs(mw_sql *g, const mw_output *output)
{
    static const char *const joins[2][2] = {{"INNER", "RIGHT"}, {"LEFT", "FULL"}};
    const mw_node *node = output->node;
    const mw_match *match = node->data;
    const mw_input *input = node->inputs.items[node->inputs.items[0] == match->table];
    g->from = mw_sql_rows_of(g, input);
    side rows = work_out_side(g, match, false);
    mw_sql_settle_checks(g, false);
    mw_strings columns = {0};
    MW_PUSH(g->arena, &columns, "*");
    const char *keyed = g->has_work ? mw_sql_table(g, mw_sql_part(g, "keyed"), &columns) : g->from;
    const held_table *held = use_table(g, node);
    const char *condition = join_condition(g, match, &held->side, &rows);
    if (match->on_pair.count) {
        const char *pair[] = {mw_sql_column_name(g, "_paired_row"), mw_sql_column_name(g, "_paired_table_row")};
        const char *pairs = find_pairs(g, match, held, condition, pair);
        g->from = keyed;
        join(g, mw_sql_part(g, "paired"), joins[match->keeps_unmatched_rows][false], pairs,
             MW_SQL(g, "`_row` = $1", pair[0]));
        condition = MW_SQL(g, "$1 = $2", held->row, pair[1]);
    }
    join(g, mw_sql_part(g, "joined"), joins[match->keeps_unmatched_rows][match->keeps_unmatched_table], held->relation,
         condition);
    const char *row = mw_sql_column_name(g, "_input_row");
    columns = mw_sql_columns_of(g, &output->stream->entry->carried);
    columns.items[0] =
        MW_SQL(g, "coalesce(`_origin`, $1) AS `_origin`, `_row` AS $2, $3", held->origin, row, held->row);
    mw_sql_renumber(g, &columns, MW_SQL(g, "`_row` ASC NULLS LAST, $1", held->row));
    if (!match->keeps_unmatched_rows)
        count_unmatched(g, keyed, row);
    if (match->counts_dropped_table && !match->keeps_unmatched_table)
        count_unmatched(g, held->relation, held->row);
}

const mw_sql_kind mw_sql_joiner = {
    .element = {.tag = "joiner",
                .translated = "condition type case-sensitive",
                .ignored = MW_SQL_REASONS(MW_SQL_CACHE_DIRECTORY),
                MW_SQL_CHILDREN(&mw_sql_input, &mw_sql_dynamic)},
    .start = join_inputs,
};

const mw_sql_kind mw_sql_lookup = {
    .element = {.tag = "lookup",
                .translated = "condition on-multiple return case-sensitive",
                .ignored = MW_SQL_REASONS(MW_SQL_CACHE_DIRECTORY),
                MW_SQL_CHILDREN(&mw_sql_input, &mw_sql_dynamic,
                                &(const mw_sql_element){.tag = "argument", .translated = MW_SQL_DATATYPE " convert"})},
    .start = join_inputs,
    .run = look_up,
};
