#include "tui/preview/view.h"

#include "engine/expr/one_line.h"
#include "engine/model/edit/edit.h"
#include "tui/editor/expression.h"
#include "tui/preview/rows.h"
#include "tui/preview/state.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/text.h"
#include "tui/workspace/waiting.h"
#include "widgets/layer.h"

enum { LIST_MEMORY = 64 << 20 };

static row_view *view_of(const designer *app)
{
    return &preview_of(app)->view;
}

bool view_is_on(const designer *app)
{
    return view_of(app)->filter.size || view_of(app)->sort_port.size;
}

/* The rows on screen go too, since the title no longer describes them. */
static void start_again(designer *app)
{
    preview_pane *preview = preview_of(app);
    dry_run_drop(&preview->view.listed);
    dry_run_drop(&preview->view.listing);
    dry_run_drop(&preview->shown);
    dry_run_drop(&preview->loading);
    preview->grid.rows.cursor = preview->sought = 0;
    preview->stopped = false;
}

void view_clear(designer *app)
{
    row_view *view = view_of(app);
    if (view_is_on(app))
        start_again(app);
    wg_string_free(&view->filter);
    wg_string_free(&view->sort_port);
}

void view_lend_filter(designer *app, dry_run *made)
{
    const row_view *view = view_of(app);
    mw_error error;
    if (view->filter.size && !(made->filter = mw_row_filter_new(made->output, view->filter.data, &error)))
        made->failure = mw_printf(&made->arena, "The filter is no longer valid: %s. Esc clears it.", error.text);
}

static dry_run *start_listing(designer *app, const mw_output *output, uint64_t sample)
{
    const row_view *view = view_of(app);
    dry_run *made = dry_run_new(designer_shown(app), output, sample);
    const mw_port *port = view->sort_port.size ? mw_ports_find(&output->ports, view->sort_port.data) : NULL;
    if (view->sort_port.size && !port)
        made->failure =
            mw_printf(&made->arena, "There is no port %s to sort by now. Esc clears the sort.", view->sort_port.data);
    view_lend_filter(app, made);
    made->list = mw_row_list_new((mw_row_list_options){.output = output,
                                                       .sort_by = port,
                                                       .is_descending = view->is_descending,
                                                       .memory = LIST_MEMORY,
                                                       .cancel = &made->job.cancel});
    dry_run_start(made);
    return made;
}

static bool is_current(const designer *app, const dry_run *list)
{
    return list && list->checked == designer_shown(app);
}

static bool lacks_rows(const designer *app, const dry_run *list)
{
    return !is_current(app, list) || (!list->failure && dry_run_is_partial(list));
}

static uint64_t listed_count(const row_view *view)
{
    return view->listed && !view->listed->failure ? mw_row_list_count(view->listed->list) : 0;
}

/* Whoever went to the end of the sample was after the end of all rows. */
static void collect(designer *app)
{
    row_view *view = view_of(app);
    wg_list *rows = &preview_of(app)->grid.rows;
    bool was_at_end = rows->cursor && rows->cursor + 1 == listed_count(view);
    if (dry_run_collect(&view->listing, &view->listed, 0) && was_at_end && listed_count(view))
        rows->cursor = listed_count(view) - 1;
}

bool view_update(designer *app, const mw_output *output)
{
    row_view *view = view_of(app);
    if (!is_current(app, view->listing))
        dry_run_drop(&view->listing);
    collect(app);
    bool may_start = !preview_of(app)->stopped;
    if (may_start && !view->listing && !is_current(app, view->listed)) {
        view->listing = start_listing(app, output, SAMPLE_ROWS);
        dry_run_collect(&view->listing, &view->listed, wg_patience_ms());
    }
    if (may_start && !view->listing && !app->draft && lacks_rows(app, view->listed))
        view->listing = start_listing(app, output, 0);
    return is_current(app, view->listed);
}

bool view_await_all_rows(designer *app)
{
    row_view *view = view_of(app);
    preview_of(app)->stopped = false;
    for (preview_update(app); view->listing; preview_update(app)) {
        dry_run *awaited = view->listing;
        job_retain(&awaited->job); /* the screen behind the dialog may collect it */
        wait_outcome outcome = wait_for(app, &awaited->job, "Listing the rows", &awaited->progress, false);
        dry_run_drop(&awaited);
        if (outcome != WAIT_DONE) {
            preview_stop(app);
            preview_of(app)->stopped = true;
            say(app, WG_PLAIN, "Cancelled.");
            return false;
        }
    }
    return true;
}

void view_sort(designer *app)
{
    row_view *view = view_of(app);
    preview_update(app); /* keys typed ahead may have changed the place since it was drawn */
    const char *name = preview_port(app)->name;
    bool is_same = mw_name_equal(wg_string_text(&view->sort_port), name);
    wg_string_set(&view->sort_port, is_same && view->is_descending ? "" : name);
    view->is_descending = is_same && !view->is_descending;
    start_again(app);
}

