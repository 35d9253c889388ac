/* The lines of the Ports, Groups and Properties tabs. They come from schemas and the plan, never from a kind's name. */
#pragma once

#include "engine/io/formats/database/verify/verify.h"
#include "tui/workspace/designer.h"

typedef struct tab_row {
    const mw_element *element; /* NULL for DEFAULT, and for a port that nothing in the document declares */
    const mw_prop *prop;       /* the row is this property of the element */
    const mw_port *port;       /* or NULL */
    const mw_input *input;     /* that the port enters by, or NULL */
    const mw_output *output;   /* of a group, or NULL */

    /* A target's. A column that only its table has, and the row for the unwritten ports, have none of the above. */
    bool is_column, is_not_in_table;
    const mw_port *feed;         /* the input port that brings its values, or NULL */
    mw_db_column_facts in_table; /* zeroed unless the table is known to have it */
    size_t unwritten;            /* the row stands for this many ports that arrive and are not written */
} tab_row;

typedef MW_VEC(tab_row) tab_rows;

typedef struct kept_rows {
    checked_plan *checked; /* that they point into, or NULL */
    const mw_node *node;
    mw_tab tab;
    unsigned table_revision;
    tab_rows rows;
    mw_arena arena;
} kept_rows;

void rows_forget(designer *app);
/* Unfolds or folds the ports that reach a target and are not written. */
void rows_show_unwritten(designer *app, bool shows);

/* They last for the action or the frame. */
tab_rows rows_of_tab(designer *app);
tab_rows rows_of_properties(designer *app, const mw_element *element);
/* NULL when the tab is empty. */
const tab_row *rows_current(designer *app);
/* The marked rows or, when there are none, the current one. */
tab_rows rows_chosen(designer *app);
/* Keeps the cursor on a row, and selects the group that it is on. */
void rows_follow_cursor(designer *app);

const char *row_name(const tab_row *row);
bool row_is_marked(const designer *app, const tab_row *row);
void row_toggle_mark(designer *app, const tab_row *row);
/* The row's element in a copy of the document. A port that a whole link brings gets one. NULL when it can have none. */
mw_element *row_element_in(designer *app, mw_document *copy, const tab_row *row);
/* Whether the selected node is a target with no ports of its own, which writes those of its input. */
bool target_writes_input(const designer *app);
/* Whether this input port of the selected node is among its outputs. */
bool port_passes_on(const designer *app, const mw_port *port);
