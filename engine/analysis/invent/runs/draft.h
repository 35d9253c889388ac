/* The rows of all sources, while they are being invented. */
#pragma once

#include "engine/io/endpoint/endpoint.h"

typedef MW_VEC(size_t) mw_columns;

/* What does not change about a source. */
typedef struct mw_draft_source {
    const mw_node *node;     /* in the plan that is run */
    const mw_node *declared; /* in the plan that reads its real file */
    const mw_ports *ports;
    bool is_real;          /* its rows were read, and none is added */
    bool is_partial;       /* it is real, and has more than was read */
    mw_value file_name;    /* for the port that has it */
    const mw_value *usual; /* by column: what every row starts with, or NULL for a plausible value */
    mw_value **plausible;  /* by number and column, as far as they have been asked for */
    mw_columns order;      /* that its rows are sorted by */
} mw_draft_source;

typedef enum __attribute__((packed)) mw_cell_mark {
    MW_CELL_FREE,
    MW_CELL_MENDED, /* to agree with other rows, and it may have to be again */
    MW_CELL_NEEDED, /* for some goal */
    MW_CELL_SHAPED, /* so that the mapping can read it, as new rows then need too */
} mw_cell_mark;

typedef struct mw_cell {
    mw_value value;
    mw_cell_mark mark;
    bool is_pinned; /* it was set in this attempt */
} mw_cell;

typedef struct mw_draft_row {
    const mw_cell *cells; /* shared between drafts */
    size_t number;        /* that chose its plausible values */
    bool is_fixed;        /* it is the user's, or real */
    bool is_own;          /* this attempt works with it */
} mw_draft_row;

typedef MW_VEC(mw_draft_row) mw_draft_rows;

typedef struct mw_draft {
    mw_arena arena;
    const mw_draft_source *sources;
    size_t source_count;
    mw_draft_rows *tables; /* by source */
} mw_draft;

typedef struct mw_row_place {
    uint32_t source, row;
} mw_row_place;

typedef enum mw_placing { MW_AT_END, MW_BEFORE_LAST, MW_AT_START, MW_PLACINGS } mw_placing;

mw_draft *mw_draft_new(const mw_draft_source *sources, size_t count);
/* It shares the cells of `draft`, which must outlast it. */
mw_draft *mw_draft_borrow(const mw_draft *draft);
/* It shares nothing, and has no own rows and no pins. */
mw_draft *mw_draft_copy(const mw_draft *draft);
/* Accepts NULL. */
void mw_draft_free(mw_draft *draft);

static inline mw_draft_row *mw_row_at(const mw_draft *draft, mw_row_place place)
{
    return &draft->tables[place.source].items[place.row];
}

static inline mw_row_place mw_last_row(const mw_draft *draft, uint32_t source)
{
    return (mw_row_place){source, (uint32_t)draft->tables[source].count - 1};
}

size_t mw_draft_row_count(const mw_draft *draft);
uint64_t mw_draft_hash(const mw_draft *draft);

enum { MW_PLAUSIBLE_NUMBERS = 1024 };

/* Numbers beyond those start again. */
mw_value mw_plausible_cell(const mw_draft_source *source, size_t column, size_t number);
/* Takes any value to what the source would read for it. False when it can read nothing like it. */
bool mw_settle_value(mw_arena *arena, const mw_draft_source *source, size_t column, mw_value *value);
/* The same for a row, where its fields overlap or depend on one another. The column `changed` keeps its value. */
bool mw_settle_row(mw_draft *draft, mw_row_place place, size_t changed);
/* An own row that is in no table yet. `cells` gets its cells, for the caller to change. */
mw_draft_row mw_new_row(mw_draft *draft, size_t source, mw_cell **cells);
/* No row goes before a fixed one. */
void mw_add_row(mw_draft *draft, size_t source, mw_draft_row row, mw_placing placing);
void mw_remove_row(mw_draft *draft, mw_row_place place);
/* The row's cells, as a copy that may be changed. */
mw_cell *mw_unshare_cells(mw_draft *draft, mw_row_place place);
/* Puts the rows of each source into its `order`. */
void mw_sort_draft(mw_draft *draft);
