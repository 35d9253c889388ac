/* Text that a value must hold, and what that asks of the text from which it was cut, trimmed or recased. */
#pragma once

#include "engine/analysis/proof/meaning/derivation.h"

typedef struct mw_text_piece {
    mw_str text;
    bool at_start, at_end;
    bool ignores_case;
    size_t least_before; /* characters */
} mw_text_piece;

static inline bool mw_is_whole_text(mw_text_piece piece)
{
    return piece.at_start && piece.at_end;
}

/* Turns a piece of the result into one of the first operand. False unless the result is a stretch of that operand. */
bool mw_pass_inwards(const mw_derivation *derivation, mw_text_piece *piece);
/* No text has both. */
bool mw_pieces_clash(mw_arena *arena, mw_text_piece a, mw_text_piece b);
