/* Row counts: a sample's at once, then the whole input's from behind. */
#include "tui/workspace/counts.h"

#include "engine/base/name.h"

static bool is_of(const survey *candidate, const checked *shared)
{
    return candidate && candidate->checked == shared;
}

void counts_update(designer *app)
{
    counts_state *counts = &app->counts;
    checked *shown = designer_shown(app);
    survey_collect(&counts->sampling, &counts->sample, 0);
    survey_collect(&counts->counting, &counts->whole, 0);
    if (!is_of(counts->counting, app->current))
        survey_drop(&counts->counting);
    if (!is_of(counts->sampling, shown))
        survey_drop(&counts->sampling);
    if (counts->stopped || counts->sampling)
        return;
    if (!is_of(counts->sample, shown)) {
        counts->sampling = counts->boarding ? counts->boarding : survey_new(shown, NULL, SAMPLE_ROWS);
        counts->boarding = NULL;
        survey_start(counts->sampling);
    } else if (survey_is_partial(counts->sample) && !counts->counting && !is_of(counts->whole, app->current)) {
        counts->counting = survey_new(app->current, NULL, 0);
        survey_start(counts->counting);
    }
}

void counts_carry(designer *app, survey *rider)
{
    counts_state *counts = &app->counts;
    checked *shown = designer_shown(app);
    bool is_due = !counts->stopped && !is_of(counts->sample, shown) && !is_of(counts->sampling, shown);
    if (!is_due || !is_of(rider, shown) || !rider->sample || !rider->output) {
        survey_start(rider);
        return;
    }
    if (!counts->boarding)
        counts->boarding = survey_new(shown, NULL, SAMPLE_ROWS);
    job *carrier = &counts->boarding->job;
    carrier->riders[carrier->rider_count++] = &rider->job;
}

void counts_drop(designer *app)
{
    survey_drop(&app->counts.sample);
    survey_drop(&app->counts.sampling);
    survey_drop(&app->counts.whole);
    survey_drop(&app->counts.counting);
}

const survey *counts_best(const designer *app)
{
    const survey *whole = app->counts.whole;
    return is_of(whole, designer_shown(app)) && !whole->failure ? whole : app->counts.sample;
}

/* Counts may be a keystroke older than the plan, so nodes are matched by element. */
static const mw_node *counted_node(const survey *best, const mw_node *node)
{
    if (!best || best->failure)
        return NULL;
    const mw_plan *plan = best->checked->plan;
    const mw_node *same = plan == node->plan ? node : mw_plan_node_of(plan, node->element->id);
    return same && best->report->nodes[same->index].ran ? same : NULL;
}

const mw_node_counts *counts_of_node(const designer *app, const mw_node *node)
{
    const survey *best = counts_best(app);
    const mw_node *same = counted_node(best, node);
    return same ? &best->report->nodes[same->index] : NULL;
}

bool counts_of_output(const designer *app, const mw_output *output, uint64_t *rows)
{
    const survey *best = counts_best(app);
    const mw_node *same = counted_node(best, output->node);
    const mw_output *counted = !same ? NULL : same == output->node ? output : mw_node_output(same, output->name);
    if (counted)
        *rows = mw_report_rows(best->report, counted);
    return counted != NULL;
}

const char *counts_text(designer *app, const mw_output *output)
{
    uint64_t rows = 0;
    return counts_of_output(app, output, &rows) ? count_text(app, rows) : "";
}

const char *counts_describe(designer *app)
{
    const survey *best = counts_best(app), *whole = app->counts.whole;
    if (!best)
        return app->counts.stopped ? "not counted" : "counting…";
    if (best->failure)
        return "cannot read";
    if (app->counts.stopped && best->checked != designer_shown(app))
        return "old counts";
    if (survey_is_partial(best))
        return scratch_text(app, "first %s rows%s", count_text(app, SAMPLE_ROWS),
                            app->counts.counting                           ? ", counting…"
                            : app->counts.stopped                          ? ", count stopped"
                            : is_of(whole, app->current) && whole->failure ? ", count failed"
                                                                           : "");
    uint64_t read = 0;
    for (size_t i = 0; i < best->checked->plan->nodes.count; i++)
        read += best->report->nodes[i].tally[MW_TALLY_READ];
    return read > 1 ? scratch_text(app, "all %s", plural_text(app, read, "row")) : plural_text(app, read, "row");
}
