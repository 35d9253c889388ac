/* Values as people read them, in messages and on screens. */
#include "engine/value/fields/field.h"

#include <stdio.h>

const char *mw_value_describe(mw_arena *arena, const mw_value *value, size_t limit)
{
    mw_buf out = {0};
    if (mw_is_null(value)) {
        mw_buf_add_text(&out, "NULL");
    } else if (value->type == MW_STRING) {
        mw_buf_add_quoted(&out, value->text, limit);
    } else if (value->type == MW_BINARY && limit && 2 * value->text.size > limit) {
        mw_value start = *value;
        start.text.size = limit / 2;
        mw_value_write(&start, &out);
        mw_buf_add_text(&out, "…");
    } else {
        mw_value_write(value, &out);
    }
    return mw_buf_finish(&out, arena);
}

mw_quoted mw_quote_value(const mw_value *value)
{
    if (value->type == MW_STRING)
        return mw_quote(value->text);
    mw_quoted quoted;
    mw_arena arena = {0};
    snprintf(quoted.text, sizeof quoted.text, "%s", mw_value_describe(&arena, value, MW_QUOTED_CHARACTERS));
    mw_arena_free(&arena);
    return quoted;
}
