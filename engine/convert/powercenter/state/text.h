/* Looking into the text of settings, expressions and SQL. */
#pragma once

#include "engine/convert/powercenter/state/conversion.h"

/* A text in which many names are looked for. */
typedef struct mw_pc_words {
    const char *text;
    mw_name_index index;
} mw_pc_words;

mw_pc_words mw_pc_words_of(mw_pc_conversion *c, const char *text);
/* As mw_find_word. */
bool mw_pc_has_word(const mw_pc_words *words, const char *name);
/* Whether a setting seems to be a password, or to hold one. */
bool mw_pc_is_secret(mw_pc_conversion *c, const char *name, const char *value);
/* Trimmed, with LF line ends. */
const char *mw_pc_tidy(mw_pc_conversion *c, const char *text);
/* The name at the start of the text, as a path or SQL spells a parameter's. */
mw_str mw_pc_leading_name(const char *text);
