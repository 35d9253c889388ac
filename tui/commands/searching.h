/* Searching the whole mapping, and going to a hit. */
#pragma once

#include "tui/workspace/designer.h"

/* What the dialog opens with. */
typedef struct last_search {
    wg_string text;
    size_t hit;
} last_search;

void search_everything(designer *app, last_search *last);
