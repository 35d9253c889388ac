/* The Router: sends each row to the groups whose conditions it meets, or else to DEFAULT. Copies nothing. */
#include "engine/base/name.h"
#include "engine/kinds/routing.h"

#define DEFAULT_GROUP "DEFAULT"

static const mw_prop group_props[] = {
    MW_NAME_PROP,
    MW_CONDITION_PROP("The group takes the rows for which this is not zero or NULL."),
    MW_DESCRIPTION_PROP,
};

static const mw_schema group_schema = {
    .tag = "group",
    .label = "Group",
    .summary = "An output that takes the rows which meet its condition.",
    MW_PROPS(group_props),
    .tab = MW_TAB_GROUPS,
};

static const mw_prop props[] = {
    MW_NAME_PROP,
    MW_DESCRIPTION_PROP,
    {.key = "match",
     .label = "Match",
     MW_CHOICES("all", "first"),
     .initial = "all",
     .help = "A row goes to all the groups whose conditions it meets, or only to the first."},
};

typedef struct router {
    MW_VEC(const mw_output *) groups; /* those whose conditions compiled */
    const mw_output *rest;
} router;

static void check(mw_builder *builder, mw_node *node)
{
    mw_input *input = node->inputs.items[0];
    router *plan = MW_NEW(builder->arena, router);
    node->stops_at_first = mw_name_equal(mw_get(node->element, "match"), "first");
    mw_input_scope(builder);
    mw_ports ports = {0};
    mw_add_passing(builder, input, &ports);

    bool has_draft = false;
    MW_EACH_CHILD (element, node->element, "group") {
        if (mw_name_equal(mw_name(element), DEFAULT_GROUP)) {
            mw_error_at(builder, element, "name", "reserved-name",
                        "DEFAULT takes the rows that match no group, and cannot be edited");
            continue;
        }
        mw_output *group = mw_add_group(builder, element, ports, true);
        mw_add_group_condition(builder, input, group);
        has_draft |= !group->condition;
        group->lacks_rows |= has_draft && node->stops_at_first;
        if (group->condition)
            MW_PUSH(builder->arena, &plan->groups, group);
    }
    if (mw_child(node->element, "group")) {
        mw_output *rest = mw_add_output(builder, DEFAULT_GROUP, NULL, ports);
        rest->is_default = true;
        rest->lacks_rows = has_draft;
        plan->rest = rest;
    }
    node->data = plan;
    node->survives_errors = true;
    mw_consume(builder, input);
}

static mw_status push(mw_op *op, const mw_input *input, mw_row *row)
{
    (void)input;
    const router *plan = op->node->data;
    bool is_matched = false, is_delivered = false;
    const mw_value *values = row->values;
    const mw_output **groups = plan->groups.items;
    for (size_t i = 0, count = plan->groups.count; i < count; i++)
        if (mw_is_true(&values[groups[i]->condition_slot])) {
            is_matched = true;
            MW_TRY(mw_group_send(op, groups[i], row, &is_delivered));
            if (op->node->stops_at_first)
                break;
        }
    if (!is_matched && plan->rest)
        MW_TRY(mw_group_send(op, plan->rest, row, &is_delivered));
    if (!is_delivered)
        mw_count(op, MW_TALLY_DROPPED, 1);
    return MW_OK;
}

const mw_kind mw_kind_router = {
    .schema = {.tag = "router",
               .label = "Router",
               .summary = "Split rows into groups by conditions.",
               MW_PROPS(props),
               MW_CHILDREN(&mw_schema_input, &mw_schema_dynamic, &group_schema)},
    .role = MW_TRANSFORMATION,
    .look = {"◇", "R", MW_FAMILY_ROUTES},
    .reads_only_in_steps = true,
    MW_ONE_INPUT,
    .has_default_group = true,
    .passes_row_for_row = true,
    .check = check,
    .op = &(const mw_op_type){.push = push},
};
