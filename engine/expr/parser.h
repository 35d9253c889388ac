/* What the grammar in parser.c shares with foreign_syntax.c, which reads SQL and Java in order to refuse them
 * helpfully. */
#pragma once

#include "engine/expr/syntax.h"

/* Loosest first. */
typedef enum mw_precedence {
    MW_BINDS_NOTHING,
    MW_BINDS_CHOICE,
    MW_BINDS_OR,
    MW_BINDS_AND,
    MW_BINDS_EQUALITY,
    MW_BINDS_ORDER,
    MW_BINDS_CONCAT,
    MW_BINDS_SUM,
    MW_BINDS_PRODUCT,
    MW_BINDS_SIGN,
    MW_BINDS_SUFFIX,
} mw_precedence;

typedef struct mw_parser {
    mw_reporter *reporter;
    mw_lexer lexer;
    mw_token token; /* the next to be taken; MW_TOKEN_END once stopped */
    mw_token taken; /* the one before it */
    uint32_t nesting;
    bool is_stopped, is_past_limit;
} mw_parser;

mw_token mw_parser_take(mw_parser *parser);
/* Whether the next token is spelt so, in any letter case. */
bool mw_parser_sees(const mw_parser *parser, const char *text);
bool mw_parser_accept(mw_parser *parser, const char *text);
/* Reports a fault that ends the parse, unless one already has. */
void mw_parser_stop(mw_parser *parser, mw_span span, const char *format, ...) MW_PRINTF(3);

/* An operand, and the operators after it that bind at least as tightly as `loosest`. */
mw_syntax *mw_parse_from(mw_parser *parser, mw_precedence loosest);
/* A list in brackets, as children of `parent`. */
void mw_parse_arguments(mw_parser *parser, mw_syntax *parent);
mw_syntax *mw_syntax_new(mw_parser *parser, mw_syntax_kind kind, mw_token token);
void mw_syntax_add(mw_parser *parser, mw_syntax *parent, mw_syntax *child);

/* How tightly the SQL or Java syntax that starts at the next token binds to the operand before it. */
mw_precedence mw_foreign_precedence(const mw_parser *parser);
/* Reads that syntax, and reports the spelling that works here. */
mw_syntax *mw_parse_foreign_syntax(mw_parser *parser, mw_syntax *left);
/* Stops at the next token, which cannot stand where it does. `wanted` says what could. */
void mw_stop_at_stray_token(mw_parser *parser, const char *wanted);
/* Whether the name that was just taken opens something like CASE WHEN, at which it then stops. */
bool mw_stop_at_foreign_word(mw_parser *parser);
