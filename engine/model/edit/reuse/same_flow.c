#include "engine/model/edit/reuse/same_flow.h"

#include "engine/expr/tree.h"
#include "engine/model/check/reference.h"
#include "engine/model/plan/kind.h"
#include "engine/model/plan/row_flags.h"

#include <xxhash.h>

typedef struct comparison {
    mw_arena arena;
    const mw_plan *before, *after;
    const mw_node **moved;    /* by index before: the node after */
    const mw_node **original; /* by index after: the node before, or NULL for the call and its edges */
    mw_error *error;
} comparison;

static const mw_node *original_of(const comparison *self, const mw_node *node)
{
    return node->plan == self->before ? node : self->original[node->index];
}

static mw_status pair_nodes(comparison *self, const char *call)
{
    self->moved = MW_NEW_ARRAY(&self->arena, const mw_node *, self->before->nodes.count);
    self->original = MW_NEW_ARRAY(&self->arena, const mw_node *, self->after->nodes.count);
    MW_EACH (node, &self->before->nodes) {
        const mw_node *same = mw_plan_node(self->after, (*node)->name);
        if (!same || mw_name_equal(same->name, call))
            same = mw_plan_node(self->after, mw_printf(&self->arena, "%s/%s", call, (*node)->name));
        if (!same || same->is_sound != (*node)->is_sound)
            return mw_fail(self->error, "%s would no longer work as it does", (*node)->name);
        self->moved[(*node)->index] = same;
        self->original[same->index] = *node;
    }
    return MW_OK;
}

/* The same in both plans for the rows of one origin at one stage. */
static uint64_t place_of(const comparison *self, const mw_stream *stream)
{
    const mw_node *origin = stream ? original_of(self, stream->origin->node) : NULL;
    uint64_t parts[] = {origin ? origin->index : 0, origin ? stream->origin->index : 0, origin ? stream->stage : 0};
    return origin ? XXH3_64bits(parts, sizeof parts) : 0;
}

static const char *describe_port(mw_arena *arena, const mw_port *port)
{
    return mw_printf(arena, "%s %s %d %d\n%s\n%s", port->name, mw_datatype_describe(arena, port->datatype), port->type,
                     port->datatype.travels_as_double, port->column ?: "",
                     port->format ? mw_date_format_text(port->format) : "");
}

static bool are_same_ports(mw_arena *arena, const mw_ports *a, const mw_ports *b)
{
    mw_arena_mark mark = mw_arena_here(arena);
    bool are_same = a->count == b->count;
    for (size_t i = 0; are_same && i < a->count; i++)
        are_same = strcmp(describe_port(arena, a->items[i]), describe_port(arena, b->items[i])) == 0;
    mw_arena_rewind(arena, mark);
    return are_same;
}

static mw_status compare_node(comparison *self, const mw_node *old, const mw_node *new)
{
    bool is_same = old->inputs.count == new->inputs.count && old->outputs.count == new->outputs.count;
    for (size_t i = 0; is_same && i < old->inputs.count; i++) {
        const mw_input *a = old->inputs.items[i], *b = new->inputs.items[i];
        is_same = a->is_open == b->is_open && place_of(self, a->stream) == place_of(self, b->stream) &&
                  are_same_ports(&self->arena, &a->ports, &b->ports);
    }
    for (size_t i = 0; is_same && i < old->outputs.count; i++)
        is_same = are_same_ports(&self->arena, &old->outputs.items[i]->ports, &new->outputs.items[i]->ports);
    if (!is_same)
        return mw_fail(self->error, "%s would not get the same ports and rows", old->name);
    if (old->kind->role == MW_TARGET && mw_row_flags_at(&self->arena, old) != mw_row_flags_at(&self->arena, new))
        return mw_fail(self->error, "%s would get rows with other flags", old->name);
    return MW_OK;
}

static bool may_abort(const mw_expr *expr)
{
    bool found = expr->kind == MW_EXPR_CALL && strcmp(expr->function->name, "ABORT") == 0;
    for (size_t i = 0; !found && i < expr->child_count; i++)
        found = may_abort(expr->children[i]);
    return found;
}

/* It matters to such a step which rows the earlier ones have rejected. */
static bool minds_its_turn(const mw_stream *stream, const mw_step *step)
{
    const mw_expr *expressions[] = {step->expr, step->if_null, step->if_error};
    for (size_t i = 0; i < MW_COUNT(expressions); i++)
        if (expressions[i] && (mw_expr_needs_order(expressions[i]) || may_abort(expressions[i])))
            return true;
    return step->keeps || step->recalls || (step->run && stream->needs_order);
}

/* By index before: a sum that tells where each node's steps are and, if they mind, which steps come before them. */
static const uint64_t *sum_up_steps(comparison *self, const mw_plan *plan)
{
    uint64_t *sums = MW_NEW_ARRAY(&self->arena, uint64_t, self->before->nodes.count);
    MW_EACH (stream, &plan->streams) {
        uint64_t earlier = 0;
        MW_EACH (step, &(*stream)->steps) {
            const mw_node *node = original_of(self, step->node);
            size_t index = node ? node->index : 0;
            uint64_t parts[] = {node != NULL, place_of(self, *stream), minds_its_turn(*stream, step) ? earlier : 0};
            sums[index] += XXH3_64bits(parts, sizeof parts);
            earlier += XXH3_64bits(&index, sizeof index);
        }
    }
    return sums;
}

