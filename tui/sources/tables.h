/* Choosing a database and one of its tables. */
#pragma once

#include "tui/workspace/designer.h"

/* Offers the tables that the source's or target's connection has. A target that is given another will create it. */
bool tables_choose(designer *app, mw_document *copy, mw_element *element);
/* Turns a new source or target into one of a database: asks for its connection and table, and names it after that. */
bool tables_ask(designer *app, mw_document *copy, mw_element *element);
/* Adds a source for a table of this SQLite file. NULL, with the reason, when none is chosen or it cannot be read. */
mw_element *tables_add_from_file(designer *app, mw_document *copy, const char *path, mw_error *error);
