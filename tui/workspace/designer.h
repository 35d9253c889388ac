/* What every room of the designer shares: the document, its last plan, the selection and the message. */
#pragma once

#include "engine/model/edit/undo.h"
#include "tui/jobs/checker.h"
#include "tui/jobs/dry_run.h"
#include "widgets/action.h"

/* A key that needs rows which are still on their way waits this long for them, rather than be lost. */
enum { TYPED_AHEAD_PATIENCE_MS = 500 };

typedef enum pane_id { PANE_DIAGRAM, PANE_TABS, PANE_PREVIEW, PANE_COUNT } pane_id;

typedef struct wg_app {
    mw_undo_stack *undo;         /* holds the document */
    const mw_bindings *bindings; /* those of a real run */
    invented_rows *invented;     /* the newest, or NULL. Only a plan to look at is checked with them */
    checked_plan *current;       /* the last plan. While `checker` is busy, it is that of an earlier revision */
    checked_plan *draft;         /* what a dialog's text would make of the document, or NULL */
    checked_plan *next_draft;    /* a newer one that waits for invented rows of its own, or NULL */
    checker checker;
    bool is_reshaped;         /* since `current`, more has changed than expressions and descriptions */
    bool has_given_up_check;  /* the user has cancelled a wait for the next plan */
    bool has_file;            /* false until a new mapping is saved; its document then has the path that it would get */
    bool has_stopped_reading; /* the user has cancelled all background reading, until the next plan */

    uint32_t node; /* the selected node's element, or the root's for the mapping itself */
    size_t output; /* the selected one of its outputs */
    mw_tab tab;
    pane_id focus;
    size_t problem; /* the one that was last gone to, from 1 */

    wg_string message;
    wg_style message_style;
    wg_string cancelled_text; /* of the expression editor, which Ctrl-Y brings back */
    mw_arena scratch;         /* lasts for one action, or one frame */
    mw_arena arena;           /* lasts as long as the designer */

    /* Each of these is defined by the file or the room that owns it, and is opaque to the others. */
    const struct shell_calls *shell;
    struct screen *screen;
    struct pane *panes[PANE_COUNT];
    struct file_state *files;
    struct source_state *sources;
    struct stand_ins *stand_ins;
    struct following *following;
    struct remembered *remembered;
    struct counts *counts;
    struct node_marks *marks;
    struct table_checks *table_checks;
    struct source_checks *source_checks;
    struct unseen_search *unseen; /* or NULL */
    struct run_job *run;          /* NULL unless a real run is going on */
    struct analysis *analysis;    /* that goes on in the background, or NULL */
} designer;

/* What is on screen: the draft if there is one, or else the last plan. */
checked_plan *designer_shown(const designer *app);
const mw_plan *designer_plan(const designer *app);
const mw_document *designer_document(const designer *app);
/* NULL unless some stand for a source. In a mapplet they are its caller's. */
invented_rows *designer_invented_rows(const designer *app);
/* For a plan to look at, with the bindings and the invented rows. */
check_request designer_request(const designer *app, const mw_document *document, proof_scope proofs);

/* Shown under the panes until the next key. */
void say(designer *app, wg_style style, const char *format, ...) MW_PRINTF(3);
