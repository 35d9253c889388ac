/* Goes along the port's route in the plan's order, and has each node that must change take the port and pass it on. */
#include "engine/model/edit/ports/carry_route.h"
#include "engine/model/edit/ports/new_ports.h"
#include "engine/model/edit/ports/port_links.h"

/* What one node is to do for the port. */
typedef struct duty {
    bool is_on_route;
    const mw_output **wanted; /* by output: it must have the port, or NULL */
    const char **names;       /* by output: what it now calls the port */
} duty;

typedef struct carrying {
    mw_carry *carry;
    mw_arena *arena;
    mw_document *document;
    mw_new_ports new_ports;
    mw_error *error;

    /* For the port at hand. The arrays are by node. */
    const mw_port *port;
    const mw_carry_stop *stops;
    duty *duties;
} carrying;

static MW_PRINTF(2) void note(const carrying *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = mw_vprintf(self->arena, format, arguments);
    va_end(arguments);
    MW_PUSH(self->arena, &self->carry->notes, text);
}

static mw_element *editable(const carrying *self, const mw_element *element)
{
    return mw_document_find(self->document, element->id);
}

/* Which nodes change */

static void want(const carrying *self, const mw_output *output)
{
    duty *own = &self->duties[output->node->index];
    own->is_on_route = true;
    own->wanted = own->wanted ?: MW_NEW_ARRAY(self->arena, const mw_output *, output->node->outputs.count);
    own->wanted[output->index] = output;
}

/* Whether the node must give out the port where it does not yet. */
static bool must_pass(const carrying *self, const mw_node *node)
{
    const duty *own = &self->duties[node->index];
    for (size_t i = 0; own->wanted && i < node->outputs.count; i++)
        if (own->wanted[i] && (!self->stops[node->index].offers[i].port || self->stops[node->index].filled))
            return true;
    return false;
}

static mw_status trace_back(const carrying *self)
{
    const mw_node *to = self->carry->to;
    if (to->index <= self->port->node->index || !self->stops[to->index].arrivals.count)
        return mw_fail(self->error, "%s is not downstream of %s.%s", to->name, self->port->node->name,
                       self->port->name);
    MW_EACH (arrival, &self->stops[to->index].arrivals)
        if (arrival->offer.refusal)
            return mw_fail(self->error, "%s", arrival->offer.refusal);
    self->duties[to->index].is_on_route = true;
    for (size_t i = to->index + 1; i-- > self->port->node->index;) {
        const mw_node *node = to->plan->nodes.items[i];
        const mw_carry_stop *stop = &self->stops[i];
        if (!self->duties[i].is_on_route)
            continue;
        /* An Aggregator asks only about what leaves it. */
        if (stop->question.subject &&
            (!node->group_keys || must_pass(self, node) || stop->question.subject != node->element->id)) {
            self->carry->question = stop->question;
            return mw_fail(self->error, "%.*s", (int)strlen(stop->question.text) - 1, stop->question.text);
        }
        MW_EACH (arrival, &stop->arrivals)
            if (node != self->port->node && !arrival->offer.refusal)
                want(self, arrival->offer.output);
    }
    return MW_OK;
}

/* Into a node */

static const char *upstream_name(const carrying *self, const mw_carry_arrival *arrival)
{
    const mw_carry_offer *offer = &arrival->offer;
    if (arrival->port)
        return mw_given(arrival->link, "from") && arrival->port->from ? arrival->port->from->name : NULL;
    return offer->port ? offer->port->name : self->duties[offer->output->node->index].names[offer->output->index];
}

/* What the link would call it. */
static const char *arriving_name(const carrying *self, const mw_carry_arrival *arrival)
{
    if (arrival->port)
        return arrival->port->name;
    const char *prefix =
        !arrival->needs_link && mw_link_is_whole(arrival->link) ? mw_given(arrival->link, "prefix") : NULL;
    return mw_printf(self->arena, "%s%s", prefix ?: "", upstream_name(self, arrival));
}

