/* Words in SQL and other code, in any letter case. */
#pragma once

#include "engine/base/basics.h"

/* Letters, digits, _ $ # and all that is not ASCII. */
bool mw_is_word_byte(char byte);
/* The first place where `word` stands in `text` and is no part of a longer word, or NULL. */
const char *mw_find_word(const char *text, const char *word);
/* Whether `list` has it between spaces. */
bool mw_is_listed(mw_str word, const char *list);
