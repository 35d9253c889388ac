/* The kinds that have a translator. */
#include "engine/convert/sql/nodes/nodes.h"
#include "engine/model/plan/kind.h"

static const mw_sql_kind *const kinds[] = {
    &mw_sql_source,        &mw_sql_target,         &mw_sql_router,   &mw_sql_filter,          &mw_sql_expression_kind,
    &mw_sql_map,           &mw_sql_aggregator,     &mw_sql_joiner,   &mw_sql_lookup,          &mw_sql_union,
    &mw_sql_sorter,        &mw_sql_rank,           &mw_sql_sequence, &mw_sql_update_strategy, &mw_sql_mapplet,
    &mw_sql_mapplet_input, &mw_sql_mapplet_output,
};

const mw_sql_kind *mw_sql_kind_for(const mw_kind *kind)
{
    for (size_t i = 0; i < MW_COUNT(kinds); i++)
        if (strcmp(kinds[i]->element.tag, kind->schema.tag) == 0)
            return kinds[i];
    return NULL;
}
