/* Fetching the preview's rows. */
#include "tui/preview/rows.h"

#include "engine/value/fields/field.h"
#include "tui/preview/state.h"
#include "tui/preview/view.h"
#include "tui/workspace/counts.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "tui/workspace/waiting.h"
#include "widgets/dialog.h"
#include "widgets/layer.h"

enum { WINDOW_CELLS = 20000, WINDOW_ROWS_MIN = 400 };

static bool has_rows(const mw_output *output)
{
    return output && output->stream && mw_output_is_sound(output);
}

const mw_output *preview_output(designer *app)
{
    const mw_node *node = selected_node(app);
    const mw_output *output = selected_output(app);
    for (size_t steps = designer_plan(app)->nodes.count; node && steps && !has_rows(output); steps--) {
        const mw_element *input = main_link(node);
        node = NULL;
        output = input ? link_source(app, input, &node) : NULL;
    }
    return has_rows(output) ? output : NULL;
}

static uint64_t place_of(const mw_output *output, bool rejects)
{
    if (rejects || !output)
        return rejects;
    return mw_name_hash(mw_str_of(output->name ? output->name : "")) + output->node->element->id;
}

const dry_run *preview_window(designer *app)
{
    const dry_run *shown = preview_of(app)->shown;
    return shown && place_of(shown->output, shown->rejects) == preview_of(app)->place ? shown : NULL;
}

static bool is_full(const dry_run *window)
{
    return window->rows.count == window->limit;
}

size_t preview_row_count(designer *app)
{
    const dry_run *shown = preview_window(app), *best = counts_best(app);
    if (!shown)
        return 0;
    if (shown->listed) {
        const dry_run *listed = preview_of(app)->view.listed;
        return shown->failure || listed->failure ? 0 : mw_row_list_count(listed->list);
    }
    uint64_t counted = shown->rejects && best && best->report ? best->report->rejected : 0;
    if (!shown->rejects && preview_output(app))
        counts_of_output(app, preview_output(app), &counted);
    if (!is_full(shown) && !dry_run_is_partial(shown))
        return shown->seen;
    size_t sought = preview_of(app)->sought;
    return MW_MAX(MW_MAX(counted, shown->seen), sought);
}

const kept_row *preview_row(designer *app, size_t row)
{
    const dry_run *shown = preview_window(app);
    return shown && row >= shown->first && row - shown->first < shown->rows.count
               ? &shown->rows.items[row - shown->first]
               : NULL;
}

/* Whether the window holds a page on either side of the cursor. */
static bool covers(const dry_run *window, const wg_list *view, bool ends_early)
{
    size_t page = MW_MIN((size_t)view->height + 1, WINDOW_ROWS_MIN / 4);
    return (window->first == 0 || view->cursor >= window->first + page) &&
           (ends_early || view->cursor + page < window->first + window->limit);
}

static void load(designer *app, const mw_output *output, bool quickly)
{
    preview_pane *preview = preview_of(app);
    size_t limit = MW_MAX(WINDOW_CELLS / (output ? output->ports.count + 1 : REJECT_COLUMNS), WINDOW_ROWS_MIN);
    size_t cursor = preview->grid.rows.cursor, first = cursor > limit / 2 ? cursor - limit / 2 : 0;
    dry_run_drop(&preview->loading);
    dry_run *listed = preview->view.listed;
    preview->loading = listed ? dry_run_from_list(listed)
                              : dry_run_new(designer_shown(app), output, quickly && !first ? SAMPLE_ROWS : 0);
    preview->loading->rejects = preview->rejects;
    preview->loading->first = first;
    preview->loading->limit = limit;
    if (listed)
        dry_run_start(preview->loading);
    else
        counts_share_run(app, preview->loading);
    counts_update(app);
}

static bool is_of(const dry_run *window, const designer *app, const mw_output *output)
{
    return window && window->checked == designer_shown(app) && window->output == output &&
           window->listed == preview_of(app)->view.listed;
}

/* Rows that come quickly are drawn with the key that asked for them, so that the pane does not flicker. Where the last
 * ones were slow, waiting would only hold up the key. */
static int patience_after(const dry_run *last)
{
    enum { MILLIS_PER_SECOND = 1000 };
    int patience = wg_patience_ms();
    return last && !last->listed && last->report && last->report->seconds * MILLIS_PER_SECOND > patience ? 0 : patience;
}

void preview_update(designer *app)
{
    preview_pane *preview = preview_of(app);
    const mw_output *output = preview->rejects ? NULL : preview_output(app);
    if (place_of(output, preview->rejects) != preview->place) {
        preview->place = place_of(output, preview->rejects);
        preview->grid.rows.cursor = preview->sought = 0;
        preview->grid.column = preview->grid.left = 0;
        preview->stopped = false;
        wg_grid_remeasure(&preview->grid);
        view_clear(app);
    }
    bool lacks_list = view_is_on(app) && !view_update(app, output);
    if (!is_of(preview->loading, app, output))
        dry_run_drop(&preview->loading);
    dry_run_collect(&preview->loading, &preview->shown, 0);
    if ((!output && !preview->rejects) || preview->stopped || lacks_list)
        return;
    if (preview->loading && covers(preview->loading, &preview->grid.rows, false))
        return;

    const dry_run *shown = preview->shown;
    /* A count fails for any source; these rows may need only sound ones. */
    if (!is_of(shown, app, output) || (shown->failure && shown->job.parent)) {
        load(app, output, true);
        dry_run_collect(&preview->loading, &preview->shown, patience_after(shown));
    } else if (!shown->failure && (!covers(shown, &preview->grid.rows, !is_full(shown)) ||
                                   (dry_run_is_partial(shown) && !shown->listed && !app->draft))) {
        load(app, output, false);
    }
}

