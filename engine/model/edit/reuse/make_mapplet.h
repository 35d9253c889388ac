/* Turning some of a mapping's nodes into a mapplet. */
#pragma once

#include "engine/model/edit/reuse/excerpt.h"

typedef struct mw_made_mapplet {
    mw_document *caller;  /* the mapping's next revision */
    mw_document *mapplet; /* with the path of its file, which is not written yet */
    uint32_t call;        /* the Mapplet node in `caller` */
} mw_made_mapplet;

/* The mapplet is NAME.xml, beside the mapping. Fails, saying why, unless every target is sure to get what it did, and
 * all saved state is still found. It checks the mapping, so it may read dynamic sources. Release both documents. */
mw_status mw_make_mapplet(const mw_document *document, const mw_bindings *bindings, const mw_id_list *nodes,
                          const char *name, mw_made_mapplet *made, mw_error *error);
/* Fails rather than replace a file. */
mw_status mw_save_new_mapplet(const mw_document *mapplet, mw_error *error);
