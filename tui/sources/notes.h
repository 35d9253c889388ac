/* What inference said of a source as a whole: the lines that it skips, and where it may have guessed wrong. */
#pragma once

#include "engine/io/guess/inference.h"
#include "tui/workspace/designer.h"

/* In place of those that were kept before. */
void source_notes_keep(designer *app, uint32_t source, const mw_source_notes *notes);
bool source_notes_exist(designer *app);
bool source_notes_are_new(designer *app);
/* For the message line. */
const char *source_notes_summary(designer *app);
