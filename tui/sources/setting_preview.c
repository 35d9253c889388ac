/* Choosing a setting of a file beside a preview. */
#include "tui/sources/setting_preview.h"

#include "engine/io/guess/port_type.h"
#include "tui/sources/guesses.h"
#include "tui/sources/inference.h"
#include "tui/sources/listed_values.h"
#include "tui/sources/notes.h"
#include "tui/sources/question.h"
#include "tui/workspace/counts.h"
#include "tui/workspace/identity.h"
#include "tui/workspace/pane.h"
#include "tui/workspace/revisions.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/shell_calls.h"
#include "tui/workspace/text.h"
#include "tui/workspace/waiting.h"
#include "widgets/editor.h"
#include "widgets/grid.h"
#include "widgets/layer.h"

enum { OFFER_LINES_MAX = 6, NOTE_LINES = 2, PREVIEW_LINES_MIN = 3 };

typedef struct setting_dialog {
    designer *app;
    const mw_element *element; /* in the current revision */
    const mw_prop *prop;
    mw_arena arena; /* for the offers */
    mw_usual_values offers;
    listed_values *listing; /* until its values are among them */
    const mw_doubt *doubt;  /* that is being settled, or NULL */
    wg_grid list;
    wg_editor text;
    unsigned tried_revision;
    inference *reading; /* of the text as it stands, for a source's own setting */
    bool is_shown;      /* its result has gone to the checker */
    checker checker;
    wg_string refusal;
    size_t row; /* where the file failed, which the preview stays on */
} setting_dialog;

static bool has_suggestion(designer *app, const mw_element *element, const mw_prop *prop)
{
    reading_question question = reading_ask(app);
    return question.prop == prop && question.element->id == element->id && question.fault &&
           mw_suggestion_count(question.fault);
}

bool setting_preview_suits(designer *app, const mw_element *element, const mw_prop *prop)
{
    const mw_element *top = mw_element_top(element);
    const mw_kind *kind = top ? mw_kind_of(top) : NULL;
    const mw_node *node = kind ? mw_plan_node_of(app->current->plan, top->id) : NULL;
    return sources_is_file(node) && !node_is_stream(node) && (prop->usual || has_suggestion(app, element, prop));
}

static size_t offer_index(const setting_dialog *state, const char *value)
{
    size_t index = 0;
    while (index < state->offers.count && strcmp(state->offers.items[index].value, value) != 0)
        index++;
    return index;
}

static void add_offer(setting_dialog *state, const char *value, const char *meaning)
{
    if (offer_index(state, value) == state->offers.count)
        MW_PUSH(&state->arena, &state->offers, {mw_strdup(&state->arena, value), mw_strdup(&state->arena, meaning)});
}

static const char *meaning_of(const mw_prop *prop, const char *suggestion)
{
    for (const mw_usual_value *usual = prop->usual; usual && usual->value; usual++)
        if (strcmp(usual->value, suggestion) == 0)
            return usual->meaning;
    return "suits this file";
}

static void offer_proposals(setting_dialog *state, const reading_question *question)
{
    for (size_t i = 0; question->fault && i < mw_suggestion_count(question->fault); i++)
        add_offer(state, question->fault->suggestions[i], meaning_of(state->prop, question->fault->suggestions[i]));
    for (size_t i = 0; question->doubt && i < question->doubt->choices.count; i++) {
        const mw_choice *choice = &question->doubt->choices.items[i];
        add_offer(state, mw_choice_value(choice, state->prop->key), choice->meaning);
    }
}

static void collect_listed(setting_dialog *state)
{
    if (!state->listing || !job_wait(&state->listing->job, wg_patience_ms()))
        return;
    MW_EACH (listed, &state->listing->values)
        add_offer(state, listed->value, listed->meaning);
    job_drop(&state->listing->job);
    state->listing = NULL;
    state->list.rows.cursor = offer_index(state, wg_editor_text(&state->text)) % state->offers.count;
}

/* The header makes the row's index two less than its line. */
static void note_line(setting_dialog *state, const mw_fault *fault)
{
    if (fault && fault->line > 1)
        state->row = fault->line - 2;
}

static void show(setting_dialog *state, const mw_document *document)
{
    checker_ask(&state->checker, designer_request(state->app, document, PROVE_ALL));
    state->is_shown = true;
}

static void collect_check(setting_dialog *state)
{
    checked_plan *fresh = checker_take(&state->checker, wg_patience_ms());
    if (!fresh)
        return;
    checked_release(state->app->draft);
    state->app->draft = fresh;
    notify_shell(state->app, (notice){.kind = NOTICE_NEW_COLUMNS});
}

