/* One file of named connections, whose lines are DW=postgresql:service=dw. */
#pragma once

#include "engine/base/name.h"

#define MW_CONNECTION_FORMS "sqlite:FILE, postgresql:SETTINGS or odbc:SETTINGS"

typedef struct mw_named_connection {
    const char *name;
    const char *text; /* it holds no password, and a SQLite file in it is as seen from the current folder */
    const char *path; /* of the file that defines it */
    size_t line;
} mw_named_connection;

typedef struct mw_connection_file {
    const char *path;
    MW_VEC(mw_named_connection) connections;
    mw_name_index index;
    bool is_absent;
    const char *fault; /* why it cannot be used, with the line; or NULL. It quotes no value */
} mw_connection_file;

/* Letters, digits and _ $ # @ . - */
bool mw_is_connection_name(const char *text);
/* A file with a fault defines nothing. */
mw_connection_file mw_connection_file_read(mw_arena *arena, const char *path);
