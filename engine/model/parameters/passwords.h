/* The passwords that a document holds: in a connection, or in a parameter that is a connection or a piece of one.
 * They are overwritten as a document is read or edited, so nothing else can show or save one. What overwrites them
 * still counts as a password, so the mapping stays refused until it is mended. */
#pragma once

#include "engine/model/document/document.h"

/* Overwrites them in a document that is not shared yet. */
void mw_hide_passwords(mw_document *document);
/* Puts * for each byte of `value` that would be a password, were it this property's. */
void mw_mask_passwords(const mw_element *element, const char *key, char *value);
/* Reports those in parameters. A connection is checked with the values of the run, by its node. */
void mw_check_passwords(const mw_element *root, mw_diags *diags);
/* `what` is for the message, as in "the connection". */
void mw_refuse_password(mw_diags *diags, mw_place place, const char *what);
