/* Cuts text into pieces, just finely enough to find its passwords. The text may be SQL of any dialect, an expression,
 * or prose that quotes either. What stands between dollar quotes is cut up too, since it is mostly code. */
#pragma once

#include "engine/base/arena.h"

typedef enum mw_code_piece_kind {
    MW_CODE_END,
    MW_CODE_WORD,   /* with its dots, as in u.password, or a parameter */
    MW_CODE_STRING, /* 'a', E'a', N'a' or q'[a]' */
    MW_CODE_QUOTED, /* "a", which is a name in most databases and a string in some */
    MW_CODE_URL,
    MW_CODE_COMMENT,
    MW_CODE_SYMBOL,
} mw_code_piece_kind;

typedef struct mw_code_piece {
    mw_code_piece_kind kind;
    mw_str text;
    mw_str inner; /* without the quotes or the marks of a comment */
    char quote;   /* that is doubled or escaped inside it, or 0 */
} mw_code_piece;

/* The first piece at or after `at`, which points into `text`. Prose has apostrophes, and no comments. */
mw_code_piece mw_code_piece_at(const char *text, const char *at, bool is_prose);
/* All that could belong to a password that starts with this piece, without its quotes. */
mw_str mw_password_from(const mw_code_piece *piece);
