#include "tui/tabs/lineage.h"

#include "tui/tabs/rows.h"
#include "tui/workspace/elements.h"
#include "tui/workspace/selection.h"
#include "tui/workspace/syntax.h"
#include "tui/workspace/text.h"
#include "widgets/dialog.h"

enum { LINES_MAX = 400, DEPTH_MAX = 12 };

typedef struct lineage {
    designer *app;
    MW_VEC(wg_choice) lines;
    MW_VEC(mw_place) places; /* where Enter on each line leads */
} lineage;

static void add_line(lineage *state, int depth, const char *label, const char *detail, const mw_element *element,
                     const char *key)
{
    designer *app = state->app;
    MW_PUSH(&app->scratch, &state->lines,
            {.label = scratch_text(app, "%*s%s", MW_MIN(depth, DEPTH_MAX), "", label),
             .detail = detail,
             .style = element ? WG_PLAIN : WG_BOLD});
    MW_PUSH(&app->scratch, &state->places, {.element = element ? element->id : 0, .property = key});
}

static const char *expression_of(const mw_port *port)
{
    const mw_prop *prop = port->element ? schema_main_expression(port->element->schema) : NULL;
    return prop ? mw_get(port->element, prop->key) : NULL;
}

static void add_port_line(lineage *state, int depth, const char *arrow, const mw_port *port)
{
    const mw_node *node = port->node;
    const char *detail = expression_of(port) ? scratch_text(state->app, "= %s", expression_of(port))
                         : node->location    ? node->location
                                             : node->kind->schema.label;
    while (node->owner)
        node = node->owner;
    add_line(state, depth, scratch_text(state->app, "%s %s.%s", arrow, port->node->name, port->name), detail,
             port->element && node == port->node ? port->element : node->element, NULL);
}

/* The ports that a node's expressions can name. */
static mw_ports ports_in(designer *app, const mw_node *node)
{
    mw_ports all = {0};
    MW_EACH (input, &node->inputs)
        MW_EACH (port, &(*input)->ports)
            MW_PUSH(&app->scratch, &all, *port);
    MW_EACH (port, &node->own_ports)
        MW_PUSH(&app->scratch, &all, *port);
    return all;
}

static bool is_before(const mw_port *a, const mw_port *b)
{
    return a->input || (a->element && b->element && a->slot < b->slot);
}

static void add_origins(lineage *state, const mw_port *port, int depth)
{
    const mw_port *from = port->from;
    while (from && from->node == port->node && from->from && !from->expr)
        from = from->from;
    if (from && state->lines.count < LINES_MAX) {
        add_port_line(state, depth, "←", from);
        add_origins(state, from, depth + 1);
    }
    if (!expression_of(port))
        return;
    mw_ports candidates = ports_in(state->app, port->node);
    MW_EACH (read, &candidates)
        if (state->lines.count < LINES_MAX && syntax_names_port(expression_of(port), (*read)->name)) {
            add_port_line(state, depth, "←", *read);
            if (is_before(*read, port)) /* a variable may read itself or a later one */
                add_origins(state, *read, depth + 1);
        }
}

static bool property_names(designer *app, const mw_element *element, const mw_prop *prop, const char *name)
{
    const char *value = mw_given(element, prop->key);
    if (!value || (prop->type != MW_PROP_EXPR && prop->type != MW_PROP_PORT && prop->type != MW_PROP_PORTS))
        return false;
    if (prop->type == MW_PROP_EXPR)
        return syntax_names_port(value, name);
    mw_strings names = mw_get_names(&app->scratch, element, prop->key);
    MW_EACH (one, &names)
        if (mw_name_equal(*one, name))
            return true;
    return false;
}

static void add_mentions(lineage *state, const mw_port *port, const mw_element *element, int depth)
{
    designer *app = state->app;
    MW_EACH_PROP (prop, element) {
        if (property_names(app, element, prop, port->name))
            add_line(state, depth, scratch_text(app, "→ %s", mw_place_of(&app->scratch, element, NULL).path),
                     scratch_text(app, "%s: %s", prop->key, mw_given(element, prop->key)), element, prop->key);
    }
    MW_EACH (child, &element->children)
        add_mentions(state, port, *child, depth);
}

static bool carries(const mw_port *port, const mw_port *origin)
{
    const mw_port *from = port->from;
    while (from && from != origin && from->node == origin->node)
        from = from->from;
    return from == origin;
}

static void add_uses(lineage *state, const mw_port *port, int depth)
{
    if (!port->node->owner)
        add_mentions(state, port, port->node->element, depth);
    MW_EACH (node, &designer_plan(state->app)->nodes)
        MW_EACH (input, &(*node)->inputs)
            MW_EACH (reader, &(*input)->ports)
                if (*node != port->node && carries(*reader, port) && state->lines.count < LINES_MAX) {
                    add_port_line(state, depth, "→", *reader);
                    add_uses(state, *reader, depth + 1);
                }
}

void lineage_show(designer *app)
{
    const mw_port *port = rows_current(app)->port;
    lineage state = {.app = app};
    add_line(&state, 0, "Comes from", port->node->kind->role == MW_SOURCE ? port->node->location : NULL, NULL, NULL);
    add_origins(&state, port, 1);
    size_t heading = state.lines.count;
    add_line(&state, 0, "Is used by", NULL, NULL, NULL);
    add_uses(&state, port, 1);
    if (state.lines.count == heading + 1)
        state.lines.items[heading].detail = "nothing";
    wg_menu menu = {.title = scratch_text(app, "%s.%s", port->node->name, port->name),
                    .help = state.lines.count >= LINES_MAX ? "The list is cut short here." : NULL,
                    .accept = "Go there",
                    .choices = state.lines.items,
                    .count = state.lines.count};
    if (wg_choose(&menu) && state.places.items[menu.cursor].element)
        select_element(app, state.places.items[menu.cursor].element, state.places.items[menu.cursor].property);
}
