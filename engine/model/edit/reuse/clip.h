/* What is copied: a small document that stands by itself, so that any mapping can take it at any later time. */
#pragma once

#include "engine/model/edit/reuse/excerpt.h"

typedef enum mw_clip_kind {
    MW_CLIP_NODES,
    MW_CLIP_GROUPS,
    MW_CLIP_PORTS,
    MW_CLIP_SETTINGS, /* sort keys, and whatever else a Properties tab lists */
    MW_CLIP_PARAMETERS,
} mw_clip_kind;

/* The document has the path of the mapping that was copied from, and the parameters that are used. Copied parameters
 * come first among those. Parts of a node stand in an otherwise empty one. For ports, a second node lists each with
 * its type, as not all are declared. */
typedef struct mw_clip {
    mw_clip_kind kind;
    size_t count;
    mw_document *document; /* the holder releases it */
} mw_clip;

/* A node or a part of one. Either member may be NULL. */
typedef struct mw_copied {
    const mw_element *element;
    const mw_port *port;
} mw_copied;

typedef MW_VEC(mw_copied) mw_copied_list;

/* They are all nodes, all parameters, or all of one node and one tab. Fails when none of them can be copied. */
mw_status mw_clip_make(const mw_plan *plan, const mw_copied_list *chosen, mw_clip *clip, mw_error *error);
/* "group", "port" and so on. */
const char *mw_clip_noun(mw_clip_kind kind);
/* The node that holds a clip's parts, and the one that lists its ports' types; or NULL. */
mw_element *mw_clip_holder(const mw_clip *clip);
mw_element *mw_clip_port_list(const mw_clip *clip);
/* The elements below it that the tab lists. */
mw_elements mw_parts_on_tab(mw_arena *arena, const mw_element *parent, mw_tab tab);

/* The clipboard is one file in `folder`, which only its owner can read. */
mw_status mw_clipboard_write(const char *folder, const mw_clip *clip, mw_error *error);
/* MW_END when nothing was ever copied. */
mw_status mw_clipboard_read(const char *folder, mw_clip *clip, mw_error *error);
