/* The relations that nodes read, and those that they make. */
#include "engine/convert/sql/nodes/nodes.h"

const char *mw_sql_rows_of(mw_sql *g, const mw_input *input)
{
    return input && input->stream
               ? g->relations[input->stream->id]
               : MW_SQL_FIXED(g, "(SELECT CAST(0 AS BIGINT) AS `_row`, '' AS `_origin` WHERE FALSE)");
}

mw_strings mw_sql_columns_of(mw_sql *g, const mw_slots *slots)
{
    mw_strings columns = {0};
    mw_name_index seen = {0};
    MW_PUSH(g->arena, &columns, MW_SQL_FIXED(g, "`_origin`"));
    MW_EACH (slot, slots)
        if (g->slots[*slot].sql && mw_name_index_add(g->arena, &seen, g->slots[*slot].sql, 0))
            MW_PUSH(g->arena, &columns, g->slots[*slot].sql);
    return columns;
}

const char *mw_sql_renumber(mw_sql *g, const mw_strings *columns, const char *order)
{
    const char *from = mw_sql_flush_steps(g);
    return mw_sql_bare_table(g, g->node->name,
                             MW_SQL(g, "@numbered($1, $2, $3)", mw_sql_list(g, columns, ", "), from, order));
}

void mw_sql_count_dropped(mw_sql *g, const char *relation, const char *aggregate, bool is_subtracted)
{
    mw_sql_add_count(g, (mw_sql_count){.node = g->node,
                                       .tally = MW_TALLY_DROPPED,
                                       .is_subtracted = is_subtracted,
                                       .relation = relation,
                                       .aggregate = aggregate});
}
