/* Checks an Aggregator. Variables and computed keys are steps of its input, the other outputs are steps of its output,
 * and the aggregate calls between them become measures. */
#include "engine/base/name.h"
#include "engine/io/endpoint/format.h"
#include "engine/kinds/aggregator/totals.h"

#include <stdlib.h>

typedef struct checker {
    mw_builder *builder;
    mw_node *node;
    mw_input *input;
    mw_aggregation *aggregation;
    mw_strings key_names;
    mw_name_index keys_by_name;
    mw_name_index measures_by_text; /* to the place in the inner or the outer list */
    mw_ports row_ports;             /* those with a value on each input row */
    mw_ports outputs;
    mw_aggregates calls;
    MW_VEC(mw_step) steps;            /* of the output */
    const mw_element *plain, *nested; /* the first output with a call of each sort */
} checker;

static void add_indexed(const checker *c, mw_ports *ports, const mw_port *port)
{
    MW_PUSH(c->builder->arena, ports, port);
    mw_ports_index(c->builder->arena, ports);
}

static void add_call(checker *c, const mw_aggregate *call, const mw_element *output)
{
    mw_arena *arena = c->builder->arena;
    mw_measures *measures = call->level == 1 ? &c->aggregation->inner : &c->aggregation->outer;
    if (call->level > 1 && !c->nested)
        c->nested = output;
    if (call->level == 1 && !call->is_inner && !c->plain)
        c->plain = output;
    if (call->level == 1 && call->call->needs_order)
        c->node->needs_order = true;

    const char *text = mw_uniform_text(arena, call->call);
    MW_PUSH(arena, &c->aggregation->restored, call->slot);
    const char *key = mw_printf(arena, "%d %s", call->level, mw_exact_key(arena, mw_str_of(text)));
    size_t at;
    if (!call->call->needs_order && mw_name_index_find(&c->measures_by_text, mw_str_of(key), &at)) {
        MW_PUSH(arena, &measures->list.items[at].slots, call->slot);
        return;
    }
    mw_name_index_add(arena, &c->measures_by_text, key, measures->list.count);
    mw_type takes = call->value ? mw_expr_type(call->value) : MW_INTEGER;
    mw_measure measure = {.kind = call->function->aggregate,
                          .value = call->value,
                          .rank = call->rank,
                          .filter = call->filter,
                          .takes = takes,
                          .gives = call->type,
                          .null_is_zero = c->builder->settings->aggregate_nulls_as_zero && mw_type_is_numeric(takes),
                          .port = mw_name(output),
                          .text = text};
    MW_PUSH(arena, &measure.slots, call->slot);
    MW_PUSH(arena, &measures->list, measure);
}

static void add_output(checker *c, const mw_scope *scope, const mw_element *element)
{
    mw_builder *builder = c->builder;
    mw_step step;
    c->calls.calls.count = 0;
    const mw_port *port = mw_compile_output(builder, scope, element, &step);
    MW_PUSH(builder->arena, &c->outputs, port);
    size_t unused;
    bool is_key = mw_name_index_find(&c->keys_by_name, mw_str_of(port->name), &unused) &&
                  !mw_ports_find(&c->row_ports, port->name);
    if (is_key)
        add_indexed(c, &c->row_ports, port);
    if (port->is_broken || !step.expr)
        return;
    if (!is_key) {
        MW_EACH (call, &c->calls.calls)
            add_call(c, *call, element);
        MW_PUSH(builder->arena, &c->steps, step);
    } else if (c->calls.calls.count) {
        mw_error_at(builder, element, "expression", "aggregate-key", "%s is a key, so it cannot hold an aggregate",
                    port->name);
    } else {
        mw_add_step(builder, &c->input->stream, step);
    }
}

static void add_own_ports(checker *c)
{
    mw_builder *builder = c->builder;
    mw_scope *scope = mw_input_scope(builder);
    mw_declare_outputs(builder, scope, c->node->element);
    mw_add_variables(builder, scope, &c->input->stream);
    MW_EACH (port, &c->input->ports)
        add_indexed(c, &c->row_ports, *port);
    MW_EACH (port, &c->node->own_ports)
        add_indexed(c, &c->row_ports, *port);

    mw_scope with_aggregates = *scope;
    with_aggregates.aggregates = &c->calls;
    MW_EACH_CHILD (element, c->node->element, "output")
        add_output(c, &with_aggregates, element);
    /* The editor offers aggregates by this. It outlives the checker, and nothing is compiled against it later. */
    scope->aggregates = MW_NEW(builder->arena, mw_aggregates);

    if (c->plain && c->nested) {
        mw_diag *diag = mw_error_at(builder, c->plain, "expression", "mixed-nesting",
                                    "a plain aggregate cannot stand beside the nested one in %s", mw_name(c->nested));
        mw_diag_hint(builder->diags, diag,
                     "Nesting gives one row for all groups. Put one of the two in an Aggregator of its own.");
    }
}

