/* Choosing the format of a new source by its files. */
#pragma once

#include "engine/io/endpoint/format.h"

/* There is at least one file. Empty ones and those of bookkeeping do not count, unless there is no other. Fails, with
 * NULL, only when the file that would tell cannot be opened. */
const mw_format *mw_format_for_files(const mw_strings *paths, mw_error *error);
/* For a pipe, by its own name and the content of its copy. */
const mw_format *mw_format_for_copy(const char *pipe, const char *copy);

bool mw_is_sqlite_file(const char *path);
/* Turns a new source's file into its connection. It still needs a table. */
void mw_connect_to_own_file(mw_document *document, mw_element *source);
