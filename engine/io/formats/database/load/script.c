/* Runs pre-SQL and post-SQL. A statement may end the transaction that the run's promises rest on, so each is watched.
 */
#include "engine/io/formats/database/load/session.h"
#include "engine/io/formats/database/sql/lexer.h"

mw_db_verb mw_db_verb_of(const char *sql)
{
    mw_db_sql_lexer lexer = {.next = sql};
    mw_db_sql_token verb = mw_db_sql_next_solid(&lexer), object;
    do
        object = mw_db_sql_next_solid(&lexer);
    while (mw_db_sql_is(&object, "OR REPLACE WORK TRANSACTION"));
    if (mw_db_sql_is(&verb, "SAVEPOINT SAVE RELEASE") ||
        (mw_db_sql_is(&verb, "ROLLBACK") && mw_db_sql_is(&object, "TO")))
        return MW_DB_MARKS;
    if (mw_db_sql_is(&verb, "SET RESET USE") || (mw_db_sql_is(&verb, "ALTER") && mw_db_sql_is(&object, "SESSION")))
        return strchr(sql, ';') ? MW_DB_CALLS : MW_DB_SETS; /* anything may follow */
    if (mw_db_sql_is(&verb, "CREATE ALTER DROP TRUNCATE RENAME GRANT REVOKE ANALYZE OPTIMIZE REPAIR COMMENT"))
        return mw_db_sql_is(&object, "TEMPORARY") ? MW_DB_CHANGES : MW_DB_DEFINES;
    return mw_db_sql_is(&verb, "INSERT UPDATE DELETE MERGE REPLACE SELECT WITH") ? MW_DB_CHANGES : MW_DB_CALLS;
}

typedef struct sighting {
    const char *transaction, *rollbacks;
} sighting;

/* The first two columns of all its rows, as one text. */
static mw_status ask(mw_db *db, const char *sql, const char **answer, mw_error *error)
{
    mw_db_answers rows = {0};
    *answer = "";
    MW_TRY(sql ? mw_db_ask_all(db, sql, NULL, 0, &rows, error) : MW_OK);
    MW_EACH (row, &rows)
        *answer = mw_printf(&db->arena, "%s%s %s ", *answer, row->text[0] ?: "", row->text[1] ?: "");
    return MW_OK;
}

static mw_status look(mw_db *db, sighting *seen, mw_error *error)
{
    MW_TRY(ask(db, db->profile->watch.ask, &seen->transaction, error));
    return ask(db, db->profile->watch.ask_rollbacks, &seen->rollbacks, error);
}

static void note_commit(mw_db_session *self, mw_op *op, bool is_sure)
{
    mw_after_commit(op, self->commits, self->is_prepared ? MW_EARLY_TRANSACTION : MW_SELF_COMMITTED, is_sure);
    self->keeps_new_tables |= self->is_prepared;
    self->has_changes = false;
}

/* After the statement, which gave `status`. It is looked at even after a failure or a cancellation, since a definition
 * commits before it starts. */
static mw_status account(mw_db_session *self, mw_op *op, mw_db_verb verb, const sighting *before, mw_status status)
{
    mw_db *db = self->db;
    const atomic_bool *cancel = db->cancel;
    sighting after = {0};
    mw_error ignored;
    db->cancel = NULL;
    bool has_answered = look(db, &after, &ignored) == MW_OK;
    bool lasts = has_answered && strcmp(before->transaction, after.transaction) == 0 &&
                 mw_db_command(db, db->profile->watch.end, &ignored) == MW_OK;
    db->cancel = cancel;
    if (lasts)
        return status;
    bool has_committed = has_answered && db->definitions_commit &&
                         (verb == MW_DB_DEFINES || (*after.rollbacks && !strcmp(before->rollbacks, after.rollbacks)));
    if (status == MW_OK || self->has_changes || self->is_prepared || verb != MW_DB_DEFINES)
        note_commit(self, op, has_committed && (status == MW_OK || verb == MW_DB_DEFINES));
    MW_TRY(status);
    if (has_committed)
        return mw_db_begin(db, op->error);
    return mw_fail(op->error, "it ended the run's transaction, which it must leave to the run; take its COMMIT or "
                              "ROLLBACK out");
}

mw_status mw_db_run_watched(mw_db_session *self, mw_op *op, const mw_db_sql *sql)
{
    mw_db *db = self->db;
    mw_db_verb verb = mw_db_verb_of(sql->text);
    bool may_commit = verb == MW_DB_CALLS || (db->definitions_commit && verb == MW_DB_DEFINES);
    if (may_commit && db->definitions_commit)
        MW_TRY(mw_db_expect_commit(self, op));
    bool is_spared = verb == MW_DB_SETS && db->profile->watch.spares_settings;
    if (verb == MW_DB_MARKS || is_spared ||
        db->lacks_savepoints) { /* the watch's own savepoint would take a later one with it */
        if (verb == MW_DB_DEFINES && may_commit)
            note_commit(self, op, true);
        return mw_db_run(db, sql->text, sql->cells.items, sql->cells.count, op->error);
    }
    sighting before = {0};
    MW_TRY(mw_db_command(db, db->profile->watch.start, op->error));
    MW_TRY(look(db, &before, op->error));
    mw_status status = mw_db_run(db, sql->text, sql->cells.items, sql->cells.count, op->error);
    if (status != MW_OK && !(may_commit && db->definitions_commit))
        return status;
    self->has_changes |= verb == MW_DB_CHANGES || verb == MW_DB_CALLS;
    return account(self, op, verb, &before, status);
}

mw_status mw_db_run_statement(mw_db_session *self, mw_op *op, const mw_db_script *script, size_t index, const char *tag)
{
    mw_db *db = self->db;
    mw_status status = mw_db_run_watched(self, op, &script->items[index]);
    if (status == MW_OK && db->profile->ask_zone && mw_db_verb_of(script->items[index].text) == MW_DB_SETS)
        status = mw_db_ask(db, db->profile->ask_zone, &db->zone, op->error);
    if (status == MW_FAILED)
        mw_error_prefix(op->error, "statement %zu of %s", index + 1, tag);
    return status;
}

mw_status mw_db_run_script(mw_db_session *self, mw_op *op, const mw_db_script *script, const char *tag)
{
    for (size_t i = 0; i < script->count; i++)
        MW_TRY(mw_db_run_statement(self, op, script, i, tag));
    return MW_OK;
}
