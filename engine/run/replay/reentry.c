#include "engine/run/replay/reentry.h"

#include "engine/expr/tree.h"
#include "engine/model/influence/used_slots.h"
#include "engine/model/plan/kind.h"

#include <xxhash.h>

typedef struct slot_facts {
    const mw_port *port; /* the first that has it */
    const mw_step *step; /* that fills it */
    const mw_expr *read; /* a part of a step that reads it, such as the call of an aggregate */
    bool is_needed;
} slot_facts;

struct mw_reentries {
    mw_arena *arena;
    const mw_plan *plan;
    slot_facts *slots;
    mw_reentry *of_streams, *of_inputs, *of_columns;
    mw_name_index names; /* to `named`, once one has been looked for */
    MW_VEC(mw_reentry *) named;
};

static void note_ports(mw_reentries *all, const mw_ports *ports)
{
    MW_EACH (port, ports)
        all->slots[(*port)->slot].port = all->slots[(*port)->slot].port ?: *port;
}

/* A node reads its conditions' results by itself, perhaps on a later stage of the stream. */
static bool is_read_later(const mw_step *step, const mw_stream *stream)
{
    MW_EACH (input, &step->node->inputs)
        if ((*input)->is_consumed && (*input)->stream != stream && (*input)->stream->entry == stream->entry)
            return true;
    return false;
}

static void mark_needed(void *all, uint32_t slot)
{
    ((mw_reentries *)all)->slots[slot].is_needed = true;
}

/* Calls `visit` for each slot that the step reads, unless it is a kind's own function. */
static void each_read(const mw_step *step, void (*visit)(void *context, uint32_t slot), void *context)
{
    const mw_expr *expressions[] = {step->expr, step->if_null, step->if_error};
    for (size_t i = 0; i < MW_COUNT(expressions); i++)
        if (expressions[i])
            mw_expr_each_slot(expressions[i], visit, context);
    if (!step->expr && !step->run && !step->recalls)
        visit(context, step->from);
}

static void note_reads(mw_reentries *all, const mw_expr *expr)
{
    if (expr && (expr->kind == MW_EXPR_PORT || expr->kind == MW_EXPR_AGGREGATE)) {
        all->slots[expr->slot].read = expr;
        all->slots[expr->slot].is_needed = true;
        return;
    }
    for (size_t i = 0; expr && i < expr->child_count; i++)
        note_reads(all, expr->children[i]);
}

mw_reentries *mw_reentries_new(mw_arena *arena, const mw_plan *plan)
{
    mw_reentries *all = MW_NEW(arena, mw_reentries);
    *all = (mw_reentries){.arena = arena,
                          .plan = plan,
                          .slots = MW_NEW_ARRAY(arena, slot_facts, plan->slot_count),
                          .of_streams = MW_NEW_ARRAY(arena, mw_reentry, plan->streams.count),
                          .of_inputs = MW_NEW_ARRAY(arena, mw_reentry, plan->input_count),
                          .of_columns = MW_NEW_ARRAY(arena, mw_reentry, plan->input_count)};
    MW_EACH (node, &plan->nodes) {
        MW_EACH (input, &(*node)->inputs)
            note_ports(all, &(*input)->ports);
        note_ports(all, &(*node)->own_ports);
        MW_EACH (output, &(*node)->outputs)
            note_ports(all, &(*output)->ports);
    }
    const bool *is_used = mw_find_used_slots(arena, plan);
    for (size_t i = 0; i < plan->slot_count; i++)
        all->slots[i].is_needed = is_used[i];
    MW_EACH (stream, &plan->streams)
        MW_EACH (step, &(*stream)->steps) {
            slot_facts *facts = &all->slots[step->slot];
            facts->step = step;
            each_read(step, mark_needed, all);
            note_reads(all, step->expr);
            facts->is_needed |= !facts->port && step->expr && is_read_later(step, *stream);
        }
    return all;
}

const mw_ports *mw_row_ports(const mw_stream *stream)
{
    return stream->entry->whole_row ?: &stream->origin->ports;
}

bool mw_reentry_runs(const mw_reentry *entry, const mw_step *step)
{
    return entry->kind == MW_INTO_STREAM || (entry->kind == MW_INTO_INPUT && step->node == entry->input->node);
}

static mw_reentry *stream_entry(mw_reentries *all, const mw_stream *stream)
{
    mw_reentry *entry = &all->of_streams[stream->id];
    if (entry->name)
        return entry;
    const char *name = mw_output_link(all->arena, stream->origin);
    if (stream->leader)
        name = mw_printf(all->arena, "%s/%s", name, stream->steps.count ? stream->steps.items[0].node->name : "");
    *entry = (mw_reentry){.kind = MW_INTO_STREAM, .stream = stream, .name = mw_printf(all->arena, "rows:%s", name)};
    return entry;
}

