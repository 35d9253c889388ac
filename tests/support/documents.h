/* Documents from text and back. Strings that these return live until the program ends. */
#pragma once

#include "engine/model/document/document.h"
#include "tests/support/test.h"

/* Fails the test unless it opens. */
mw_document *document_of(const char *xml);
const char *xml_of(const mw_document *document);
/* As the commands print them, for a file named m.xml. */
const char *diags_text(const mw_diags *diags);
