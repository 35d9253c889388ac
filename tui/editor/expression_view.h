/* The expression editor's state, and its drawing. */
#pragma once

#include "tui/editor/draft.h"
#include "widgets/editor.h"
#include "widgets/grid.h"

/* In the order that Shift-Tab visits them. */
typedef enum editor_focus {
    FOCUS_TEXT,
    FOCUS_VALIDATE,
    FOCUS_OK,
    FOCUS_CANCEL,
    FOCUS_NAMES,
    FOCUS_FUNCTIONS,
    FOCUS_COUNT
} editor_focus;

enum { KEY_VALIDATE = WG_CTRL('V'), KEY_PARAMETER = WG_CTRL('R'), KEY_OK = WG_CTRL('S') };

typedef struct expression_editor {
    draft draft;
    const char *title;
    wg_editor text;
    unsigned checked_revision;
    editor_focus focus;
    wg_grid names, functions;
    size_t row;      /* of the sample, whose result is shown */
    bool validated;  /* since the last change */
    bool refused;    /* Enter was pressed on this invalid text; again keeps it */
    wg_string typed; /* the prefix that Tab is completing */
    size_t completions;
    mw_span completed;
} expression_editor;

/* Has the text checked if it has changed. */
void expression_check(expression_editor *editor);
/* What one of the two lists holds now. */
suggestions expression_list(const expression_editor *editor, editor_focus list);
void expression_draw(void *context, wg_rect screen);
