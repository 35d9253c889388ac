#include "engine/base/line_file.h"

#include <stdlib.h>

mw_str mw_line_take_field(mw_str *line, char separator)
{
    const char *end = line->size ? memchr(line->data, separator, line->size) : NULL;
    mw_str field = {line->data, end ? (size_t)(end - line->data) : line->size};
    size_t taken = field.size + (end != NULL);
    *line = (mw_str){line->data + taken, line->size - taken};
    return field;
}

bool mw_line_take(mw_str *text, mw_str *line)
{
    if (!text->size || !memchr(text->data, '\n', text->size))
        return false;
    *line = mw_line_take_field(text, '\n');
    if (line->size && line->data[line->size - 1] == '\r')
        line->size--;
    return true;
}

mw_str mw_line_take_any(mw_str *text)
{
    mw_str line = {text->data, 0};
    while (line.size < text->size && line.data[line.size] != '\n' && line.data[line.size] != '\r')
        line.size++;
    bool is_pair = line.size + 1 < text->size && memcmp(line.data + line.size, "\r\n", 2) == 0;
    size_t taken = MW_MIN(line.size + 1 + is_pair, text->size);
    *text = (mw_str){text->data + taken, text->size - taken};
    return line;
}

void mw_line_add_heading(mw_buf *out, const char *kind, int version)
{
    mw_buf_printf(out, "mapwright %s %d\n", kind, version);
}

long mw_line_heading_version(mw_str line, const char *kind)
{
    char digits[16] = "";
    if (!mw_str_equal(mw_line_take_field(&line, ' '), mw_str_of("mapwright")) ||
        !mw_str_equal(mw_line_take_field(&line, ' '), mw_str_of(kind)))
        return 0;
    memcpy(digits, line.data, MW_MIN(line.size, sizeof digits - 1));
    long version = strtol(digits, NULL, 10);
    return MW_MAX(version, 0);
}

void mw_line_add_escaped(mw_buf *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '\n' || *text == '\r' || *text == '\\')
            mw_buf_add_text(out, *text == '\n' ? "\\n" : *text == '\r' ? "\\r" : "\\\\");
        else
            mw_buf_add_byte(out, *text);
    }
}

const char *mw_line_unescape(mw_arena *arena, mw_str text)
{
    char *plain = mw_str_copy(arena, text), *to = plain;
    for (const char *from = plain; *from; from++) {
        bool is_escape = *from == '\\' && from[1] && strchr("nr\\", from[1]);
        from += is_escape;
        *to++ = is_escape && *from == 'n' ? '\n' : is_escape && *from == 'r' ? '\r' : *from;
    }
    *to = '\0';
    return plain;
}
