/* Drawing, on ncurses. */
#include "widgets/draw.h"

#include <curses.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { SPOTS_MAX = 8192, EIGHTHS = 8, BUTTON_GAP = 2, BUTTON_FRAME = 4 };
/* Mid-tones of the 256, which can be read on black and on white. The usual yellow and cyan fade on white. */
enum { GREY = 244, BLUE = 32, GREEN = 28, ORANGE = 166, RED = 196, PINK = 163, OLIVE = 64, VIOLET = 134, TEAL = 30 };
enum { MANY = 256 };

static struct {
    attr_t roles[WG_ROLE_COUNT];
    struct {
        wg_rect area;
        wg_spot spot;
    } spots[SPOTS_MAX];
    size_t spot_count;
    bool cursor_shown;
    int cursor_x, cursor_y;
} frame;

void wg_start_styles(bool colour)
{
    static const struct {
        short of_256, of_8;
        attr_t without_colour;
    } looks[WG_ROLE_COUNT] = {
        [WG_FAINT] = {GREY, GREY, A_DIM},
        [WG_ACCENT] = {BLUE, COLOR_CYAN, A_BOLD},
        [WG_GOOD] = {GREEN, COLOR_GREEN, A_NORMAL},
        [WG_WARNING] = {ORANGE, COLOR_YELLOW, A_BOLD},
        [WG_BAD] = {RED, COLOR_RED, A_BOLD},
        [WG_SPECIAL] = {PINK, COLOR_MAGENTA, A_UNDERLINE},
        [WG_LITERAL] = {OLIVE, COLOR_GREEN, A_NORMAL},
        [WG_KEYWORD] = {VIOLET, COLOR_YELLOW, A_BOLD},
        [WG_GREEN] = {GREEN, COLOR_GREEN, A_NORMAL},
        [WG_BLUE] = {BLUE, COLOR_BLUE, A_NORMAL},
        [WG_ORANGE] = {ORANGE, COLOR_YELLOW, A_NORMAL},
        [WG_VIOLET] = {VIOLET, COLOR_MAGENTA, A_NORMAL},
        [WG_TEAL] = {TEAL, COLOR_CYAN, A_NORMAL},
        [WG_PINK] = {PINK, COLOR_RED, A_NORMAL},
    };
    colour = colour && has_colors() && start_color() == OK && use_default_colors() == OK;
    for (int role = WG_FAINT; role < WG_ROLE_COUNT; role++) {
        /* With more than 256, a number is red, green and blue rather than a place in the palette. */
        short ink = (short)(COLORS == MANY ? looks[role].of_256 : looks[role].of_8);
        bool painted = colour && (COLORS == MANY || ink <= COLOR_WHITE) && init_pair((short)role, ink, -1) == OK;
        frame.roles[role] = painted ? COLOR_PAIR(role) : looks[role].without_colour;
    }
}

static attr_t attributes(wg_style style)
{
    /* A selection is one even band: reversed colours would be a patchwork. */
    attr_t base = style & WG_REVERSE ? A_REVERSE : frame.roles[style & WG_ROLE];
    return base | (style & WG_BOLD ? A_BOLD : 0) | (style & WG_UNDERLINE ? A_UNDERLINE : 0);
}

wg_rect wg_whole_screen(void)
{
    return (wg_rect){0, 0, COLS, LINES};
}

void wg_cover(void)
{
    frame.spot_count = 0;
    frame.cursor_shown = false;
}

void wg_fade(void)
{
    attr_t faint = frame.roles[WG_FAINT];
    for (int line = 0; line < LINES; line++)
        mvchgat(line, 0, -1, faint & ~A_COLOR, (short)PAIR_NUMBER(faint), NULL);
}

wg_rect wg_begin_frame(void)
{
    erase();
    wg_cover();
    return wg_whole_screen();
}

void wg_end_frame(void)
{
    if (!frame.cursor_shown)
        curs_set(0);
    move(frame.cursor_shown ? frame.cursor_y : LINES - 1, frame.cursor_shown ? frame.cursor_x : 0);
    refresh();
    if (frame.cursor_shown)
        curs_set(1);
}

void wg_show_cursor(int x, int y)
{
    frame.cursor_shown = true;
    frame.cursor_x = x;
    frame.cursor_y = y;
}

wg_rect wg_inset(wg_rect area, int columns, int lines)
{
    return (wg_rect){area.x + columns, area.y + lines, WG_MAX(area.width - 2 * columns, 0),
                     WG_MAX(area.height - 2 * lines, 0)};
}

