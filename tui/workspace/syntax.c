#include "tui/workspace/syntax.h"

#include "engine/base/utf8.h"
#include "engine/value/fields/field.h"

static wg_style style_of(const char *text, const mw_token *token)
{
    switch (token->kind) {
    case MW_TOKEN_COMMENT:
        return WG_FAINT;
    case MW_TOKEN_NUMBER:
    case MW_TOKEN_STRING:
        return WG_LITERAL;
    case MW_TOKEN_PARAMETER:
        return WG_SPECIAL;
    case MW_TOKEN_REFERENCE:
        return WG_ACCENT;
    case MW_TOKEN_NAME:
        return token->is_call ? WG_ACCENT : mw_constant_find(mw_span_text(text, token->span)) ? WG_KEYWORD : WG_PLAIN;
    case MW_TOKEN_OPERATOR:
        return token->op == MW_OP_AND || token->op == MW_OP_OR || token->op == MW_OP_NOT ? WG_KEYWORD : WG_PLAIN;
    default:
        return WG_PLAIN;
    }
}

wg_style *syntax_styles(mw_arena *arena, const char *text)
{
    mw_lexer lexer = {.text = mw_str_of(text)};
    wg_style *styles = MW_NEW_ARRAY(arena, wg_style, lexer.text.size + 1);
    for (mw_token token; (token = mw_lexer_next(&lexer)).kind != MW_TOKEN_END;) {
        wg_style style = style_of(text, &token);
        for (uint32_t at = token.span.start; at < token.span.end; at++)
            styles[at] = style;
    }
    return styles;
}

static bool is_port(const mw_token *token)
{
    return token->kind == MW_TOKEN_NAME && !token->is_call;
}

bool syntax_names_port(const char *text, const char *port)
{
    mw_lexer lexer = {.text = mw_str_of(text)};
    for (mw_token token; (token = mw_lexer_next(&lexer)).kind != MW_TOKEN_END;)
        if (is_port(&token) && mw_name_equal_str(mw_span_text(text, token.span), mw_str_of(port)))
            return true;
    return false;
}

/* Quotes and control characters cannot stand in a literal, so they are joined on as CHR(n). */
static const char *string_literal(mw_arena *arena, mw_str text)
{
    mw_buf out = {0};
    bool open = false;
    while (text.size) {
        int32_t character = mw_utf8_take(&text);
        bool plain = character >= ' ' && character != '\'' && character != WG_BACKSPACE;
        if (open && !plain)
            mw_buf_add_byte(&out, '\'');
        if (!(open && plain))
            mw_buf_printf(&out, "%s%s", out.size ? " || " : "", plain ? "'" : "");
        if (plain)
            mw_utf8_add(&out, character);
        else
            mw_buf_printf(&out, "CHR(%d)", character);
        open = plain;
    }
    mw_buf_add_text(&out, !out.size ? "''" : open ? "'" : "");
    return mw_buf_finish(&out, arena);
}

const char *syntax_literal(mw_arena *arena, const mw_value *value)
{
    if (value->type == MW_STRING)
        return string_literal(arena, value->text);
    const char *text = mw_value_describe(arena, value, 0);
    if (!mw_type_is_date(value->type))
        return text;
    const char *point = strchr(text, '.');
    int fraction = point ? (int)strlen(point + 1) : 0, nano_digits = (int)strlen("123456789");
    return mw_printf(arena, "TO_DATE('%s%.*s', 'YYYY-MM-DD%s%s')", text, point ? nano_digits - fraction : 0,
                     "000000000", strchr(text, ':') ? " HH24:MI:SS" : "", point ? ".NS" : "");
}

typedef struct bracket {
    uint32_t at;
    const mw_function *function;
    size_t argument;
} bracket;

typedef MW_VEC(bracket) brackets;

static bool is_word(const char *text, const mw_token *token)
{
    char first = text[token->span.start];
    return token->kind == MW_TOKEN_NAME || token->kind == MW_TOKEN_PARAMETER || token->kind == MW_TOKEN_REFERENCE ||
           token->kind == MW_TOKEN_STRING || mw_name_starts_with(first) || first == '$' || first == ':';
}

static void note_token(syntax_context *context, const char *text, const mw_token *token, size_t cursor)
{
    if (cursor <= token->span.end && is_word(text, token)) {
        context->word = token->span;
        context->wants_value = token->kind == MW_TOKEN_STRING;
        return;
    }
    if (is_port(token))
        context->port = mw_span_text(text, token->span);
    context->wants_value = token->kind == MW_TOKEN_OPERATOR && mw_operator_compares(token->op);
}

static void note_call(syntax_context *context, const brackets *open)
{
    context->call = NULL;
    MW_EACH (one, open)
        if (one->function) {
            context->call = one->function;
            context->argument = one->argument;
        }
}

syntax_context syntax_at(mw_arena *arena, const char *text, size_t cursor)
{
    syntax_context context = {.word = {cursor, cursor}};
    brackets open = {0};
    mw_lexer lexer = {.text = mw_str_of(text)};
    mw_token before = {0};
    for (mw_token token; (token = mw_lexer_next(&lexer)).kind != MW_TOKEN_END; before = token) {
        uint32_t at = token.span.start;
        if (token.kind == MW_TOKEN_OPEN) {
            MW_PUSH(arena, &open,
                    {at, before.is_call ? mw_function_find(mw_span_text(text, before.span), NULL) : NULL, 0});
        } else if (token.kind == MW_TOKEN_COMMA && open.count) {
            open.items[open.count - 1].argument++;
        } else if (token.kind == MW_TOKEN_CLOSE && open.count) {
            uint32_t opener = open.items[--open.count].at;
            if (!context.has_brackets && (cursor - opener <= 1 || cursor - at <= 1)) {
                context.has_brackets = true;
                context.opener = opener;
                context.closer = at;
            }
        }
        if (at < cursor) {
            note_token(&context, text, &token, cursor);
            note_call(&context, &open);
        }
    }
    context.prefix = (mw_str){text + context.word.start, cursor - context.word.start};
    return context;
}
