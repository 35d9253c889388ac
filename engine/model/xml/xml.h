/* Mappings as XML. */
#pragma once

#include "engine/model/document/document.h"

/* NULL, after reporting why, only for text that is not well formed, not a mapping, newer than this program or past a
 * limit. Anything else opens, and mw_check reports its faults. `path` may be NULL. */
mw_document *mw_document_parse(mw_str xml, const char *path, mw_diags *diags);
mw_document *mw_document_load(const char *path, mw_diags *diags);

bool mw_xml_can_hold(mw_str text);
/* Appends the canonical text. Fails when a value holds a character that XML cannot. */
mw_status mw_document_write(const mw_document *document, mw_buf *out, mw_error *error);
mw_status mw_document_save(const mw_document *document, const char *path, mw_error *error);
