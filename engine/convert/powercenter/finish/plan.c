#include "engine/convert/powercenter/finish/plan.h"

#include "engine/model/check/check.h"
#include "engine/model/parameters/connections.h"

mw_plan *mw_pc_check(const mw_pc_conversion *c)
{
    return mw_check(c->document, &(mw_bindings){.connections = &mw_no_connections, .ignore_state = true},
                    MW_TO_VALIDATE);
}
