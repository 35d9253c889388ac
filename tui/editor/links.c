#include "tui/editor/links.h"

#include "engine/model/edit/edit.h"
#include "tui/editor/property.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

/* What one line of a menu would do. */
typedef struct offer {
    const mw_output *from;
    const mw_port *port;
    const mw_node *to;
    const char *group;
    const mw_element *input; /* to disconnect */
} offer;

typedef struct offers {
    MW_VEC(offer) list;
    MW_VEC(wg_choice) choices;
} offers;

static void add_offer(designer *app, offers *all, offer one, const char *label, const char *detail)
{
    MW_PUSH(&app->scratch, &all->list, one);
    MW_PUSH(&app->scratch, &all->choices, {.label = label, .detail = detail});
}

static const offer *choose(const offers *all, const char *title)
{
    wg_menu menu = {.title = title, .choices = all->choices.items, .count = all->choices.count};
    return wg_choose(&menu) ? &all->list.items[menu.cursor] : NULL;
}

/* By node index: whether rows get there from `start`, or with `upstream`, from there to `start`. */
static bool *reach(designer *app, const mw_node *start, bool upstream)
{
    const mw_plan *plan = designer_plan(app);
    bool *reached = MW_NEW_ARRAY(&app->scratch, bool, plan->nodes.count);
    reached[start->index] = true;
    for (size_t i = 0; i < plan->nodes.count; i++) {
        const mw_node *node = plan->nodes.items[upstream ? plan->nodes.count - 1 - i : i], *from = NULL;
        MW_EACH_CHILD (input, node->element, "input") {
            link_source(app, input, &from);
            if (from && !node->owner)
                reached[upstream ? from->index : node->index] |= reached[upstream ? node->index : from->index];
        }
    }
    return reached;
}

typedef MW_VEC(const mw_output *) outputs;

/* Those that could feed the node without making a cycle. */
static outputs possible_sources(designer *app, const mw_node *to)
{
    outputs found = {0};
    const bool *below = reach(app, to, false);
    MW_EACH (node, &designer_plan(app)->nodes)
        MW_EACH (output, &(*node)->outputs)
            if (!below[(*node)->index] && !(*node)->owner && (*node)->kind->role != MW_TARGET)
                MW_PUSH(&app->scratch, &found, *output);
    return found;
}

static bool same_name(const char *a, const char *b)
{
    return a && b ? mw_name_equal(a, b) : a == b;
}

/* The node's <input> in this group whose `from` is `link`, or with `any`, is anything at all. */
static mw_element *find_input(const mw_element *node, const char *group, const char *link, bool any)
{
    MW_EACH_CHILD (input, node, "input")
        if (same_name(mw_given(input, "group"), group) &&
            (any ? mw_given(input, "from") != NULL : same_name(mw_given(input, "from"), link)))
            return input;
    return NULL;
}

static const char *inlet_text(designer *app, const mw_node *node, const char *group)
{
    return group ? scratch_text(app, "%s (%s)", node->name, group) : node->name;
}

static void offer_connection(designer *app, offers *all, const mw_output *from, const mw_node *to, bool fed)
{
    const mw_kind *kind = to->kind;
    const char *link = mw_output_link(&app->scratch, from);
    for (size_t i = 0; i < (kind->takes_any_groups ? 1 : kind->input_group_count); i++) {
        const char *group = kind->takes_any_groups ? NULL : kind->input_groups[i].name;
        bool is_fed = !kind->takes_any_groups && find_input(to->element, group, NULL, true);
        if (is_fed == fed && (kind->takes_any_groups || !find_input(to->element, group, link, false)))
            add_offer(app, all, (offer){.from = from, .to = to, .group = group},
                      scratch_text(app, "%s ──▶ %s", link, inlet_text(app, to, group)),
                      fed ? "connect, beside its present input" : "connect");
    }
}

/* Inputs that nothing feeds yet or, with `fed`, the others. */
static void offer_connections(designer *app, offers *all, bool fed)
{
    const mw_node *node = selected_node(app);
    outputs sources = possible_sources(app, node);
    for (int is_read = 0; is_read < 2; is_read++)
        MW_EACH (from, &sources)
            if (((*from)->readers.count > 0) == is_read)
                offer_connection(app, all, *from, node, fed);
    const bool *above = reach(app, node, true);
    MW_EACH (to, &designer_plan(app)->nodes)
        if (selected_output(app) && node->kind->role != MW_TARGET && !above[(*to)->index] && !(*to)->owner)
            offer_connection(app, all, selected_output(app), *to, fed);
}

