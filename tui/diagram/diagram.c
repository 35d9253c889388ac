#include "tui/diagram/diagram.h"

#include "tui/diagram/layout.h"
#include "tui/diagram/state.h"
#include "tui/workspace/counts.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/problems.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "widgets/grid.h"

#include <limits.h>
#include <stdlib.h>

enum { NORTH = 1, SOUTH = 2, WEST = 4, EAST = 8, LOOK_AHEAD = 24, LINE_COST = 1000 };

static const char *const junctions[(NORTH | SOUTH | WEST | EAST) + 1] = {
    [NORTH] = "│",
    [SOUTH] = "│",
    [NORTH | SOUTH] = "│",
    [WEST] = "─",
    [EAST] = "─",
    [WEST | EAST] = "─",
    [NORTH | WEST] = "┘",
    [NORTH | EAST] = "└",
    [SOUTH | WEST] = "┐",
    [SOUTH | EAST] = "┌",
    [NORTH | SOUTH | WEST] = "┤",
    [NORTH | SOUTH | EAST] = "├",
    [NORTH | WEST | EAST] = "┴",
    [SOUTH | WEST | EAST] = "┬",
    [NORTH | SOUTH | WEST | EAST] = "┼",
};

static int lines_wanted(designer *app)
{
    return layout_diagram(app).height;
}

static bool is_stop(const layout_item *item)
{
    return item->role == ITEM_NODE || item->role == ITEM_GROUP;
}

static const layout_item *find_item(const layout *diagram, const mw_node *node, const mw_output *group)
{
    const layout_item *found = NULL;
    MW_EACH (item, &diagram->items)
        if (item->node == node &&
            (item->role == ITEM_NODE || (item->role == ITEM_GROUP && node->outputs.items[item->output] == group)))
            found = item;
    return found;
}

static const layout_item *cursor_item(const designer *app, const layout *diagram)
{
    bool on_group = diagram_of(app)->on_group || (app->focus != PANE_DIAGRAM && app->tab == MW_TAB_GROUPS);
    return find_item(diagram, selected_node(app), on_group ? selected_output(app) : NULL);
}

static void scroll_to(designer *app, const layout *diagram, const layout_item *item, wg_rect view)
{
    if (item) {
        diagram_of(app)->left = MW_MAX(diagram_of(app)->left, item->x + item->width + LOOK_AHEAD - view.width);
        diagram_of(app)->left = MW_MIN(diagram_of(app)->left, item->x - MW_MIN(LOOK_AHEAD, view.width / 4));
        diagram_of(app)->top = MW_MIN(MW_MAX(diagram_of(app)->top, item->y + 2 - view.height), item->y);
    }
    int width = MW_MAX(diagram->width, item ? item->x + item->width : 0); /* with its closing bracket */
    diagram_of(app)->left = MW_MAX(MW_MIN(diagram_of(app)->left, width - view.width), 0);
    diagram_of(app)->top = MW_MAX(MW_MIN(diagram_of(app)->top, diagram->height - view.height), 0);
}

static wg_pen pen_in(const designer *app, wg_rect view, int x, int y)
{
    wg_pen pen = wg_pen_at(view, y - diagram_of(app)->top);
    pen.x += x - diagram_of(app)->left;
    return pen;
}

static void draw_lines(designer *app, const layout *diagram, wg_rect view)
{
    int left = diagram_of(app)->left, top = diagram_of(app)->top;
    uint8_t *cells = MW_NEW_ARRAY(&app->scratch, uint8_t, (size_t)view.width * (size_t)view.height);
    MW_EACH (line, &diagram->lines)
        for (int y = MW_MAX(line->y1, top); y <= MW_MIN(line->y2, top + view.height - 1); y++)
            for (int x = MW_MAX(line->x1, left); x <= MW_MIN(line->x2, left + view.width - 1); x++)
                cells[(y - top) * view.width + x - left] |= (y > line->y1 ? NORTH : 0) | (y < line->y2 ? SOUTH : 0) |
                                                            (x > line->x1 ? WEST : 0) | (x < line->x2 ? EAST : 0);
    for (int i = 0; i < view.width * view.height; i++) {
        wg_pen pen = pen_in(app, view, left + i % view.width, top + i / view.width);
        if (cells[i])
            wg_put(&pen, WG_FAINT, junctions[cells[i]]);
    }
}

