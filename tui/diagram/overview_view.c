#include "tui/diagram/overview_view.h"

#include "tui/diagram/captions.h"
#include "tui/diagram/layout/labels.h"
#include "tui/diagram/looks.h"
#include "tui/diagram/paint.h"
#include "tui/diagram/pictures.h"
#include "tui/diagram/state.h"
#include "tui/workspace/counts.h"
#include "tui/workspace/problems.h"
#include "tui/workspace/text.h"

enum {
    COLUMN_WIDTH_MIN = 36,
    STUB_LINES = 2, /* over and under a column, for the lanes that go on */
    NAME_WIDTH_MIN = 5,
    COUNT_WIDTH = 9,
    RULE_WIDTH_MIN = 10,
};

typedef struct columns {
    int lines, count, shown;
} columns;

static int divide_up(int total, int share)
{
    return (total + share - 1) / share;
}

/* Goes by the screen rather than the pane, so that a longer message moves no node to another column. */
static columns columns_for(const picture *drawn)
{
    wg_rect room = whole_pane();
    int most_lines = MW_MAX(room.height - STUB_LINES, 1), most_shown = room.width / COLUMN_WIDTH_MIN;
    if (drawn->height <= room.height || most_shown < 2)
        return (columns){MW_MAX(drawn->height, 1), 1, 1};
    int count = divide_up(drawn->height, most_lines);
    return count > most_shown ? (columns){most_lines, count, most_shown}
                              : (columns){divide_up(drawn->height, count), count, count};
}

int overview_column_lines(designer *app)
{
    return columns_for(overview_picture(app)).lines;
}

/* After the name, as far as there is room: its count, and what it does. */
static void draw_details(designer *app, const picture_item *item, wg_pen pen, int names_end)
{
    const mw_output *group = item->role == ITEM_GROUP ? item->node->node->outputs.items[item->outlet] : NULL;
    wg_style style = WG_FAINT;
    const char *count = group ? counts_text(app, group) : caption_text(app, item->node, &style);
    int counts_end = pen.left + names_end + (counts_best(app) && !counts_best(app)->failure ? COUNT_WIDTH : SIGN_WIDTH);
    bool has_rule = pen.right - counts_end >= RULE_WIDTH_MIN;
    pen.x = MW_MAX(pen.x, (has_rule ? counts_end : pen.right - 1) - wg_width(count));
    if (pen.x + wg_width(count) < pen.right)
        wg_put(&pen, style, count);
    if (has_rule)
        wg_putf(&pen, WG_FAINT, "  %s", group ? group_rule(group) : node_settings(app, item->node->node));
}

static wg_pen draw_stop(designer *app, const picture_item *item, const viewport *view, bool has_cursor)
{
    stop_look look = look_of_stop(app, item);
    wg_pen pen = pen_in(view, 0, item->y);
    wg_put(&pen, look.name, look.light ?: " ");
    wg_put(&pen, WG_WARNING, look.mark ?: " ");
    pen = pen_in(view, item->mark_x, item->y);
    wg_put(&pen, look.kind, item->role == ITEM_GROUP ? "▸" : kind_mark(item->node->node->kind));
    pen = pen_in(view, item->x, item->y);
    pen.flags = has_cursor ? WG_REVERSE : 0;
    wg_put(&pen, look.name, look.open);
    int room = pen.right - pen.x - 1 - (*problem_sign(look.problem) ? SIGN_WIDTH : 0);
    wg_put(&pen, look.name, label_shorten(&app->scratch, item->text, MW_MAX(room, NAME_WIDTH_MIN)));
    paint_problem(&pen, look.problem);
    wg_put(&pen, look.name, look.close);
    pen.flags = 0;
    return pen;
}

static void draw_column(designer *app, const picture *drawn, const viewport *view, const picture_item *cursor)
{
    paint_lines(app, drawn, view);
    const picture_item *end = drawn->items.items + drawn->items.count;
    MW_EACH (item, &drawn->items) {
        if (!item_is_stop(item) || item->y < view->top || item->y >= view->top + view->area.height)
            continue;
        add_item_spot(app, item, view, 0, view->area.width);
        wg_pen pen = draw_stop(app, item, view, item == cursor);
        const picture_item *reference = item + 1;
        for (; reference < end && !item_is_stop(reference) && pen.x < pen.right; reference++)
            wg_put(&pen, WG_FAINT, reference->text);
        draw_details(app, item, pen, drawn->width);
    }
}

/* On one line of the screen: the lanes that run from line `y` of the picture to the next. */
static void draw_stubs(const picture *drawn, wg_rect column, int line, int y, const char *sign)
{
    MW_EACH (lane, &drawn->lines)
        if (lane->y1 <= y && lane->y2 > y) {
            wg_pen pen = wg_pen_at(column, line);
            pen.x += lane->x1;
            wg_put(&pen, WG_FAINT, sign);
        }
}

/* So that one column's counts do not run into the next one's marks. */
static void draw_divider(wg_rect strip)
{
    for (int line = 0; line < strip.height; line++) {
        wg_pen pen = wg_pen_at(strip, line);
        wg_put(&pen, WG_FAINT, "│");
    }
}

/* Keeps `at` among the `shown` that start at `*first`, out of `count`. */
static void keep_in_view(int *first, int at, int shown, int count)
{
    *first = MW_MIN(MW_MAX(*first, at + 1 - shown), at);
    *first = MW_MAX(MW_MIN(*first, count - shown), 0);
}

const char *overview_draw(designer *app, wg_rect area)
{
    diagram_pane *own = diagram_of(app);
    const picture *drawn = overview_picture(app);
    const picture_item *cursor = cursor_item(app, drawn);
    columns all = columns_for(drawn);
    int at = cursor ? cursor->y : 0, stub = all.count > 1, lines = MW_MAX(MW_MIN(all.lines, area.height - stub), 0);
    keep_in_view(&own->overview_column, at / all.lines, all.shown, all.count);
    keep_in_view(&own->overview_top, at % all.lines, lines, all.lines);
    int first = own->overview_column, top = own->overview_top;
    for (int i = 0; i < all.shown; i++) {
        if (i)
            draw_divider(wg_take_left(&area, 1));
        wg_rect column = wg_take_left(&area, area.width / (all.shown - i));
        viewport view = {{column.x, column.y + stub, column.width, lines}, .top = (first + i) * all.lines + top};
        draw_column(app, drawn, &view, cursor);
        if (stub) {
            draw_stubs(drawn, column, 0, view.top - 1, "↓");
            draw_stubs(drawn, column, 1 + lines, view.top + lines - 1, "↓");
        }
    }
    return scratch_text(app, "%s%s%s%s", first ? "← " : "", top ? "↑ " : "", top + lines < all.lines ? "↓ " : "",
                        first + all.shown < all.count ? "→ " : "");
}

void overview_draw_list(designer *app, wg_rect area)
{
    const picture *drawn = overview_picture(app);
    const picture_item *cursor = cursor_item(app, drawn);
    keep_in_view(&diagram_of(app)->overview_top, cursor ? cursor->y : 0, area.height, drawn->height);
    draw_column(app, drawn, &(viewport){area, .top = diagram_of(app)->overview_top}, NULL);
    wg_scrollbar(area, (size_t)diagram_of(app)->overview_top, (size_t)drawn->height);
}
