/* Seeded expressions over every operator and each function that a dialect translates, and rows for them to read. */
#pragma once

#include "engine/convert/sql/sql.h"

typedef struct randomiser {
    uint64_t seed;
    mw_arena *arena;
    const mw_sql_dialect *dialect;
    bool has_extremes; /* numbers near the limits of their types, where an engine may overflow */
} randomiser;

/* The <port> elements of a source for random_rows. The first is `id`. */
const char *random_ports(randomiser *r);
/* CSV with a header, whose ids are #0#, #1# and so on. */
const char *random_rows(randomiser *r, size_t count);
/* Its operands are of the types that are wanted, but a few are not valid even so. */
const char *random_expression(randomiser *r);
