/* Editing text of one or many lines, with readline's keys. */
#include "widgets/editor.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum { DEFAULT_WIDTH = 76, CONTINUATION_MASK = 0xc0, CONTINUATION = 0x80, ANY_WIDTH = INT_MAX / 2 };

const char *wg_editor_text(const wg_editor *editor)
{
    return wg_string_text(&editor->text);
}

static wg_secret_mask secrets;

wg_secret_mask wg_set_secret_mask(wg_secret_mask next)
{
    wg_secret_mask previous = secrets;
    secrets = next;
    return previous;
}

/* The caller frees it. */
static wg_string masked(const wg_editor *editor, bool is_finished)
{
    wg_string copy = {0};
    wg_string_set(&copy, wg_editor_text(editor));
    if (secrets.mask && copy.size)
        secrets.mask(secrets.context, copy.data, is_finished);
    return copy;
}

/* The size of the text when it holds none. */
static size_t first_secret(const wg_editor *editor)
{
    wg_string shown = masked(editor, true);
    size_t at = 0;
    while (at < shown.size && shown.data[at] == editor->text.data[at])
        at++;
    wg_string_free(&shown);
    return at;
}

const char *wg_editor_refusal(const wg_editor *editor)
{
    return first_secret(editor) < editor->text.size ? secrets.refusal : NULL;
}

void wg_editor_drop_secrets(wg_editor *editor)
{
    if (secrets.mask && editor->text.size)
        secrets.mask(secrets.context, editor->text.data, true);
}

static void splice(wg_editor *editor, size_t start, size_t end, const char *text)
{
    wg_string_splice(&editor->text, start, end, text, strlen(text));
    editor->cursor = start + strlen(text);
    editor->selected = false;
    editor->revision++;
}

void wg_editor_set(wg_editor *editor, const char *text)
{
    splice(editor, 0, editor->text.size, text);
    wg_string_set(&editor->before, text);
}

void wg_editor_replace(wg_editor *editor, size_t start, size_t end, const char *text)
{
    if (start == end && !*text)
        return;
    if (start < first_secret(editor)) /* what marks it as a secret may be about to change */
        wg_editor_drop_secrets(editor);
    wg_string_set(&editor->before, wg_editor_text(editor));
    splice(editor, start, end, text);
}

static wg_glyph glyph_at(const wg_editor *editor, size_t at)
{
    return wg_glyph_at(editor->text.data + at, editor->text.size - at, WG_PROSE);
}

/* A letter and its combining marks are one step. */
static size_t step_right(const wg_editor *editor, size_t at)
{
    if (at < editor->text.size)
        at += glyph_at(editor, at).size;
    while (at < editor->text.size && glyph_at(editor, at).width == 0)
        at += glyph_at(editor, at).size;
    return at;
}

static size_t step_left(const wg_editor *editor, size_t at)
{
    while (at > 0) {
        at--;
        if ((editor->text.data[at] & CONTINUATION_MASK) != CONTINUATION && glyph_at(editor, at).width > 0)
            break;
    }
    return at;
}

static bool in_word(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= CONTINUATION;
}

static bool in_blank_word(char byte)
{
    return !isspace((unsigned char)byte);
}

static size_t word_left(const wg_editor *editor, bool (*belongs)(char))
{
    size_t at = editor->cursor;
    while (at > 0 && !belongs(editor->text.data[at - 1]))
        at--;
    while (at > 0 && belongs(editor->text.data[at - 1]))
        at--;
    return at;
}

static size_t word_right(const wg_editor *editor)
{
    size_t at = editor->cursor;
    while (at < editor->text.size && !in_word(editor->text.data[at]))
        at++;
    while (at < editor->text.size && in_word(editor->text.data[at]))
        at++;
    return at;
}

static size_t line_start(const wg_editor *editor)
{
    const char *text = wg_editor_text(editor), *found = memrchr(text, '\n', editor->cursor);
    return found ? (size_t)(found - text) + 1 : 0;
}

static size_t line_end(const wg_editor *editor)
{
    return editor->cursor + strcspn(wg_editor_text(editor) + editor->cursor, "\n");
}

