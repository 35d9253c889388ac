/* The words that people use in headings, titles and small print. They decide only where a line's shape does not. No
 * text here has padding. */
#pragma once

#include "engine/io/headings/cell_kind.h"

/* Any byte beyond ASCII counts as one. */
bool mw_is_letter_byte(char byte);
/* A capital after a small letter starts another word, as in orderDate. Empty when none is left. */
mw_str mw_take_word(mw_str *text);
/* In any letter case. The list is in lower case, with a space on either side of each word. */
bool mw_is_among(const char *list, mw_str word);
/* Those that start with a letter. */
size_t mw_count_words(mw_str text);

/* Whether it has a word that is usual in a heading. */
bool mw_sounds_like_heading(mw_str text);
/* What such a heading leads one to expect below it; MW_CELL_EMPTY when it could be anything. */
mw_cell_kind mw_kind_below_heading(mw_str text);
/* Whether it has a word that is usual in a title, an account's details or small print. */
bool mw_sounds_like_remark(mw_str text);
/* Whether it starts as only such text does. */
bool mw_opens_remark(mw_str text);
/* Whether it is the label of a total or a balance. */
bool mw_sounds_like_total(mw_str text);
/* Such as kg, % or [m/s]. */
bool mw_sounds_like_unit(mw_str text);
