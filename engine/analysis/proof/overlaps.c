/* Groups that want the same rows: shadowed and overlap. */
#include "engine/analysis/display.h"
#include "engine/analysis/proof/node_proof.h"

#include "engine/model/plan/kind.h"
#include "engine/value/order/compare.h"

enum { MAX_OVERLAP_NOTES = 5 };

static void warn_shadowed(mw_node_proof *proof, mw_proof_branch *branch, const mw_strings *names,
                          const mw_proof_branch *last)
{
    const mw_output *output = branch->output;
    const char *takers = mw_list_phrase(proof->arena, names);
    mw_diag *diag = mw_remark(proof->diags, MW_WARNING, "shadowed", output, output->condition,
                              "no row is left for this group: %s take%s %s first", takers, names->count == 1 ? "s" : "",
                              branch->takes_all || last->takes_all ? "every row" : "all its rows");
    if (output->is_default)
        mw_diag_hint(proof->diags, diag, "It is offered only the rows that no regular group takes. %s %s%s.",
                     last->takes_all ? "Give" : "Narrow", takers, last->takes_all ? " a condition" : "");
    else if (branch->takes_all)
        mw_diag_hint(proof->diags, diag, "Remove this group, or narrow %s.", takers);
    else
        mw_diag_hint(proof->diags, diag, "Move this group above %s, or narrow %s.", names->items[0],
                     names->count == 1 ? "that one" : "those");
    branch->is_suspect = true;
}

void mw_check_shadow(mw_node_proof *proof, mw_proof_branch *branch)
{
    mw_arena *arena = proof->arena;
    MW_VEC(const mw_proof_branch *) takers = {0};
    mw_formulas goals = {0};
    if (proof->logic.budget <= 0 || (!proof->node->stops_at_first && !branch->output->is_default))
        return;
    MW_EACH (other, &proof->branches)
        if (!other->is_suspect && mw_has_priority(other, branch)) {
            MW_PUSH(arena, &takers, other);
            MW_PUSH(arena, &goals, mw_not(other->test.holds));
        }
    proof->logic.budget -= (int64_t)takers.count;
    MW_PUSH(arena, &goals, branch->test.holds);
    MW_PUSH(arena, &goals, proof->arrives);
    if (!takers.count || mw_solve(&proof->logic, goals.items, goals.count) != MW_IMPOSSIBLE)
        return;
    mw_keep_needed(&proof->logic, &goals, takers.count);
    mw_strings names = {0};
    const mw_proof_branch *last = NULL;
    for (size_t i = 0; i < takers.count; i++)
        if (goals.items[i] != MW_ALWAYS)
            MW_PUSH(arena, &names, (last = takers.items[i])->output->name);
    if (last)
        warn_shadowed(proof, branch, &names, last);
}

/* A group that takes every row overlaps on purpose. */
static bool may_overlap(const mw_proof_branch *branch)
{
    return !branch->is_suspect && !branch->takes_all;
}

/* The first group that shares a row with this one, or NULL. Later ones count only for the edited group. */
static const mw_proof_branch *find_overlapping(mw_node_proof *proof, const mw_proof_branch *branch, mw_formula offered)
{
    mw_logic *logic = &proof->logic;
    mw_formula holds = mw_certainly(logic, branch->test.holds);
    const mw_proof_branch *end = proof->edited ? proof->branches.items + proof->branches.count : branch;
    for (const mw_proof_branch *other = proof->branches.items; other < end && logic->budget > 0; other++)
        if (other != branch && may_overlap(other) && other->output->is_default == branch->output->is_default &&
            MW_SOLVE(logic, holds, mw_certainly(logic, other->test.holds), offered, proof->arrives) == MW_POSSIBLE)
            return other;
    return NULL;
}

