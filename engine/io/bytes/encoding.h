/* Text in encodings other than UTF-8, through iconv. */
#pragma once

#include "engine/base/buffer.h"

#include <iconv.h>

/* NULL is UTF-8 too. */
bool mw_encoding_is_utf8(const char *encoding);
bool mw_encoding_is_known(const char *encoding);
/* Whether a byte-order mark for `marked`, which is NULL when there is none, wins over the setting. */
bool mw_mark_overrules(const char *marked, const char *encoding);

/* Converts a stream of text. A zeroed one is closed. */
typedef struct mw_recoder {
    iconv_t handle;
    const char *encoding; /* the one that is not UTF-8; NULL while closed */
    bool decodes, passes_spare_bytes;
} mw_recoder;

mw_status mw_decoder_open(mw_recoder *recoder, const char *encoding, mw_error *error);
mw_status mw_encoder_open(mw_recoder *recoder, const char *encoding, mw_error *error);
/* Appends what it can and leaves the rest in `text`: the start of a character or, when it returns false, something
 * that cannot be converted. */
bool mw_recode(mw_recoder *recoder, mw_str *text, mw_buf *out);
/* Appends what the end of a stream needs. */
void mw_recode_end(mw_recoder *recoder, mw_buf *out);
/* Appends all of `text`, or gives MW_ROW_ERROR naming the character that the encoding lacks. */
mw_status mw_encode(mw_recoder *encoder, mw_str text, mw_buf *out, mw_error *error);
void mw_recoder_close(mw_recoder *recoder);

/* Tries values in one encoding. Zeroed at first. */
typedef struct mw_encoding_check {
    mw_recoder encoder, decoder;
    mw_buf encoded, decoded;
} mw_encoding_check;

/* MW_ROW_ERROR unless the text reads back the same: iconv drops some characters, and spells others as their like. */
mw_status mw_try_encoding(mw_encoding_check *check, const char *encoding, mw_str text, mw_error *error);
void mw_encoding_check_free(mw_encoding_check *check);

/* Fails, naming the setting to change, for a byte that starts no character. The caller puts the place in front. */
mw_status mw_fail_encoding(mw_error *error, const char *encoding, char byte);
