#include "tui/editor/draft.h"

#include "tui/workspace/counts.h"
#include "tui/workspace/problems.h"
#include "tui/workspace/shell_calls.h"
#include "tui/workspace/waiting.h"
#include "widgets/layer.h"
#include "widgets/terminal.h"

enum { KEPT_CELLS = 30000, KEPT_ROWS_MIN = 50, KEPT_ROWS_MAX = 1000, NEW_ROWS_PATIENCE_MS = 200 };

const mw_node *draft_node(const draft *state, const checked_plan *shared)
{
    return mw_plan_node_of(shared->plan, mw_element_top(state->element)->id);
}

static dry_run *run_for_rows(checked_plan *shared, const mw_output *output)
{
    dry_run *made = dry_run_new(shared, output, SAMPLE_ROWS);
    made->limit = MW_MAX(MW_MIN(KEPT_CELLS / (output->ports.count + 1), KEPT_ROWS_MAX), KEPT_ROWS_MIN);
    return made;
}

const mw_output *draft_feeder(const mw_node *node, const mw_input **fed)
{
    MW_EACH (input, &node->inputs)
        if ((*input)->links.count && !(*input)->is_table) {
            *fed = *input;
            return (*input)->links.items[0];
        }
    return NULL;
}

/* Where the expression's result can be seen. */
typedef struct result_site {
    const mw_expr *expr;
    const mw_output *output; /* that holds it, or whose condition it is */
    uint32_t slot;
    bool is_condition;
} result_site;

static result_site find_result(const draft *state, const mw_node *node)
{
    uint32_t id = state->element->id;
    if (state->prop->home == MW_IN_ATTRIBUTE)
        return (result_site){0};
    MW_EACH (each, &node->outputs) {
        const mw_output *output = *each;
        if (output->condition && (output->element ? output->element : node->element)->id == id)
            return (result_site){output->condition, output, output->condition_slot, true};
        MW_EACH (port, &output->ports)
            if ((*port)->node == node && (*port)->expr && (*port)->element && (*port)->element->id == id)
                return (result_site){(*port)->expr, output, (*port)->slot, false};
    }
    /* A variable can be seen only where the node passes its rows on in the same stream. */
    const mw_output *only = node->outputs.count ? node->outputs.items[0] : NULL;
    MW_EACH (port, &node->own_ports)
        if ((*port)->expr && (*port)->element && (*port)->element->id == id && only && only->stream &&
            only->stream->origin != only)
            return (result_site){(*port)->expr, only, (*port)->slot, false};
    return (result_site){0};
}

static void start_evaluating(draft *state, const mw_node *node)
{
    result_site site = find_result(state, node);
    const mw_input *input = NULL;
    const mw_output *upstream = draft_feeder(node, &input);
    if (!site.expr || !node->is_sound || (site.is_condition && !upstream)) {
        dry_run_drop(&state->results);
        return;
    }
    dry_run *made = run_for_rows(state->app->draft, site.is_condition ? upstream : site.output);
    if (site.is_condition) { /* the rows as the node takes them in, when its conditions have been worked out */
        mw_output *entrance = MW_NEW(&made->arena, mw_output);
        *entrance = (mw_output){.node = node, .ports = input->ports, .stream = input->stream};
        made->output = entrance;
    }
    made->has_result = true;
    made->result_slot = site.slot;
    counts_share_run(state->app, state->evaluating = made);
}

const mw_expr *draft_result_expression(const draft *state, bool *is_condition)
{
    result_site site =
        state->results ? find_result(state, draft_node(state, state->results->checked)) : (result_site){0};
    *is_condition = site.is_condition;
    return site.expr;
}

bool draft_is_valid(const draft *state)
{
    return !state->problem || state->problem->level != MW_ERROR;
}

const mw_diag *draft_remark(const draft *state)
{
    if (state->problem && state->problem->level > MW_NOTE)
        return state->problem;
    const mw_diag *elsewhere = problem_caused_elsewhere(state->app);
    return elsewhere ? elsewhere : problem_shown_at(state->app, state->element, state->prop->key);
}

static void ask_for_check(draft *state, const mw_document *document)
{
    check_request request = designer_request(state->app, document, PROVE_EDITED);
    request.edited = state->element->id;
    checker_ask(&state->checker, request);
}

