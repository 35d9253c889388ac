/* The dialogs that link single ports. */
#include "engine/model/edit/edit.h"
#include "tui/editor/links.h"
#include "tui/editor/property.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

/* What one line of a menu would do. */
typedef struct offer {
    mw_port_link link;
    const mw_input *to;
    link_choice choice;
} offer;

typedef struct offers {
    MW_VEC(offer) list;
    MW_VEC(wg_choice) choices;
    size_t cursor;
} offers;

static void add_offer(designer *app, offers *all, offer one, const char *label, const char *detail)
{
    MW_PUSH(&app->scratch, &all->list, one);
    MW_PUSH(&app->scratch, &all->choices, {.label = label, .detail = detail});
}

static const offer *choose(const offers *all, const char *title, const char *help)
{
    wg_menu menu = {.title = title,
                    .help = help,
                    .choices = all->choices.items,
                    .count = all->choices.count,
                    .cursor = all->cursor};
    return wg_choose(&menu) ? &all->list.items[menu.cursor] : NULL;
}

static bool reads(const mw_input *input, const mw_output *output)
{
    MW_EACH (link, &input->links)
        if (*link == output)
            return true;
    return false;
}

output_list links_sources(designer *app, const mw_input *input)
{
    output_list possible = links_possible_sources(app, input->node), found = {0};
    for (int has_rows = 1; has_rows >= 0; has_rows--)
        MW_EACH (from, &possible)
            if (reads(input, *from) && ((*from)->stream != NULL) == has_rows)
                MW_PUSH(&app->scratch, &found, *from);
    for (size_t i = possible.count; i--;)
        if (!reads(input, possible.items[i]) && mw_can_link(possible.items[i], input))
            MW_PUSH(&app->scratch, &found, possible.items[i]);
    return found;
}

/* The cursor starts on the port's present link, or else on the first of nearly this name. Both may be NULL. */
static void offer_ports(designer *app, offers *all, const mw_input *input, const mw_port *present, const char *name)
{
    output_list sources = links_sources(app, input);
    const char *present_link = present && present->from ? mw_given(present->input, "from") : NULL;
    bool is_placed = present_link || !name;
    MW_EACH (from, &sources) {
        const char *link = mw_output_link(&app->scratch, *from);
        mw_name_likeness likeness;
        const mw_port *namesake = is_placed ? NULL : mw_namesake_of_column(&(*from)->ports, name, NULL, &likeness);
        MW_EACH (port, &(*from)->ports) {
            bool is_present =
                present_link && mw_name_equal(present_link, link) && mw_name_equal(present->from->name, (*port)->name);
            if (is_present || (namesake && *port == namesake)) {
                all->cursor = all->list.count;
                is_placed = true;
            }
            add_offer(
                app, all,
                (offer){.link = {.from = *from, .port = *port}, .choice = is_present ? LINK_UNCHANGED : LINK_CHOSEN},
                scratch_text(app, "%s.%s", link, (*port)->name),
                scratch_text(app, "%s%s", mw_datatype_describe(&app->scratch, (*port)->datatype),
                             is_present ? ", linked now" : ""));
        }
    }
}

link_choice links_choose_feed(designer *app, const mw_input *input, const mw_port *present, bool offers_settings,
                              mw_port_link *link)
{
    offers all = {0};
    if (present && present->input && mw_given(present->input, "from")) {
        add_offer(app, &all, (offer){.choice = LINK_UNCHANGED}, "(leave it as it is)", NULL);
        add_offer(app, &all, (offer){.choice = LINK_CHOSEN}, "(unlink)", "it stays, with nothing to feed it");
    }
    if (present && present->input && offers_settings)
        add_offer(app, &all, (offer){.choice = LINK_SETTINGS}, "(settings of the link)", "a default, or a conversion");
    offer_ports(app, &all, input, present, link->name);
    const offer *chosen = choose(&all, scratch_text(app, "Link %s from", link->name), NULL);
    if (!chosen)
        return LINK_UNCHANGED;
    link->from = chosen->link.from;
    link->port = chosen->link.port;
    return chosen->choice;
}

/* Returns the port's element or, for a target, the column's. NULL after releasing the copy and saying why. */
static mw_element *make_link(designer *app, mw_document *copy, const mw_input *to, mw_port_link link)
{
    mw_element *node = mw_document_find(copy, to->node->element->id);
    mw_error error;
    if (mw_edit_link_ports(copy, app->current->plan, node, to->name, &(mw_port_links){.items = &link, .count = 1},
                           &error) != MW_OK) {
        edit_refuse(app, copy, &error);
        return NULL;
    }
    MW_EACH_CHILD (input, node, "input")
        if (to->node->kind->role != MW_TARGET && mw_node_input(to->node, mw_given(input, "group")) == to &&
            mw_child_named(input, "port", link.name))
            return mw_child_named(input, "port", link.name);
    return mw_child_named(node, "port", link.name);
}

void links_connect_input_port(designer *app, const mw_input *input, const mw_port *port)
{
    mw_port_link link = {.name = port->name};
    if (links_choose_feed(app, input, port, false, &link) != LINK_CHOSEN)
        return;
    mw_document *copy = edit_begin(app);
    const mw_element *element = make_link(app, copy, input, link);
    if (!element)
        return;
    uint32_t id = element->id;
    edit_commit(app, copy, "%s %s", link.from ? "link" : "unlink", link.name);
    select_element(app, id, NULL);
}

