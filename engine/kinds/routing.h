/* What the Router and the map share: groups that pick rows by a condition. */
#pragma once

#include "engine/model/check/builder.h"
#include "engine/run/op.h"

/* Adds the output of one <group>. Its condition, if it has or needs one, is compiled but not yet a step. */
mw_output *mw_add_group(mw_builder *builder, const mw_element *group, mw_ports ports, bool needs_condition);
/* Has the input's rows carry the result of the group's condition. */
void mw_add_group_condition(mw_builder *builder, mw_input *input, mw_output *group);

static inline bool mw_group_takes(const mw_output *group, const mw_row *row)
{
    return !group->condition || mw_is_true(&row->values[group->condition_slot]);
}

/* Sends the row to the group, and notes whether anything reads it there. */
static inline mw_status mw_group_send(mw_op *op, const mw_output *group, mw_row *row, bool *is_delivered)
{
    *is_delivered |= group->readers.count > 0;
    return mw_emit(op, group, row);
}
