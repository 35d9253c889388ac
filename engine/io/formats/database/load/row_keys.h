/* The keys of a target's rows, as run/rejects/key_order.h wants them. */
#pragma once

#include "engine/io/formats/database/load/load.h"
#include "engine/run/rejects/key_order.h"

/* Sets `minds_key_order` and `lines_tell_order`. */
void mw_db_plan_keys(mw_db_load *load);
/* Of a queued row. Keys that a database may hold to be the same, as by ignoring letter case, have one sum. */
mw_ledger_key mw_db_key_of(const mw_db_load *load, const mw_row_tag *tag, const char *payload);
