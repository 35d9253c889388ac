/* PowerCenter exports: listing the mappings that they hold, and converting each into a document. */
#pragma once

#include "engine/model/document/document.h"

typedef struct mw_import_files mw_import_files;

typedef struct mw_import_entry {
    const char *name; /* a valid name that no other entry has, and so also safe as a file's */
    const char *file;
    bool is_mapplet;
    size_t node_count;
    const struct mw_pc_item *item;
} mw_import_entry;

/* By the start of a plain file. A pipe is not opened. */
bool mw_is_powercenter_file(const char *path);

/* Reads files that belong together, as a mapping's and its workflow's do. NULL after reporting why one cannot be read,
 * or that none holds a mapping. What is noted lives in the arena of `diags`. */
mw_import_files *mw_import_read(const mw_strings *paths, mw_diags *diags);
void mw_import_free(mw_import_files *files);

/* Mapplets, and then mappings; NULL past the last. */
const mw_import_entry *mw_import_entry_at(const mw_import_files *files, size_t index);
/* With no name, the only mapping. NULL, with what there is instead in `error`. */
const mw_import_entry *mw_import_find(const mw_import_files *files, const char *name, mw_error *error);
bool mw_import_has_session(const mw_import_files *files, const char *name);

typedef struct mw_import_options {
    const char *path;    /* that the document gets; NULL: one beside the export that no file has */
    const char *session; /* to apply where a mapping has several; NULL: the first */
    /* Mapplets stand as NAME.xml beside `path`. Otherwise their nodes are copied in, and the document needs no file. */
    bool has_mapplet_files;
} mw_import_options;

/* Never NULL. In `notes`, an error is a part that cannot run, a warning is one that was left out or needs a look, and
 * a note is one that was mended. Each node of the document has its line in the export. */
mw_document *mw_import_convert(const mw_import_files *files, const mw_import_entry *entry,
                               const mw_import_options *options, mw_diags *notes);