/* A target feeds nothing, so the Filter takes its inputs instead. */
static mw_element *add_filter(designer *app, mw_document *copy, const mw_output *output)
{
    bool is_target = output->node->kind->role == MW_TARGET;
    mw_element *filter = mw_edit_add_node(copy, mw_kind_named("filter"), mw_free_node_name(copy, "filtered"),
                                          is_target ? NULL : mw_output_link(&app->scratch, output));
    if (!is_target)
        return filter;
    for (mw_element *input; (input = mw_child(filter, "input"));)
        mw_remove(input);
    MW_EACH_CHILD (input, output->node->element, "input")
        mw_add_copy(copy, filter, input);
    return filter;
}

/* The editor works on a Filter in a copy of the mapping, whose rows it previews. NULL when it is cancelled. */
static const char *ask_condition(designer *app, const char *initial)
{
    const mw_output *output = preview_output(app);
    const char *title = scratch_text(app, "Preview only the rows of %s where", mw_output_link(&app->scratch, output));
    mw_document *copy = edit_begin(app);
    mw_element *filter = add_filter(app, copy, output);
    mw_set(copy, filter, "condition", *initial ? initial : "TRUE");
    uint32_t node = app->node;
    size_t chosen_output = app->output;
    app->node = filter->id;
    app->output = 0;
    bool is_accepted = ask_expression(app, copy, filter, mw_prop_of(filter, "condition"), title);
    app->node = node;
    app->output = chosen_output;
    const char *condition = is_accepted ? mw_strdup(&app->scratch, mw_get(filter, "condition") ?: "") : NULL;
    mw_document_release(copy);
    return condition && (mw_expr_is_blank(condition) || mw_name_equal(condition, "TRUE")) ? "" : condition;
}

static bool can_filter(designer *app, const char *condition)
{
    mw_error error;
    mw_row_filter *filter = mw_row_filter_new(preview_output(app), condition, &error);
    bool is_valid = filter != NULL;
    mw_row_filter_free(filter);
    if (!is_valid) {
        wg_string_set(&app->cancelled_text, condition);
        say(app, WG_WARNING, "That cannot filter the preview: %s. In the editor, Ctrl-Y brings it back.", error.text);
    }
    return is_valid;
}

/* Previewing the editor's Filter is a change of place, so the view and the cursor are put back afterwards. */
void view_filter(designer *app)
{
    preview_pane *preview = preview_of(app);
    preview_update(app); /* keys typed ahead may have changed the place since it was drawn */
    const wg_grid before = preview->grid;
    const char *sort_port = mw_strdup(&app->scratch, wg_string_text(&preview->view.sort_port));
    const char *old = mw_strdup(&app->scratch, wg_string_text(&preview->view.filter));
    const char *condition = ask_condition(app, old);
    preview_update(app);
    if (!preview_output(app))
        return;
    if (!condition || (*condition && !can_filter(app, condition)))
        condition = old;
    wg_string_set(&preview->view.filter, condition);
    wg_string_set(&preview->view.sort_port, sort_port);
    start_again(app);
    preview->grid.column = before.column;
    preview->grid.left = before.left;
    if (!view_is_on(app) && !*old && before.rows.cursor) {
        preview->grid.rows = before.rows;
        preview->sought = before.rows.cursor + 1;
    }
}

const char *view_title(designer *app)
{
    const row_view *view = view_of(app);
    const char *sort = view->sort_port.size
                           ? scratch_text(app, "sorted by %s %s", view->sort_port.data, view->is_descending ? "↓" : "↑")
                           : "";
    if (!view->filter.size)
        return sort;
    return scratch_text(app, "%s%swhere %s", sort, *sort ? " · " : "",
                        mw_on_one_line(&app->scratch, mw_str_of(view->filter.data)));
}

const char *view_hint(designer *app)
{
    const row_view *view = view_of(app);
    if (view->listing)
        return "These are of a sample, while all rows are read. Esc clears the view.";
    if (!view->filter.size || !view->listed || view->listed->failure)
        return "Only the preview is sorted. o again changes the order, and Esc clears it.";
    return scratch_text(app, "%s of %s pass. & changes the filter, and Esc clears it.",
                        count_text(app, listed_count(view)), plural_text(app, view->listed->unfiltered, "row"));
}

const char *view_warning(designer *app)
{
    const dry_run *listed = view_of(app)->listed;
    return listed && listed->filter_errors
               ? scratch_text(app, "The filter fails on %s, not shown here: %s",
                              plural_text(app, listed->filter_errors, "row"), listed->first_filter_error)
               : NULL;
}
