/* Drawing the parts that the flow and the overview share, with the selection, the marks and the lit path. */
#pragma once

#include "tui/diagram/layout/picture.h"
#include "tui/workspace/node_marks.h"

/* A part of the screen, and the place in a picture that is at its top left. */
typedef struct viewport {
    wg_rect area;
    int left, top;
} viewport;

wg_pen pen_in(const viewport *view, int x, int y);
/* Text that is cut at either edge shows an ellipsis there. */
void paint_text(wg_pen *pen, wg_style style, const char *text);
void paint_lines(designer *app, const picture *drawn, const viewport *view);
/* A reference, or a note. */
void paint_note(designer *app, const picture_item *item, const viewport *view);
/* Lets a click on these columns of the item go to its node or group. */
void add_item_spot(designer *app, const picture_item *item, const viewport *view, int x, int width);

/* How a node or group is shown now. */
typedef struct stop_look {
    const char *open, *close; /* brackets, or spaces */
    const char *light, *mark; /* each a sign, or NULL */
    const mw_diag *problem;   /* or NULL */
    wg_style name, kind;
} stop_look;

stop_look look_of_stop(designer *app, const picture_item *item);
/* A space and the sign, if the problem has one. */
void paint_problem(wg_pen *pen, const mw_diag *problem);
