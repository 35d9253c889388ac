/* Named values on one line, as in: id=7 name="Ann \"B\"" note=NULL. The line holds no control character. */
#pragma once

#include "engine/value/fields/field.h"

typedef enum mw_pair_kind { MW_PAIR_WORD, MW_PAIR_NULL, MW_PAIR_STRING, MW_PAIR_JSON } mw_pair_kind;

typedef struct mw_pair {
    const char *name;
    mw_pair_kind kind;
    mw_str text; /* as parsed, a NUL follows it */
} mw_pair;

typedef MW_VEC(mw_pair) mw_pairs;

/* Its text lies in the value, or replaces what `spelling` holds. */
mw_pair mw_pair_of_value(const char *name, const mw_value *value, mw_buf *spelling);
/* The same, with its text in the arena. */
mw_pair mw_spell_pair(mw_arena *arena, const char *name, const mw_value *value);
bool mw_is_spelt_as(const mw_value *value, const mw_pair *pair);

/* A word gets quotes if it needs them, and is then read back as a string. */
void mw_pair_write(mw_buf *out, const mw_pair *pair);
/* The same for a word. Nothing is written for NULL. */
void mw_pair_write_text(mw_buf *out, const char *name, const char *text);
/* In hexadecimal. Nothing is written for 0. */
void mw_pair_write_sum(mw_buf *out, const char *name, uint64_t sum);

mw_str mw_pairs_spell(mw_arena *arena, const mw_pairs *pairs);
mw_status mw_pairs_parse(mw_arena *arena, mw_str line, mw_pairs *pairs, mw_error *error);
/* NULL, or 0, when there is none. */
mw_pair *mw_pairs_find(const mw_pairs *pairs, const char *name);
const char *mw_pairs_text(const mw_pairs *pairs, const char *name);
uint64_t mw_pairs_sum(const mw_pairs *pairs, const char *name);
