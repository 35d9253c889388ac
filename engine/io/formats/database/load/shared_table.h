/* Finds rejected rows that would leave a table wrong as a whole, rather than only lacking those rows. */
#pragma once

#include "engine/io/formats/database/load/load.h"
#include "engine/run/first_rejects.h"

/* Whether two nodes could name one table, going by its own name alone. */
bool mw_db_tables_sound_alike(const mw_node *a, const mw_node *b);
bool mw_db_may_add_rows(const mw_db_load *load);
/* Once the tables of all the run's loads are set up: finds those that write one table. */
void mw_db_find_shared_tables(const mw_db_loads *loads);

/* These two are for just before a commit, after mw_check_rejects. */

/* Fails if a rejected row was kept from only some of the targets that write the load's table. A mapping that states
 * max-errors has accepted that, unless one of them adds rows and another changes rows. */
mw_status mw_db_check_shared_table(mw_db_load *load, mw_op *op);
/* If the load has emptied its table and nothing has been written there: the first row rejected on the way. Or NULL, as
 * when the mapping states max-errors. */
const mw_first_reject *mw_db_starved_by(const mw_db_load *load, mw_op *op);
