/* Choosing what feeds an input: a node that is there, or a new source. */
#pragma once

#include "tui/workspace/designer.h"

typedef enum feeder_choice { FEEDER_CANCELLED, FEEDER_CHOSEN, FEEDER_OTHER } feeder_choice;

typedef struct feeder {
    const char *title, *help;
    const mw_node *reader; /* in the designer's plan, where it is there: nothing after it is offered. Or NULL */
    const char *beside;    /* the link that its other input has, which is offered last; or NULL */
    const char *other;     /* the label of a last choice, which is the caller's to deal with; or NULL */

    const char *link;  /* what was chosen */
    uint32_t source;   /* the element of a new source, or 0 */
    mw_error question; /* what must be set before that has ports; its text is empty when nothing must */
} feeder;

/* A new source goes into `*copy`, an edit in progress, which may be replaced by another. */
feeder_choice feeder_choose(designer *app, mw_document **copy, feeder *asked);