wg_rect wg_take_top(wg_rect *area, int lines)
{
    wg_rect strip = *area;
    strip.height = WG_MAX(WG_MIN(lines, area->height), 0);
    area->y += strip.height;
    area->height -= strip.height;
    return strip;
}

wg_rect wg_take_bottom(wg_rect *area, int lines)
{
    lines = WG_MAX(WG_MIN(lines, area->height), 0);
    area->height -= lines;
    return (wg_rect){area->x, area->y + area->height, area->width, lines};
}

wg_rect wg_take_left(wg_rect *area, int columns)
{
    wg_rect strip = *area;
    strip.width = WG_MAX(WG_MIN(columns, area->width), 0);
    area->x += strip.width;
    area->width -= strip.width;
    return strip;
}

void wg_add_spot(wg_rect area, wg_spot spot)
{
    if (frame.spot_count == SPOTS_MAX)
        return;
    frame.spots[frame.spot_count].area = area;
    frame.spots[frame.spot_count++].spot = spot;
}

wg_spot wg_spot_at(int x, int y)
{
    for (size_t i = frame.spot_count; i-- > 0;) {
        wg_rect area = frame.spots[i].area;
        if (x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height)
            return frame.spots[i].spot;
    }
    return (wg_spot){0};
}

wg_pen wg_pen_at(wg_rect area, int line)
{
    bool inside = line >= 0 && line < area.height;
    return (wg_pen){.x = area.x, .y = area.y + line, .left = area.x, .right = area.x + (inside ? area.width : 0)};
}

static void stamp(wg_pen *pen, wg_style style, const wg_glyph *glyph)
{
    /* A combining mark joins the cell before it, which must be the pen's own. */
    bool fits = pen->x >= pen->left + (glyph->width == 0) && pen->x + glyph->width <= WG_MIN(pen->right, COLS);
    if (fits && move(pen->y, pen->x) == OK) {
        attrset(attributes((glyph->spelt ? WG_SPECIAL | (style & ~WG_ROLE) : style) | pen->flags));
        addstr(glyph->shown);
    }
    pen->x += glyph->width;
}

static void stamp_text(wg_pen *pen, wg_style style, const char *text)
{
    wg_glyph glyph = wg_glyph_at(text, strlen(text), WG_PROSE);
    stamp(pen, style, &glyph);
}

static void put(wg_pen *pen, const char *text, size_t size, wg_reading reading, wg_style style, const wg_style *styles)
{
    int room = pen->right - pen->x;
    if (room <= 0)
        return;
    bool cut = wg_measure(text, size, reading, room) > room;
    size_t first = 0, last = size;
    while (reading == WG_DATA && first < size && text[first] == ' ')
        first++;
    while (reading == WG_DATA && last > first && text[last - 1] == ' ')
        last--;
    for (size_t at = 0; at < size;) {
        wg_glyph glyph = wg_glyph_at(text + at, size - at, reading);
        if (pen->x + glyph.width > pen->right - cut)
            break;
        if (at < first || at >= last)
            stamp_text(pen, WG_SPECIAL, "·");
        else
            stamp(pen, styles ? styles[at] : style, &glyph);
        at += glyph.size;
    }
    if (cut) {
        stamp_text(pen, WG_FAINT | (style & WG_REVERSE), "…");
        wg_pad_to(pen, pen->right);
    }
}

void wg_put(wg_pen *pen, wg_style style, const char *text)
{
    put(pen, text, strlen(text), WG_PROSE, style, NULL);
}

void wg_putf(wg_pen *pen, wg_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0)
        wg_out_of_memory();
    va_end(arguments);
    wg_put(pen, style, text);
    free(text);
}

void wg_put_styled(wg_pen *pen, const char *text, size_t size, const wg_style *styles)
{
    put(pen, text, size, WG_PROSE, WG_PLAIN, styles);
}

void wg_put_key(wg_pen *pen, wg_style style, const char *text, wg_key key)
{
    int start = pen->x;
    wg_put(pen, style, text);
    wg_add_spot((wg_rect){start, pen->y, pen->x - start, 1}, (wg_spot){.key = key});
}

void wg_put_value(wg_pen *pen, wg_style style, const char *text, size_t size)
{
    if (size)
        put(pen, text, size, WG_DATA, style, NULL);
    else
        wg_put(pen, WG_SPECIAL, "''");
}

void wg_repeat(wg_pen *pen, wg_style style, const char *glyph, int count)
{
    for (; count > 0 && pen->x < pen->right; count--)
        stamp_text(pen, style, glyph);
}

