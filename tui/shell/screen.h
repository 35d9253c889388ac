/* The main screen: the top line, three panes, a message and the key bar. */
#pragma once

#include "tui/commands/searching.h"
#include "tui/workspace/designer.h"

typedef struct screen {
    const wg_action *global_actions;
    bool zoomed, quitting;
    wg_string search; /* of a pane */
    last_search whole_search;
} main_screen;

/* The focused pane's actions, then the global ones. They last for the action or the frame. */
const wg_scope *screen_scopes(designer *app);
/* For a wg_layer, whose context is the designer. */
void screen_draw(void *context, wg_rect screen);
