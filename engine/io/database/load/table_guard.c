#include "engine/io/database/load/table_guard.h"

#include "engine/base/name.h"
#include "engine/io/database/catalogue.h"

bool mw_db_tables_sound_alike(const mw_node *a, const mw_node *b)
{
    const char *first = mw_db_endpoint_of(a)->table, *second = mw_db_endpoint_of(b)->table;
    return first && second && mw_db_may_be_same_table(first, second);
}

/* Only PostgreSQL can be asked. It sees through search paths, and counts a partition as its whole table. */
static mw_status identify_table(mw_db_load *load, mw_error *error)
{
    if (load->identity || !load->db->is_postgresql)
        return MW_OK;
    mw_db_cell name = {MW_STRING, mw_str_of(load->table)};
    mw_buf sql = {0};
    mw_buf_add_text(&sql, "SELECT concat_ws(' ', " MW_DB_POSTGRESQL_IDENTITY ", coalesce("
                          "(SELECT min(inhparent::int8) FROM pg_inherits WHERE inhrelid = c.oid AND c.relispartition), "
                          "c.oid::int8)) FROM pg_class c WHERE c.oid = CAST(CAST(");
    mw_db_add_placeholder(load->db->driver, &sql, 1);
    mw_buf_add_text(&sql, " AS text) AS regclass)");
    return mw_db_ask(load->db, mw_buf_finish(&sql, &load->arena), &name, 1, &load->identity, error);
}

static mw_status write_one_table(mw_db_load *a, mw_db_load *b, bool *is_same, mw_error *error)
{
    *is_same = a == b;
    if (a == b || a->db->is_postgresql != b->db->is_postgresql)
        return MW_OK;
    MW_TRY(identify_table(a, error));
    MW_TRY(identify_table(b, error));
    if (a->identity && b->identity)
        *is_same = strcmp(a->identity, b->identity) == 0;
    else
        *is_same = (a->db == b->db || mw_db_may_overlap(&a->settings->address, &b->settings->address)) &&
                   mw_db_tables_sound_alike(a->node, b->node);
    return MW_OK;
}

mw_status mw_db_find_shared_tables(const mw_db_loads *loads, mw_error *error)
{
    MW_EACH (load, loads) {
        MW_EACH (other, loads) {
            bool is_same;
            MW_TRY(write_one_table(*load, *other, &is_same, error));
            if (is_same)
                MW_PUSH(&(*load)->arena, &(*load)->sharers, *other);
        }
    }
    return MW_OK;
}

static const mw_db_load *sharer_that_kept(mw_db_load *load, mw_op *op, size_t place)
{
    MW_EACH (each, &load->sharers) {
        mw_db_load *sharer = *each;
        if (!sharer->places_before)
            sharer->places_before = mw_places_before(&sharer->arena, mw_lane_op(op->lane, sharer->node));
    }
    MW_EACH (sharer, &load->sharers)
        if (load->places_before[place] && !(*sharer)->places_before[place])
            return *sharer;
    return NULL;
}

mw_status mw_db_guard_shared_table(mw_db_load *load, mw_op *op)
{
    const mw_plan *plan = load->node->plan;
    if (plan->max_errors >= 0 || load->sharers.count < 2)
        return MW_OK;
    /* Validating finds this only where the two spell their connection alike. */
    MW_EACH (other, &load->sharers)
        if (load->settings->controller && (*other)->settings->controller != load->settings->controller)
            return mw_fail(op->error,
                           "%s and %s both write table %s, but only %s follows %s, so a rejected row could leave it "
                           "half changed; feed both from that, or state max-errors",
                           load->node->name, (*other)->node->name, load->settings->table, load->node->name,
                           load->settings->controller->name);
    MW_EACH (reject, mw_first_rejects_of(op)) {
        const mw_db_load *other = sharer_that_kept(load, op, mw_place_of_reject(plan, reject));
        if (other)
            return mw_fail(op->error,
                           "a row for %s was rejected while %s also writes table %s, which would be left half changed; "
                           "mend the row, or state max-errors to allow that. The first was at %s",
                           load->node->name, other->node->name, load->settings->table, reject->text);
    }
    return MW_OK;
}

const mw_first_reject *mw_db_starved_by(const mw_db_load *load, mw_op *op)
{
    const mw_plan *plan = load->node->plan;
    const mw_first_rejects *rejects = mw_first_rejects_of(op);
    if (plan->max_errors >= 0 || !load->settings->truncates || !rejects->count)
        return NULL;
    MW_EACH (sharer, &load->sharers)
        if ((*sharer)->written)
            return NULL;
    mw_arena arena = {0};
    const bool *places = mw_places_before(&arena, mw_lane_op(op->lane, load->node));
    const mw_first_reject *first = NULL;
    MW_EACH (reject, rejects)
        if (!first && places[mw_place_of_reject(plan, reject)])
            first = reject;
    mw_arena_free(&arena);
    return first;
}
