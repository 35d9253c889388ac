/* The map, Talend's tMap: several outputs, each with its own ports and condition, and outputs for the rows that those
 * leave. A group's ports are computed only for the rows that it takes. */
#include "engine/kinds/routing.h"

static const mw_prop group_props[] = {
    MW_NAME_PROP,
    MW_CONDITION_PROP("The group takes the rows for which this is not zero or NULL. Without it, it takes them all."),
    {.key = "rejects",
     .label = "Rejects",
     .type = MW_PROP_BOOL,
     .initial = "false",
     .help = "It is offered only the rows that no regular group took."},
    MW_DESCRIPTION_PROP,
};

static const mw_schema group_schema = {
    .tag = "group",
    .label = "Group",
    .summary = "An output with its own ports, or with none a copy of the input.",
    MW_PROPS(group_props),
    MW_CHILDREN(&mw_schema_output),
    .tab = MW_TAB_GROUPS,
};

static const mw_prop props[] = {MW_NAME_PROP, MW_DESCRIPTION_PROP};

typedef MW_VEC(const mw_output *) group_list;

typedef struct map {
    group_list regular, rejects;
} map;

static bool any_takes(const group_list *groups, const mw_row *row)
{
    MW_EACH (group, groups)
        if (mw_group_takes(*group, row))
            return true;
    return false;
}

/* A rejects group's condition may rely on the others' having failed, so it sees only the rows that they left. */
static mw_status test_left_row(const mw_step *step, mw_op *op, mw_row *row)
{
    const map *plan = op->node->data;
    row->values[step->slot] = mw_integer(0);
    return any_takes(&plan->regular, row) ? MW_OK : mw_op_eval(op, step->expr, row, &row->values[step->slot]);
}

static void add_own_ports(mw_builder *builder, const mw_input *input, mw_slots readable, mw_output *group)
{
    const mw_node *node = builder->node;
    mw_scope scope = mw_scope_within(node->scope);
    mw_declare_outputs(builder, &scope, group->element);
    group->ports = (mw_ports){0};
    group->is_open = group->is_broken = false;
    group->stream->carried = readable;
    group->stream->whole_row = &input->ports;
    MW_EACH_CHILD (element, group->element, "output") {
        mw_step step;
        mw_add_port(builder, &group->ports, mw_compile_output(builder, &scope, element, &step));
        mw_add_step(builder, &group->stream, step);
    }
}

static void check(mw_builder *builder, mw_node *node)
{
    mw_input *input = node->inputs.items[0];
    map *plan = MW_NEW(builder->arena, map);
    mw_add_variables(builder, mw_input_scope(builder), &input->stream);
    mw_ports copied = {0};
    mw_add_passing(builder, input, &copied);
    MW_EACH_CHILD (element, node->element, "group") {
        mw_output *group = mw_add_group(builder, element, copied, false);
        group->is_default = mw_get_bool(element, "rejects");
        MW_PUSH(builder->arena, group->is_default ? &plan->rejects : &plan->regular, group);
        if (!group->is_default)
            mw_add_group_condition(builder, input, group);
    }
    MW_EACH (each, &node->outputs) {
        mw_output *group = *each;
        if (group->is_default && group->condition) {
            group->condition_slot = mw_new_slot(builder);
            mw_add_step(builder, &input->stream,
                        (mw_step){.name = group->name,
                                  .expr = group->condition,
                                  .slot = group->condition_slot,
                                  .run = test_left_row});
        }
    }
    mw_consume(builder, input);
    mw_slots readable = mw_ports_slots(builder->arena, &input->ports);
    MW_EACH (variable, &node->own_ports)
        MW_PUSH(builder->arena, &readable, (*variable)->slot);
    MW_EACH (group, &node->outputs)
        if (mw_child((*group)->element, "output"))
            add_own_ports(builder, input, readable, *group);
    node->data = plan;
}

static mw_status offer(mw_op *op, const group_list *groups, mw_row *row, bool *is_delivered)
{
    MW_EACH (group, groups)
        if (mw_group_takes(*group, row))
            MW_TRY(mw_group_send(op, *group, row, is_delivered));
    return MW_OK;
}

static mw_status push(mw_op *op, const mw_input *input, mw_row *row)
{
    (void)input;
    const map *plan = op->node->data;
    bool is_delivered = false;
    MW_TRY(offer(op, any_takes(&plan->regular, row) ? &plan->regular : &plan->rejects, row, &is_delivered));
    if (!is_delivered)
        mw_count(op, MW_TALLY_DROPPED, 1);
    return MW_OK;
}

const mw_kind mw_kind_map = {
    .schema = {.tag = "map",
               .label = "Map",
               .summary = "Send rows to several outputs, each with its own ports.",
               MW_PROPS(props),
               MW_CHILDREN(&mw_schema_input, &mw_schema_dynamic, &mw_schema_variable, &group_schema)},
    .role = MW_TRANSFORMATION,
    .look = {"»", "M", MW_FAMILY_ROUTES},
    .reads_only_in_steps = true,
    MW_ONE_INPUT,
    .passes_row_for_row = true,
    .check = check,
    .op = &(const mw_op_type){.push = push},
};
