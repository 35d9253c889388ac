/* Rejects the rows that allow-insert, allow-update or allow-delete forbids, before they reach the writer. */
#include "engine/base/name.h"
#include "engine/io/formats/database/database.h"

typedef struct restricted_writer {
    mw_op_type type;
    const mw_op_type *writer;
    const char *refused[MW_REJECT]; /* by a row's flag: the action that is not allowed, or NULL */
} restricted_writer;

static mw_status push_if_allowed(mw_op *op, const mw_input *input, mw_row *row)
{
    const restricted_writer *self = (const restricted_writer *)op->node->op;
    const char *action = self->refused[row->tag.flag];
    if (action)
        return mw_row_error(op->error, "the row is to %s, but the target has allow-%s=\"false\"", action, action);
    return self->writer->push(op, input, row);
}

void mw_db_restrict_writer(mw_builder *builder, mw_node *node)
{
    static const char *const actions[] = {[MW_INSERT] = "insert", [MW_UPDATE] = "update", [MW_DELETE] = "delete"};
    restricted_writer *self = MW_NEW(builder->arena, restricted_writer);
    *self = (restricted_writer){.type = *node->op, .writer = node->op};
    self->type.push = push_if_allowed;
    const char *treatment = mw_get(node->element, "treat-rows-as");
    if (mw_name_equal(treatment, "upsert"))
        treatment = actions[MW_UPDATE];
    for (size_t flag = 0; flag < MW_COUNT(actions); flag++)
        for (size_t i = 0; i < MW_COUNT(actions); i++) {
            bool applies = mw_name_equal(treatment, "flag") ? i == flag : mw_name_equal(treatment, actions[i]);
            if (applies && !mw_get_bool(node->element, mw_printf(builder->arena, "allow-%s", actions[i]))) {
                self->refused[flag] = actions[i];
                node->op = &self->type;
            }
        }
}
