/* The designer's edits that span several elements. Each changes `document`, an unshared copy; `plan`, where it is asked
 * for, is that of the revision that was copied. One that fails says why in `error` and may leave the copy half changed.
 */
#pragma once

#include "engine/model/plan/plan.h"

/* A name that no node has, made from any text. */
const char *mw_free_node_name(mw_document *document, const char *wanted);

/* Adds a node with the inputs and children that its kind starts with, fed from `from` (NODE or NODE.GROUP) unless that
 * is NULL. A target gets the file out/NAME.csv, which mw_edit_settle_outputs may then move. */
mw_element *mw_edit_add_node(mw_document *document, const mw_kind *kind, const char *name, const char *from);
/* As mw_edit_add_node, and what `from` fed now reads the new node instead. */
mw_element *mw_edit_insert_node(mw_document *document, const mw_kind *kind, const char *name, const char *from);
/* Adds a group with its target out/NAME.csv; a Router's first group also brings DEFAULT's target. */
mw_element *mw_edit_add_group(mw_document *document, mw_element *node, const char *name, const char *condition,
                              mw_error *error);

/* `group` is the input group's name, or NULL for the plain one. Refuses a cycle. */
mw_status mw_edit_connect(mw_document *document, const char *from, mw_element *node, const char *group,
                          mw_error *error);
/* Ports that the input lists stay, typed and unlinked. */
void mw_edit_disconnect(mw_document *document, const mw_plan *plan, mw_element *input);
/* Gives an input a <port> child for each port that it brings, so that one can be changed, moved or left out. */
void mw_edit_list_ports(mw_document *document, const mw_plan *plan, mw_element *input);
/* Deletes a node, group, port or any other element. What a one-input node fed is linked to what fed it; the targets
 * that only a deleted group fed go with it. */
void mw_edit_delete(mw_document *document, const mw_plan *plan, mw_element *element);

/* Renames a node, group, parameter or port, and follows through every expression, property, link and test. A source's
 * port keeps reading its column. Refuses a name that is invalid or taken. */
mw_status mw_edit_rename(mw_document *document, const mw_plan *plan, mw_element *element, const char *name,
                         mw_error *error);
/* The same for a port that a property of type MW_PROP_NAME names, as an XML generator's `output` does. A NULL name
 * leaves the property out. */
mw_status mw_edit_rename_made_port(mw_document *document, const mw_plan *plan, mw_element *element, const char *key,
                                   const char *name, mw_error *error);
/* Whether the name is well formed, not reserved, and free among the element's like. Renaming a port checks more. */
mw_status mw_edit_check_name(const mw_element *element, const char *name, mw_error *error);

/* Moves a new parameter up to the others, before the first node. */
void mw_place_parameter(mw_element *parameter);

/* Changes the document's path, and rewrites its relative paths so that they lead to the same files. Only default
 * outputs go along with the mapping. */
void mw_edit_relocate(mw_document *document, const char *path);