static void offer_disconnections(designer *app, offers *all)
{
    MW_EACH (to, &designer_plan(app)->nodes)
        MW_EACH_CHILD (input, (*to)->element, "input") {
            const mw_node *from = NULL;
            link_source(app, input, &from);
            if (!(*to)->owner && mw_given(input, "from") && (*to == selected_node(app) || from == selected_node(app)))
                add_offer(app, all, (offer){.to = *to, .input = input},
                          scratch_text(app, "%s ─✗─ %s", mw_given(input, "from"),
                                       inlet_text(app, *to, mw_given(input, "group"))),
                          "disconnect");
        }
}

static const mw_port *input_port_named(const mw_node *node, const char *name)
{
    MW_EACH (input, &node->inputs)
        if (mw_ports_find(&(*input)->ports, name))
            return mw_ports_find(&(*input)->ports, name);
    return NULL;
}

/* Two inputs often share a name, as a join's keys do. The new link's port is left out when it is the very same value,
 * and otherwise takes its source's name as a prefix. Returns the new names. */
static const char *settle_clashes(designer *app, mw_document *copy, const offer *made, const char *link)
{
    mw_element *input = find_input(mw_document_find(copy, made->to->element->id), made->group, link, false);
    bool clashes = false;
    MW_EACH (port, &made->from->ports)
        clashes |= input_port_named(made->to, (*port)->name) != NULL;
    if (!clashes || made->to->kind->takes_any_groups || mw_child(input, "port"))
        return "";
    mw_buf renamed = {0};
    MW_EACH (each, &made->from->ports) {
        const mw_port *port = *each, *other = input_port_named(made->to, port->name);
        const mw_input *beside = mw_node_input(made->to, made->group);
        if (other && other->slot == port->slot && beside && mw_ports_find(&beside->ports, port->name))
            continue;
        mw_element *element = mw_add_child(copy, input, "port");
        mw_set(copy, element, "name", other ? scratch_text(app, "%s_%s", port->node->name, port->name) : port->name);
        mw_set(copy, element, "from", other ? port->name : NULL);
        if (other)
            mw_buf_printf(&renamed, "%s%s", renamed.size ? ", " : "", mw_name(element));
    }
    return mw_buf_finish(&renamed, &app->scratch);
}

void links_connect(designer *app)
{
    offers all = {0};
    offer_connections(app, &all, false);
    offer_disconnections(app, &all);
    offer_connections(app, &all, true);
    if (!all.list.count) {
        say(app, WG_WARNING, "No node could take the rows of %s, or feed it. a on the diagram adds one.",
            selected_node(app)->name);
        return;
    }
    const offer *chosen = choose(&all, scratch_text(app, "Connect or disconnect %s", selected_node(app)->name));
    if (!chosen)
        return;
    mw_document *copy = edit_begin(app);
    if (chosen->input) {
        mw_edit_disconnect(copy, app->current->plan, mw_document_find(copy, chosen->input->id));
        edit_commit(app, copy, "disconnect %s from %s", mw_given(chosen->input, "from"), chosen->to->name);
        return;
    }
    const char *link = mw_output_link(&app->scratch, chosen->from);
    mw_error error;
    if (mw_edit_connect(copy, link, mw_document_find(copy, chosen->to->element->id), chosen->group, &error) != MW_OK) {
        edit_refuse(app, copy, &error);
        return;
    }
    const char *renamed = settle_clashes(app, copy, chosen, link);
    edit_commit(app, copy, "connect %s to %s", link, chosen->to->name);
    if (*renamed)
        say(app, WG_PLAIN, "Connected. Ports whose names were taken came in as %s.", renamed);
}

/* Those of the node's present links first. */
static void offer_ports(designer *app, offers *all, const char *group)
{
    const mw_node *node = selected_node(app);
    outputs sources = possible_sources(app, node);
    for (int pass = 0; pass < 2; pass++)
        MW_EACH (from, &sources) {
            const char *link = mw_output_link(&app->scratch, *from);
            if ((find_input(node->element, group, link, false) != NULL) != (pass == 0))
                continue;
            MW_EACH (port, &(*from)->ports)
                add_offer(app, all, (offer){.from = *from, .port = *port},
                          scratch_text(app, "%s.%s", link, (*port)->name),
                          mw_datatype_describe(&app->scratch, (*port)->datatype));
        }
}

