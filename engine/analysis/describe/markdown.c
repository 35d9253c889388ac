#include "engine/analysis/describe/markdown.h"

#include "engine/base/utf8.h"
#include "engine/model/masking/masking.h"

#include <ctype.h>

static mw_buf printable_line(const char *text, bool joins_lines)
{
    mw_buf line = {0};
    mw_str rest = mw_str_trim(mw_str_of(text ?: ""));
    for (const char *end = rest.data + rest.size; rest.data < end;) {
        size_t size = joins_lines ? strcspn(rest.data, "\r\n\t") : rest.size;
        size = MW_MIN(size, (size_t)(end - rest.data));
        mw_utf8_add_printable(&line, (mw_str){rest.data, size});
        rest.data += size;
        if (rest.data < end) {
            mw_buf_add_byte(&line, ' ');
            rest.data += strspn(rest.data, "\r\n\t ");
        }
    }
    mw_buf_text(&line);
    return line;
}

static bool is_word_byte(char byte)
{
    return (byte & 0x80) || isalnum((unsigned char)byte);
}

/* An underscore inside a word starts no emphasis, and names are full of them. */
static bool is_inside_word(const char *line, const char *at)
{
    return at > line && is_word_byte(at[-1]) && is_word_byte(at[1]);
}

/* What starts a list or a rule at the start of a line, or a link or an emoji anywhere. */
static bool starts_markup(const char *line, const char *at)
{
    bool follows_number = at > line && strspn(line, "0123456789") == (size_t)(at - line);
    if (*at == '.' || *at == ')')
        return follows_number || (at - line >= 3 && strncasecmp(at - 3, "www", 3) == 0);
    return *at == ':' ? at[1] && at[1] != ' ' : at == line && strchr("-+=", *at);
}

static bool is_address_byte(char byte)
{
    return byte && (is_word_byte(byte) || strchr("@.-_+", byte));
}

/* The size of a word with an @ that starts here, or 0. No backslash stops it from becoming a link or a mention. */
static size_t address_size(const char *line, const char *at)
{
    if (at > line && is_address_byte(at[-1]))
        return 0;
    size_t size = 0;
    while (is_address_byte(at[size]))
        size++;
    return memchr(at, '@', size) ? size : 0;
}

static void add_escaped(mw_buf *out, const char *line)
{
    for (const char *at = line; *at; at++) {
        size_t address = address_size(line, at);
        if (address) {
            mw_buf_printf(out, "`%.*s`", (int)address, at);
            at += address - 1;
            continue;
        }
        /* As entities, since tables differ in how they read a backslash before a bar. */
        const char *entity = *at == '<'    ? "&lt;"
                             : *at == '>'  ? "&gt;"
                             : *at == '&'  ? "&amp;"
                             : *at == '\\' ? "&#92;"
                                           : NULL;
        if (entity) {
            mw_buf_add_text(out, entity);
            continue;
        }
        if (*at == '_' ? !is_inside_word(line, at) : strchr("`*[]#|~$", *at) || starts_markup(line, at))
            mw_buf_add_byte(out, '\\');
        mw_buf_add_byte(out, *at);
    }
}

static mw_buf prose_line(const char *text)
{
    mw_arena arena = {0};
    mw_buf line = printable_line(mw_masked_prose(&arena, text ?: ""), true);
    mw_arena_free(&arena);
    return line;
}

void mw_markdown_text(mw_buf *out, const char *text)
{
    mw_buf line = prose_line(text);
    add_escaped(out, line.data);
    mw_buf_free(&line);
}

static size_t longest_backtick_run(const char *text)
{
    size_t longest = 0;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = MW_MAX(longest, strspn(at, "`"));
    return longest;
}

static void add_code_span(mw_buf *out, const char *line)
{
    size_t ticks = longest_backtick_run(line);
    mw_buf_repeat(out, '`', ticks + 1);
    mw_buf_repeat(out, ' ', ticks > 0);
    for (const char *at = line; *at; at++) {
        mw_buf_repeat(out, '\\', *at == '|');
        mw_buf_add_byte(out, *at);
    }
    mw_buf_repeat(out, ' ', ticks > 0);
    mw_buf_repeat(out, '`', ticks + 1);
}

void mw_markdown_cell_code(mw_buf *out, const char *text)
{
    mw_buf line = printable_line(text, false);
    if (strstr(line.data, "\\|"))
        add_escaped(out, line.data);
    else if (line.size)
        add_code_span(out, line.data);
    mw_buf_free(&line);
}

/* Outside a table, a code span would show the backslash before a bar. */
void mw_markdown_code(mw_buf *out, const char *text)
{
    if (text && strchr(text, '|'))
        mw_markdown_text(out, text);
    else
        mw_markdown_cell_code(out, text);
}

void mw_mermaid_text(mw_buf *out, const char *text)
{
    mw_buf line = prose_line(text);
    for (const char *at = line.data; *at; at++)
        if (is_word_byte(*at) || strchr(" ./-,", *at) || (*at == '_' && is_inside_word(line.data, at)))
            mw_buf_add_byte(out, *at);
        else
            mw_buf_printf(out, "#%d;", *at);
    mw_buf_free(&line);
}

void mw_markdown_block(mw_buf *out, const char *language, const char *text)
{
    size_t fence = MW_MAX(longest_backtick_run(text) + 1, (size_t)3);
    mw_buf_repeat(out, '`', fence);
    mw_buf_printf(out, "%s\n", language);
    for (const char *at = text; *at;) {
        size_t size = strcspn(at, "\r\n\t");
        mw_utf8_add_printable(out, (mw_str){at, size});
        at += size;
        if (*at && !(at[0] == '\r' && at[1] == '\n'))
            mw_buf_add_byte(out, *at == '\t' ? '\t' : '\n');
        at += *at != '\0';
    }
    mw_buf_repeat(out, '\n', out->data[out->size - 1] != '\n');
    mw_buf_repeat(out, '`', fence);
    mw_buf_add_byte(out, '\n');
}
