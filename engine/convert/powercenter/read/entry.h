/* A mapping or mapplet that can be imported. */
#pragma once

#include "engine/base/basics.h"

typedef struct mw_import_files mw_import_files;

typedef struct mw_import_entry {
    const char *name; /* a valid name that no other entry has, and so also safe as a file's */
    const char *file;
    bool is_mapplet;
    size_t node_count;
    const struct mw_pc_item *item;
} mw_import_entry;
