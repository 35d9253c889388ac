#include "engine/io/formats/database/sql/lexer.h"

#include "engine/base/words.h"

#include <ctype.h>

bool mw_db_sql_is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '#' || byte == '@' || !isascii((unsigned char)byte);
}

bool mw_db_sql_is(const mw_db_sql_token *token, const char *list)
{
    return (token->kind == MW_SQL_WORD || token->kind == MW_SQL_SYMBOL) && mw_is_listed(token->text, list);
}

static mw_db_sql_token plain(mw_db_sql_kind kind, const char *start, size_t size)
{
    return (mw_db_sql_token){.kind = kind, .text = {start, size}};
}

/* One that is never closed runs to the end of the text. */
static mw_db_sql_token enclosed(mw_db_sql_kind kind, const char *start, const char *inner, const char *close,
                                size_t closer)
{
    close = close ? close : inner + strlen(inner);
    mw_db_sql_token token = plain(kind, start, (size_t)(close - start) + (*close ? closer : 0));
    token.inner = (mw_str){inner, (size_t)(close - inner)};
    return token;
}

static mw_db_sql_token comment(const mw_db_sql_lexer *lexer, const char *start)
{
    const char *at = start + 2;
    mw_db_sql_kind kind = *at == '+' ? MW_SQL_HINT : MW_SQL_COMMENT;
    if (*start == '-')
        return enclosed(kind, start, at, at + strcspn(at, lexer->is_postgresql ? "\r\n" : "\n"), 0);
    for (size_t depth = 1; *at; at++) {
        if (at[0] == '*' && at[1] == '/' && !--depth)
            break;
        bool opens = lexer->is_postgresql && at[0] == '/' && at[1] == '*';
        depth += opens;
        at += opens || (at[0] == '*' && at[1] == '/');
    }
    return enclosed(kind, start, start + 2, at, 2);
}

static mw_db_sql_token quoted(const char *start, const char *open, bool has_escapes)
{
    const char *at = open + 1;
    while (*at && (*at != *open || at[1] == *open))
        at += *at == *open || (has_escapes && *at == '\\' && at[1]) ? 2 : 1;
    mw_db_sql_token token = enclosed(*open == '\'' ? MW_SQL_STRING : MW_SQL_QUOTED_NAME, start, open + 1, at, 1);
    token.quote = *open;
    token.has_escapes = has_escapes;
    return token;
}

/* Oracle's q'[it's]'. */
static mw_db_sql_token freely_quoted(const char *start, const char *open)
{
    static const char pairs[] = "[]{}()<>";
    const char *pair = strchr(pairs, open[1]);
    const char closer[] = {(char)(pair && (pair - pairs) % 2 == 0 ? pair[1] : open[1]), '\'', 0};
    return enclosed(MW_SQL_STRING, start, open + 2, strstr(open + 2, closer), 2);
}

static mw_db_sql_token word(const char *start)
{
    const char *at = start;
    bool is_number = isdigit((unsigned char)*start);
    /* A dollar sign on its own, as in V$SESSION, is a part of the word. */
    while (mw_db_sql_is_word_byte(*at) || (*at == '.' && is_number) || (*at == '$' && at[1] != '$' && at[1] != '{'))
        at++;
    mw_str text = {start, (size_t)(at - start)};
    if (*at == '\'' && at[1] && mw_is_listed(text, "q nq"))
        return freely_quoted(start, at);
    if (*at == '\'' && mw_is_listed(text, "e n x b"))
        return quoted(start, at, mw_is_listed(text, "e"));
    if (at[0] == '&' && at[1] == '\'' && mw_is_listed(text, "u"))
        return quoted(start, at + 1, false);
    return plain(MW_SQL_WORD, start, text.size);
}

/* Where PostgreSQL's $tag$...$tag$ closes, or NULL. The $$ of a parameter closes nothing. */
static const char *dollar_quote_end(const mw_db_sql_lexer *lexer, mw_str tag)
{
    const char *closer = tag.data + tag.size;
    for (; (closer = strchr(closer, '$')); closer++) {
        if (strncmp(closer, tag.data, tag.size) != 0)
            continue;
        mw_reference reference = mw_reference_at(lexer->plan, closer);
        if (tag.size > strlen("$$") || !reference.name.size)
            break;
        closer += reference.size - 1;
    }
    return closer;
}

