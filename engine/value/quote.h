/* Users' text inside a message. */
#pragma once

#include "engine/value/value.h"

enum { MW_QUOTED_CHARACTERS = 60 };

typedef struct mw_quoted {
    char text[256];
} mw_quoted;

/* Appends the text in single quotes, printable, and shortened beyond `limit` characters; 0 keeps it all. */
void mw_buf_add_quoted(mw_buf *out, mw_str text, size_t limit);
/* The same, short enough for a message. Use as `mw_quote(text).text` among the arguments of a call. */
mw_quoted mw_quote(mw_str text);

/* Both give "decimal(7,2)". */
mw_quoted mw_quote_datatype(mw_datatype datatype);
const char *mw_datatype_describe(mw_arena *arena, mw_datatype datatype);