/* Adds a port to the input that the offer names. `old`, which may be NULL, gives it its settings. */
static mw_element *link_port(designer *app, mw_document *copy, const char *group, const offer *chosen, const char *name,
                             const mw_element *old)
{
    mw_element *node = mw_document_find(copy, app->node);
    const char *link = chosen->from ? mw_output_link(&app->scratch, chosen->from) : NULL;
    mw_element *input = find_input(node, group, link, false);
    if (input && link) {
        mw_edit_list_ports(copy, app->current->plan, input);
    } else if (!input) {
        size_t place = 0;
        MW_EACH_CHILD (earlier, node, "input")
            place = mw_position(earlier) + 1;
        input = mw_add_child(copy, node, "input");
        mw_move(input, place);
        mw_set(copy, input, "group", group);
        mw_set(copy, input, "from", link);
    }
    mw_element *port = old ? mw_add_copy(copy, input, old) : mw_add_child(copy, input, "port");
    mw_set(copy, port, "name", name);
    mw_set(copy, port, "from", chosen->port && !mw_name_equal(chosen->port->name, name) ? chosen->port->name : NULL);
    return port;
}

static const char *group_of(designer *app, const mw_input *input)
{
    const mw_node *node = selected_node(app);
    return input ? input->name : node->inputs.count ? node->inputs.items[0]->name : NULL;
}

void links_connect_port(designer *app, const mw_port *linked, const mw_input *entry)
{
    const char *group = group_of(app, entry), *name = linked->name;
    offers all = {0};
    if (entry && linked->from)
        add_offer(app, &all, (offer){0}, "(unlink)", "it stays, and is NULL");
    offer_ports(app, &all, group);
    const offer *chosen = choose(&all, scratch_text(app, "Link %s from", name));
    if (!chosen)
        return;
    mw_document *copy = edit_begin(app);
    const mw_input *input = mw_node_input(selected_node(app), group);
    const mw_port *present = entry ? linked : input ? mw_ports_find(&input->ports, name) : NULL;
    mw_element *old_input = present && present->input ? mw_document_find(copy, present->input->id) : NULL;
    if (old_input)
        mw_edit_list_ports(copy, app->current->plan, old_input);
    mw_element *old = old_input ? mw_child_named(old_input, "port", name) : NULL;
    mw_element *port = link_port(app, copy, group, chosen, name, old);
    if (!chosen->from && !mw_given(port, "type"))
        mw_set(copy, port, "type", mw_type_name(linked->is_broken ? MW_STRING : linked->datatype.type));
    if (old && port->parent == old_input)
        mw_move(port, mw_position(old));
    if (old)
        mw_remove(old);
    if (old && !mw_child(old_input, "port"))
        mw_remove(old_input);
    uint32_t id = port->id;
    edit_commit(app, copy, "%s %s", chosen->from ? "link" : "unlink", name);
    select_element(app, id, NULL);
}

void links_add_port(designer *app, const mw_input *beside)
{
    const char *group = group_of(app, beside);
    offers all = {0};
    offer_ports(app, &all, group);
    add_offer(app, &all, (offer){0}, "(not linked yet)", "it is NULL until c or L links it");
    const offer *chosen = choose(&all, "New input port from");
    const char *name = chosen ? ask_new_name(app, selected_element(app), &mw_schema_input_port,
                                             chosen->port ? chosen->port->name : NULL)
                              : NULL;
    if (!name)
        return;
    mw_document *copy = edit_begin(app);
    mw_element *port = link_port(app, copy, group, chosen, name, NULL);
    uint32_t id = port->id;
    if (!chosen->from && !ask_essentials(app, copy, port)) {
        mw_document_release(copy);
        return;
    }
    edit_commit(app, copy, "add input port %s", name);
    select_element(app, id, NULL);
}

void links_by_name(designer *app)
{
    offers all = {0};
    outputs sources = possible_sources(app, selected_node(app));
    MW_EACH (from, &sources)
        add_offer(app, &all, (offer){.from = *from}, mw_output_link(&app->scratch, *from),
                  plural_text(app, (*from)->ports.count, "port"));
    const offer *chosen = choose(&all, "Link ports by name from");
    if (!chosen)
        return;
    const char *link = mw_output_link(&app->scratch, chosen->from);
    mw_document *copy = edit_begin(app);
    size_t linked = mw_edit_link_by_name(copy, app->current->plan, mw_document_find(copy, app->node), link);
    edit_commit(app, copy, "link by name from %s", link);
    if (linked)
        say(app, WG_GOOD, "Linked %s from %s.", plural_text(app, linked, "port"), link);
    else
        say(app, WG_WARNING, "No unlinked port here has a namesake in %s.", link);
}
