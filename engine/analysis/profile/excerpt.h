/* A value in a fixed size: of text or bytes, only the start. */
#pragma once

#include "engine/value/value.h"

enum { MW_EXCERPT_BYTES = 96 };

/* Zeroed, it is NULL. It may be moved. */
typedef struct mw_excerpt {
    mw_value value;                   /* text has its whole size here, and no data */
    char start[MW_EXCERPT_BYTES + 1]; /* one more than is shown, so that a cut value orders after its own start */
} mw_excerpt;

static inline void mw_excerpt_set(mw_excerpt *excerpt, const mw_value *value)
{
    excerpt->value = *value;
    if (!mw_type_has_bytes(value->type))
        return;
    excerpt->value.text.data = NULL;
    if (value->text.size)
        memcpy(excerpt->start, value->text.data, MW_MIN(value->text.size, sizeof excerpt->start));
}

static inline bool mw_excerpt_is_cut(const mw_excerpt *excerpt)
{
    return mw_type_has_bytes(excerpt->value.type) && excerpt->value.text.size > MW_EXCERPT_BYTES;
}

/* As mw_value_compare, but values that differ only past the excerpt are equal. */
int mw_excerpt_compare(const mw_value *value, const mw_excerpt *excerpt);
/* Whole characters, which point into the excerpt. */
mw_value mw_excerpt_value(const mw_excerpt *excerpt);
