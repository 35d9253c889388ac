/* How a room reaches the panes and the rooms above it, none of which it may include: it tells the shell, or asks it. */
#pragma once

#include "engine/model/edit/reuse/clip.h"
#include "tui/workspace/designer.h"

typedef enum notice_kind {
    NOTICE_EDITED,   /* the document is at another revision; its plan is still to come */
    NOTICE_NEW_PLAN, /* app->current has caught up with it */
    NOTICE_SAVED,    /* perhaps under another name */
    NOTICE_STAND_IN_CHOSEN,
    NOTICE_NODE_CHOSEN,     /* perhaps the same one again */
    NOTICE_NEW_TAB,         /* of the same node or of another */
    NOTICE_OUTPUT_CHOSEN,   /* app->output was set */
    NOTICE_NEW_COLUMNS,     /* the draft reads its source in another way */
    NOTICE_READING_STOPPED, /* by the user */
    NOTICE_SHOW_ELEMENT,    /* the tabs go to `element`, or to its property `key` or its `port` */
    NOTICE_SHOW_PORT,       /* the preview brings the column `port` into view, once it has one */
    NOTICE_SHOW_ROW,        /* the preview goes to `row` */
    NOTICE_SHOW_ACCEPTED,   /* the preview leaves the rejected rows */
} notice_kind;

typedef struct notice {
    notice_kind kind;
    uint32_t element;
    const char *key, *port;
    size_t row;
} notice;

/* What the cursor of the Ports tab is on. All NULL on another tab. */
typedef struct port_cursor {
    const mw_element *element;
    const mw_port *input_port;
} port_cursor;

typedef struct shell_calls {
    void (*notify)(designer *app, const notice *what);
    bool (*is_zoomed)(const designer *app);
    port_cursor (*port_under_cursor)(designer *app);
    /* The groups, ports or the like that the focused pane has marked or is on. None when it is on a whole node. */
    mw_copied_list (*chosen_parts)(designer *app);
    /* The rows of the selected place, or why there are none. NULL until they have been read. */
    const dry_run *(*previewed_rows)(designer *app);
    /* Whether a search for invented rows has yet to end. */
    bool (*awaits_rows)(const designer *app);

    /* For a dialog that fills the screen, and shows live counts and panes around itself. */
    void (*update)(designer *app);
    void (*draw_header)(designer *app, wg_rect line);
    void (*draw_pane)(designer *app, pane_id id, wg_rect box);
    int (*lines_wanted)(designer *app, pane_id id);
} shell_calls;

static inline void notify_shell(designer *app, notice what)
{
    app->shell->notify(app, &what);
}
