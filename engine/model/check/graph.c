#include "engine/model/check/graph.h"

#include "engine/model/check/structure.h"

void mw_mark_failed(mw_builder *builder)
{
    if (builder->graph && builder->graph->current)
        builder->graph->current->has_failed = true;
}

static bool has_sound_feeders(const mw_node *node)
{
    MW_EACH (input, &node->inputs)
        MW_EACH (link, &(*input)->links)
            if (!mw_output_is_sound(*link))
                return false;
    MW_EACH (callee, &node->callees)
        if (!(*callee)->is_sound)
            return false;
    return true;
}

static void add_to_plan(mw_builder *builder, mw_node *node)
{
    mw_plan *plan = builder->plan;
    node->index = plan->nodes.count;
    MW_PUSH(builder->arena, &plan->nodes, node);
    mw_name_index_add(builder->arena, &plan->node_names, node->name, node->index);
    if (!node->owner && node->element->id <= plan->document->next_id)
        plan->nodes_by_id[node->element->id] = node;
    mw_ports_index(builder->arena, &node->own_ports);
    MW_EACH (input, &node->inputs)
        mw_ports_index(builder->arena, &(*input)->ports);
    MW_EACH (output, &node->outputs)
        mw_ports_index(builder->arena, &(*output)->ports);
}

static void check_node(mw_builder *builder, mw_graph_entry *entry)
{
    mw_graph *graph = builder->graph, before = *graph;
    mw_node *node = entry->node, *caller = builder->node;
    size_t errors_before = builder->diags->errors, callers_first_diag = builder->first_diag;
    builder->first_diag = builder->diags->list.count;
    graph->current = entry;
    graph->called = (__typeof__(graph->called)){0};
    builder->node = node;

    entry->is_misshapen |= !mw_check_structure(node->element, builder->diags);
    size_t errors_before_links = builder->diags->errors;
    mw_link_inputs(builder);
    bool is_linked = builder->diags->errors - errors_before_links == entry->others_errors && !entry->has_failed;
    node->kind->check(builder, node);

    size_t errors = builder->diags->errors - errors_before;
    node->is_valid = errors == entry->others_errors && !entry->has_failed && !entry->is_misshapen;
    node->survives_errors &= is_linked && !entry->is_misshapen;
    node->is_sound = (node->is_valid || node->survives_errors) && has_sound_feeders(node);
    add_to_plan(builder, node);

    entry->progress = MW_CHECKED;
    if (before.current)
        before.current->others_errors += errors;
    graph->current = before.current;
    graph->called = before.called;
    builder->node = caller;
    builder->first_diag = callers_first_diag;
}

static mw_graph_entry *find_entry(const mw_graph *graph, const char *name)
{
    size_t at;
    return mw_name_index_find(&graph->names, mw_str_of(name), &at) ? &graph->entries.items[at] : NULL;
}

/* The next unchecked node that the element's links name, from its child `*at` on; or NULL. */
static mw_graph_entry *next_unchecked_feeder(mw_arena *arena, const mw_graph *graph, const mw_element *element,
                                             size_t *at)
{
    for (const mw_element *input; (input = mw_next_child(element, mw_schema_input.tag, at));) {
        const char *link = input->schema ? mw_given(input, "from") : NULL;
        mw_graph_entry *feeder =
            link ? find_entry(graph, mw_str_copy(arena, (mw_str){link, strcspn(link, ".")})) : NULL;
        if (feeder && feeder->progress == MW_UNCHECKED)
            return feeder;
    }
    return NULL;
}

/* It keeps its own stack, as a chain of nodes may be longer than the thread's stack allows. */
static void check_after_feeders(mw_builder *builder, mw_graph_entry *last)
{
    struct waiting {
        mw_graph_entry *entry;
        size_t next_child;
    };
    mw_arena scratch = {0};
    MW_VEC(struct waiting) stack = {0};
    MW_PUSH(&scratch, &stack, {.entry = last});
    while (stack.count) {
        struct waiting *top = &stack.items[stack.count - 1];
        top->entry->progress = MW_CHECKING;
        mw_graph_entry *feeder =
            next_unchecked_feeder(&scratch, builder->graph, top->entry->node->element, &top->next_child);
        if (feeder)
            MW_PUSH(&scratch, &stack, {.entry = feeder});
        else
            check_node(builder, stack.items[--stack.count].entry);
    }
    mw_arena_free(&scratch);
}

