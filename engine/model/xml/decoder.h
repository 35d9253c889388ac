/* Turns an XML document's bytes into UTF-8 with LF line ends, by its byte-order mark or else its declaration. */
#pragma once

#include "engine/base/buffer.h"

#include <iconv.h>

enum { MW_XML_LONGEST_ENCODING = 40 };

/* Zeroed at first, but for `is_utf8`. */
typedef struct mw_xml_decoder {
    bool is_utf8; /* whatever the document declares */
    bool has_started, has_mark, converts, follows_return;
    char encoding[MW_XML_LONGEST_ENCODING + 1];
    iconv_t converter;
    mw_buf waiting; /* the start of the document, or of a character */
} mw_xml_decoder;

/* Appends what it can, which holds no NUL. After a failure, that is the text up to the byte at fault. */
mw_status mw_xml_decode(mw_xml_decoder *decoder, mw_str bytes, bool is_last, mw_buf *out, mw_error *error);
void mw_xml_decoder_free(mw_xml_decoder *decoder);
