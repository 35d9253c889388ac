/* What can be done on the diagram: adding, deleting, renaming and marking nodes, and changing the view. */
#include "engine/model/edit/edit.h"
#include "tui/adding/add_node.h"
#include "tui/adding/second_source.h"
#include "tui/diagram/pictures.h"
#include "tui/diagram/state.h"
#include "tui/editor/property.h"
#include "tui/sources/settings.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/node_marks.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"

/* The group under the cursor, or the node. NULL, after saying why, for DEFAULT. */
static const mw_element *cursor_element(designer *app)
{
    const mw_output *output = selected_output(app);
    if (!diagram_of(app)->on_group || !output)
        return selected_element(app);
    if (!output->element)
        say(app, WG_WARNING, "%s comes with the node, and cannot be changed.", output->name);
    return output->element;
}

static void delete_marked(designer *app, const mw_elements *marked)
{
    const char *what = marked->count == 1 ? mw_name(marked->items[0]) : plural_text(app, marked->count, "node");
    mw_document *copy = edit_begin(app);
    MW_EACH (element, marked)
        mw_edit_delete(copy, app->current->plan, mw_document_find(copy, (*element)->id));
    unmark_nodes(app);
    edit_commit(app, copy, "delete %s", what);
    say(app, WG_PLAIN, "Deleted %s. u undoes it.", what);
}

static void delete_node(designer *app)
{
    mw_elements marked = marked_nodes(app);
    if (marked.count) {
        delete_marked(app, &marked);
        return;
    }
    const mw_element *element = cursor_element(app);
    if (!element)
        return;
    const mw_node *node = selected_node(app), *before = NULL;
    if (element == node->element && main_link(node))
        link_source(app, main_link(node), &before);
    mw_document *copy = edit_begin(app);
    mw_edit_delete(copy, app->current->plan, mw_document_find(copy, element->id));
    if (before)
        select_node(app, before->element->id);
    edit_commit(app, copy, "delete %s", mw_name(element));
    say(app, WG_PLAIN, "Deleted %s. u undoes it.", mw_name(element));
}

static void rename_node(designer *app)
{
    const mw_element *element = app->focus == PANE_DIAGRAM ? cursor_element(app) : selected_element(app);
    mw_document *copy = element ? edit_begin(app) : NULL;
    if (copy)
        edit_property(app, copy, mw_document_find(copy, element->id), mw_schema_prop(element->schema, "name"));
}

static void open_node(designer *app)
{
    if (diagram_of(app)->on_group)
        select_tab(app, MW_TAB_GROUPS);
    app->focus = PANE_TABS;
}

static void mark_node(designer *app)
{
    node_set_marked(app, app->node, !node_is_marked(app, app->node));
}

static void invert_marks(designer *app)
{
    MW_EACH (node, &designer_plan(app)->nodes)
        if (!(*node)->owner)
            node_set_marked(app, (*node)->element->id, !node_is_marked(app, (*node)->element->id));
}

static void switch_view(designer *app)
{
    bool was_overview = shows_overview(app);
    diagram_of(app)->base.wants_screen = !was_overview;
    diagram_of(app)->zooms_flow = was_overview;
}

const wg_action diagram_actions[] = {
    {.name = "open",
     .keys = {WG_ENTER},
     .help = "Go to the node's tabs",
     .enabled = has_node,
     .flags = ONLY_LOOKS,
     .run = open_node},
    {.name = "add-node",
     .keys = {'a', WG_INSERT},
     .footer = "Add",
     .help = "Add a source, or a target or transformation after the selection",
     .run = add_node},
    {.name = "connect",
     .keys = {'c'},
     .footer = "Connect",
     .help = "Connect or disconnect the node",
     .enabled = has_node,
     .run = connect_node},
    {.name = "delete-node",
     .keys = {'d', WG_DELETE},
     .footer = "Delete",
     .help = "Delete the marked nodes, or else the node or group",
     .enabled = has_node,
     .run = delete_node},
    {.name = "rename-node",
     .keys = {'r', WG_F(2)},
     .footer = "Rename",
     .help = "Rename it, here and wherever it is used",
     .enabled = has_node,
     .run = rename_node},
    {.name = "overview",
     .keys = {'o'},
     .help = "Show the whole mapping with a line for each node, or the flow again",
     .flags = NEEDS_NO_PLAN,
     .run = switch_view},
    {.name = "mark-node",
     .keys = {' '},
     .help = "Mark or unmark the node",
     .enabled = has_node,
     .flags = ONLY_LOOKS,
     .run = mark_node},
    {.name = "invert-node-marks",
     .keys = {'*'},
     .help = "Invert the marks",
     .enabled = has_node,
     .flags = ONLY_LOOKS,
     .run = invert_marks},
    {0},
};
