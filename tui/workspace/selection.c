#include "tui/workspace/selection.h"

#include "tui/workspace/elements.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/shell_calls.h"

const mw_node *selected_node(const designer *app)
{
    return mw_plan_node_of(designer_plan(app), app->node);
}

bool has_node(designer *app)
{
    return selected_node(app) != NULL;
}

const mw_element *selected_element(const designer *app)
{
    const mw_node *node = selected_node(app);
    return node ? node->element : designer_document(app)->root;
}

const mw_output *selected_output(const designer *app)
{
    const mw_node *node = selected_node(app);
    return node && node->outputs.count ? node->outputs.items[MW_MIN(app->output, node->outputs.count - 1)] : NULL;
}

void select_output(designer *app, size_t output)
{
    app->output = output;
    notify_shell(app, (notice){.kind = NOTICE_OUTPUT_CHOSEN});
}

void select_tab(designer *app, mw_tab tab)
{
    bool is_new = tab != app->tab;
    app->tab = tab;
    if (is_new)
        notify_shell(app, (notice){.kind = NOTICE_NEW_TAB});
    select_output(app, app->output);
}

void select_node(designer *app, uint32_t id)
{
    if (app->is_reshaped)
        plan_await(app);
    notify_shell(app, (notice){.kind = NOTICE_NODE_CHOSEN});
    if (id == app->node)
        return;
    app->node = id;
    app->output = 0;
    bool has_groups = schema_lists_on(selected_element(app)->schema, MW_TAB_GROUPS);
    mw_tab tab = !has_node(app)                  ? MW_TAB_PROPERTIES
                 : app->tab == MW_TAB_PROPERTIES ? MW_TAB_PROPERTIES
                 : has_groups                    ? MW_TAB_GROUPS
                                                 : MW_TAB_PORTS;
    app->tab = MW_TAB_NONE;
    select_tab(app, tab);
}

void select_element(designer *app, uint32_t id, const char *key)
{
    if (!plan_await(app))
        return;
    const mw_element *element = mw_document_find(designer_document(app), id);
    const mw_element *top = element ? mw_element_top(element) : NULL;
    select_node(app, top && mw_kind_of(top) ? top->id : designer_document(app)->root->id);
    notify_shell(app, (notice){.kind = NOTICE_SHOW_ELEMENT, .element = id, .key = key});
}
