#include "engine/model/edit/ports/passing.h"

#include "engine/model/edit/parts.h"

static bool is_key(mw_arena *arena, const mw_element *node, const char *name)
{
    mw_strings names = mw_get_names(arena, node, "group-by");
    MW_EACH (each, &names)
        if (mw_name_equal(*each, name))
            return true;
    return false;
}

bool mw_edit_pass_beside_keys(mw_document *document, mw_element *node, const char *name, bool passes)
{
    if (!mw_schema_prop(node->schema, "also-passes") || !mw_prop_applies(node, "also-passes") ||
        is_key(&document->arena, node, name))
        return false;
    mw_strings names = mw_get_names(&document->arena, node, "also-passes");
    mw_buf list = {0};
    MW_EACH (each, &names)
        if (!mw_name_equal(*each, name))
            mw_buf_printf(&list, "%s%s", list.size ? " " : "", *each);
    if (passes)
        mw_buf_printf(&list, "%s%s", list.size ? " " : "", name);
    mw_set(document, node, "also-passes", list.size ? mw_buf_text(&list) : NULL);
    mw_buf_free(&list);
    return true;
}

void mw_edit_pass_port(mw_document *document, const mw_plan *plan, const mw_port *port, bool passes)
{
    mw_element *input = mw_document_find(document, port->input->id);
    if (mw_edit_pass_beside_keys(document, input->parent, port->name, passes) && !(passes && port->element))
        return;
    if (!port->element && !mw_child_named(input, "port", port->name)) {
        mw_edit_list_ports(document, plan, input);
        mw_set(document, input, "rest", "true"); /* so that a new upstream port still flows on */
    }
    mw_element *listed =
        port->element ? mw_document_find(document, port->element->id) : mw_child_named(input, "port", port->name);
    if (listed)
        mw_set(document, listed, "pass", passes ? "true" : "false");
}
