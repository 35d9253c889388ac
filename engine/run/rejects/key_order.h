/* Rows with one key must reach a table in their order, or an old value overwrites a newer one. Once a row has been
 * rejected, a run notes the keys that a table takes, and a replay holds back a row that one of those has overtaken. */
#pragma once

#include "engine/run/op.h"
#include "engine/run/replay/ledger.h"

/* In the lane's turn: whether a row that a table has taken just now may have overtaken a rejected one. */
bool mw_may_overtake(const mw_op *op);
void mw_note_taken_key(mw_op *op, mw_ledger_key key);

bool mw_minds_key_order(const mw_op *op);
/* In such a replay, for each row that comes to the table. MW_ROW_ERROR if it is too late, or may be. */
mw_status mw_check_key_order(mw_op *op, mw_ledger_key key, bool is_insert);
