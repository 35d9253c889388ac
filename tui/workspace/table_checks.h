/* Checking the mapping against its real tables, in the background. */
#pragma once

#include "tui/workspace/designer.h"

void table_checks_start(designer *app);
void table_checks_free(designer *app);
/* The next check tries again the connections that have failed. */
void table_checks_retry(designer *app);
void table_checks_update(designer *app);
/* What the last check found. It stays until the next has ended, so that marks do not blink at each edit. */
mw_diags table_checks_problems(const designer *app);
