#include "tui/editor/links.h"

#include "engine/model/edit/edit.h"
#include "engine/model/edit/graph/second_input.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

/* What one line of a menu would do. */
typedef struct offer {
    const mw_output *from;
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

bool *links_reach(designer *app, const mw_node *start, bool upstream)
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

output_list links_possible_sources(designer *app, const mw_node *to)
{
    output_list found = {0};
    const bool *below = links_reach(app, to, false);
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
    output_list sources = links_possible_sources(app, node);
    for (int is_read = 0; is_read < 2; is_read++)
        MW_EACH (from, &sources)
            if (((*from)->readers.count > 0) == is_read)
                offer_connection(app, all, *from, node, fed);
    const bool *above = links_reach(app, node, true);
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

void links_connect(designer *app)
{
    offers all = {0};
    offer_connections(app, &all, false);
    bool is_all_fed = !all.list.count;
    if (is_all_fed) /* so that a hasty Enter disconnects nothing */
        add_offer(app, &all, (offer){0}, "(leave it as it is)", NULL);
    offer_disconnections(app, &all);
    offer_connections(app, &all, true);
    if (is_all_fed && all.list.count == 1) {
        say(app, WG_WARNING, "No node could take the rows of %s, or feed it. a on the diagram adds one.",
            selected_node(app)->name);
        return;
    }
    const offer *chosen = choose(&all, scratch_text(app, "Connect or disconnect %s", selected_node(app)->name));
    if (!chosen || !chosen->to)
        return;
    mw_document *copy = edit_begin(app);
    if (chosen->input) {
        mw_edit_disconnect(copy, app->current->plan, mw_document_find(copy, chosen->input->id));
        edit_commit(app, copy, "disconnect %s from %s", mw_given(chosen->input, "from"), chosen->to->name);
        return;
    }
    const char *renamed = NULL;
    mw_error error;
    if (mw_edit_connect_beside(copy, chosen->from, chosen->to, chosen->group, &renamed, &error) != MW_OK) {
        edit_refuse(app, copy, &error);
        return;
    }
    renamed = mw_strdup(&app->scratch, renamed);
    edit_commit(app, copy, "connect %s to %s", mw_output_link(&app->scratch, chosen->from), chosen->to->name);
    if (*renamed)
        say(app, WG_PLAIN, "Connected. Ports whose names were taken came in as %s.", renamed);
}
