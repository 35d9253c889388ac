/* What follows downstream when a source loses or gains ports, or reads another column. `document` and `plan` are as in
 * edit.h. Where one edit does several of these, it does them in this order. */
#pragma once

#include "engine/model/plan/plan.h"

/* Before these ports of a source come to read other columns. A target that takes its headings from one of them comes to
 * list its columns, so that they stay as they are. */
void mw_edit_keep_headings(mw_document *document, const mw_plan *plan, const mw_ports *ports);

/* Removes ports of one source, and every link and output that only hands them on. A target that writes its input loses
 * the column, and any other is left with it unfed. Whatever would give other rows or totals without a port goes on
 * naming it, and so becomes an error. */
void mw_edit_drop_ports(mw_document *document, const mw_plan *plan, const mw_ports *ports);

/* After ports were added to a source: holds them back wherever a whole link would bring them to a target's columns, or
 * to a node whose rows they would change. */
void mw_edit_hold_back_ports(mw_document *document, const mw_plan *plan, const mw_elements *added);

/* A node that takes whatever ports come, and for which that is another set after an edit. */
typedef struct mw_knock_on {
    const mw_node *node; /* a target that writes its input, or a node that compares whole rows */
    mw_strings gained, lost;
} mw_knock_on;

typedef MW_VEC(mw_knock_on) mw_knock_ons;

/* The nodes are those of `before`, and the names are in `arena`. */
mw_knock_ons mw_find_knock_ons(mw_arena *arena, const mw_plan *before, const mw_plan *after);
