/* A datetime has no zone, so one that goes to or comes from a column that has stands for UTC. */
#pragma once

#include "engine/base/arena.h"

/* A time such as 2024-07-05 15:15:00+02 as it is in UTC, with no offset. Any other text is given back. */
mw_str mw_db_in_utc(mw_arena *arena, mw_str text);
/* The offset that the text ends in, in seconds east of Greenwich, and the text before it. False if it has none. */
bool mw_db_take_offset(mw_str *text, int *seconds);