static const char *inlet_text(designer *app, const mw_input *input)
{
    return input->name ? scratch_text(app, "%s (%s)", input->node->name, input->name) : input->node->name;
}

static bool has_port_named(const mw_node *node, const mw_input *input, const char *name)
{
    if (node->kind->role == MW_TARGET)
        return mw_ports_find(&node->outputs.items[0]->ports, name) != NULL;
    MW_EACH (other, &node->inputs)
        if ((*other == input || !node->kind->takes_any_groups) && mw_ports_find(&(*other)->ports, name))
            return true;
    return mw_ports_find(&node->own_ports, name) != NULL;
}

/* In the order that they are offered: what nothing feeds, a new port, and last what would lose its link. */
typedef enum vacancy { UNFED, NEW_PORT, FED, VACANCY_COUNT } vacancy;

static void offer_places(designer *app, offers *all, const mw_input *to, mw_port_link link, vacancy wanted)
{
    const mw_node *node = to->node;
    bool is_target = node->kind->role == MW_TARGET;
    if (wanted == NEW_PORT && !has_port_named(node, to, link.name))
        add_offer(app, all, (offer){link, to, LINK_CHOSEN}, inlet_text(app, to),
                  is_target ? "as a new column" : "as a new port");
    if (wanted == NEW_PORT)
        return;
    MW_EACH (place, is_target ? &node->outputs.items[0]->ports : &to->ports) {
        const mw_port *entry = (*place)->input ? *place : (*place)->from, *feed = entry ? entry->from : NULL;
        link.name = (*place)->name;
        if ((feed ? FED : UNFED) == wanted && feed != link.port)
            add_offer(app, all, (offer){link, to, LINK_CHOSEN},
                      scratch_text(app, "%s.%s", inlet_text(app, to), link.name),
                      feed ? scratch_text(app, "would replace %s.%s", mw_given(entry->input, "from"), feed->name)
                           : "nothing feeds it");
    }
}

static const mw_output *output_with(designer *app, const mw_port *port)
{
    MW_EACH (output, &selected_node(app)->outputs)
        if (mw_ports_find(&(*output)->ports, port->name) == port)
            return *output;
    return NULL;
}

void links_connect_output_port(designer *app, const mw_port *port)
{
    const mw_output *from = output_with(app, port);
    if (!from) {
        say(app, WG_WARNING, "%s is no output of %s, so it cannot be linked.", port->name, selected_node(app)->name);
        return;
    }
    offers all = {0};
    const bool *above = links_reach(app, from->node, true);
    for (vacancy wanted = UNFED; wanted < VACANCY_COUNT; wanted++) {
        if (wanted == FED && !all.list.count) /* so that a hasty Enter replaces nothing */
            add_offer(app, &all, (offer){.choice = LINK_UNCHANGED}, "(leave it as it is)", NULL);
        MW_EACH (node, &designer_plan(app)->nodes)
            MW_EACH (to, &(*node)->inputs)
                if (!above[(*node)->index] && !(*node)->owner && mw_can_link(from, *to))
                    offer_places(app, &all, *to, (mw_port_link){.name = port->name, .from = from, .port = port},
                                 wanted);
    }
    const offer *chosen = choose(&all, scratch_text(app, "Link %s to", port->name),
                                 "These have the same rows. C carries a port further.");
    if (!chosen || chosen->choice != LINK_CHOSEN)
        return;
    mw_document *copy = edit_begin(app);
    const char *what = scratch_text(app, "%s to %s.%s", port->name, chosen->to->node->name, chosen->link.name);
    if (make_link(app, copy, chosen->to, chosen->link) && edit_commit(app, copy, "link %s", what))
        say(app, WG_GOOD, "Linked %s.", what);
}

void links_add_port(designer *app, const mw_input *beside)
{
    const mw_node *node = selected_node(app);
    const mw_input *input = beside ?: node->inputs.count ? node->inputs.items[0] : NULL;
    if (!input) {
        links_connect(app);
        return;
    }
    offers all = {0};
    offer_ports(app, &all, input, NULL, NULL);
    add_offer(app, &all, (offer){0}, "(not linked yet)", "it is NULL until c or L links it");
    const offer *chosen = choose(&all, node->kind->role == MW_TARGET ? "New column from" : "New input port from", NULL);
    if (!chosen)
        return;
    mw_port_link link = chosen->link;
    if (!(link.name = ask_new_name(app, node->element, &mw_schema_input_port, link.port ? link.port->name : NULL)))
        return;
    if (has_port_named(node, input, link.name) &&
        (node->kind->role == MW_TARGET || mw_ports_find(&input->ports, link.name))) {
        say(app, WG_WARNING, "%s has a port named \"%s\" already. c on it changes its link.", node->name, link.name);
        return;
    }
    mw_document *copy = edit_begin(app);
    mw_element *port = make_link(app, copy, input, link);
    if (!port)
        return;
    uint32_t id = port->id;
    if (!link.from && !ask_essentials(app, copy, port)) {
        mw_document_release(copy);
        return;
    }
    edit_commit(app, copy, "add input port %s", link.name);
    select_element(app, id, NULL);
}
