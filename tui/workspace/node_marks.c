#include "tui/workspace/node_marks.h"

typedef struct lit_link {
    uint32_t from;
    path_light light;
} lit_link;

typedef struct node_mark {
    bool is_marked;
    MW_VEC(lit_link) lit; /* the links that end here */
} node_mark;

struct node_marks {
    mw_arena arena;
    MW_VEC(node_mark) by_id;
    wg_string path_title;
};

void node_marks_start(designer *app)
{
    app->marks = MW_NEW(&app->arena, struct node_marks);
}

void node_marks_free(designer *app)
{
    mw_arena_free(&app->marks->arena);
    wg_string_free(&app->marks->path_title);
}

static node_mark *mark_of(designer *app, uint32_t node)
{
    struct node_marks *marks = app->marks;
    while (marks->by_id.count <= node)
        MW_PUSH(&marks->arena, &marks->by_id, {0});
    return &marks->by_id.items[node];
}

bool node_is_marked(const designer *app, uint32_t node)
{
    return node < app->marks->by_id.count && app->marks->by_id.items[node].is_marked;
}

void node_set_marked(designer *app, uint32_t node, bool is_marked)
{
    mark_of(app, node)->is_marked = is_marked;
}

mw_elements marked_nodes(designer *app)
{
    mw_elements marked = {0};
    MW_EACH (node, &designer_plan(app)->nodes)
        if (!(*node)->owner && node_is_marked(app, (*node)->element->id))
            MW_PUSH(&app->scratch, &marked, (mw_element *)(*node)->element);
    return marked;
}

bool unmark_nodes(designer *app)
{
    bool had_any = marked_nodes(app).count;
    MW_EACH (mark, &app->marks->by_id)
        mark->is_marked = false;
    return had_any;
}

void path_start(designer *app, const char *title)
{
    path_put_out(app);
    wg_string_set(&app->marks->path_title, title);
}

static lit_link *find_link(const designer *app, uint32_t from, uint32_t to)
{
    if (to < app->marks->by_id.count)
        MW_EACH (link, &app->marks->by_id.items[to].lit)
            if (link->from == from)
                return link;
    return NULL;
}

void path_light_link(designer *app, uint32_t from, uint32_t to, path_light light)
{
    lit_link *link = find_link(app, from, to);
    node_mark *mark = mark_of(app, to);
    if (link)
        link->light = MW_MAX(link->light, light);
    else
        MW_PUSH(&app->marks->arena, &mark->lit, {from, light});
}

path_light path_at_link(const designer *app, uint32_t from, uint32_t to)
{
    const lit_link *link = find_link(app, from, to);
    return link ? link->light : LIGHT_OFF;
}

const char *path_title(const designer *app)
{
    return app->marks->path_title.size ? app->marks->path_title.data : NULL;
}

bool path_put_out(designer *app)
{
    bool was_lit = path_title(app);
    wg_string_set(&app->marks->path_title, "");
    MW_EACH (mark, &app->marks->by_id)
        mark->lit.count = 0;
    return was_lit;
}
