/* Names for the document's nodes. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* The text itself where it is a valid name, and otherwise one made from it. */
const char *mw_pc_valid_name(mw_arena *arena, const char *text);
/* `wanted` as a name that no node has yet, which is then taken. */
const char *mw_pc_claim_name(mw_pc_conversion *c, const char *wanted);
