#include "engine/convert/powercenter/state/outlets.h"

mw_pc_outlet *mw_pc_new_outlet(mw_pc_conversion *c, const char *link)
{
    mw_pc_outlet *outlet = MW_NEW(c->arena, mw_pc_outlet);
    outlet->link = link;
    return outlet;
}

void mw_pc_add_to_outlet(mw_pc_conversion *c, mw_pc_outlet *outlet, mw_pc_port *port)
{
    port->outlet = outlet;
    MW_PUSH(c->arena, &outlet->ports, port);
}