static mw_element *last_link(const mw_element *node)
{
    mw_element *last = NULL;
    MW_EACH_CHILD (link, node, mw_schema_input.tag)
        last = link;
    return last;
}

/* A link, after all the node's others, that lists ports. */
static mw_element *list_in_last_link(const carrying *self, const mw_input *input, const char *from, const char *name,
                                     const char *upstream)
{
    mw_element *link = last_link(editable(self, input->node->element));
    const char *linked = mw_given(link, "from");
    if (mw_link_is_whole(link) || mw_node_input(input->node, mw_given(link, "group")) != input ||
        !(linked && from ? mw_name_equal(linked, from) : linked == from)) {
        size_t position = mw_position(link) + 1;
        link = mw_add_child(self->document, link->parent, link->tag);
        mw_set(self->document, link, "group", input->name);
        mw_set(self->document, link, "from", from);
        mw_move(link, position);
    }
    mw_element *port = mw_add_child(self->document, link, mw_schema_input_port.tag);
    mw_name_listed_port(self->document, port, name, upstream);
    return port;
}

/* A whole link stops bringing a port once it lists it, so what it brings of this one now is listed first. */
static void keep_brought_port(const carrying *self, const mw_carry_arrival *arrival, const char *upstream)
{
    MW_EACH (port, &arrival->input->ports)
        if ((*port)->input == arrival->link && !(*port)->element && mw_name_equal((*port)->from->name, upstream))
            mw_list_port(self->document, self->new_ports.plan, *port);
}

/* A second port with the values of one that the input has. */
static mw_element *copy_input_port(const carrying *self, const mw_port *port, const char *name)
{
    mw_element *listed = mw_list_port(self->document, self->new_ports.plan, port);
    mw_element *copy = mw_add_copy(self->document, listed->parent, listed);
    mw_name_listed_port(self->document, copy, name, port->from ? port->from->name : NULL);
    mw_set(self->document, copy, "pass", NULL);
    return copy;
}

static void add_input_port(carrying *self, const mw_carry_arrival *arrival, const char *name, bool passes)
{
    const char *upstream = upstream_name(self, arrival);
    mw_element *link = editable(self, arrival->link), *listed = NULL;
    mw_claim_input_name(&self->new_ports, arrival->input, name, self->port->datatype.type);
    if (arrival->port) {
        listed = copy_input_port(self, arrival->port, name);
    } else if (arrival->needs_link) {
        listed =
            list_in_last_link(self, arrival->input, mw_output_link(self->arena, arrival->offer.output), name, upstream);
    } else if (!arrival->offer.port && mw_link_is_whole(link) && passes &&
               !strcmp(name, arriving_name(self, arrival))) {
        mw_admit_port(&self->new_ports, link, upstream);
    } else {
        keep_brought_port(self, arrival, upstream);
        listed = mw_add_to_link(self->document, link, name, upstream);
    }
    if (!passes)
        mw_set(self->document, listed, "pass", "false");
}

/* A port that was listed only to hold it back comes by the whole link again. */
static void let_pass(const carrying *self, const mw_port *port)
{
    if (!port->element)
        return;
    mw_element *listed = editable(self, port->element), *link = listed->parent;
    mw_set(self->document, listed, "pass", NULL);
    if (listed->attributes.count == 1 && link->children.count == 1 && mw_get_bool(link, "rest") &&
        !mw_given(link, "prefix") && !mw_child(link->parent, mw_schema_dynamic.tag)) {
        mw_remove(listed);
        mw_set(self->document, link, "rest", NULL);
    }
}

/* Such as a Normalizer's occurrence, which would not leave even if it passed. */
static bool is_named_by_setting(const carrying *self, const mw_port *port)
{
    mw_setting_list settings = mw_settings_below(self->arena, (mw_element *)port->node->element);
    MW_EACH (setting, &settings)
        if ((setting->type == MW_PROP_PORT || setting->type == MW_PROP_PORTS) &&
            mw_respell_list(self->arena, setting->value, "", port->name, port->name))
            return true;
    return false;
}

