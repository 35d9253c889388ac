#include "engine/model/masking/pieces.h"

#include "engine/base/password.h"
#include "engine/base/words.h"

#include <ctype.h>

#define SPACE " \t\r\n\f\v"
#define VALUE_ENDS SPACE ";,)"

static mw_str between(const char *start, const char *end)
{
    return (mw_str){start, (size_t)(end - start)};
}

static mw_code_piece plain(mw_code_piece_kind kind, const char *start, const char *end)
{
    return (mw_code_piece){.kind = kind, .text = between(start, end), .inner = between(start, end)};
}

/* One that is never closed runs to the end of the text. */
static mw_code_piece closed_by(mw_code_piece_kind kind, const char *start, const char *inner, const char *closer)
{
    const char *end = strstr(inner, closer) ?: inner + strlen(inner);
    return (mw_code_piece){kind, between(start, *end ? end + strlen(closer) : end), between(inner, end), 0};
}

/* Only some databases escape with a backslash, so 'C:\' and 'it\'s' are told apart by what follows: the string goes on
 * if text does, or if the next quote looks more like an end than a start. */
static bool seems_escaped(const char *quote)
{
    if (quote[1] == *quote)
        return quote[2] != *quote;
    const char *next = strchr(quote + 1, *quote);
    return !strchr(VALUE_ENDS "|+", quote[1]) ||
           (next && !strchr(SPACE "(,=|+", next[-1]) && strchr(VALUE_ENDS, next[1]));
}

static const char *closing_quote(const char *inner, char quote, bool surely_escapes)
{
    const char *at = inner;
    while (*at && (*at != quote || at[1] == quote)) {
        bool escapes = *at == '\\' && (at[1] == '\\' || (at[1] == quote && (surely_escapes || seems_escaped(at + 1))));
        at += *at == quote || escapes ? 2 : 1;
    }
    return at;
}

static mw_code_piece quoted(const char *start, const char *open)
{
    const char *end = closing_quote(open + 1, *open, false);
    return (mw_code_piece){*open == '\'' ? MW_CODE_STRING : MW_CODE_QUOTED, between(start, *end ? end + 1 : end),
                           between(open + 1, end), *open};
}

static mw_code_piece word(const char *start, bool is_prose)
{
    const char *at = start + 1;
    while (mw_is_word_byte(*at) || (*at == '.' && mw_is_word_byte(at[1])))
        at++;
    mw_str text = between(start, at);
    if (mw_text_after(at, "://"))
        return plain(MW_CODE_URL, start, at + strcspn(at, SPACE "'\""));
    if (*at != '\'')
        return plain(MW_CODE_WORD, start, at);
    if (at[1] && mw_is_listed(text, "q nq")) {
        const char *pair = strchr("[]{}()<>", at[1]);
        char closer = (char)(pair && strchr("[{(<", *pair) ? pair[1] : at[1]);
        return closed_by(MW_CODE_STRING, start, at + 2, (const char[]){closer, '\'', 0});
    }
    if (mw_is_listed(text, "e n x b r _utf8 _utf8mb4 _latin1 _binary"))
        return quoted(start, at);
    bool is_apostrophe = is_prose && !mw_is_listed(text, "by") && !mw_is_password_name(text);
    return plain(MW_CODE_WORD, start, at + is_apostrophe);
}

/* Elsewhere # is an operator, or starts a name. */
static bool starts_hash_comment(const char *text, const char *at)
{
    if (!mw_text_after(at, "# "))
        return false;
    while (at > text && strchr(" \t", at[-1]))
        at--;
    return at == text || strchr("\n;", at[-1]);
}

mw_code_piece mw_code_piece_at(const char *text, const char *at, bool is_prose)
{
    at += strspn(at, SPACE);
    if (!*at)
        return plain(MW_CODE_END, at, at);
    if (!is_prose && (mw_text_after(at, "--") || mw_text_after(at, "//") || starts_hash_comment(text, at)))
        return closed_by(MW_CODE_COMMENT, at, at + 2, "\n");
    if (!is_prose && mw_text_after(at, "/*"))
        return closed_by(MW_CODE_COMMENT, at, at + 2, "*/");
    if (*at == '\'' || *at == '"')
        return quoted(at, at);
    if (mw_is_word_byte(*at))
        return word(at, is_prose);
    return plain(MW_CODE_SYMBOL, at, at + (mw_text_after(at, "=>") || mw_text_after(at, ":=") ? 2 : 1));
}

/* In $$a$$ and $tag$a$tag$. The second $$ of `$$A || $$B` closes nothing. */
static mw_str dollar_quoted(const char *start)
{
    enum { LONGEST_TAG = 64, LONGEST_PASSWORD = 4096 };
    size_t size = 1;
    while (size < LONGEST_TAG && (isalnum((unsigned char)start[size]) || start[size] == '_'))
        size++;
    if (*start != '$' || start[size++] != '$')
        return (mw_str){0};
    const char *inner = start + size, *end = memmem(inner, strnlen(inner, LONGEST_PASSWORD), start, size);
    return end && (!end[size] || strchr(VALUE_ENDS, end[size])) ? between(inner, end) : (mw_str){0};
}

mw_str mw_password_from(const mw_code_piece *piece)
{
    const char *start = piece->text.data;
    if (piece->quote) {
        const char *end = closing_quote(piece->inner.data, piece->quote, true);
        return *end && end > piece->inner.data + piece->inner.size ? between(piece->inner.data, end) : piece->inner;
    }
    if (piece->kind == MW_CODE_STRING)
        return piece->inner;
    if (*start == '`' || *start == '[')
        return between(start + 1, strchrnul(start + 1, *start == '[' ? ']' : '`'));
    mw_str inner = dollar_quoted(start);
    return inner.data ? inner : (mw_str){start, strcspn(start, VALUE_ENDS)};
}
