#include "engine/convert/powercenter/finish/plan.h"

#include "engine/model/check/check.h"
#include "engine/model/parameters/connections.h"

mw_plan *mw_pc_check(const mw_pc_conversion *c)
{
    return mw_check(c->document, &(mw_bindings){.connections = &mw_no_connections, .ignore_state = true},
                    MW_TO_VALIDATE);
}

static void list_elements(mw_element *element, mw_element **by_id)
{
    by_id[element->id] = element;
    MW_EACH (child, &element->children)
        list_elements(*child, by_id);
}

mw_pc_elements mw_pc_list_elements(mw_pc_conversion *c)
{
    mw_pc_elements all = {.count = c->document->next_id + 1};
    all.by_id = MW_NEW_ARRAY(c->arena, mw_element *, all.count);
    list_elements(c->document->root, all.by_id);
    return all;
}

mw_element *mw_pc_element(const mw_pc_elements *all, uint32_t id)
{
    return id < all->count ? all->by_id[id] : NULL;
}
