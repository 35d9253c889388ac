#include "engine/convert/powercenter/nodes/generated_ports.h"

#include "engine/convert/powercenter/state/elements.h"
#include "engine/convert/powercenter/state/nodes.h"
#include "engine/convert/powercenter/state/outlets.h"
#include "engine/convert/powercenter/state/settings.h"

static bool is_inside(const mw_pc_item *field, const char *name)
{
    for (; field && strcmp(field->tag, "SOURCEFIELD") == 0; field = field->parent)
        if (mw_pc_is(field, "NAME", name))
            return true;
    return false;
}

static const mw_pc_item *find_field(const mw_pc_item *parent, const char *name)
{
    MW_PC_EACH (field, parent, "SOURCEFIELD") {
        const mw_pc_item *found = mw_pc_is(field, "NAME", name) ? field : find_field(field, name);
        if (found)
            return found;
    }
    return NULL;
}

/* A column ID points to the repeated field, or to a group around it. */
static mw_element *repeat_counted_by(const mw_pc_port *counter)
{
    const mw_pc_node *node = counter->node;
    MW_EACH (each, &node->ports) {
        const mw_pc_port *port = *each;
        mw_element *repeat = mw_child_named(node->element, "repeat", port->name);
        const mw_pc_item *field = port->from && port->from->node->role == MW_PC_SOURCE
                                      ? port->from->item
                                      : find_field(node->definition, mw_pc_get(port->item, "REF_SOURCE_FIELD"));
        const char *counted = mw_pc_get(counter->item, "REF_SOURCE_FIELD");
        if (repeat && (mw_pc_is(port->item, "REF_SOURCE_FIELD", counted) || is_inside(field, counted)))
            return repeat;
    }
    return mw_child(node->element, "repeat");
}

static void set_key(mw_pc_conversion *c, const mw_pc_node *node, const mw_pc_port *key)
{
    bool restarts = mw_pc_setting_is(c, node, "Restart", "YES");
    const char *next = mw_pc_get(key->item, "SEQUENCE_GENERATOR_VALUE");
    mw_pc_set(c, node->element, "key-start", restarts || !*next ? NULL : next);
    mw_pc_set_flag(c, node->element, "reset", restarts || mw_pc_setting_is(c, node, "Reset", "YES"));
}

void mw_pc_add_generated_ports(mw_pc_conversion *c, mw_pc_node *node, mw_pc_outlet *outlet)
{
    MW_EACH (each, &node->ports) {
        mw_pc_port *port = *each;
        bool is_key = mw_pc_has_flag(port, "KEY");
        mw_element *holder = !mw_pc_has_flag(port, "GENERATED") || !port->is_read ? NULL
                             : is_key                                             ? node->element
                                                                                  : repeat_counted_by(port);
        if (!holder)
            continue;
        const char *key = is_key ? "key" : "index", *given = mw_given(holder, key);
        port->written_type = (mw_datatype){.type = MW_INTEGER};
        if (given) {
            port->stands_for = mw_pc_find_port(node, given);
            continue;
        }
        mw_pc_set(c, holder, key, port->name);
        mw_pc_offer(c, outlet, port);
        if (is_key)
            set_key(c, node, port);
    }
}
