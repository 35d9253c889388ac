#include "tui/editor/proposal.h"

#include "tui/workspace/elements.h"
#include "tui/workspace/shell_calls.h"
#include "tui/workspace/text.h"

static const char *name_upstream(const mw_port *port)
{
    return port->from ? port->from->name : port->name;
}

/* The first port that both inputs brought under one name is most often the key. */
static const char *join_condition(designer *app, const mw_node *node)
{
    if (!node || node->inputs.count != 2 || node->kind->takes_any_groups)
        return NULL;
    const mw_input *held = node->inputs.items[0], *streamed = node->inputs.items[1];
    if (streamed->is_table) {
        held = node->inputs.items[1];
        streamed = node->inputs.items[0];
    }
    MW_EACH (key, &held->ports)
        MW_EACH (other, &streamed->ports)
            if (mw_name_equal(name_upstream(*key), name_upstream(*other)))
                return scratch_text(app, "%s = %s", (*key)->name, (*other)->name);
    return NULL;
}

/* Beside the node before it, and named after its port. */
static const char *place_in_document(designer *app, const mw_element *element)
{
    const char *folder = "/rows/row", *port = mw_given(element, "port");
    MW_EACH_CHILD (other, element->parent, element->tag) {
        const char *path = mw_given(other, "xpath"), *slash = path ? strrchr(path, '/') : NULL;
        if (slash && strcmp(slash, "/text()") == 0)
            slash = memrchr(path, '/', (size_t)(slash - path));
        if (slash && slash > path)
            folder = scratch_text(app, "%.*s", (int)(slash - path), path);
    }
    return port ? scratch_text(app, "%s/%s", folder, port) : NULL;
}

const char *proposal_for(designer *app, const mw_element *element, const mw_prop *prop)
{
    if (mw_given(element, prop->key))
        return NULL;
    if (prop->type == MW_PROP_PORT) {
        const mw_port *port = app->shell->port_under_cursor(app).input_port;
        return port ? port->name : NULL;
    }
    if (strcmp(prop->key, "xpath") == 0)
        return place_in_document(app, element);
    bool is_condition = mw_kind_of(element) && prop == schema_main_expression(element->schema);
    return is_condition ? join_condition(app, mw_plan_node_of(designer_plan(app), element->id)) : NULL;
}
