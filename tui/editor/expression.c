/* The expression editor's keys. */
#include "tui/editor/expression.h"

#include "engine/model/edit/edit.h"
#include "tui/editor/draft.h"
#include "tui/editor/expression_view.h"
#include "tui/editor/property.h"
#include "tui/editor/proposal.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/syntax.h"
#include "tui/workspace/text.h"
#include "widgets/layer.h"

typedef enum verdict { GO_ON, ACCEPTED, CANCELLED } verdict;

static suggestions candidates(expression_editor *editor, const syntax_context *context, mw_str prefix)
{
    draft *state = &editor->draft;
    if (state->latest ==
        state->app->current) /* the names are the same for any text, so only the first check is needed */
        draft_await(state);
    if (context->wants_value && state->inputs)
        job_wait(&state->inputs->job, TYPED_AHEAD_PATIENCE_MS);
    suggestions list = context->wants_value ? suggest_values(state, context->port, prefix) : (suggestions){0};
    if (list.count)
        return list;
    list = suggest_names(state, prefix);
    suggestions functions = prefix.size ? suggest_functions(state, prefix) : (suggestions){0};
    MW_EACH (function, &functions)
        MW_PUSH(&state->app->scratch, &list, *function);
    return list;
}

/* The first Tab takes the first candidate, and each further one the next. */
static void complete(expression_editor *editor)
{
    mw_arena *arena = &editor->draft.app->scratch;
    if (editor->completions)
        wg_editor_replace(&editor->text, editor->completed.start, editor->completed.end,
                          wg_string_text(&editor->typed));
    syntax_context context = syntax_at(arena, wg_editor_text(&editor->text), editor->text.cursor);
    wg_string_set(&editor->typed, mw_str_copy(arena, context.prefix));
    suggestions list = candidates(editor, &context, mw_str_of(wg_string_text(&editor->typed)));
    if (!list.count)
        return;
    const char *text = list.items[editor->completions++ % list.count].text;
    wg_editor_replace(&editor->text, context.word.start, editor->text.cursor, text);
    editor->completed = (mw_span){context.word.start, editor->text.cursor};
}

static void insert_from_list(expression_editor *editor, editor_focus which, size_t row)
{
    suggestions list = expression_list(editor, which);
    syntax_context context = syntax_at(&editor->draft.app->scratch, wg_editor_text(&editor->text), editor->text.cursor);
    editor->focus = FOCUS_TEXT;
    if (row >= list.count)
        return;
    const char *text = list.items[row].text;
    bool finishes_word = wg_starts_with(text, mw_str_copy(&editor->draft.app->scratch, context.prefix));
    wg_editor_replace(&editor->text, finishes_word ? context.word.start : editor->text.cursor, editor->text.cursor,
                      text);
}

/* The first parameter that the text names and the mapping lacks, or NULL. */
static const char *unknown_parameter(const expression_editor *editor)
{
    const char *text = wg_editor_text(&editor->text);
    mw_lexer lexer = {.text = mw_str_of(text)};
    for (mw_token token; (token = mw_lexer_next(&lexer)).kind != MW_TOKEN_END;) {
        const char *name = mw_str_copy(&editor->draft.app->scratch, mw_span_text(text, token.inner));
        if (token.kind == MW_TOKEN_PARAMETER && !mw_child_named(editor->draft.copy->root, "parameter", name))
            return name;
    }
    return NULL;
}

/* An expression parameter takes over the whole text, unless the text names it already. */
static void add_parameter(expression_editor *editor)
{
    designer *app = editor->draft.app;
    mw_document *copy = editor->draft.copy;
    const char *named = unknown_parameter(editor), *name = ask_new_name(app, copy->root, &mw_schema_parameter, named);
    if (!name)
        return;
    bool is_used = named && mw_name_equal(named, name);
    mw_element *parameter = mw_add_child(copy, copy->root, mw_schema_parameter.tag);
    mw_place_parameter(parameter);
    mw_set(copy, parameter, "name", name);
    mw_set(copy, parameter, "type", is_used ? "string" : "expression");
    bool answered = ask_property(app, copy, parameter, mw_schema_prop(&mw_schema_parameter, "type"));
    bool takes_text = !is_used && editor->text.text.size && strcmp(mw_get(parameter, "type"), "expression") == 0;
    if (takes_text)
        mw_set(copy, parameter, "value", wg_editor_text(&editor->text));
    else if (answered)
        answered = ask_property(app, copy, parameter, mw_schema_prop(&mw_schema_parameter, "value"));
    if (!answered)
        mw_remove(parameter);
    else if (!is_used)
        wg_editor_replace(&editor->text, takes_text ? 0 : editor->text.cursor,
                          takes_text ? editor->text.text.size : editor->text.cursor, scratch_text(app, "$$%s", name));
    editor->text.revision++;
    expression_check(editor);
    draft_await(&editor->draft); /* so that Tab knows the new name */
}

static void validate(expression_editor *editor)
{
    editor->validated = draft_await(&editor->draft);
    editor->focus = FOCUS_TEXT;
}