void wg_pad_to(wg_pen *pen, int x)
{
    wg_repeat(pen, WG_PLAIN, " ", x - pen->x);
}

void wg_put_bar(wg_pen *pen, double share, int width)
{
    static const char *const parts[EIGHTHS] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    int end = pen->x + width;
    int eighths = share > 0 ? WG_MAX((int)(WG_MIN(share, 1) * width * EIGHTHS), 1) : 0;
    wg_style flags = pen->flags;
    pen->flags = 0; /* reversed, a bar would show its complement */
    wg_repeat(pen, WG_ACCENT, "█", eighths / EIGHTHS);
    wg_put(pen, WG_ACCENT, parts[eighths % EIGHTHS]);
    wg_pad_to(pen, end);
    pen->flags = flags;
}

void wg_clear(wg_rect area)
{
    for (int line = 0; line < area.height; line++) {
        wg_pen pen = wg_pen_at(area, line);
        wg_pad_to(&pen, pen.right);
    }
}

static void rule(wg_rect box, int line, wg_style style, const char *left, const char *middle, const char *right)
{
    wg_pen pen = wg_pen_at(box, line);
    wg_put(&pen, style, left);
    wg_repeat(&pen, *middle == ' ' ? WG_PLAIN : style, middle, box.width - 2);
    wg_put(&pen, style, right);
}

void wg_box(wg_rect area, wg_style style)
{
    rule(area, 0, style, "┌", "─", "┐");
    for (int line = 1; line < area.height - 1; line++)
        rule(area, line, style, "│", " ", "│");
    rule(area, area.height - 1, style, "└", "─", "┘");
}

void wg_divide(wg_rect box, int line, wg_style style)
{
    rule(box, line, style, "├", "─", "┤");
}

wg_pen wg_title(wg_rect box, int line, wg_style style, const char *title)
{
    wg_pen pen = wg_pen_at(wg_inset(box, 2, 0), line);
    wg_putf(&pen, style, " %s ", title);
    return pen;
}

void wg_scrollbar(wg_rect area, size_t top, size_t count)
{
    size_t height = (size_t)area.height;
    if (area.height < 2 || count <= height)
        return;
    size_t length = WG_MAX(height * height / count, 1);
    size_t start = WG_MIN(top, count - height) * (height - length) / (count - height);
    for (size_t line = start; line < start + length; line++) {
        wg_pen pen = wg_pen_at((wg_rect){area.x + area.width, area.y, 1, area.height}, (int)line);
        wg_put(&pen, WG_PLAIN, "┃");
    }
}

int wg_paragraph_height(const char *text, int width)
{
    int height = 0;
    for (size_t at = 0, size = strlen(text); at < size; height++)
        at += wg_wrap(text + at, size - at, width);
    return height;
}

void wg_paragraph(wg_rect area, wg_style style, const char *text)
{
    size_t size = strlen(text);
    for (int line = 0; size && line < area.height; line++) {
        size_t taken = line == area.height - 1 ? size : wg_wrap(text, size, area.width);
        wg_pen pen = wg_pen_at(area, line);
        put(&pen, text, taken - (text[taken - 1] == ' ' || text[taken - 1] == '\n'), WG_PROSE, style, NULL);
        text += taken;
        size -= taken;
    }
}

int wg_buttons_width(const wg_button *buttons)
{
    int width = -BUTTON_GAP;
    for (; buttons->label; buttons++)
        width += wg_width(buttons->label) + BUTTON_FRAME + BUTTON_GAP;
    return width;
}

void wg_put_buttons(wg_pen *pen, const wg_button *buttons, int focused)
{
    pen->x = WG_MAX(pen->x, pen->right - wg_buttons_width(buttons));
    for (int i = 0; buttons[i].label; i++) {
        int start = pen->x;
        wg_putf(pen, i == focused ? WG_REVERSE : WG_PLAIN, "[ %s ]", buttons[i].label);
        wg_add_spot((wg_rect){start, pen->y, pen->x - start, 1}, (wg_spot){.key = buttons[i].key});
        pen->x += BUTTON_GAP;
    }
}

void wg_put_tabs(wg_pen *pen, const char *const *names, size_t current, wg_style current_style)
{
    for (size_t i = 0; names[i]; i++) {
        int start = pen->x;
        wg_putf(pen, i == current ? current_style : WG_PLAIN, i == current ? "[%zu %s]" : " %zu %s ", i + 1, names[i]);
        wg_add_spot((wg_rect){start, pen->y, pen->x - start, 1}, (wg_spot){.key = '1' + (wg_key)i});
        pen->x++;
    }
}
