/* Splits a mapping's SQL into statements and binds or substitutes its parameters. It knows only what all dialects
 * share, quotes and comments, and PostgreSQL's dollar quotes; the rest goes to the database as it was written. */
#include "engine/io/database/sql_text.h"

#include "engine/base/name.h"
#include "engine/base/utf8.h"
#include "engine/io/database/address.h"
#include "engine/value/field.h"

#include <ctype.h>

/* As PowerCenter expands a date in SQL. */
#define SUBSTITUTED_DATE "MM/DD/YYYY HH24:MI:SS"

typedef struct scanner {
    mw_builder *builder;
    const mw_element *element;
    const mw_db_driver *driver;
    bool substitutes;
    const char *start, *next;
    mw_buf text; /* of the statement in hand */
    mw_db_sql statement;
    mw_buf words; /* the same without comments or white space, and with only the start of each quoted part */
    mw_db_script script;
} scanner;

static mw_str name_at(const char *text)
{
    mw_str rest = {text, strcspn(text, " \t\r\n'\"(),;")};
    size_t size = 0;
    while (rest.size) {
        int32_t character = mw_utf8_take(&rest);
        if (!(size ? mw_name_continues_with(character) : mw_name_starts_with(character)))
            break;
        size = rest.data - text;
    }
    return (mw_str){text, size};
}

mw_db_reference mw_db_reference_at(const mw_plan *plan, const char *dollar)
{
    const char *start = dollar + (dollar[1] == '$' ? 2 : 1);
    bool is_braced = *start == '{';
    mw_str name = name_at(start + is_braced);
    if (!name.size || (is_braced && name.data[name.size] != '}'))
        return (mw_db_reference){0};
    const mw_parameter *parameter = mw_find_parameter(plan, name);
    const char *sign = memchr(name.data, '$', name.size);
    if (!parameter && !is_braced && sign) { /* $$A$$B */
        name.size = sign - name.data;
        parameter = mw_find_parameter(plan, name);
    }
    return (mw_db_reference){name, name.data + name.size + is_braced - dollar, parameter};
}

static void copy(scanner *self, size_t size)
{
    mw_buf_add(&self->text, self->next, size);
    self->next += size;
}

/* Scripts written for other tools often end in COMMIT, which here would make a failed run impossible to undo. */
static bool controls_transaction(scanner *self, const char *words)
{
    static const char *const verbs[] = {"ROLLBACK", "COMMIT", "END", "BEGIN", "START"};
    static const char *const endings[] = {"", "WORK", "TRAN", "TRANSACTION"};
    for (size_t verb = 0; verb < MW_COUNT(verbs); verb++) {
        size_t size = strlen(verbs[verb]);
        for (size_t i = 0; strncasecmp(words, verbs[verb], size) == 0 && i < MW_COUNT(endings); i++) {
            if (strcasecmp(words + size, endings[i]) != 0)
                continue;
            mw_diags_add(self->builder->diags, verb == 0 ? MW_ERROR : MW_NOTE, "own-transaction",
                         mw_at(self->builder, self->element, "sql"),
                         "%s is not sent, since the run starts and ends its own transactions; remove it", verbs[verb]);
            return true;
        }
    }
    return false;
}

static void end_statement(scanner *self)
{
    mw_arena *arena = self->builder->arena;
    const char *words = mw_buf_finish(&self->words, arena);
    self->statement.text = mw_buf_finish(&self->text, arena);
    if (*words && !controls_transaction(self, words))
        MW_PUSH(arena, &self->script, self->statement);
    self->statement = (mw_db_sql){0};
}

static void report_unknown(scanner *self, mw_str name)
{
    mw_builder *builder = self->builder;
    mw_fill_parameters(builder, mw_printf(builder->arena, "${%.*s}", MW_STR_ARG(name)),
                       mw_at(builder, self->element, "sql"));
}