static mw_reentry *input_entry(mw_reentries *all, const mw_input *input, mw_reentry_kind kind)
{
    mw_reentry *entry = kind == MW_INTO_INPUT ? &all->of_inputs[input->id] : &all->of_columns[input->id];
    if (!entry->name)
        *entry = (mw_reentry){.kind = kind,
                              .stream = input->stream,
                              .input = input,
                              .name = mw_printf(all->arena, "%s:%s%s%s", kind == MW_INTO_INPUT ? "input" : "columns",
                                                input->node->name, input->name ? "." : "", input->name ?: "")};
    return entry;
}

static uint64_t add_to_sum(uint64_t sum, const char *text)
{
    return XXH3_64bits_withSeed(text ?: "", text ? strlen(text) : 0, sum);
}

static void reach_stream(mw_reentry *entry, const mw_stream *stream);

static void reach_input(mw_reentry *entry, const mw_input *input)
{
    const mw_node *node = input->node;
    entry->inputs[input->id] = true;
    if (node->kind->role == MW_TARGET || node->kind->takes_any_groups || input->is_table)
        entry->reach += add_to_sum(add_to_sum(0, node->name), input->name);
    if (node->kind->role == MW_TARGET || input->is_table)
        return;
    MW_EACH (output, &node->outputs)
        if ((*output)->stream && (*output)->stream->origin == *output)
            reach_stream(entry, (*output)->stream->entry);
}

static void reach_stream(mw_reentry *entry, const mw_stream *stream)
{
    if (entry->streams[stream->id])
        return;
    entry->streams[stream->id] = true;
    MW_EACH (input, &stream->consumers)
        reach_input(entry, *input);
    MW_EACH (follower, &stream->followers)
        reach_stream(entry, *follower);
}

typedef struct collector {
    mw_reentries *all;
    mw_reentry *entry;
    const mw_ports *ports; /* whose names the values have, where they can */
    bool *is_settled;      /* by slot */
    mw_name_index names;
} collector;

static const char *unique_name(collector *self, const mw_node *node, const char *own, bool stands_alone)
{
    mw_arena *arena = self->all->arena;
    if (stands_alone && mw_name_index_add(arena, &self->names, own, 0))
        return own;
    const char *name = mw_printf(arena, "%s.%s", node->name, own);
    for (unsigned number = 2; !mw_name_index_add(arena, &self->names, name, 0); number++)
        name = mw_printf(arena, "%s.%s.%u", node->name, own, number);
    return name;
}

static void need_slot(void *context, uint32_t slot)
{
    collector *self = context;
    const slot_facts *facts = &self->all->slots[slot];
    if (self->is_settled[slot] || !facts->is_needed)
        return;
    self->is_settled[slot] = true;
    const mw_step *step = facts->step;
    mw_needed_value value = {.slot = slot, .port = mw_port_in_slot(self->ports, slot) ?: facts->port};
    if (value.port) {
        value.name = unique_name(self, value.port->node, value.port->name, true);
        value.type = value.port->type;
    } else if (step && step->expr) {
        value.name = unique_name(self, step->node, step->name ?: "condition", false);
        value.type = facts->read ? facts->read->type : step->expr->type;
    } else if (facts->read) {
        const char *text = mw_str_copy(self->all->arena, mw_expr_source(facts->read));
        value.name = unique_name(self, self->entry->stream->origin->node, text, true);
        value.type = facts->read->type;
    } else {
        self->entry->lacks_values = true;
        return;
    }
    MW_PUSH(self->all->arena, &self->entry->values, value);
}

static void need_ports(collector *self, const mw_ports *ports)
{
    MW_EACH (port, ports)
        need_slot(self, (*port)->slot);
}

static void need_for_input(collector *self)
{
    const mw_reentry *entry = self->entry;
    MW_EACH (step, &entry->stream->steps)
        self->is_settled[step->slot] |= mw_reentry_runs(entry, step);
    need_ports(self, &entry->input->ports);
    for (const mw_stream *stream = entry->stream; stream; stream = stream->leader)
        MW_EACH (step, &stream->steps) {
            if (mw_reentry_runs(entry, step) && stream == entry->stream)
                each_read(step, need_slot, self);
            else if (mw_reentry_runs(entry, step))
                need_slot(self, step->slot);
        }
}

