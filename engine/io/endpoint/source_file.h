/* Files that a source will read: the reverse of its reader, for rows that were made up. */
#pragma once

#include "engine/io/endpoint/endpoint.h"

/* Each takes a source that was checked with no file or text in its place. Its file is what --source takes for it:
 * plain CSV for a database. */

/* Changes a value of the type of the endpoint's port to what the source would read back from its file, such as text
 * that is filled to its width. False when the file cannot hold the value, or the source would reject it. New text goes
 * in `arena`. It is quick, and touches no file. */
bool mw_value_as_read(mw_arena *arena, const mw_node *source, size_t column, mw_value *value);
