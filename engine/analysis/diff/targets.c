/* Which target of one version is which of the other, and the same for their columns. */
#include "engine/analysis/diff/differ.h"

#include "engine/analysis/diff/unpaired.h"
#include "engine/base/name.h"
#include "engine/io/formats/database/database.h"
#include "engine/model/plan/kind.h"

typedef MW_VEC(mw_diff_column) columns;

static bool is_same_target(const mw_node *old, const mw_node *new, bool by_name)
{
    return by_name ? mw_name_equal(old->name, new->name)
                   : old->location && new->location &&strcmp(old->location, new->location) == 0;
}

static void pair_nodes(mw_differ *differ)
{
    mw_diff *diff = differ->diff;
    const mw_plan *old = diff->plans[MW_OLD];
    bool *is_paired = MW_NEW_ARRAY(differ->arena, bool, old->nodes.count);
    MW_EACH (node, &diff->plans[MW_NEW]->nodes)
        if ((*node)->kind->role == MW_TARGET)
            MW_PUSH(differ->arena, &diff->targets, {.nodes[MW_NEW] = *node});
    for (int by_name = 1; by_name >= 0; by_name--)
        MW_EACH (target, &diff->targets)
            MW_EACH (node, &old->nodes)
                if (!target->nodes[MW_OLD] && !is_paired[(*node)->index] && (*node)->kind->role == MW_TARGET &&
                    is_same_target(*node, target->nodes[MW_NEW], by_name)) {
                    target->nodes[MW_OLD] = *node;
                    is_paired[(*node)->index] = true;
                }
    MW_EACH (node, &old->nodes)
        if ((*node)->kind->role == MW_TARGET && !is_paired[(*node)->index])
            MW_PUSH(differ->arena, &diff->targets, {.nodes[MW_OLD] = *node});
}

static bool follows_flagger(const mw_node *node, bool *is_seen)
{
    bool follows = node->kind->flags_rows;
    is_seen[node->index] = true;
    MW_EACH (input, &node->inputs)
        MW_EACH (link, &(*input)->links)
            follows = follows || (!is_seen[(*link)->node->index] && follows_flagger((*link)->node, is_seen));
    return follows;
}

static bool may_not_insert(mw_arena *arena, const mw_node *target)
{
    return target && mw_uses_connection(target->element) &&
           (mw_db_action_of(target->element, MW_INSERT) != MW_DB_INSERT ||
            follows_flagger(target, MW_NEW_ARRAY(arena, bool, target->plan->nodes.count)));
}

bool mw_is_key_column(const mw_port *port, const mw_node *target)
{
    return port->node == target && port->element && mw_get_bool(port->element, "key");
}

/* By heading, which is what a reader of the target sees. */
static columns columns_of(mw_arena *arena, const mw_node *target, bool has_action)
{
    columns all = {0};
    if (!target)
        return all;
    const mw_db_endpoint *table = mw_db_endpoint_of(target);
    MW_EACH (each, &target->outputs.items[0]->ports) {
        const mw_port *port = *each;
        const mw_date_format *format = table ? table->fields[all.count].format : port->format;
        MW_PUSH(arena, &all,
                {.name = port->column ? port->column : port->name,
                 .port = port,
                 .field = {.datatype = port->datatype, .format = mw_type_is_date(port->type) ? format : NULL},
                 .is_key = mw_is_key_column(port, target)});
    }
    const char *namer = mw_given(target->element, "file-name-port");
    const mw_port *file = namer ? mw_ports_find(&target->inputs.items[0]->ports, namer) : NULL;
    if (file)
        MW_PUSH(arena, &all, {.name = "(file)", .port = file, .field.datatype = file->datatype});
    if (has_action)
        MW_PUSH(arena, &all, {.name = MW_ACTION_COLUMN});
    return all;
}

static void pair_columns(mw_arena *arena, mw_target_diff *target, mw_diff_side *sides)
{
    bool has_action = may_not_insert(arena, target->nodes[MW_OLD]) || may_not_insert(arena, target->nodes[MW_NEW]);
    columns all[MW_VERSIONS] = {columns_of(arena, target->nodes[MW_OLD], has_action),
                                columns_of(arena, target->nodes[MW_NEW], has_action)};
    mw_unpaired unpaired = {.arena = arena};
    for (size_t i = 0; i < all[MW_OLD].count; i++)
        mw_unpaired_add(&unpaired, mw_exact_key(arena, mw_str_of(all[MW_OLD].items[i].name)), i);
    size_t last = 0, at;
    MW_EACH (new, &all[MW_NEW]) {
        if (!mw_unpaired_take(&unpaired, mw_exact_key(arena, mw_str_of(new->name)), &at))
            continue;
        mw_diff_column *old = &all[MW_OLD].items[at];
        target->has_moved_columns |= at < last;
        last = at;
        old->is_key = new->is_key;
        sides[MW_OLD].has_key = sides[MW_NEW].has_key |= new->is_key;
        MW_PUSH(arena, &target->columns, {.name = new->name});
        MW_PUSH(arena, &sides[MW_OLD].columns, *old);
        MW_PUSH(arena, &sides[MW_NEW].columns, *new);
        old->name = new->name = NULL;
    }
    for (mw_version version = 0; version < MW_VERSIONS; version++)
        MW_EACH (column, &all[version]) {
            column->is_key = false;
            if (column->name)
                MW_PUSH(arena, &sides[version].columns, *column);
            if (column->name && target->nodes[!version])
                MW_PUSH(arena, &target->own_columns[version], column->name);
        }
}

void mw_pair_targets(mw_differ *differ)
{
    pair_nodes(differ);
    size_t count = differ->diff->targets.count;
    differ->sides = mw_alloc_zeroed(differ->arena, count * sizeof *differ->sides);
    differ->candidates = mw_alloc_zeroed(differ->arena, count * sizeof *differ->candidates);
    for (size_t i = 0; i < count; i++)
        pair_columns(differ->arena, &differ->diff->targets.items[i], differ->sides[i]);
}
