#include "tui/workspace/elements.h"

#include "engine/io/guess/port_type.h"
#include "tui/workspace/text.h"

bool schema_lists_on(const mw_schema *schema, mw_tab tab)
{
    for (size_t i = 0; mw_schema_child_at(schema, i); i++)
        if (mw_schema_child_at(schema, i)->tab == tab)
            return true;
    return false;
}

const mw_prop *schema_main_expression(const mw_schema *schema)
{
    MW_EACH_SCHEMA_PROP (prop, schema)
        if (prop->type == MW_PROP_EXPR && prop->home != MW_IN_ATTRIBUTE)
            return prop;
    return NULL;
}

const char *element_title(const mw_element *element)
{
    if (*mw_name(element))
        return mw_name(element);
    MW_EACH_PROP (prop, element)
        if (mw_given(element, prop->key))
            return mw_given(element, prop->key);
    return element->schema ? element->schema->label : element->tag;
}

const char *property_text(const mw_element *element, const mw_prop *prop)
{
    return mw_get(element, prop->key) ?: "";
}

bool is_guess_mark(const mw_prop *prop)
{
    return strcmp(prop->key, "guessed") == 0;
}

static bool has_own_column(const mw_prop *prop, bool with_type)
{
    static const char *const type_keys[] = {"type", "precision", "scale", "from", "pass"};
    for (size_t i = 0; !with_type && i < MW_COUNT(type_keys); i++)
        if (strcmp(prop->key, type_keys[i]) == 0)
            return true;
    return prop->type == MW_PROP_NAME;
}

const char *element_summary(designer *app, const mw_element *element, bool with_type)
{
    mw_buf text = {0};
    bool is_guess = mw_get_bool(element, "guessed") || mw_is_in_doubt(element);
    MW_EACH_PROP (prop, element) {
        const char *given = mw_given(element, prop->key);
        if (is_guess_mark(prop))
            mw_buf_add_text(&text, !is_guess ? "" : text.size ? ", guessed" : "guessed");
        else if (given && given != element_title(element) && !has_own_column(prop, with_type) &&
                 prop != schema_main_expression(element->schema))
            mw_buf_printf(&text, "%s%s: %s", text.size ? ", " : "", prop->key, property_text(element, prop));
    }
    return mw_buf_finish(&text, &app->scratch);
}

const mw_kind *router_kind(void)
{
    size_t index = 0;
    while (!mw_kind_at(index)->has_default_group)
        index++;
    return mw_kind_at(index);
}

bool node_takes_input(const mw_node *node)
{
    return node->kind->input_group_count || node->kind->takes_any_groups;
}

const mw_output *link_source(designer *app, const mw_element *input, const mw_node **from)
{
    const char *name = mw_given(input, "from");
    mw_error ignored;
    *from = name ? mw_plan_node(designer_plan(app), scratch_text(app, "%.*s", (int)strcspn(name, "."), name)) : NULL;
    return *from ? mw_plan_output(designer_plan(app), name, &ignored) : NULL;
}

const mw_element *main_link(const mw_node *node)
{
    const mw_element *table = NULL;
    MW_EACH_CHILD (element, node->element, "input") {
        const mw_input *input = mw_node_input(node, mw_given(element, "group"));
        if (mw_given(element, "from") && !(input && input->is_table))
            return element;
        if (mw_given(element, "from") && !table)
            table = element;
    }
    return table;
}