static void bind(scanner *self, const mw_parameter *parameter)
{
    mw_arena *arena = self->builder->arena;
    const mw_value *value = &parameter->value;
    if (parameter->expression)
        mw_error_at(self->builder, self->element, "sql", "bad-value",
                    "$$%s holds an expression, which cannot be bound; use a value, or set substitute=\"text\"",
                    parameter->name);
    mw_db_cell cell = {.type = parameter->datatype.type};
    if (mw_type_has_bytes(value->type)) {
        cell.text = (mw_str){mw_str_copy(arena, value->text), value->text.size};
    } else if (!mw_is_null(value)) {
        mw_buf spelling = {0};
        mw_field_write(&(mw_field){.datatype = parameter->datatype}, value, &spelling);
        cell.text = mw_str_of(mw_buf_finish(&spelling, arena));
    }
    MW_PUSH(arena, &self->statement.cells, cell);
    if (self->driver == &mw_db_odbc && cell.type == MW_DECIMAL && cell.text.data) { /* drivers drop the bound type */
        const char *point = strchr(cell.text.data, '.');
        mw_buf_printf(&self->text, "CAST(? AS DECIMAL(%d,%zu))", MW_DECIMAL_DIGITS, point ? strlen(point + 1) : 0);
    } else {
        mw_db_add_placeholder(self->driver, &self->text, self->statement.cells.count);
    }
}

static const char *spell(scanner *self, const mw_parameter *parameter)
{
    mw_arena *arena = self->builder->arena;
    mw_field field = {.datatype = parameter->datatype};
    mw_error unused;
    if (mw_type_is_date(parameter->value.type))
        field.format = mw_date_format_compile(arena, mw_str_of(SUBSTITUTED_DATE), &unused);
    mw_buf spelling = {0};
    if (!mw_is_null(&parameter->value))
        mw_field_write(&field, &parameter->value, &spelling);
    return mw_buf_finish(&spelling, arena);
}

/* `quote` is the one that the parameter stands in, or 0. */
static void substitute(scanner *self, const mw_parameter *parameter, char quote, bool may_escape)
{
    if (parameter->expression && !quote) {
        mw_buf_add_text(&self->text, parameter->expression);
        return;
    }
    const char *value = parameter->expression ? parameter->expression : spell(self, parameter);
    if (!quote && value[0] == '-')
        mw_buf_add_byte(&self->text, ' '); /* after a minus it would start a comment */
    if (!quote && (strchr(value, ';') || strstr(value, "--") || strstr(value, "/*")))
        mw_error_at(self->builder, self->element, "sql", "unsafe-parameter",
                    "the value of $$%s would end the statement or start a comment; put it in quotes", parameter->name);
    for (const char *at = value; *at; at++) {
        bool is_quote = *at == (quote ? quote : '\'');
        mw_buf_repeat(&self->text, *at, is_quote ? 2 : 1);
        if (may_escape && *at == '\\' && (!at[1] || at[1] == quote))
            mw_error_at(self->builder, self->element, "sql", "unsafe-parameter",
                        "the value of $$%s has a backslash before a quote, which databases read in different ways; "
                        "bind it instead",
                        parameter->name);
    }
}

static void scan_dollar_in_quotes(scanner *self, char quote, bool may_escape)
{
    mw_db_reference reference = mw_db_reference_at(self->builder->plan, self->next);
    bool is_surely_meant = reference.name.size && self->next[1] == '$';
    if (self->substitutes && reference.parameter) {
        substitute(self, reference.parameter, quote, may_escape);
        self->next += reference.size;
        return;
    }
    if (self->substitutes && is_surely_meant)
        report_unknown(self, reference.name);
    else if (reference.parameter)
        mw_diags_warning(self->builder->diags, "quoted-parameter", mw_at(self->builder, self->element, "sql"),
                         "$$%s stands in quotes, where it is only text; remove them, or set substitute=\"text\"",
                         reference.parameter->name);
    copy(self, MW_MAX(reference.size, 1));
}

static void scan_quoted(scanner *self)
{
    char quote = *self->next;
    const char *before = self->next - 1;
    bool has_escapes = quote == '\'' && self->next > self->start && toupper((unsigned char)*before) == 'E' &&
                       (before == self->start || !isalnum((unsigned char)before[-1]));
    copy(self, 1);
    while (*self->next && (*self->next != quote || self->next[1] == quote)) {
        if (*self->next == '$')
            scan_dollar_in_quotes(self, quote, has_escapes || self->driver == &mw_db_odbc);
        else
            copy(self, *self->next == quote || (has_escapes && *self->next == '\\' && self->next[1]) ? 2 : 1);
    }
    copy(self, *self->next ? 1 : 0);
}

