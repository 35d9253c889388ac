/* Finds the session that a node belongs in, or starts it. */
#include "engine/io/formats/database/load/session.h"

#include "engine/base/file.h"

#include <stdlib.h>

static bool has_address(const mw_node *node, const mw_db_address *address)
{
    return mw_db_endpoint_of(node) && mw_db_same_address(&mw_db_endpoint_of(node)->address, address);
}

static bool is_target_at(const mw_node *node, const mw_db_address *address)
{
    return node->kind->role == MW_TARGET && has_address(node, address);
}

/* The server, the database, the role and every setting. NULL when the server will not say. */
static const char *connection_identity(mw_db *db)
{
    const char *identity = NULL;
    mw_error ignored;
    mw_db_ask(db,
              "SELECT concat_ws(' ', " MW_DB_POSTGRESQL_IDENTITY ", current_user, string_agg(setting, ' ' ORDER BY "
              "name)) FROM pg_settings WHERE name <> 'application_name'",
              &identity, &ignored);
    return identity;
}

/* Targets that write one table through two spellings of a connection would wait for each other's locks for ever. */
static mw_db_session *find_twin(mw_op *op, const mw_db_session *self)
{
    const mw_plan *plan = op->node->plan;
    const mw_db_address *address = &mw_db_endpoint_of(op->node)->address;
    if (address->driver != &mw_db_postgresql)
        return NULL;
    MW_EACH (other, &plan->nodes) {
        mw_db_session *theirs = mw_db_endpoint_of(*other) ? mw_db_session_of(mw_lane_op(op->lane, *other)) : NULL;
        if (!theirs || theirs->db->driver != address->driver || theirs->controller != self->controller)
            continue;
        bool shares_table = false;
        MW_EACH (own, &plan->nodes)
            shares_table |= is_target_at(*own, address) && (*other)->kind->role == MW_TARGET &&
                            mw_db_tables_sound_alike(*own, *other);
        const char *identity = shares_table ? connection_identity(self->db) : NULL;
        const char *their_identity = identity ? connection_identity(theirs->db) : NULL;
        if (their_identity && strcmp(identity, their_identity) == 0)
            return theirs;
    }
    return NULL;
}

static void free_session(mw_db_session *self)
{
    mw_db_undo_set_up(self);
    mw_db_disconnect(self->db);
    mw_arena_free(&self->arena);
    free(self);
}

static mw_status connect_session(mw_db_session *self, mw_op *op)
{
    const mw_db_address *address = &mw_db_endpoint_of(op->node)->address;
    bool creates = false;
    MW_EACH (node, &op->node->plan->nodes) {
        const mw_db_endpoint *theirs = has_address(*node, address) ? mw_db_endpoint_of(*node) : NULL;
        creates |= theirs && (theirs->creates || theirs->pre_sql.count);
        if (theirs && theirs->controller)
            self->controller = theirs->controller;
    }
    if (creates && mw_db_is_absent(address))
        MW_TRY(mw_make_folders(mw_path_folder(&self->arena, address->text), op->error));
    return mw_db_connect_node(op->node, creates ? MW_DB_CREATE : MW_DB_WRITE, mw_options(op)->cancel, &self->db,
                              op->error);
}

static mw_status find_session(mw_op *op, mw_db_session **session)
{
    mw_db_session *last = NULL;
    MW_EACH (node, &op->node->plan->nodes) {
        mw_db_session *theirs = mw_db_endpoint_of(*node) ? mw_db_session_of(mw_lane_op(op->lane, *node)) : NULL;
        if (theirs && has_address(*node, &mw_db_endpoint_of(op->node)->address)) {
            *session = theirs;
            return MW_OK;
        }
        last = theirs && !theirs->next ? theirs : last;
    }
    mw_db_session *self = mw_calloc(1, sizeof *self);
    mw_status status = connect_session(self, op);
    if (status != MW_OK || (*session = find_twin(op, self))) {
        free_session(self);
        return status;
    }
    self->first = last ? last->first : self;
    if (last)
        last->next = self;
    self->commits = mw_track_database(
        op, self->db->name ? self->db->name : mw_printf(&self->arena, "the database of %s", op->node->name));
    *session = self;
    return MW_OK;
}

mw_status mw_db_join(mw_op *op)
{
    mw_db_member *member = op->state;
    MW_TRY(find_session(op, &member->session));
    mw_db_session *self = member->session;
    self->members++;
    mw_add_database_user(op, self->commits);
    MW_TRY(mw_db_need_values(op->node, true, op->error));
    if (!member->load) {
        MW_PUSH(&self->arena, &self->sources, op->node);
        return MW_OK;
    }
    member->load->db = self->db;
    MW_PUSH(&self->arena, &self->loads, member->load);
    mw_db_load **loads = self->loads.items;
    for (size_t at = self->loads.count - 1; at && mw_db_loads_before(loads[at]->node, loads[at - 1]->node); at--) {
        loads[at] = loads[at - 1];
        loads[at - 1] = member->load;
    }
    return MW_OK;
}

void mw_db_leave(mw_op *op)
{
    mw_db_session *self = mw_db_session_of(op);
    mw_db_load *load = self ? ((mw_db_member *)op->state)->load : NULL;
    if (load)
        mw_db_load_abandon(load);
    if (self && !--self->members)
        free_session(self);
}
