/* The sources as inventing starts with them, and their rows as it ends. */
#pragma once

#include "engine/analysis/invent/invent.h"
#include "engine/analysis/invent/runs/draft.h"

/* For a binding. `rows` may be NULL, for the header alone. */
const char *mw_rows_as_csv(mw_arena *arena, const mw_ports *ports, const mw_draft_rows *rows);
/* `texts` gets what stands for each source while the search runs: a header for an invented one, and the first rows of a
 * real one. `partial` gets the names of those that have more than that. */
mw_status mw_read_sources(mw_arena *arena, const mw_invent_options *options, const mw_plan *declared,
                          mw_binding_list *texts, mw_strings *partial, mw_error *error);
bool mw_is_invented(const mw_invent_options *options, const mw_node *source);
/* `plan` was checked with those texts. The draft has the real rows and the kept ones. NULL with an error. */
mw_draft *mw_first_draft(mw_arena *arena, const mw_invent_options *options, const mw_plan *declared,
                         const mw_plan *plan, const mw_strings *partial, mw_error *error);
bool mw_is_partial(const mw_strings *partial, const char *source);