/* The size of PostgreSQL's $tag$...$tag$, or 0. */
static size_t dollar_quote_size(const char *text)
{
    size_t tag = 1;
    while (isalnum((unsigned char)text[tag]) || text[tag] == '_')
        tag++;
    if (text[tag++] != '$')
        return 0;
    const char *end = memmem(text + tag, strlen(text + tag), text, tag);
    return end && !name_at(end + tag).size ? (size_t)(end + tag - text) : 0;
}

static void scan_dollar(scanner *self)
{
    mw_db_reference reference = mw_db_reference_at(self->builder->plan, self->next);
    bool is_in_word = self->next > self->start && (isalnum((unsigned char)self->next[-1]) || self->next[-1] == '_');
    if (is_in_word && self->next[1] != '$' && self->next[1] != '{') { /* V$SESSION */
        copy(self, 1);
    } else if (reference.parameter) {
        if (self->substitutes)
            substitute(self, reference.parameter, 0, false);
        else
            bind(self, reference.parameter);
        self->next += reference.size;
    } else {
        size_t quoted = dollar_quote_size(self->next);
        if (!quoted && reference.name.size)
            report_unknown(self, reference.name);
        copy(self, quoted ? quoted : MW_MAX(reference.size, 1));
    }
}

static void scan(scanner *self)
{
    const char *next = self->next;
    if (next[0] == '-' && next[1] == '-') {
        copy(self, strcspn(next, "\n"));
    } else if (next[0] == '/' && next[1] == '*') {
        const char *end = strstr(next + 2, "*/");
        copy(self, end ? (size_t)(end + 2 - next) : strlen(next));
    } else if (*next == ';') {
        self->next++;
        end_statement(self);
    } else {
        mw_buf_repeat(&self->words, *next, !isspace((unsigned char)*next));
        self->next += next[0] == '\\' && next[1] == ';'; /* a semicolon inside a statement */
        if (*next == '$')
            scan_dollar(self);
        else if (strchr("'\"`", *next))
            scan_quoted(self);
        else
            copy(self, 1);
    }
}

mw_db_script mw_db_check_script(mw_builder *builder, const mw_node *node, const char *tag, const mw_db_driver *driver)
{
    scanner self = {.builder = builder, .driver = driver};
    MW_EACH_CHILD (element, node->element, tag) {
        self.element = element;
        self.substitutes = mw_name_equal(mw_get(element, "substitute"), "text");
        self.start = self.next = mw_given(element, "sql");
        while (self.next && *self.next)
            scan(&self);
        end_statement(&self);
    }
    return self.script;
}

bool mw_db_is_only_parameter(const mw_element *element)
{
    mw_str text = mw_str_trim(mw_str_of(element ? mw_given(element, "sql") ?: "" : ""));
    size_t signs = strspn(text.data, "$"), braces = text.data[signs] == '{' ? 2 : 0;
    return signs && signs + braces + name_at(text.data + signs + braces / 2).size == text.size;
}

const char *mw_db_fill_table(mw_builder *builder, const mw_node *node, const char **unset)
{
    const char *typed = mw_given(node->element, "table"), *table = typed;
    /* A dollar sign on its own, as in V$SESSION, is a part of the name. */
    if (typed[0] == '$' || strstr(typed, "$$") || strstr(typed, "${"))
        table = mw_fill_parameters(builder, typed, mw_at(builder, node->element, "table"));
    *unset = table && !*table ? mw_db_unset_parameter(builder->plan, typed) : NULL;
    return table;
}

mw_status mw_db_refuse_unset(const mw_db_sql *statements, size_t count, mw_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (statements[i].unset)
            return mw_fail(error, "$$%s has no value; give -p %s=VALUE, or '' for an empty string", statements[i].unset,
                           statements[i].unset);
    return MW_OK;
}

mw_status mw_db_run_script(mw_db *db, const mw_db_script *script, const char *tag, mw_error *error)
{
    MW_EACH (sql, script) {
        mw_status status = mw_db_run(db, sql->text, sql->cells.items, sql->cells.count, error);
        if (status == MW_FAILED)
            mw_error_prefix(error, "statement %td of %s", sql - script->items + 1, tag);
        MW_TRY(status);
    }
    return MW_OK;
}
