#include "engine/model/edit/ports/new_ports.h"

#include "engine/model/check/port_rules.h"

typedef struct gained_port {
    const char *name;
    mw_type type;
} gained_port;

struct mw_gained_ports {
    MW_VEC(gained_port) list;
};

mw_new_ports mw_new_ports_start(mw_arena *arena, mw_document *document, const mw_plan *plan)
{
    mw_new_ports self = {.document = document,
                         .plan = plan,
                         .arena = arena,
                         .gained = MW_NEW_ARRAY(arena, struct mw_gained_ports *, plan->nodes.count),
                         .claimed = MW_NEW_ARRAY(arena, mw_name_index, plan->input_count)};
    MW_EACH (node, &plan->nodes)
        self.gained[(*node)->index] = MW_NEW_ARRAY(arena, struct mw_gained_ports, (*node)->outputs.count);
    return self;
}

void mw_forget_gained_ports(mw_new_ports *self)
{
    MW_EACH (node, &self->plan->nodes)
        MW_EACH (output, &(*node)->outputs)
            self->gained[(*node)->index][(*output)->index].list.count = 0;
}

void mw_gain_port(mw_new_ports *self, const mw_output *output, const char *name, mw_type type)
{
    MW_PUSH(self->arena, &self->gained[output->node->index][output->index].list, {name, type});
}

void mw_gain_passing_port(mw_new_ports *self, const mw_node *node, const char *name, mw_type type)
{
    MW_EACH (output, &node->outputs)
        if (mw_passes_inputs(*output))
            mw_gain_port(self, *output, name, type);
}

/* Names */

static bool input_has(const mw_new_ports *self, const mw_input *input, const char *name)
{
    return mw_ports_find(&input->ports, name) ||
           mw_name_index_find(&self->claimed[input->id], mw_str_of(name), &(size_t){0});
}

static bool any_input_has(const mw_new_ports *self, const mw_node *node, const char *name)
{
    MW_EACH (input, &node->inputs)
        if (input_has(self, *input, name))
            return true;
    return false;
}

/* A mapplet's file takes ports by name, and may leave one unfed on purpose. */
static bool is_optional_inside(const mw_node *node, const char *name)
{
    for (size_t at = node->index; at-- && node->plan->nodes.items[at]->owner;) {
        const mw_node *inner = node->plan->nodes.items[at];
        const mw_port *port = inner->owner == node ? mw_ports_find(&inner->own_ports, name) : NULL;
        if (port && port->element && mw_given(port->element, "required") && !mw_get_bool(port->element, "required"))
            return true;
    }
    return false;
}

/* The ports inside a node's groups do not count. */
static bool is_own_name(const mw_node *node, const char *name)
{
    const mw_port *own = mw_ports_find(&node->own_ports, name);
    return (own && (!own->element || own->element->parent == node->element)) ||
           mw_child_named(node->element, mw_schema_dynamic.tag, name) || is_optional_inside(node, name);
}

bool mw_input_name_is_free(const mw_new_ports *self, const mw_input *input, const char *name)
{
    const mw_node *node = input->node;
    return !(node->kind->takes_any_groups ? input_has(self, input, name) : any_input_has(self, node, name)) &&
           !is_own_name(node, name);
}

const char *mw_free_input_name(const mw_new_ports *self, const mw_input *input, const char *wanted)
{
    const char *name = wanted;
    for (size_t number = 2; !mw_input_name_is_free(self, input, name) ||
                            (mw_merges_inputs(input->node) && any_input_has(self, input->node, name));
         number++)
        name = mw_printf(self->arena, "%s%zu", wanted, number);
    return name;
}

void mw_claim_input_name(mw_new_ports *self, const mw_input *input, const char *name, mw_type type)
{
    mw_name_index_add(self->arena, &self->claimed[input->id], name, 0);
    MW_EACH_CHILD (dynamic, mw_document_find(self->document, input->node->element->id), mw_schema_dynamic.tag) {
        if (!mw_dynamic_port_takes(dynamic, name, type))
            continue;
        const char *others = mw_given(dynamic, "except");
        mw_set(self->document, dynamic, "except",
               mw_printf(self->arena, strchr(name, '$') ? "%s%s\\Q%s\\E" : "%s%s%s", others ?: "", others ? "|" : "",
                         name));
    }
}

/* Links */

mw_element *mw_add_to_link(mw_document *document, mw_element *link, const char *name, const char *from)
{
    if (mw_link_is_whole(link))
        mw_set(document, link, "rest", "true");
    mw_element *port = mw_add_child(document, link, mw_schema_input_port.tag);
    mw_name_listed_port(document, port, name, from);
    return port;
}

void mw_remove_unlinked_port(mw_document *document, const mw_port *port)
{
    mw_element *listed = mw_document_find(document, port->element->id), *link = listed->parent;
    mw_remove(listed);
    if (!link->children.count)
        mw_remove(link);
}

static const char *admission(const mw_new_ports *self, const mw_element *link, const char *from)
{
    return mw_printf(self->arena, "%u %s", (unsigned)link->id, from);
}

void mw_admit_port(mw_new_ports *self, const mw_element *link, const char *from)
{
    mw_name_index_add(self->arena, &self->admitted, admission(self, link, from), 0);
}

static bool minds_any_port(const mw_node *node)
{
    return mw_writes_its_input(node) || node->kind->is_exit || mw_merges_inputs(node) || mw_compares_whole_rows(node) ||
           node->group_keys;
}

static void settle_port(mw_new_ports *self, const mw_input *input, mw_element *link, const gained_port *port)
{
    const mw_node *node = input->node;
    const char *wanted = mw_printf(self->arena, "%s%s", mw_given(link, "prefix") ?: "", port->name);
    bool is_free = mw_input_name_is_free(self, input, wanted);
    const char *name = is_free ? wanted : mw_free_input_name(self, input, wanted);
    mw_claim_input_name(self, input, name, port->type);
    if (is_free && mw_prop_applies(node->element, "also-passes")) /* only its keys pass */
        return;
    if (is_free && !minds_any_port(node)) {
        mw_gain_passing_port(self, node, name, port->type);
        return;
    }
    mw_set(self->document, mw_add_to_link(self->document, link, name, port->name), "pass", "false");
}

static void settle_link(mw_new_ports *self, const mw_node *node, mw_element *link)
{
    mw_error unlinked;
    const mw_input *input = mw_node_input(node, mw_given(link, "group"));
    const mw_output *output =
        mw_given(link, "from") ? mw_plan_output(self->plan, mw_given(link, "from"), &unlinked) : NULL;
    if (!input || !output || !mw_link_is_whole(link))
        return;
    const struct mw_gained_ports *gained = &self->gained[output->node->index][output->index];
    if (!gained->list.count)
        return;
    MW_EACH_CHILD (listed, link, mw_schema_input_port.tag)
        mw_admit_port(self, link, mw_given(listed, "from") ?: mw_name(listed));
    MW_EACH (port, &gained->list)
        if (!mw_name_index_find(&self->admitted, mw_str_of(admission(self, link, port->name)), &(size_t){0}))
            settle_port(self, input, link, port);
}

void mw_settle_gained_ports(mw_new_ports *self, const mw_node *node)
{
    if (!node->owner)
        MW_EACH_CHILD (link, mw_document_find(self->document, node->element->id), mw_schema_input.tag)
            settle_link(self, node, link);
}
