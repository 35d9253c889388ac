/* What the designer needs to know of an expression's text, valid or not. */
#pragma once

#include "engine/expr/function.h"
#include "engine/expr/lexer.h"
#include "widgets/draw.h"

/* A style for each byte. */
wg_style *syntax_styles(mw_arena *arena, const char *text);
bool syntax_names_port(const char *text, const char *port);
/* An expression whose value is this one. */
const char *syntax_literal(mw_arena *arena, const mw_value *value);

/* What surrounds the cursor. */
typedef struct syntax_context {
    mw_span word;            /* the name, parameter or string being typed, which a completion replaces; or empty */
    mw_str prefix;           /* of that word, up to the cursor */
    mw_str port;             /* the last one named before that word, or empty */
    bool wants_value;        /* a string is being typed, or a comparison waits for its right side */
    const mw_function *call; /* the innermost that the cursor is in, or NULL */
    size_t argument;         /* of that call */
    bool has_brackets;       /* the cursor is at one of a pair */
    uint32_t opener, closer;
} syntax_context;

syntax_context syntax_at(mw_arena *arena, const char *text, size_t cursor);
