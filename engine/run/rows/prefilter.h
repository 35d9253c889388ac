/* Many conditions often start by comparing one port with a constant, as a Router's do. The port's value is then hashed
 * once to a fingerprint, and a condition whose constant has another is false without being evaluated. */
#pragma once

#include "engine/base/bytes.h"
#include "engine/model/plan/plan.h"

/* One for each step of a flow. */
typedef struct mw_prefilter {
    uint64_t fingerprint; /* of the constant */
    uint32_t result;      /* the step's slot */
    uint32_t port;        /* the slot that is compared */
    size_t count;         /* of the steps from this one that compare it, if they are worth prefiltering; otherwise 0 */
} mw_prefilter;

/* NULL when no step is worth prefiltering. */
const mw_prefilter *mw_prefilters_of(mw_arena *arena, const mw_step *const *steps, size_t count);

/* Of an integer or a string. Equal values have the same. */
static inline uint64_t mw_fingerprint(const mw_value *value)
{
    if (value->type == MW_INTEGER)
        return (uint64_t)value->integer;
    const char *text = value->text.data;
    size_t size = value->text.size;
    if (size >= MW_QUARTER)
        return ((uint64_t)mw_quarter_at(text) << 32 | mw_quarter_at(text + size - MW_QUARTER)) + size;
    uint64_t bytes = 0;
    for (size_t i = 0; i < size; i++)
        bytes = bytes << 8 | (unsigned char)text[i];
    return bytes;
}
