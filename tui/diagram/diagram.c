#include "tui/diagram/diagram.h"

#include "tui/diagram/captions.h"
#include "tui/diagram/flow_view.h"
#include "tui/diagram/layout/labels.h"
#include "tui/diagram/overview_view.h"
#include "tui/diagram/pictures.h"
#include "tui/diagram/state.h"
#include "tui/workspace/counts.h"
#include "tui/workspace/node_marks.h"
#include "tui/workspace/problems.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/text.h"
#include "widgets/grid.h"

enum { LIST_LINES_MIN = 3 };

static int lines_wanted(designer *app)
{
    return flow_picture(app)->height;
}

static const picture *shown_picture(designer *app)
{
    return shows_overview(app) ? overview_picture(app) : flow_picture(app);
}

/* Leaves out what the line has no room for. */
static void add_to_title(wg_pen *pen, wg_style style, const char *text)
{
    if (wg_width(text) <= pen->right - pen->x)
        wg_put(pen, style, text);
}

/* In another pane `o` does something else, and a lit path's legend needs the room. */
static const char *other_view_hint(designer *app, bool focused, const char *more)
{
    if (focused)
        return shows_overview(app) ? "o flow " : *more ? "o overview " : "";
    return *more && !path_title(app) ? "Tab here, then o: overview " : "";
}

static void draw_title(designer *app, wg_rect box, bool focused, const char *more)
{
    bool is_overview = focused && shows_overview(app);
    wg_pen title = wg_title(box, 0, pane_title_style(focused), is_overview ? "Overview" : "Mapping"), right = title;
    const char *other_view = other_view_hint(app, focused, more);
    const char *beyond = *more ? scratch_text(app, "more %s", more) : "";
    int width = 1 + wg_width(beyond) + wg_width(other_view);
    if (width > 1 && width <= right.right - right.x) {
        title.right = right.x = right.right - width;
        wg_putf(&right, WG_FAINT, " %s", beyond);
        if (focused)
            wg_put_key(&right, WG_ACCENT, other_view, 'o');
        else
            wg_put(&right, WG_FAINT, other_view);
    }
    size_t marked = marked_nodes(app).count;
    if (marked)
        add_to_title(&title, WG_WARNING, scratch_text(app, " ● %zu marked ", marked));
    if (path_title(app)) {
        wg_putf(&title, WG_ACCENT | WG_BOLD, " %s ",
                label_shorten(&app->scratch, path_title(app), MW_MAX(title.right - title.x - 2, 1)));
        add_to_title(&title, WG_PLAIN, " = value  ? condition ");
    }
    const dry_run *best = counts_best(app);
    if (best && dry_run_is_partial(best))
        add_to_title(&title, WG_WARNING, " counts from a sample ");
}

/* The line under the panes may have more pressing things to say than the selected node's name. */
static void draw_selection(designer *app, wg_rect box)
{
    const mw_node *node = selected_node(app);
    if (!node)
        return;
    wg_pen pen = wg_title(box, box.height - 1, WG_ACCENT | WG_BOLD, name_of_node(node));
    wg_putf(&pen, WG_PLAIN, "· %s ", node_settings(app, node));
}

static void draw(designer *app, wg_rect box, bool focused)
{
    wg_rect area = wg_inset(box, 1, 1);
    bool is_zoomed = focused && app->shell->is_zoomed(app), is_overview = focused && shows_overview(app);
    int lines = is_zoomed && !is_overview ? lines_wanted(app) : 0;
    if (lines && area.height - lines > LIST_LINES_MIN) {
        wg_rect list = wg_take_bottom(&area, area.height - lines - 1);
        wg_divide(box, lines + 1, WG_FAINT);
        overview_draw_list(app, list);
    }
    draw_title(app, box, focused, is_overview ? overview_draw(app, area) : flow_draw(app, area, focused));
    if (is_zoomed || is_overview)
        draw_selection(app, box);
    if (!designer_plan(app)->nodes.count)
        wg_paragraph(wg_inset(area, 1, 0), WG_FAINT, "The mapping is empty. Press a here to add a source.");
}

static void go_to(designer *app, const picture_item *item)
{
    if (!item)
        return;
    picture_item chosen = *item; /* selecting may bring a new plan, and new pictures */
    select_node(app, chosen.node->node->element->id);
    diagram_of(app)->on_group = chosen.role == ITEM_GROUP;
    if (diagram_of(app)->on_group)
        select_output(app, chosen.outlet);
}

