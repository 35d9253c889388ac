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

static void check_node(mw_builder *builder, mw_graph_entry *entry)
{
    mw_graph *graph = builder->graph, before = *graph;
    mw_node *node = entry->node, *caller = builder->node;
    size_t errors_before = builder->diags->errors;
    entry->progress = MW_CHECKING;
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
    node->index = builder->plan->nodes.count;
    MW_PUSH(builder->arena, &builder->plan->nodes, node);

    entry->progress = MW_CHECKED;
    if (before.current)
        before.current->others_errors += errors;
    graph->current = before.current;
    graph->called = before.called;
    builder->node = caller;
}

static mw_graph_entry *find_entry(const mw_graph *graph, const char *name)
{
    size_t at;
    return mw_name_index_find(&graph->names, mw_str_of(name), &at) ? &graph->entries.items[at] : NULL;
}

/* False when the entry is waiting for the current node. */
static bool need_entry(mw_builder *builder, mw_graph_entry *entry, const mw_element *element, const char *key)
{
    if (entry->progress == MW_UNCHECKED)
        check_node(builder, entry);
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

/* A node with a misspelt tag is reported as that, and links to it are not reported again. */
static bool names_unknown_element(const mw_graph *graph, const char *name)
{
    MW_EACH (child, &graph->document->root->children)
        if ((*child)->tag && !(*child)->schema && mw_name_equal(mw_name(*child), name))
            return true;
    return false;
}

const mw_node *mw_need_node(mw_builder *builder, const char *name, const mw_element *element, const char *key)
{
    mw_graph_entry *entry = find_entry(builder->graph, name);
    if (entry)
        return need_entry(builder, entry, element, key) ? entry->node : NULL;
    mw_mark_failed(builder);
    if (names_unknown_element(builder->graph, name))
        return NULL;
    mw_nearest nearest = {.wanted = name};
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
    }
    if (graph->entries.count + builder->plan->nodes.count > MW_MAX_NODES) {
        mw_error_at(builder, document->root, NULL, "limit", "the mapping has more nodes than the limit of %d",
                    MW_MAX_NODES);
        graph->entries.count = 0;
    }
    MW_EACH (entry, &graph->entries)
        if (entry->progress == MW_UNCHECKED)
            check_node(builder, entry);
    builder->graph = graph->outer;
    return graph;
}
