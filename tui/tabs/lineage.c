#include "tui/tabs/lineage.h"

#include "engine/analysis/lineage/report.h"
#include "engine/model/plan/outermost.h"
#include "tui/tabs/rows.h"
#include "tui/workspace/node_marks.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/shell_calls.h"
#include "widgets/dialog.h"

/* The diagram shows a mapplet as one node. */
static uint32_t drawn_node(const mw_node *node)
{
    return mw_outermost_node(node)->element->id;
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
        uint32_t element = (vertex->port->element ?: node->element)->id;
        select_element(app, element, NULL);
        notify_shell(app, (notice){.kind = NOTICE_SHOW_ELEMENT, .element = element, .port = vertex->port->name});
    } else {
        select_element(app, vertex->element->id, vertex->key);
    }
}

typedef struct listing {
    mw_arena *arena;
    MW_VEC(wg_choice) choices;
    mw_vertices places; /* where Enter on each leads, or NULL */
} listing;

static void add_choice(listing *list, const char *label, const char *detail, wg_style style, const mw_vertex *place)
{
    MW_PUSH(list->arena, &list->choices, {.label = label, .detail = detail, .style = style});
    MW_PUSH(list->arena, &list->places, place);
}

/* The answer comes before the ways to it, and a narrow screen has room for one name on a line. */
static void add_ends(listing *list, const mw_lineage_line *heading)
{
    enum { MOST_ENDS = 8 };
    size_t count = heading->ends ? heading->ends->count : 0, shown = count > MOST_ENDS ? MOST_ENDS - 1 : count;
    for (size_t i = 0; i < shown; i++)
        add_choice(list, i ? "" : heading->label, mw_vertex_name(list->arena, heading->ends->items[i]), WG_BOLD,
                   heading->ends->items[i]);
    if (!count)
        add_choice(list, heading->label, heading->detail, WG_BOLD, NULL);
    else if (shown < count)
        add_choice(list, "", mw_printf(list->arena, "and %zu more", count - shown), WG_BOLD, NULL);
}

void lineage_show(designer *app)
{
    const mw_lineage *lineage = mw_lineage_of_port(&app->scratch, designer_plan(app), rows_current(app)->port);
    mw_lineage_lines lines = mw_lineage_describe(&app->scratch, lineage);
    const mw_lineage_line *subject = &lines.items[0];
    listing list = {.arena = &app->scratch};
    MW_EACH (line, &lines)
        if (!line->vertex)
            add_ends(&list, line);
    for (const mw_lineage_line *line = subject + 1, *end = subject + lines.count; line < end; line++) {
        if (line->vertex)
            add_choice(&list, line->label, line->detail, WG_PLAIN, line->vertex);
        else if (line + 1 < end && line[1].vertex)
            add_choice(&list, line->label, "this way:", WG_BOLD, NULL);
    }
    light_path(app, lineage, subject->label);
    wg_menu menu = {.title = subject->label,
                    .help = lineage->subject->rule,
                    .accept = "Go there",
                    .choices = list.choices.items,
                    .count = list.choices.count};
    const mw_vertex *chosen = list.places.items && wg_choose(&menu) ? list.places.items[menu.cursor] : NULL;
    if (chosen)
        go_to(app, chosen);
    if (chosen && chosen->node && chosen->node->owner && chosen->node->owner->kind->takes_any_groups)
        say(app, WG_PLAIN, "M steps in to %s.", mw_vertex_name(&app->scratch, chosen));
    else
        say(app, WG_FAINT, "The diagram shows the way of %s. Esc there puts it out.", path_title(app));
}