static void try_text(setting_dialog *state)
{
    designer *app = state->app;
    const char *text = wg_editor_text(&state->text), *key = state->prop->key;
    state->tried_revision = state->text.revision;
    job_drop((job *)state->reading);
    state->reading = NULL;
    state->is_shown = false;
    mw_error error;
    wg_string_set(&state->refusal, *text && !mw_prop_accepts(state->prop, text, &error) ? error.text : "");
    if (state->refusal.size)
        return;
    mw_document *copy = edit_begin(app);
    mw_element *element = mw_document_find(copy, state->element->id);
    mw_set(copy, element, key, *text ? text : NULL);
    if (state->doubt)
        mw_follow_doubt(copy, element, state->doubt);
    if (element->id == app->node) {
        sources_note_edit(app, copy, element, state->prop);
        state->reading = inference_start(app, INFER_UNLESS_EDITED, copy, app->node);
        return;
    }
    mw_suit_type_to_spelling(copy, element, key);
    mw_settle_port_type(copy, element, key);
    show(state, copy);
    mw_document_release(copy);
}

static void update(setting_dialog *state)
{
    designer *app = state->app;
    collect_listed(state);
    if (state->tried_revision != state->text.revision)
        try_text(state);
    if (state->reading && !state->is_shown && state->reading->job.done)
        show(state, state->reading->copy);
    if (state->reading && state->is_shown && state->reading->status == MW_FAILED)
        note_line(state, &state->reading->error.fault);
    collect_check(state);
    notify_shell(app, (notice){.kind = NOTICE_SHOW_ROW, .row = state->row});
    if (state->element->id != app->node)
        notify_shell(app, (notice){.kind = NOTICE_SHOW_PORT, .port = mw_name(state->element)});
    app->shell->update(app);
}

/* What is wrong with the rows under this setting or, failing that, its help. */
static const char *note_of(const setting_dialog *state, wg_style *style)
{
    designer *app = state->app;
    const dry_run *sample = counts_sample(app);
    *style = WG_BAD;
    if (state->refusal.size)
        return state->refusal.data;
    if (state->reading && state->is_shown && state->reading->status == MW_FAILED)
        return state->reading->error.text;
    *style = WG_WARNING;
    if (sample && sample->checked == app->draft && sample->first_reason && sample->first_rejecter == selected_node(app))
        return scratch_text(app, "Rejected: %s", sample->first_reason);
    *style = WG_FAINT;
    return state->prop->help;
}

static wg_column offer_column(void *context, size_t column)
{
    (void)context;
    return (wg_column){.stretch = column == 1};
}

static wg_cell offer_cell(void *context, size_t row, size_t column)
{
    const mw_usual_value *one = &((setting_dialog *)context)->offers.items[row];
    return column == 0 ? (wg_cell){.text = one->value} : (wg_cell){.text = one->meaning, .style = WG_FAINT};
}

static void draw_choice(setting_dialog *state, wg_rect inside)
{
    wg_rect field = wg_take_top(&inside, 1);
    wg_pen pen = wg_pen_at(wg_take_left(&field, 2), 0);
    wg_put(&pen, WG_ACCENT, "›");
    wg_editor_draw(&state->text, field, NULL, true);
    wg_style style = WG_PLAIN;
    const char *note = note_of(state, &style);
    wg_paragraph(wg_take_bottom(&inside, NOTE_LINES), style, note);
    wg_table table = {.rows = state->offers.count,
                      .columns = 2,
                      .column = offer_column,
                      .cell = offer_cell,
                      .context = state,
                      .headless = true,
                      .quiet = offer_index(state, wg_editor_text(&state->text)) == state->offers.count};
    wg_grid_draw(&state->list, &table, inside, true);
}

static void draw(void *context, wg_rect screen)
{
    setting_dialog *state = context;
    designer *app = state->app;
    mw_arena_mark mark = mw_arena_here(&app->scratch);
    update(state);
    app->shell->draw_header(app, wg_take_top(&screen, 1));
    wg_pen keys = wg_pen_at(wg_inset(wg_take_bottom(&screen, 1), 1, 0), 0);
    wg_box(screen, WG_FAINT);
    int lines = 2 + (int)MW_MIN(state->offers.count, OFFER_LINES_MAX) + NOTE_LINES;
    wg_rect box = wg_take_top(&screen, MW_MIN(lines, screen.height - PREVIEW_LINES_MIN - 1));
    box.height++;
    wg_divide(screen, 0, WG_FAINT);
    app->shell->draw_pane(app, PANE_PREVIEW, screen);
    wg_cover();
    wg_title(box, 0, pane_title_style(true),
             scratch_text(app, "%s of %s", state->prop->label, mw_place_of(&app->scratch, state->element, NULL).path));
    draw_choice(state, wg_inset(box, 2, 1));
    wg_put_hint(&keys, WG_ENTER, "OK");
    wg_put_hint(&keys, WG_ESCAPE, "Cancel");
    wg_put(&keys, WG_FAINT, "↑ ↓ try the usual values, or type another");
    mw_arena_rewind(&app->scratch, mark);
}

