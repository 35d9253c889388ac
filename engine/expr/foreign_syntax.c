/* SQL and Java syntax that people type by mistake. Each is refused with the spelling that works, built from their own
 * operands. Where possible the parse goes on, so that later faults are found too. */
#include "engine/expr/parser.h"

#include "engine/base/name.h"

#define FOREIGN "foreign-syntax"

static const struct foreign_operator {
    const char *text, *instead;
    mw_precedence precedence;
} foreign_operators[] = {
    {"==", "=", MW_BINDS_EQUALITY},
    {"≠", "<>", MW_BINDS_EQUALITY},
    {"=>", ">=", MW_BINDS_ORDER},
    {"≥", ">=", MW_BINDS_ORDER},
    {"=<", "<=", MW_BINDS_ORDER},
    {"≤", "<=", MW_BINDS_ORDER},
    {"&&", "AND", MW_BINDS_AND},
    {"&", "AND, or || to join text,", MW_BINDS_AND},
    {"|", "OR, or || to join text,", MW_BINDS_OR},
    {"–", "-", MW_BINDS_SUM},
    {"−", "-", MW_BINDS_SUM},
    {"×", "*", MW_BINDS_PRODUCT},
    {"^", "POWER(base, exponent)", MW_BINDS_PRODUCT},
};

/* In `instead`, @ stands for the object and # for the first argument. */
static const struct method {
    const char *name, *instead;
} methods[] = {
    {"equals", "@ = #"},
    {"equalsIgnoreCase", "UPPER(@) = UPPER(#)"},
    {"contains", "INSTR(@, #) > 0"},
    {"startsWith", "INSTR(@, #) = 1"},
    {"endsWith", "SUBSTR(@, -LENGTH(#)) = #"},
    {"matches", "REG_MATCH(@, #)"},
    {"indexOf", "INSTR(@, #) - 1"},
    {"substring", "SUBSTR(@, # + 1, length)"},
    {"length", "LENGTH(@)"},
    {"isEmpty", "LENGTH(@) = 0"},
    {"trim", "LTRIM(RTRIM(@))"},
    {"toUpperCase", "UPPER(@)"},
    {"toLowerCase", "LOWER(@)"},
    {"toString", "TO_CHAR(@)"},
};

static const struct foreign_operator *find_foreign_operator(const mw_parser *parser)
{
    for (size_t i = 0; i < MW_COUNT(foreign_operators); i++)
        if (mw_parser_sees(parser, foreign_operators[i].text))
            return &foreign_operators[i];
    return NULL;
}

static bool sees_sql_test(mw_parser ahead)
{
    if (mw_parser_sees(&ahead, "IS"))
        return true;
    mw_parser_accept(&ahead, "NOT");
    return mw_parser_sees(&ahead, "IN") || mw_parser_sees(&ahead, "LIKE") || mw_parser_sees(&ahead, "BETWEEN");
}

static bool sees_member(mw_parser ahead)
{
    return mw_parser_accept(&ahead, ".") && ahead.token.kind == MW_TOKEN_NAME;
}

mw_precedence mw_foreign_precedence(const mw_parser *parser)
{
    if (parser->token.kind == MW_TOKEN_NAME || parser->token.op == MW_OP_NOT)
        return sees_sql_test(*parser) ? MW_BINDS_EQUALITY : MW_BINDS_NOTHING;
    if (parser->token.kind != MW_TOKEN_OTHER)
        return MW_BINDS_NOTHING;
    const struct foreign_operator *foreign = find_foreign_operator(parser);
    if (foreign)
        return foreign->precedence;
    if (mw_parser_sees(parser, "?"))
        return MW_BINDS_CHOICE;
    return sees_member(*parser) ? MW_BINDS_SUFFIX : MW_BINDS_NOTHING;
}

/* The part's text, with the quotes that this language uses. */
static const char *spelt(const mw_parser *parser, const mw_syntax *part)
{
    if (part->kind == MW_SYNTAX_ATOM && part->token.kind == MW_TOKEN_QUOTED) {
        mw_str inner = mw_span_text(parser->reporter->text, part->token.inner);
        return mw_printf(parser->reporter->scratch, "'%.*s'", MW_STR_ARG(inner));
    }
    return mw_cite(parser->reporter, part->outer);
}

