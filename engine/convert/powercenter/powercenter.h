/* Importing from PowerCenter: converting a mapping of its exported files into a document. Each folder calls only
 * those before it:
 *
 *   read/     the files' XML as items, and the objects that they name
 *   state/    one conversion: its nodes, ports and settings, and the document so far
 *   graph/    nodes and ports from instances and connectors, and which of them run
 *   session/  what the session and its workflow add
 *   parts/    what several kinds of node have: parameters, expressions, links, connections, files
 *   nodes/    a writer for each type of transformation
 *   finish/   passes over the whole document */
#pragma once

#include "engine/convert/powercenter/read/files.h"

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
