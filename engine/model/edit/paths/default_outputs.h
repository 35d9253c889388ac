/* The files that targets get when nobody names one: out/NAME.csv or, where that is taken, out/MAPPING/NAME.csv. They
 * are known by that shape, so a mapping needs no mark for them. */
#pragma once

#include "engine/model/document/document.h"

/* What stands at the document's path, if anything does. */
typedef enum mw_file_standing {
    MW_ANOTHER_MAPPING, /* the document was never saved */
    MW_SAVED_BEFORE,    /* its own earlier version, whose outputs stay where they are */
    MW_TO_BE_REPLACED,
} mw_file_standing;

/* What a designer knows and the folder does not show. Files are spelt as the document spells them. */
typedef struct mw_output_memory {
    mw_strings typed;   /* named by hand, whatever their shape */
    mw_strings written; /* by runs of this document, as mw_output_place gives them */
} mw_output_memory;

/* out/NAME.csv, with a number if another node of the document has that file. */
const char *mw_default_output(mw_document *document, const char *name);
/* `memory` may be NULL. */
bool mw_has_default_output(const mw_document *document, const mw_element *node, const mw_output_memory *memory);
/* The target's default file for when the document has this other path. */
const char *mw_default_output_at(mw_arena *arena, const mw_element *target, const char *path);
/* The target's file as seen from the current folder. */
const char *mw_output_place(mw_arena *arena, const mw_document *document, const mw_element *target);

/* Moves each default output that a mapping in the document's folder writes or reads, or that would replace a file which
 * this mapping did not write. Returns how many it moved. `memory` may be NULL. */
size_t mw_edit_settle_outputs(mw_document *document, mw_file_standing standing, const mw_output_memory *memory);
