#include "tui/diagram/layout/graph.h"

#include <stdlib.h>

typedef struct graph_maker {
    mw_arena *arena;
    const mw_plan *plan;
    graph_node **by_plan_index; /* NULL for a node inside a mapplet */
    graph result;
} graph_maker;

static void add_node(graph_maker *maker, const mw_node *node)
{
    graph_node *added = MW_NEW(maker->arena, graph_node);
    *added = (graph_node){.node = node, .index = maker->result.nodes.count, .size = 1};
    added->has_groups = node->outputs.count && node->outputs.items[0]->name;
    added->outlet_count = added->has_groups ? node->outputs.count : 1;
    added->outlets = MW_NEW_ARRAY(maker->arena, graph_links, added->outlet_count);
    added->reaches_target = node->kind->role == MW_TARGET || node->kind->is_exit;
    maker->by_plan_index[node->index] = added;
    MW_PUSH(maker->arena, &maker->result.nodes, added);
}

static void add_link(graph_maker *maker, graph_link link)
{
    graph_links *outlet = &link.from->outlets[link.outlet];
    const graph_link *last = outlet->count ? outlet->items[outlet->count - 1] : NULL;
    if (last && last->to == link.to && mw_name_equal(last->group ?: "", link.group ?: ""))
        return;
    graph_link *added = MW_NEW(maker->arena, graph_link);
    *added = link;
    MW_PUSH(maker->arena, outlet, added);
    MW_PUSH(maker->arena, &link.to->inputs, added);
}

static bool is_consulted(const mw_kind *kind, const char *group)
{
    for (size_t i = 0; group && i < kind->input_group_count; i++)
        if (kind->input_groups[i].is_consulted && mw_name_equal(kind->input_groups[i].name, group))
            return true;
    return false;
}

/* Goes by the elements, since a node with errors may have fewer inputs in the plan than were typed. */
static void add_links(graph_maker *maker, graph_node *reader)
{
    const mw_node *node = reader->node;
    MW_EACH_CHILD (element, node->element, "input") {
        const char *text = mw_given(element, "from") ?: "", *group = mw_given(element, "group");
        size_t name_size = strcspn(text, ".");
        const mw_node *from =
            name_size ? mw_plan_node(maker->plan, mw_str_copy(maker->arena, (mw_str){text, name_size})) : NULL;
        graph_node *source = from ? maker->by_plan_index[from->index] : NULL;
        if (!source)
            continue;
        const mw_output *output = text[name_size] ? mw_node_output(from, text + name_size + 1) : NULL;
        const mw_input *input = mw_node_input(node, group);
        add_link(maker, (graph_link){.from = source,
                                     .to = reader,
                                     .outlet = output && source->has_groups ? output->index : 0,
                                     .group = group,
                                     .is_consulted = is_consulted(node->kind, group) || from->kind->attach,
                                     .is_table = input && input->is_table});
    }
    MW_EACH (callee, &node->callees) {
        graph_node *source = maker->by_plan_index[(*callee)->index];
        if (source)
            add_link(maker, (graph_link){.from = source, .to = reader, .is_call = true, .is_consulted = true});
    }
}

/* A footnote feeds only what consults it or other footnotes, and takes no rows from the main flow. */
static void find_footnotes(graph_maker *maker)
{
    const graph_nodes *nodes = &maker->result.nodes;
    bool *only_serves = MW_NEW_ARRAY(maker->arena, bool, nodes->count);
    for (size_t i = nodes->count; i-- > 0;) {
        const graph_node *node = nodes->items[i];
        only_serves[i] = !node->has_groups && node->outlets->count;
        MW_EACH (link, node->outlets)
            only_serves[i] &= link_is_forward(*link) && ((*link)->is_consulted || only_serves[(*link)->to->index]);
    }
    MW_EACH (node, nodes) {
        bool is_footnote = only_serves[(*node)->index];
        MW_EACH (link, &(*node)->inputs)
            is_footnote &= (*link)->from->host != NULL;
        (*node)->host = is_footnote ? (*node)->outlets->items[0] : NULL;
    }
}

