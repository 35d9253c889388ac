/* Rows that no group takes although the groups seem meant to: falls-through. A default group is there to take rows, so
 * a value that no group names, or one beyond the last range, is no gap. */
#include "engine/analysis/proof/node_proof.h"
#include "engine/value/order/compare.h"

/* A port, or a function of one, that groups compare with constants. */
typedef struct axis {
    mw_unknown *value, *port;
    mw_formulas conditions; /* those that mention it */
    mw_formula *taken_at;   /* by value: one of them holds when the port is there; NULL until it is needed */
} axis;

typedef struct coverage {
    mw_node_proof *proof;
    const mw_output *rest;       /* the first default output, or NULL */
    const mw_proof_branch *last; /* of the regular groups */
    mw_formula unmatched;
    MW_VEC(axis) axes;
} coverage;

static void find_axes(coverage *cover, const mw_formulas *conditions)
{
    mw_logic *logic = &cover->proof->logic;
    mw_formulas *mentions = MW_NEW_ARRAY(logic->arena, mw_formulas, logic->unknowns.count);
    MW_EACH (condition, conditions) {
        mw_unknowns mentioned = mw_unknowns_of(logic, *condition);
        MW_EACH (unknown, &mentioned)
            MW_PUSH(logic->arena, &mentions[(*unknown)->number], *condition);
    }
    MW_EACH (each, &logic->unknowns) {
        mw_unknown *value = *each, *port = value;
        while (!port->port && port->source)
            port = port->source->from;
        /* One test of a function, such as IS_NUMBER(s), is seldom meant to divide all the rows. */
        if (port->port && value->is_compared && mentions[value->number].count > (port != value))
            MW_PUSH(logic->arena, &cover->axes, {.value = value, .port = port, .conditions = mentions[value->number]});
    }
}

static const mw_formula *taken_at(mw_logic *logic, axis *along)
{
    if (along->taken_at)
        return along->taken_at;
    size_t count = mw_value_count(along->value);
    mw_formula taken = mw_any(logic, along->conditions.items, along->conditions.count);
    along->taken_at = MW_NEW_ARRAY(logic->arena, mw_formula, count);
    for (size_t i = 0; i < count; i++)
        along->taken_at[i] =
            mw_has_point(along->value->allowed, i) ? mw_with_point(logic, taken, along->value, i) : MW_NEVER;
    return along->taken_at;
}

/* The row would be taken with a lower value of the port, and with a higher one. */
static mw_formula lies_between(mw_logic *logic, axis *along)
{
    size_t count = mw_value_count(along->value);
    const mw_formula *taken = taken_at(logic, along);
    mw_formula *ways = MW_NEW_ARRAY(logic->arena, mw_formula, count), below = MW_NEVER, above = MW_NEVER;
    for (size_t i = 0; i < count; i++) {
        ways[i] = MW_AND(logic, below, mw_not(taken[i]));
        below = MW_OR(logic, below, taken[i]);
    }
    for (size_t i = count; i-- > 0 && logic->budget > 0;) {
        ways[i] = MW_AND(logic, mw_among(logic, along->value, i, i + 1), ways[i], above);
        above = MW_OR(logic, above, taken[i]);
    }
    return mw_any(logic, ways, count);
}

/* The port is NULL, and the row would be taken with a value that no condition names. Beside a mere list of values,
 * NULL is only one more that is not listed. */
static mw_formula lacks_value(mw_logic *logic, axis *along)
{
    const mw_formula *taken = taken_at(logic, along);
    mw_formulas ways = {0};
    for (size_t i = 0; i < mw_value_count(along->value); i++)
        if (along->value->points.items[i].is_other)
            MW_PUSH(logic->arena, &ways, taken[i]);
    mw_formula with_value = mw_any(logic, ways.items, ways.count);
    if (along->port != along->value)
        with_value = mw_with_point(logic, with_value, along->port, 0);
    return MW_AND(logic, mw_not(along->port->is_present), with_value);
}

/* From the lowest value that one of the groups takes to the highest; or for a list of values, those listed. */
static mw_formula covered_values(mw_logic *logic, axis *along)
{
    if (!along->value->is_ranged)
        return mw_has_rank_up_to(logic, along->value, MW_NAMED);
    const mw_formula *taken = taken_at(logic, along);
    size_t first = 0, end = mw_value_count(along->value);
    while (first < end && taken[first] == MW_NEVER)
        first++;
    while (first < end && taken[end - 1] == MW_NEVER)
        end--;
    return mw_among(logic, along->value, first, end);
}

/* Several ports that the groups share each have a value in their territory. */
static mw_formula combines_values(coverage *cover)
{
    mw_logic *logic = &cover->proof->logic;
    mw_formulas inside = {0};
    MW_EACH (along, &cover->axes)
        if (along->conditions.count > 1 && along->value == along->port)
            MW_PUSH(logic->arena, &inside, covered_values(logic, along));
    return inside.count > 1 ? mw_all(logic, inside.items, inside.count) : MW_NEVER;
}

static mw_formula has_values(const coverage *cover)
{
    mw_logic *logic = &cover->proof->logic;
    mw_formulas present = {0};
    MW_EACH (along, &cover->axes)
        MW_PUSH(logic->arena, &present, along->port->is_present);
    return mw_all(logic, present.items, present.count);
}

/* A bound, and the group that has it. */
typedef struct group_bound {
    const mw_proof_branch *branch;
    mw_bound bound;
} group_bound;

