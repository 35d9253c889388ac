/* The three panes, and the screen that stacks them. A new action is a row in a pane's table or in the global one. */
#pragma once

#include "tui/workspace/designer.h"

typedef struct pane {
    const char *name;
    /* The box's top line is the pane's, for its title. Its bottom line is the next pane's. */
    void (*draw)(designer *app, wg_rect box, bool focused);
    /* Moves its cursor. */
    bool (*handle)(designer *app, const wg_event *event);
    /* Moves to the next match, and says whether there was one. */
    bool (*find)(designer *app, const char *text);
    /* What to say about the cursor's place when there is no message, or NULL. */
    const char *(*explain)(designer *app, wg_style *style);
    const wg_action *actions;
} pane;

extern const pane diagram_pane, tabs_pane, preview_pane;
extern const wg_action diagram_actions[], tab_actions[], global_actions[];

const pane *pane_of(pane_id id);
/* The focused pane's actions, then the global ones. They last for the action or the frame. */
const wg_scope *screen_scopes(designer *app);
wg_style pane_title_style(bool focused);

/* Offers any edits that were left unsaved, then runs the designer until it is quit or the terminal is gone. */
void screen_run(designer *app);
/* For a layer that fills the screen and still shows live counts. */
void screen_update(designer *app);
void screen_draw_header(designer *app, wg_rect line);

int diagram_height(designer *app);
