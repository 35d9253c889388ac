/* Drawing. Every byte passes through wg_glyph_at and is clipped, so no text can move the cursor or leave its place. */
#pragma once

#include "widgets/input.h"

/* One role, with any of the flags. Roles are told apart by words or marks as well, since colour may be off. */
typedef uint16_t wg_style;

enum {
    WG_PLAIN,
    WG_FAINT,
    WG_ACCENT,
    WG_GOOD,
    WG_WARNING,
    WG_BAD,
    WG_SPECIAL, /* NULL, and characters that are spelt out */
    WG_LITERAL,
    WG_KEYWORD,
    WG_GREEN, /* from here on, colours that mean nothing alone, and are plain text when colour is off */
    WG_BLUE,
    WG_ORANGE,
    WG_VIOLET,
    WG_TEAL,
    WG_PINK,
    WG_ROLE_COUNT,
    WG_ROLE = 0xff,
    WG_BOLD = 1 << 8,
    WG_REVERSE = 1 << 9,
    WG_UNDERLINE = 1 << 10,
    WG_LABEL = 1 << 11, /* in a wg_page, what wraps is indented past this */
};

typedef struct wg_rect {
    int x, y, width, height;
} wg_rect;

void wg_start_styles(bool colour);

/* Between these two, everything is drawn afresh; only what changed is sent. */
wg_rect wg_begin_frame(void);
void wg_end_frame(void);
wg_rect wg_whole_screen(void);
/* Forgets the cursor and what can be clicked, for a dialog that covers them. */
void wg_cover(void);
/* Makes all that has been drawn faint. */
void wg_fade(void);
void wg_show_cursor(int x, int y);

wg_rect wg_inset(wg_rect area, int columns, int lines);
/* Each takes a strip off `area` and returns it. */
wg_rect wg_take_top(wg_rect *area, int lines);
wg_rect wg_take_bottom(wg_rect *area, int lines);
wg_rect wg_take_left(wg_rect *area, int columns);

/* Later spots cover earlier ones. */
void wg_add_spot(wg_rect area, wg_spot spot);
wg_spot wg_spot_at(int x, int y);

/* Writes along one line, from `x` up to `right`. What falls before `left` is left out, for sideways scrolling. */
typedef struct wg_pen {
    int x, y, left, right;
    wg_style flags; /* added to all that it writes */
} wg_pen;

/* A line outside the area gives a pen that writes nothing. */
wg_pen wg_pen_at(wg_rect area, int line);
/* Text that does not fit ends in an ellipsis. */
void wg_put(wg_pen *pen, wg_style style, const char *text);
void wg_putf(wg_pen *pen, wg_style style, const char *format, ...) WG_PRINTF(3);
/* `styles` is NULL, or holds a style for each byte. */
void wg_put_styled(wg_pen *pen, const char *text, size_t size, const wg_style *styles);
/* Text that stands for `key` when it is clicked. */
void wg_put_key(wg_pen *pen, wg_style style, const char *text, wg_key key);
/* A value from a user's data: edge spaces, emptiness and control characters can all be seen. */
void wg_put_value(wg_pen *pen, wg_style style, const char *text, size_t size);
void wg_repeat(wg_pen *pen, wg_style style, const char *glyph, int count);
void wg_pad_to(wg_pen *pen, int x);
/* Any share above zero shows something. */
void wg_put_bar(wg_pen *pen, double share, int width);

void wg_clear(wg_rect area);
/* Clears the area and frames it. */
void wg_box(wg_rect area, wg_style style);
/* A line across a box, `line` lines from its top. */
void wg_divide(wg_rect box, int line, wg_style style);
/* Writes a title into that line of the box's frame, and returns the pen. */
wg_pen wg_title(wg_rect box, int line, wg_style style, const char *title);
/* Marks, on the column right of `area`, which part of `count` lines is in view. */
void wg_scrollbar(wg_rect area, size_t top, size_t count);

int wg_paragraph_height(const char *text, int width);
void wg_paragraph(wg_rect area, wg_style style, const char *text);

typedef struct wg_button {
    const char *label; /* NULL ends a list */
    wg_key key;
} wg_button;

int wg_buttons_width(const wg_button *buttons);
/* At the right end of the pen's line. `focused` is an index, or -1. */
void wg_put_buttons(wg_pen *pen, const wg_button *buttons, int focused);
/* Tabs that the keys 1, 2, 3 and so on choose. `names` ends in NULL. */
void wg_put_tabs(wg_pen *pen, const char *const *names, size_t current, wg_style current_style);