static verdict accept_text(expression_editor *editor)
{
    if (!draft_await(&editor->draft))
        return GO_ON;
    if (draft_is_valid(&editor->draft) || editor->refused)
        return ACCEPTED;
    validate(editor);
    editor->refused = true;
    return GO_ON;
}

static wg_grid *focused_list(expression_editor *editor)
{
    return editor->focus == FOCUS_NAMES ? &editor->names : editor->focus == FOCUS_FUNCTIONS ? &editor->functions : NULL;
}

static verdict press_enter(expression_editor *editor)
{
    if (focused_list(editor))
        insert_from_list(editor, editor->focus, focused_list(editor)->rows.cursor);
    else if (editor->focus == FOCUS_VALIDATE)
        validate(editor);
    else
        return editor->focus == FOCUS_CANCEL ? CANCELLED : accept_text(editor);
    return GO_ON;
}

static void move_focus(expression_editor *editor, wg_key key)
{
    bool back = key == WG_LEFT;
    editor->focus = (editor->focus + (back ? FOCUS_COUNT - 1 : 1)) % FOCUS_COUNT;
}

/* For a click on a list, or a key or the wheel that moves in one. */
static bool handle_list(expression_editor *editor, editor_focus which, wg_grid *list, const wg_event *event)
{
    bool under_mouse = event->spot.owner == list;
    if (under_mouse && event->type == WG_CLICK) {
        insert_from_list(editor, which, event->spot.row);
        return true;
    }
    return (under_mouse || editor->focus == which) && wg_list_handle(&list->rows, event, false);
}

static void handle_other(expression_editor *editor, const wg_event *event)
{
    if (handle_list(editor, FOCUS_NAMES, &editor->names, event) ||
        handle_list(editor, FOCUS_FUNCTIONS, &editor->functions, event))
        return;
    if (event->key == WG_PAGE_DOWN || event->key == WG_PAGE_UP)
        editor->row += event->key == WG_PAGE_DOWN ? 1 : editor->row ? -1 : 0;
    else if (editor->focus != FOCUS_TEXT && (event->key == WG_LEFT || event->key == WG_RIGHT))
        move_focus(editor, event->key);
    else if (wg_editor_handle(&editor->text, event))
        editor->focus = FOCUS_TEXT;
    wg_editor_drop_secrets(&editor->text);
}

static verdict handle(expression_editor *editor, const wg_event *event)
{
    wg_key key = event->key;
    if (key != WG_TAB)
        editor->completions = 0;
    if (!event->text && key != WG_BACKSPACE) /* text that arrives in a burst is checked once */
        expression_check(editor);
    if (event->type == WG_HANGUP)
        return editor->text.text.size ? ACCEPTED : CANCELLED;
    if (key == WG_ESCAPE && editor->focus != FOCUS_TEXT && !event->spot.key)
        editor->focus = FOCUS_TEXT;
    else if (wg_cancels(event))
        return CANCELLED;
    else if (key == WG_ENTER || key == KEY_OK)
        return key == KEY_OK ? accept_text(editor) : press_enter(editor);
    else if (key == KEY_VALIDATE || key == WG_F(7))
        validate(editor);
    else if (key == KEY_PARAMETER)
        add_parameter(editor);
    else if (key == WG_TAB && editor->focus == FOCUS_TEXT)
        complete(editor);
    else if (key == WG_TAB || key == WG_BACKTAB)
        move_focus(editor, key);
    else
        handle_other(editor, event);
    return GO_ON;
}

bool ask_expression(designer *app, mw_document *copy, mw_element *element, const mw_prop *prop, const char *title)
{
    const char *proposal = proposal_for(app, element, prop),
               *initial = proposal ? proposal : mw_get(element, prop->key);
    initial = initial ? initial : "";
    expression_editor editor = {
        .draft = {.app = app, .copy = copy, .element = element, .prop = prop}, .title = title, .text.multiline = true};
    wg_editor_set(&editor.text, initial);
    editor.text.selected = proposal || mw_constant_find(mw_str_of(initial)) != NULL; /* a placeholder, such as TRUE */
    wg_string_set(&editor.text.killed, wg_string_text(&app->cancelled_text));
    expression_check(&editor);

    wg_layer layer = {.draw = expression_draw, .context = &editor, .opaque = true};
    wg_push_layer(&layer);
    verdict outcome = GO_ON;
    while (outcome == GO_ON) {
        wg_event event = wg_next_event();
        if (event.type != WG_WAKE && event.type != WG_NOTHING)
            outcome = handle(&editor, &event);
    }
    wg_pop_layer();

    const char *text = wg_editor_text(&editor.text);
    if (outcome == ACCEPTED) {
        mw_set(copy, element, prop->key, *text ? text : NULL);
    } else if (*text && strcmp(text, initial) != 0) {
        wg_string_set(&app->cancelled_text, text);
        say(app, WG_PLAIN, "Cancelled. In the editor, Ctrl-Y brings that text back.");
    }
    draft_free(&editor.draft);
    wg_editor_free(&editor.text);
    wg_grid_free(&editor.names);
    wg_grid_free(&editor.functions);
    wg_string_free(&editor.typed);
    return outcome == ACCEPTED;
}
