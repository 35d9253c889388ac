/* Conditions that no row meets, or that every row does: never-true and always-true. */
#include "engine/analysis/proof/node_proof.h"
#include "engine/value/order/compare.h"

/* The smallest part that has the fault, and those of its operands that bring it about. */
typedef struct culprit {
    const mw_test *test;
    MW_VEC(const mw_expr *) operands;
    mw_formulas holds; /* by operand */
    mw_expr extent;    /* to underline */
} culprit;

/* `junction` is AND for a test that cannot hold where `given` does, and OR for one that cannot but hold. */
static culprit find_culprit(mw_inquiry *inquiry, const mw_test *test, mw_operator junction, mw_formula given)
{
    culprit found = {.test = test, .extent = *test->expr};
    if (!test->parts || test->expr->op != junction || test->expr->is_expansion)
        return found;
    size_t count = test->expr->child_count, last = 0;
    mw_formulas goals = {0};
    for (size_t i = 0; i < count; i++)
        MW_PUSH(inquiry->arena, &goals, junction == MW_OP_AND ? test->parts[i].holds : mw_not(test->parts[i].holds));
    MW_PUSH(inquiry->arena, &goals, given);
    mw_keep_needed(&inquiry->logic, &goals, count);
    for (size_t i = 0; i < count; i++)
        if (goals.items[i] != MW_ALWAYS) {
            last = i;
            MW_PUSH(inquiry->arena, &found.operands, test->parts[i].expr);
            MW_PUSH(inquiry->arena, &found.holds, test->parts[i].holds);
        }
    if (found.operands.count == 1)
        return find_culprit(inquiry, &test->parts[last], junction, given);
    if (found.operands.count && !found.operands.items[0]->in_brackets)
        found.extent.span.start = found.operands.items[0]->span.start;
    if (found.operands.count && !test->parts[last].expr->in_brackets)
        found.extent.span.end = test->parts[last].expr->span.end;
    return found;
}

static const char *cite_operands(mw_arena *arena, const culprit *found)
{
    mw_strings texts = {0};
    MW_EACH (operand, &found->operands)
        MW_PUSH(arena, &texts, mw_cite_operand(arena, *operand));
    return mw_list_phrase(arena, &texts);
}

static const char *suggest_junction(mw_arena *arena, const culprit *found, const char *word)
{
    if (found->operands.count != 2)
        return mw_printf(arena, "Did you mean %s between some of them?", word);
    return mw_printf(arena, "Did you mean %s %s %s?", mw_cite_operand(arena, found->operands.items[0]), word,
                     mw_cite_operand(arena, found->operands.items[1]));
}

/* Whether the culprits are two comparisons of one port with constants. A lower bound comes first. */
static bool as_two_bounds(const culprit *found, mw_bound *a, mw_bound *b)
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

static const char *type_of(mw_inquiry *inquiry, const mw_expr *port)
{
    const mw_port *declared = inquiry->reader.origins[port->slot].port;
    return mw_datatype_describe(inquiry->arena, declared ? declared->datatype : (mw_datatype){.type = port->type});
}

