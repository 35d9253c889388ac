#include "engine/run/schedule/agenda.h"

#include "engine/model/plan/kind.h"

typedef MW_VEC(uint32_t) numbers;

/* An input to end or, for a node that has none, NULL. */
typedef struct ending {
    const mw_node *node;
    const mw_input *input;
} ending;

struct mw_agenda {
    mw_run *run;
    MW_VEC(ending) endings;         /* in the plan's order */
    numbers due_flows, due_endings; /* heaps, with the lowest on top */
    numbers *endings_by_stream;
    numbers *waiters_by_input;        /* flows */
    numbers *flows_by_origin;         /* by node, without followers */
    size_t *open_waits, *open_inputs; /* by stream, and by node */
};

static void heap_add(mw_arena *arena, numbers *heap, uint32_t number)
{
    MW_PUSH(arena, heap, number);
    size_t at = heap->count - 1;
    for (; at && heap->items[(at - 1) / 2] > number; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = number;
}

static uint32_t heap_take(numbers *heap)
{
    uint32_t lowest = heap->items[0], last = heap->items[--heap->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && heap->items[child + 1] < heap->items[child];
        if (heap->items[child] >= last)
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
    return lowest;
}

static void add_ending(mw_agenda *agenda, const mw_node *node, const mw_input *input)
{
    mw_arena *arena = &agenda->run->arena;
    uint32_t number = (uint32_t)agenda->endings.count;
    MW_PUSH(arena, &agenda->endings, {node, input});
    if (input && input->stream && (!agenda->run->replay || agenda->run->flows[input->stream->id].is_needed))
        MW_PUSH(arena, &agenda->endings_by_stream[input->stream->id], number);
    else
        heap_add(arena, &agenda->due_endings, number);
}

static void add_node(mw_agenda *agenda, const mw_node *node)
{
    agenda->open_inputs[node->index] = node->inputs.count;
    MW_EACH (input, &node->inputs)
        add_ending(agenda, node, *input);
    if (!node->inputs.count)
        add_ending(agenda, node, NULL);
}

static void add_flow(mw_agenda *agenda, const mw_stream *stream)
{
    mw_run *run = agenda->run;
    MW_EACH (input, &stream->waits_for)
        if (run->nodes[(*input)->node->index].is_needed && ((*input)->is_table || !mw_is_replayed(run, stream))) {
            agenda->open_waits[stream->id]++;
            MW_PUSH(&run->arena, &agenda->waiters_by_input[(*input)->id], stream->id);
        }
    if (!stream->leader)
        MW_PUSH(&run->arena, &agenda->flows_by_origin[stream->origin->node->index], stream->id);
    heap_add(&run->arena, &agenda->due_flows, stream->id);
}

mw_agenda *mw_agenda_new(mw_run *run)
{
    const mw_plan *plan = run->plan;
    mw_arena *arena = &run->arena;
    mw_agenda *agenda = MW_NEW(arena, mw_agenda);
    *agenda = (mw_agenda){.run = run,
                          .endings_by_stream = MW_NEW_ARRAY(arena, numbers, plan->streams.count),
                          .waiters_by_input = MW_NEW_ARRAY(arena, numbers, plan->input_count),
                          .flows_by_origin = MW_NEW_ARRAY(arena, numbers, plan->nodes.count),
                          .open_waits = MW_NEW_ARRAY(arena, size_t, plan->streams.count),
                          .open_inputs = MW_NEW_ARRAY(arena, size_t, plan->nodes.count)};
    MW_EACH (node, &plan->nodes)
        if (run->nodes[(*node)->index].is_needed && (*node)->kind->role != MW_SOURCE)
            add_node(agenda, *node);
    MW_EACH (stream, &plan->streams)
        if (run->flows[(*stream)->id].is_needed)
            add_flow(agenda, *stream);
    return agenda;
}

mw_flow *mw_agenda_take_flow(mw_agenda *agenda)
{
    return agenda->due_flows.count ? &agenda->run->flows[heap_take(&agenda->due_flows)] : NULL;
}

void mw_agenda_revisit_flows(mw_agenda *agenda)
{
    mw_run *run = agenda->run;
    for (uint32_t id = 0; id < run->plan->streams.count; id++)
        if (run->flows[id].is_needed)
            heap_add(&run->arena, &agenda->due_flows, id);
}

bool mw_agenda_must_wait(const mw_agenda *agenda, const mw_flow *flow)
{
    return agenda->open_waits[flow->stream->id] > 0;
}

const mw_node *mw_agenda_next_node(const mw_agenda *agenda)
{
    return agenda->due_endings.count ? agenda->endings.items[agenda->due_endings.items[0]].node : NULL;
}

const mw_input *mw_agenda_take_input(mw_agenda *agenda, const mw_node *node)
{
    if (mw_agenda_next_node(agenda) != node)
        return NULL;
    const mw_input *input = agenda->endings.items[heap_take(&agenda->due_endings)].input;
    if (!input)
        return NULL;
    agenda->run->input_ended[input->id] = true;
    agenda->open_inputs[node->index]--;
    MW_EACH (waiter, &agenda->waiters_by_input[input->id])
        if (!--agenda->open_waits[*waiter])
            heap_add(&agenda->run->arena, &agenda->due_flows, *waiter);
    return input;
}

bool mw_agenda_has_open_inputs(const mw_agenda *agenda, const mw_node *node)
{
    return agenda->open_inputs[node->index] > 0;
}

void mw_agenda_end_flow(mw_agenda *agenda, mw_flow *flow)
{
    mw_arena *arena = &agenda->run->arena;
    flow->has_ended = true;
    MW_EACH (follower, &flow->followers)
        heap_add(arena, &agenda->due_flows, (*follower)->stream->id);
    MW_EACH (number, &agenda->endings_by_stream[flow->stream->id])
        heap_add(arena, &agenda->due_endings, *number);
}

void mw_agenda_finish_node(mw_agenda *agenda, const mw_node *node)
{
    agenda->run->nodes[node->index].has_finished = true;
    MW_EACH (flow, &agenda->flows_by_origin[node->index])
        heap_add(&agenda->run->arena, &agenda->due_flows, *flow);
}
