/* The Sequence: numbers that join rows of any origin. Every link draws from the one counter, so no two get the same. */
#include "engine/base/name.h"
#include "engine/model/check/builder.h"
#include "engine/model/influence/influence.h"
#include "engine/run/state/counter.h"

#include <inttypes.h>

static const mw_prop props[] = {
    MW_NAME_PROP,
    MW_DESCRIPTION_PROP,
    {.key = "start", .label = "Start value", .type = MW_PROP_INT, .initial = "1", .help = "The first number."},
    {.key = "increment",
     .label = "Increment",
     .type = MW_PROP_INT,
     .initial = "1",
     .help = "Added for each row. It may be negative."},
    {.key = "end",
     .label = "End value",
     .type = MW_PROP_INT,
     .help = "The last number allowed. Past it the run fails, unless the sequence cycles."},
    {.key = "cycle",
     .label = "Cycle",
     .type = MW_PROP_BOOL,
     .initial = "false",
     .help = "After the end value, go round again."},
    {.key = "cycle-start",
     .label = "Cycle from",
     .type = MW_PROP_INT,
     .help = "Where later rounds of a cycle begin. By default, at the start value."},
    {.key = "reset",
     .label = "Reset",
     .type = MW_PROP_BOOL,
     .initial = "false",
     .help = "Begin every run at the start value. Otherwise a run continues from the last successful one."},
    {.key = "ports",
     .label = "Ports",
     MW_CHOICES("nextval", "both", "currval"),
     .initial = "nextval",
     .help = "CURRVAL is the number that will be drawn next. On its own it draws none."},
};

typedef struct sequence {
    mw_counter first;
    int64_t cycle_start;
    bool resets, draws;
} sequence;

static const char *describe_next(mw_arena *arena, const sequence *plan)
{
    bool has_ended = mw_counter_has_ended(&plan->first);
    if (has_ended && !plan->first.cycles)
        return "no number is left";
    return mw_printf(arena, "next number %" PRId64, has_ended ? plan->cycle_start : plan->first.next);
}

static void check(mw_builder *builder, mw_node *node)
{
    const mw_element *element = node->element;
    sequence *plan = MW_NEW(builder->arena, sequence);
    mw_counter *first = &plan->first;
    first->next = mw_get_int(element, "start");
    first->increment = mw_get_int(element, "increment");
    first->end = mw_given(element, "end") ? mw_get_int(element, "end") : first->increment > 0 ? INT64_MAX : INT64_MIN;
    first->cycles = mw_get_bool(element, "cycle");
    plan->cycle_start = mw_get_int(element, mw_given(element, "cycle-start") ? "cycle-start" : "start");
    plan->resets = mw_get_bool(element, "reset");
    if (!first->increment)
        mw_error_at(builder, element, "increment", "bad-value", "an increment of 0 would repeat one number");
    else if (mw_counter_has_ended(first) || mw_counter_is_before(first, first->end, plan->cycle_start))
        mw_error_at(builder, element, "end", "bad-value", "it starts beyond its end value");
    const char *saved = plan->resets ? NULL : mw_keep_state(builder, "sequence", node->name);
    if (saved && !mw_counter_resume(first, saved))
        mw_error_at(builder, element, NULL, "saved-state", "its saved value \"%s\" is not a number", saved);
    node->remark = describe_next(builder->arena, plan);
    node->data = plan;

    mw_ports ports = {0};
    plan->draws = !mw_name_equal(mw_get(element, "ports"), "currval");
    if (plan->draws)
        MW_PUSH(builder->arena, &ports, mw_new_port(builder, "NEXTVAL", (mw_datatype){.type = MW_INTEGER}, NULL));
    if (!mw_name_equal(mw_get(element, "ports"), "nextval"))
        MW_PUSH(builder->arena, &ports, mw_new_port(builder, "CURRVAL", (mw_datatype){.type = MW_INTEGER}, NULL));
    node->own_ports = ports;
    mw_add_passive_output(builder, &(mw_input){0}, ports);
}

static mw_status draw(const mw_step *step, mw_op *op, mw_row *row)
{
    const sequence *plan = op->node->data;
    mw_counter *counter = op->state;
    if (mw_counter_has_ended(counter)) {
        if (!counter->cycles)
            return mw_fail(op->error, "the sequence has passed its end value, %" PRId64, counter->end);
        counter->next = plan->cycle_start;
    }
    row->values[step->slot] = mw_integer(mw_counter_draw(counter));
    return MW_OK;
}

static mw_status peek(const mw_step *step, mw_op *op, mw_row *row)
{
    row->values[step->slot] = mw_integer(((const mw_counter *)op->state)->next);
    return MW_OK;
}

static mw_ports attach(mw_builder *builder, const mw_node *node, mw_stream *stream)
{
    mw_ports ports = {0};
    MW_EACH (declared, &node->own_ports) {
        mw_port *port = MW_NEW(builder->arena, mw_port);
        bool draws = !ports.count && ((const sequence *)node->data)->draws;
        *port = **declared;
        port->slot = mw_new_slot(builder);
        mw_add_step(builder, &stream, (mw_step){.node = node, .slot = port->slot, .run = draws ? draw : peek});
        MW_PUSH(builder->arena, &ports, port);
    }
    if (stream)
        stream->needs_order = true;
    return ports;
}

/* Where several links draw from it, the numbers that one gets depend on the rows of the others. */
static void add_influences(mw_influences *graph, const mw_node *node)
{
    MW_VEC(const mw_stream *) drawers = {0};
    MW_EACH (reader, &node->outputs.items[0]->readers)
        MW_EACH (input, &(*reader)->inputs)
            MW_EACH (link, &(*input)->links)
                if ((*link)->node == node)
                    MW_PUSH(graph->arena, &drawers, (*input)->stream);
    MW_EACH (port, &node->own_ports) {
        mw_vertex *number = mw_port_vertex(graph, *port);
        number->rule = mw_rule_from(graph, "numbers the rows in steps of", node->element, "increment");
        for (size_t i = 0; drawers.count > 1 && i < drawers.count; i++)
            mw_add_edge(graph, mw_rows_vertex(graph, drawers.items[i]), number, MW_CHOOSES_ROWS);
    }
}

static mw_status open_counter(mw_op *op)
{
    const sequence *plan = op->node->data;
    *(mw_counter *)op->state = plan->first;
    if (!plan->resets)
        mw_keep_counter(op, op->state);
    return MW_OK;
}

static const char *why_not_replayed(const mw_node *node)
{
    return ((const sequence *)node->data)->resets ? MW_NUMBERS_WOULD_REPEAT : NULL;
}

const mw_kind mw_kind_sequence = {
    .schema = {.tag = "sequence",
               .label = "Sequence",
               .summary = "Number rows, through the port NEXTVAL.",
               MW_PROPS(props)},
    .role = MW_TRANSFORMATION,
    .look = {"№", "Q", MW_FAMILY_COMPUTES},
    .why_not_replayed = why_not_replayed,
    .check = check,
    .add_influences = add_influences,
    .attach = attach,
    .op = &(const mw_op_type){.state_size = sizeof(mw_counter), .open = open_counter},
};