static void draw_item(designer *app, const layout_item *item, wg_rect view, bool has_cursor)
{
    wg_pen pen = pen_in(app, view, item->x, item->y);
    if (item->y < diagram_of(app)->top || item->y >= diagram_of(app)->top + view.height)
        return;
    int start = MW_MAX(pen.x, pen.left);
    if (item->role != ITEM_NOTE)
        wg_add_spot((wg_rect){start, pen.y, MW_MIN(pen.x + item->width, pen.right) - start, 1},
                    (wg_spot){.owner = diagram_of(app),
                              .row = item->node->index,
                              .column = item->role == ITEM_GROUP ? item->output + 1 : 0});
    if (!is_stop(item)) {
        wg_put(&pen, item->style, item->text);
        return;
    }
    bool selected = item->node == selected_node(app) &&
                    (item->role == ITEM_NODE || item->node->outputs.items[item->output] == selected_output(app));
    bool bracketed = selected && item->role == ITEM_NODE;
    const char *sign = problem_sign(item->problem);
    wg_style style = selected ? WG_ACCENT | WG_BOLD : WG_PLAIN;
    int end = MW_MIN(pen.x + item->width, pen.right);
    pen.flags = has_cursor ? WG_REVERSE : 0;
    wg_put(&pen, style, bracketed ? "[" : " ");
    pen.right = MW_MIN(pen.right, start + item->width - (*sign ? 3 : 1));
    wg_put(&pen, style, item->text);
    pen.right = end;
    wg_putf(&pen, problem_style(item->problem), "%s%s", *sign ? " " : "", sign);
    wg_put(&pen, style, bracketed ? "]" : " ");
}

static void draw(designer *app, wg_rect box, bool focused)
{
    layout diagram = layout_diagram(app);
    wg_rect view = wg_inset(box, 1, 1);
    const layout_item *cursor = cursor_item(app, &diagram);
    scroll_to(app, &diagram, cursor, view);

    wg_pen title = wg_title(box, 0, pane_title_style(focused), "Mapping");
    const dry_run *best = counts_best(app);
    if (best && dry_run_is_partial(best))
        wg_put(&title, WG_WARNING, " counts from a sample ");
    const char *more =
        scratch_text(app, "%s%s%s%s", diagram_of(app)->left ? "← " : "", diagram_of(app)->top ? "↑ " : "",
                     diagram_of(app)->top + view.height < diagram.height ? "↓ " : "",
                     diagram_of(app)->left + view.width < diagram.width ? "→ " : "");
    title.x = title.right - wg_width(more) - (int)strlen(" more ");
    if (*more)
        wg_putf(&title, WG_FAINT, " more %s", more);

    if (!diagram.items.count)
        wg_paragraph(wg_inset(view, 1, 0), WG_FAINT, "The mapping is empty. Press a here to add a source.");
    draw_lines(app, &diagram, view);
    MW_EACH (item, &diagram.items)
        draw_item(app, item, view, focused && item == cursor);
}

static void go_to(designer *app, const layout_item *item)
{
    if (!item)
        return;
    select_node(app, item->node->element->id);
    diagram_of(app)->on_group = item->role == ITEM_GROUP;
    if (diagram_of(app)->on_group)
        select_output(app, item->output);
}

/* The nearest stop at least `lines` lines down, or up when that is negative; else the farthest there is. */
static const layout_item *vertical_neighbour(const layout *diagram, const layout_item *from, int lines)
{
    const layout_item *best = NULL;
    long best_cost = LONG_MAX;
    MW_EACH (item, &diagram->items) {
        long cost = labs((long)item->y - from->y - lines) * LINE_COST + abs(item->x - from->x);
        if (is_stop(item) && (long)(item->y - from->y) * lines > 0 && cost < best_cost) {
            best = item;
            best_cost = cost;
        }
    }
    return best;
}

static const layout_item *left_neighbour(designer *app, const layout *diagram, const layout_item *from)
{
    if (from->role == ITEM_GROUP)
        return find_item(diagram, from->node, NULL);
    const mw_element *input = main_link(from->node);
    const mw_node *parent = NULL;
    const mw_output *output = input ? link_source(app, input, &parent) : NULL;
    return parent ? find_item(diagram, parent, output) : NULL;
}

static const layout_item *right_neighbour(designer *app, const layout *diagram, const layout_item *from)
{
    const mw_output *output = selected_output(app);
    if (from->role == ITEM_NODE && output && output->name)
        return find_item(diagram, from->node, output);
    MW_EACH (item, &diagram->items)
        if (item->node && item->y == from->y && item->x > from->x)
            return find_item(diagram, item->node, NULL);
    return output && output->readers.count ? find_item(diagram, output->readers.items[0], NULL) : NULL;
}