static mw_db_sql_token dollar(const mw_db_sql_lexer *lexer, const char *start)
{
    mw_reference reference = mw_reference_at(lexer->plan, start);
    mw_str tag = {start, 1};
    while (isalnum((unsigned char)start[tag.size]) || start[tag.size] == '_')
        tag.size++;
    bool is_parameter = lexer->plan ? reference.parameter != NULL : reference.name.size && start[1] == '$';
    const char *close = start[tag.size++] == '$' && !is_parameter ? dollar_quote_end(lexer, tag) : NULL;
    if (close)
        return enclosed(MW_SQL_DOLLAR_QUOTE, start, start + tag.size, close, tag.size);
    mw_db_sql_token token = plain(reference.size ? MW_SQL_PARAMETER : MW_SQL_SYMBOL, start, MW_MAX(reference.size, 1));
    token.reference = reference;
    return token;
}

static mw_db_sql_token token_at(const mw_db_sql_lexer *lexer, const char *at)
{
    if (!*at)
        return plain(MW_SQL_END, at, 0);
    if (isspace((unsigned char)*at))
        return plain(MW_SQL_SPACE, at, strspn(at, " \t\r\n\f\v"));
    if ((at[0] == '-' && at[1] == '-') || (at[0] == '/' && at[1] == '*'))
        return comment(lexer, at);
    if (strchr("'\"`", *at))
        return quoted(at, at, lexer->has_escapes && *at != '`');
    if (*at == '#' && lexer->has_hash_comments)
        return enclosed(MW_SQL_COMMENT, at, at + 1, strchr(at, '\n'), 0);
    if (*at == '[' && !lexer->is_postgresql && !lexer->may_subscript)
        return enclosed(MW_SQL_QUOTED_NAME, at, at + 1, strchr(at, ']'), 1);
    if (*at == '$')
        return dollar(lexer, at);
    if (mw_db_sql_is_word_byte(*at))
        return word(at);
    if (*at == ';')
        return plain(MW_SQL_SEMICOLON, at, 1);
    return plain(MW_SQL_SYMBOL, at, at[1] && mw_is_listed((mw_str){at, 2}, "\\; <> != ^= <= >= :: || =>") ? 2 : 1);
}

mw_db_sql_token mw_db_sql_next(mw_db_sql_lexer *lexer)
{
    mw_db_sql_token token = token_at(lexer, lexer->next);
    lexer->next += token.text.size;
    if (token.kind != MW_SQL_SPACE)
        lexer->may_subscript = mw_db_sql_is(&token, "ARRAY") ||
                               (*lexer->next == '[' && mw_db_sql_is(&token, ") ] [")) ||
                               (*lexer->next == '[' && token.kind == MW_SQL_WORD);
    return token;
}

mw_db_sql_token mw_db_sql_next_solid(mw_db_sql_lexer *lexer)
{
    mw_db_sql_token token;
    do
        token = mw_db_sql_next(lexer);
    while (token.kind == MW_SQL_SPACE || token.kind == MW_SQL_COMMENT || token.kind == MW_SQL_HINT);
    return token;
}

/* Only MariaDB escapes a quote with a backslash or starts a comment with #, and only some databases nest comments.
 * ESCAPE '\' and its like are common, and could mean nothing else. */
bool mw_db_sql_is_read_in_different_ways(const mw_db_sql_token *token)
{
    if (token->kind == MW_SQL_COMMENT || token->kind == MW_SQL_HINT)
        return token->text.data[0] == '/' && mw_str_holds(token->inner, "/*");
    if (token->kind == MW_SQL_WORD)
        return mw_db_sql_is(token, "#");
    if (!token->quote || token->has_escapes)
        return false;
    char after = token->text.data[token->text.size];
    bool is_alone = token->inner.size == 1 && (!after || strchr(" \t\r\n,)|;", after));
    return !is_alone && mw_str_holds(token->text, (const char[]){'\\', token->quote, 0});
}

mw_str mw_db_sql_only_parameter(const char *sql)
{
    mw_db_sql_lexer lexer = {.next = sql ?: ""};
    mw_db_sql_token first = mw_db_sql_next_solid(&lexer);
    return mw_db_sql_next_solid(&lexer).kind == MW_SQL_END ? first.reference.name : (mw_str){0};
}
