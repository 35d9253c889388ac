/* Matches ports to the headings of a file. */
#pragma once

#include "engine/base/arena.h"
#include "engine/io/headings/cell_kind.h"

/* The column that a port reads. */
typedef struct mw_csv_want {
    const char *heading;
    size_t position; /* from 1; when it is not 0, the heading does not count */
    bool is_optional;
    mw_cell_kind kind; /* MW_CELL_NUMBER or MW_CELL_DATE if its port reads only those */
    uint32_t port;     /* the id of its element, or 0 */
} mw_csv_want;

typedef MW_VEC(mw_csv_want) mw_csv_wants;

/* Whether a header can be found by them. */
static inline bool mw_wants_have_names(const mw_csv_wants *wants)
{
    MW_EACH (want, wants)
        if (!want->position)
            return true;
    return false;
}

enum { MW_NO_COLUMN = -1, MW_SEVERAL_COLUMNS = -2 };

/* Without padding, and with accents composed. */
const char *mw_heading_tidy(mw_arena *arena, mw_str text);
/* For each want, the index of its column among the tidy `headings`, MW_NO_COLUMN or MW_SEVERAL_COLUMNS. */
int32_t *mw_headings_bind(mw_arena *arena, const mw_strings *headings, const mw_csv_wants *wants);
/* The tidy headings of a header of several rows: those of the first, if it gives each column a name of its own.
 * Otherwise each column's are joined, and a blank in an upper row stands for the heading to its left. */
mw_strings mw_headings_of_rows(mw_arena *arena, const mw_strings *rows, size_t count);
