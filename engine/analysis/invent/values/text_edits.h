/* Changing valid UTF-8 text. Places and lengths count characters from 0, and may be of any size: what is built stops at
 * MW_LONGEST_GUESS bytes. A result may borrow from the arguments. */
#pragma once

#include "engine/base/utf8.h"

enum { MW_LONGEST_GUESS = 4000 };

mw_str mw_text_limited(mw_str text);
/* What follows the first `place` characters. */
mw_str mw_text_from(mw_str text, size_t place);
mw_str mw_text_joined(mw_arena *arena, mw_str first, mw_str second, mw_str third);
/* `length` characters of `filler`, repeated. */
mw_str mw_text_repeated(mw_arena *arena, mw_str filler, size_t length);
/* Cut, or filled with digits after a digit and otherwise with letters. */
mw_str mw_text_resized(mw_arena *arena, mw_str text, size_t length);
/* With `piece` written over what stands at `place`. Text that ends before that is filled. */
mw_str mw_text_overwritten(mw_arena *arena, mw_str text, size_t place, mw_str piece);
mw_str mw_text_replaced(mw_arena *arena, mw_str text, mw_str old, mw_str replacement);
/* The place of the first `sought`, or SIZE_MAX. An empty one is never found. */
size_t mw_text_find(mw_str text, mw_str sought);
/* Other text of the same length where that can be: its last letter or digit is `step` further on. */
mw_str mw_text_stepped(mw_arena *arena, mw_str text, int step);
mw_str mw_text_of_character(mw_arena *arena, int32_t character);
