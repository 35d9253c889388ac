/* What pre-SQL, which a check never runs, may do to a table. It goes by each statement's words. */
#include "engine/io/formats/database/catalogue.h"
#include "engine/io/formats/database/sql/lexer.h"
#include "engine/io/formats/database/verify/inspection.h"

typedef enum effect { LEAVES_IT, MAY_CHANGE_IT, CREATES_IT } effect;

/* Takes a name and the dots in it, in the way that `table` spells one. */
static const char *take_name(mw_arena *arena, mw_db_sql_lexer *lexer, mw_db_sql_token *token)
{
    mw_buf name = {0};
    for (bool wants_part = true;
         wants_part ? token->kind == MW_SQL_WORD || token->kind == MW_SQL_QUOTED_NAME : mw_db_sql_is(token, ".");
         wants_part = !wants_part, *token = mw_db_sql_next_solid(lexer)) {
        if (token->kind == MW_SQL_QUOTED_NAME)
            mw_buf_printf(&name, "\"%.*s\"", MW_STR_ARG(token->inner));
        else
            mw_buf_add_str(&name, token->text);
    }
    return mw_buf_finish(&name, arena);
}

/* `table` is NULL for any. */
static effect effect_of(mw_arena *arena, const char *sql, const char *table)
{
    mw_db_sql_lexer lexer = {.next = sql};
    mw_db_sql_token token = mw_db_sql_next_solid(&lexer), first = token;
    if (mw_db_sql_is(&first, "INSERT UPDATE DELETE MERGE REPLACE TRUNCATE ANALYZE LOCK GRANT REVOKE COMMENT PRAGMA"))
        return LEAVES_IT;
    if (mw_db_sql_is(&first, "SET"))
        return strcasestr(sql, "search_path") || strcasestr(sql, "schema") ? MAY_CHANGE_IT : LEAVES_IT;
    if (!mw_db_sql_is(&first, "CREATE ALTER DROP RENAME") || strcasestr(sql, "current_schema"))
        return MAY_CHANGE_IT; /* a procedure, or a function in a query, can do anything */
    bool is_being_made = mw_db_sql_is(&first, "CREATE");
    while (token.kind != MW_SQL_END && !mw_db_sql_is(&token, "INDEX")) {
        /* What follows these describes the new thing, and may name other tables. */
        if (is_being_made && mw_db_sql_is(&token, "( AS LIKE"))
            return LEAVES_IT;
        is_being_made &= !mw_db_sql_is(&token, "TRIGGER RULE");
        const char *name = take_name(arena, &lexer, &token);
        if (!*name)
            token = mw_db_sql_next_solid(&lexer);
        else if (!table || mw_db_may_be_same_table(name, table))
            return is_being_made ? CREATES_IT : MAY_CHANGE_IT;
    }
    return LEAVES_IT;
}

/* Sources run theirs in order, before any target does. */
static bool runs_pre_sql_before(const mw_node *other, const mw_node *node)
{
    if (other->kind->role != node->kind->role)
        return other->kind->role == MW_SOURCE;
    return other == node ||
           (node->kind->role == MW_SOURCE ? other->index < node->index : mw_db_loads_before(other, node));
}

mw_db_reshaping mw_db_find_reshaping(const mw_node *node)
{
    const mw_db_endpoint *own = mw_db_endpoint_of(node);
    mw_db_reshaping found = {0};
    mw_arena arena = {0};
    MW_EACH (other, &node->plan->nodes) {
        const mw_db_endpoint *theirs = mw_db_endpoint_of(*other);
        if (!theirs || !mw_db_may_overlap(&theirs->address, &own->address) || !runs_pre_sql_before(*other, node))
            continue;
        MW_EACH (statement, &theirs->pre_sql) {
            effect its = effect_of(&arena, statement->text, own->query ? NULL : own->table);
            if (its != LEAVES_IT && !found.creates_it)
                found = (mw_db_reshaping){.node = *other, .creates_it = its == CREATES_IT};
        }
    }
    mw_arena_free(&arena);
    return found;
}
