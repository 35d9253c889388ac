/* The small change to one value that would make a condition hold. Each is tried before it is claimed. */
#pragma once

#include "engine/analysis/display.h"

typedef struct mw_near_miss {
    const char *kind; /* "space", "case" or "null" */
    mw_display_value value, instead;
    const char *message; /* a full sentence */
} mw_near_miss;

typedef MW_VEC(const mw_expr *) mw_exprs;

typedef struct mw_near_miss_request {
    mw_arena *arena;
    const mw_expr *condition;
    const mw_settings *settings;
    mw_value *slots;            /* a copy of the row, which `holds` reads */
    const mw_ports *table;      /* the ports that a search fills, when the condition matches rows; or NULL */
    bool is_null;               /* the condition gave NULL */
    const char *subject, *goal; /* "Row 7", "match France" */
    bool (*holds)(void *context);
    void *context;
} mw_near_miss_request;

/* NULL when there is none. */
const mw_near_miss *mw_find_near_miss(const mw_near_miss_request *request);
/* One mention of each port that the condition reads, apart from those of `table`, which may be NULL. */
mw_exprs mw_ports_read(mw_arena *arena, const mw_expr *condition, const mw_ports *table);
