/* A database refuses some values that do not fit a column, and changes others without a word. This finds the others. */
#pragma once

#include "engine/io/database/driver.h"
#include "engine/value/field.h"

/* Why the column would not keep the cell's value, which is not NULL; or NULL if it would. Where sending the cell in
 * another form keeps the value, it changes the cell. `field` spelt it, and `leniency` has what the mapping allows. */
const char *mw_db_fit_cell(mw_arena *arena, const mw_db_storage *storage, const mw_field *field,
                           const mw_datatype *leniency, const mw_settings *settings, mw_db_cell *cell);