void draft_set_text(draft *state, const char *text)
{
    designer *app = state->app;
    mw_document *document = mw_document_copy(state->copy);
    mw_element *element = mw_document_find(document, state->element->id);
    mw_set(document, element, state->prop->key, *text ? text : NULL);
    ask_for_check(state, document);
    mw_document_release(document);
    if (!state->latest) /* it has the node's ports to offer */
        state->latest = checked_retain(app->current);
}

static void show_next_draft(draft *state)
{
    designer *app = state->app;
    checked_release(app->draft);
    app->draft = app->next_draft;
    app->next_draft = NULL;
    dry_run_drop(&state->evaluating);
    if (state->element->schema->declares_port)
        notify_shell(app, (notice){.kind = NOTICE_SHOW_PORT, .port = mw_name(state->element)});
    const mw_node *node = draft_node(state, app->draft);
    const mw_element *element = mw_document_find(app->draft->plan->document, state->element->id);
    state->is_unevaluated = node && (app->draft != state->latest || draft_is_valid(state));
    for (size_t i = 0; node && i < node->outputs.count; i++)
        for (const mw_element *own = element; own; own = own->parent)
            if (node->outputs.items[i]->element == own)
                app->output = i;
}

static void collect_check(draft *state)
{
    designer *app = state->app;
    checked_plan *fresh = checker_take(&state->checker, wg_patience_ms());
    if (!fresh)
        return;
    checked_release(state->latest);
    state->latest = fresh;
    const mw_element *element = mw_document_find(fresh->plan->document, state->element->id);
    state->problem = problem_at(fresh, element, state->prop->key);

    const mw_node *node = draft_node(state, state->latest);
    const mw_input *input = NULL;
    if (node && !state->inputs && draft_feeder(node, &input))
        dry_run_start(state->inputs = run_for_rows(state->latest, draft_feeder(node, &input)));
    /* Invalid text leaves the last rows on screen. Only a new element has none, and needs a draft to be shown at all.
     */
    if (!draft_is_valid(state) && (app->draft || mw_document_find(app->current->plan->document, element->id)))
        return;
    if (!app->next_draft)
        state->next_draft_due_ms = wg_clock_ms() + NEW_ROWS_PATIENCE_MS;
    checked_release(app->next_draft);
    app->next_draft = checked_retain(fresh);
    if (!app->draft || !fresh->invented)
        show_next_draft(state);
}

bool draft_await(draft *state)
{
    if (!wait_for_check(state->app, &state->checker))
        return false;
    collect_check(state);
    if (state->app->next_draft)
        show_next_draft(state);
    return true;
}

/* The old rows seldom meet a new condition, so the preview would flash empty before a quick search had ended. */
static bool waits_for_rows(const draft *state)
{
    designer *app = state->app;
    if (wg_clock_ms() >= state->next_draft_due_ms)
        return false;
    app->shell->update(app);
    return app->shell->awaits_rows(app) || app->next_draft->invented != designer_invented_rows(app);
}

void draft_update(draft *state)
{
    designer *app = state->app;
    collect_check(state);
    if (app->next_draft && !waits_for_rows(state))
        show_next_draft(state);
    if (state->is_unevaluated)
        start_evaluating(state, draft_node(state, app->draft));
    state->is_unevaluated = false;
    app->shell->update(app);
    if (app->next_draft)
        wg_terminal_wake_in((int)MW_MAX(state->next_draft_due_ms - wg_clock_ms(), 1));
    const checked_plan *newest = app->next_draft ?: app->draft;
    if (newest == state->latest && !checker_is_busy(&state->checker) && newest->invented != designer_invented_rows(app))
        ask_for_check(state, newest->plan->document);
    dry_run_collect(&state->evaluating, &state->results, 0);
}

void draft_renew_inputs(draft *state)
{
    checked_plan *shown = state->app->draft;
    dry_run_collect(&state->next_inputs, &state->inputs, 0);
    if (!shown || !state->inputs || state->next_inputs || state->inputs->checked->invented == shown->invented)
        return;
    const mw_node *node = draft_node(state, shown);
    const mw_input *input = NULL;
    if (node && draft_feeder(node, &input))
        dry_run_start(state->next_inputs = run_for_rows(shown, draft_feeder(node, &input)));
}

void draft_free(draft *state)
{
    checker_clear(&state->checker);
    dry_run_drop(&state->inputs);
    dry_run_drop(&state->next_inputs);
    dry_run_drop(&state->results);
    dry_run_drop(&state->evaluating);
    checked_release(state->latest);
    checked_release(state->app->draft);
    checked_release(state->app->next_draft);
    state->app->draft = state->app->next_draft = NULL;
}