bool preview_stop(designer *app)
{
    bool was_reading = preview_of(app)->loading || preview_of(app)->view.listing;
    dry_run_drop(&preview_of(app)->view.listing);
    dry_run_drop(&preview_of(app)->loading);
    return was_reading;
}

void preview_await(designer *app)
{
    preview_pane *preview = preview_of(app);
    if (!preview->loading && preview->view.listing && job_wait(&preview->view.listing->job, TYPED_AHEAD_PATIENCE_MS))
        preview_update(app);
    dry_run_collect(&preview->loading, &preview->shown, TYPED_AHEAD_PATIENCE_MS);
}

const mw_port *preview_port(designer *app)
{
    const mw_ports *ports = &preview_output(app)->ports;
    size_t column = preview_of(app)->grid.column;
    return ports->items[MW_MIN(column ? column - 1 : 0, ports->count - 1)];
}

static bool has_row_at_cursor(designer *app)
{
    return preview_row(app, preview_of(app)->grid.rows.cursor) && preview_of(app)->shown->checked == app->current;
}

const dry_run *preview_window_at_cursor(designer *app)
{
    preview_pane *preview = preview_of(app);
    preview_update(app); /* keys typed ahead may have changed the place since it was drawn */
    if (!has_row_at_cursor(app))
        preview_await(app);
    if (has_row_at_cursor(app))
        return preview->shown;
    say(app, WG_WARNING, "%s",
        preview->loading || preview->view.listing ? "The rows are still being read." : "The preview has no row here.");
    return NULL;
}

typedef struct search {
    const char *text; /* NULL: for `number` */
    uint64_t number;
    size_t after;
    size_t found; /* from 1; 0 for none */
    uint64_t found_number;
} search;

static bool row_contains(dry_run *own, const mw_row *row, const char *text)
{
    MW_EACH (port, &own->output->ports) {
        own->scratch.size = 0;
        mw_value_write(&row->values[(*port)->slot], &own->scratch);
        if (wg_contains(mw_buf_text(&own->scratch), text))
            return true;
    }
    return false;
}

/* A match before the cursor is kept in case none comes after it. Likewise the nearest higher number. */
static mw_status visit(dry_run *own, const mw_row *row, uint64_t number)
{
    search *wanted = own->context;
    bool final = wanted->text ? own->seen > wanted->after : number == wanted->number;
    bool matches = wanted->text ? (final || !wanted->found) && row_contains(own, row, wanted->text)
                                : number >= wanted->number && (!wanted->found || number < wanted->found_number);
    if (!matches)
        return MW_OK;
    wanted->found = own->seen;
    wanted->found_number = number;
    return final ? MW_END : MW_OK;
}

/* Returns the number of the row found, or 0. */
static uint64_t seek(designer *app, search wanted)
{
    preview_update(app); /* keys typed ahead may have changed the place, which ends its view */
    if (view_is_on(app) && !view_await_all_rows(app))
        return 0;
    dry_run *listed = preview_of(app)->view.listed;
    dry_run *scan = listed ? dry_run_from_list(listed) : dry_run_new(app->current, preview_output(app), 0);
    wanted.text = mw_strdup(&scan->arena, wanted.text);
    search *state = scan->context = memcpy(MW_NEW(&scan->arena, search), &wanted, sizeof wanted);
    scan->visit = visit;
    dry_run_start(scan);
    uint64_t number = 0;
    if (wait_for(app, &scan->job, "Looking", &scan->progress, false) != WAIT_DONE) {
        say(app, WG_PLAIN, "Cancelled.");
    } else if (scan->failure) {
        say(app, WG_BAD, "%s", scan->failure);
    } else if (state->found) {
        number = state->found_number;
        preview_of(app)->sought = preview_of(app)->grid.rows.count = state->found;
        preview_of(app)->grid.rows.cursor = state->found - 1;
        preview_of(app)->stopped = false;
    }
    dry_run_drop(&scan);
    return number;
}

bool preview_find(designer *app, const char *text)
{
    if (preview_of(app)->rejects)
        say(app, WG_WARNING, "Rejected rows cannot be searched here; a run writes them all to its reject file.");
    return !preview_of(app)->rejects && preview_output(app) &&
           seek(app, (search){.text = text, .after = preview_of(app)->grid.rows.cursor + 1});
}

static const char *refuse_number(void *context, const char *text)
{
    char digits[sizeof "9,223,372,036,854,775,807"] = "";
    for (size_t size = 0; *text && size + 1 < sizeof digits; text++)
        if (*text != ',')
            digits[size++] = *text;
    int64_t *number = context;
    return !*text && mw_parse_int(digits, number) && *number > 0 ? NULL : "type a row number, from 1";
}

void preview_go_to_row(designer *app)
{
    int64_t number = 0;
    wg_string answer = {0};
    wg_prompt prompt = {
        .title = "Go to row", .help = "The number in the # column.", .refuse = refuse_number, .context = &number};
    bool answered = wg_ask_text(&prompt, &answer);
    wg_string_free(&answer);
    if (!answered)
        return;
    uint64_t found = seek(app, (search){.number = (uint64_t)number});
    if (found != (uint64_t)number && !app->message.size)
        say(app, WG_WARNING, "Row %s does not %s%s.", count_text(app, (uint64_t)number),
            preview_of(app)->view.filter.size ? "pass the filter" : "come this way",
            found ? "; this is the next that does" : ", nor does any later one");
}
