/* Checking the mapping against its real tables, in the background. */
#pragma once

#include "engine/io/formats/database/verify/verify.h"
#include "tui/workspace/designer.h"

void table_checks_start(designer *app);
void table_checks_free(designer *app);
/* The next check tries again the connections that have failed. */
void table_checks_retry(designer *app);
void table_checks_update(designer *app);
/* The same, after waiting so long for the check that is due. */
void table_checks_catch_up(designer *app, int milliseconds);
/* What the last check found. It stays until the next has ended, so that marks do not blink at each edit. */
mw_diags table_checks_problems(const designer *app);
/* What it found in a target's table, or NULL. Valid until the next update. */
const mw_db_table_facts *table_checks_facts(const designer *app, const mw_node *target);
/* Where an edit has a target list the columns that it wrote until now, each keeps its column of the table, which only
 * the table can tell: a port that is not listed may find one by its name or by the heading that it brings. */
void table_checks_keep_columns(const designer *app, mw_document *edited);
/* Grows whenever the problems or the facts change. */
unsigned table_checks_revision(const designer *app);
/* Whether what it found is of the current plan, or that has no tables. */
bool table_checks_are_current(const designer *app);
