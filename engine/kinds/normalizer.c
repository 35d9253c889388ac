/* The Normalizer: turns a row with repeated ports, such as four quarters, into a row for each occurrence. */
#include "engine/model/check/builder.h"
#include "engine/model/influence/influence.h"
#include "engine/run/state/counter.h"

static const mw_prop repeat_props[] = {
    MW_NAME_PROP,
    {.key = "ports",
     .label = "Occurrences",
     .type = MW_PROP_PORTS,
     .required = true,
     .help = "The input ports that take turns in this port, in order."},
    {.key = "index",
     .label = "Index port",
     .type = MW_PROP_NAME,
     .help = "Adds a port with the occurrence's number from 1, PowerCenter's GCID; 0 once the occurrences run out."},
    MW_DESCRIPTION_PROP,
};

static const mw_schema repeat_schema = {
    .tag = "repeat",
    .label = "Repeated port",
    .summary = "An output port that holds one occurrence on each row.",
    MW_PROPS(repeat_props),
    .tab = MW_TAB_PORTS,
    .declares_port = true,
};

static const mw_prop props[] = {
    MW_NAME_PROP,
    MW_DESCRIPTION_PROP,
    {.key = "key",
     .label = "Key port",
     .type = MW_PROP_NAME,
     .help = "Adds a port that numbers the input rows, PowerCenter's generated key."},
    {.key = "key-start",
     .label = "First key",
     .type = MW_PROP_INT,
     .most = INT64_MAX / 2,
     .initial = "1",
     .help = "The key of the first row."},
    {.key = "reset",
     .label = "Reset",
     .type = MW_PROP_BOOL,
     .initial = "false",
     .help = "Begin every run at the first key. Otherwise a run continues from the last successful one."},
    {.key = "skip-nulls",
     .label = "Skip NULLs",
     .type = MW_PROP_BOOL,
     .initial = "false",
     .help = "Leave out an occurrence in which every repeated port is NULL."},
};

typedef struct repeat {
    mw_slots occurrences;
    const mw_port *value, *index;
} repeat;

typedef struct normalizer {
    MW_VEC(repeat) repeats;
    size_t row_count;
    const mw_port *key;
    mw_counter first_key;
    bool keeps_key; /* from one run to the next */
    bool skips_nulls, mixes_types;
} normalizer;

static const mw_port *add_counter(mw_builder *builder, const mw_element *element, const char *key)
{
    const char *name = mw_given(element, key);
    const mw_port *port = name ? mw_new_port(builder, name, (mw_datatype){.type = MW_INTEGER}, NULL) : NULL;
    if (port)
        MW_PUSH(builder->arena, &builder->node->own_ports, port);
    return port;
}

static repeat read_repeat(mw_builder *builder, const mw_input *input, const mw_element *element, mw_ports *repeated)
{
    repeat result = {0};
    mw_datatype datatype = {0};
    mw_strings names = mw_get_names(builder->arena, element, "ports");
    if (!names.count && mw_given(element, "ports"))
        mw_error_at(builder, element, "ports", "missing-property", "it lists no ports");
    MW_EACH (name, &names) {
        const mw_port *port = mw_need_port(builder, &input->ports, *name, element, "ports");
        if (!port)
            continue;
        if (!datatype.type)
            datatype = port->datatype;
        else if (!mw_merge_datatype(&datatype, port->datatype))
            mw_error_at(builder, element, "ports", "port-type", "%s is a %s, unlike the ports before it", port->name,
                        mw_type_name(port->datatype.type));
        MW_PUSH(builder->arena, &result.occurrences, port->slot);
        MW_PUSH(builder->arena, repeated, port);
    }
    mw_port *value = mw_new_port(builder, mw_name(element), datatype, element);
    value->is_broken = !datatype.type;
    MW_PUSH(builder->arena, &builder->node->own_ports, value);
    MW_EACH (slot, &result.occurrences)
        MW_PUSH(builder->arena, &builder->node->copies, {input, *slot, value->slot});
    result.value = value;
    result.index = add_counter(builder, element, "index");
    return result;
}

static mw_counter first_key(mw_builder *builder, const mw_node *node, bool is_kept)
{
    mw_counter first = {.next = mw_get_int(node->element, "key-start"), .increment = 1, .end = INT64_MAX};
    const char *saved = is_kept ? mw_keep_state(builder, "sequence", node->name) : NULL;
    if (saved && !mw_counter_resume(&first, saved))
        mw_error_at(builder, node->element, NULL, "saved-state", "its saved key \"%s\" is not a number", saved);
    return first;
}