static void find_keys(checker *c)
{
    mw_ports *keys = &c->aggregation->keys;
    MW_EACH (name, &c->key_names) {
        const mw_port *key = mw_need_port(c->builder, &c->row_ports, *name, c->node->element, "group-by");
        if (key && !mw_port_in_slot(keys, key->slot)) {
            add_indexed(c, keys, key);
            MW_PUSH(c->builder->arena, &c->aggregation->restored, key->slot);
        }
    }
}

/* As a key, 1.50 has lost its last digit, and true is the same as "true". Keeping the last row's costs time, so for a
 * string that is done only where a target can tell. */
static bool loses_something_as_key(const checker *c, const mw_port *port)
{
    if (port->type != MW_STRING || mw_given(c->builder->node->element, "incremental"))
        return port->type == MW_DECIMAL;
    MW_EACH_CHILD (target, c->builder->plan->document->root, "target")
        if (mw_format_of(target)->writes_raw_json)
            return true;
    return false;
}

static void keep_from_last_row(void *context, uint32_t slot)
{
    checker *c = context;
    mw_aggregation *aggregation = c->aggregation;
    const mw_port *port = mw_port_in_slot(&c->row_ports, slot);
    if (!port || mw_port_in_slot(&aggregation->inner.last_row, slot))
        return;
    bool is_key = mw_port_in_slot(&aggregation->keys, slot);
    if (!is_key || loses_something_as_key(c, port))
        add_indexed(c, &aggregation->inner.last_row, port);
    if (!is_key)
        MW_PUSH(c->builder->arena, &aggregation->restored, slot);
}

static void find_last_row(checker *c)
{
    MW_EACH (key, &c->aggregation->keys)
        keep_from_last_row(c, (*key)->slot);
    MW_EACH (port, &c->input->ports)
        if ((*port)->passes)
            keep_from_last_row(c, (*port)->slot);
    MW_EACH (step, &c->steps)
        mw_expr_each_slot(step->expr, keep_from_last_row, c);
    MW_EACH (measure, &c->aggregation->outer.list) {
        const mw_expr *arguments[] = {measure->value, measure->rank, measure->filter};
        for (size_t i = 0; i < MW_COUNT(arguments); i++)
            if (arguments[i])
                mw_expr_each_slot(arguments[i], keep_from_last_row, c);
    }
}

static int compare_measures(const void *left, const void *right)
{
    const mw_measure *a = left;
    const mw_measure *b = right;
    int order = strcmp(a->text, b->text);
    return order ? order : (a->slots.items[0] > b->slots.items[0]) - (a->slots.items[0] < b->slots.items[0]);
}

static void lay_out(mw_arena *arena, mw_measures *measures)
{
    if (measures->list.count)
        qsort(measures->list.items, measures->list.count, sizeof(mw_measure), compare_measures);
    measures->last_row_slots = mw_ports_slots(arena, &measures->last_row);
    if (measures->last_row.count)
        MW_PUSH(arena, &measures->list,
                (mw_measure){.kind = MW_AGGREGATE_LAST, .takes = MW_BINARY, .gives = MW_BINARY});
    MW_EACH (measure, &measures->list) {
        measure->argument = measures->argument_count;
        measure->offset = measures->totals_size;
        measures->argument_count += measure->rank ? 2 : 1;
        measures->totals_size += mw_total_size(measure);
        measures->has_ranks |= mw_is_ranked(measure);
    }
}

/* `seen` is by node index. */
static const mw_node *flagger_before(const mw_node *node, bool *seen)
{
    MW_EACH (input, &node->inputs) {
        MW_EACH (link, &(*input)->links) {
            const mw_node *before = (*link)->node;
            if ((*input)->is_table || seen[before->index])
                continue;
            seen[before->index] = true;
            const mw_node *found = before->kind->flags_rows ? before : flagger_before(before, seen);
            if (found)
                return found;
        }
    }
    return NULL;
}

static bool can_rely_on_order(const checker *c)
{
    mw_builder *builder = c->builder;
    bool *seen = mw_calloc(builder->plan->nodes.count + 1, sizeof *seen);
    const mw_node *flagger = flagger_before(c->node, seen);
    free(seen);
    const char *reason = c->nested                                 ? "with nested aggregates"
                         : mw_get(c->node->element, "incremental") ? "with incremental aggregation"
                         : flagger ? mw_printf(builder->arena, "after the Update Strategy %s", flagger->name)
                                   : NULL;
    if (reason)
        mw_diags_warning(builder->diags, "sorted-input-ignored", mw_at(builder, c->node->element, "sorted-input"),
                         "sorted-input is ignored %s", reason);
    return !reason;
}

