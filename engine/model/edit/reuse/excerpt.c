#include "engine/model/edit/reuse/excerpt.h"

#include "engine/model/edit/parts.h"

const char *mw_computing_setting_at(size_t index)
{
    static const char *const keys[] = {"arithmetic", "too-long", "convert", "date-format", "aggregate-nulls"};
    return index < MW_COUNT(keys) ? keys[index] : NULL;
}

mw_document *mw_excerpt_new(const mw_document *original, const char *path)
{
    mw_document *excerpt = mw_document_new(NULL);
    excerpt->path = mw_strdup(&excerpt->arena, path);
    const char *key;
    for (size_t i = 0; (key = mw_computing_setting_at(i)); i++)
        mw_set(excerpt, excerpt->root, key, mw_given(original->root, key));
    return excerpt;
}

void mw_excerpt_add_parameters(mw_document *excerpt, const mw_document *original)
{
    mw_arena scratch = {0};
    mw_setting_list settings = mw_settings_below(&scratch, excerpt->root);
    MW_EACH (setting, &settings) {
        if (!strchr(setting->value, '$'))
            continue;
        MW_EACH_CHILD (parameter, original->root, mw_schema_parameter.tag)
            if (mw_mentions_parameter(&scratch, setting, mw_name(parameter)) &&
                !mw_child_named(excerpt->root, parameter->tag, mw_name(parameter)))
                mw_place_parameter(mw_add_copy(excerpt, excerpt->root, parameter));
    }
    mw_arena_free(&scratch);
}

mw_element *mw_add_typed_port(mw_document *document, mw_element *parent, const mw_port *port)
{
    mw_element *element = mw_add_child(document, parent, "port");
    mw_set(document, element, "name", port->name);
    mw_spell_out_type(document, element, port);
    return element;
}
