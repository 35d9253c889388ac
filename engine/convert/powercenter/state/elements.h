/* Building the document's elements, and noting what was done. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

void mw_pc_set(mw_pc_conversion *c, mw_element *element, const char *key, const char *value);
void mw_pc_set_number(mw_pc_conversion *c, mw_element *element, const char *key, uint64_t number);
void mw_pc_set_flag(mw_pc_conversion *c, mw_element *element, const char *key, bool value);
/* Sets a list of ports, unless it is empty. */
void mw_pc_set_list(mw_pc_conversion *c, mw_element *element, const char *key, const mw_strings *names);
mw_element *mw_pc_add(mw_pc_conversion *c, mw_element *parent, const char *tag, const char *name);
/* Gives the element the item's description and line. */
void mw_pc_describe(mw_pc_conversion *c, mw_element *element, const mw_pc_item *item);
/* Adds the node's element, with its name and description. */
mw_element *mw_pc_add_node_element(mw_pc_conversion *c, mw_pc_node *node, const char *tag);
void mw_pc_comment(mw_pc_conversion *c, mw_element *parent, const char *format, ...) MW_PRINTF(3);
/* `node` may be NULL. An error names a part that is left out, and leaves a placeholder for it. */
void mw_pc_note(mw_pc_conversion *c, mw_level level, const mw_pc_node *node, const char *format, ...) MW_PRINTF(4);
/* Keeps the text of a shell command, if there is one. */
void mw_pc_keep_command(mw_pc_conversion *c, const mw_pc_node *node, mw_element *parent, const char *what,
                        const char *command);
void mw_pc_set_datatype(mw_pc_conversion *c, mw_element *element, mw_datatype datatype);
/* Adds a <port> to a source. */
mw_element *mw_pc_add_column(mw_pc_conversion *c, mw_element *source, const mw_pc_port *port, const char *name,
                             mw_datatype datatype);
