/* The expressions of a dimension's load. A value is first made what its column would give back, and that is both
 * compared and written, so that a second run of the same rows finds no change. `name` is a port or an expression. */
#pragma once

#include "engine/model/edit/dimension/dimension.h"

/* The type in which the column is read, compared and written. */
mw_datatype mw_stored_datatype(const mw_dimension_column *column);

/* What its port's value becomes before it enters that type: `name` itself where that is all that it takes. */
const char *mw_fitted_value(mw_arena *arena, const mw_dimension_column *column, const char *name);
/* A DECODE's test and result for each reason to reject the row, on lines that end in a comma; or "". */
const char *mw_reasons_to_reject(mw_arena *arena, const mw_dimension_column *column, const char *name);
/* The stored value, in the form that the fitted one has. */
const char *mw_stored_value(mw_arena *arena, const mw_dimension_column *column, const char *name);
/* True where the two differ. NULL equals only NULL. */
const char *mw_values_differ(mw_arena *arena, const mw_dimension_column *column, const char *fitted,
                             const char *stored);

/* When the run started, as finely as both columns keep it. Either may be NULL. Sets the expression's type. */
const char *mw_load_time(mw_arena *arena, const mw_dimension_column *one, const mw_dimension_column *other,
                         mw_type *type);
/* The end of a current version, as the table writes it, with its type; NULL where the column's default gives it. */
const char *mw_open_end(mw_arena *arena, const mw_dimension_column *end, mw_type *type);
/* True of a stored end, read as a string, that is open. */
const char *mw_end_is_open(mw_arena *arena, const mw_dimension_column *end, const char *name);
/* Any text as an expression. */
const char *mw_string_literal(mw_arena *arena, const char *text);
