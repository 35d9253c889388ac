/* Splits a mapping's SQL into statements, and has their parameters put in. The rest goes to the database as it was
 * written. */
#include "engine/io/database/sql/text.h"

#include "engine/base/name.h"
#include "engine/io/database/sql/expand.h"
#include "engine/io/database/sql/values.h"

#include <strings.h>

typedef struct scanner {
    mw_db_sql_draft draft;
    mw_buf words; /* of the statement in hand, without comments or white space */
    mw_db_script script;
} scanner;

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
            mw_diags_add(self->draft.builder->diags, verb == 0 ? MW_ERROR : MW_NOTE, "own-transaction",
                         self->draft.place,
                         "%s is not sent, since the run starts and ends its own transactions; remove it", verbs[verb]);
            return true;
        }
    }
    return false;
}

static void end_statement(scanner *self)
{
    mw_db_sql_draft *draft = &self->draft;
    mw_arena *arena = draft->builder->arena;
    const char *words = mw_buf_finish(&self->words, arena);
    draft->statement.text = mw_buf_finish(&draft->text, arena);
    if (*words && !controls_transaction(self, words))
        MW_PUSH(arena, &self->script, draft->statement);
    draft->statement = (mw_db_sql){0};
    draft->is_negated = false;
}

/* Only MariaDB escapes a quote with a backslash or starts a comment with #, and only some databases nest comments.
 * ESCAPE '\' and its like are common, and could mean nothing else. */
static bool is_read_in_different_ways(const mw_db_sql_token *token)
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

static void scan(scanner *self, const mw_db_sql_token *token, mw_db_sql_place place)
{
    mw_db_sql_draft *draft = &self->draft;
    size_t start = draft->text.size;
    if (token->kind == MW_SQL_SEMICOLON) {
        end_statement(self);
        return;
    }
    if (token->kind == MW_SQL_PARAMETER)
        mw_db_sql_add_parameter(draft, token, place);
    else if (token->inner.data && token->kind != MW_SQL_COMMENT)
        mw_db_sql_add_enclosed(draft, token, place);
    else
        mw_buf_add_str(&draft->text, mw_db_sql_is(token, "\\;") ? mw_str_of(";") : token->text);
    draft->is_negated |= mw_db_sql_is(token, "NOT <> != ^= EXCEPT MINUS");
    draft->is_ambiguous |= draft->driver == &mw_db_odbc && is_read_in_different_ways(token);
    if (token->kind != MW_SQL_SPACE && token->kind != MW_SQL_COMMENT && token->kind != MW_SQL_HINT)
        mw_buf_add_str(&self->words,
                       mw_str_trim((mw_str){mw_buf_text(&draft->text) + start, draft->text.size - start}));
}

mw_db_script mw_db_check_script(mw_builder *builder, const mw_node *node, const char *tag, const mw_db_driver *driver)
{
    scanner self = {0};
    MW_EACH_CHILD (element, node->element, tag) {
        self.draft = (mw_db_sql_draft){.builder = builder,
                                       .place = mw_at(builder, element, "sql"),
                                       .driver = driver,
                                       .substitutes = mw_name_equal(mw_get(element, "substitute"), "text")};
        mw_db_sql_lexer lexer = {.next = mw_given(element, "sql") ?: "",
                                 .plan = builder->plan,
                                 .is_postgresql = driver == &mw_db_postgresql};
        lexer.next = mw_db_sql_expand(builder, lexer, self.draft.place);
        mw_db_sql_context context = mw_db_sql_context_new(mw_element_is(element, "source-filter"));
        for (mw_db_sql_token token; (token = mw_db_sql_next(&lexer)).kind != MW_SQL_END;)
            scan(&self, &token, mw_db_sql_follow(&context, &token, lexer));
        end_statement(&self);
    }
    return self.script;
}

/* The driver quotes each part of the name, so no value can become SQL here. */
const char *mw_db_fill_table(mw_builder *builder, const mw_node *node, const char **unset)
{
    const char *typed = mw_given(node->element, "table");
    /* A dollar sign on its own, as in V$SESSION, is a part of the name. */
    if (typed[0] != '$' && !strstr(typed, "$$") && !strstr(typed, "${"))
        return typed;
    mw_buf chosen = {0};
    for (const char *at = typed; *at;) {
        mw_reference found = *at == '$' ? mw_reference_at(builder->plan, at) : (mw_reference){0};
        const char *close = found.has_fallback ? strchr(at, '}') : NULL;
        if (!close)
            mw_buf_add_byte(&chosen, *at);
        else if (found.parameter && !*mw_parameter_text(builder->arena, found.parameter))
            mw_buf_add(&chosen, at + found.size, (size_t)(close - at) - found.size);
        else
            mw_buf_printf(&chosen, "${%.*s}", MW_STR_ARG(found.name));
        at = (close ?: at) + 1;
    }
    const char *table =
        mw_fill_parameters(builder, mw_buf_finish(&chosen, builder->arena), mw_at(builder, node->element, "table"));
    if (table && *table == '.') /* it has no owner */
        table++;
    if (table && (!*table || table[strlen(table) - 1] == '.'))
        *unset = mw_unset_parameter(builder->plan, strrchr(typed, '.') ?: typed);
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