static bool click(designer *app, const wg_spot *spot)
{
    const mw_node *node =
        spot->owner == diagram_of(app) ? mw_plan_node_of(designer_plan(app), (uint32_t)spot->row) : NULL;
    if (!node)
        return false;
    bool on_group = spot->column && spot->column <= node->outputs.count;
    go_to(app, picture_find(shown_picture(app), node, on_group ? node->outputs.items[spot->column - 1] : NULL));
    return true;
}

static const picture_item *overview_neighbour(designer *app, const picture *drawn, const picture_item *from,
                                              heading way)
{
    int lines = overview_column_lines(app), column = from->y / lines;
    if (way == GO_UP || way == GO_DOWN)
        return stop_lines_away(drawn, from, way == GO_UP ? -1 : 1);
    bool has_column = way == GO_LEFT ? column > 0 : column < (drawn->height - 1) / lines;
    return has_column ? stop_lines_away(drawn, from, way == GO_LEFT ? -lines : lines) : NULL;
}

static const picture_item *destination(designer *app, wg_key key)
{
    const picture *drawn = shown_picture(app);
    const picture_item *from = cursor_item(app, drawn);
    int page = MW_MAX(diagram_of(app)->base.area.height - 1, 1);
    if (!from || key == WG_HOME)
        return drawn->items.items;
    if (key == WG_END || key == WG_PAGE_UP || key == WG_PAGE_DOWN)
        return stop_lines_away(drawn, from, key == WG_END ? drawn->height : key == WG_PAGE_UP ? -page : page);
    heading way = key == WG_LEFT ? GO_LEFT : key == WG_RIGHT ? GO_RIGHT : key == WG_UP ? GO_UP : GO_DOWN;
    return drawn == &diagram_of(app)->pictures.overview ? overview_neighbour(app, drawn, from, way)
                                                        : flow_neighbour(app, drawn, from, way);
}

static bool handle(designer *app, const wg_event *event)
{
    wg_key key = wg_arrow_for(event->key);
    if (event->type == WG_CLICK)
        return click(app, &event->spot);
    if (key < WG_UP || key > WG_PAGE_DOWN || !designer_plan(app)->nodes.count)
        return false;
    go_to(app, destination(app, key));
    return true;
}

static bool matches(const picture_item *item, const char *text)
{
    if (item->role != ITEM_NODE)
        return item->role == ITEM_GROUP && wg_contains(item->text, text);
    const mw_node *node = item->node->node;
    const char *file = node->kind->role == MW_TARGET ? mw_given(node->element, "file") : NULL;
    return wg_contains(name_of_node(node), text) || (file && wg_contains(file, text));
}

static bool find(designer *app, const char *text)
{
    const picture *drawn = shown_picture(app);
    const picture_item *from = cursor_item(app, drawn);
    size_t start = from ? (size_t)(from - drawn->items.items) : 0;
    for (size_t i = 1; i <= drawn->items.count; i++) {
        const picture_item *item = &drawn->items.items[(start + i) % drawn->items.count];
        if (matches(item, text)) {
            go_to(app, item);
            return true;
        }
    }
    return false;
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
    return node_hint(app, node);
}

static void on_notice(designer *app, const notice *what)
{
    if (what->kind == NOTICE_NODE_CHOSEN)
        diagram_of(app)->on_group = false;
}

static void update(designer *app)
{
    diagram_of(app)->zooms_flow &= app->shell->is_zoomed(app);
}

/* From another pane, Esc comes here first, so that the marks and the path can still be looked at. */
static bool go_back(designer *app)
{
    if (app->focus != PANE_DIAGRAM)
        return false;
    if (unmark_nodes(app) || path_put_out(app))
        return true;
    bool had_screen = diagram_of(app)->base.wants_screen;
    diagram_of(app)->base.wants_screen = false;
    return had_screen;
}

const mw_node *diagram_first_node(designer *app)
{
    const picture *drawn = flow_picture(app);
    return drawn->items.count ? drawn->items.items[0].node->node : NULL;
}

static mw_copied_list chosen_parts(designer *app)
{
    mw_copied_list parts = {0};
    const mw_output *output = diagram_of(app)->on_group ? selected_output(app) : NULL;
    if (output && output->element && !marked_nodes(app).count)
        MW_PUSH(&app->scratch, &parts, {.element = output->element});
    return parts;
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
    .update = update,
    .go_back = go_back,
    .chosen_parts = chosen_parts,
    .release = pictures_free,
};
