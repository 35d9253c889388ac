/* Patterns, encodings, numbers and dates, all as text. */
#pragma once

#include "engine/base/buffer.h"

/* Patterns ignore case. `rewritten` matches the whole text, and gives NULL if it cannot. */
const char *rewritten(mw_arena *arena, const char *text, const char *pattern, const char *replacement);
const char *replaced(mw_arena *arena, const char *text, const char *pattern, const char *replacement);
bool holds(const char *text, const char *pattern);
/* The parts between the separators that stand outside quotes and brackets, trimmed. */
mw_strings split(mw_arena *arena, const char *text, char separator);

/* What `to` lacks becomes a question mark. */
mw_str recoded(mw_arena *arena, mw_str text, const char *from, const char *to);

/* With exactly `scale` places, or NULL if the text is no number. */
const char *rescaled(mw_arena *arena, const char *number, int scale, bool cuts);
/* With no exponent and no needless zeros, or NULL. */
const char *plain_number(mw_arena *arena, const char *number);
int whole_digits(const char *number);
int compare_numbers(mw_str a, mw_str b);

struct moment {
    int64_t seconds, nanos; /* since 1970, as the clock shows */
    const char *offset;     /* "+01:00", or NULL */
};

bool read_moment(mw_arena *arena, const char *text, struct moment *moment);
/* With `digits` of a second, or as many as it needs if that is -1. */
const char *moment_text(mw_arena *arena, struct moment moment, int digits);
