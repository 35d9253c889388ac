#include "engine/analysis/lineage/lineage.h"

#include <stdlib.h>

typedef struct visit {
    const mw_vertex *vertex, *via;
    size_t parent;
    bool goes_no_further;
} visit;

typedef MW_VEC(visit) visits;

struct mw_lineage_walker {
    uint32_t walk;                           /* counts the walks, so that marks need no clearing */
    uint32_t (*seen_in)[MW_INFLUENCE_COUNT]; /* by vertex */
    uint32_t *gap_seen_in;                   /* by node */
};

typedef struct walk {
    mw_lineage_walker *walker;
    mw_arena *arena;
    mw_lineage *lineage;
    mw_direction direction;
    mw_influence weakest;
    visits waiting[MW_INFLUENCE_COUNT]; /* roots, in the order found */
    visits stack;
} walk;

mw_lineage_walker *mw_lineage_walker_new(mw_arena *arena, const mw_influences *graph)
{
    mw_lineage_walker *walker = MW_NEW(arena, mw_lineage_walker);
    walker->seen_in = mw_alloc_zeroed(arena, graph->vertices.count * sizeof *walker->seen_in);
    walker->gap_seen_in = MW_NEW_ARRAY(arena, uint32_t, graph->plan->nodes.count);
    return walker;
}

/* A node may have several ports of one name, as a Union has in each group, and only hand the value from one to the
 * next. */
static bool is_same_name(const mw_vertex *a, const mw_vertex *b)
{
    return a->port && b->port && a->node == b->node && mw_name_equal(a->port->name, b->port->name);
}

static bool is_listed(const visit *at)
{
    const mw_vertex *vertex = at->vertex;
    return vertex->rule || vertex->parameter || (vertex->port && !is_same_name(vertex, at->via));
}

static bool is_end(const mw_vertex *vertex, mw_direction direction)
{
    if (direction == MW_DOWNSTREAM)
        return vertex->is_column;
    return vertex->parameter ? !vertex->parameter->expression : vertex->port && !vertex->node->inputs.count;
}

static void note_gap(walk *self, const mw_node *node)
{
    if (!node || node->is_valid || node->kind->role != MW_TRANSFORMATION ||
        self->walker->gap_seen_in[node->index] == self->walker->walk)
        return;
    self->walker->gap_seen_in[node->index] = self->walker->walk;
    MW_PUSH(self->arena, &self->lineage->gaps, node);
}

static mw_influence influence_beyond(const walk *self, mw_influence so_far, const mw_edge *edge)
{
    bool is_settled = self->direction == MW_UPSTREAM ? so_far != MW_GIVES_VALUE : edge->influence == MW_GIVES_VALUE;
    return is_settled ? so_far : edge->influence;
}

static void follow_edges(walk *self, const visit *at, mw_influence influence, bool is_start)
{
    const mw_edges *edges = self->direction == MW_UPSTREAM ? &at->vertex->before : &at->vertex->after;
    size_t first_pushed = self->stack.count;
    MW_EACH (edge, edges) {
        mw_influence beyond = influence_beyond(self, influence, edge);
        /* Rows that are chosen may yet choose a value downstream, by way of a lookup's table. */
        if (self->direction == MW_UPSTREAM &&
            (beyond > self->weakest || edge->other->is_setting || (edge->is_argument && !is_start)))
            continue;
        visit next = {edge->other, at->via, beyond == influence ? at->parent : 0,
                      edge->is_argument && self->direction == MW_DOWNSTREAM};
        MW_PUSH(self->arena, beyond == influence && !is_start ? &self->stack : &self->waiting[beyond], next);
    }
    /* So that the first edge is the first to come off the stack. */
    for (size_t low = first_pushed, high = self->stack.count; low + 1 < high; low++, high--) {
        visit swapped = self->stack.items[low];
        self->stack.items[low] = self->stack.items[high - 1];
        self->stack.items[high - 1] = swapped;
    }
}

static void take_visit(walk *self, visit at, mw_influence influence)
{
    mw_lineage_part *part = &self->lineage->parts[self->direction][influence];
    uint32_t *seen_in = &self->walker->seen_in[at.vertex->index][influence];
    bool is_repeat = *seen_in == self->walker->walk;
    if (is_listed(&at)) {
        MW_PUSH(self->arena, &part->steps, {at.vertex, at.via, at.parent, is_repeat});
        at.via = at.vertex;
        at.parent = part->steps.count;
    }
    if (is_repeat)
        return;
    note_gap(self, at.vertex->node);
    if (at.goes_no_further)
        return;
    *seen_in = self->walker->walk;
    if (is_end(at.vertex, self->direction))
        MW_PUSH(self->arena, &part->ends, at.vertex);
    follow_edges(self, &at, influence, false);
}

static bool take_waiting(walk *self, mw_influence influence)
{
    visits roots = self->waiting[influence];
    self->waiting[influence] = (visits){0};
    MW_EACH (root, &roots) {
        take_visit(self, *root, influence);
        while (self->stack.count)
            take_visit(self, self->stack.items[--self->stack.count], influence);
    }
    return roots.count;
}

static int compare_vertices(const void *left, const void *right)
{
    size_t a = (*(const mw_vertex *const *)left)->index, b = (*(const mw_vertex *const *)right)->index;
    return (a > b) - (a < b);
}

void mw_lineage_walk(mw_lineage_walker *walker, mw_arena *arena, const mw_vertices *starts, mw_direction direction,
                     mw_influence weakest, mw_lineage *lineage)
{
    walk self = {.walker = walker, .arena = arena, .lineage = lineage, .direction = direction, .weakest = weakest};
    walker->walk++;
    MW_EACH (gap, &lineage->gaps)
        walker->gap_seen_in[(*gap)->index] = walker->walk;
    MW_EACH (start, starts)
        walker->seen_in[(*start)->index][MW_GIVES_VALUE] = walker->walk;
    MW_EACH (each, starts) {
        const mw_vertex *start = *each;
        lineage->subject = lineage->subject ?: start;
        note_gap(&self, start->node);
        if (is_end(start, direction))
            MW_PUSH(arena, &lineage->parts[direction][MW_GIVES_VALUE].ends, start);
        follow_edges(&self, &(visit){.vertex = start, .via = start}, MW_GIVES_VALUE, true);
        if (direction == MW_UPSTREAM && start->rows && weakest == MW_CHOOSES_ROWS)
            MW_PUSH(arena, &self.waiting[MW_CHOOSES_ROWS], {.vertex = start->rows, .via = start});
    }
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (mw_influence influence = 0; influence < MW_INFLUENCE_COUNT; influence++)
            has_moved |= take_waiting(&self, influence);
    }
    for (mw_influence influence = 0; influence < MW_INFLUENCE_COUNT; influence++) {
        mw_vertices *ends = &lineage->parts[direction][influence].ends;
        if (ends->count)
            qsort(ends->items, ends->count, sizeof *ends->items, compare_vertices);
    }
}

const char *mw_vertex_name(mw_arena *arena, const mw_vertex *vertex)
{
    if (vertex->parameter)
        return mw_printf(arena, "%s%s", vertex->parameter->is_built_in ? "$" : "$$", vertex->parameter->name);
    const char *part = vertex->port ? vertex->port->name : vertex->group;
    return part ? mw_printf(arena, "%s.%s", vertex->node->name, part) : vertex->node->name;
}
