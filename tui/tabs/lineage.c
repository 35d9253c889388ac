#include "tui/tabs/lineage.h"

#include "engine/analysis/lineage/report.h"
#include "tui/tabs/rows.h"
#include "tui/workspace/node_marks.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/shell_calls.h"
#include "widgets/dialog.h"

/* The diagram shows a mapplet as one node. */
static uint32_t drawn_node(const mw_node *node)
{
    while (node->owner)
        node = node->owner;
    return node->element->id;
}

/* Links are lit where a value crosses them, or a call does. */
static void light_part(designer *app, const mw_lineage_part *part, mw_direction direction, path_light light)
{
    MW_EACH (step, &part->steps) {
        const mw_vertex *far = step->vertex, *near = step->via;
        if (!far->node)
            continue;
        uint32_t node = drawn_node(far->node);
        path_light_link(app, node, node, light);
        const mw_vertex *from = direction == MW_UPSTREAM ? far : near, *to = direction == MW_UPSTREAM ? near : far;
        if (near->node && from->port)
            path_light_link(app, drawn_node(from->node), drawn_node(to->node), light);
    }
}

static void light_path(designer *app, const mw_lineage *lineage, const char *title)
{
    uint32_t subject = drawn_node(lineage->subject->node);
    path_start(app, title);
    path_light_link(app, subject, subject, LIGHT_VALUE);
    for (mw_direction direction = 0; direction < MW_DIRECTION_COUNT; direction++)
        for (mw_influence influence = 0; influence < MW_INFLUENCE_COUNT; influence++)
            light_part(app, &lineage->parts[direction][influence], direction,
                       influence == MW_GIVES_VALUE ? LIGHT_VALUE : LIGHT_CONDITION);
}

static void go_to(designer *app, const mw_vertex *vertex)
{
    const mw_node *node = vertex->node;
    if (!node) {
        const mw_element *root = designer_document(app)->root;
        select_element(app, (mw_child_named(root, "parameter", vertex->parameter->name) ?: root)->id, NULL);
    } else if (node->owner) {
        select_node(app, drawn_node(node));
    } else if (vertex->port) {
        select_element(app, (vertex->port->element ?: node->element)->id, NULL);
    } else {
        select_element(app, vertex->element->id, vertex->key);
    }
}

void lineage_show(designer *app)
{
    const mw_lineage *lineage = mw_lineage_of_port(&app->scratch, designer_plan(app), rows_current(app)->port);
    mw_lineage_lines lines = mw_lineage_describe(&app->scratch, lineage);
    wg_choice *choices = MW_NEW_ARRAY(&app->scratch, wg_choice, lines.count);
    for (size_t i = 0; i < lines.count; i++) {
        const mw_lineage_line *line = &lines.items[i];
        choices[i] =
            (wg_choice){.label = line->label, .detail = line->detail, .style = line->vertex ? WG_PLAIN : WG_BOLD};
    }
    const char *title = lines.items[0].label;
    light_path(app, lineage, title);
    wg_menu menu = {.title = title, .accept = "Go there", .choices = choices, .count = lines.count};
    if (wg_choose(&menu) && lines.items[menu.cursor].vertex)
        go_to(app, lines.items[menu.cursor].vertex);
    say(app, WG_FAINT, "The diagram shows the way of %s, until Esc.", path_title(app));
}