/* False when the entry is waiting for the current node. */
static bool need_entry(mw_builder *builder, mw_graph_entry *entry, const mw_element *element, const char *key)
{
    if (entry->progress == MW_UNCHECKED)
        check_after_feeders(builder, entry);
    if (entry->progress == MW_CHECKED)
        return true;
    const char *name = entry->node->name;
    mw_diag *diag = entry->node == builder->node
                        ? mw_error_at(builder, element, key, "cycle", "\"%s\" feeds itself, which is a cycle", name)
                        : mw_error_at(builder, element, key, "cycle", "\"%s\" is fed by \"%s\", so this is a cycle",
                                      name, builder->node->name);
    mw_diag_hint(builder->diags, diag, "Rows flow one way. To read the previous row, use a variable port.");
    return false;
}

const mw_node *mw_need_node(mw_builder *builder, const char *name, const mw_element *element, const char *key)
{
    mw_graph_entry *entry = find_entry(builder->graph, name);
    if (entry)
        return need_entry(builder, entry, element, key) ? entry->node : NULL;
    mw_mark_failed(builder);
    size_t unused;
    if (mw_name_index_find(&builder->graph->unknown_elements, mw_str_of(name), &unused))
        return NULL;
    mw_nearest nearest = {.wanted = name};
    if (mw_can_afford_suggestion(builder->diags->errors, builder->graph->entries.count))
        MW_EACH (other, &builder->graph->entries)
            if (other->node != builder->node)
                mw_nearest_offer(&nearest, mw_name(other->node->element));
    mw_error_at(builder, element, key, "unknown-node", "no node named \"%s\"%s", name,
                mw_nearest_phrase(builder->arena, &nearest));
    return NULL;
}

void mw_offer_callee(mw_builder *builder, const mw_callee *callee, const mw_input *table)
{
    builder->graph->current->callee = callee;
    builder->graph->current->table = table;
}

const mw_callee *mw_find_callee(void *context, const char *name, const char **nearest, bool *is_broken)
{
    mw_builder *builder = context;
    mw_graph_entry *entry = builder && builder->node ? find_entry(builder->graph, name) : NULL;
    if (!builder || !builder->node)
        return NULL;
    if (!entry) {
        mw_nearest search = {.wanted = name};
        if (mw_can_afford_suggestion(builder->diags->errors, builder->graph->entries.count))
            MW_EACH (other, &builder->graph->entries)
                mw_nearest_offer(&search, mw_name(other->node->element));
        *nearest = search.best;
        return NULL;
    }
    if (!need_entry(builder, entry, builder->node->element, NULL)) {
        *is_broken = true;
        return NULL;
    }
    MW_PUSH(builder->arena, &builder->node->callees, entry->node);
    *is_broken = !entry->callee && !entry->node->is_valid;
    if (entry->callee && entry->table)
        MW_PUSH(builder->arena, &builder->graph->called, entry->table);
    return entry->callee;
}

static void add_entry(mw_builder *builder, mw_graph *graph, const mw_element *element, const mw_kind *kind)
{
    const char *name = mw_name(element);
    mw_node *node = MW_NEW(builder->arena, mw_node);
    *node = (mw_node){
        .kind = kind,
        .element = element,
        .plan = builder->plan,
        .name = graph->owner ? mw_printf(builder->arena, "%s/%s", graph->owner->name, name) : name,
        .folder = mw_document_folder(builder->arena, graph->document),
        .owner = graph->owner,
        .op = kind->op,
    };
    bool is_repeated = name[0] && !mw_name_index_add(builder->arena, &graph->names, name, graph->entries.count);
    if (is_repeated)
        mw_error_at(builder, element, "name", "duplicate-name", "another node is named \"%s\"", name);
    MW_PUSH(builder->arena, &graph->entries, {.node = node, .is_misshapen = is_repeated});
}

mw_graph *mw_check_graph(mw_builder *builder, const mw_document *document, const mw_node *owner)
{
    mw_graph *graph = MW_NEW(builder->arena, mw_graph);
    *graph = (mw_graph){.document = document, .owner = owner, .outer = builder->graph};
    builder->graph = graph;
    MW_EACH (child, &document->root->children) {
        const mw_kind *kind = mw_kind_of(*child);
        if (kind)
            add_entry(builder, graph, *child, kind);
        else if ((*child)->tag && !(*child)->schema)
            mw_name_index_add(builder->arena, &graph->unknown_elements, mw_name(*child), 0);
    }
    if (graph->entries.count + builder->plan->nodes.count > MW_MAX_NODES) {
        mw_error_at(builder, document->root, NULL, "limit", "the mapping has more nodes than the limit of %d",
                    MW_MAX_NODES);
        graph->entries.count = 0;
    }
    MW_EACH (entry, &graph->entries)
        if (entry->progress == MW_UNCHECKED)
            check_after_feeders(builder, entry);
    builder->graph = graph->outer;
    return graph;
}