static const char *advice_on_contradiction(mw_inquiry *inquiry, const culprit *found)
{
    mw_arena *arena = inquiry->arena;
    mw_bound a, b;
    if (!as_two_bounds(found, &a, &b))
        return suggest_junction(arena, found, "OR");
    if (a.op == MW_OP_EQUAL && b.op == MW_OP_EQUAL)
        return suggest_list(arena, "", &a, &b);
    if (!mw_bounds_below(&a) || !mw_bounds_above(&b))
        return suggest_junction(arena, found, "OR");
    if (mw_value_compare(a.constant->constant, b.constant->constant) <= 0)
        return mw_printf(arena, "No %s lies between the two. Check the bounds, and whether they should be included.",
                         type_of(inquiry, a.port));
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

/* What the first port in it can hold, or NULL. */
static const char *explain_port(mw_inquiry *inquiry, const mw_expr *expr)
{
    mw_arena *arena = inquiry->arena;
    if (expr->kind != MW_EXPR_PORT) {
        const char *found = NULL;
        for (size_t i = 0; mw_is_test(expr) && i < expr->child_count && !found; i++)
            found = explain_port(inquiry, expr->children[i]);
        return found;
    }
    MW_EACH (step, &inquiry->reader.definitions)
        if ((*step)->slot == expr->slot)
            return mw_printf(arena, "In %s, %s is %s.", (*step)->node->name, expr->name,
                             mw_cite_part(arena, (*step)->expr));
    const mw_step *step = inquiry->reader.origins[expr->slot].step;
    if (step && step->if_null)
        return mw_printf(arena, "The type of %s is %s, and its default replaces NULL.", expr->name,
                         type_of(inquiry, expr));
    return mw_printf(arena, "The type of %s is %s. Check the operator and the value against it.", expr->name,
                     type_of(inquiry, expr));
}

static void warn_of_null(mw_inquiry *inquiry, const mw_branch *branch, const mw_expr *comparison)
{
    const mw_expr *subject = comparison->children[comparison->children[0]->type == MW_NULL];
    mw_diag *diag = mw_remark(inquiry->diags, MW_WARNING, "never-true", branch->output, comparison,
                              "no row can pass: a comparison with NULL is never true");
    mw_diag_hint(inquiry->diags, diag, "Did you mean %sISNULL(%s)?", comparison->op == MW_OP_NOT_EQUAL ? "NOT " : "",
                 mw_cite_part(inquiry->arena, subject));
}

static void warn_never_true(mw_inquiry *inquiry, const mw_branch *branch)
{
    mw_arena *arena = inquiry->arena;
    culprit found = find_culprit(inquiry, &branch->test, MW_OP_AND, MW_ALWAYS);
    const mw_expr *part = found.test->expr, *with_null = found.operands.count ? NULL : find_null_comparison(part);
    if (with_null) {
        warn_of_null(inquiry, branch, with_null);
        return;
    }
    const char *reason = found.operands.count ? mw_printf(arena, "%s cannot %s be true", cite_operands(arena, &found),
                                                          found.operands.count == 2 ? "both" : "all")
                                              : mw_printf(arena, "%s is never true", mw_cite_part(arena, part));
    const char *hint = found.operands.count   ? advice_on_contradiction(inquiry, &found)
                       : mw_is_junction(part) ? NULL
                                              : explain_port(inquiry, part);
    mw_diag *diag = mw_remark(inquiry->diags, MW_WARNING, "never-true", branch->output, &found.extent,
                              "no row can pass: %s", reason);
    mw_diag_hint(inquiry->diags, diag, "%s", hint ? hint : "Change the condition, or remove what it feeds.");
}

static void warn_never_arrives(mw_inquiry *inquiry, const mw_branch *branch)
{
    mw_arena *arena = inquiry->arena;
    culprit found = find_culprit(inquiry, &branch->test, MW_OP_AND, inquiry->arrives);
    mw_formulas goals = {0};
    MW_EACH (gateway, &inquiry->gateways)
        MW_PUSH(arena, &goals, gateway->passes);
    MW_PUSH(arena, &goals, branch->test.holds);
    mw_keep_needed(&inquiry->logic, &goals, inquiry->gateways.count);
    mw_strings names = {0};
    for (size_t i = inquiry->gateways.count; i-- > 0;)
        if (goals.items[i] != MW_ALWAYS)
            MW_PUSH(arena, &names, mw_output_link(arena, inquiry->gateways.items[i].output));
    mw_diag *diag = mw_remark(inquiry->diags, MW_WARNING, "never-true", branch->output, &found.extent,
                              "no row can pass: this is never true of the rows from %s", mw_list_phrase(arena, &names));
    mw_diag_hint(inquiry->diags, diag, "Change one of the conditions, or take the rows from an earlier point.");
}

static const char *advice_on_tautology(mw_inquiry *inquiry, const culprit *found)
{
    mw_bound a, b;
    if (as_two_bounds(found, &a, &b) && a.op == MW_OP_NOT_EQUAL && b.op == MW_OP_NOT_EQUAL)
        return suggest_list(inquiry->arena, "NOT ", &a, &b);
    if (found->operands.count && mw_solve(&inquiry->logic, found->holds.items, found->holds.count) == MW_POSSIBLE)
        return suggest_junction(inquiry->arena, found, "AND");
    const char *port = mw_is_junction(found->test->expr) ? NULL : explain_port(inquiry, found->test->expr);
    return port ? port : "If that is meant, write TRUE, or NOT ISNULL(port) to leave out NULL.";
}

/* A port that the condition only asks ISNULL about may still be NULL, or every NOT ISNULL(x) would be reported. */
static void check_always_true(mw_inquiry *inquiry, const mw_branch *branch)
{
    mw_arena *arena = inquiry->arena;
    mw_logic *logic = &inquiry->logic;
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
    culprit found = find_culprit(inquiry, &branch->test, MW_OP_OR, has_values);
    mw_diag *diag = mw_remark(inquiry->diags, MW_WARNING, "always-true", branch->output, &found.extent,
                              "this is true of every row%s", unless);
    mw_diag_hint(inquiry->diags, diag, "%s", advice_on_tautology(inquiry, &found));
}

void mw_check_extremes(mw_inquiry *inquiry, mw_branch *branch)
{
    size_t warnings = inquiry->diags->warnings;
    if (MW_SOLVE(&inquiry->logic, branch->test.holds) == MW_IMPOSSIBLE)
        warn_never_true(inquiry, branch);
    else if (MW_SOLVE(&inquiry->logic, branch->test.holds, inquiry->arrives) == MW_IMPOSSIBLE)
        warn_never_arrives(inquiry, branch);
    else
        check_always_true(inquiry, branch);
    branch->is_suspect = inquiry->diags->warnings > warnings;
}