static mw_status compare_steps(comparison *self)
{
    const uint64_t *old = sum_up_steps(self, self->before), *new = sum_up_steps(self, self->after);
    MW_EACH (node, &self->before->nodes)
        if (old[(*node)->index] != new[(*node)->index])
            return mw_fail(self->error,
                           "%s would see each row at another point, so a rejected row could change what it gives; "
                           "mark more of the nodes beside it, or fewer",
                           (*node)->name);
    return MW_OK;
}

/* What branches share, so that it matters which of them gets a row first; or NULL. */
static const char *find_shared(comparison *self)
{
    MW_EACH (key, &self->before->state_keys)
        if (strcmp(key->kind, "variable") == 0)
            return mw_printf(&self->arena, "$$%s", key->name);
    mw_name_index places = {0};
    MW_EACH (each, &self->before->nodes) {
        const mw_node *node = *each;
        if (node->kind->attach && node->outputs.items[0]->readers.count > 1)
            return node->name;
        const char *place = mw_given(node->element, "connection") ? "a database" : node->location;
        if (node->kind->role == MW_TARGET && place && !mw_name_index_add(&self->arena, &places, place, 0))
            return place;
    }
    return NULL;
}

static bool draws_numbers(const mw_node *node)
{
    MW_EACH (input, &node->inputs)
        MW_EACH (link, &(*input)->links)
            if ((*link)->node->kind->attach)
                return true;
    return false;
}

/* By index before: its rows reach a target, a Sequence or a variable as they come, and not only a table that is held
 * whole. */
static bool *find_main_flow(comparison *self)
{
    bool *is_main = MW_NEW_ARRAY(&self->arena, bool, self->before->nodes.count);
    MW_EACH (stream, &self->before->streams)
        MW_EACH (step, &(*stream)->steps)
            is_main[step->node->index] |= step->expr && mw_expr_needs_order(step->expr);
    for (size_t i = self->before->nodes.count; i-- > 0;) {
        const mw_node *node = self->before->nodes.items[i];
        is_main[i] |= node->kind->role == MW_TARGET || node->kind->is_exit || draws_numbers(node);
        MW_EACH (input, &node->inputs)
            MW_EACH (link, &(*input)->links)
                is_main[(*link)->node->index] |= is_main[i] && !(*input)->is_table;
    }
    return is_main;
}

/* By index before. Only a table that comes from sources of its own is free to move: it is read before the one source
 * that the rest waits on, wherever it stands. */
static const bool *find_timed_nodes(comparison *self)
{
    bool *is_timed = find_main_flow(self);
    size_t sources = 0;
    MW_EACH (node, &self->before->nodes)
        sources += (*node)->kind->role == MW_SOURCE && is_timed[(*node)->index];
    MW_EACH (node, &self->before->nodes) {
        is_timed[(*node)->index] |= sources > 1;
        MW_EACH (input, &(*node)->inputs)
            MW_EACH (link, &(*input)->links)
                is_timed[(*node)->index] |= is_timed[(*link)->node->index];
    }
    return is_timed;
}

/* Sources are read, numbers are drawn and rows are handed on in the plan's order. */
static mw_status compare_order(comparison *self)
{
    const char *shared = find_shared(self);
    const bool *is_timed = find_timed_nodes(self);
    const mw_node *last = NULL;
    MW_EACH (each, &self->before->nodes) {
        const mw_node *node = *each;
        bool takes_turns = node->kind->role == MW_SOURCE || draws_numbers(node);
        MW_EACH (input, &node->inputs)
            takes_turns |= (*input)->is_consumed;
        if (!shared || !takes_turns || !is_timed[node->index])
            continue;
        if (last && self->moved[last->index]->index > self->moved[node->index]->index)
            return mw_fail(self->error,
                           "%s would get its rows before %s, which matters as branches share %s; mark both or neither",
                           node->name, last->name, shared);
        last = node;
    }
    return MW_OK;
}

static mw_status compare_state_and_parameters(comparison *self)
{
    mw_state *kept = mw_state_new(&self->arena);
    MW_EACH (key, &self->after->state_keys)
        mw_state_set(kept, key->kind, key->name, "");
    MW_EACH (key, &self->before->state_keys)
        if (!mw_state_get(kept, key->kind, key->name))
            return mw_fail(self->error, "%s would lose what it has saved, which goes by its name; leave it unmarked",
                           key->name);
    MW_EACH (old, &self->before->environment.parameters) {
        const mw_parameter *new = mw_environment_parameter(&self->after->environment, mw_str_of((*old)->name));
        if (!(*old)->is_built_in &&
            (!new || strcmp(mw_parameter_text(&self->arena, *old), mw_parameter_text(&self->arena, new)) != 0))
            return mw_fail(self->error, "$$%s would have another value", (*old)->name);
    }
    return MW_OK;
}

static mw_status compare(comparison *self, const char *call)
{
    MW_TRY(pair_nodes(self, call));
    MW_TRY(compare_state_and_parameters(self));
    MW_EACH (node, &self->before->nodes)
        MW_TRY(compare_node(self, *node, self->moved[(*node)->index]));
    MW_TRY(compare_steps(self));
    return compare_order(self);
}

mw_status mw_check_same_flow(const mw_plan *before, const mw_plan *after, const char *call, mw_error *error)
{
    comparison self = {.before = before, .after = after, .error = error};
    mw_status status = compare(&self, call);
    mw_arena_free(&self.arena);
    return status;
}
