/* Letter case, and text inside a regular expression. */
#include "engine/base/utf8.h"
#include "engine/convert/sql/values/values.h"

enum { DELETE = 0x7F };

const char *mw_sql_upper(mw_sql *g, const char *text)
{
    return MW_SQL(
        g, "CASE WHEN @is_ascii($1) THEN upper($1) ELSE @glue(@each(`_a`, @characters($1), @capital(`_a`)), '') END",
        mw_sql_bind(g, text));
}

void mw_sql_add_pattern_character(mw_buf *out, int32_t character)
{
    if (character < ' ' || character >= DELETE)
        mw_buf_printf(out, "\\x{%X}", (unsigned)character);
    else
        mw_buf_printf(out, strchr("\\^$.|?*+()[]{}-&", character) ? "\\%c" : "%c", character);
}

const char *mw_sql_pattern_for(mw_sql *g, mw_str text)
{
    mw_buf out = {0};
    while (text.size)
        mw_sql_add_pattern_character(&out, mw_utf8_take(&text));
    return mw_buf_finish(&out, g->arena);
}