static bool can_let_pass(const carrying *self, const mw_port *port)
{
    const mw_node *node = port->node;
    MW_EACH (output, &node->outputs)
        if (mw_passes_inputs(*output) && mw_ports_find(&(*output)->ports, port->name))
            return false;
    return !port->passes && (node->holds_rows || node->group_keys || !is_named_by_setting(self, port));
}

static const char *settled_name(const carrying *self, const mw_input *input, const char *wanted)
{
    const char *name = mw_free_input_name(&self->new_ports, input, wanted);
    if (name != wanted)
        note(self, "%s has a port %s already, so there it is %s.", input->node->name, wanted, name);
    return name;
}

/* Returns its name at the node. */
static const char *bring(carrying *self, const mw_carry_arrival *arrival, bool must_leave)
{
    const mw_node *node = arrival->input->node;
    const mw_port *port = arrival->port;
    if (port && !must_leave)
        return port->name;
    const char *name = port ? port->name : NULL;
    bool passes = must_leave || !(mw_compares_whole_rows(node) || node->group_keys);
    if (port && can_let_pass(self, port))
        let_pass(self, port);
    else
        add_input_port(self, arrival, name = settled_name(self, arrival->input, arriving_name(self, arrival)), passes);
    if (!passes)
        return name;
    mw_edit_pass_beside_keys(self->document, editable(self, node->element), name, true);
    mw_gain_passing_port(&self->new_ports, node, name, self->port->datatype.type);
    return name;
}

/* Out of an output that does not pass on its node's input ports. */
static const char *add_to_output(carrying *self, const mw_output *output, const char *arrived)
{
    const char *name = arrived;
    if (output->element) {
        mw_element *group = editable(self, output->element);
        for (size_t number = 2; mw_child_named(group, mw_schema_output.tag, name); number++)
            name = mw_printf(self->arena, "%s%zu", arrived, number);
        mw_element *added = mw_add_child(self->document, group, mw_schema_output.tag);
        mw_set(self->document, added, "name", name);
        mw_set(self->document, added, "expression", arrived);
        if (name != arrived)
            note(self, "%s has a port %s already, so there it is %s.", mw_output_link(self->arena, output), arrived,
                 name);
    } else {
        mw_element *node = editable(self, output->node->element);
        const char *others = mw_given(node, "passthrough");
        mw_set(self->document, node, "passthrough", others ? mw_printf(self->arena, "%s %s", others, name) : name);
    }
    mw_gain_port(&self->new_ports, output, name, self->port->datatype.type);
    return name;
}

/* Unions */

static const mw_carry_arrival *arrival_at(const mw_carry_stop *stop, const mw_input *input)
{
    MW_EACH (arrival, &stop->arrivals)
        if (arrival->input == input)
            return arrival;
    return NULL;
}

/* Whether no port has the name but those that hold the carried one back. */
static bool is_free_in_union(const carrying *self, const mw_node *node, const char *name)
{
    MW_EACH (input, &node->inputs) {
        const mw_carry_arrival *arrival = arrival_at(&self->stops[node->index], *input);
        const mw_port *named = mw_ports_find(&(*input)->ports, name);
        if (named ? named->passes || (arrival && arrival->port != named)
                  : !mw_input_name_is_free(&self->new_ports, *input, name))
            return false;
    }
    return true;
}

static const char *name_in_union(const carrying *self, const mw_node *node)
{
    const mw_carry_stop *stop = &self->stops[node->index];
    const char *wanted = arriving_name(self, stop->arrivals.items);
    if (stop->filled || is_free_in_union(self, node, wanted))
        return stop->filled ? stop->filled->name : wanted;
    return settled_name(self, stop->arrivals.items[0].input, wanted);
}

/* Spelt out, since a port that a group merely lacks is taken for a misspelling. */
static void leave_null(carrying *self, const mw_input *input, const char *name)
{
    if (input->is_open || !mw_input_name_is_free(&self->new_ports, input, name))
        return;
    mw_claim_input_name(&self->new_ports, input, name, self->port->datatype.type);
    mw_spell_out_type(self->document, list_in_last_link(self, input, NULL, name, NULL), self->port);
}

