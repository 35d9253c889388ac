/* Comparing values. */
#pragma once

#include "engine/value/value.h"

/* Orders two values of one family, neither NULL. Numbers of different types compare exactly. */
int mw_value_compare(const mw_value *a, const mw_value *b);
/* As mw_value_compare == 0, and NULL is the same as NULL. */
bool mw_value_same(const mw_value *a, const mw_value *b);
