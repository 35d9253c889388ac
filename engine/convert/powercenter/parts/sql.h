/* Adds SQL, and the overrides that may stand for it. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* Adds a child such as <query>, unless `sql` is NULL. */
void mw_pc_add_sql(mw_pc_conversion *c, mw_element *parent, const char *tag, const char *sql);
/* The override, or `otherwise` if it is NULL. One that is a single parameter falls back to `otherwise` when it is
 * empty. */
const char *mw_pc_override(mw_pc_conversion *c, const char *override, const char *otherwise);
