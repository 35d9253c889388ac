/* What inference found out about a source, for people. */
#pragma once

#include "engine/io/guess/inference.h"

/* How the file is read, and then what is known of its ports. */
mw_strings cli_source_notes(mw_arena *arena, const mw_element *source, const mw_inference *inference);
/* Each prints on standard error. A wide file may have a note for each column, so only the first are printed. */
void cli_say_notes(mw_arena *arena, const mw_strings *notes, const char *where_all_are);
void cli_say_new_source(mw_arena *arena, const mw_document *document, const mw_element *source,
                        const mw_inference *inference);
