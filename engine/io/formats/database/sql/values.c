#include "engine/io/formats/database/sql/values.h"

#include "engine/io/formats/database/sql/expand.h"
#include "engine/io/formats/database/sql/literal.h"
#include "engine/value/dates/date.h"

/* As PowerCenter expands a date in SQL. */
#define SUBSTITUTED_DATE "MM/DD/YYYY HH24:MI:SS"
#define DECLARE_IT "declare it with type=\"sql\""

static void refuse(mw_db_sql_draft *draft, const mw_parameter *parameter, const char *reason)
{
    mw_diags_error(draft->builder->diags, "unsafe-parameter", draft->place, "$$%s %s", parameter->name, reason);
}

static void bind_cell(mw_db_sql_draft *draft, mw_db_cell cell)
{
    MW_PUSH(draft->builder->arena, &draft->statement.cells, cell);
    if (draft->driver == &mw_db_odbc && cell.type == MW_DECIMAL && cell.text.data) { /* drivers drop the bound type */
        const char *point = strchr(cell.text.data, '.');
        mw_buf_printf(&draft->text, "CAST(? AS DECIMAL(%d,%zu))", MW_DECIMAL_DIGITS, point ? strlen(point + 1) : 0);
    } else {
        mw_db_add_placeholder(draft->driver, &draft->text, draft->statement.cells.count);
    }
}

static void bind(mw_db_sql_draft *draft, const mw_parameter *parameter)
{
    mw_arena *arena = draft->builder->arena;
    const mw_value *value = &parameter->value;
    if (parameter->expression)
        mw_diags_error(draft->builder->diags, "bad-value", draft->place,
                       "$$%s holds an expression, which cannot be bound; use a value, or " DECLARE_IT, parameter->name);
    mw_db_cell cell = {.type = parameter->datatype.type};
    if (mw_type_has_bytes(value->type))
        cell.text = (mw_str){mw_str_copy(arena, value->text), value->text.size};
    else if (!mw_is_null(value))
        cell.text = mw_str_of(mw_parameter_text(arena, parameter));
    bind_cell(draft, cell);
}

/* MariaDB takes a backslash in a string for an escape and Oracle does not, and ODBC may reach either. */
static bool doubts_backslashes(const mw_db_sql_draft *draft)
{
    return draft->driver == &mw_db_odbc;
}

static void add_escaped(mw_buf *out, const char *value, char quote, bool has_escapes)
{
    for (; *value; value++)
        mw_buf_repeat(out, *value, *value == quote || (has_escapes && *value == '\\') ? 2 : 1);
}

static void add_literal(mw_db_sql_draft *draft, mw_db_sql_literal literal)
{
    if (!literal.is_string) {
        mw_buf_repeat(&draft->text, ' ', *literal.text == '-'); /* after a minus it would start a comment */
        mw_buf_add_text(&draft->text, literal.text);
    } else if (doubts_backslashes(draft) && (draft->is_ambiguous || strchr(literal.text, '\\'))) {
        bind_cell(draft, (mw_db_cell){MW_STRING, mw_str_of(literal.text)});
    } else {
        /* The space keeps a word before it, such as E, from becoming its prefix. */
        mw_buf_add_text(&draft->text, " '");
        add_escaped(&draft->text, literal.text, '\'', false);
        mw_buf_add_byte(&draft->text, '\'');
    }
}

/* False when the value is not one literal or, where a list stands, several. */
static bool add_literals(mw_db_sql_draft *draft, const char *value, mw_db_sql_place place)
{
    mw_str text = mw_str_trim(mw_str_of(value));
    if (place == MW_SQL_AFTER_IN && text.data[0] == '(' && text.data[text.size - 1] == ')')
        text = (mw_str){text.data + 1, text.size - 2};
    mw_db_sql_literals literals = mw_db_sql_read_literals(draft->builder->arena, text);
    if (!literals.count || (literals.count > 1 && place != MW_SQL_IN_LIST && place != MW_SQL_AFTER_IN))
        return false;
    mw_buf_repeat(&draft->text, '(', place == MW_SQL_AFTER_IN);
    MW_EACH (literal, &literals) {
        mw_buf_repeat(&draft->text, ',', literal != literals.items);
        add_literal(draft, *literal);
    }
    mw_buf_repeat(&draft->text, ')', place == MW_SQL_AFTER_IN);
    return true;
}

