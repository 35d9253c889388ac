/* Reads one file into items. */
#pragma once

#include "engine/convert/powercenter/read/items.h"

/* The root of one file. NULL after reporting why it is no PowerCenter file. The items keep the arena's address. */
const mw_pc_item *mw_pc_read(mw_arena *arena, const char *path, mw_diags *diags);
