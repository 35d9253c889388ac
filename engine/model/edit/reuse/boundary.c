#include "engine/model/edit/reuse/boundary.h"

#include "engine/model/edit/parts.h"

typedef struct search {
    mw_arena *arena;
    const mw_plan *plan;
    const bool *is_marked;
    mw_boundary *boundary;
    mw_error *error;
} search;

static mw_status check_marked(const mw_node *node, mw_error *error)
{
    if (node->kind->role == MW_TARGET)
        return mw_fail(error, "%s is a target, and those stay in the mapping; unmark it", node->name);
    if (node->kind->is_exit || mw_element_is(node->element, "mapplet-input"))
        return mw_fail(error, "%s is where this file meets its callers; unmark it", node->name);
    if (!node->is_sound || !node->is_valid)
        return mw_fail(error, "%s, or a node before it, has an error; mend that first", node->name);
    return MW_OK;
}

static mw_status check_calls(const search *self, const mw_node *node)
{
    MW_EACH (callee, &node->callees)
        if (!(*callee)->owner && self->is_marked[(*callee)->index] != self->is_marked[node->index])
            return mw_fail(self->error, "%s calls %s, and :LKP reaches only its own file; mark both or neither",
                           node->name, (*callee)->name);
    return MW_OK;
}

/* A mapplet is one node, so rows that leave it cannot come back. */
static mw_status check_is_convex(const search *self)
{
    bool *is_after = MW_NEW_ARRAY(self->arena, bool, self->plan->nodes.count);
    MW_EACH (each, &self->plan->nodes) {
        const mw_node *node = *each;
        for (size_t i = 0; !node->owner && i < node->inputs.count; i++)
            MW_EACH (link, &node->inputs.items[i]->links) {
                const mw_node *feeder = (*link)->node;
                if (self->is_marked[node->index] && is_after[feeder->index])
                    return mw_fail(self->error, "%s lies between marked nodes; mark it too", feeder->name);
                is_after[node->index] |=
                    !self->is_marked[node->index] && (self->is_marked[feeder->index] || is_after[feeder->index]);
            }
    }
    return MW_OK;
}

static mw_crossing *crossing_of(const search *self, mw_crossings *list, const mw_output *output)
{
    MW_EACH (known, list)
        if ((*known)->output == output && !output->node->kind->attach) /* each link of a Sequence draws its own */
            return *known;
    mw_crossing *added = MW_NEW(self->arena, mw_crossing);
    added->output = output;
    MW_PUSH(self->arena, list, added);
    return added;
}

static mw_status note_link(const search *self, const mw_node *node, mw_element *input)
{
    const char *link = mw_given(input, "from");
    const mw_node *feeder = link ? mw_plan_node(self->plan, mw_str_copy(self->arena, mw_link_node(link))) : NULL;
    if (!feeder || self->is_marked[feeder->index] == self->is_marked[node->index])
        return MW_OK;
    const mw_output *output = mw_plan_output(self->plan, link, self->error);
    if (!output)
        return MW_FAILED;
    bool is_exit = self->is_marked[feeder->index];
    if (is_exit && feeder->kind->attach)
        return mw_fail(self->error, "%s numbers the rows of %s, which is not marked; unmark it", feeder->name,
                       node->name);
    mw_crossing *crossing = crossing_of(self, is_exit ? &self->boundary->exits : &self->boundary->entrances, output);
    MW_PUSH(self->arena, &crossing->links, input);
    return MW_OK;
}

static void find_ports(mw_arena *arena, mw_crossing *crossing)
{
    mw_name_index taken = {0};
    crossing->takes_all = !crossing->links.count;
    MW_EACH (link, &crossing->links) {
        crossing->takes_all |= !mw_child(*link, "port") || mw_get_bool(*link, "rest");
        MW_EACH_CHILD (port, *link, "port")
            mw_name_index_add(arena, &taken, mw_given(port, "from") ?: mw_name(port), 0);
    }
    MW_EACH (port, &crossing->output->ports)
        if (crossing->takes_all || mw_name_index_find(&taken, mw_str_of((*port)->name), &(size_t){0}))
            MW_PUSH(arena, &crossing->ports, *port);
}

static mw_status find_rows_for(const search *self, mw_crossing *numbers)
{
    const mw_element *link = numbers->links.items[0];
    const mw_node *reader = mw_plan_node_of(self->plan, link->parent->id);
    const mw_stream *stream = mw_node_input(reader, mw_given(link, "group"))->stream;
    MW_EACH (other, &self->boundary->entrances) {
        const mw_stream *offered = (*other)->output->stream;
        if (offered && offered->origin == stream->origin && (*other)->ports.count &&
            (!numbers->rows || offered->stage > numbers->rows->output->stream->stage))
            numbers->rows = *other;
    }
    return numbers->rows ? MW_OK
                         : mw_fail(self->error, "%s numbers rows that the marked nodes make; unmark %s",
                                   numbers->output->node->name, reader->name);
}

/* When nothing reads the marked nodes yet, their dead ends are what a caller will want. */
static void offer_dead_ends(const search *self)
{
    MW_EACH (node, &self->plan->nodes)
        MW_EACH (output, &(*node)->outputs)
            if (self->is_marked[(*node)->index] && !(*output)->readers.count && (*output)->stream)
                crossing_of(self, &self->boundary->exits, *output);
}

mw_status mw_find_boundary(mw_arena *arena, const mw_plan *plan, const bool *is_marked, mw_boundary *boundary,
                           mw_error *error)
{
    search self = {arena, plan, is_marked, boundary, error};
    *boundary = (mw_boundary){0};
    MW_EACH (node, &plan->nodes) {
        if ((*node)->owner)
            continue;
        if (is_marked[(*node)->index])
            MW_TRY(check_marked(*node, error));
        MW_TRY(check_calls(&self, *node));
        MW_EACH_CHILD (input, (*node)->element, mw_schema_input.tag)
            MW_TRY(note_link(&self, *node, input));
    }
    MW_TRY(check_is_convex(&self));
    if (!boundary->exits.count)
        offer_dead_ends(&self);
    if (!boundary->exits.count)
        return mw_fail(error, "no rows would leave the marked nodes");
    MW_EACH (exit, &boundary->exits)
        find_ports(arena, *exit);
    MW_EACH (entrance, &boundary->entrances)
        find_ports(arena, *entrance);
    MW_EACH (entrance, &boundary->entrances)
        if ((*entrance)->output->node->kind->attach)
            MW_TRY(find_rows_for(&self, *entrance));
    return MW_OK;
}
