#include "engine/base/utf8.h"

#include "engine/base/bytes.h"

#include <utf8proc.h>

int32_t mw_utf8_take(mw_str *text)
{
    int32_t character = (unsigned char)text->data[0];
    utf8proc_ssize_t size = 1;
    if (character >= 0x80)
        size = utf8proc_iterate((const uint8_t *)text->data, (utf8proc_ssize_t)text->size, &character);
    if (size < 1) {
        size = 1;
        character = MW_BAD_CHARACTER;
    }
    text->data += size;
    text->size -= (size_t)size;
    return character;
}

void mw_utf8_add(mw_buf *out, int32_t character)
{
    uint8_t *room = (uint8_t *)mw_buf_reserve(out, 4);
    out->size += (size_t)utf8proc_encode_char(character, room);
}

enum { STRIDE = 4 * MW_BYTES, LOOK_BACK = 2 };

/* Whether a stride holds only characters of one or two bytes, and of three where any continuation is valid. Its last
 * may go on in the next stride. As signed bytes, continuations are the lowest, then leads, then ASCII. */
static inline bool is_common(const char *stride)
{
    mw_bytes all = mw_bytes_at(stride - LOOK_BACK), faults = {0};
#pragma GCC unroll 4
    for (const char *at = stride; at < stride + STRIDE; at += MW_BYTES)
        all |= mw_bytes_at(at);
    if (!mw_bytes_any(all < 0))
        return true;
#pragma GCC unroll 4
    for (const char *at = stride; at < stride + STRIDE; at += MW_BYTES) {
        mw_bytes bytes = mw_bytes_at(at);
        mw_bytes must_continue = ((mw_bytes_at(at - 1) & mw_bytes_of('\xC0')) == mw_bytes_of('\xC0')) |
                                 ((mw_bytes_at(at - 2) & mw_bytes_of('\xE0')) == mw_bytes_of('\xE0'));
        faults |= (must_continue ^ (bytes < mw_bytes_of('\xC0'))) | ((bytes | 1) == mw_bytes_of('\xC1')) |
                  (bytes == mw_bytes_of('\xE0')) | (bytes == mw_bytes_of('\xED')) |
                  ((bytes & mw_bytes_of('\xF0')) == mw_bytes_of('\xF0'));
    }
    return !mw_bytes_any(faults);
}

/* From the start of a character, with valid text before it, to the start of another. */
static size_t past_common_strides(mw_str text, size_t start)
{
    size_t at = start;
    while (text.size - at >= STRIDE && is_common(text.data + at))
        at += STRIDE;
    while (at > start && (text.data[--at] & 0xC0) == 0x80)
        continue;
    return at;
}

bool mw_utf8_is_ascii(mw_str text)
{
    uint64_t bits = 0, word;
    size_t at = 0;
    for (; at + sizeof word <= text.size; at += sizeof word) {
        memcpy(&word, text.data + at, sizeof word);
        bits |= word;
    }
    for (; at < text.size; at++)
        bits |= (unsigned char)text.data[at];
    return !(bits & UINT64_MAX / UINT8_MAX * 0x80);
}

size_t mw_utf8_valid_size(mw_str text)
{
    for (size_t at = 0; at < text.size;) {
        if (at >= LOOK_BACK)
            at = past_common_strides(text, at);
        mw_str rest = {text.data + at, text.size - at};
        for (size_t goal = rest.size - MW_MIN(rest.size, STRIDE); rest.size > goal;)
            if (mw_utf8_take(&rest) == MW_BAD_CHARACTER)
                return text.size - rest.size - 1;
        at = text.size - rest.size;
    }
    return text.size;
}

size_t mw_utf8_length(mw_str text)
{
    if (mw_is_short(text.size) && !mw_bytes_any(mw_short_load(text) < 0))
        return text.size;
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += (text.data[i] & 0xC0) != 0x80;
    return count;
}

mw_str mw_utf8_prefix(mw_str text, size_t count)
{
    if (count >= text.size)
        return text;
    size_t size = 0;
    for (; size < text.size; size++)
        if ((text.data[size] & 0xC0) != 0x80 && count-- == 0)
            break;
    return (mw_str){text.data, size};
}

static bool moves_the_cursor(int32_t character)
{
    return character < 0x20 || (character >= 0x7F && character < 0xA0) ||
           (character >= 0x2028 && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
}

void mw_utf8_add_printable(mw_buf *out, mw_str text)
{
    while (text.size) {
        const char *start = text.data;
        int32_t character = mw_utf8_take(&text);
        if (!moves_the_cursor(character))
            mw_buf_add(out, start, (size_t)(text.data - start));
        else if (character == '\n' || character == '\r' || character == '\t')
            mw_buf_add_text(out, character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t");
        else if (character < 0x80)
            mw_buf_printf(out, "\\x%02x", (unsigned char)*start);
        else
            mw_buf_printf(out, "\\u%04x", (unsigned)character);
    }
}

size_t mw_utf8_width(mw_str text)
{
    size_t width = 0;
    while (text.size) {
        int32_t character = mw_utf8_take(&text);
        width += character < 0x80 ? 1 : (size_t)utf8proc_charwidth(character);
    }
    return width;
}

mw_str mw_utf8_skip_mark(mw_str text)
{
    static const char mark[] = MW_BYTE_ORDER_MARK;
    size_t size = strlen(mark);
    return text.size >= size && memcmp(text.data, mark, size) == 0 ? (mw_str){text.data + size, text.size - size}
                                                                   : text;
}
