#include "tui/diagram/flow_view.h"

#include "tui/diagram/captions.h"
#include "tui/diagram/looks.h"
#include "tui/diagram/paint.h"
#include "tui/diagram/pictures.h"
#include "tui/diagram/state.h"
#include "tui/workspace/counts.h"
#include "tui/workspace/problems.h"
#include "tui/workspace/text.h"

enum { LOOK_AHEAD = 24 };

static viewport scroll_to(diagram_pane *own, const picture *drawn, const picture_item *item, wg_rect area)
{
    if (item) {
        own->left = MW_MAX(own->left, item->x + item->width + LOOK_AHEAD - area.width);
        own->left = MW_MIN(own->left, item->x - MW_MIN(LOOK_AHEAD, area.width / 4));
        own->top = MW_MIN(MW_MAX(own->top, item->y + item_height(item) + 1 - area.height), item->y);
    }
    int width = MW_MAX(drawn->width, item ? item->x + item->width : 0); /* with its closing bracket */
    own->left = MW_MAX(MW_MIN(own->left, width - area.width), 0);
    own->top = MW_MAX(MW_MIN(own->top, drawn->height - area.height), 0);
    return (viewport){area, own->left, own->top};
}

static void draw_stop(designer *app, const picture_item *item, const viewport *view, bool has_cursor)
{
    stop_look look = look_of_stop(app, item);
    wg_pen pen = pen_in(view, item->x, item->y), second = pen_in(view, item->x + NAME_INDENT, item->y + 1);
    int end = pen.x + item->width - 1, edge = pen.right;
    pen.flags = second.flags = has_cursor ? WG_REVERSE : 0;
    wg_put(&pen, look.name, look.open);
    if (item->role == ITEM_NODE) {
        wg_put(&pen, look.kind, kind_mark(item->node->node->kind));
        wg_put(&pen, look.mark ? WG_WARNING : look.name, look.mark ?: look.light ?: " ");
    }
    pen.right = MW_MIN(edge, end - (*problem_sign(look.problem) ? SIGN_WIDTH : 0));
    paint_text(&pen, look.name, item->text);
    pen.right = edge;
    paint_problem(&pen, look.problem);
    if (item->second) {
        wg_pad_to(&pen, end);
        paint_text(&second, look.name, item->second);
        wg_pad_to(&second, end + 1);
    }
    wg_put(&pen, look.name, look.close);
}

static void draw_count(designer *app, const picture_item *item, const viewport *view)
{
    wg_style style = WG_PLAIN;
    const char *text = item->role == ITEM_CAPTION ? caption_text(app, item->node, &style)
                                                  : counts_text(app, item->node->node->outputs.items[item->outlet]);
    wg_pen pen = pen_in(view, item->x + item->width - wg_width(text), item->y);
    paint_text(&pen, style, text);
}

const char *flow_draw(designer *app, wg_rect area, bool focused)
{
    const picture *drawn = flow_picture(app);
    const picture_item *cursor = cursor_item(app, drawn);
    viewport view = scroll_to(diagram_of(app), drawn, cursor, area);
    int right = view.left + area.width, bottom = view.top + area.height;
    paint_lines(app, drawn, &view);
    MW_EACH (item, &drawn->items) {
        if (item->x >= right || item->x + item->width <= view.left || item->y >= bottom ||
            item->y + item_height(item) <= view.top)
            continue;
        if (item->role == ITEM_NOTE || item->role == ITEM_REFERENCE) {
            paint_note(app, item, &view);
            continue;
        }
        add_item_spot(app, item, &view, item->x, item->width);
        if (item_is_stop(item))
            draw_stop(app, item, &view, focused && item == cursor);
        else
            draw_count(app, item, &view);
    }
    return scratch_text(app, "%s%s%s%s", view.left ? "← " : "", view.top ? "↑ " : "",
                        bottom < drawn->height ? "↓ " : "", right < drawn->width ? "→ " : "");
}
