#include "engine/io/formats/database/sql/place.h"

#include <ctype.h>

/* A clause settles what comes after a comma, and after an operand. */
typedef enum clause { OF_NAMES, OF_INSERTED_NAMES, OF_CONDITIONS, OF_COLUMNS, OF_VALUES, OF_ARGUMENTS, SAME } clause;

static const mw_db_sql_place after_comma[] = {
    [OF_NAMES] = MW_SQL_CODE,       [OF_INSERTED_NAMES] = MW_SQL_CODE, [OF_CONDITIONS] = MW_SQL_OPERAND,
    [OF_COLUMNS] = MW_SQL_DOUBTFUL, [OF_VALUES] = MW_SQL_MATCHED,      [OF_ARGUMENTS] = MW_SQL_OPERAND};

static const struct {
    const char *words;
    clause starts;
    mw_db_sql_place expects;
} keywords[] = {
    {"SELECT RETURNING", OF_COLUMNS, MW_SQL_DOUBTFUL},
    {"FROM JOIN UPDATE DELETE TABLE SET UNION EXCEPT INTERSECT MINUS BEGIN BY WITH", OF_NAMES, MW_SQL_CODE},
    {"INTO INSERT", OF_INSERTED_NAMES, MW_SQL_CODE},
    {"WHERE AND OR ON HAVING QUALIFY IF WHILE", OF_CONDITIONS, MW_SQL_CODE},
    {"VALUES", OF_VALUES, MW_SQL_MATCHED},
    {"EXEC EXECUTE CALL", OF_ARGUMENTS, MW_SQL_CODE},
    {"LIMIT OFFSET PRINT RETURN", OF_ARGUMENTS, MW_SQL_OPERAND},
    {"AS EXISTS USING PARTITION SUBPARTITION COLLATE", SAME, MW_SQL_CODE},
    {"IN", SAME, MW_SQL_AFTER_IN},
    {"LIKE ILIKE ESCAPE IS DEFAULT TO", SAME, MW_SQL_MATCHED},
    {"BETWEEN CASE WHEN THEN ELSE TOP FIRST NEXT DATE TIME TIMESTAMP INTERVAL ZONE SCN PRIOR BINARY", SAME,
     MW_SQL_OPERAND},
};

static mw_db_sql_level *level_of(mw_db_sql_context *context)
{
    return &context->levels[MW_MIN(context->depth, MW_SQL_DEEPEST - 1)];
}

static void expect(mw_db_sql_context *context, mw_db_sql_place place)
{
    context->expected = place;
    context->is_after_operand = context->starts_condition = false;
}

static void start_condition(mw_db_sql_context *context)
{
    expect(context, MW_SQL_CODE);
    context->starts_condition = true;
    level_of(context)->has_operator = false;
}

/* What follows a whole operand is a further clause, except among arguments that need no commas. */
static void end_operand(mw_db_sql_context *context)
{
    expect(context, level_of(context)->clause == OF_ARGUMENTS ? MW_SQL_OPERAND : MW_SQL_CODE);
    context->is_after_operand = true;
}

static void end_operator(mw_db_sql_context *context, mw_db_sql_place place)
{
    expect(context, place);
    level_of(context)->has_operator = true;
}

mw_db_sql_context mw_db_sql_context_new(bool is_condition)
{
    return (mw_db_sql_context){.levels = {{.clause = is_condition ? OF_CONDITIONS : OF_NAMES}},
                               .expected = MW_SQL_CODE,
                               .starts_condition = is_condition};
}