/* Reports the foreign syntax that starts with `broken`, once all of it is read. */
static mw_syntax *refuse(mw_parser *parser, mw_syntax *broken, const char *name, const char *instead)
{
    broken->span.end = broken->outer.end = MW_MAX(broken->span.end, parser->taken.span.end);
    mw_span foreign = {broken->token.span.start, broken->span.end};
    if (!parser->is_stopped)
        mw_report_fault(parser->reporter, FOREIGN, foreign, "there is no %s; write %s", name, instead);
    /* The spelling has mended these already. */
    MW_EACH (child, &broken->children)
        if ((*child)->token.kind == MW_TOKEN_QUOTED)
            (*child)->kind = MW_SYNTAX_BROKEN;
    return broken;
}

static const char *add_operand(mw_parser *parser, mw_syntax *broken, mw_precedence loosest)
{
    mw_syntax *operand = mw_parse_from(parser, loosest);
    mw_syntax_add(parser, broken, operand);
    return spelt(parser, operand);
}

static const char *like_as_pattern(mw_parser *parser, const mw_syntax *like)
{
    if (like->token.kind != MW_TOKEN_STRING && like->token.kind != MW_TOKEN_QUOTED)
        return "pattern";
    mw_str text = mw_span_text(parser->reporter->text, like->token.inner);
    mw_buf out = {0};
    mw_buf_add_byte(&out, '\'');
    for (const char *at = text.data; at < text.data + text.size; at++) {
        if (strchr("\\.^$*+?()[]{}|", *at))
            mw_buf_add_byte(&out, '\\');
        mw_buf_add_str(&out, *at == '%' ? mw_str_of(".*") : *at == '_' ? mw_str_of(".") : (mw_str){at, 1});
    }
    mw_buf_add_byte(&out, '\'');
    return mw_buf_finish(&out, parser->reporter->scratch);
}

static const char *parse_list(mw_parser *parser, mw_syntax *broken)
{
    enum { SHOWN = 6 };
    mw_arena *scratch = parser->reporter->scratch;
    if (parser->token.kind != MW_TOKEN_OPEN)
        return add_operand(parser, broken, MW_BINDS_CONCAT);
    mw_syntax *list = mw_syntax_new(parser, MW_SYNTAX_BROKEN, parser->token);
    mw_parse_arguments(parser, list);
    const char *items = "";
    for (size_t i = 0; i < list->children.count; i++) {
        mw_syntax *item = list->children.items[i];
        mw_syntax_add(parser, broken, item);
        if (i <= SHOWN)
            items = mw_printf(scratch, "%s%s%s", items, i ? ", " : "", i < SHOWN ? spelt(parser, item) : "...");
    }
    return items;
}

static mw_syntax *parse_between(mw_parser *parser, mw_syntax *broken, const char *value, bool is_negated)
{
    const char *low = add_operand(parser, broken, MW_BINDS_CONCAT);
    const char *high = mw_parser_accept(parser, "AND") ? add_operand(parser, broken, MW_BINDS_CONCAT) : "high";
    const char *format = is_negated ? "%s < %s OR %s > %s" : "%s >= %s AND %s <= %s";
    return refuse(parser, broken, "BETWEEN", mw_printf(parser->reporter->scratch, format, value, low, value, high));
}