static const char *bring_to_union(carrying *self, const mw_node *node)
{
    const mw_carry_stop *stop = &self->stops[node->index];
    const char *name = name_in_union(self, node);
    bool is_new = !stop->filled;
    MW_EACH (input, &node->inputs) {
        const mw_carry_arrival *arrival = arrival_at(stop, *input);
        const mw_port *named = mw_ports_find(&(*input)->ports, name);
        if (!arrival && is_new) {
            leave_null(self, *input, name);
            note(self, "%s is NULL in the rows that %s takes from %s.", name, node->name,
                 (*input)->links.count ? mw_output_link(self->arena, (*input)->links.items[0]) : "nowhere");
        } else if (arrival && named && named == arrival->port) {
            if (!named->passes)
                let_pass(self, named);
        } else if (arrival) {
            add_input_port(self, arrival, name, true);
            if (named)
                mw_remove_unlinked_port(self->document, named);
        }
    }
    if (is_new)
        mw_gain_passing_port(&self->new_ports, node, name, self->port->datatype.type);
    return name;
}

/* Targets */

static bool is_unfed_column(const carrying *self, const mw_node *target, const char *name)
{
    const mw_port *column = mw_ports_find(&target->own_ports, name);
    const mw_input *input = target->inputs.items[0];
    return column && (!column->from || mw_is_always_null(column->from)) &&
           !mw_name_index_find(&self->new_ports.claimed[input->id], mw_str_of(name), &(size_t){0});
}

static void add_column(const carrying *self, const mw_node *target, const char *name)
{
    const mw_port *port = self->port;
    mw_element *column = mw_edit_add_column(self->document, editable(self, target->element), port);
    mw_set(self->document, column, "name", name);
    if (!mw_name_equal(name, port->name))
        mw_set(self->document, column, "column", NULL);
    if (port->element && mw_prop_applies(column, "width"))
        mw_set(self->document, column, "width", mw_given(port->element, "width"));
}

/* The columns that it has keep their places, which is all that a file with no header goes by. */
static void add_last_input_port(carrying *self, const mw_carry_arrival *arrival, const char *name)
{
    mw_element *link = editable(self, arrival->link);
    const mw_carry_offer *offer = &arrival->offer;
    if (arrival->needs_link || (offer->output->node->kind->attach && !arrival->port)) {
        add_input_port(self, arrival, name, true);
        return;
    }
    const char *upstream = upstream_name(self, arrival);
    mw_claim_input_name(&self->new_ports, arrival->input, name, self->port->datatype.type);
    /* Listing the link's ports would shut out those that the output has gained. They must stay out in any case. */
    mw_edit_list_ports(self->document, self->new_ports.plan, link);
    mw_element *held = arrival->port ? editable(self, arrival->port->element) : NULL;
    if (offer->output->node->kind->attach) {
        mw_set(self->document, held, "pass", NULL);
        mw_name_listed_port(self->document, held, name, upstream);
        return;
    }
    if (held && mw_name_equal(mw_name(held), name) && !mw_link_is_whole(link) && link->children.count > 1)
        mw_remove(held);
    else if (held && mw_name_equal(mw_name(held), name))
        mw_set(self->document, held, "name", mw_free_input_name(&self->new_ports, arrival->input, name));
    list_in_last_link(self, arrival->input, mw_given(link, "from"), name, upstream);
}

static void note_new_column(const carrying *self, const mw_node *target, const char *name)
{
    const mw_element *element = target->element;
    const mw_schema *child;
    MW_PUSH(self->arena, &self->carry->new_columns, name);
    if (mw_get_bool(element, "append"))
        note(self, "%s adds to its file, whose earlier rows have no %s.", target->name, name);
    for (size_t i = 0; (child = mw_own_child_schema_at(element, i)); i++)
        if (child->tab == MW_TAB_PORTS && mw_schema_prop(child, "port") && mw_child(element, child->tag))
            note(self, "%s writes %s only once an %s names it.", target->name, name, child->label);
}

