/* Finding text anywhere in a mapping and its mapplets: in names, expressions, SQL, comments and every other property.
 * Letter case is ignored, and any run of blanks or line ends counts as one space. No password is ever found. */
#pragma once

#include "engine/model/plan/plan.h"

/* One text that can be found. */
typedef struct mw_searched_text {
    const char *place;    /* NODE.PORT, NODE.GROUP, NODE, $$Parameter, or the mapping's name */
    const char *property; /* its label */
    const char *text;     /* on one line */
    const char *folded;
    bool is_name;

    /* Where the designer shows it. For whatever is inside a mapplet, that is the mapplet's node. */
    uint32_t element;
    const char *key;  /* the element's property, or NULL */
    const char *port; /* of that node, where no element declares it; or NULL */
    bool is_in_mapplet;
} mw_searched_text;

typedef MW_VEC(mw_searched_text) mw_searched_texts;

/* What the document says comes first, in its order, and then the ports that only pass through. They borrow from the
 * plan. */
mw_searched_texts mw_texts_of_mapping(mw_arena *arena, const mw_plan *plan);

typedef struct mw_text_hit {
    const mw_searched_text *in;
    size_t start, end; /* bytes of its `text`: the first match */
} mw_text_hit;

typedef struct mw_text_hits {
    MW_VEC(mw_text_hit) list;
    size_t total; /* also of those past the limit */
} mw_text_hits;

/* Lists at most `limit`. A name is also found by its whole place, as in emp.SAL. Blank text finds nothing. */
mw_text_hits mw_find_text(mw_arena *arena, const mw_searched_texts *texts, const char *sought, size_t limit);
