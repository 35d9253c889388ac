#include "tui/workspace/column_search.h"

#include "engine/analysis/lineage/lineage.h"
#include "engine/base/name.h"
#include "engine/run/run.h"

#include <stdlib.h>

enum { SEARCHED_ROWS = 1000 };

source_columns *source_columns_retain(source_columns *shared)
{
    shared->references++;
    return shared;
}

static void release_columns(source_columns *shared)
{
    if (!shared || --shared->references)
        return;
    if (shared->changes.inferred)
        mw_document_release(shared->changes.inferred);
    mw_arena_free(&shared->arena);
    free(shared);
}

static mw_status stop_at_first_row(void *context, const mw_output *output, const mw_row *row)
{
    (void)context, (void)output, (void)row;
    return MW_END;
}

/* Inference may take another line for the header than a run does, so only a run can say that a column is gone. */
static bool reading_fails(const mw_node *source, const atomic_bool *cancel)
{
    const mw_output *output = source->outputs.items[0];
    mw_observer observer = {.outputs = &output, .output_count = 1, .row = stop_at_first_row, .only_these = true};
    mw_report *report =
        mw_execute(source->plan, &(mw_run_options){.threads = 1, .sample = 1, .observer = &observer, .cancel = cancel});
    bool fails = report->status == MW_FAILED && report->failed_node == source;
    mw_report_free(report);
    return fails;
}

static source_columns *read_columns(column_search *own, const searched_source *source)
{
    const mw_node *node = source->node;
    source_columns *found = mw_calloc(1, sizeof *found);
    *found = (source_columns){.references = 1, .source = node->element->id, .state = source->state};
    mw_inference inference = {
        .bindings = &node->plan->bindings, .rows = SEARCHED_ROWS, .cancel = &own->job.cancel, .arena = &found->arena};
    mw_error shown_by_the_preview;
    mw_column_changes *changes = &found->changes;
    mw_find_column_changes(node->plan->document, node->element, &inference, changes, &shown_by_the_preview);
    if (changes->lost.count && !changes->loses_silently &&
        !(mw_given(node->element, "connection") ? source->missing_in_table : reading_fails(node, &own->job.cancel)))
        changes->lost.count = changes->unread.count = 0;
    return found;
}

typedef struct touch_list {
    mw_arena *arena;
    mw_name_index listed;
    touches touches;
} touch_list;

static void add_once(touch_list *all, mw_strings *list, const char *name)
{
    const char *key = mw_printf(all->arena, "%td %s", (char *)list - (char *)all, name);
    if (mw_name_index_add(all->arena, &all->listed, key, 0))
        MW_PUSH(all->arena, list, name);
}

static void add_step(touch_list *all, const mw_vertex *vertex, const mw_node *source)
{
    if (!vertex->node || vertex->node == source)
        return;
    if (!vertex->node->owner && vertex->node->kind->role != MW_TARGET)
        add_once(all, &all->touches.nodes, vertex->node->name);
    if (!vertex->port)
        add_once(all, &all->touches.conditions, mw_vertex_name(all->arena, vertex));
    else if (vertex->port->expr)
        add_once(all, &all->touches.expressions, mw_vertex_name(all->arena, vertex));
}

static touches find_touches(mw_arena *arena, mw_lineage_walker *walker, const mw_vertex *start)
{
    touch_list all = {.arena = arena};
    mw_lineage lineage = {0};
    mw_lineage_walk(walker, arena, &(mw_vertices){.items = &start, .count = 1}, MW_DOWNSTREAM, MW_CHOOSES_ROWS,
                    &lineage);
    for (mw_influence influence = 0; influence < MW_INFLUENCE_COUNT; influence++) {
        const mw_lineage_part *part = &lineage.parts[MW_DOWNSTREAM][influence];
        /* Every port after a condition stands in the rows that it chooses, which says nothing of that port. */
        MW_EACH (step, &part->steps)
            if (influence != MW_CHOOSES_ROWS || (!step->vertex->port && !step->parent))
                add_step(&all, step->vertex, start->node);
        MW_EACH (end, &part->ends)
            if (influence == MW_CHOOSES_ROWS)
                add_once(&all, &all.touches.rows, (*end)->node->name);
            else
                add_once(&all, &all.touches.columns, mw_vertex_name(arena, *end));
    }
    return all.touches;
}

static void find_all_touches(column_search *own)
{
    const mw_plan *plan = own->checked->plan;
    const mw_influences *graph = NULL;
    mw_lineage_walker *walker = NULL;
    MW_EACH (source, &own->sources) {
        const mw_lost_columns *lost = &source->found->changes.lost;
        source->touches = MW_NEW_ARRAY(&own->arena, touches, lost->count);
        for (size_t i = 0; i < lost->count; i++) {
            graph = graph ?: mw_influences_of(&own->arena, plan);
            walker = walker ?: mw_lineage_walker_new(&own->arena, graph);
            const char *name = mw_name(mw_document_find(plan->document, lost->items[i].port));
            const mw_vertex *start = mw_find_port_vertex(graph, mw_ports_find(&source->node->own_ports, name));
            if (start)
                source->touches[i] = find_touches(&own->arena, walker, start);
        }
    }
}

static void search(job *base)
{
    column_search *own = (column_search *)base;
    MW_EACH (source, &own->sources) {
        source_columns *found = source->found ?: read_columns(own, source);
        if (base->cancel && !source->found) {
            release_columns(found);
            return;
        }
        source->found = found;
    }
    find_all_touches(own);
    own->is_complete = true;
}

static void release(job *base)
{
    column_search *own = (column_search *)base;
    MW_EACH (source, &own->sources)
        release_columns(source->found);
    checked_release(own->checked);
    mw_arena_free(&own->arena);
}

column_search *column_search_new(checked_plan *shared)
{
    column_search *made = mw_calloc(1, sizeof *made);
    made->job = (job){.work = search, .release = release, .yields = true};
    made->checked = checked_retain(shared);
    return made;
}