/* Some keywords that start a clause also stand before a value, as in SUBSTRING(a FROM 2) and RESTART WITH 1. */
static bool only_leads_to_value(mw_db_sql_context *context, const mw_db_sql_token *word)
{
    const mw_db_sql_level *level = level_of(context);
    if (mw_db_sql_is(word, "AND"))
        return level->awaits_and;
    if (mw_db_sql_is(word, "FROM USING"))
        return mw_db_sql_is(&context->previous, "DISTINCT") || level->clause == OF_ARGUMENTS;
    if (mw_db_sql_is(word, "BY"))
        return !mw_db_sql_is(&context->previous, "ORDER GROUP PARTITION SIBLINGS");
    return mw_db_sql_is(word, "WITH") && context->is_after_operand;
}

static bool follow_keyword(mw_db_sql_context *context, const mw_db_sql_token *word)
{
    mw_db_sql_level *level = level_of(context);
    if (only_leads_to_value(context, word)) {
        level->awaits_and = false;
        end_operator(context, MW_SQL_OPERAND);
        return true;
    }
    level->awaits_and |= mw_db_sql_is(word, "BETWEEN");
    if (mw_db_sql_is(&context->previous, "CASE"))
        level->has_searched_case = mw_db_sql_is(word, "WHEN");
    else if (mw_db_sql_is(word, "END"))
        level->has_searched_case = false;
    for (size_t i = 0; i < MW_COUNT(keywords); i++) {
        if (!mw_db_sql_is(word, keywords[i].words))
            continue;
        level->clause = keywords[i].starts == SAME ? level->clause : keywords[i].starts;
        if (keywords[i].starts == OF_CONDITIONS || (mw_db_sql_is(word, "WHEN") && level->has_searched_case))
            start_condition(context);
        else
            end_operator(context, keywords[i].expects);
        return true;
    }
    return mw_db_sql_is(word, "NOT DISTINCT ALL ANY SOME"); /* they change nothing */
}

static void follow_word(mw_db_sql_context *context, const mw_db_sql_token *word)
{
    if (!mw_db_sql_is(&context->previous, ".") && follow_keyword(context, word))
        return;
    /* Where names do not stand side by side, a word after an operand is an operator such as MOD. */
    bool is_operator = context->is_after_operand && level_of(context)->clause > OF_INSERTED_NAMES &&
                       !mw_db_sql_is(word, "END") && word->text.data[-1] != '}';
    if (is_operator || mw_db_sql_is(&context->previous, "{")) /* ODBC's {d '2024-01-31'} */
        end_operator(context, MW_SQL_OPERAND);
    else
        end_operand(context);
}

static void open_bracket(mw_db_sql_context *context)
{
    clause outer = level_of(context)->clause, inner = OF_ARGUMENTS;
    bool is_list = context->expected == MW_SQL_AFTER_IN;
    if (context->starts_condition)
        inner = OF_CONDITIONS;
    else if (is_list || (outer == OF_VALUES && !context->is_after_operand))
        inner = OF_VALUES;
    else if (context->is_after_operand ? outer == OF_INSERTED_NAMES : context->expected == MW_SQL_CODE)
        inner = OF_NAMES;
    context->depth++;
    *level_of(context) = (mw_db_sql_level){.clause = inner};
    if (inner == OF_CONDITIONS)
        start_condition(context);
    else
        expect(context, is_list ? MW_SQL_IN_LIST : after_comma[inner]);
}

static void follow_symbol(mw_db_sql_context *context, const mw_db_sql_token *symbol)
{
    if (mw_db_sql_is(symbol, "( [")) {
        open_bracket(context);
    } else if (mw_db_sql_is(symbol, ") ]")) {
        context->depth -= context->depth > 0;
        end_operand(context);
    } else if (mw_db_sql_is(symbol, ",")) {
        expect(context, after_comma[level_of(context)->clause]);
    } else if (mw_db_sql_is(symbol, ". ::")) {
        expect(context, MW_SQL_CODE);
    } else if (mw_db_sql_is(symbol, "*") && !context->is_after_operand) {
        end_operand(context);
    } else if (!mw_db_sql_is(symbol, "{ }")) {
        end_operator(context, mw_db_sql_is(symbol, "= <> != ^= =>") ? MW_SQL_MATCHED : MW_SQL_OPERAND);
    }
}

