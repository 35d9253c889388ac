/* A pane is a descriptor and a state of its own. It includes no other pane, and only the shell includes it. */
#pragma once

#include "tui/workspace/shell_calls.h"

/* The first member of a pane's state, which the shell keeps in app->panes. */
typedef struct pane {
    wg_rect area;
    bool wants_screen; /* set by the pane: it takes the whole screen while it has the focus */
} pane;

typedef struct pane_type {
    const char *name;
    size_t size; /* of its state, which starts zeroed */
    const wg_action *actions;
    /* The box's top line is the pane's, for its title. Its bottom line is the next pane's. */
    void (*draw)(designer *app, wg_rect box, bool focused);
    /* Moves its cursor. */
    bool (*handle)(designer *app, const wg_event *event);
    /* Moves to the next match, and says whether there was one. */
    bool (*find)(designer *app, const char *text);
    /* What to say about the cursor's place when there is no message, or NULL. */
    const char *(*explain)(designer *app, wg_style *style);
    void (*on_notice)(designer *app, const notice *what);

    /* The rest may be NULL. */
    int (*lines_wanted)(designer *app);
    /* Starts and collects its background work, before each frame. */
    void (*update)(designer *app);
    /* Whether the event is a click that stands for Enter. */
    bool (*clicks_enter)(designer *app, const wg_event *event);
    /* For Esc: leaves a mode, and says whether it had one. */
    bool (*go_back)(designer *app);
    /* As in shell_calls. */
    mw_copied_list (*chosen_parts)(designer *app);
    void (*release)(designer *app);
} pane_type;

/* For wg_action's `flags`. While the document is being checked, an action with neither waits for the new plan. */
enum {
    ONLY_LOOKS = 1,    /* the last plan will do, unless the document has been reshaped */
    NEEDS_NO_PLAN = 2, /* it always runs */
};

static inline wg_style pane_title_style(bool focused)
{
    return focused ? WG_REVERSE | WG_BOLD : WG_BOLD;
}