/* A database compares a number with a string without any error, so a bare word is bound as a string only where nothing
 * else can be meant. */
static bool is_surely_string(const mw_db_sql_draft *draft, const char *value, mw_db_sql_place place)
{
    if (!draft->is_negated && (place == MW_SQL_MATCHED || place == MW_SQL_IN_LIST))
        return !mw_db_sql_looks_like_code(value) && !(place == MW_SQL_IN_LIST && strchr(value, ','));
    return place != MW_SQL_AFTER_IN && mw_db_sql_is_iso_date(value);
}

static void substitute(mw_db_sql_draft *draft, const mw_db_sql_token *token, mw_db_sql_place place)
{
    const mw_parameter *parameter = token->reference.parameter;
    const char *value = mw_parameter_text(draft->builder->arena, parameter);
    char after = token->text.data[token->text.size];
    bool is_empty = !mw_str_trim(mw_str_of(value)).size;
    bool is_joined = mw_db_sql_is_word_byte(after) || after == '$' || after == '\'';
    bool is_code = place == MW_SQL_CODE || is_joined;
    if (mw_db_sql_is_number(value)) {
        add_literals(draft, value, place);
    } else if (place == MW_SQL_CODE && (is_empty || parameter->is_built_in)) { /* no run can set the latter */
        mw_buf_add_text(&draft->text, value);
    } else if (is_empty) {
        draft->statement.unset = draft->statement.unset ?: parameter->name;
        mw_buf_add_text(&draft->text, "NULL");
    } else if (is_code) {
        refuse(draft, parameter, "stands where a statement, a clause or a name does; if it is one, " DECLARE_IT);
    } else if (mw_type_is_date(parameter->value.type) || parameter->value.type == MW_BINARY) {
        bind(draft, parameter);
    } else if (add_literals(draft, value, place)) {
        return;
    } else if (is_surely_string(draft, value, place)) {
        add_literal(draft, (mw_db_sql_literal){value, true});
    } else {
        refuse(draft, parameter,
               "stands where a value does, but is not a number or a string in single quotes; quote it or, if it is "
               "SQL, " DECLARE_IT);
    }
}

void mw_db_sql_add_parameter(mw_db_sql_draft *draft, const mw_db_sql_token *token, mw_db_sql_place place)
{
    const mw_parameter *parameter = token->reference.parameter;
    if (!parameter) {
        mw_report_unknown_parameter(draft->builder, token->reference.name, draft->place);
        mw_buf_add_str(&draft->text, token->text);
    } else if (draft->substitutes && !parameter->is_broken) {
        substitute(draft, token, place);
    } else {
        bind(draft, parameter);
    }
}

/* A watermark that lost its fraction would read rows twice, so it keeps as much as the mapping's date-format does. */
static const char *text_in_quotes(const mw_builder *builder, const mw_parameter *parameter)
{
    mw_arena *arena = builder->arena;
    if (!mw_type_is_date(parameter->value.type))
        return mw_parameter_text(arena, parameter);
    mw_date date = parameter->value.date;
    bool has_fraction =
        !parameter->is_built_in &&
        mw_date_as_formatted(date, builder->settings->date_format, builder->settings->year).nanos % MW_NANOS_PER_SECOND;
    bool has_nanos = date.nanos != mw_date_truncate(date, MW_MICROSECOND).nanos;
    const char *format = !has_fraction ? SUBSTITUTED_DATE : has_nanos ? SUBSTITUTED_DATE ".NS" : SUBSTITUTED_DATE ".US";
    mw_error unused;
    return mw_str_copy(arena, mw_date_text(arena, date, mw_date_format_compile(arena, mw_str_of(format), &unused)));
}

static bool has_byte(mw_str text, char byte)
{
    return memchr(text.data, byte, text.size) != NULL;
}

static bool can_be_bound(const mw_db_sql_token *token)
{
    return token->text.data[0] == '\'' && !has_byte(token->inner, '\\');
}

