/* The Filter: passes on the rows whose condition is true. NULL is not true. */
#include "engine/kinds/routing.h"

static const mw_prop props[] = {
    MW_NAME_PROP,
    MW_DESCRIPTION_PROP,
    MW_CONDITION_PROP("Rows for which this is zero or NULL are dropped."),
};

static void start(mw_document *document, mw_element *element)
{
    mw_set(document, element, "condition", "TRUE");
}

static void check(mw_builder *builder, mw_node *node)
{
    mw_input *input = node->inputs.items[0];
    mw_ports ports = {0};
    mw_add_passing(builder, input, &ports);
    mw_output *kept = mw_add_output(builder, NULL, NULL, ports);
    kept->condition = mw_compile_condition(builder, mw_input_scope(builder), node->element, "condition");
    kept->condition_slot = mw_add_value(builder, &input->stream, "condition", kept->condition);
    mw_consume(builder, input);
}

static mw_status push(mw_op *op, const mw_input *input, mw_row *row)
{
    (void)input;
    const mw_output *kept = op->node->outputs.items[0];
    if (mw_group_takes(kept, row))
        return mw_emit(op, kept, row);
    mw_count(op, MW_TALLY_DROPPED, 1);
    return MW_OK;
}

const mw_kind mw_kind_filter = {
    .schema = {.tag = "filter",
               .label = "Filter",
               .summary = "Keep the rows that meet a condition.",
               MW_PROPS(props),
               MW_CHILDREN(&mw_schema_input, &mw_schema_dynamic)},
    .role = MW_TRANSFORMATION,
    .look = {"▽", "F", MW_FAMILY_ROUTES},
    .reads_only_in_steps = true,
    MW_ONE_INPUT,
    .passes_row_for_row = true,
    .check = check,
    .start = start,
    .op = &(const mw_op_type){.push = push},
};
