/* The designer's state, and the few operations that everything else is made of: select, edit, say. */
#pragma once

#include "engine/io/guess/inference.h"
#include "engine/model/edit/default_outputs.h"
#include "engine/model/edit/undo.h"
#include "engine/model/plan/kind.h"
#include "tui/jobs/dry_run.h"
#include "widgets/action.h"
#include "widgets/grid.h"

/* A key that needs rows which are still on their way waits this long for them, rather than be lost. */
enum { TYPED_AHEAD_PATIENCE_MS = 500 };

typedef enum pane_id { PANE_DIAGRAM, PANE_TABS, PANE_PREVIEW, PANE_COUNT } pane_id;

typedef struct counts_state {
    survey *sample, *sampling; /* of the plan on screen, or of the one before until this is done */
    survey *whole, *counting;
    survey *boarding; /* the next `sampling`, while it takes on riders */
    bool stopped;
} counts_state;

typedef struct preview_state {
    survey *shown, *loading;
    wg_grid grid, record;
    uint64_t place;        /* what is being previewed, as a hash; a change starts at the top again */
    size_t sought;         /* a search has found this many rows to exist */
    wg_string wanted_port; /* whose column is brought into view once the rows have it */
    bool rejects, by_record, stopped;
} preview_state;

typedef struct table_checks_state {
    struct table_check *shown, *pending;
    bool retries; /* the next one tries the connections that have failed */
} table_checks_state;

typedef struct doubts_state {
    struct doubt_search *searches;
    bool is_mention_due; /* once they are done */
} doubts_state;

typedef struct file_state {
    bool exists;          /* false until a new mapping is saved; its document then has the path that it would get */
    uint64_t fingerprint; /* of the file as it was last read or written */
    wg_string origin;     /* the file that was opened, under which unsaved edits are kept */
    wg_string recovery;   /* the file that keeps them, while there is one */
    int recovery_lock;
    MW_VEC(mw_document *) saved_revisions; /* that bindings have pointed to */
} file_state;

/* The last source whose ports were inferred. */
typedef struct noted_source {
    uint32_t id;
    mw_source_notes notes; /* in the designer's arena */
    bool is_new;           /* they have not been shown yet */
} noted_source;

typedef struct wg_app {
    mw_undo_stack *history;
    const mw_bindings *bindings;
    checked *current; /* the current revision */
    checked *draft;   /* what the expression editor would make of it, or NULL */
    mw_arena scratch; /* lasts for one action, or one frame */
    mw_arena arena;   /* lasts as long as the designer */

    uint32_t node; /* the selected node's element, or the root's for the mapping itself */
    size_t output; /* the selected one of its outputs */
    bool on_group; /* the diagram's cursor is on that output rather than the node */
    mw_tab tab;
    pane_id focus;
    bool zoomed, quitting;

    wg_rect pane_areas[PANE_COUNT];
    int diagram_left, diagram_top;
    wg_grid tab_grid;
    MW_VEC(uint64_t) marks;
    counts_state counts;
    preview_state preview;
    table_checks_state tables;
    file_state file;
    mw_output_memory outputs;        /* in `arena` */
    MW_VEC(uint32_t) inferred_ports; /* whose types this designer took from a sample, and nobody has set since */
    MW_VEC(uint64_t) widenings_tried;
    struct inference *widening;
    uint32_t unread_source; /* the last whose ports could not be inferred, and why */
    mw_error unread_reason;
    doubts_state doubts;
    noted_source noted;
    struct unseen_search *unseen;
    struct run_job *run;
    struct inquiry *inquiry; /* that goes on behind */

    wg_string message, search, cancelled_draft;
    wg_string import_notes; /* what to check in a mapping that was opened from an export, a line each */
    wg_style message_style;
    size_t problem; /* the one that was last gone to, from 1 */
} designer;

/* Takes over the reference. */
void designer_start(designer *app, mw_document *document);
/* All but the bindings, which a job may still be reading. */
void designer_free(designer *app);
void designer_free_bindings(designer *app);

/* What is on screen: the draft if there is one. */
checked *designer_shown(const designer *app);
const mw_plan *designer_plan(const designer *app);
const mw_document *designer_document(const designer *app);

/* NULL when the mapping itself is selected. */
const mw_node *selected_node(const designer *app);
const mw_element *selected_element(const designer *app);
/* NULL when the node has none. */
const mw_output *selected_output(const designer *app);
void select_node(designer *app, uint32_t id);
void select_output(designer *app, size_t output);
void select_tab(designer *app, mw_tab tab);
/* Selects an element's node, tab and row. `key` names one of its properties, or is NULL. */
void select_element(designer *app, uint32_t id, const char *key);
/* The first Router on its Groups tab, or failing that the first node. */
void select_start(designer *app);

/* An edit is a copy of the document, changed and then either committed or released. */
mw_document *edit_begin(const designer *app);
/* Takes over the reference. The label, as in "add group France", names the step for undo. */
bool edit_commit(designer *app, mw_document *edited, const char *label, ...) MW_PRINTF(3);
/* Releases the copy, and says why. */
void edit_refuse(designer *app, mw_document *edited, const mw_error *error);
/* After the history has moved to another revision. */
void designer_revised(designer *app);
/* When files and databases may have changed. */
void designer_read_again(designer *app);

/* Shown under the panes until the next key. */
void say(designer *app, wg_style style, const char *format, ...) MW_PRINTF(3);
/* Text that lasts for the action or the frame. */
const char *scratch_text(designer *app, const char *format, ...) MW_PRINTF(2);
/* 1,234,567 */
const char *count_text(designer *app, uint64_t count);
/* "1 row", "2 rows" */
const char *plural_text(designer *app, uint64_t count, const char *noun);

/* A label in mid-sentence. */
const char *lower_text(designer *app, const char *label);
/* Moves a new parameter up to the others, before the first node. */
void place_parameter(mw_element *parameter);

/* The kind that splits rows into groups and the rest. */
const mw_kind *router_kind(void);

bool has_node(designer *app);
