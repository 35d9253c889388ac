/* The dialogs that show a page or ask for a line of text. */
#include "widgets/dialog.h"

#include "widgets/action.h"
#include "widgets/editor.h"
#include "widgets/layer.h"

enum { MARGIN = 2, TITLE_FRAME = 4, PAGE_WIDTH_MAX = 96, PROMPT_WIDTH = 60, PROMPT_LINES_MAX = 14, BUTTON_LINES = 2 };

wg_rect wg_dialog_frame(wg_rect screen, const char *title, int width, int height)
{
    wg_rect box = {.width = WG_MIN(WG_MAX(width, wg_width(title) + TITLE_FRAME) + 2 * MARGIN, screen.width),
                   .height = WG_MIN(height + 2, screen.height - 1)};
    box.x = (screen.width - box.width) / 2;
    box.y = (screen.height - box.height) / 2;
    wg_clear((wg_rect){0, screen.height - 1, screen.width, 1}); /* the key bar there does not apply now */
    wg_fade();
    wg_clear(wg_inset(box, box.x ? -1 : 0, 0));
    wg_box(box, WG_ACCENT);
    wg_title(box, 0, WG_BOLD, title);
    return wg_inset(box, MARGIN, 1);
}

wg_pen wg_dialog_hints(wg_rect inside)
{
    wg_pen pen = wg_pen_at((wg_rect){inside.x, inside.y + inside.height, inside.width, 1}, 0);
    wg_put(&pen, WG_PLAIN, " ");
    return pen;
}

typedef struct question {
    const char *title;
    wg_page *page;
    const wg_button *buttons;
    int focused, count;
} question;

static void draw_question(void *context, wg_rect screen)
{
    question *asked = context;
    int width = WG_MAX(wg_page_width(asked->page), wg_buttons_width(asked->buttons));
    width = WG_MIN(width, WG_MIN(PAGE_WIDTH_MAX, screen.width - 2 * MARGIN));
    int lines = wg_page_height(asked->page, width);
    wg_rect inside = wg_dialog_frame(screen, asked->title, width, lines + BUTTON_LINES);
    wg_pen pen = wg_pen_at(wg_take_bottom(&inside, BUTTON_LINES), BUTTON_LINES - 1);
    if (lines > inside.height)
        wg_put(&pen, WG_FAINT, "↑ ↓ for more");
    wg_put_buttons(&pen, asked->buttons, asked->focused);
    wg_page_draw(asked->page, inside);
}

static wg_key answer_to(question *asked, const wg_event *event)
{
    wg_key key = event->key;
    if (wg_cancels(event))
        return WG_ESCAPE;
    if (key == WG_ENTER)
        return asked->buttons[asked->focused].key;
    for (int i = 0; i < asked->count; i++)
        if (key == asked->buttons[i].key)
            return key;
    if (key == WG_TAB || key == WG_RIGHT || key == 'l')
        asked->focused = (asked->focused + 1) % asked->count;
    else if (key == WG_BACKTAB || key == WG_LEFT || key == 'h')
        asked->focused = (asked->focused + asked->count - 1) % asked->count;
    else
        wg_page_handle(asked->page, event);
    return 0;
}

wg_key wg_ask(const char *title, wg_page *page, const wg_button *buttons)
{
    question asked = {.title = title, .page = page, .buttons = buttons, .count = 1};
    while (buttons[asked.count].label)
        asked.count++;
    wg_layer layer = {.draw = draw_question, .context = &asked};
    wg_push_layer(&layer);
    wg_key answer = 0;
    while (!answer) {
        wg_event event = wg_next_event();
        answer = answer_to(&asked, &event);
    }
    wg_pop_layer();
    return answer;
}

void wg_tell(const char *title, wg_page *page)
{
    wg_ask(title, page, (wg_button[]){{"Close", 'q'}, {0}});
}

typedef struct text_question {
    const wg_prompt *prompt;
    wg_editor editor;
    wg_string refusal;
} text_question;

static void draw_text_question(void *context, wg_rect screen)
{
    text_question *asked = context;
    const wg_prompt *prompt = asked->prompt;
    const char *note = asked->refusal.size ? asked->refusal.data : prompt->help ? prompt->help : "";
    int width = WG_MIN(PROMPT_WIDTH, screen.width - 2 * MARGIN);
    int lines = WG_MIN(wg_editor_height(&asked->editor, width - 2), PROMPT_LINES_MAX);
    wg_rect inside = wg_dialog_frame(screen, prompt->title, width, lines + wg_paragraph_height(note, width));

    wg_pen hints = wg_dialog_hints(inside);
    wg_put_hint(&hints, WG_ENTER, "OK");
    if (prompt->complete)
        wg_put_hint(&hints, WG_TAB, "Complete");
    wg_put_hint(&hints, WG_ESCAPE, "Cancel");

    wg_rect field = wg_take_top(&inside, lines);
    wg_pen mark = wg_pen_at(wg_take_left(&field, 2), 0);
    wg_put(&mark, WG_ACCENT, "›");
    wg_editor_draw(&asked->editor, field, NULL, true);
    wg_paragraph(inside, asked->refusal.size ? WG_BAD : WG_FAINT, note);
}

static bool accepts(text_question *asked, const wg_event *event)
{
    const wg_prompt *prompt = asked->prompt;
    const char *text = wg_editor_text(&asked->editor);
    if (event->key == WG_ENTER || event->key == WG_CTRL('J')) {
        const char *refusal = wg_editor_refusal(&asked->editor);
        if (!refusal && prompt->refuse)
            refusal = prompt->refuse(prompt->context, text);
        wg_string_set(&asked->refusal, refusal ? refusal : "");
        return !refusal;
    }
    const char *completed = event->key == WG_TAB && prompt->complete ? prompt->complete(prompt->context, text) : NULL;
    if (completed)
        wg_editor_set(&asked->editor, completed);
    if (completed || wg_editor_handle(&asked->editor, event))
        wg_string_set(&asked->refusal, "");
    return false;
}

bool wg_ask_text(const wg_prompt *prompt, wg_string *answer)
{
    text_question asked = {.prompt = prompt};
    wg_editor_set(&asked.editor, prompt->initial ? prompt->initial : "");
    asked.editor.selected = true;
    wg_layer layer = {.draw = draw_text_question, .context = &asked};
    wg_push_layer(&layer);
    wg_event event;
    do
        event = wg_next_event();
    while (!wg_cancels(&event) && !accepts(&asked, &event));
    wg_pop_layer();
    wg_string_set(answer, wg_editor_text(&asked.editor));
    wg_editor_free(&asked.editor);
    wg_string_free(&asked.refusal);
    return !wg_cancels(&event);
}
