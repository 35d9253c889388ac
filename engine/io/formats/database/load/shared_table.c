#include "engine/io/formats/database/load/shared_table.h"

#include "engine/base/name.h"
#include "engine/io/formats/database/catalogue.h"
#include "engine/model/plan/row_flags.h"

bool mw_db_tables_sound_alike(const mw_node *a, const mw_node *b)
{
    const char *first = mw_db_endpoint_of(a)->table, *second = mw_db_endpoint_of(b)->table;
    return first && second && mw_db_may_be_same_table(first, second);
}

static bool write_one_table(const mw_db_load *a, const mw_db_load *b)
{
    if (a == b || a->db->profile != b->db->profile)
        return a == b;
    if (a->table.identity && b->table.identity)
        return strcmp(a->table.identity, b->table.identity) == 0;
    return (a->db == b->db || mw_db_may_overlap(&a->settings->address, &b->settings->address)) &&
           mw_db_tables_sound_alike(a->node, b->node);
}

void mw_db_find_shared_tables(const mw_db_loads *loads)
{
    MW_EACH (load, loads)
        MW_EACH (other, loads)
            if (write_one_table(*load, *other))
                MW_PUSH(&(*load)->arena, &(*load)->sharers, *other);
}

static bool may_do_either(const mw_db_load *load, mw_db_action one, mw_db_action other)
{
    mw_arena arena = {0};
    mw_row_flags flags = mw_row_flags_at(&arena, load->node);
    mw_arena_free(&arena);
    const mw_db_action *actions = load->settings->actions;
    for (unsigned flag = 0; flag < MW_REJECT; flag++)
        if (flags & (1U << flag) && (actions[flag] == one || actions[flag] == other))
            return true;
    return false;
}

bool mw_db_may_add_rows(const mw_db_load *load)
{
    return may_do_either(load, MW_DB_INSERT, MW_DB_UPSERT);
}

static bool may_change_rows(const mw_db_load *load)
{
    return may_do_either(load, MW_DB_UPDATE, MW_DB_UPSERT) || may_do_either(load, MW_DB_DELETE, MW_DB_DELETE);
}

/* One ends a key's row and the other adds the next, as in a type 2 dimension. Half of that is a wrong table, and no
 * number of allowed errors says otherwise. */
static bool may_replace_rows(const mw_db_load *a, const mw_db_load *b)
{
    return (mw_db_may_add_rows(a) && may_change_rows(b)) || (mw_db_may_add_rows(b) && may_change_rows(a));
}

static bool must_agree(const mw_db_load *a, const mw_db_load *b)
{
    return a->node->plan->max_errors < 0 || may_replace_rows(a, b);
}

static const mw_db_load *sharer_that_kept(mw_db_load *load, mw_op *op, size_t place)
{
    MW_EACH (each, &load->sharers) {
        mw_db_load *sharer = *each;
        if (!sharer->places_before)
            sharer->places_before = mw_places_before(&sharer->arena, mw_lane_op(op->lane, sharer->node));
    }
    MW_EACH (sharer, &load->sharers)
        if (load->places_before[place] && !(*sharer)->places_before[place] && must_agree(load, *sharer))
            return *sharer;
    return NULL;
}

mw_status mw_db_check_shared_table(mw_db_load *load, mw_op *op)
{
    const mw_plan *plan = load->node->plan;
    if (load->sharers.count < 2)
        return MW_OK;
    /* Validating finds this only where the two spell their connection alike. */
    MW_EACH (other, &load->sharers)
        if (load->settings->controller && (*other)->settings->controller != load->settings->controller &&
            must_agree(load, *other))
            return mw_fail(op->error,
                           "%s and %s both write table %s, but only %s follows %s, so a rejected row could leave it "
                           "half changed; feed both from that%s",
                           load->node->name, (*other)->node->name, load->settings->table, load->node->name,
                           load->settings->controller->name,
                           may_replace_rows(load, *other) ? "" : ", or state max-errors");
    MW_EACH (reject, mw_first_rejects_of(op)) {
        const mw_db_load *other = sharer_that_kept(load, op, mw_place_of_reject(plan, reject));
        if (other)
            return mw_fail(op->error,
                           "a row for %s was rejected while %s also writes table %s, which would be left half changed; "
                           "mend the row%s. The first was at %s",
                           load->node->name, other->node->name, load->settings->table,
                           may_replace_rows(load, other) ? ", or reject it before their branches part"
                                                         : ", or state max-errors to allow that",
                           reject->text);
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
