/* Checks sources and targets against their real tables and queries. It only reads, as a preview does. */
#pragma once

#include "engine/model/plan/plan.h"

typedef struct mw_db_refusal {
    const char *address, *reason;
} mw_db_refusal;

typedef struct mw_db_column_facts {
    const char *name, *declared;
    const char *port; /* that writes it, or NULL */
    size_t position;
    bool is_required, has_default, is_generated;
    bool is_key; /* it is in the primary key */
} mw_db_column_facts;

/* What a target's table was found to have. */
typedef struct mw_db_table_facts {
    uint32_t target; /* its element */
    MW_VEC(mw_db_column_facts) columns;
} mw_db_table_facts;

typedef struct mw_db_verification {
    mw_diags *diags;
    const atomic_bool *cancel; /* or NULL */
    bool needs_connections;    /* a node that cannot be checked is an error, and not only a note */
    /* The connections that failed, in the arena of `diags`. None is tried again: wrong passwords lock accounts. */
    MW_VEC(mw_db_refusal) refusals;
    MW_VEC(mw_db_table_facts) tables; /* in that arena too */
} mw_db_verification;

/* Adds what a run would come up against. The plan need not be valid. False when it was cancelled. */
bool mw_db_verify(const mw_plan *plan, mw_db_verification *verification);
