/* Why the row under the preview's cursor is there. */
#include "tui/commands/checks.h"

#include "engine/analysis/trace/routing.h"
#include "engine/analysis/trace/trace.h"
#include "tui/preview/preview.h"
#include "tui/workspace/analysis.h"

typedef struct question {
    inquiry inquiry;
    const mw_output *output; /* NULL for the rejected rows */
    uint64_t place;
} question;

static void follow(job *base)
{
    question *asked = (question *)base;
    inquiry *own = &asked->inquiry;
    mw_row_id row = {0};
    mw_run_options quietly = own->options;
    quietly.progress = NULL;
    mw_locate_rows(own->checked->plan, asked->output, asked->place, 1, quietly, &row);
    if (!row.origin) {
        own->failure = "The row is no longer there. Ctrl-R reads the data again.";
        return;
    }
    mw_trace *trace = mw_trace_row(row, own->options);
    own->title = own->options.sample ? "Why, in a sample" : "Why";
    own->failure = mw_strdup(&own->arena, trace->error);
    mw_trace_outline(trace, &own->answer);
    mw_trace_free(trace);
}

void checks_why(designer *app)
{
    const survey *window = inquiry_window(app);
    if (!window)
        return;
    question *asked = inquiry_new(window->checked, sizeof *asked, "Following the row", follow);
    asked->output = window->output;
    asked->place = app->preview.grid.rows.cursor;
    asked->inquiry.options.sample = survey_is_partial(window) ? window->sample : 0;
    inquiry_pursue(app, &asked->inquiry);
}

const char *checks_near_miss(designer *app)
{
    const survey *window = preview_survey(app);
    const survey_row *row = preview_row(app, app->preview.grid.rows.cursor);
    if (!row || !window->output)
        return NULL;
    for (size_t i = 0; i < window->output->ports.count; i++)
        if (mw_type_has_bytes(row->values[i].type) && row->values[i].text.size >= KEPT_TEXT_MAX)
            return NULL;
    const mw_near_miss *miss = mw_near_miss_before(&app->scratch, window->output, row->values,
                                                   scratch_text(app, "Row %s", count_text(app, row->number)));
    return miss ? miss->message : NULL;
}
