/* Editing a mapping as the designer does: each edit changes a copy, with the plan of the original at hand. */
#pragma once

#include "engine/model/edit/edit.h"
#include "tests/support/documents.h"

typedef struct editing {
    mw_document *copy;
    mw_plan *plan;
    mw_error error;
} editing;

/* `body` is what stands inside <mapping>. */
editing edit_start(const char *body);
/* "node", "node/child" and so on, by name. A part that starts with < is a tag. */
mw_element *edit_at(const editing *edit, const char *path);
/* Goes on from the result. Returns what stands inside <mapping> on one line, with ' for quotes. */
const char *edit_next(editing *edit);
/* The errors of the last result. */
const char *edit_errors(const editing *edit);
void edit_end(editing *edit);
