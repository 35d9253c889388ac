#include "engine/io/formats/database/verify/inspection.h"

#include "engine/io/formats/database/catalogue.h"

/* As with any problem inside a mapplet, it has that file's line, and leads the designer to the mapplet's node. */
static mw_place place_in_mapping(mw_arena *arena, const mw_node *node, const mw_element *element, const char *key)
{
    mw_place place = mw_place_of(arena, element, key);
    for (const mw_node *owner = node->owner; owner; owner = owner->owner) {
        place.file = place.file ?: owner->location;
        place.path = mw_printf(arena, "%s/%s", mw_name(owner->element), place.path);
        place.node = place.element = owner->element->id;
        place.property = NULL;
    }
    return place;
}

mw_diag *mw_db_finding(const mw_db_inspection *self, mw_level level, const char *code, const mw_port *port,
                       const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = mw_vprintf(self->arena, format, arguments);
    va_end(arguments);
    const mw_element *element = (port ? mw_own_element(self->node, port) : NULL) ?: self->node->element;
    mw_place place = place_in_mapping(self->diags->arena, self->node, element, key);
    if (level != MW_ERROR || !self->reshaper)
        return mw_diags_add(self->diags, level, code, place, "%s", message);
    mw_diag *diag = mw_diags_warning(self->diags, code, place, "%s", message);
    mw_diag_hint(self->diags, diag, "The pre-SQL of %s, which was not run, may change that.", self->reshaper->name);
    return diag;
}

bool mw_db_inspect_column(const mw_db_inspection *self, const mw_db_columns *columns, const mw_port *port,
                          const char *holder, size_t *index)
{
    mw_error error;
    if (mw_db_find_column(self->db, columns, port, holder, index, &error) == MW_OK)
        return true;
    mw_db_finding(self, MW_ERROR, "missing-column", port, NULL, "%s", error.text);
    return false;
}
