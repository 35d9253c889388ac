/* The grammar, by precedence climbing. Chains are read in a loop, so only nesting uses the stack. */
#include "engine/expr/parser.h"

#include "engine/expr/tree.h"

#include <strings.h>

static const mw_precedence precedences[] = {
    [MW_OP_OR] = MW_BINDS_OR,          [MW_OP_AND] = MW_BINDS_AND,
    [MW_OP_EQUAL] = MW_BINDS_EQUALITY, [MW_OP_NOT_EQUAL] = MW_BINDS_EQUALITY,
    [MW_OP_LESS] = MW_BINDS_ORDER,     [MW_OP_LESS_EQUAL] = MW_BINDS_ORDER,
    [MW_OP_GREATER] = MW_BINDS_ORDER,  [MW_OP_GREATER_EQUAL] = MW_BINDS_ORDER,
    [MW_OP_CONCAT] = MW_BINDS_CONCAT,  [MW_OP_ADD] = MW_BINDS_SUM,
    [MW_OP_SUBTRACT] = MW_BINDS_SUM,   [MW_OP_MULTIPLY] = MW_BINDS_PRODUCT,
    [MW_OP_DIVIDE] = MW_BINDS_PRODUCT, [MW_OP_REMAINDER] = MW_BINDS_PRODUCT,
    [MW_OP_NOT] = MW_BINDS_NOTHING,
};

mw_token mw_parser_take(mw_parser *parser)
{
    if (parser->is_stopped)
        return parser->token;
    parser->taken = parser->token;
    do
        parser->token = mw_lexer_next(&parser->lexer);
    while (parser->token.kind == MW_TOKEN_COMMENT);
    return parser->taken;
}

bool mw_parser_sees(const mw_parser *parser, const char *text)
{
    mw_str next = mw_span_text(parser->reporter->text, parser->token.span);
    return next.size == strlen(text) && strncasecmp(next.data, text, next.size) == 0;
}

bool mw_parser_accept(mw_parser *parser, const char *text)
{
    bool is_seen = mw_parser_sees(parser, text);
    if (is_seen)
        mw_parser_take(parser);
    return is_seen;
}

static void halt(mw_parser *parser)
{
    uint32_t end = parser->taken.span.end;
    parser->is_stopped = true;
    parser->token = (mw_token){.kind = MW_TOKEN_END, .span = {end, end}};
}

void mw_parser_stop(mw_parser *parser, mw_span span, const char *format, ...)
{
    if (parser->is_stopped)
        return;
    va_list arguments;
    va_start(arguments, format);
    mw_report_fault(parser->reporter, "syntax", span, "%s", mw_vprintf(parser->reporter->scratch, format, arguments));
    va_end(arguments);
    halt(parser);
}

static void stop_at_limit(mw_parser *parser, const char *fault, int limit)
{
    if (!parser->is_stopped)
        mw_report_fault(parser->reporter, "limit", parser->taken.span,
                        "the expression %s than the limit of %d; move a part into a variable port", fault, limit);
    parser->is_past_limit = true;
    halt(parser);
}

mw_syntax *mw_syntax_new(mw_parser *parser, mw_syntax_kind kind, mw_token token)
{
    mw_syntax *syntax = MW_NEW(parser->reporter->scratch, mw_syntax);
    *syntax = (mw_syntax){.kind = kind, .token = token, .span = token.span, .outer = token.span, .height = 1};
    return syntax;
}

static void stretch(mw_syntax *syntax, mw_span over)
{
    syntax->span = (mw_span){MW_MIN(syntax->span.start, over.start), MW_MAX(syntax->span.end, over.end)};
    syntax->outer = syntax->span;
}

void mw_syntax_add(mw_parser *parser, mw_syntax *parent, mw_syntax *child)
{
    MW_PUSH(parser->reporter->scratch, &parent->children, child);
    stretch(parent, child->outer);
    parent->height = MW_MAX(parent->height, child->height + 1);
    if (parent->height > MW_EXPR_MAX_HEIGHT)
        stop_at_limit(parser, "has a longer chain of operators", MW_EXPR_MAX_HEIGHT);
}

static bool close_bracket(mw_parser *parser, mw_span open, const char *wanted)
{
    if (mw_parser_accept(parser, ")"))
        return true;
    if (parser->token.kind == MW_TOKEN_END)
        mw_parser_stop(parser, open, "this bracket is never closed; add a )");
    else
        mw_stop_at_stray_token(parser, wanted);
    return false;
}

void mw_parse_arguments(mw_parser *parser, mw_syntax *parent)
{
    mw_span open = mw_parser_take(parser).span;
    if (parser->token.kind != MW_TOKEN_CLOSE) {
        do {
            bool is_star = parser->token.op == MW_OP_MULTIPLY && !parent->children.count;
            mw_syntax_add(parser, parent,
                          is_star ? mw_syntax_new(parser, MW_SYNTAX_STAR, mw_parser_take(parser))
                                  : mw_parse_from(parser, MW_BINDS_CHOICE));
        } while (mw_parser_accept(parser, ","));
    }
    close_bracket(parser, open, "an operator, a comma or )");
    stretch(parent, parser->taken.span);
}

