/* The Update Strategy: flags each row for database targets to insert, update or delete, or rejects it. */
#include "engine/base/name.h"
#include "engine/model/check/builder.h"
#include "engine/model/influence/influence.h"
#include "engine/model/plan/row_flags.h"
#include "engine/run/op.h"

static const mw_prop props[] = {
    MW_NAME_PROP,
    MW_DESCRIPTION_PROP,
    MW_CONDITION_PROP("DD_INSERT, DD_UPDATE, DD_DELETE or DD_REJECT. Any other value, and NULL, means insert."),
    {.key = "on-reject",
     .label = "On DD_REJECT",
     MW_CHOICES("reject", "drop"),
     .initial = "reject",
     .help = "Such a row goes to the reject file, or is dropped and only counted."},
};

typedef struct strategy {
    const mw_expr *condition;
    uint32_t slot; /* of the condition's result */
    bool drops;
} strategy;

static void start(mw_document *document, mw_element *element)
{
    mw_set(document, element, "condition", "DD_INSERT");
}

static void check(mw_builder *builder, mw_node *node)
{
    strategy *self = MW_NEW(builder->arena, strategy);
    mw_input *input = node->inputs.items[0];
    mw_ports ports = {0};
    node->data = self;
    mw_add_passing(builder, input, &ports);
    mw_add_output(builder, NULL, NULL, ports);
    self->condition = mw_compile_condition(builder, mw_input_scope(builder), node->element, "condition");
    self->slot = mw_add_value(builder, &input->stream, "condition", self->condition);
    node->row_flags = mw_row_flags_of(self->condition);
    self->drops = mw_name_equal(mw_get(node->element, "on-reject"), "drop");
    mw_consume(builder, input);
}

static void add_influences(mw_influences *graph, const mw_node *node)
{
    mw_add_row_condition(graph, "flags rows by", ((const strategy *)node->data)->condition);
}

static mw_status push(mw_op *op, const mw_input *input, mw_row *row)
{
    (void)input;
    const strategy *self = op->node->data;
    mw_row flagged = *row; /* other branches keep the flag that the row came with */
    flagged.tag.flag = mw_row_flag_of(&row->values[self->slot]);
    if (flagged.tag.flag != MW_REJECT)
        return mw_emit(op, op->node->outputs.items[0], &flagged);
    if (!self->drops)
        return mw_row_error(op->error, "the condition gave DD_REJECT");
    mw_count(op, MW_TALLY_DROPPED, 1);
    return MW_OK;
}

const mw_kind mw_kind_update_strategy = {
    .schema = {.tag = "update-strategy",
               .label = "Update Strategy",
               .summary = "Flag each row to insert, update, delete or reject.",
               MW_PROPS(props),
               MW_CHILDREN(&mw_schema_input, &mw_schema_dynamic)},
    .role = MW_TRANSFORMATION,
    .look = {"±", "D", MW_FAMILY_WRITES},
    MW_ONE_INPUT,
    .flags_rows = true,
    .passes_row_for_row = true,
    .check = check,
    .add_influences = add_influences,
    .start = start,
    .op = &(const mw_op_type){.push = push},
};