static void read_settings(checker *c)
{
    const mw_element *element = c->node->element;
    mw_aggregation *aggregation = c->aggregation;
    c->builder->node->history = aggregation->history = mw_get_path(c->builder, element, "incremental");
    if (aggregation->history)
        MW_PUSH(c->builder->arena, &c->builder->node->effects,
                {.kind = MW_SAVES_HISTORY, .place = mw_given(element, "incremental"), .change = "history, added to"});
    aggregation->cache_folder = mw_get_path(c->builder, element, "cache-directory");
    aggregation->data_cache = mw_get_size(element, "data-cache-size");
    aggregation->index_cache = mw_get_size(element, "index-cache-size");
    aggregation->tracing = (mw_tracing)mw_get_choice(element, "tracing");
    aggregation->is_sorted = mw_get_bool(element, "sorted-input") && can_rely_on_order(c);
    aggregation->is_by_transaction = strcmp(mw_get(element, "scope"), "transaction") == 0;
    if (aggregation->history && aggregation->is_by_transaction)
        mw_error_at(c->builder, element, "scope", "incremental-scope",
                    "a history spans all rows, so scope cannot be \"transaction\"");
    if (aggregation->history)
        aggregation->fingerprint = mw_aggregation_fingerprint(c->builder, aggregation);
}

static void pass_only_keys(const checker *c)
{
    mw_builder *builder = c->builder;
    mw_strings others = mw_get_names(builder->arena, c->node->element, "also-passes");
    mw_name_index passing = {0};
    MW_EACH (name, &others)
        if (mw_need_port(builder, &c->input->ports, *name, c->node->element, "also-passes"))
            mw_name_index_add(builder->arena, &passing, *name, 0);
    MW_EACH (name, &c->key_names)
        mw_name_index_add(builder->arena, &passing, *name, 0);
    size_t unused;
    MW_EACH (port, &c->input->ports)
        ((mw_port *)*port)->passes &= mw_name_index_find(&passing, mw_str_of((*port)->name), &unused);
}

static void add_node_output(checker *c)
{
    mw_ports ports = {0};
    mw_add_passing(c->builder, c->input, &ports);
    MW_EACH (port, &c->outputs)
        mw_add_port(c->builder, &ports, *port);
    mw_output *output = mw_add_output(c->builder, NULL, NULL, ports);
    output->stream->carried = c->aggregation->restored;
    MW_EACH (step, &c->steps)
        mw_add_step(c->builder, &output->stream, *step);
}

static bool is_key_or_argument(const mw_element *aggregator, const char *name)
{
    bool is_named = strcasestr(mw_get(aggregator, "group-by") ?: "", name);
    MW_EACH (child, &aggregator->children)
        is_named = is_named || mw_element_is(*child, "dynamic") || ((*child)->text && strcasestr((*child)->text, name));
    return is_named;
}

/* Under double arithmetic a history's keys and totals are doubles. A number that one cannot hold rejects its row. */
static void take_decimals_as_doubles(mw_builder *builder, mw_input *input)
{
    builder->node->stores_doubles = true;
    MW_EACH (each, &input->ports) {
        if ((*each)->type != MW_DECIMAL || !is_key_or_argument(builder->node->element, (*each)->name))
            continue;
        mw_port *port = MW_NEW(builder->arena, mw_port);
        *port = **each;
        port->slot = mw_new_slot(builder);
        port->datatype.strictness = MW_STRICT;
        mw_feed_from(builder, port, MW_DOUBLE);
        mw_add_step(builder, &input->stream,
                    (mw_step){.name = port->name, .from = (*each)->slot, .slot = port->slot, .convert_to = port});
        *each = port;
    }
    input->ports.index = NULL; /* it knows the old slots */
}

void mw_aggregator_check(mw_builder *builder, mw_node *node)
{
    checker c = {.builder = builder,
                 .node = node,
                 .input = node->inputs.items[0],
                 .aggregation = MW_NEW(builder->arena, mw_aggregation),
                 .key_names = mw_get_names(builder->arena, node->element, "group-by"),
                 .calls = {.slot_count = &builder->plan->slot_count}};
    MW_EACH (name, &c.key_names)
        mw_name_index_add(builder->arena, &c.keys_by_name, *name, 0);
    if (mw_prop_applies(node->element, "also-passes"))
        pass_only_keys(&c);
    mw_branch_off(builder, c.input);
    if (builder->settings->arithmetic == MW_FLOATING && mw_given(node->element, "incremental"))
        take_decimals_as_doubles(builder, c.input);
    add_own_ports(&c);
    find_keys(&c);
    find_last_row(&c);
    lay_out(builder->arena, &c.aggregation->inner);
    lay_out(builder->arena, &c.aggregation->outer);
    read_settings(&c);

    node->data = node->aggregation = c.aggregation;
    node->merges_rows = true;
    node->group_keys = c.nested ? MW_NEW(builder->arena, mw_ports) : &c.aggregation->keys;
    node->holds_rows = !c.aggregation->is_sorted || c.aggregation->inner.has_ranks;
    node->keeps_transactions = c.aggregation->is_by_transaction;
    node->emits_at_end = !c.aggregation->is_sorted && !c.aggregation->is_by_transaction;
    node->needs_order |= !node->emits_at_end;
    if (c.aggregation->is_sorted)
        node->op = &mw_op_aggregate_sorted;
    mw_consume(builder, c.input);
    add_node_output(&c);
}
