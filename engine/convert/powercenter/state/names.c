#include "engine/convert/powercenter/state/names.h"

const char *mw_pc_valid_name(mw_arena *arena, const char *text)
{
    return mw_name_is_valid(text) ? text : mw_name_from_text(arena, mw_str_of(*text ? text : "unnamed"));
}

const char *mw_pc_claim_name(mw_pc_conversion *c, const char *wanted)
{
    return mw_take_unique_name(c->arena, &c->names, mw_pc_valid_name(c->arena, wanted));
}
