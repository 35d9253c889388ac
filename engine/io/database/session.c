/* Orders the loads that share a connection. Within a transaction each target gets all its rows before the next gets
 * any; until then a later target's rows stay in its queue. The order is kept here rather than by making streams wait,
 * because it holds for each transaction: an order and its lines must be committed together. */
#include "engine/io/database/session.h"

#include "engine/base/file.h"
#include "engine/run/run.h"

#include <inttypes.h>
#include <stdlib.h>

static mw_db_session *session_of(const mw_op *op)
{
    return op && op->state ? ((const mw_db_member *)op->state)->session : NULL;
}

static mw_status start_session(mw_op *op, mw_db_session **session)
{
    const mw_db_address *address = &mw_db_endpoint_of(op->node)->address;
    bool creates = false;
    MW_EACH (node, &op->node->plan->nodes) {
        const mw_db_endpoint *theirs = mw_db_endpoint_of(*node);
        if (!theirs || !mw_db_same_address(&theirs->address, address))
            continue;
        creates |= theirs->creates || theirs->pre_sql.count;
        if ((*session = session_of(mw_lane_op(op->lane, *node))))
            return MW_OK;
    }
    mw_db_session *self = *session = mw_calloc(1, sizeof *self);
    if (creates && mw_db_is_absent(address))
        MW_TRY(mw_make_folders(mw_path_folder(&self->arena, address->text), op->error));
    return mw_db_connect_node(op->node, creates ? MW_DB_CREATE : MW_DB_WRITE, mw_options(op)->cancel, &self->db,
                              op->error);
}

static bool loads_before(const mw_db_load *a, const mw_db_load *b)
{
    if (a->settings->load_order != b->settings->load_order)
        return a->settings->load_order < b->settings->load_order;
    return mw_position(a->node->element) < mw_position(b->node->element);
}

mw_status mw_db_join(mw_op *op)
{
    mw_db_member *member = op->state;
    mw_status status = start_session(op, &member->session);
    mw_db_session *self = member->session;
    self->members++;
    MW_TRY(status);
    MW_TRY(mw_db_need_values(op->node, true, op->error));
    if (!member->load) {
        MW_PUSH(&self->arena, &self->sources, op->node);
        return MW_OK;
    }
    member->load->db = self->db;
    MW_PUSH(&self->arena, &self->loads, member->load);
    mw_db_load **loads = self->loads.items;
    for (size_t at = self->loads.count - 1; at && loads_before(loads[at], loads[at - 1]); at--) {
        loads[at] = loads[at - 1];
        loads[at - 1] = member->load;
    }
    return MW_OK;
}

/* One node's op does the work of all, so a failure says whose it was. */
static mw_status blame(mw_op *op, const mw_node *node, mw_status status)
{
    if (status == MW_FAILED && node != op->node)
        mw_error_prefix(op->error, "in %s, on the same connection", node->name);
    return status;
}

static mw_status set_up(mw_db_session *self, mw_op *op)
{
    MW_EACH (load, &self->loads)
        MW_TRY(blame(op, (*load)->node, mw_db_load_set_up(*load, op->error)));
    for (size_t i = self->loads.count; i-- > 0;) { /* children before their parents */
        mw_db_load *load = self->loads.items[i];
        MW_TRY(blame(op, load->node, mw_db_load_truncate(load, op->error)));
    }
    return MW_OK;
}

static mw_status begin(mw_db_session *self, mw_op *op)
{
    if (self->in_transaction)
        return MW_OK;
    MW_TRY(self->db->driver->begin(self->db, op->error));
    self->in_transaction = true;
    if (self->is_set_up)
        return MW_OK;
    self->is_set_up = true;
    return set_up(self, op);
}

static mw_status commit(mw_db_session *self, mw_op *op)
{
    if (!self->in_transaction)
        return MW_OK;
    self->in_transaction = false;
    mw_status status = self->db->driver->commit(self->db, op->error);
    if (status == MW_FAILED)
        mw_error_prefix(op->error, "cannot commit");
    self->commits += status == MW_OK;
    return status;
}

mw_status mw_db_advance(mw_op *op)
{
    mw_db_session *self = session_of(op);
    for (;;) {
        uint64_t next = MW_DB_NO_MORE;
        MW_EACH (each, &self->loads) {
            mw_db_load *load = *each;
            bool has_rows = false;
            MW_TRY(mw_db_load_has_rows(load, self->transaction, &has_rows, op->error));
            if (has_rows) {
                MW_TRY(begin(self, op));
                MW_TRY(blame(op, load->node, mw_db_load_send(load, self->transaction, op)));
            }
            if (mw_db_load_next_transaction(load) <= self->transaction)
                return MW_OK;
            next = MW_MIN(next, mw_db_load_next_transaction(load));
        }
        if (next == MW_DB_NO_MORE)
            return MW_OK; /* the last transaction stands or falls with the run */
        MW_TRY(mw_check_rejects(op));
        MW_TRY(commit(self, op));
        self->transaction = next;
    }
}

static mw_status run_post_sql(mw_db_session *self, mw_op *op, const mw_node *node)
{
    return blame(op, node, mw_db_run_script(self->db, &mw_db_endpoint_of(node)->post_sql, "post-sql", op->error));
}

mw_status mw_db_prepare(mw_op *op)
{
    mw_db_session *self = session_of(op);
    if (!self || self->is_prepared)
        return MW_OK;
    self->is_prepared = true;
    MW_TRY(begin(self, op));
    MW_EACH (load, &self->loads) {
        mw_db_load_notice(*load, op);
        MW_TRY(run_post_sql(self, op, (*load)->node));
    }
    MW_EACH (source, &self->sources)
        MW_TRY(run_post_sql(self, op, *source));
    /* So that a deferred constraint fails before any other database commits. */
    return self->db->is_postgresql ? mw_db_run(self->db, "SET CONSTRAINTS ALL IMMEDIATE", NULL, 0, op->error) : MW_OK;
}

static void notice_published(mw_op *op)
{
    MW_EACH (node, &op->node->plan->nodes) {
        mw_op *other = mw_lane_op(op->lane, *node);
        if (mw_db_endpoint_of(*node) && session_of(other) && session_of(other)->is_published)
            mw_notice(other, "its database had committed already, and keeps the changes");
    }
}

mw_status mw_db_publish(mw_op *op)
{
    mw_db_session *self = session_of(op);
    if (!self)
        return MW_OK;
    mw_status status = commit(self, op);
    self->is_published = status == MW_OK;
    if (status != MW_OK)
        notice_published(op);
    return status;
}

void mw_db_leave(mw_op *op)
{
    mw_db_session *self = session_of(op);
    if (!self || --self->members)
        return;
    if (self->commits && !self->is_published)
        mw_notice(op, "%" PRIu64 " of its transactions had been committed, and their rows stay in the database",
                  self->commits);
    mw_db_disconnect(self->db);
    mw_arena_free(&self->arena);
    free(self);
}
