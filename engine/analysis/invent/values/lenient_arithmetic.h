/* Arithmetic for guesses. Each function gives NULL where it fails, and for an argument of another family or NULL. */
#pragma once

#include "engine/expr/tree.h"
#include "engine/value/dates/date.h"
#include "engine/value/numbers/decimal.h"

/* In decimals, or in doubles if either is one. */
mw_value mw_computed(mw_value a, mw_operator op, mw_value b);
mw_value mw_finite_double(double real);
/* A decimal with at most so many places. */
mw_value mw_rounded(mw_value number, int places, mw_rounding rounding);
mw_value mw_date_moved(mw_value date, mw_date_part part, int64_t count);
/* A number so many wholes on, or a date so many days. */
mw_value mw_stepped(mw_value value, int steps);