/* An inclusive bound of the group on which the row lies. */
static bool find_shared_edge(mw_arena *arena, const mw_proof_branch *branch, const mw_sample_row *row, mw_bound *edge)
{
    MW_EACH (port, &row->ports) {
        mw_bounds bounds = mw_bounds_on(arena, branch->output->condition, (*port)->slot);
        MW_EACH (bound, &bounds)
            if ((bound->op == MW_OP_LESS_EQUAL || bound->op == MW_OP_GREATER_EQUAL) &&
                mw_value_same(bound->constant->constant, mw_chosen_value(*port))) {
                *edge = *bound;
                return true;
            }
    }
    return false;
}

/* Making a bound strict is the remedy only if the groups then share nothing. */
static bool only_touch(mw_node_proof *proof, mw_formula shared, const mw_sample_row *row, const mw_bound *edge)
{
    mw_logic *logic = &proof->logic;
    MW_EACH (port, &row->ports)
        if ((*port)->slot == edge->port->slot)
            return MW_SOLVE(logic, shared, mw_not(mw_among(logic, *port, (*port)->chosen, (*port)->chosen + 1))) ==
                   MW_IMPOSSIBLE;
    return false;
}

static mw_diag *note_overlap(mw_node_proof *proof, const mw_proof_branch *other, const mw_proof_branch *branch,
                             mw_formula offered)
{
    mw_arena *arena = proof->arena;
    mw_formula shared = MW_AND(&proof->logic, other->test.holds, branch->test.holds, offered);
    mw_sample_row row;
    if (!mw_find_row(proof, shared, MW_ALWAYS, &row))
        return NULL;
    MW_EACH (each, &proof->branches) {
        bool meets = row.meets[each - proof->branches.items];
        if (each == other || each == branch ? !meets : meets && mw_has_priority(each, branch))
            return NULL;
    }
    mw_bound edge;
    const mw_proof_branch *owner = branch;
    bool has_edge = (find_shared_edge(arena, owner, &row, &edge) && only_touch(proof, shared, &row, &edge)) ||
                    (find_shared_edge(arena, owner = other, &row, &edge) && only_touch(proof, shared, &row, &edge));
    mw_diag *diag =
        mw_remark(proof->diags, MW_NOTE, "overlap", branch->output,
                  has_edge && owner == branch ? edge.whole : branch->output->condition,
                  "a row with %s goes to both %s and %s", row.text, other->output->name, branch->output->name);
    const char *remedy =
        has_edge ? mw_printf(arena, "write %s in %s",
                             mw_cite_bound(arena, &edge, mw_bounds_below(&edge) ? MW_OP_GREATER : MW_OP_LESS),
                             owner->output->name)
                 : "narrow one of the conditions";
    mw_diag_hint(proof->diags, diag, "If it should go to only one, %s%s.", remedy,
                 !has_edge && proof->node->kind->has_default_group ? ", or set match to first" : "");
    return diag;
}

void mw_note_overlaps(mw_node_proof *proof)
{
    if (proof->node->stops_at_first)
        return;
    mw_formulas regular = {0};
    MW_EACH (branch, &proof->branches)
        if (!branch->output->is_default)
            MW_PUSH(proof->arena, &regular, branch->test.holds);
    mw_formula is_left = mw_certainly(&proof->logic, mw_not(mw_any(&proof->logic, regular.items, regular.count)));
    mw_diag *last = NULL;
    size_t noted = 0, more = 0;
    MW_EACH (branch, &proof->branches) {
        if (proof->edited && branch != proof->edited)
            continue;
        mw_formula offered = branch->output->is_default ? is_left : MW_ALWAYS;
        const mw_proof_branch *other = may_overlap(branch) ? find_overlapping(proof, branch, offered) : NULL;
        mw_diag *diag = other && noted < MAX_OVERLAP_NOTES ? note_overlap(proof, other, branch, offered) : NULL;
        more += other && !diag && noted == MAX_OVERLAP_NOTES;
        noted += diag != NULL;
        last = diag ? diag : last;
    }
    if (more && last)
        mw_diag_hint(proof->diags, last, "%s Overlaps of %zu later group%s are not listed.", last->hint, more,
                     more == 1 ? "" : "s");
}
