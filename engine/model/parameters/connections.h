/* The files in which a mapping's connections are looked up by name. */
#pragma once

#include "engine/model/document/document.h"
#include "engine/model/parameters/bindings.h"
#include "engine/model/parameters/connection_file.h"

typedef struct mw_connections {
    MW_VEC(mw_connection_file) files; /* the first that has a name counts */
} mw_connections;

/* For bindings under which no name stands for a database. */
extern const mw_connections mw_no_connections;

/* connections.ini beside the mapping, and then the user's. They need not exist. */
mw_strings mw_usual_connection_paths(mw_arena *arena, const mw_document *document);
/* The bindings' own, and then no others; or else the usual files, as they are now. */
const mw_connections *mw_connections_of(mw_arena *arena, const mw_document *document, const mw_bindings *bindings);

/* MW_END, with the files that were looked in and the nearest name, when none has it. MW_FAILED at a file with a fault,
 * since that may be the one which was meant to define it. */
mw_status mw_find_connection(const mw_connections *connections, const char *name, const mw_named_connection **found,
                             mw_error *error);
