/* Values as bytes, for whatever holds or sorts rows. Aggregation histories store both forms, so neither may change. */
#pragma once

#include "engine/value/value.h"

/* Compact, and the same on every machine. */
void mw_value_pack(mw_buf *out, const mw_value *value);
/* Returns the byte after the value, whose text points into `bytes`. Trusts its input. */
const char *mw_value_unpack(const char *bytes, mw_value *value);
/* The same for the values in some slots. */
void mw_values_pack(mw_buf *out, const mw_value *values, const uint32_t *slots, size_t count);
const char *mw_values_unpack(const char *bytes, mw_value *values, const uint32_t *slots, size_t count);

void mw_pack_unsigned(mw_buf *out, uint64_t number);
const char *mw_unpack_unsigned(const char *bytes, uint64_t *number);

typedef struct mw_key_order {
    bool descending;
    bool null_low; /* otherwise NULL is above every value */
    bool ignore_case;
} mw_key_order;

/* Appends bytes that order under memcmp as values of one type do, and are equal exactly when the values are (1.50 and
 * 1.5; 0.0 and -0.0). No key is the start of another, so several can be joined. Short, since sorting compares them. */
void mw_key_pack(mw_buf *out, const mw_value *value, mw_key_order order);