static bool outranks(const graph_link *link, const graph_link *other)
{
    bool is_held = link->is_table || link->is_consulted, other_is_held = other->is_table || other->is_consulted;
    return is_held != other_is_held ? other_is_held : link->from->depth > other->from->depth;
}

static void choose_main(graph_node *node)
{
    graph_link *main = NULL;
    MW_EACH (each, &node->inputs) {
        graph_link *link = *each;
        link->role = link->from->host || link->is_call ? LINK_SIDE : LINK_JOIN;
        if (link->role == LINK_JOIN && link_is_forward(link) && (!main || outranks(link, main)))
            main = link;
    }
    node->main = main;
    node->root = main ? main->from->root : node;
    node->depth = main ? main->from->depth + 1 : 0;
    if (main)
        main->role = LINK_MAIN;
}

static void measure_trees(graph_maker *maker)
{
    const graph_nodes *nodes = &maker->result.nodes;
    for (size_t i = nodes->count; i-- > 0;) {
        const graph_node *node = nodes->items[i];
        graph_node *parent = node->main ? node->main->from : NULL;
        if (!parent)
            continue;
        parent->size += node->size;
        parent->length = MW_MAX(parent->length, node->length + 1);
        parent->reaches_target |= node->reaches_target;
    }
    size_t *next_place = MW_NEW_ARRAY(maker->arena, size_t, nodes->count), next_root = 0;
    MW_EACH (node, nodes) {
        size_t *next = (*node)->main ? &next_place[(*node)->main->from->index] : &next_root;
        (*node)->place = *next;
        *next += (*node)->size;
        next_place[(*node)->index] = (*node)->place + 1;
    }
}

/* It brings further ports of the very rows that come down the main line, so a line of its own would say little. */
static bool skips_along(const graph_link *link)
{
    const graph_node *from = link->from;
    return !link->group && !from->has_groups && from->place < link->to->place &&
           link->to->place < from->place + from->size;
}

static void order_outlet(graph_maker *maker, graph_links *outlet)
{
    graph_link *longest = NULL;
    MW_EACH (link, outlet) {
        if ((*link)->role == LINK_JOIN && skips_along(*link))
            (*link)->role = LINK_SIDE;
        if ((*link)->role == LINK_MAIN && (!longest || (*link)->to->length > longest->to->length))
            longest = *link;
    }
    graph_links ordered = {0};
    if (longest)
        MW_PUSH(maker->arena, &ordered, longest);
    for (link_role role = LINK_MAIN; role <= LINK_SIDE; role++)
        MW_EACH (link, outlet)
            if ((*link)->role == role && *link != longest)
                MW_PUSH(maker->arena, &ordered, *link);
    *outlet = ordered;
}

static int compare_roots(const void *left, const void *right)
{
    const graph_node *a = *(graph_node *const *)left, *b = *(graph_node *const *)right;
    if (a->reaches_target != b->reaches_target)
        return a->reaches_target ? -1 : 1;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

graph graph_of_plan(mw_arena *arena, const mw_plan *plan)
{
    graph_maker maker = {
        .arena = arena, .plan = plan, .by_plan_index = MW_NEW_ARRAY(arena, graph_node *, plan->nodes.count)};
    graph *result = &maker.result;
    MW_EACH (node, &plan->nodes)
        if (!(*node)->owner)
            add_node(&maker, *node);
    MW_EACH (node, &result->nodes)
        add_links(&maker, *node);
    find_footnotes(&maker);
    MW_EACH (node, &result->nodes)
        choose_main(*node);
    measure_trees(&maker);
    MW_EACH (node, &result->nodes) {
        for (size_t i = 0; i < (*node)->outlet_count; i++)
            order_outlet(&maker, &(*node)->outlets[i]);
        if (!(*node)->main && !(*node)->host)
            MW_PUSH(arena, &result->roots, *node);
    }
    if (result->roots.count)
        qsort(result->roots.items, result->roots.count, sizeof *result->roots.items, compare_roots);
    return *result;
}
