/* Byte-order marks, and small text files that are read whole. */
#include "engine/base/text_file.h"

#include "engine/base/file.h"
#include "engine/base/utf8.h"

#include <iconv.h>
#include <libxml/encoding.h>

enum { UTF8_MARK_SIZE = 3, UTF16_MARK_SIZE = 2 };

/* libxml2 does not know UTF-32's marks, and takes the first for UTF-16's. It is shown only three bytes, because from
 * four it also guesses by how XML starts. */
mw_text_mark mw_text_mark_of(mw_str start)
{
    if (start.size >= MW_LONGEST_MARK && memcmp(start.data, "\xff\xfe\0\0", MW_LONGEST_MARK) == 0)
        return (mw_text_mark){"UTF-32LE", MW_LONGEST_MARK};
    if (start.size >= MW_LONGEST_MARK && memcmp(start.data, "\0\0\xfe\xff", MW_LONGEST_MARK) == 0)
        return (mw_text_mark){"UTF-32BE", MW_LONGEST_MARK};
    switch (xmlDetectCharEncoding((const unsigned char *)start.data, (int)MW_MIN(start.size, UTF8_MARK_SIZE))) {
    case XML_CHAR_ENCODING_UTF8:
        return (mw_text_mark){"UTF-8", UTF8_MARK_SIZE};
    case XML_CHAR_ENCODING_UTF16LE:
        return (mw_text_mark){"UTF-16LE", UTF16_MARK_SIZE};
    case XML_CHAR_ENCODING_UTF16BE:
        return (mw_text_mark){"UTF-16BE", UTF16_MARK_SIZE};
    default:
        return (mw_text_mark){0};
    }
}

mw_status mw_fail_marked(mw_error *error, const char *encoding, char byte)
{
    return mw_fail(error,
                   "byte 0x%02X is not %s text, though the file's byte-order mark names that encoding; mend the line, "
                   "or remove the mark",
                   (unsigned char)byte, encoding);
}

size_t mw_line_after(mw_str text)
{
    size_t line = 1;
    for (size_t i = 0; i < text.size; i++)
        line += text.data[i] == '\r' || (text.data[i] == '\n' && (!i || text.data[i - 1] != '\r'));
    return line;
}

/* After a failure, `line` says where. */
static mw_status decode_text(mw_str bytes, mw_buf *out, size_t *line, mw_error *error)
{
    mw_text_mark mark = mw_text_mark_of(bytes);
    if (!mark.encoding || mark.size == UTF8_MARK_SIZE) {
        mw_buf_add_str(out, mw_utf8_skip_mark(bytes));
        return MW_OK;
    }
    iconv_t decoder = iconv_open("UTF-8", mark.encoding);
    *line = 1;
    if ((intptr_t)decoder == -1)
        return mw_fail_errno(error, "cannot convert from %s", mark.encoding);
    size_t left = bytes.size - mark.size, room = bytes.size * 2;
    char *from = (char *)bytes.data + mark.size, *start = mw_buf_reserve(out, room), *to = start;
    iconv(decoder, &from, &left, &to, &room);
    iconv_close(decoder);
    out->size += (size_t)(to - start);
    if (!left)
        return MW_OK;
    *line = mw_line_after((mw_str){start, (size_t)(to - start)});
    return mw_fail_marked(error, mark.encoding, *from);
}

mw_status mw_text_file_read(const char *path, size_t limit, mw_buf *out, mw_error *error)
{
    mw_buf bytes = {0};
    size_t line = 0;
    mw_status status = mw_file_read(path, limit, &bytes, error);
    if (status == MW_OK && (status = decode_text(mw_buf_str(&bytes), out, &line, error)) != MW_OK)
        mw_error_prefix(error, "%s:%zu", path, line);
    mw_buf_free(&bytes);
    return status;
}

mw_status mw_fail_not_utf8(mw_error *error, char byte)
{
    return mw_fail(error, "byte 0x%02X is not UTF-8 text; save the file with UTF-8 as its encoding",
                   (unsigned char)byte);
}

mw_status mw_need_utf8(mw_str text, mw_error *error)
{
    size_t valid = text.size ? strnlen(text.data, mw_utf8_valid_size(text)) : 0;
    return valid == text.size ? MW_OK : mw_fail_not_utf8(error, text.data[valid]);
}
