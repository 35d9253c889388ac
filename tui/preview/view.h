/* Sorting and filtering the preview, which leaves the mapping as it is. The rows are listed in the background, those of
 * a sample first, and the preview's window then reads that list. */
#pragma once

#include "tui/workspace/designer.h"

bool view_is_on(const designer *app);
void view_sort(designer *app);
void view_filter(designer *app);
void view_clear(designer *app);

/* Starts and collects the listing. Returns whether there is a list of the plan on screen. */
bool view_update(designer *app, const mw_output *output);
/* False, after saying so, when the user would rather not wait. */
bool view_await_all_rows(designer *app);
/* Before it starts, makes a dry run of the previewed output see only the rows that pass the filter. */
void view_lend_filter(designer *app, dry_run *made);

const char *view_title(designer *app);
const char *view_hint(designer *app);
/* NULL unless the filter failed on some rows. */
const char *view_warning(designer *app);
