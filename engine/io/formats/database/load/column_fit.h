/* Finds the values that a database would silently change to fit a column, rather than refuse. */
#pragma once

#include "engine/io/bytes/encoding.h"
#include "engine/io/formats/database/driver/driver.h"
#include "engine/value/fields/field.h"

/* A port, and the column that it feeds. */
typedef struct mw_db_fit {
    const mw_db_column *column;
    const mw_field *field; /* which spelt its cells */
    const mw_settings *settings;
    bool is_lenient, may_cut; /* as the mapping allows */
    bool is_key;
    bool refuses_null;
    bool sends_odd_text;               /* for the database to make a number or a date of, if it can */
    mw_encoding_check *encoding_check; /* in the column's code page */
} mw_db_fit;

/* One cell on its way. */
typedef struct mw_db_fitting {
    const mw_db_fit *fit;
    mw_arena *arena;
    mw_db_cell *cell;
    mw_loss loss; /* set when the value is changed, as the column's scale or the mapping allows */
} mw_db_fitting;

/* Why the column would not keep the cell's value; or NULL if it would. It gives the cell the form that the column
 * takes, so that no database converts it by rules of its own. */
const char *mw_db_fit_cell(mw_db_fitting *self);

/* Its parts. */
const char *mw_db_fit_number(mw_db_fitting *self);
const char *mw_db_fit_date(mw_db_fitting *self);
const char *mw_db_fit_time(mw_db_fitting *self);
/* "the database would change VALUE: its column CHANGE; REMEDY" */
const char *mw_db_misfit(const mw_db_fitting *self, const char *change, const char *remedy);
