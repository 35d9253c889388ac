/* Values as sort keys. Aggregation histories store them, so their bytes must not change. */
#pragma once

#include "engine/value/value.h"

typedef struct mw_key_order {
    bool descending;
    bool null_low; /* otherwise NULL is above every value */
    bool ignore_case;
} mw_key_order;

/* Appends bytes that order under memcmp as values of one type do, and are equal exactly when the values are (1.50 and
 * 1.5; 0.0 and -0.0). No key is the start of another, so several can be joined. Short, since sorting compares them. */
void mw_key_pack(mw_buf *out, const mw_value *value, mw_key_order order);