static const char *bring_to_target(carrying *self, const mw_node *target, const mw_carry_arrival *arrival)
{
    const mw_port *port = arrival->port, *fed = mw_column_fed_by(target, port);
    if (fed)
        return fed->name;
    const char *name = self->port->name;
    if (!is_unfed_column(self, target, name) && is_unfed_column(self, target, arriving_name(self, arrival)))
        name = arriving_name(self, arrival);
    if (is_unfed_column(self, target, name)) {
        const mw_port *column = mw_ports_find(&target->own_ports, name);
        add_input_port(self, arrival, column->name, true);
        if (column->from)
            mw_remove_unlinked_port(self->document, column->from);
        return column->name;
    }
    bool is_in_place = port && mw_name_equal(port->name, name);
    name = is_in_place ? name : settled_name(self, arrival->input, name);
    if (mw_writes_its_input(target)) {
        add_last_input_port(self, arrival, name);
    } else {
        if (!is_in_place)
            add_input_port(self, arrival, name, true);
        add_column(self, target, name);
    }
    note_new_column(self, target, name);
    return name;
}

/* Along the route */

static void arrive(carrying *self, const mw_node *node)
{
    const mw_carry_stop *stop = &self->stops[node->index];
    const char *name = NULL;
    bool is_there = true;
    MW_EACH (arrival, &stop->arrivals)
        is_there = is_there && arrival->port;
    if (node->kind->role == MW_TARGET)
        name = bring_to_target(self, node, stop->arrivals.items);
    else if (mw_merges_inputs(node) && (!is_there || stop->filled))
        name = bring_to_union(self, node);
    else
        name = bring(self, stop->arrivals.items, false);
    MW_PUSH(self->arena, &self->carry->names, name);
}

static void pass_through(carrying *self, const mw_node *node)
{
    const mw_carry_stop *stop = &self->stops[node->index];
    duty *own = &self->duties[node->index];
    bool must_leave = false;
    for (size_t i = 0; i < node->outputs.count; i++)
        must_leave |= own->wanted[i] && !stop->offers[i].port && mw_passes_inputs(own->wanted[i]);
    const char *name =
        mw_merges_inputs(node) ? bring_to_union(self, node) : bring(self, stop->arrivals.items, must_leave);
    own->names = MW_NEW_ARRAY(self->arena, const char *, node->outputs.count);
    for (size_t i = 0; i < node->outputs.count; i++)
        if (own->wanted[i] && !stop->offers[i].port)
            own->names[i] = mw_passes_inputs(own->wanted[i]) ? name : add_to_output(self, own->wanted[i], name);
}

static mw_status carry_port(carrying *self, const mw_port *port)
{
    const mw_plan *plan = port->node->plan;
    self->port = port;
    self->stops = mw_find_carry_route(self->carry, port);
    self->duties = MW_NEW_ARRAY(self->arena, duty, plan->nodes.count);
    MW_TRY(trace_back(self));
    for (size_t i = port->node->index; i < plan->nodes.count; i++) {
        const mw_node *node = plan->nodes.items[i];
        if (node == self->carry->to)
            arrive(self, node);
        else if (must_pass(self, node))
            pass_through(self, node);
        mw_settle_gained_ports(&self->new_ports, node);
    }
    mw_forget_gained_ports(&self->new_ports);
    return MW_OK;
}

mw_status mw_edit_carry(mw_document *document, mw_carry *carry, mw_error *error)
{
    carrying self = {.carry = carry,
                     .arena = carry->arena,
                     .document = document,
                     .new_ports = mw_new_ports_start(carry->arena, document, carry->to->plan),
                     .error = error};
    carry->names = carry->new_columns = carry->notes = (mw_strings){0};
    carry->question = (mw_carry_question){0};
    MW_EACH (port, &carry->ports)
        MW_TRY(carry_port(&self, *port));
    return MW_OK;
}
