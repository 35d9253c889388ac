#include "engine/convert/powercenter/state/settings.h"

/* A source, a target and a transformation may share a name. */
static bool has_type_of(const mw_pc_item *item, const mw_pc_node *node)
{
    const char *type = mw_pc_get(item, "TRANSFORMATIONTYPE");
    return !*type || mw_pc_is(node->instance, "TRANSFORMATION_TYPE", type);
}

mw_pc_items mw_pc_setting_layers(const mw_pc_conversion *c, const mw_pc_node *node)
{
    mw_pc_items layers = {0};
    const mw_pc_item *const sessions[] = {c->task_instance, c->session};
    for (size_t i = 0; i < MW_COUNT(sessions); i++) {
        mw_pointers named = mw_pc_children_with(sessions[i], "", "SINSTANCENAME", node->session_name);
        MW_EACH (item, &named)
            if (has_type_of(*item, node)) {
                if (mw_pc_child(*item, "PARTITION"))
                    MW_PUSH(c->arena, &layers, mw_pc_child(*item, "PARTITION"));
                MW_PUSH(c->arena, &layers, *item);
            }
    }
    MW_PUSH(c->arena, &layers, node->instance);
    MW_PUSH(c->arena, &layers, node->definition);
    return layers;
}

const char *mw_pc_setting(const mw_pc_conversion *c, const mw_pc_node *node, const char *name)
{
    mw_arena_mark mark = mw_arena_here(c->arena);
    mw_pc_items layers = mw_pc_setting_layers(c, node);
    const char *value = NULL;
    MW_EACH (layer, &layers)
        value = value ?: mw_pc_own_setting(*layer, name);
    mw_arena_rewind(c->arena, mark);
    return value;
}

bool mw_pc_setting_is(const mw_pc_conversion *c, const mw_pc_node *node, const char *name, const char *value)
{
    return mw_name_equal(mw_pc_setting(c, node, name) ?: "", value);
}

const char *mw_pc_session_setting(const mw_pc_conversion *c, const char *name)
{
    const mw_pc_item *reference = mw_pc_child(c->session, "CONFIGREFERENCE");
    const mw_pc_item *const layers[] = {
        c->task_instance, mw_pc_child(c->task_instance, "CONFIGREFERENCE"), c->session, reference,
        reference ? mw_pc_find_object(c->files, reference, "CONFIG", mw_pc_get(reference, "REFOBJECTNAME"), NULL)
                  : NULL};
    const char *value = NULL;
    for (size_t i = 0; i < MW_COUNT(layers); i++)
        value = value ?: mw_pc_own_setting(layers[i], name);
    return value;
}

bool mw_pc_session_uses(const mw_pc_conversion *c, const mw_pc_node *node, const char *word)
{
    mw_pc_items layers = mw_pc_setting_layers(c, node);
    MW_EACH (layer, &layers)
        if (*mw_pc_get(*layer, "SUBTYPE"))
            return strcasestr(mw_pc_get(*layer, "SUBTYPE"), word) != NULL;
    return false;
}

const mw_pc_item *mw_pc_flat_file(const mw_pc_conversion *c, const mw_pc_node *node)
{
    mw_pc_items layers = mw_pc_setting_layers(c, node);
    MW_EACH (layer, &layers)
        if (mw_pc_child(*layer, "FLATFILE"))
            return mw_pc_child(*layer, "FLATFILE");
    return NULL;
}
