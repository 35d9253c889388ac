/* Conditions that no row meets, or that every row does: never-true and always-true. */
#include "engine/analysis/display.h"
#include "engine/analysis/proof/node_proof.h"
#include "engine/value/order/compare.h"

/* The smallest part that has the fault, and those of its operands that bring it about. */
typedef struct cause {
    const mw_test *test;
    MW_VEC(const mw_expr *) operands;
    mw_formulas holds; /* by operand */
    mw_expr extent;    /* to underline */
} cause;

/* `junction` is AND for a test that never holds where `given` does, and OR for one that always holds there. */
static cause find_cause(mw_node_proof *proof, const mw_test *test, mw_operator junction, mw_formula given)
{
    cause found = {.test = test, .extent = *test->expr};
    if (!test->parts || test->expr->op != junction || test->expr->is_expansion)
        return found;
    size_t count = test->expr->child_count, last = 0;
    mw_formulas goals = {0};
    for (size_t i = 0; i < count; i++)
        MW_PUSH(proof->arena, &goals, junction == MW_OP_AND ? test->parts[i].holds : mw_not(test->parts[i].holds));
    MW_PUSH(proof->arena, &goals, given);
    mw_keep_needed(&proof->logic, &goals, count);
    for (size_t i = 0; i < count; i++)
        if (goals.items[i] != MW_ALWAYS) {
            last = i;
            MW_PUSH(proof->arena, &found.operands, test->parts[i].expr);
            MW_PUSH(proof->arena, &found.holds, test->parts[i].holds);
        }
    if (found.operands.count == 1)
        return find_cause(proof, &test->parts[last], junction, given);
    if (found.operands.count && !found.operands.items[0]->in_brackets)
        found.extent.span.start = found.operands.items[0]->span.start;
    if (found.operands.count && !test->parts[last].expr->in_brackets)
        found.extent.span.end = test->parts[last].expr->span.end;
    return found;
}

static const char *cite_operands(mw_arena *arena, const cause *found)
{
    mw_strings texts = {0};
    MW_EACH (operand, &found->operands)
        MW_PUSH(arena, &texts, mw_cite_operand(arena, *operand));
    return mw_list_phrase(arena, &texts);
}

static const char *suggest_junction(mw_arena *arena, const cause *found, const char *word)
{
    if (found->operands.count != 2)
        return mw_printf(arena, "Did you mean %s between some of them?", word);
    return mw_printf(arena, "Did you mean %s %s %s?", mw_cite_operand(arena, found->operands.items[0]), word,
                     mw_cite_operand(arena, found->operands.items[1]));
}

/* Whether the cause is two comparisons of one port with constants. A lower bound comes first. */
static bool as_two_bounds(const cause *found, mw_bound *a, mw_bound *b)
{
    if (found->operands.count != 2 || !mw_as_bound(found->operands.items[0], a) ||
        !mw_as_bound(found->operands.items[1], b) || a->port->slot != b->port->slot ||
        mw_is_null(a->constant->constant) || mw_is_null(b->constant->constant))
        return false;
    if (mw_bounds_below(b)) {
        mw_bound lower = *b;
        *b = *a;
        *a = lower;
    }
    return true;
}

static const char *suggest_list(mw_arena *arena, const char *negation, const mw_bound *a, const mw_bound *b)
{
    return mw_printf(arena, "Did you mean %sIN(%s, %s, %s)?", negation, mw_cite_part(arena, a->port),
                     mw_cite_part(arena, a->constant), mw_cite_part(arena, b->constant));
}

static const char *advice_on_contradiction(mw_node_proof *proof, const cause *found)
{
    mw_arena *arena = proof->arena;
    mw_bound a, b;
    if (!as_two_bounds(found, &a, &b))
        return suggest_junction(arena, found, "OR");
    if (a.op == MW_OP_EQUAL && b.op == MW_OP_EQUAL)
        return suggest_list(arena, "", &a, &b);
    if (!mw_bounds_below(&a) || !mw_bounds_above(&b))
        return suggest_junction(arena, found, "OR");
    if (mw_value_compare(a.constant->constant, b.constant->constant) <= 0)
        return mw_printf(arena, "No %s lies between the two. Check the bounds, and whether they should be included.",
                         mw_type_of_port(proof, a.port));
    mw_bound lower = {.port = a.port, .constant = b.constant}, upper = {.port = a.port, .constant = a.constant};
    return mw_printf(arena, "Did you mean %s AND %s, or %s OR %s?", mw_cite_bound(arena, &lower, a.op),
                     mw_cite_bound(arena, &upper, b.op), mw_cite_part(arena, a.whole), mw_cite_part(arena, b.whole));
}

/* The first comparison with NULL in it, or NULL. */
static const mw_expr *find_null_comparison(const mw_expr *expr)
{
    const mw_expr *found = NULL;
    for (size_t i = 0; mw_is_test(expr) && i < expr->child_count && !found; i++) {
        const mw_value *value = mw_fixed_value(expr->children[i]);
        bool compares = mw_is_comparison(expr) || mw_is_call_of(expr, "IN");
        found = compares && value && mw_is_null(value) ? expr : find_null_comparison(expr->children[i]);
    }
    return found;
}

/* ", as UPPER never gives lower-case letters", or nothing. */
static const char *limit_clause(mw_node_proof *proof, mw_formula impossible)
{
    const char *limit = mw_find_limit(proof, impossible);
    return limit ? mw_printf(proof->arena, ", as %s", limit) : "";
}