static mw_syntax *parse_sql_test(mw_parser *parser, mw_syntax *broken, mw_syntax *left)
{
    mw_arena *scratch = parser->reporter->scratch;
    /* SQL's NOT covers the whole test. */
    bool is_negated = left->kind == MW_SYNTAX_UNARY && left->token.op == MW_OP_NOT && !mw_syntax_in_brackets(left);
    if (is_negated)
        broken->children.items[0] = left = left->children.items[0];
    const char *value = spelt(parser, left);
    bool is_null_test = mw_parser_accept(parser, "IS");
    is_negated ^= mw_parser_accept(parser, "NOT");
    const char *negation = is_negated ? "NOT " : "";
    if (is_null_test && mw_parser_accept(parser, "NULL"))
        return refuse(parser, broken, "IS NULL", mw_printf(scratch, "%sISNULL(%s)", negation, value));
    if (is_null_test) {
        const char *other = add_operand(parser, broken, MW_BINDS_CONCAT);
        return refuse(parser, broken, "IS", mw_printf(scratch, "%s %s %s", value, is_negated ? "<>" : "=", other));
    }
    if (mw_parser_accept(parser, "BETWEEN"))
        return parse_between(parser, broken, value, is_negated);
    if (mw_parser_accept(parser, "IN")) {
        const char *items = parse_list(parser, broken);
        return refuse(parser, broken, "IN after a value", mw_printf(scratch, "%sIN(%s, %s)", negation, value, items));
    }
    mw_parser_take(parser);
    add_operand(parser, broken, MW_BINDS_CONCAT);
    const char *pattern = like_as_pattern(parser, broken->children.items[1]);
    return refuse(parser, broken, "LIKE", mw_printf(scratch, "%sREG_MATCH(%s, %s)", negation, value, pattern));
}

static mw_syntax *parse_foreign_operator(mw_parser *parser, mw_syntax *broken, const struct foreign_operator *foreign)
{
    mw_parser_take(parser);
    if (strcmp(foreign->instead, "=") == 0 && mw_parser_accept(parser, "NULL")) {
        const char *value = spelt(parser, broken->children.items[0]);
        return refuse(parser, broken, "== NULL", mw_printf(parser->reporter->scratch, "ISNULL(%s)", value));
    }
    mw_report_fault(parser->reporter, FOREIGN, broken->token.span, "there is no %s; write %s instead", foreign->text,
                    foreign->instead);
    add_operand(parser, broken, foreign->precedence + 1);
    return broken;
}

static mw_syntax *parse_question(mw_parser *parser, mw_syntax *broken, const char *test)
{
    mw_parser_take(parser);
    const char *yes = add_operand(parser, broken, MW_BINDS_CHOICE);
    const char *no = mw_parser_accept(parser, ":") ? add_operand(parser, broken, MW_BINDS_CHOICE) : "otherwise";
    return refuse(parser, broken, "? :", mw_printf(parser->reporter->scratch, "IIF(%s, %s, %s)", test, yes, no));
}

static const char *method_as_call(mw_parser *parser, const char *name, const char *object, const char *argument)
{
    for (const struct method *method = methods; method < methods + MW_COUNT(methods); method++) {
        if (!mw_name_equal(method->name, name))
            continue;
        mw_buf out = {0};
        for (const char *at = method->instead; *at; at++)
            mw_buf_add_str(&out, *at == '@' ? mw_str_of(object) : *at == '#' ? mw_str_of(argument) : (mw_str){at, 1});
        return mw_buf_finish(&out, parser->reporter->scratch);
    }
    return mw_printf(parser->reporter->scratch, "a function around the value, as in UPPER(%s)", object);
}

static mw_syntax *parse_member(mw_parser *parser, mw_syntax *broken, mw_syntax *left)
{
    mw_parser_take(parser);
    mw_token member = mw_parser_take(parser);
    const char *name = mw_cite(parser->reporter, member.span);
    if (!member.is_call) {
        mw_report_fault(parser->reporter, FOREIGN, (mw_span){left->outer.start, member.span.end},
                        "a port is named without its table or row; write %s", name);
        return mw_syntax_new(parser, MW_SYNTAX_ATOM, member);
    }
    const char *object = spelt(parser, left);
    mw_parse_arguments(parser, broken);
    const char *argument = broken->children.count > 1 ? spelt(parser, broken->children.items[1]) : "value";
    /* Math.abs(x) names a class, not a port. */
    if (left->kind == MW_SYNTAX_ATOM)
        left->kind = MW_SYNTAX_BROKEN;
    return refuse(parser, broken, mw_printf(parser->reporter->scratch, ".%s()", name),
                  method_as_call(parser, name, object, argument));
}

