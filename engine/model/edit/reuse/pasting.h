/* What pasting nodes and pasting their parts share. */
#pragma once

#include "engine/model/edit/reuse/paste.h"

void mw_paste_remark(mw_paste *paste, const char *format, ...) MW_PRINTF(2);
/* Settles their names and outer links, in the clip. */
void mw_fit_pasted_nodes(mw_paste *paste);
void mw_paste_nodes(mw_paste *paste);
mw_status mw_paste_parts(mw_paste *paste, mw_error *error);
/* `wanted`, numbered if need be so that nothing in `here` has it, and nothing else in `pasted`. */
const char *mw_paste_name(mw_paste *paste, const char *wanted, const mw_strings *here, const mw_strings *pasted);
