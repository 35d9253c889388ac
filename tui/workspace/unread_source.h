/* Why the counts got no rows from a source. */
#pragma once

#include "tui/workspace/designer.h"

typedef struct unread_source {
    const mw_node *node; /* the source, or the mapplet that holds it; NULL when all were read */
    const char *reason;
    mw_level level;
} unread_source;

/* A sample of an earlier plan still counts, unless the source has been edited since. */
unread_source unread_source_find(designer *app);

/* Whether it is a source that has ports to invent rows for, and no invented rows yet. */
bool could_have_invented_rows(const mw_node *node);
/* Whether such a source is known to give no rows. */
bool invention_is_offered(designer *app);