static void warn_of_null(mw_node_proof *proof, const mw_proof_branch *branch, const mw_expr *comparison)
{
    const mw_expr *subject = comparison->children[comparison->children[0]->type == MW_NULL];
    mw_diag *diag = mw_remark(proof->diags, MW_WARNING, "never-true", branch->output, comparison,
                              "no row can pass: a comparison with NULL is never true");
    mw_diag_hint(proof->diags, diag, "Did you mean %sISNULL(%s)?", comparison->op == MW_OP_NOT_EQUAL ? "NOT " : "",
                 mw_cite_part(proof->arena, subject));
}

static void warn_never_true(mw_node_proof *proof, const mw_proof_branch *branch)
{
    mw_arena *arena = proof->arena;
    cause found = find_cause(proof, &branch->test, MW_OP_AND, MW_ALWAYS);
    const mw_expr *part = found.test->expr, *with_null = found.operands.count ? NULL : find_null_comparison(part);
    if (with_null) {
        warn_of_null(proof, branch, with_null);
        return;
    }
    const char *reason = found.operands.count ? mw_printf(arena, "%s cannot %s be true", cite_operands(arena, &found),
                                                          found.operands.count == 2 ? "both" : "all")
                                              : mw_printf(arena, "%s is never true", mw_cite_part(arena, part));
    const char *hint =
        found.operands.count ? advice_on_contradiction(proof, &found) : mw_advise_on_test(proof, found.test);
    const char *limit = limit_clause(
        proof, found.operands.count ? mw_all(&proof->logic, found.holds.items, found.holds.count) : found.test->holds);
    mw_diag *diag = mw_remark(proof->diags, MW_WARNING, "never-true", branch->output, &found.extent,
                              "no row can pass: %s%s", reason, limit);
    mw_diag_hint(proof->diags, diag, "%s", hint ? hint : "Change the condition, or remove what it feeds.");
}

static void warn_never_arrives(mw_node_proof *proof, const mw_proof_branch *branch)
{
    mw_arena *arena = proof->arena;
    cause found = find_cause(proof, &branch->test, MW_OP_AND, proof->arrives);
    mw_formulas goals = {0};
    MW_EACH (filter, &proof->upstream_filters)
        MW_PUSH(arena, &goals, filter->passes);
    MW_PUSH(arena, &goals, branch->test.holds);
    mw_keep_needed(&proof->logic, &goals, proof->upstream_filters.count);
    mw_strings names = {0};
    for (size_t i = proof->upstream_filters.count; i-- > 0;)
        if (goals.items[i] != MW_ALWAYS)
            MW_PUSH(arena, &names, mw_output_link(arena, proof->upstream_filters.items[i].output));
    mw_diag *diag = mw_remark(proof->diags, MW_WARNING, "never-true", branch->output, &found.extent,
                              "no row can pass: this is never true of the rows from %s", mw_list_phrase(arena, &names));
    mw_diag_hint(proof->diags, diag, "Change one of the conditions, or take the rows from an earlier point.");
}

static const char *advice_on_tautology(mw_node_proof *proof, const cause *found)
{
    mw_bound a, b;
    if (as_two_bounds(found, &a, &b) && a.op == MW_OP_NOT_EQUAL && b.op == MW_OP_NOT_EQUAL)
        return suggest_list(proof->arena, "NOT ", &a, &b);
    if (found->operands.count && mw_solve(&proof->logic, found->holds.items, found->holds.count) == MW_POSSIBLE)
        return suggest_junction(proof->arena, found, "AND");
    const char *port = mw_advise_on_test(proof, found->test);
    return port ? port : "If that is meant, write TRUE, or NOT ISNULL(port) to leave out NULL.";
}

/* A port that the condition only asks ISNULL about may still be NULL, or every NOT ISNULL(x) would be reported. */
static void check_always_true(mw_node_proof *proof, const mw_proof_branch *branch)
{
    mw_arena *arena = proof->arena;
    mw_logic *logic = &proof->logic;
    mw_formulas goals = {0};
    MW_EACH (each, &branch->compared)
        MW_PUSH(arena, &goals, each->expr->varies_by_run ? MW_ALWAYS : each->is_present);
    mw_formula has_values = mw_all(logic, goals.items, goals.count);
    if (MW_SOLVE(logic, has_values, mw_not(branch->test.holds)) != MW_IMPOSSIBLE ||
        MW_SOLVE(logic, has_values) != MW_POSSIBLE)
        return;
    MW_PUSH(arena, &goals, mw_not(branch->test.holds));
    mw_keep_needed(logic, &goals, branch->compared.count);
    mw_strings names = {0};
    for (size_t i = 0; i < branch->compared.count; i++)
        if (goals.items[i] != MW_ALWAYS)
            MW_PUSH(arena, &names, mw_cite_part(arena, branch->compared.items[i].expr));
    const char *unless = names.count ? mw_printf(arena, " in which %s %s not NULL", mw_list_phrase(arena, &names),
                                                 names.count == 1 ? "is" : "are")
                                     : "";
    cause found = find_cause(proof, &branch->test, MW_OP_OR, has_values);
    mw_diag *diag = mw_remark(proof->diags, MW_WARNING, "always-true", branch->output, &found.extent,
                              "this is true of every row%s%s", unless,
                              limit_clause(proof, MW_AND(logic, has_values, mw_not(found.test->holds))));
    mw_diag_hint(proof->diags, diag, "%s", advice_on_tautology(proof, &found));
}

void mw_check_never_or_always(mw_node_proof *proof, mw_proof_branch *branch)
{
    size_t warnings = proof->diags->warnings;
    if (MW_SOLVE(&proof->logic, branch->test.holds) == MW_IMPOSSIBLE)
        warn_never_true(proof, branch);
    else if (MW_SOLVE(&proof->logic, branch->test.holds, proof->arrives) == MW_IMPOSSIBLE)
        warn_never_arrives(proof, branch);
    else
        check_always_true(proof, branch);
    branch->is_suspect = proof->diags->warnings > warnings;
}
