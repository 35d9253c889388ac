#include "engine/convert/powercenter/nodes/xml_source.h"

#include "engine/convert/powercenter/nodes/placeholder.h"
#include "engine/convert/powercenter/nodes/sources.h"
#include "engine/convert/powercenter/parts/file_paths.h"
#include "engine/convert/powercenter/state/elements.h"
#include "engine/convert/powercenter/state/outlets.h"

#include <strings.h>

/* The one group whose fields are read, or NULL when there are several or PowerCenter's generated keys are read. */
static const char *only_group(const mw_pc_node *qualifier)
{
    const char *group = NULL;
    MW_EACH (port, &qualifier->ports) {
        const mw_pc_port *field = (*port)->from;
        if (!(*port)->is_read)
            continue;
        if (!field || strncmp(field->original, "XPK_", strlen("XPK_")) == 0 ||
            strncmp(field->original, "FK_", strlen("FK_")) == 0 || (group && !mw_pc_is(field->item, "GROUP", group)))
            return NULL;
        group = mw_pc_get(field->item, "GROUP");
    }
    return group && *group ? group : NULL;
}

void mw_pc_write_xml_source(mw_pc_conversion *c, mw_pc_node *qualifier)
{
    mw_pc_node *source = mw_pc_source_of(c, qualifier);
    const char *group = source ? only_group(qualifier) : NULL;
    if (!group) {
        mw_pc_write_placeholder(c, qualifier, "an XML source with several groups or generated keys");
        return;
    }
    mw_element *element = mw_pc_start_source(c, qualifier, source);
    mw_pc_outlet *outlet = mw_pc_new_outlet(c, mw_name(element));
    const char *row = strncasecmp(group, "X_", strlen("X_")) == 0 ? group + strlen("X_") : group;
    mw_pc_set(c, element, "format", "xml");
    mw_pc_set_source_file(c, source, element);
    mw_pc_set(c, element, "row-path", mw_printf(c->arena, "/*/%s", row));
    MW_EACH (port, &qualifier->ports)
        if ((*port)->is_read) {
            mw_element *column = mw_pc_add_column(c, element, *port, (*port)->name, (*port)->datatype);
            if (strcmp((*port)->from->original, (*port)->name) != 0)
                mw_pc_set(c, column, "path", (*port)->from->original);
            mw_pc_add_to_outlet(c, outlet, *port);
        }
    mw_pc_note(c, MW_WARNING, source,
               "rows are taken to be the root's <%s> elements, and ports their children; check row-path and each path",
               row);
}