static bool click(designer *app, const layout *diagram, const wg_spot *spot)
{
    if (spot->owner != diagram_of(app))
        return false;
    const mw_node *node = designer_plan(app)->nodes.items[spot->row];
    go_to(app, find_item(diagram, node, spot->column ? node->outputs.items[spot->column - 1] : NULL));
    return true;
}

static bool handle(designer *app, const wg_event *event)
{
    layout diagram = layout_diagram(app);
    const layout_item *from = cursor_item(app, &diagram);
    wg_key key = wg_arrow_for(event->key);
    int page = diagram_of(app)->base.area.height;
    if (event->type == WG_CLICK)
        return click(app, &diagram, &event->spot);
    if (key < WG_UP || key > WG_PAGE_DOWN || !diagram.items.count)
        return false;
    if (!from || key == WG_HOME)
        go_to(app, diagram.items.items);
    else if (key == WG_LEFT || key == WG_RIGHT)
        go_to(app, (key == WG_LEFT ? left_neighbour : right_neighbour)(app, &diagram, from));
    else
        go_to(app, vertical_neighbour(&diagram, from,
                                      key == WG_UP          ? -1
                                      : key == WG_DOWN      ? 1
                                      : key == WG_PAGE_UP   ? -page
                                      : key == WG_PAGE_DOWN ? page
                                                            : diagram.height));
    return true;
}

static bool find(designer *app, const char *text)
{
    layout diagram = layout_diagram(app);
    const layout_item *from = cursor_item(app, &diagram);
    size_t start = from ? (size_t)(from - diagram.items.items) : 0;
    for (size_t i = 1; i <= diagram.items.count; i++) {
        const layout_item *item = &diagram.items.items[(start + i) % diagram.items.count];
        if (is_stop(item) &&
            (wg_contains(item->text, text) || (item->role == ITEM_NODE && wg_contains(item->node->name, text)))) {
            go_to(app, item);
            return true;
        }
    }
    return false;
}

/* NULL unless it has several, some of which may be drawn far away. */
static const char *describe_inputs(designer *app, const mw_node *node)
{
    mw_buf text = {0};
    size_t count = 0;
    MW_EACH_CHILD (input, node->element, "input") {
        const char *from = mw_given(input, "from"), *group = mw_given(input, "group");
        if (from)
            mw_buf_printf(&text, "%s %s%s%s", count++ ? "," : "Reads", from, group ? " as " : "", group ? group : "");
    }
    mw_buf_add_byte(&text, '.');
    const char *described = mw_buf_finish(&text, &app->scratch);
    return count > 1 ? described : NULL;
}

/* NULL when it has none. */
static const char *describe_settings(designer *app, const mw_node *node)
{
    const mw_prop *expression = schema_main_expression(node->element->schema);
    const char *condition = expression ? mw_given(node->element, expression->key) : NULL;
    const char *settings = element_summary(app, node->element, true);
    if (!condition && !*settings)
        return NULL;
    char *text = mw_printf(&app->scratch, "%s · %s%s%s", node->kind->schema.label, condition ? condition : "",
                           condition && *settings ? " · " : "", settings);
    for (char *end = text; (end = strchr(end, '\n'));)
        *end = ' ';
    return text;
}

static const char *explain(designer *app, wg_style *style)
{
    const mw_node *node = selected_node(app);
    const mw_output *output = selected_output(app);
    if (!node)
        return NULL;
    const mw_element *element =
        diagram_of(app)->on_group && output && output->element ? output->element : node->element;
    const mw_diag *problem = problem_marked_at(app, element, NULL);
    if (problem && problem->level > MW_NOTE) {
        *style = problem_style(problem);
        return problem_text(app, problem);
    }
    const char *description = mw_given(node->element, "description");
    const char *inputs = describe_inputs(app, node);
    description = description ? description : describe_settings(app, node);
    if (inputs)
        return scratch_text(app, "%s %s", inputs, description ? description : "");
    return description ? description : node->kind->schema.summary;
}

static void on_notice(designer *app, const notice *what)
{
    if (what->kind == NOTICE_NODE_CHOSEN)
        diagram_of(app)->on_group = false;
}

const mw_node *diagram_first_node(designer *app)
{
    layout diagram = layout_diagram(app);
    return diagram.items.count ? diagram.items.items[0].node : NULL;
}

const pane_type diagram_pane_type = {
    .name = "Diagram",
    .size = sizeof(diagram_pane),
    .actions = diagram_actions,
    .draw = draw,
    .handle = handle,
    .find = find,
    .explain = explain,
    .on_notice = on_notice,
    .lines_wanted = lines_wanted,
};
