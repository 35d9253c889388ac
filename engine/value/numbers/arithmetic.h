/* Arithmetic on numbers that are not NULL. Operands of different types are brought to their common type. Overflow and
 * division by zero are MW_ROW_ERROR, naming the values. `out` may be an operand. */
#pragma once

#include "engine/value/value.h"

mw_status mw_add(const mw_value *a, const mw_value *b, mw_value *out, mw_error *error);
mw_status mw_subtract(const mw_value *a, const mw_value *b, mw_value *out, mw_error *error);
mw_status mw_multiply(const mw_value *a, const mw_value *b, mw_value *out, mw_error *error);
/* Two integers give a decimal. */
mw_status mw_divide(const mw_value *a, const mw_value *b, mw_value *out, mw_error *error);
/* Takes the sign of `a`. */
mw_status mw_remainder(const mw_value *a, const mw_value *b, mw_value *out, mw_error *error);
mw_status mw_negate(const mw_value *a, mw_value *out, mw_error *error);

/* The nearest double. */
double mw_to_double(const mw_value *number);
/* Widens an integer to a decimal or a double, a decimal to a double, or a date to a datetime. NULL stays NULL. */
mw_value mw_widen(const mw_value *value, mw_type to);
/* Rounds half away from zero. */
mw_status mw_to_integer(const mw_value *number, int64_t *out, mw_error *error);
