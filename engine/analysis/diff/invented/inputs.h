/* The input that two versions share: which source and port of one is which of the other, and rows for both. */
#pragma once

#include "engine/analysis/diff/diff.h"
#include "engine/analysis/invent/invent.h"
#include "engine/analysis/test_table.h"

typedef struct mw_input_column {
    const mw_port *ports[MW_VERSIONS]; /* NULL in a version that does not read it */
    bool has_namesake;                 /* the other version has a port of this name, which reads another column */
} mw_input_column;

typedef struct mw_shared_source {
    const mw_node *nodes[MW_VERSIONS]; /* NULL in a version that lacks it */
    MW_VEC(mw_input_column) columns;
} mw_shared_source;

typedef MW_VEC(mw_shared_source) mw_shared_sources;

mw_shared_sources mw_share_sources(mw_arena *arena, mw_plan *const plans[MW_VERSIONS]);
/* Of a source that both have: whether it differs in more than the names and types of its ports. */
bool mw_is_read_otherwise(mw_arena *arena, const mw_shared_source *source);

/* A table for each source, with a cell for each of its columns. The rows are those invented for version `lead`, and
 * the other's fill in the columns and sources that it lacks. The other's invention may be NULL. */
mw_test_table *mw_shared_rows(mw_arena *arena, const mw_shared_sources *sources,
                              mw_invention *const inventions[MW_VERSIONS], mw_version lead);
/* The tables as CSV under one version's names. With `only_shared`, without what the other version lacks. */
mw_binding_list mw_rows_for_version(mw_arena *arena, const mw_shared_sources *sources, const mw_test_table *tables,
                                    mw_version version, bool only_shared);
