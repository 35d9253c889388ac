/* Puts parameters into a statement as values: bound or, with substitute="text", written in. None becomes SQL. */
#pragma once

#include "engine/io/formats/database/sql/place.h"
#include "engine/io/formats/database/sql/text.h"

typedef struct mw_db_sql_draft {
    mw_builder *builder;
    mw_place place; /* for faults */
    const mw_db_driver *driver;
    bool substitutes;
    bool is_ambiguous; /* databases would not agree on whether what comes next stands in quotes */
    bool is_negated;   /* the statement so far has <> or NOT, behind which a stray word matches every row */
    mw_buf text;
    mw_db_sql statement; /* but for its text */
} mw_db_sql_draft;

/* Adds a parameter that stands outside quotes. */
void mw_db_sql_add_parameter(mw_db_sql_draft *draft, const mw_db_sql_token *token, mw_db_sql_place place);
/* Adds a string, a quoted name, a dollar quote or a hint, with the parameters inside it. */
void mw_db_sql_add_enclosed(mw_db_sql_draft *draft, const mw_db_sql_token *token, mw_db_sql_place place);