/* One line of the screen. The last column is kept for the cursor. */
typedef struct line {
    size_t start, end;
    bool last;
} line;

static line line_from(const wg_editor *editor, size_t start, int width)
{
    const char *text = wg_editor_text(editor);
    size_t end = start + wg_wrap(text + start, editor->text.size - start, (width ? width : DEFAULT_WIDTH) - 1);
    return (line){start, end, end == editor->text.size && (end == start || text[end - 1] != '\n')};
}

static wg_position position_at(const wg_editor *editor, size_t offset, int width)
{
    int number = 0;
    line current = line_from(editor, 0, width);
    for (; !current.last && offset >= current.end; number++)
        current = line_from(editor, current.end, width);
    return (wg_position){
        number, wg_measure(wg_editor_text(editor) + current.start, offset - current.start, WG_PROSE, ANY_WIDTH)};
}

wg_position wg_editor_position(const wg_editor *editor, size_t offset)
{
    return position_at(editor, WG_MIN(offset, editor->text.size), editor->width);
}

int wg_editor_height(const wg_editor *editor, int width)
{
    return position_at(editor, editor->text.size, width).line + 1;
}

static size_t offset_at(const wg_editor *editor, wg_position position)
{
    line current = line_from(editor, 0, editor->width);
    for (int number = 0; number < position.line && !current.last; number++)
        current = line_from(editor, current.end, editor->width);
    size_t at = current.start, stop = current.last ? current.end : step_left(editor, current.end);
    for (int column = 0; at < stop && column < position.column; at = step_right(editor, at))
        column += glyph_at(editor, at).width;
    return at;
}

bool wg_editor_move_lines(wg_editor *editor, int lines)
{
    wg_position position = wg_editor_position(editor, editor->cursor);
    int line_number = WG_MAX(WG_MIN(position.line + lines, wg_editor_height(editor, editor->width) - 1), 0);
    if (line_number == position.line)
        return false;
    editor->cursor = offset_at(editor, (wg_position){line_number, position.column});
    return true;
}

static bool move(wg_editor *editor, wg_key key)
{
    switch (key) {
    case WG_LEFT:
    case WG_CTRL('B'):
        editor->cursor = step_left(editor, editor->cursor);
        return true;
    case WG_RIGHT:
    case WG_CTRL('F'):
        editor->cursor = step_right(editor, editor->cursor);
        return true;
    case WG_WORD_LEFT:
        editor->cursor = word_left(editor, in_word);
        return true;
    case WG_WORD_RIGHT:
        editor->cursor = word_right(editor);
        return true;
    case WG_HOME:
    case WG_CTRL('A'):
        editor->cursor = line_start(editor);
        return true;
    case WG_END:
    case WG_CTRL('E'):
        editor->cursor = line_end(editor);
        return true;
    case WG_UP:
    case WG_CTRL('P'):
        return wg_editor_move_lines(editor, -1);
    case WG_DOWN:
    case WG_CTRL('N'):
        return wg_editor_move_lines(editor, 1);
    default:
        return false;
    }
}

static bool kill_text(wg_editor *editor, size_t start, size_t end)
{
    wg_string shown = masked(editor, true);
    if (start < end)
        wg_string_splice(&editor->killed, 0, editor->killed.size, shown.data + start, end - start);
    wg_string_free(&shown);
    wg_editor_replace(editor, start, end, "");
    return true;
}

static void undo(wg_editor *editor)
{
    wg_string now = editor->text;
    editor->text = editor->before;
    editor->before = now;
    size_t at = editor->text.size; /* the cursor goes to the end of what changed */
    for (size_t other = now.size; at && other && editor->text.data[at - 1] == now.data[other - 1]; other--)
        at--;
    while (at < editor->text.size && (editor->text.data[at] & CONTINUATION_MASK) == CONTINUATION)
        at++;
    editor->cursor = at;
    editor->revision++;
}

