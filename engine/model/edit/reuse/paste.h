/* Pasting a clip. */
#pragma once

#include "engine/model/edit/reuse/clip.h"

typedef struct mw_paste {
    mw_arena *arena;
    mw_document *document;   /* an unshared copy */
    const mw_plan *plan;     /* of the revision that was copied */
    const mw_node *node;     /* that takes groups, ports and settings; or NULL */
    const mw_element *group; /* of that node, for ports that only its groups can have; or NULL */

    /* The outcome. */
    mw_elements added;  /* the nodes or parts, without the parameters and targets that came along */
    mw_strings remarks; /* sentences: what the user must know of it */

    /* For the files of this folder. */
    mw_clip *clip;
    bool is_same_mapping;
} mw_paste;

/* It changes the clip. A failure may leave the document half changed. Afterwards, settle the default outputs. */
mw_status mw_edit_paste(mw_paste *paste, mw_clip *clip, mw_error *error);
