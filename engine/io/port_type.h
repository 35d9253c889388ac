/* A <port>'s type as a whole: the properties that make it up, and whether they are a guess. */
#pragma once

#include "engine/model/document/document.h"

bool mw_is_part_of_type(const char *key);
/* It bears the mark, and nothing that a guess never sets. */
bool mw_has_guessed_type(const mw_element *port);
/* For a port that inference left a string for want of a setting, that setting's key. Otherwise NULL. */
const char *mw_port_doubt(const mw_element *port);

/* With the doubt, which replaces no description that somebody wrote. */
void mw_copy_port_type(mw_document *document, mw_element *port, const mw_element *model);
/* After a property of the port was set by hand. Returns whether that settles its type, which is then no guess. */
bool mw_settle_port_type(mw_document *document, mw_element *port, const char *key);
/* As in "decimal(9,2)" and "date DD/MM/YYYY". */
const char *mw_describe_port_type(mw_arena *arena, const mw_element *port);
