/* Values as people read them, in messages and on screens. */
#include "engine/value/quote.h"

#include "engine/base/utf8.h"
#include "engine/value/fields/field.h"

enum { QUOTED_CHARACTERS = 60 };

static void describe(const mw_value *value, size_t limit, mw_buf *out)
{
    mw_value shown = *value;
    if (mw_is_null(value)) {
        mw_buf_add_text(out, "NULL");
    } else if (value->type == MW_STRING) {
        shown.text = limit ? mw_utf8_prefix(value->text, limit) : value->text;
        mw_buf_add_byte(out, '\'');
        mw_utf8_add_printable(out, shown.text);
        mw_buf_add_text(out, shown.text.size < value->text.size ? "…'" : "'");
    } else if (value->type == MW_BINARY && limit && 2 * value->text.size > limit) {
        shown.text.size = limit / 2;
        mw_value_write(&shown, out);
        mw_buf_add_text(out, "…");
    } else {
        mw_value_write(value, out);
    }
}

const char *mw_value_describe(mw_arena *arena, const mw_value *value, size_t limit)
{
    mw_buf out = {0};
    describe(value, limit, &out);
    return mw_buf_finish(&out, arena);
}

mw_quoted mw_quote_value(const mw_value *value)
{
    mw_quoted quoted;
    mw_buf out = {0};
    size_t limit = QUOTED_CHARACTERS;
    do {
        out.size = 0;
        describe(value, limit, &out);
        limit /= 2;
    } while (out.size >= sizeof quoted.text);
    memcpy(quoted.text, mw_buf_text(&out), out.size + 1);
    mw_buf_free(&out);
    return quoted;
}

mw_quoted mw_quote(mw_str text)
{
    mw_value value = mw_string(text);
    return mw_quote_value(&value);
}
