#include "tui/diagram/pictures.h"

#include "tui/diagram/captions.h"
#include "tui/diagram/layout/overview.h"
#include "tui/diagram/state.h"
#include "tui/workspace/problems.h"
#include "tui/workspace/selection.h"

enum { FRAME_COLUMNS = 2, SCREEN_LINES = 5 /* the top line, the frame, the message and the key bar */ };

void pictures_free(designer *app)
{
    plan_pictures *pictures = &diagram_of(app)->pictures;
    checked_release(pictures->checked);
    mw_arena_free(&pictures->arena);
    *pictures = (plan_pictures){0};
}

static plan_pictures *pictures_of(designer *app)
{
    plan_pictures *pictures = &diagram_of(app)->pictures;
    if (pictures->checked != designer_shown(app)) {
        pictures_free(app);
        pictures->checked = checked_retain(designer_shown(app));
        pictures->nodes = graph_of_plan(&pictures->arena, designer_plan(app));
        pictures->rooms = MW_NEW_ARRAY(&pictures->arena, node_room, pictures->nodes.nodes.count);
    }
    return pictures;
}

/* Says whether it had to grow. */
static bool grow_room(designer *app, const graph_node *node, node_room *room)
{
    node_room before = *room;
    int caption = caption_width(app, node);
    room->caption = (uint8_t)MW_MAX(room->caption, caption);
    room->has_sign |= *problem_sign(problem_marked_at(app, node->node->element, NULL)) != '\0';
    for (size_t i = 0; node->has_groups && i < node->outlet_count; i++) {
        const mw_output *output = node->node->outputs.items[i];
        int count = output_count_width(app, output);
        room->group_count = (uint8_t)MW_MAX(room->group_count, count);
        room->has_group_sign |= *problem_sign(group_problem(app, output)) != '\0';
    }
    return memcmp(&before, room, sizeof before) != 0;
}

const picture *flow_picture(designer *app)
{
    plan_pictures *pictures = pictures_of(app);
    MW_EACH (node, &pictures->nodes.nodes)
        if (grow_room(app, *node, &pictures->rooms[(*node)->index])) {
            pictures->wide = pictures->narrow = (picture){0};
            pictures->moves_for = NULL;
        }
    if (!pictures->wide.items.count)
        pictures->wide = flow_lay_out(&pictures->arena, &pictures->nodes, pictures->rooms, false);
    if (pictures->wide.width <= whole_pane().width)
        return &pictures->wide;
    if (!pictures->narrow.items.count)
        pictures->narrow = flow_lay_out(&pictures->arena, &pictures->nodes, pictures->rooms, true);
    return &pictures->narrow;
}

const picture_item *flow_neighbour(designer *app, const picture *flow, const picture_item *from, heading way)
{
    plan_pictures *pictures = &diagram_of(app)->pictures;
    if (pictures->moves_for != flow)
        pictures->moves = flow_moves(&pictures->arena, &pictures->nodes, flow);
    pictures->moves_for = flow;
    return pictures->moves[from - flow->items.items].to[way];
}

const picture *overview_picture(designer *app)
{
    plan_pictures *pictures = pictures_of(app);
    if (!pictures->overview.items.count)
        pictures->overview = overview_lay_out(&pictures->arena, &pictures->nodes);
    return &pictures->overview;
}

wg_rect whole_pane(void)
{
    wg_rect screen = wg_whole_screen();
    return (wg_rect){.width = MW_MAX(screen.width - FRAME_COLUMNS, 1),
                     .height = MW_MAX(screen.height - SCREEN_LINES, 1)};
}

bool shows_overview(designer *app)
{
    if (diagram_of(app)->base.wants_screen)
        return true;
    if (!app->shell->is_zoomed(app) || diagram_of(app)->zooms_flow)
        return false;
    const picture *flow = flow_picture(app);
    return flow->width > whole_pane().width || flow->height > whole_pane().height;
}

const picture_item *cursor_item(const designer *app, const picture *drawn)
{
    bool on_group = diagram_of(app)->on_group || (app->focus != PANE_DIAGRAM && app->tab == MW_TAB_GROUPS);
    return picture_find(drawn, selected_node(app), on_group ? selected_output(app) : NULL);
}