static void check(mw_builder *builder, mw_node *node)
{
    mw_input *input = node->inputs.items[0];
    normalizer *plan = MW_NEW(builder->arena, normalizer);
    mw_ports repeated = {0}, ports = {0};
    MW_EACH_CHILD (element, node->element, "repeat") {
        MW_PUSH(builder->arena, &plan->repeats, read_repeat(builder, input, element, &repeated));
        plan->row_count = MW_MAX(plan->row_count, plan->repeats.items[plan->repeats.count - 1].occurrences.count);
    }
    MW_EACH (port, &repeated)
        plan->mixes_types |= (*port)->type != repeated.items[0]->type;
    plan->row_count = MW_MAX(plan->row_count, (size_t)1);
    plan->key = add_counter(builder, node->element, "key");
    plan->keeps_key = plan->key && !mw_get_bool(node->element, "reset");
    plan->first_key = first_key(builder, node, plan->keeps_key);
    plan->skips_nulls = mw_get_bool(node->element, "skip-nulls") && plan->repeats.count;
    mw_ports_index(builder->arena, &repeated);
    MW_EACH (port, &input->ports)
        if ((*port)->passes && !mw_ports_find(&repeated, (*port)->name))
            MW_PUSH(builder->arena, &ports, *port);
    MW_EACH (port, &node->own_ports)
        mw_add_port(builder, &ports, *port);
    node->data = plan;
    node->needs_order = plan->key != NULL;
    mw_consume(builder, input);
    mw_add_output(builder, NULL, NULL, ports);
}

static void add_influences(mw_influences *graph, const mw_node *node)
{
    const normalizer *plan = node->data;
    mw_vertex *skipping =
        plan->skips_nulls ? mw_row_condition_vertex(graph, "skip-nulls", "skips an occurrence that is all NULL") : NULL;
    MW_EACH (each, &plan->repeats) {
        const mw_element *element = each->value->element;
        mw_vertex *value = mw_port_vertex(graph, each->value);
        value->rule = mw_rule_from(graph, "is in turn", element, "ports");
        mw_add_named_edges(graph, element, "ports", value, MW_GIVES_VALUE);
        mw_add_edge(graph, value, skipping, MW_CHOOSES_ROWS);
        if (each->index)
            mw_port_vertex(graph, each->index)->rule = mw_rule_from(graph, "numbers the turns of", element, "ports");
    }
    if (plan->key)
        mw_port_vertex(graph, plan->key)->rule = "numbers the input's rows";
}

/* Notes in `has_value` whether any repeated port has one. */
static mw_status fill_occurrence(mw_op *op, size_t number, mw_value *values, bool *has_value)
{
    const normalizer *plan = op->node->data;
    MW_EACH (each, &plan->repeats) {
        bool occurs = number < each->occurrences.count;
        mw_value value = occurs ? values[each->occurrences.items[number]] : mw_null();
        if (value.type != each->value->type &&
            mw_widen_whole(&value, &each->value->datatype, op->eval->settings, op->error) != MW_OK) {
            mw_error_prefix(op->error, "%s", each->value->name);
            return MW_ROW_ERROR;
        }
        values[each->value->slot] = value;
        *has_value |= !mw_is_null(&value);
        if (each->index)
            values[each->index->slot] = mw_integer(occurs ? (int64_t)number + 1 : 0);
    }
    return MW_OK;
}

static mw_status push(mw_op *op, const mw_input *input, mw_row *row)
{
    (void)input;
    const normalizer *plan = op->node->data;
    if (plan->key)
        row->values[plan->key->slot] = mw_integer(mw_counter_draw(op->state));
    bool is_delivered = false, is_wanted = false;
    /* A row is rejected before any of its occurrences has left. */
    for (size_t number = 0; plan->mixes_types && number < plan->row_count; number++)
        MW_TRY(fill_occurrence(op, number, row->values, &is_wanted));
    for (size_t number = 0; number < plan->row_count; number++) {
        is_wanted = !plan->skips_nulls;
        MW_TRY(fill_occurrence(op, number, row->values, &is_wanted));
        is_delivered |= is_wanted;
        if (is_wanted)
            MW_TRY(mw_emit(op, op->node->outputs.items[0], row));
    }
    mw_count(op, MW_TALLY_DROPPED, !is_delivered);
    return MW_OK;
}

static mw_status open_keys(mw_op *op)
{
    const normalizer *plan = op->node->data;
    *(mw_counter *)op->state = plan->first_key;
    if (plan->keeps_key)
        mw_keep_counter(op, op->state);
    return MW_OK;
}

static const char *why_not_replayed(const mw_node *node)
{
    const normalizer *plan = node->data;
    return plan->key && !plan->keeps_key ? MW_NUMBERS_WOULD_REPEAT : NULL;
}

const mw_kind mw_kind_normalizer = {
    .schema = {.tag = "normalizer",
               .label = "Normalizer",
               .summary = "Turn repeated ports into a row for each.",
               MW_PROPS(props),
               MW_CHILDREN(&mw_schema_input, &repeat_schema)},
    .role = MW_TRANSFORMATION,
    .look = {"≡", "N", MW_FAMILY_REGROUPS},
    MW_ONE_INPUT,
    .why_not_replayed = why_not_replayed,
    .check = check,
    .add_influences = add_influences,
    .op = &(const mw_op_type){.state_size = sizeof(mw_counter), .open = open_keys, .push = push},
};