mw_syntax *mw_parse_foreign_syntax(mw_parser *parser, mw_syntax *left)
{
    mw_syntax *broken = mw_syntax_new(parser, MW_SYNTAX_BROKEN, parser->token);
    const struct foreign_operator *foreign = find_foreign_operator(parser);
    mw_syntax_add(parser, broken, left);
    if (foreign)
        return parse_foreign_operator(parser, broken, foreign);
    if (mw_parser_sees(parser, "?"))
        return parse_question(parser, broken, spelt(parser, left));
    return mw_parser_sees(parser, ".") ? parse_member(parser, broken, left) : parse_sql_test(parser, broken, left);
}

bool mw_stop_at_foreign_word(mw_parser *parser)
{
    static const struct {
        const char *word, *message;
    } openers[] = {
        {"CASE", "there is no CASE; write DECODE(TRUE, test, result, test, result, otherwise)"},
        {"IF", "there is no IF ... THEN; write IIF(test, then, otherwise)"},
        {"DATE", "there is no date literal; write TO_DATE('2024-12-31', 'YYYY-MM-DD')"},
        {"TIMESTAMP", "there is no date literal; write TO_DATE('2024-12-31 23:59', 'YYYY-MM-DD HH24:MI')"},
        {"DISTINCT", "there is no DISTINCT; put a Sorter with distinct=\"true\" before this transformation"},
        {"WHERE", "leave out WHERE, and write only the condition"},
    };
    /* Each of these words may also name a port. It is a keyword only when a value follows it. */
    mw_token_kind next = parser->token.kind;
    if ((next != MW_TOKEN_NAME && next != MW_TOKEN_STRING && next != MW_TOKEN_NUMBER) || sees_sql_test(*parser))
        return false;
    mw_str word = mw_span_text(parser->reporter->text, parser->taken.span);
    for (size_t i = 0; i < MW_COUNT(openers); i++)
        if (mw_name_equal_str(word, mw_str_of(openers[i].word)))
            mw_parser_stop(parser, parser->taken.span, "%s", openers[i].message);
    return parser->is_stopped;
}

/* A likely reason for the unexpected token, other than a typo. */
static const char *stray_cause(const mw_parser *parser)
{
    const mw_token *taken = &parser->taken, *token = &parser->token;
    bool touches = taken->span.end == token->span.start;
    if (touches && taken->kind == MW_TOKEN_STRING && (token->kind == MW_TOKEN_STRING || token->kind == MW_TOKEN_NAME))
        return "text cannot hold a quote; join one in, as in 'it' || CHR(39) || 's'";
    if (touches && taken->op == MW_OP_MULTIPLY && token->op == MW_OP_MULTIPLY)
        return "there is no **; write POWER(base, exponent)";
    if (mw_parser_sees(parser, "/*"))
        return "there is no /* */; a comment starts with -- or // and ends with its line";
    if (mw_parser_sees(parser, "AS"))
        return "there is no AS; a function converts a value, and a port names it";
    if (mw_parser_sees(parser, ";"))
        return "an expression ends without a ; so leave it out";
    if (mw_parser_sees(parser, "[") || mw_parser_sees(parser, "`"))
        return "a port's name stands bare, with nothing around it";
    if (mw_parser_sees(parser, "–") || mw_parser_sees(parser, "−"))
        return "this dash is not a minus sign; write - instead";
    if (token->kind == MW_TOKEN_CLOSE && parser->nesting == 0)
        return "this ) closes no bracket";
    return NULL;
}

void mw_stop_at_stray_token(mw_parser *parser, const char *wanted)
{
    const char *cause = stray_cause(parser);
    mw_span span = parser->token.span;
    if (cause)
        mw_parser_stop(parser, span, "%s", cause);
    else if (parser->token.kind == MW_TOKEN_END)
        mw_parser_stop(parser, parser->taken.span, "expected %s after %s", wanted,
                       mw_cite(parser->reporter, parser->taken.span));
    else
        mw_parser_stop(parser, span, "expected %s, not %s", wanted, mw_cite(parser->reporter, span));
}