/* Why the value cannot stand inside the token, or NULL. */
static const char *objection(const mw_db_sql_draft *draft, const mw_db_sql_token *token, mw_db_sql_place place,
                             const mw_reference *reference, const char *value)
{
    bool is_sql = mw_db_sql_is_declared(reference) || reference->parameter->is_built_in;
    if (token->kind == MW_SQL_HINT && strpbrk(value, "*\r\n"))
        return "would end the hint that it stands in";
    if (token->kind == MW_SQL_HINT || token->kind == MW_SQL_DOLLAR_QUOTE)
        return is_sql ? NULL : "stands in a hint or a dollar quote, where only a number stays a value; " DECLARE_IT;
    if (token->kind == MW_SQL_QUOTED_NAME && !is_sql && place != MW_SQL_CODE && place < MW_SQL_DOUBTFUL)
        return "would name a column here; for a value use single quotes, and for a name " DECLARE_IT;
    if (draft->is_ambiguous)
        return "follows a backslash or a comment that databases read in different ways; write that part another way";
    if (!token->quote && strchr(value, token->kind == MW_SQL_STRING ? '\'' : ']'))
        return "would end the quotes that it stands in; use ordinary ones";
    bool is_unicode = token->text.data[1] == '&';
    bool has_doubt = (doubts_backslashes(draft) || is_unicode) && !token->has_escapes && !can_be_bound(token);
    if (has_doubt && (strchr(value, '\\') || (strchr(value, token->quote ?: '\'') && has_byte(token->inner, '\\'))))
        return "brings a backslash or a quote that databases read in different ways here; give it quotes of its own";
    return NULL;
}

/* The next parameter from `*at` that is to be put in. Its size is 0 when there is none. */
static mw_reference next_inside(mw_db_sql_draft *draft, const mw_db_sql_token *token, const char **at)
{
    const char *end = token->inner.data + token->inner.size;
    while (*at < end) {
        mw_reference found = **at == '$' ? mw_reference_at(draft->builder->plan, *at) : (mw_reference){0};
        bool is_quoted = token->kind == MW_SQL_STRING || token->kind == MW_SQL_QUOTED_NAME;
        if (found.parameter && !found.has_fallback && *at + found.size <= end) {
            if (draft->substitutes || (!is_quoted && mw_db_sql_is_declared(&found)))
                return found;
            if (is_quoted)
                mw_diags_warning(
                    draft->builder->diags, "quoted-parameter", draft->place,
                    "$$%s stands in quotes, where it is only text; remove them, or set substitute=\"text\"",
                    found.parameter->name);
        } else if (!found.parameter && found.size && (*at)[1] == '$' && draft->substitutes && is_quoted) {
            mw_report_unknown_parameter(draft->builder, found.name, draft->place);
        }
        *at += found.size ?: token->has_escapes && **at == '\\' ? 2 : 1;
    }
    return (mw_reference){0};
}

void mw_db_sql_add_enclosed(mw_db_sql_draft *draft, const mw_db_sql_token *token, mw_db_sql_place place)
{
    mw_arena *arena = draft->builder->arena;
    size_t start = draft->text.size;
    const char *copied = token->text.data, *at = token->inner.data;
    bool has_backslash = false;
    for (mw_reference found; (found = next_inside(draft, token, &at)).size; copied = at += found.size) {
        const char *value = text_in_quotes(draft->builder, found.parameter);
        const char *reason =
            mw_db_sql_is_number(value) || !*value ? NULL : objection(draft, token, place, &found, value);
        if (reason)
            refuse(draft, found.parameter, reason);
        mw_buf_add(&draft->text, copied, (size_t)(at - copied));
        mw_buf_repeat(&draft->text, ' ', token->kind == MW_SQL_DOLLAR_QUOTE && *value == '-' && at[-1] == '-');
        add_escaped(&draft->text, value, token->quote, token->has_escapes);
        has_backslash |= strchr(value, '\\') != NULL;
    }
    mw_buf_add(&draft->text, copied, (size_t)(token->text.data + token->text.size - copied));
    if (!has_backslash || !doubts_backslashes(draft) || !can_be_bound(token))
        return;
    mw_db_sql_literals whole =
        mw_db_sql_read_literals(arena, (mw_str){draft->text.data + start, draft->text.size - start});
    if (whole.count) {
        draft->text.size = start;
        add_literal(draft, whole.items[0]);
    }
}
