/* The shape of a text: 9 for a digit, A for a capital, a for another letter, and anything else as it is. More than
 * three letters of one case are A… or a…, so that words of any length agree. */
#pragma once

#include "engine/value/value.h"

enum { MW_PATTERN_ROOM = 64 };

/* Written in `room`, which has MW_PATTERN_ROOM bytes. A pattern too long for that ends in three full stops. Only the
 * start of a long text is looked at, and no more than an excerpt of it holds. */
mw_str mw_text_pattern(mw_str text, char *room);
