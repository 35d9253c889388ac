/* Which source is meant, in any revision of a mapping, whatever has been renamed. */
#pragma once

#include "engine/model/plan/kind.h"

typedef struct source_ref {
    uint32_t node;    /* its element, or that of the mapplet which holds it; 0 to go by the name alone */
    const char *name; /* in the plan that it was taken from */
} source_ref;

source_ref source_ref_of(mw_arena *arena, const mw_node *source);
/* False for any other node, and for a source with no name of its own in a mapping that is not valid. */
bool source_can_be_referred_to(const mw_node *node);
/* Its name in a plan of this document, or NULL when it is not there. */
const char *source_ref_name(mw_arena *arena, source_ref ref, const mw_document *document);
/* NULL when the plan has no such source. */
const mw_node *source_ref_find(source_ref ref, const mw_plan *plan);