static void need_for_columns(collector *self)
{
    const mw_input *input = self->entry->input;
    const char *naming = mw_given(input->node->element, "file-name-port");
    const mw_port *port = naming ? mw_ports_find(&input->ports, naming) : NULL;
    need_ports(self, self->ports);
    if (port)
        need_slot(self, port->slot);
}

/* A source may leave unread what nothing uses, so that counts too. */
static uint64_t sum_ports(const mw_reentries *all, const mw_ports *ports)
{
    uint64_t sum = 0;
    MW_EACH (each, ports) {
        const mw_port *port = *each;
        sum = add_to_sum(sum + all->slots[port->slot].is_needed, port->name);
        if (mw_own_element(port->node, port))
            sum = add_to_sum(sum,
                             mw_attribute_of(port->element, port->node->kind->role == MW_TARGET ? "format" : "path"));
    }
    return (uint32_t)sum;
}

static const mw_reentry *complete(mw_reentries *all, mw_reentry *entry)
{
    if (entry->streams)
        return entry;
    mw_arena *arena = all->arena;
    entry->streams = MW_NEW_ARRAY(arena, bool, all->plan->streams.count);
    entry->inputs = MW_NEW_ARRAY(arena, bool, all->plan->input_count);
    collector self = {.all = all, .entry = entry, .is_settled = MW_NEW_ARRAY(arena, bool, all->plan->slot_count)};
    if (entry->kind == MW_INTO_STREAM) {
        self.ports = mw_row_ports(entry->stream);
        reach_stream(entry, entry->stream);
        MW_EACH (slot, &entry->stream->carried)
            need_slot(&self, *slot);
    } else if (entry->kind == MW_INTO_INPUT) {
        self.ports = &entry->input->ports;
        reach_input(entry, entry->input);
        need_for_input(&self);
    } else {
        self.ports = &entry->input->node->outputs.items[0]->ports;
        reach_input(entry, entry->input);
        need_for_columns(&self);
    }
    entry->reach = (uint32_t)entry->reach;
    entry->ports = sum_ports(all, self.ports);
    return entry;
}

const mw_reentry *mw_reentry_of_stream(mw_reentries *all, const mw_stream *stream)
{
    return complete(all, stream_entry(all, stream));
}

const mw_reentry *mw_reentry_of_input(mw_reentries *all, const mw_input *input, mw_reentry_kind kind)
{
    return complete(all, input_entry(all, input, kind));
}

/* A branch that holds one node's steps comes and goes with that node's types, but its input stays. */
const mw_reentry *mw_reentry_of_steps(mw_reentries *all, const mw_stream *stream)
{
    bool is_own_branch = stream->leader && !stream->followers.count && stream->consumers.count == 1;
    for (size_t i = 0; is_own_branch && i < stream->steps.count; i++)
        is_own_branch = stream->steps.items[i].node == stream->consumers.items[0]->node;
    return is_own_branch ? mw_reentry_of_input(all, stream->consumers.items[0], MW_INTO_INPUT)
                         : mw_reentry_of_stream(all, stream);
}

static void index_entry(mw_reentries *all, mw_reentry *entry)
{
    size_t at;
    if (mw_name_index_find(&all->names, mw_str_of(entry->name), &at)) {
        all->named.items[at] = NULL;
        return;
    }
    mw_name_index_add(all->arena, &all->names, entry->name, all->named.count);
    MW_PUSH(all->arena, &all->named, entry);
}

static void index_entries(mw_reentries *all)
{
    MW_EACH (stream, &all->plan->streams) {
        index_entry(all, stream_entry(all, *stream));
        MW_EACH (input, &(*stream)->consumers) {
            index_entry(all, input_entry(all, *input, MW_INTO_INPUT));
            if ((*input)->node->kind->role == MW_TARGET)
                index_entry(all, input_entry(all, *input, MW_INTO_COLUMNS));
        }
    }
}

const mw_reentry *mw_reentry_named(mw_reentries *all, const char *name)
{
    if (!all->named.count)
        index_entries(all);
    size_t at;
    mw_reentry *entry = mw_name_index_find(&all->names, mw_str_of(name), &at) ? all->named.items[at] : NULL;
    return entry ? complete(all, entry) : NULL;
}

/* Values are mostly in the order that they are needed in, which spares a wide row the search. */
mw_pair *mw_find_saved_value(const mw_pairs *values, const mw_reentry *entry, const mw_needed_value *needed)
{
    size_t at = (size_t)(needed - entry->values.items);
    return at < values->count && strcmp(values->items[at].name, needed->name) == 0
               ? &values->items[at]
               : mw_pairs_find(values, needed->name);
}
