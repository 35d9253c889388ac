/* Example rows: choosing natural values, leaving out the ports that do not matter, and running the real evaluator. */
#include "engine/analysis/proof/node_proof.h"

#include "engine/value/fields/field.h"

#include <stdlib.h>

enum { VALUE_LENGTH_SHOWN = 60 };

/* First makes as few ports NULL as it can. Then gives each port in turn the best example value that is still possible.
 */
static bool choose_values(mw_node_proof *proof, mw_formulas *goals, const mw_unknowns *ports)
{
    mw_logic *logic = &proof->logic;
    if (mw_solve_for_points(logic, goals->items, goals->count) != MW_POSSIBLE)
        return false;
    for (int least = MW_ODD; least >= MW_NAMED; least--)
        MW_EACH (each, ports) {
            mw_unknown *port = *each;
            int rank = (int)port->points.items[port->chosen].rank;
            if (rank > least + 1)
                continue;
            MW_PUSH(proof->arena, goals, mw_has_rank_up_to(logic, port, (mw_example_rank)least));
            if (rank > least && mw_solve_for_points(logic, goals->items, goals->count) != MW_POSSIBLE)
                goals->count--;
        }
    return true;
}

static void drop_idle_ports(mw_logic *logic, mw_unknowns *ports, mw_formula claim)
{
    for (size_t i = ports->count; i-- > 0;) {
        mw_unknown **at = ports->items + i, *port = *at;
        size_t after = (--ports->count - i) * sizeof(mw_unknown *);
        memmove(at, at + 1, after);
        if (mw_follows_from(logic, ports, claim))
            continue;
        memmove(at + 1, at, after);
        *at = port;
        ports->count++;
    }
}

typedef struct origin_search {
    const mw_slot_origin *origins;
    const mw_unknown **heirs; /* by slot: the port that was found to come from it */
    const mw_unknown *port;
    MW_VEC(uint32_t) pending;
    mw_arena *arena;
    bool is_shared;
} origin_search;

static void claim_slot(void *context, uint32_t slot)
{
    origin_search *search = context;
    search->is_shared |= search->heirs[slot] && search->heirs[slot] != search->port;
    if (search->heirs[slot])
        return;
    search->heirs[slot] = search->port;
    MW_PUSH(search->arena, &search->pending, slot);
}

/* Ports that are computed from one another, or from one port, may not be able to hold their values at once. */
static bool are_related(mw_node_proof *proof, const mw_unknowns *ports)
{
    origin_search search = {.origins = proof->reader.origins,
                            .heirs = mw_calloc(proof->node->plan->slot_count, sizeof(mw_unknown *)),
                            .arena = proof->arena};
    MW_EACH (port, ports) {
        search.port = *port;
        claim_slot(&search, search.port->slot);
        while (search.pending.count) {
            const mw_step *step = search.origins[search.pending.items[--search.pending.count]].step;
            if (step && step->expr)
                mw_expr_each_slot(step->expr, claim_slot, &search);
            else if (step && !step->recalls)
                claim_slot(&search, step->from);
        }
    }
    free((void *)search.heirs);
    return search.is_shared;
}

static bool can_evaluate(const mw_expr *expr)
{
    return !expr->calls_lookup && !expr->needs_order;
}

static bool fill_defined_ports(const mw_node_proof *proof, mw_eval *eval, mw_value *slots)
{
    MW_EACH (each, &proof->reader.definitions) {
        const mw_step *step = *each;
        mw_value value = mw_null();
        mw_loss loss;
        if ((can_evaluate(step->expr) && mw_expr_eval(step->expr, eval, &value) != MW_OK) ||
            (step->convert_to && mw_convert(&value, &step->convert_to->datatype, eval->settings, eval->scratch, &loss,
                                            &eval->error) != MW_OK))
            return false;
        slots[step->slot] = value;
    }
    return true;
}

/* False when the row would be rejected, or its way depends on a lookup or on other rows. */
static bool evaluate(mw_node_proof *proof, mw_sample_row *row)
{
    mw_value *slots = mw_calloc(proof->node->plan->slot_count, sizeof *slots);
    MW_EACH (unknown, &proof->logic.unknowns)
        if ((*unknown)->port && (*unknown)->is_present == MW_ALWAYS)
            slots[(*unknown)->slot] = *mw_chosen_value(*unknown);
    MW_EACH (port, &row->ports)
        slots[(*port)->slot] = *mw_chosen_value(*port);
    mw_eval eval = {.slots = slots, .scratch = proof->arena, .settings = proof->reader.settings};
    bool is_sound = fill_defined_ports(proof, &eval, slots);
    row->meets = MW_NEW_ARRAY(proof->arena, bool, proof->branches.count);
    for (size_t i = 0; is_sound && i < proof->branches.count; i++) {
        const mw_expr *condition = proof->branches.items[i].output->condition;
        mw_value result = mw_integer(true);
        is_sound = !condition || (can_evaluate(condition) && mw_expr_eval(condition, &eval, &result) == MW_OK);
        row->meets[i] = mw_is_true(&result);
    }
    mw_eval_free(&eval);
    free(slots);
    return is_sound;
}

static const char *describe(mw_arena *arena, const mw_unknowns *ports)
{
    mw_buf text = {0};
    for (size_t i = 0; i < ports->count; i++)
        mw_buf_printf(&text, "%s%s = %s", i ? ", " : "", ports->items[i]->port,
                      mw_value_describe(arena, mw_chosen_value(ports->items[i]), VALUE_LENGTH_SHOWN));
    return mw_buf_finish(&text, arena);
}

bool mw_find_row(mw_node_proof *proof, mw_formula claim, mw_formula wanted, mw_sample_row *row)
{
    mw_logic *logic = &proof->logic;
    claim = mw_certainly(logic, claim);
    mw_formulas goals = {0};
    MW_PUSH(proof->arena, &goals, MW_AND(logic, claim, wanted, proof->arrives));
    row->ports = mw_unknowns_of(logic, claim);
    MW_EACH (port, &row->ports)
        if (!mw_null_reaches(proof, *port))
            MW_PUSH(proof->arena, &goals, (*port)->is_present);
    if (!choose_values(proof, &goals, &row->ports))
        return false;
    drop_idle_ports(logic, &row->ports, claim);
    if (!row->ports.count || are_related(proof, &row->ports) || !evaluate(proof, row))
        return false;
    row->text = describe(proof->arena, &row->ports);
    return true;
}
