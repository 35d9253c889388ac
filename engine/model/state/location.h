/* Where a mapping's saved state lies. It is NAME.state beside the mapping, unless that belongs to another file with the
 * same name: then it is FILE.state, as in west.xml.state. */
#pragma once

#include "engine/model/document/document.h"
#include "engine/model/state/state.h"

typedef struct mw_state_home {
    mw_state *state;     /* empty when it has none */
    const char *found;   /* the file that it came from, or NULL */
    const char *path;    /* where it is to be saved; NULL for a mapping with no file */
    const char *refusal; /* why a run must not start afresh unasked, or NULL */
    const char *news;    /* for the user, when a run takes over what was saved under another file or name; or NULL */
} mw_state_home;

/* Quick enough for every check: it reads no other mapping. */
mw_state_home mw_state_find(mw_arena *arena, const mw_document *document);
/* Where the mapping could start a state without replacing any, or NULL. */
const char *mw_state_free_path(mw_arena *arena, const mw_document *document);
/* Appends the text of the state's file, with the document as its owner. */
void mw_state_write_for(const mw_document *document, const mw_state *state, mw_buf *out);