static mw_syntax *parse_brackets(mw_parser *parser)
{
    mw_span open = mw_parser_take(parser).span;
    mw_syntax *inner = mw_parse_from(parser, MW_BINDS_CHOICE);
    close_bracket(parser, open, "an operator or )");
    inner->outer = (mw_span){open.start, parser->taken.span.end};
    return inner;
}

static mw_syntax *parse_atom(mw_parser *parser)
{
    mw_syntax *atom = mw_syntax_new(parser, MW_SYNTAX_ATOM, mw_parser_take(parser));
    if (atom->token.is_unclosed) {
        mw_parser_stop(parser, atom->span, "this text is never closed; end it with a ', or write a quote as CHR(39)");
        atom->kind = MW_SYNTAX_BROKEN;
    } else if (atom->token.kind == MW_TOKEN_NAME && mw_stop_at_foreign_word(parser)) {
        atom->kind = MW_SYNTAX_BROKEN;
    } else if (atom->token.is_call) {
        atom->kind = MW_SYNTAX_CALL;
        mw_parse_arguments(parser, atom);
    }
    return atom;
}

static mw_syntax *parse_operand(mw_parser *parser)
{
    mw_operator op = parser->token.op;
    if (op == MW_OP_NOT || op == MW_OP_SUBTRACT || op == MW_OP_ADD) {
        mw_syntax *unary = mw_syntax_new(parser, MW_SYNTAX_UNARY, mw_parser_take(parser));
        mw_syntax_add(parser, unary, mw_parse_from(parser, MW_BINDS_SIGN));
        return unary;
    }
    switch (parser->token.kind) {
    case MW_TOKEN_OPEN:
        return parse_brackets(parser);
    case MW_TOKEN_NUMBER:
    case MW_TOKEN_STRING:
    case MW_TOKEN_QUOTED:
    case MW_TOKEN_NAME:
    case MW_TOKEN_PARAMETER:
    case MW_TOKEN_REFERENCE:
        return parse_atom(parser);
    default:
        mw_stop_at_stray_token(parser, "a value");
        return mw_syntax_new(parser, MW_SYNTAX_BROKEN, parser->token);
    }
}

static bool continues_run(const mw_syntax *left, mw_operator op)
{
    return left->kind == MW_SYNTAX_BINARY && left->token.op == op && !mw_syntax_in_brackets(left) &&
           (op == MW_OP_AND || op == MW_OP_OR || op == MW_OP_CONCAT);
}

static mw_syntax *parse_operator(mw_parser *parser, mw_syntax *left)
{
    mw_operator op = mw_parser_take(parser).op;
    mw_syntax *binary = left;
    if (!continues_run(left, op)) {
        binary = mw_syntax_new(parser, MW_SYNTAX_BINARY, parser->taken);
        mw_syntax_add(parser, binary, left);
    }
    mw_syntax_add(parser, binary, mw_parse_from(parser, precedences[op] + 1));
    return binary;
}

mw_syntax *mw_parse_from(mw_parser *parser, mw_precedence loosest)
{
    /* An operator's right side adds no nesting: there are only so many precedences to climb. */
    bool nests = loosest == MW_BINDS_CHOICE || loosest == MW_BINDS_SIGN;
    if (parser->nesting > MW_EXPR_MAX_NESTING && nests)
        stop_at_limit(parser, "is nested deeper", MW_EXPR_MAX_NESTING);
    if (mw_reporter_is_full(parser->reporter))
        halt(parser);
    parser->nesting += nests;
    mw_syntax *left = parse_operand(parser);
    for (;;) {
        if (precedences[parser->token.op] >= loosest)
            left = parse_operator(parser, left);
        else if (mw_foreign_precedence(parser) >= loosest)
            left = mw_parse_foreign_syntax(parser, left);
        else
            break;
    }
    parser->nesting -= nests;
    return left;
}

const mw_syntax *mw_parse(mw_reporter *reporter, bool *is_whole)
{
    mw_parser parser = {.reporter = reporter, .lexer = {.text = mw_str_of(reporter->text)}};
    mw_parser_take(&parser);
    if (parser.token.kind == MW_TOKEN_END)
        mw_parser_stop(&parser, parser.token.span, "the expression is empty");
    const mw_syntax *root = mw_parse_from(&parser, MW_BINDS_CHOICE);
    if (parser.token.kind != MW_TOKEN_END)
        mw_stop_at_stray_token(&parser, "an operator");
    *is_whole = !parser.is_stopped;
    return parser.is_past_limit ? NULL : root;
}
