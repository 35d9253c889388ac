/* Telling sources apart: which kind each is, and whether it has changed. */
#pragma once

#include "tui/workspace/designer.h"

/* Whether it is a source whose rows come from a file. It may be NULL. */
bool sources_is_file(const mw_node *node);
/* The first source that is a stream, or NULL. */
const mw_node *first_stream(const designer *app);
/* Of all in a source or a port that bears on how it is read. */
uint64_t sources_hash_settings(const mw_element *element);
/* The same with its file's name, size and time. */
uint64_t sources_hash_state(const mw_node *source);
