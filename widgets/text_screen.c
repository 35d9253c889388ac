#include "widgets/text_screen.h"

#include "widgets/action.h"
#include "widgets/editor.h"
#include "widgets/layer.h"

#include <stdlib.h>
#include <string.h>

enum { KEY_ACCEPT = WG_CTRL('S'), KEY_GO_TO = WG_CTRL('G'), KEY_CLEAR = WG_CTRL('X') };
enum { NOTE_LINES_MAX = 3, WHEEL_LINES = 3, DECIMAL = 10 };

typedef enum verdict { GO_ON, ACCEPTED, CANCELLED } verdict;

typedef struct text_screen {
    const wg_prompt *prompt;
    wg_editor editor;
    wg_string refusal;
    wg_key last_key;
} text_screen;

/* From 1, as a database counts lines in its messages. */
static size_t line_number_at(const text_screen *state, size_t offset)
{
    size_t number = 1;
    for (size_t at = 0; at < offset; at++)
        number += state->editor.text.data[at] == '\n';
    return number;
}

static void draw(void *context, wg_rect screen)
{
    text_screen *state = context;
    wg_pen keys = wg_pen_at(wg_inset(wg_take_bottom(&screen, 1), 1, 0), 0);
    wg_put_hint(&keys, KEY_ACCEPT, "OK");
    wg_put_hint(&keys, WG_ESCAPE, "Cancel");
    wg_put_hint(&keys, KEY_GO_TO, "Go to line");
    wg_put_hint(&keys, KEY_CLEAR, "Clear");
    wg_put_hint(&keys, WG_CTRL('_'), "Undo");

    const char *note = state->refusal.size ? state->refusal.data : state->prompt->help ? state->prompt->help : "";
    wg_rect notes = wg_take_bottom(&screen, WG_MIN(wg_paragraph_height(note, screen.width - 2), NOTE_LINES_MAX));
    wg_paragraph(wg_inset(notes, 1, 0), state->refusal.size ? WG_BAD : WG_FAINT, note);

    wg_box(screen, WG_ACCENT);
    wg_title(screen, 0, WG_BOLD, state->prompt->title);
    wg_rect inside = wg_inset(screen, 2, 1);
    wg_pen place = wg_dialog_hints(inside);
    wg_putf(&place, WG_PLAIN, "line %zu of %zu ", line_number_at(state, state->editor.cursor),
            line_number_at(state, state->editor.text.size));
    wg_editor_draw(&state->editor, inside, NULL, true);
}

static verdict accept_text(text_screen *state)
{
    const wg_prompt *prompt = state->prompt;
    const char *refusal = wg_editor_refusal(&state->editor);
    if (!refusal && prompt->refuse)
        refusal = prompt->refuse(prompt->context, wg_editor_text(&state->editor));
    wg_string_set(&state->refusal, refusal ? refusal : "");
    return refusal ? GO_ON : ACCEPTED;
}

static bool is_changed(const text_screen *state)
{
    return strcmp(wg_editor_text(&state->editor), state->prompt->initial ? state->prompt->initial : "") != 0;
}

static verdict ask_before_leaving(text_screen *state)
{
    if (!is_changed(state))
        return CANCELLED;
    wg_page page = {0};
    wg_page_add(&page, WG_PLAIN, "The text has been changed.");
    wg_key key = wg_ask("Keep it?", &page, (wg_button[]){{"Keep", 'k'}, {"Discard", 'd'}, {"Go on", WG_ESCAPE}, {0}});
    wg_page_free(&page);
    return key == 'k' ? accept_text(state) : key == 'd' ? CANCELLED : GO_ON;
}

static const char *refuse_line_number(void *context, const char *text)
{
    (void)context;
    return *text && !text[strspn(text, "0123456789")] ? NULL : "type a number";
}

static void go_to_line(text_screen *state)
{
    wg_string answer = {0};
    if (wg_ask_text(&(wg_prompt){.title = "Go to line", .refuse = refuse_line_number}, &answer)) {
        const char *text = wg_editor_text(&state->editor), *start = text;
        for (unsigned long number = strtoul(answer.data, NULL, DECIMAL); number > 1 && strchr(start, '\n'); number--)
            start = strchr(start, '\n') + 1;
        state->editor.cursor = (size_t)(start - text);
    }
    wg_string_free(&answer);
}

static void scroll(wg_editor *editor, const wg_event *event)
{
    int lines = event->type == WG_WHEEL ? WHEEL_LINES : WG_MAX(editor->area.height - 1, 1);
    lines = event->key == WG_UP || event->key == WG_PAGE_UP ? -lines : lines;
    editor->top = WG_MAX(editor->top + lines, 0);
    wg_editor_move_lines(editor, lines);
}

/* A terminal that does not mark its pastes sends their line ends and tabs as keys. */
static void edit(text_screen *state, const wg_event *event)
{
    wg_key key = event->key;
    if (key == WG_ENTER || key == WG_TAB)
        wg_editor_handle(&state->editor, &(wg_event){.type = WG_KEY, .key = key, .text = key == WG_TAB ? "\t" : "\n"});
    else if (key == KEY_CLEAR)
        wg_editor_replace(&state->editor, 0, state->editor.text.size, "");
    else if (key != WG_CTRL('J') || state->last_key != WG_ENTER)
        wg_editor_handle(&state->editor, event);
}

static verdict handle(text_screen *state, const wg_event *event)
{
    wg_key key = event->key;
    if (event->type == WG_HANGUP) {
        wg_editor_drop_secrets(&state->editor);
        return is_changed(state) ? ACCEPTED : CANCELLED;
    }
    wg_string_set(&state->refusal, "");
    if (wg_cancels(event))
        return ask_before_leaving(state);
    if (key == KEY_ACCEPT)
        return accept_text(state);
    if (key == KEY_GO_TO)
        go_to_line(state);
    else if (key == WG_PAGE_UP || key == WG_PAGE_DOWN || event->type == WG_WHEEL)
        scroll(&state->editor, event);
    else
        edit(state, event);
    state->last_key = key;
    return GO_ON;
}

bool wg_ask_long_text(const wg_prompt *prompt, wg_string *answer)
{
    text_screen state = {.prompt = prompt, .editor.multiline = true};
    wg_editor_set(&state.editor, prompt->initial ? prompt->initial : "");
    state.editor.cursor = 0;
    wg_layer layer = {.draw = draw, .context = &state, .opaque = true};
    wg_push_layer(&layer);
    verdict outcome = GO_ON;
    while (outcome == GO_ON) {
        wg_event event = wg_next_event();
        if (event.type != WG_WAKE && event.type != WG_NOTHING)
            outcome = handle(&state, &event);
    }
    wg_pop_layer();
    wg_string_set(answer, wg_editor_text(&state.editor));
    wg_editor_free(&state.editor);
    wg_string_free(&state.refusal);
    return outcome == ACCEPTED;
}
