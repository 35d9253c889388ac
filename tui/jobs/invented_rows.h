/* The sources whose rows are invented, and those rows. Sources and ports go by their elements' ids, so the same rows
 * serve any revision of the mapping. Once shared they never change: a change is made to a copy. */
#pragma once

#include "engine/analysis/test_table.h"
#include "tui/jobs/source_ref.h"

typedef struct port_table {
    mw_test_table cells; /* it has no header while there are no rows yet */
    uint32_t *ports;     /* the element of each column; 0 to go by its heading */
    bool matches_real;   /* the search made them to match real rows, so they may hold values of those */
} port_table;

typedef enum source_use {
    USE_INVENTED,
    USE_REAL,      /* the rows that were changed by hand wait for the next time */
    USE_OVERRULED, /* by --source, until the designer ends */
} source_use;

typedef struct invented_source {
    source_ref ref;
    source_use use;
    port_table shown;
    port_table by_hand; /* the first of those, which the search leaves alone. No header: none was touched */
    bool is_closed;     /* the search adds no rows, or a deleted one would come back */
} invented_source;

typedef struct invented_rows {
    atomic_uint references;
    mw_arena arena;
    MW_VEC(invented_source) sources;
} invented_rows;

/* Each accepts NULL, which stands for no rows. */
invented_rows *invented_rows_copy(const invented_rows *original);
invented_rows *invented_rows_retain(invented_rows *shared);
void invented_rows_release(invented_rows *shared);
bool invented_rows_are_used(const invented_rows *rows);
/* Whatever its use; or NULL. */
invented_source *invented_rows_find(const invented_rows *rows, const mw_node *source);

/* The node that the rows stand for in this plan; NULL when it has none, or reads its own data. */
const mw_node *invented_node(const invented_source *source, const mw_plan *plan);
/* A table of the source's ports as they are now. One that has no column gets NULLs, or with `skips_new` no column.
 * A dynamic source whose file is unknown keeps the table's further columns, after those. */
port_table port_table_fit(mw_arena *arena, const port_table *table, const mw_node *source, bool skips_new);
/* The rows on screen, to be kept by hand. A cell that was kept before stays, even if its port cannot hold it now, and
 * the columns of ports that are gone follow the others: an undo may bring either back. */
port_table invented_rows_to_pin(mw_arena *arena, const invented_source *entry, const mw_node *source);
/* Of cells under the names of the source's ports. */
port_table port_table_of(mw_arena *arena, mw_test_table cells, const mw_node *source);
const char *port_table_csv(mw_arena *arena, const port_table *table);

/* Makes the rows stand for their sources. `real` is the plan without them, and all that is added lives in `arena`. */
void invented_rows_bind(mw_arena *arena, const invented_rows *rows, const mw_plan *real, mw_bindings *bindings);
/* In a plan that was checked so. False for NULL. */
bool node_is_invented(const mw_node *node);
bool plan_has_invented_rows(const mw_plan *plan);
