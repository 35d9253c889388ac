/* UTF-8 text, counted in characters. */
#pragma once

#include "engine/base/buffer.h"

#define MW_BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { MW_BAD_CHARACTER = -1 };

/* Takes the first character off non-empty text. A byte that starts no character gives MW_BAD_CHARACTER. */
int32_t mw_utf8_take(mw_str *text);
void mw_utf8_add(mw_buf *out, int32_t character);

bool mw_utf8_is_ascii(mw_str text);
/* How many bytes from the start are whole, valid characters. */
size_t mw_utf8_valid_size(mw_str text);
/* Of valid text: how many characters, and the first `count` of them. */
size_t mw_utf8_length(mw_str text);
mw_str mw_utf8_prefix(mw_str text, size_t count);

/* Appends text with each control character, direction override and stray byte spelt out, as in \n or \x1b. */
void mw_utf8_add_printable(mw_buf *out, mw_str text);
/* The columns that printable text takes on a terminal. */
size_t mw_utf8_width(mw_str text);

/* Without the byte-order mark that Windows programs put first. */
mw_str mw_utf8_skip_mark(mw_str text);