static void set_text(setting_dialog *state, const char *text)
{
    wg_editor_set(&state->text, text);
    state->text.selected = true;
    state->text.revision++;
}

static void handle(setting_dialog *state, const wg_event *event)
{
    size_t count = state->offers.count, at = offer_index(state, wg_editor_text(&state->text));
    if (event->type == WG_CLICK && event->spot.owner == &state->list)
        set_text(state, state->offers.items[event->spot.row].value);
    else if (event->key == WG_DOWN || event->key == WG_TAB)
        set_text(state, state->offers.items[at + 1 < count ? at + 1 : 0].value);
    else if (event->key == WG_UP || event->key == WG_BACKTAB)
        set_text(state, state->offers.items[at ? at - 1 : count - 1].value);
    else
        wg_editor_handle(&state->text, event);
    wg_editor_drop_secrets(&state->text);
    state->list.rows.cursor = offer_index(state, wg_editor_text(&state->text)) % count;
}

static bool accepts(setting_dialog *state)
{
    if (state->tried_revision != state->text.revision)
        try_text(state);
    if (state->reading && wait_for(state->app, &state->reading->job, "Reading the file", NULL, false) != WAIT_DONE) {
        state->text.revision++; /* to start the cancelled reading again */
        return false;
    }
    update(state);
    if (state->refusal.size || !wait_for_check(state->app, &state->checker))
        return false;
    collect_check(state);
    return true;
}

static void begin(setting_dialog *state)
{
    state->listing = listed_values_start(state->app, state->element, state->prop);
    reading_question question = reading_ask(state->app);
    bool is_asked = question.element == state->element && question.prop == state->prop;
    if (is_asked) {
        state->doubt = question.doubt;
        offer_proposals(state, &question);
        note_line(state, question.fault);
    }
    bool proposes = state->offers.count || (is_asked && !mw_given(state->element, state->prop->key));
    for (const mw_usual_value *usual = state->prop->usual; usual && usual->value; usual++)
        add_offer(state, usual->value, usual->meaning);
    if (!state->offers.count) /* a job has ended meanwhile, with another fault */
        add_offer(state, mw_get(state->element, state->prop->key) ?: "", "as it is");
    set_text(state, proposes ? state->offers.items[0].value : mw_get(state->element, state->prop->key) ?: "");
    state->list.rows.cursor = offer_index(state, wg_editor_text(&state->text)) % state->offers.count;
}

bool setting_preview_edit(designer *app, uint32_t element, const mw_prop *prop)
{
    checked_plan *current = checked_retain(app->current);
    setting_dialog state = {.app = app, .element = mw_document_find(current->plan->document, element), .prop = prop};
    begin(&state);
    wg_layer layer = {.draw = draw, .context = &state, .opaque = true};
    wg_push_layer(&layer);
    wg_event event;
    while (event = wg_next_event(), !wg_cancels(&event) && !(event.key == WG_ENTER && accepts(&state)))
        handle(&state, &event);
    wg_pop_layer();

    mw_document *chosen = wg_cancels(&event) ? NULL : mw_document_copy(app->draft->plan->document);
    checker_clear(&state.checker);
    checked_release(app->draft);
    app->draft = NULL;
    bool edited =
        chosen && edit_commit(app, chosen, "change the %s of %s", lower_text(app, prop->label), mw_name(state.element));
    if (edited && state.reading) {
        sources_note_guesses(app, mw_document_find(mw_undo_current(app->undo), state.reading->node),
                             state.reading->before);
        source_notes_keep(app, state.reading->node, &state.reading->update.notes);
    } else if (edited) {
        sources_forget_guess(app, state.element);
    }
    if (edited && plan_await(app))
        sources_mention_doubt(app);
    job_drop((job *)state.reading);
    job_drop((job *)state.listing);
    mw_arena_free(&state.arena);
    wg_grid_free(&state.list);
    wg_editor_free(&state.text);
    wg_string_free(&state.refusal);
    checked_release(current);
    return edited;
}
