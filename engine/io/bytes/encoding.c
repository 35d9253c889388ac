/* Text in encodings other than UTF-8, through iconv. */
#include "engine/io/bytes/encoding.h"

#include "engine/base/utf8.h"
#include "engine/value/quote.h"

#include <errno.h>
#include <strings.h>

enum { LONGEST_SHIFT = 32, CONTROL_LEAD = 0xC2 };

/* PowerCenter's name for windows-1252, in which the five bytes that have no letter are control characters. Any file
 * then passes through unchanged, as it does there. */
static const char lossless_1252[] = "MS1252", spare_bytes[] = "\x81\x8d\x8f\x90\x9d";

bool mw_encoding_is_utf8(const char *encoding)
{
    return !encoding || strcasecmp(encoding, "UTF-8") == 0 || strcasecmp(encoding, "UTF8") == 0;
}

bool mw_encoding_is_known(const char *encoding)
{
    mw_recoder decoder = {0};
    mw_error ignored;
    bool is_known = mw_decoder_open(&decoder, encoding, &ignored) == MW_OK;
    mw_recoder_close(&decoder);
    return is_known;
}

/* UTF-8 passes through MS1252 with its mark, as it does in PowerCenter. */
bool mw_mark_overrules(const char *marked, const char *encoding)
{
    return marked && !(mw_encoding_is_utf8(marked) && encoding && strcasecmp(encoding, lossless_1252) == 0);
}

static mw_status open_recoder(mw_recoder *recoder, const char *encoding, bool decodes, mw_error *error)
{
    /* No name means the locale's encoding, and //IGNORE and //TRANSLIT would change text silently. */
    bool is_name = encoding[0] && !strchr(encoding, '/');
    recoder->decodes = decodes;
    recoder->passes_spare_bytes = strcasecmp(encoding, lossless_1252) == 0;
    const char *name = recoder->passes_spare_bytes ? "windows-1252" : encoding;
    if (is_name)
        recoder->handle = decodes ? iconv_open("UTF-8", name) : iconv_open(name, "UTF-8");
    if (is_name && (intptr_t)recoder->handle == -1 && errno == ENOMEM)
        mw_out_of_memory();
    if (!is_name || (intptr_t)recoder->handle == -1)
        return mw_fail(error, "encoding \"%s\" is unknown", encoding);
    recoder->encoding = encoding;
    return MW_OK;
}

mw_status mw_decoder_open(mw_recoder *recoder, const char *encoding, mw_error *error)
{
    return open_recoder(recoder, encoding, true, error);
}

mw_status mw_encoder_open(mw_recoder *recoder, const char *encoding, mw_error *error)
{
    return open_recoder(recoder, encoding, false, error);
}

static bool pass_spare_byte(const mw_recoder *recoder, mw_str *text, mw_buf *out)
{
    size_t size = recoder->decodes ? 1 : 2;
    if (!recoder->passes_spare_bytes || text->size < size ||
        (!recoder->decodes && (unsigned char)text->data[0] != CONTROL_LEAD) ||
        !memchr(spare_bytes, text->data[size - 1], sizeof spare_bytes - 1))
        return false;
    if (recoder->decodes)
        mw_buf_add_byte(out, (char)CONTROL_LEAD);
    mw_buf_add_byte(out, text->data[size - 1]);
    *text = (mw_str){text->data + size, text->size - size};
    return true;
}

bool mw_recode(mw_recoder *recoder, mw_str *text, mw_buf *out)
{
    while (text->size) {
        size_t room = text->size * 2 + LONGEST_SHIFT;
        char *from = (char *)text->data, *to = mw_buf_reserve(out, room);
        int problem = iconv(recoder->handle, &from, &text->size, &to, &room) == (size_t)-1 ? errno : 0;
        text->data = from;
        out->size = (size_t)(to - out->data);
        if (problem != E2BIG && !(problem == EILSEQ && pass_spare_byte(recoder, text, out)))
            return problem != EILSEQ;
    }
    return true;
}

void mw_recode_end(mw_recoder *recoder, mw_buf *out)
{
    size_t room = LONGEST_SHIFT;
    char *to = mw_buf_reserve(out, room);
    iconv(recoder->handle, NULL, NULL, &to, &room);
    out->size = (size_t)(to - out->data);
}

mw_status mw_encode(mw_recoder *encoder, mw_str text, mw_buf *out, mw_error *error)
{
    if (mw_recode(encoder, &text, out) && !text.size)
        return MW_OK;
    mw_str character = mw_utf8_prefix(text, 1);
    return mw_row_error(error, "encoding %s has no \"%.*s\"", encoder->encoding, MW_STR_ARG(character));
}

void mw_recoder_close(mw_recoder *recoder)
{
    if (recoder->encoding)
        iconv_close(recoder->handle);
    recoder->encoding = NULL;
}

mw_status mw_try_encoding(mw_encoding_check *check, const char *encoding, mw_str text, mw_error *error)
{
    if (!check->encoder.encoding) {
        MW_TRY(mw_encoder_open(&check->encoder, encoding, error));
        MW_TRY(mw_decoder_open(&check->decoder, encoding, error));
    }
    check->encoded.size = check->decoded.size = 0;
    mw_status status = mw_encode(&check->encoder, text, &check->encoded, error);
    mw_recode_end(&check->encoder, &check->encoded);
    bool is_ascii = mw_utf8_length(text) == text.size;
    if (status != MW_OK || is_ascii || strncasecmp(encoding, "UTF", strlen("UTF")) == 0)
        return status;
    mw_str bytes = mw_buf_str(&check->encoded);
    mw_recode(&check->decoder, &bytes, &check->decoded);
    mw_recode_end(&check->decoder, &check->decoded);
    if (mw_str_equal(mw_buf_str(&check->decoded), text))
        return MW_OK;
    return mw_row_error(error, "in encoding %s, %s would be read back as %s", encoding, mw_quote(text).text,
                        mw_quote(mw_buf_str(&check->decoded)).text);
}

void mw_encoding_check_free(mw_encoding_check *check)
{
    mw_recoder_close(&check->encoder);
    mw_recoder_close(&check->decoder);
    mw_buf_free(&check->encoded);
    mw_buf_free(&check->decoded);
}

mw_status mw_fail_encoding(mw_error *error, const char *encoding, char byte)
{
    return mw_fail_with(error, &(mw_fault){.code = MW_BAD_ENCODING, .property = "encoding"},
                        "byte 0x%02X is not %s text; set encoding to the one in which the file was saved%s",
                        (unsigned char)byte, encoding ? encoding : "UTF-8",
                        byte ? " (encoding=\"ISO-8859-1\" takes any byte, but garbles all that is not Western European)"
                             : "");
}
