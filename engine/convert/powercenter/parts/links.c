#include "engine/convert/powercenter/parts/links.h"

#include "engine/convert/powercenter/parts/expressions.h"
#include "engine/convert/powercenter/state/elements.h"
#include "engine/convert/powercenter/state/outlets.h"

/* What reaches one input port. */
typedef struct arrival {
    mw_pc_port *port;
    mw_pc_port *from; /* NULL when it is not linked */
    const char *if_null;
    bool is_typed;
    bool is_plain; /* a whole link would bring it as it is wanted */

} arrival;

static bool is_column(const mw_pc_port *port)
{
    return mw_element_is(port->node->element, "target");
}

static bool passes(const mw_pc_port *port)
{
    return port->is_output || port->node->role == MW_PC_TARGET;
}

static arrival arrival_of(mw_pc_conversion *c, mw_pc_port *port)
{
    arrival made = {.port = port, .from = port->from};
    if (made.from && made.from->stands_for)
        made.from = made.from->stands_for;
    made.if_null = (made.from ? made.from->if_null : NULL) ?: port->is_input ? mw_pc_default(c, port) : NULL;
    /* A target's columns do their own converting. */
    made.is_typed =
        !made.from || made.if_null || (!is_column(port) && mw_pc_converts(c, made.from->written_type, port->datatype));
    made.is_plain = !made.is_typed && passes(port) && strcmp(made.from->name, port->name) == 0 &&
                    (is_column(port) || !*mw_pc_get(port->item, "DESCRIPTION") ||
                     mw_pc_is(made.from->item, "DESCRIPTION", mw_pc_get(port->item, "DESCRIPTION")));
    port->written_type = made.is_typed ? port->datatype : made.from->written_type;
    return made;
}

/* In a cycle, a port's node is not written yet. The link names that node anyway, and the checker reports the cycle. */
static const char *link_of(const arrival *one)
{
    return !one->from ? NULL : one->from->outlet ? one->from->outlet->link : one->from->node->name;
}

/* Whether each port of the outlet is read, and a port that needs no line of its own is read only once. */
static bool takes_each_port(const mw_pointers *arrivals, const mw_pc_outlet *outlet)
{
    MW_EACH (offered, &outlet->ports)
        (*offered)->uses = (*offered)->plain_uses = 0;
    MW_EACH (each, arrivals) {
        const arrival *one = *each;
        one->from->uses++;
        one->from->plain_uses += one->is_plain;
    }
    MW_EACH (offered, &outlet->ports)
        if (!(*offered)->uses || ((*offered)->plain_uses && (*offered)->uses > 1))
            return false;
    return true;
}

/* Whether those of one link's arrivals that need no line of their own can come as the rest of the link. */
static bool can_bring_rest(const mw_pointers *arrivals)
{
    const arrival *first = arrivals->items[0];
    const mw_pc_outlet *outlet = first->from ? first->from->outlet : NULL;
    if (!outlet)
        return false;
    bool is_all_plain = true;
    MW_EACH (each, arrivals)
        is_all_plain &= ((const arrival *)*each)->is_plain;
    if (is_all_plain && is_column(first->port) && arrivals->count == first->port->node->ports.count)
        return true; /* a target ignores what it has no column for */
    return arrivals->count >= outlet->ports.count && takes_each_port(arrivals, outlet);
}

static void list_port(mw_pc_conversion *c, mw_element *input, const arrival *one)
{
    const mw_pc_port *port = one->port;
    mw_element *element = mw_pc_add(c, input, "port", port->name);
    if (one->from && strcmp(one->from->name, port->name) != 0)
        mw_pc_set(c, element, "from", one->from->name);
    if (one->is_typed)
        mw_pc_set_datatype(c, element, port->datatype);
    mw_pc_set(c, element, "default", one->if_null);
    mw_pc_set_flag(c, element, "pass", passes(port));
    if (!is_column(port) && !one->is_plain)
        mw_pc_describe(c, element, port->item);
}

static void add_input(mw_pc_conversion *c, mw_element *element, const mw_pointers *arrivals, const char *group)
{
    mw_element *input = mw_pc_add(c, element, "input", NULL);
    bool brings_rest = can_bring_rest(arrivals), has_rest = false;
    mw_pc_set(c, input, "group", group);
    mw_pc_set(c, input, "from", link_of(arrivals->items[0]));
    MW_EACH (each, arrivals) {
        const arrival *one = *each;
        if (brings_rest && one->is_plain)
            has_rest = true;
        else
            list_port(c, input, one);
    }
    mw_pc_set_flag(c, input, "rest", has_rest && input->children.count);
}

void mw_pc_add_inputs(mw_pc_conversion *c, mw_element *element, const mw_pc_ports *ports, const char *group,
                      mw_pc_outlet *outlet)
{
    mw_multimap by_link = {0};
    MW_EACH (port, ports) {
        if (!(*port)->from && is_column(*port))
            continue;
        arrival *one = MW_NEW(c->arena, arrival);
        *one = arrival_of(c, *port);
        mw_multimap_add(c->arena, &by_link, link_of(one) ?: "", one);
    }
    MW_EACH (arrivals, &by_link.lists)
        add_input(c, element, arrivals, group);
    MW_EACH (port, ports)
        if (outlet && (*port)->is_output)
            mw_pc_add_to_outlet(c, outlet, *port);
}

static bool travels_as_double(const mw_pc_conversion *c, mw_type type)
{
    return type == MW_DOUBLE || (type == MW_DECIMAL && !c->is_exact);
}

bool mw_pc_converts(const mw_pc_conversion *c, mw_datatype from, mw_datatype to)
{
    if (travels_as_double(c, from.type) && travels_as_double(c, to.type))
        return false;
    bool fits = !to.precision || (from.precision && from.precision <= to.precision);
    return from.type != to.type || !fits || from.has_scale != to.has_scale || from.scale != to.scale;
}
