#include "engine/value/quote.h"

#include "engine/base/utf8.h"

#include <stdio.h>

void mw_buf_add_quoted(mw_buf *out, mw_str text, size_t limit)
{
    mw_str kept = limit ? mw_utf8_prefix(text, limit) : text;
    mw_buf_add_byte(out, '\'');
    mw_utf8_add_printable(out, kept);
    mw_buf_add_text(out, kept.size < text.size ? "…'" : "'");
}

mw_quoted mw_quote(mw_str text)
{
    mw_quoted quoted;
    mw_buf out = {0};
    size_t limit = MW_QUOTED_CHARACTERS;
    do {
        out.size = 0;
        mw_buf_add_quoted(&out, text, limit);
        limit /= 2;
    } while (out.size >= sizeof quoted.text);
    memcpy(quoted.text, mw_buf_text(&out), out.size + 1);
    mw_buf_free(&out);
    return quoted;
}

mw_quoted mw_quote_datatype(mw_datatype datatype)
{
    mw_quoted quoted;
    const char *name = mw_type_name(datatype.type);
    unsigned precision = datatype.precision ? datatype.precision : MW_DECIMAL_DIGITS;
    if (datatype.has_scale && (datatype.precision || datatype.type == MW_DECIMAL))
        snprintf(quoted.text, sizeof quoted.text, "%s(%u,%u)", name, precision, datatype.scale);
    else if (datatype.precision)
        snprintf(quoted.text, sizeof quoted.text, "%s(%u)", name, precision);
    else
        snprintf(quoted.text, sizeof quoted.text, "%s", name);
    return quoted;
}

const char *mw_datatype_describe(mw_arena *arena, mw_datatype datatype)
{
    return mw_strdup(arena, mw_quote_datatype(datatype).text);
}
