#include "engine/model/plan/kind.h"

#include "engine/model/document/node_schemas.h"

_Static_assert(offsetof(mw_kind, schema) == 0, "a node's schema leads back to its kind");

const mw_kind *mw_kind_at(size_t index)
{
    return (const mw_kind *)mw_node_schema_at(index);
}

const mw_kind *mw_kind_named(const char *tag)
{
    const mw_kind *kind;
    for (size_t i = 0; (kind = mw_kind_at(i)); i++)
        if (strcmp(kind->schema.tag, tag) == 0)
            return kind;
    return NULL;
}

const mw_kind *mw_kind_of(const mw_element *element)
{
    return mw_is_node(element) ? (const mw_kind *)element->schema : NULL;
}

const char *mw_takes_rows_alone(const mw_node *node)
{
    (void)node;
    return NULL;
}
