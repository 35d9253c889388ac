/* What loading, saving and checking must agree on: which text of an element is a value, and how comments are marked. */
#pragma once

#include "engine/model/document/document.h"

enum { MW_MOST_MAPPING_BYTES = 16 << 20, MW_MOST_MAPPING_PARTS = 1000000 };

/* Keys of a comment's attributes: it stands at the end of the line before; it is <?target ...?>. */
#define MW_COMMENT_TRAILS "trails"
#define MW_COMMENT_TARGET "target"

/* The property that the element's text gives, its own or its parent's, or NULL. */
const mw_prop *mw_text_prop(const mw_element *element);
/* Whether it has no child elements and its text is a value or unknown. Other text is stray, and is kept trimmed. */
bool mw_text_is_exact(const mw_element *element);
/* Whether the text stands on lines of its own between its tags. */
bool mw_text_is_wrapped(mw_str text);
/* `text` as the element keeps it. */
mw_str mw_text_kept(const mw_element *element, mw_str text);
