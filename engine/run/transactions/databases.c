#include "engine/run/transactions/databases.h"

#include "engine/run/commit/commit.h"
#include "engine/run/lanes.h"

mw_database_commits *mw_track_database(mw_op *op, const char *name)
{
    mw_report *report = op->run->report;
    mw_database_commits *database = MW_NEW(&report->arena, mw_database_commits);
    database->name = mw_strdup(&report->arena, name);
    MW_PUSH(&report->arena, &report->databases, database);
    return database;
}

void mw_add_database_user(mw_op *op, mw_database_commits *database)
{
    MW_PUSH(&op->run->report->arena, &database->nodes, op->node->name);
}

void mw_report_column_losses(mw_op *op, mw_port_losses losses)
{
    mw_report *report = op->run->report;
    losses.column_type = mw_strdup(&report->arena, losses.column_type);
    MW_PUSH(&report->arena, &report->losses, losses);
}

mw_status mw_check_files(mw_op *op)
{
    MW_TRY(mw_saved_state_check(op->run, op->error));
    return mw_commit_check(op->run->options.commit, op->error);
}

mw_status mw_before_commit(mw_op *op, mw_database_commits *database)
{
    if (op->run->reject_file)
        MW_TRY(mw_staged_secure(op->run->reject_file, op->error));
    if (database->is_in_journal)
        return MW_OK;
    database->is_in_journal = true;
    MW_TRY(mw_doubt_ledger(op->run, op->error)); /* the ledger changes later, and a kill may come between */
    return mw_commit_note_database(op->run->options.commit, database->name, op->error);
}

void mw_after_commit(mw_op *op, mw_database_commits *database, mw_commit_part part, bool is_sure)
{
    mw_saved_state_note_commit(op->run);
    database->is_in_doubt |= !is_sure;
    database->has_pre_sql |= is_sure && part == MW_PRE_SQL;
    database->has_self_committed |= is_sure && part == MW_SELF_COMMITTED;
    database->transactions += is_sure && part >= MW_EARLY_TRANSACTION;
    database->is_whole |= is_sure && part == MW_LAST_TRANSACTION;
}