/* The nearest bound that ends a group's range below the port's value (side -1), or starts one above it (side 1). */
static group_bound find_nearest_bound(const coverage *cover, const mw_unknown *port, int side)
{
    group_bound nearest = {0};
    const mw_value *value = mw_chosen_value(port);
    MW_EACH (branch, &cover->proof->branches) {
        if (branch->output->is_default)
            continue;
        mw_bounds bounds = mw_bounds_on(cover->proof->arena, branch->output->condition, port->slot);
        MW_EACH (bound, &bounds) {
            const mw_value *at = bound->constant->constant;
            if (mw_is_null(value))
                return (group_bound){branch, *bound};
            int order = mw_value_compare(at, value) * side;
            bool excludes = order > 0 || (order == 0 && (bound->op == MW_OP_LESS || bound->op == MW_OP_GREATER));
            if ((side > 0 ? mw_bounds_below(bound) : mw_bounds_above(bound)) && excludes &&
                (!nearest.branch || mw_value_compare(at, nearest.bound.constant->constant) * side < 0))
                nearest = (group_bound){branch, *bound};
        }
    }
    return nearest;
}

static const mw_unknown *first_null(const mw_sample_row *row)
{
    MW_EACH (port, &row->ports)
        if (mw_is_null(mw_chosen_value(*port)) && (*port)->cuts.count)
            return *port;
    return NULL;
}

/* `port` is the one whose value falls in the gap, or NULL. Sets `cause` if one bound is the likely cause. */
static const char *advise(const coverage *cover, const mw_unknown *port, group_bound *cause)
{
    mw_arena *arena = cover->proof->arena;
    group_bound below = port ? find_nearest_bound(cover, port, -1) : (group_bound){0};
    if (port && mw_is_null(mw_chosen_value(port))) {
        *cause = below;
        return mw_printf(arena, "A comparison with NULL is never true. If a group should take it, add OR ISNULL(%s).",
                         port->port);
    }
    group_bound above = port ? find_nearest_bound(cover, port, 1) : (group_bound){0};
    if (!below.branch || !above.branch || below.branch == above.branch)
        return "If a group should take such rows, widen its condition.";
    *cause = above;
    mw_operator closing = below.bound.op == MW_OP_LESS ? MW_OP_GREATER_EQUAL : MW_OP_GREATER;
    return mw_printf(arena, "To leave no gap after %s, write %s in %s.", below.branch->output->name,
                     mw_cite_bound(arena, &below.bound, closing), above.branch->output->name);
}

static bool note_row(const coverage *cover, mw_formula wanted, const mw_unknown *port)
{
    mw_node_proof *proof = cover->proof;
    mw_sample_row row;
    if (wanted == MW_NEVER || !mw_find_row(proof, cover->unmatched, wanted, &row))
        return false;
    const char *fate = "is dropped";
    for (size_t i = proof->branches.count; i-- > 0;) {
        const mw_output *output = proof->branches.items[i].output;
        if (row.meets[i] && !output->is_default)
            return false;
        if (row.meets[i])
            fate = mw_printf(proof->arena, "falls through to %s", output->name);
    }
    group_bound cause = {0};
    const char *hint = advise(cover, port ? port : first_null(&row), &cause);
    const mw_output *near = (cause.branch ? cause.branch : cover->last)->output;
    const mw_output *site = proof->edited ? proof->edited->output : cover->rest ? cover->rest : near;
    mw_diag *diag =
        mw_remark(proof->diags, MW_NOTE, "falls-through", site, cause.branch ? cause.bound.whole : near->condition,
                  "a row with %s matches no group and %s", row.text, fate);
    diag->place.line = mw_place_of_output(proof->arena, near).line;
    mw_diag_hint(proof->diags, diag, "%s", hint);
    return true;
}

static bool note_row_between(const coverage *cover, axis *along)
{
    mw_logic *logic = &cover->proof->logic;
    mw_formula between = lies_between(logic, along);
    if (along->value == along->port)
        return note_row(cover, between, along->port);
    return note_row(cover, mw_certainly(logic, between), NULL);
}

void mw_note_gap(mw_node_proof *proof)
{
    mw_logic *logic = &proof->logic;
    coverage cover = {.proof = proof};
    mw_formulas conditions = {0};
    MW_EACH (branch, &proof->branches) {
        if (branch->is_suspect || (branch->takes_all && !branch->output->is_default))
            return;
        if (!branch->output->is_default)
            MW_PUSH(proof->arena, &conditions, (cover.last = branch)->test.holds);
        else if (!cover.rest)
            cover.rest = branch->output;
    }
    /* One group and the rest are an if and its else: worth a note, but not while the first group is being typed. */
    if (conditions.count < (cover.rest && !proof->edited ? 1U : 2U))
        return;
    cover.unmatched = mw_not(mw_any(logic, conditions.items, conditions.count));
    find_axes(&cover, &conditions);
    MW_EACH (along, &cover.axes)
        if (along->value->is_ranged && along->conditions.count > 1 && note_row_between(&cover, along))
            return;
    mw_formula is_whole = has_values(&cover);
    if (note_row(&cover, MW_AND(logic, is_whole, combines_values(&cover)), NULL))
        return;
    MW_EACH (along, &cover.axes)
        if (note_row(&cover, lacks_value(logic, along), along->port))
            return;
    if (cover.axes.count && MW_SOLVE(logic, cover.unmatched, is_whole, proof->arrives) == MW_IMPOSSIBLE)
        note_row(&cover, MW_ALWAYS, NULL);
}
