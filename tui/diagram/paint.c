#include "tui/diagram/paint.h"

#include "tui/diagram/captions.h"
#include "tui/diagram/looks.h"
#include "tui/diagram/state.h"
#include "tui/workspace/problems.h"
#include "tui/workspace/selection.h"

enum {
    NORTH = 1,
    SOUTH = 2,
    WEST = 4,
    EAST = 8,
    UPRIGHT = NORTH | SOUTH,
    LEVEL = WEST | EAST,
    LIGHTS = LIGHT_VALUE + 1
};

/* By the arms that meet, then by their light. */
static const char *const junctions[(UPRIGHT | LEVEL) + 1][LIGHTS] = {
    [NORTH] = {"│", "╎", "┃"},         [SOUTH] = {"│", "╎", "┃"},          [UPRIGHT] = {"│", "╎", "┃"},
    [WEST] = {"─", "╌", "━"},          [EAST] = {"─", "╌", "━"},           [LEVEL] = {"─", "╌", "━"},
    [NORTH | WEST] = {"┘", "┘", "┛"},  [NORTH | EAST] = {"└", "└", "┗"},   [SOUTH | WEST] = {"┐", "┐", "┓"},
    [SOUTH | EAST] = {"┌", "┌", "┏"},  [UPRIGHT | WEST] = {"┤", "┤", "┫"}, [UPRIGHT | EAST] = {"├", "├", "┣"},
    [NORTH | LEVEL] = {"┴", "┴", "┻"}, [SOUTH | LEVEL] = {"┬", "┬", "┳"},  [UPRIGHT | LEVEL] = {"┼", "┼", "╋"},
};

static const wg_style light_styles[LIGHTS] = {WG_FAINT, WG_ORANGE, WG_ACCENT | WG_BOLD};

typedef struct line_cell {
    uint8_t arms[LIGHTS]; /* those with at least that light */
    bool ends_line;       /* else lines that meet here only cross */
} line_cell;

wg_pen pen_in(const viewport *view, int x, int y)
{
    wg_pen pen = wg_pen_at(view->area, y - view->top);
    pen.x += x - view->left;
    return pen;
}

void paint_text(wg_pen *pen, wg_style style, const char *text)
{
    int start = pen->x;
    wg_put(pen, style, text);
    wg_pen edge = *pen;
    edge.x = pen->left;
    if (start < pen->left && pen->x > pen->left)
        wg_put(&edge, WG_FAINT, "…");
}

static path_light light_of_link(const designer *app, const graph_link *link)
{
    if (!path_title(app))
        return LIGHT_OFF;
    return path_at_link(app, link->from->node->element->id, link->to->node->element->id);
}

static path_light light_of_group(const designer *app, const graph_node *node, size_t outlet)
{
    path_light brightest = LIGHT_OFF;
    MW_EACH (link, &node->outlets[outlet]) {
        path_light light = light_of_link(app, *link);
        brightest = MW_MAX(brightest, light);
    }
    return brightest;
}

static void trace_line(const designer *app, const picture_line *line, const viewport *view, line_cell *cells)
{
    int left = MW_MAX(line->x1, view->left), right = MW_MIN(line->x2, view->left + view->area.width - 1);
    int top = MW_MAX(line->y1, view->top), bottom = MW_MIN(line->y2, view->top + view->area.height - 1);
    if (left > right || top > bottom)
        return;
    path_light light = line->link ? light_of_link(app, line->link) : light_of_group(app, line->node, line->outlet);
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++) {
            line_cell *cell = &cells[(y - view->top) * view->area.width + x - view->left];
            uint8_t arms = (y > line->y1 ? NORTH : 0) | (y < line->y2 ? SOUTH : 0) | (x > line->x1 ? WEST : 0) |
                           (x < line->x2 ? EAST : 0);
            cell->ends_line |= arms != UPRIGHT && arms != LEVEL;
            for (path_light level = LIGHT_OFF; level <= light; level++)
                cell->arms[level] |= arms;
        }
}

static void paint_cell(wg_pen pen, const line_cell *cell)
{
    unsigned arms = cell->arms[LIGHT_OFF];
    if (!cell->ends_line && arms == (UPRIGHT | LEVEL))
        arms = UPRIGHT;
    path_light light = cell->arms[LIGHT_VALUE] & arms       ? LIGHT_VALUE
                       : cell->arms[LIGHT_CONDITION] & arms ? LIGHT_CONDITION
                                                            : LIGHT_OFF;
    bool is_all_lit = (cell->arms[light] & arms) == arms;
    wg_put(&pen, light_styles[light], junctions[arms][is_all_lit ? light : LIGHT_OFF]);
}

void paint_lines(designer *app, const picture *drawn, const viewport *view)
{
    int width = view->area.width, count = width * view->area.height;
    line_cell *cells = MW_NEW_ARRAY(&app->scratch, line_cell, (size_t)count);
    MW_EACH (line, &drawn->lines)
        trace_line(app, line, view, cells);
    for (int i = 0; i < count; i++)
        if (cells[i].arms[LIGHT_OFF])
            paint_cell(pen_in(view, view->left + i % width, view->top + i / width), &cells[i]);
}

void add_item_spot(designer *app, const picture_item *item, const viewport *view, int x, int width)
{
    bool is_group = item->role == ITEM_GROUP || item->role == ITEM_GROUP_COUNT;
    for (int line = 0; line < item_height(item); line++) {
        wg_pen pen = pen_in(view, x, item->y + line);
        int start = MW_MAX(pen.x, pen.left), end = MW_MIN(pen.x + width, pen.right);
        if (start < end)
            wg_add_spot((wg_rect){start, pen.y, end - start, 1}, (wg_spot){.owner = diagram_of(app),
                                                                           .row = item->node->node->element->id,
                                                                           .column = is_group ? item->outlet + 1 : 0});
    }
}

void paint_note(designer *app, const picture_item *item, const viewport *view)
{
    wg_pen pen = pen_in(view, item->x, item->y);
    paint_text(&pen, light_styles[item->link ? light_of_link(app, item->link) : LIGHT_OFF], item->text);
    if (item->role == ITEM_REFERENCE)
        add_item_spot(app, item, view, item->x, item->width);
}

stop_look look_of_stop(designer *app, const picture_item *item)
{
    static const char *const light_signs[LIGHTS] = {[LIGHT_CONDITION] = "?", [LIGHT_VALUE] = "="};
    const mw_node *node = item->node->node;
    const mw_output *group = item->role == ITEM_GROUP ? node->outputs.items[item->outlet] : NULL;
    bool is_selected = node == selected_node(app) && (!group || group == selected_output(app));
    path_light light = group ? light_of_group(app, item->node, item->outlet) : path_at_node(app, node->element->id);
    bool is_faded = path_title(app) && !light;
    return (stop_look){
        .open = is_selected && !group ? "[" : " ",
        .close = is_selected && !group ? "]" : " ",
        .light = light_signs[light],
        .mark = !group && node_is_marked(app, node->element->id) ? "●" : NULL,
        .problem = group ? group_problem(app, group) : problem_marked_at(app, node->element, NULL),
        .name = is_selected                                ? WG_ACCENT | WG_BOLD
                : light == LIGHT_VALUE                     ? WG_BOLD
                : is_faded || (item->node->host && !light) ? WG_FAINT
                                                           : WG_PLAIN,
        .kind = is_faded || group ? WG_FAINT : kind_style(node->kind),
    };
}

void paint_problem(wg_pen *pen, const mw_diag *problem)
{
    if (*problem_sign(problem))
        wg_putf(pen, problem_style(problem), " %s", problem_sign(problem));
}
