/* Fetching the preview's rows. */
#include "tui/preview/preview.h"

#include "engine/base/name.h"
#include "engine/value/fields/field.h"
#include "tui/diagram/layout.h"
#include "tui/workspace/counts.h"
#include "tui/workspace/waiting.h"
#include "widgets/dialog.h"

enum {
    WINDOW_CELLS = 20000,
    WINDOW_ROWS_MIN = 400,
    /* Rows that come this quickly are drawn with the key that asked for them, so that the pane does not flicker. */
    PATIENCE_MS = 10,
    NEW_PLACE_PATIENCE_MS = 40,
};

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

const survey *preview_survey(designer *app)
{
    const survey *shown = app->preview.shown;
    return shown && place_of(shown->output, shown->rejects) == app->preview.place ? shown : NULL;
}

static bool is_full(const survey *window)
{
    return window->rows.count == window->limit;
}

size_t preview_row_count(designer *app)
{
    const survey *shown = preview_survey(app), *best = counts_best(app);
    if (!shown)
        return 0;
    uint64_t counted = shown->rejects && best && best->report ? best->report->rejected : 0;
    if (!shown->rejects && preview_output(app))
        counts_of_output(app, preview_output(app), &counted);
    if (!is_full(shown) && !survey_is_partial(shown))
        return shown->seen;
    size_t sought = app->preview.sought;
    return MW_MAX(MW_MAX(counted, shown->seen), sought);
}

const survey_row *preview_row(designer *app, size_t row)
{
    const survey *shown = preview_survey(app);
    return shown && row >= shown->first && row - shown->first < shown->rows.count
               ? &shown->rows.items[row - shown->first]
               : NULL;
}

/* Whether the window holds a page on either side of the cursor. */
static bool covers(const survey *window, const wg_list *view, bool ends_early)
{
    size_t page = MW_MIN((size_t)view->height + 1, WINDOW_ROWS_MIN / 4);
    return (window->first == 0 || view->cursor >= window->first + page) &&
           (ends_early || view->cursor + page < window->first + window->limit);
}

static void load(designer *app, const mw_output *output, bool quickly)
{
    preview_state *preview = &app->preview;
    size_t limit = MW_MAX(WINDOW_CELLS / (output ? output->ports.count + 1 : REJECT_COLUMNS), WINDOW_ROWS_MIN);
    size_t cursor = preview->grid.rows.cursor, first = cursor > limit / 2 ? cursor - limit / 2 : 0;
    survey_drop(&preview->loading);
    preview->loading = survey_new(designer_shown(app), output, quickly && !first ? SAMPLE_ROWS : 0);
    preview->loading->rejects = preview->rejects;
    preview->loading->first = first;
    preview->loading->limit = limit;
    counts_carry(app, preview->loading);
    counts_update(app);
}

static bool is_of(const survey *window, const designer *app, const mw_output *output)
{
    return window && window->checked == designer_shown(app) && window->output == output;
}

void preview_update(designer *app)
{
    preview_state *preview = &app->preview;
    const mw_output *output = preview->rejects ? NULL : preview_output(app);
    if (place_of(output, preview->rejects) != preview->place) {
        preview->place = place_of(output, preview->rejects);
        preview->grid.rows.cursor = preview->sought = 0;
        preview->stopped = false;
        wg_grid_remeasure(&preview->grid);
    }
    if (!is_of(preview->loading, app, output))
        survey_drop(&preview->loading);
    survey_collect(&preview->loading, &preview->shown, 0);
    if ((!output && !preview->rejects) || preview->stopped)
        return;
    if (preview->loading && covers(preview->loading, &preview->grid.rows, false))
        return;

    const survey *shown = preview->shown;
    /* A count fails for any source; these rows may need only sound ones. */
    if (!is_of(shown, app, output) || (shown->failure && shown->job.carrier)) {
        load(app, output, true);
        survey_collect(&preview->loading, &preview->shown, preview_survey(app) ? PATIENCE_MS : NEW_PLACE_PATIENCE_MS);
    } else if (!shown->failure &&
               (!covers(shown, &preview->grid.rows, !is_full(shown)) || (survey_is_partial(shown) && !app->draft))) {
        load(app, output, false);
    }
}

typedef struct search {
    const char *text; /* NULL: for `number` */
    uint64_t number;
    size_t after;
    size_t found; /* from 1; 0 for none */
    uint64_t found_number;
} search;

static bool row_contains(survey *own, const mw_row *row, const char *text)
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
static mw_status visit(survey *own, const mw_row *row, uint64_t number)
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
    survey *scan = survey_new(app->current, preview_output(app), 0);
    wanted.text = mw_strdup(&scan->arena, wanted.text);
    search *state = scan->context = memcpy(MW_NEW(&scan->arena, search), &wanted, sizeof wanted);
    scan->visit = visit;
    survey_start(scan);
    uint64_t number = 0;
    if (wait_for(app, &scan->job, "Looking", &scan->progress, false) != WAIT_DONE) {
        say(app, WG_PLAIN, "Cancelled.");
    } else if (scan->failure) {
        say(app, WG_BAD, "%s", scan->failure);
    } else if (state->found) {
        number = state->found_number;
        app->preview.sought = app->preview.grid.rows.count = state->found;
        app->preview.grid.rows.cursor = state->found - 1;
        app->preview.stopped = false;
    }
    survey_drop(&scan);
    return number;
}

bool preview_find(designer *app, const char *text)
{
    if (app->preview.rejects)
        say(app, WG_WARNING, "Rejected rows cannot be searched here; a run writes them all to its reject file.");
    return !app->preview.rejects && preview_output(app) &&
           seek(app, (search){.text = text, .after = app->preview.grid.rows.cursor + 1});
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
        say(app, WG_WARNING, "Row %s does not come this way%s.", count_text(app, (uint64_t)number),
            found ? "; this is the next that does" : ", nor does any later one");
}
