/* A slowly changing dimension, built from ordinary nodes. Describe the table's columns, give each its role, and add the
 * nodes. docs/changing.md says how the load behaves. */
#pragma once

#include "engine/model/plan/plan.h"

typedef enum mw_column_role {
    MW_COLUMN_UNUSED,
    MW_COLUMN_KEY,     /* these three take a port's values */
    MW_COLUMN_TRACKED, /* a change in it is a change of the row */
    MW_COLUMN_COPIED,  /* written with the others, but never compared */
    MW_COLUMN_SURROGATE,
    MW_COLUMN_NUMBERED, /* a surrogate key that the database gives */
    MW_COLUMN_LOAD_TIME,
    MW_COLUMN_START, /* these four are only for type 2 */
    MW_COLUMN_END,
    MW_COLUMN_FLAG,
    MW_COLUMN_VERSION,
    MW_COLUMN_ROLES
} mw_column_role;

/* How a column gives back a value that it took. */
typedef enum mw_column_spelling {
    MW_SPELT_AS_GIVEN,
    MW_SPELT_PADDED,
    MW_SPELT_BOOLEAN,
    MW_SPELT_UUID,
    MW_SPELT_MONEY,
    MW_SPELT_TIME,
    MW_SPELT_ITS_OWN_WAY, /* which no expression can foresee, as jsonb's */
} mw_column_spelling;

enum { MW_ALL_SECOND_DIGITS = 9 };

typedef struct mw_dimension_column {
    const char *name;
    mw_datatype datatype; /* MW_NULL where it takes any */
    mw_column_spelling spelling;
    int second_digits;
    bool has_zone, refuses_null, has_default, is_generated;
    bool is_primary, is_unique; /* by itself */
    bool is_in_unique_key;

    mw_column_role role;
    const mw_port *port; /* for a role that takes one */
    /* What the table holds: a flag's first few different values, or a start's or end's greatest. */
    mw_strings values;
} mw_dimension_column;

typedef struct mw_dimension {
    const mw_output *source;
    mw_ports keys; /* among the source's */
    bool keeps_history;
    const char *connection, *table;
    bool is_new;
    int new_second_digits; /* what a new table's times would keep */
    MW_VEC(mw_dimension_column) columns;
    const char *current, *closed; /* the flag's two values */
} mw_dimension;

/* Matches ports with columns by name, and recognises the other roles. A new table gets its columns here. */
void mw_dimension_propose(mw_arena *arena, mw_dimension *dimension);
/* Takes the role from any other column, where only one can have it. With a port, MW_COLUMN_TRACKED and MW_COLUMN_COPIED
 * become MW_COLUMN_KEY if it is a key, unless the column cannot be compared. */
void mw_dimension_assign(mw_dimension *dimension, mw_dimension_column *column, mw_column_role role,
                         const mw_port *port);
/* Whether it may be a key or be tracked. */
bool mw_dimension_can_compare(const mw_dimension_column *column);
/* For the roles that take no port. */
bool mw_dimension_allows(const mw_dimension *dimension, const mw_dimension_column *column, mw_column_role role);
/* Whether some column takes the port. */
bool mw_dimension_loads(const mw_dimension *dimension, const mw_port *port);
/* The first that has it, or NULL. */
mw_dimension_column *mw_dimension_column_as(const mw_dimension *dimension, mw_column_role role);
/* Once the flag's `values` are known: sets `current` and `closed`, unless it takes a person to tell them. */
bool mw_dimension_recognise_flag(mw_dimension *dimension);

/* Fails, saying what to change, where the load could not be right. */
mw_status mw_dimension_check(const mw_dimension *dimension, mw_error *error);
/* For one that passes the check, and whose source is in the plan of which `document` is a copy. Returns the node that
 * compares the rows with the table's. */
mw_element *mw_edit_add_dimension(mw_document *document, const mw_dimension *dimension);