static bool touches(const mw_db_sql_token *first, const mw_db_sql_token *second)
{
    return first->text.data && first->text.data + first->text.size == second->text.data;
}

static bool is_letters(const mw_db_sql_token *token)
{
    return token->kind == MW_SQL_WORD && !isdigit((unsigned char)token->text.data[0]);
}

/* As in sales_$$Year, $$Owner.emp and $$Function(a). */
static bool is_piece_of_name(const mw_db_sql_context *context, const mw_db_sql_token *token,
                             const mw_db_sql_token *next)
{
    if (context->is_after_operand && is_letters(&context->previous) && touches(&context->previous, token))
        return true;
    if (mw_db_sql_is(next, "."))
        return !isdigit((unsigned char)next->text.data[1]);
    return touches(token, next) && (is_letters(next) || (mw_db_sql_is(next, "(") && next->text.data[1] != '+'));
}

static bool is_compared(mw_db_sql_token next, mw_db_sql_lexer *rest, size_t depth)
{
    for (; depth && mw_db_sql_is(&next, ")"); depth--)
        next = mw_db_sql_next_solid(rest);
    return (next.kind == MW_SQL_SYMBOL && !mw_db_sql_is(&next, ") ( } \\;")) ||
           mw_db_sql_is(&next, "LIKE ILIKE IN IS BETWEEN NOT");
}

static mw_db_sql_place place_of(mw_db_sql_context *context, const mw_db_sql_token *token, mw_db_sql_lexer rest)
{
    mw_db_sql_token next = mw_db_sql_next_solid(&rest);
    if (is_piece_of_name(context, token, &next))
        return MW_SQL_CODE;
    if (context->is_after_operand && touches(&context->previous, token) && context->previous.kind != MW_SQL_SYMBOL)
        return context->previous_place == MW_SQL_CODE ? MW_SQL_CODE : MW_SQL_OPERAND; /* 20$$Year, or $$A$$B */
    if (context->starts_condition && is_compared(next, &rest, MW_MIN(context->depth, MW_SQL_DEEPEST)))
        return MW_SQL_DOUBTFUL;
    if (context->expected == MW_SQL_IN_LIST && !mw_db_sql_is(&next, ")"))
        return MW_SQL_MATCHED;
    if (!context->depth && mw_db_sql_is(&context->previous, "SELECT DISTINCT") && mw_db_sql_is(&next, "FROM"))
        return MW_SQL_COLUMNS;
    return context->expected;
}

mw_db_sql_place mw_db_sql_follow(mw_db_sql_context *context, const mw_db_sql_token *token, mw_db_sql_lexer rest)
{
    if (token->kind == MW_SQL_SPACE || token->kind == MW_SQL_COMMENT || token->kind == MW_SQL_HINT ||
        token->reference.has_fallback) /* the fallback stands in its place */
        return MW_SQL_CODE;
    bool is_asked = token->kind == MW_SQL_PARAMETER || token->kind == MW_SQL_QUOTED_NAME;
    mw_db_sql_place place = is_asked ? place_of(context, token, rest) : context->expected;
    const mw_db_sql_level *level = level_of(context);
    if (token->kind == MW_SQL_SEMICOLON || mw_db_sql_is(token, "\\;"))
        *context = mw_db_sql_context_new(false);
    else if (token->kind == MW_SQL_WORD)
        follow_word(context, token);
    else if (token->kind == MW_SQL_SYMBOL)
        follow_symbol(context, token);
    else if (context->is_after_operand && level->clause == OF_CONDITIONS && !level->has_operator &&
             !touches(&context->previous, token))
        end_operator(context, MW_SQL_OPERAND); /* K $$Operator $$Value */
    else
        end_operand(context);
    context->previous = *token;
    context->previous_place = place;
    return place;
}