static bool change(wg_editor *editor, wg_key key)
{
    size_t at = editor->cursor;
    switch (key) {
    case WG_BACKSPACE:
        wg_editor_replace(editor, editor->selected ? 0 : step_left(editor, at), at, "");
        return true;
    case WG_DELETE:
    case WG_CTRL('D'):
        wg_editor_replace(editor, editor->selected ? 0 : at, step_right(editor, at), "");
        return true;
    case WG_CTRL('U'):
        return kill_text(editor, line_start(editor), at);
    case WG_CTRL('K'):
        return kill_text(editor, at, line_end(editor) > at ? line_end(editor) : step_right(editor, at));
    case WG_CTRL('W'):
        return kill_text(editor, word_left(editor, in_blank_word), at);
    case WG_DELETE_WORD_LEFT:
        return kill_text(editor, word_left(editor, in_word), at);
    case WG_DELETE_WORD_RIGHT:
        return kill_text(editor, at, word_right(editor));
    case WG_CTRL('Y'):
        wg_editor_replace(editor, at, at, wg_string_text(&editor->killed));
        return true;
    case WG_CTRL('_'):
        undo(editor);
        return true;
    case WG_CTRL('J'):
        wg_editor_replace(editor, at, at, editor->multiline ? "\n" : "");
        return editor->multiline;
    default:
        return false;
    }
}

/* Drops what a file could not hold. On one line, a line end becomes a space, or nothing when it comes last. */
static void insert(wg_editor *editor, const char *text, bool joins_last)
{
    wg_string clean = {0};
    size_t size = strlen(text);
    while (!editor->multiline && size && text[size - 1] == '\n')
        size--;
    for (size_t at = 0; at < size;) {
        wg_glyph glyph = wg_glyph_at(text + at, size - at, WG_PROSE);
        if (!glyph.spelt || glyph.size > 1)
            wg_string_add(&clean, text[at] == '\n' && !editor->multiline ? " " : text + at, glyph.size);
        at += glyph.size;
    }
    (joins_last ? splice : wg_editor_replace)(editor, editor->selected ? 0 : editor->cursor, editor->cursor,
                                              wg_string_text(&clean));
    wg_string_free(&clean);
}

bool wg_editor_handle(wg_editor *editor, const wg_event *event)
{
    if (event->text)
        insert(editor, event->text, editor->typing && event->type == WG_KEY);
    else if (event->type == WG_CLICK && event->spot.owner == editor)
        editor->cursor =
            offset_at(editor, (wg_position){event->y - editor->area.y + editor->top, event->x - editor->area.x});
    else if (!move(editor, event->key) && !change(editor, event->key))
        return false;
    editor->typing = event->text && event->type == WG_KEY;
    editor->selected = false;
    return true;
}

static void draw_text(wg_editor *editor, wg_rect area, const wg_style *styles, bool focused)
{
    editor->area = area;
    editor->width = area.width;
    wg_position cursor = wg_editor_position(editor, editor->cursor);
    int height = wg_editor_height(editor, area.width);
    editor->top = WG_MIN(editor->top, WG_MIN(cursor.line, WG_MAX(height - area.height, 0)));
    editor->top = WG_MAX(editor->top, cursor.line - area.height + 1);

    line current = line_from(editor, 0, area.width);
    for (int number = 0; number < WG_MIN(height, editor->top + area.height); number++) {
        wg_pen pen = wg_pen_at(area, number - editor->top);
        pen.flags = editor->selected ? WG_REVERSE : 0;
        wg_put_styled(&pen, wg_editor_text(editor) + current.start, current.end - current.start,
                      styles ? styles + current.start : NULL);
        current = line_from(editor, current.end, area.width);
    }
    wg_add_spot(area, (wg_spot){.owner = editor});
    if (focused)
        wg_show_cursor(area.x + cursor.column, area.y + cursor.line - editor->top);
    area.width++;
    wg_scrollbar(area, (size_t)editor->top, (size_t)height);
}

void wg_editor_draw(wg_editor *editor, wg_rect area, const wg_style *styles, bool focused)
{
    wg_string typed = editor->text;
    editor->text = masked(editor, false);
    draw_text(editor, area, styles, focused);
    wg_string_free(&editor->text);
    editor->text = typed;
}

void wg_editor_free(wg_editor *editor)
{
    wg_string_free(&editor->text);
    wg_string_free(&editor->killed);
    wg_string_free(&editor->before);
    *editor = (wg_editor){0};
}
