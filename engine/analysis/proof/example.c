/* Example rows: choosing natural values, for this node's conditions and the earlier ones, and leaving out the rest. */
#include "engine/analysis/proof/example_values.h"

#include "engine/analysis/display.h"
#include "engine/value/fields/field.h"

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

typedef struct attempt {
    mw_node_proof *proof;
    mw_formulas goals;
    mw_formula needed; /* what the values that are shown must bring about */
} attempt;

static mw_port_values chosen_values(mw_arena *arena, const mw_unknowns *ports)
{
    mw_port_values values = {0};
    MW_EACH (port, ports)
        MW_PUSH(arena, &values, {(*port)->port, (*port)->slot, *mw_chosen_value(*port)});
    return values;
}

/* Makes the row meet this too, if values for ports can see to that. */
static bool also_need(attempt *search, mw_formula formula)
{
    mw_node_proof *proof = search->proof;
    mw_formula certain = mw_certainly(&proof->logic, formula), needed = MW_AND(&proof->logic, search->needed, certain);
    if (certain == MW_ALWAYS || certain == MW_NEVER)
        return certain == MW_ALWAYS;
    mw_unknowns ports = mw_unknowns_of(&proof->logic, needed);
    mw_port_values named = chosen_values(proof->arena, &ports);
    MW_PUSH(proof->arena, &search->goals, certain);
    if (mw_are_related(proof, &named) ||
        mw_solve(&proof->logic, search->goals.items, search->goals.count) != MW_POSSIBLE) {
        search->goals.count--;
        return false;
    }
    search->needed = needed;
    return true;
}

static void need_what_can_be(attempt *search, const mw_test *test, bool is_met)
{
    if (search->proof->logic.budget <= 0 || also_need(search, test->holds ^ !is_met) || !test->parts ||
        (test->expr->op == MW_OP_AND) != is_met)
        return;
    for (size_t i = 0; i < test->expr->child_count; i++)
        need_what_can_be(search, &test->parts[i], is_met);
}

/* Returns, by upstream filter, whether the values will see to all of it. */
static bool *need_upstream(attempt *search)
{
    mw_node_proof *proof = search->proof;
    bool *is_sure = MW_NEW_ARRAY(proof->arena, bool, proof->upstream_filters.count);
    for (size_t i = 0; i < proof->upstream_filters.count; i++) {
        const mw_upstream_filter *filter = &proof->upstream_filters.items[i];
        is_sure[i] = also_need(search, filter->passes);
        for (size_t j = 0; !is_sure[i] && j < filter->terms.count; j++)
            need_what_can_be(search, &filter->terms.items[j].test, filter->terms.items[j].is_met);
    }
    return is_sure;
}

/* Lists the filters for which no values were found. False when those that the row has cannot pass one. */
static bool pass_upstream(mw_node_proof *proof, const bool *is_sure, mw_port_values *values, mw_strings *unmet)
{
    for (size_t i = proof->upstream_filters.count; i-- > 0;) {
        const mw_upstream_filter *filter = &proof->upstream_filters.items[i];
        mw_filter_verdict verdict =
            is_sure[i] ? mw_judge_filter(proof, values, filter) : mw_guess_passing_values(proof, values, filter);
        if (verdict == MW_FAILS)
            return false;
        if (verdict == MW_CANNOT_TELL)
            MW_PUSH(proof->arena, unmet, mw_output_link(proof->arena, filter->output));
    }
    return true;
}

static const char *describe(mw_arena *arena, const mw_port_values *values, const mw_strings *unmet)
{
    mw_buf text = {0};
    MW_EACH (each, values)
        mw_buf_printf(&text, "%s%s = %s", each == values->items ? "" : ", ", each->port,
                      mw_value_describe(arena, &each->value, VALUE_LENGTH_SHOWN));
    if (unmet->count)
        mw_buf_printf(&text, " that passes %s", mw_list_phrase(arena, unmet));
    return mw_buf_finish(&text, arena);
}

typedef enum outcome { NO_ROW, UNFIT_ROW, PARTIAL_ROW, WHOLE_ROW } outcome;

static outcome try_row(mw_node_proof *proof, mw_formula claim, mw_formula wanted, mw_sample_row *row)
{
    mw_logic *logic = &proof->logic;
    attempt search = {.proof = proof, .needed = claim};
    MW_PUSH(proof->arena, &search.goals, MW_AND(logic, claim, wanted, proof->arrives));
    row->ports = mw_unknowns_of(logic, claim);
    MW_EACH (port, &row->ports)
        if (!mw_null_reaches(proof, (*port)->slot))
            MW_PUSH(proof->arena, &search.goals, (*port)->is_present);
    if (mw_solve(logic, search.goals.items, search.goals.count) != MW_POSSIBLE)
        return NO_ROW;
    const bool *is_sure = need_upstream(&search);
    mw_unknowns shown = mw_unknowns_of(logic, search.needed);
    if (!choose_values(proof, &search.goals, &shown))
        return NO_ROW;
    drop_idle_ports(logic, &shown, search.needed);
    row->ports = (mw_unknowns){0};
    MW_EACH (port, &shown)
        MW_PUSH(proof->arena, &row->ports, *port);
    drop_idle_ports(logic, &row->ports, claim);
    mw_port_values values = chosen_values(proof->arena, &shown);
    mw_strings unmet = {0};
    if (!row->ports.count || mw_are_related(proof, &values) || !pass_upstream(proof, is_sure, &values, &unmet) ||
        !(row->meets = mw_judge_branches(proof, &values)))
        return UNFIT_ROW;
    row->text = describe(proof->arena, &values, &unmet);
    return unmet.count ? PARTIAL_ROW : WHOLE_ROW;
}

static outcome try_with_sources(mw_node_proof *proof, mw_formula claim, mw_formula wanted, mw_sample_row *row)
{
    mw_logic *logic = &proof->logic;
    logic->names_sources = true;
    outcome found = try_row(proof, mw_certainly(logic, claim), MW_AND(logic, wanted, mw_certainly(logic, wanted)), row);
    logic->names_sources = false;
    return found;
}

/* The ports that the conditions name come first. If some are computed from others, it falls back on those others. */
bool mw_find_row(mw_node_proof *proof, mw_formula claim, mw_formula wanted, mw_sample_row *row)
{
    mw_formula certain = mw_certainly(&proof->logic, claim);
    outcome first = try_row(proof, certain, wanted, row);
    if (first == NO_ROW || first == WHOLE_ROW)
        return first == WHOLE_ROW;
    outcome second = try_with_sources(proof, claim, wanted, row);
    if (second > first && second >= PARTIAL_ROW)
        return true;
    return first == PARTIAL_ROW && try_row(proof, certain, wanted, row) == PARTIAL_ROW;
}
