#include "engine/model/parameters/namesakes.h"

#include "engine/model/document/schema.h"

const mw_element *mw_differing_namesake(const mw_element *root, const mw_element *parameter)
{
    const mw_element *namesake = mw_child_named(root, parameter->tag, mw_name(parameter));
    if (!namesake)
        return NULL;
    MW_EACH_SCHEMA_PROP (prop, parameter->schema)
        if (prop->type != MW_PROP_NAME && strcmp(prop->key, "description") != 0 &&
            strcmp(mw_get(parameter, prop->key) ?: "", mw_get(namesake, prop->key) ?: "") != 0)
            return namesake;
    return NULL;
}
