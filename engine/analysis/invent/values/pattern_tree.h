/* A regular expression, read only as far as is needed to make text that it matches. PCRE2 shows no tree of its own. */
#pragma once

#include "engine/base/arena.h"

typedef enum mw_pattern_piece_kind {
    MW_PIECE_NOTHING,   /* an anchor, an option, or a look-around other than the next */
    MW_PIECE_AHEAD,     /* (?=...) */
    MW_PIECE_CHARACTER, /* one of a set */
    MW_PIECE_GROUP,
    MW_PIECE_REPEAT_OF_GROUP, /* \1 */
} mw_pattern_piece_kind;

/* An arena aligns to 8 bytes. */
typedef mw_uint128 mw_ascii_bits __attribute__((aligned(8)));

typedef struct mw_character_set {
    mw_ascii_bits ascii; /* a bit for each */
    int32_t other;       /* one member beyond ASCII, or 0 */
} mw_character_set;

typedef struct mw_pattern_piece {
    mw_pattern_piece_kind kind;
    size_t least, most; /* times */
    mw_character_set set;
    size_t group;                                   /* its number, or 0 */
    size_t last_group;                              /* of those that open before this piece ends */
    MW_VEC(struct mw_pattern_piece *) alternatives; /* the first piece of each, or NULL for an empty one */
    struct mw_pattern_piece *next;
} mw_pattern_piece;

/* The whole pattern as a group. Any text gives one. */
const mw_pattern_piece *mw_pattern_tree(mw_arena *arena, mw_str pattern);
