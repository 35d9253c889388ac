#include "engine/convert/powercenter/parts/links.h"

#include "engine/convert/powercenter/parts/expressions.h"
#include "engine/convert/powercenter/state/elements.h"
#include "engine/convert/powercenter/state/outlets.h"

typedef struct arrival {
    mw_pc_port *port;
    const mw_pc_port *from; /* NULL when it is not linked */
    const char *if_null;
    bool is_typed;
    bool is_plain; /* a whole link would bring it as it is wanted */
    bool is_written;
} arrival;

typedef MW_VEC(arrival) arrivals;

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

/* A port that was never offered, as in a cycle, is named all the same, and the checker says what is wrong. */
static const char *link_of(const arrival *one)
{
    return !one->from ? NULL : one->from->outlet ? one->from->outlet->link : one->from->node->name;
}

static bool share_link(const arrival *a, const arrival *b)
{
    return a->from && b->from ? strcmp(link_of(a), link_of(b)) == 0 : a->from == b->from;
}

/* Whether the ports that need no line of their own can come as the rest of the link. */
static bool can_bring_rest(const arrivals *all, const arrival *first)
{
    const mw_pc_outlet *outlet = first->from ? first->from->outlet : NULL;
    if (!outlet)
        return false;
    bool is_all_plain = true;
    MW_EACH (one, all)
        is_all_plain &= one->is_plain && share_link(one, first);
    if (is_all_plain && is_column(first->port) && all->count == first->port->node->ports.count)
        return true; /* a target ignores what it has no column for */
    MW_EACH (offered, &outlet->ports) {
        size_t uses = 0, plain_uses = 0;
        MW_EACH (one, all) {
            uses += one->from == *offered;
            plain_uses += one->from == *offered && one->is_plain;
        }
        if (!uses || (plain_uses && uses > 1))
            return false;
    }
    return true;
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

static void add_input(mw_pc_conversion *c, mw_element *element, arrivals *all, const arrival *first, const char *group)
{
    mw_element *input = mw_pc_add(c, element, "input", NULL);
    bool brings_rest = can_bring_rest(all, first), has_rest = false;
    mw_pc_set(c, input, "group", group);
    mw_pc_set(c, input, "from", link_of(first));
    MW_EACH (one, all) {
        if (!share_link(one, first))
            continue;
        one->is_written = true;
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
    arrivals all = {0};
    MW_EACH (port, ports)
        if ((*port)->from || !is_column(*port))
            MW_PUSH(c->arena, &all, arrival_of(c, *port));
    MW_EACH (one, &all)
        if (!one->is_written)
            add_input(c, element, &all, one, group);
    MW_EACH (port, ports)
        if (outlet && (*port)->is_output)
            mw_pc_offer(c, outlet, *port);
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
