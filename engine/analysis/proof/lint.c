/* Conditions that are legal but do not say what they seem to: constant-operand and precedence. */
#include "engine/analysis/proof/node_proof.h"

enum { MAX_WARNINGS = 5, MAX_VALUES_SHOWN = 8 };

typedef struct linter {
    mw_node_proof *proof;
    mw_proof_branch *branch;
    size_t count;
    bool can_pass;
} linter;

static mw_diag *warn(linter *found, const char *code, const mw_expr *part, const char *message)
{
    found->count++;
    found->branch->is_suspect = true;
    return mw_remark(found->proof->diags, MW_WARNING, code, found->branch->output, part, "%s", message);
}

static bool is_true_or_false(const mw_expr *expr)
{
    mw_str text = mw_expr_source(expr);
    return mw_name_equal_str(text, mw_str_of("TRUE")) || mw_name_equal_str(text, mw_str_of("FALSE"));
}

/* TRUE, FALSE and tests such as 1 = 1 are switches that people put there on purpose. */
static bool is_stray_constant(const mw_expr *operand)
{
    return mw_fixed_value(operand) && !mw_is_test(operand) && operand->kind != MW_EXPR_CALL &&
           !is_true_or_false(operand);
}

/* The comparison that the operand at `index` was probably meant to repeat, or NULL. */
static const mw_expr *comparison_before(const mw_expr *junction, size_t index)
{
    while (index && is_stray_constant(junction->children[index]))
        index--;
    const mw_expr *before = junction->children[index];
    while (mw_is_junction(before) && !before->in_brackets)
        before = before->children[before->child_count - 1];
    return mw_is_comparison(before) && !mw_fixed_value(before->children[0]) ? before : NULL;
}

static const char *list_values(mw_arena *arena, const mw_expr *first, const mw_expr *junction, size_t index)
{
    mw_buf text = {0};
    mw_buf_add_text(&text, mw_cite_part(arena, first));
    for (size_t i = index; i < junction->child_count && is_stray_constant(junction->children[i]); i++) {
        if (i - index == MAX_VALUES_SHOWN) {
            mw_buf_add_text(&text, ", ...");
            break;
        }
        mw_buf_printf(&text, ", %s", mw_cite_part(arena, junction->children[i]));
    }
    return mw_buf_finish(&text, arena);
}

static const char *advice_on_constant(mw_arena *arena, const mw_expr *junction, size_t index)
{
    const mw_expr *before = comparison_before(junction, index), *stray = junction->children[index];
    if (!before || (!mw_type_is_numeric(before->children[0]->type) && stray->type != MW_NULL))
        return "Each side needs a whole comparison.";
    const char *subject = mw_cite_operand(arena, before->children[0]), *value = mw_cite_operand(arena, stray);
    const char *first = mw_cite_operand(arena, before->children[1]), *word = mw_operator_text(junction->op);
    if (stray->type == MW_NULL)
        return mw_printf(arena, "Did you mean %s %sISNULL(%s)?", word, junction->op == MW_OP_AND ? "NOT " : "",
                         subject);
    if (before->op != MW_OP_EQUAL && before->op != MW_OP_NOT_EQUAL) {
        static const char *const other_end[] = {
            [MW_OP_LESS] = ">", [MW_OP_LESS_EQUAL] = ">=", [MW_OP_GREATER] = "<", [MW_OP_GREATER_EQUAL] = "<="};
        return mw_printf(arena, "Did you mean %s %s %s %s %s?", mw_cite_part(arena, before), word, subject,
                         other_end[before->op], value);
    }
    const char *list = mw_printf(arena, "%sIN(%s, %s)", before->op == MW_OP_NOT_EQUAL ? "NOT " : "", subject,
                                 list_values(arena, before->children[1], junction, index));
    if (before->op == MW_OP_EQUAL && junction->op == MW_OP_AND)
        return mw_printf(arena, "Did you mean %s, or %s >= %s AND %s <= %s?", list, subject, first, subject, value);
    return mw_printf(arena, "Did you mean %s?", list);
}

static void check_operands(linter *found, const mw_expr *junction)
{
    mw_arena *arena = found->proof->arena;
    for (size_t i = 0; i < junction->child_count && found->count < MAX_WARNINGS; i++) {
        const mw_expr *operand = junction->children[i];
        if (!is_stray_constant(operand) || (i && is_stray_constant(junction->children[i - 1])))
            continue;
        const char *message =
            mw_printf(arena, "%s takes %s as a test of its own, which is %s true", mw_operator_text(junction->op),
                      mw_cite_part(arena, operand), mw_is_true(operand->constant) ? "always" : "never");
        mw_diag_hint(found->proof->diags, warn(found, "constant-operand", operand, message), "%s",
                     advice_on_constant(arena, junction, i));
    }
}

/* A comparison with NULL is useless inside OR too, where the never-true check does not see it. */
static void check_null_comparisons(linter *found, const mw_expr *junction)
{
    mw_arena *arena = found->proof->arena;
    for (size_t i = 0; junction->op == MW_OP_OR && i < junction->child_count && found->count < MAX_WARNINGS; i++) {
        mw_bound bound;
        if (!mw_as_bound(junction->children[i], &bound) || !mw_is_null(bound.constant->constant))
            continue;
        const char *message = mw_printf(arena, "%s adds nothing to this OR: a comparison with NULL is never true",
                                        mw_cite_part(arena, bound.whole));
        mw_diag_hint(found->proof->diags, warn(found, "constant-operand", bound.whole, message),
                     "Did you mean %sISNULL(%s)?", bound.op == MW_OP_NOT_EQUAL ? "NOT " : "",
                     mw_cite_part(arena, bound.port));
    }
}

static bool is_truth(const mw_expr *expr)
{
    const mw_value *value = mw_fixed_value(expr);
    return mw_is_test(expr) || (value && value->type == MW_INTEGER && (value->integer == 0 || value->integer == 1));
}

static bool is_equality(const mw_expr *comparison)
{
    return comparison->op == MW_OP_EQUAL || comparison->op == MW_OP_NOT_EQUAL;
}

/* The NOT that the comparison's text starts with, or NULL. */
static const mw_expr *leading_not(const mw_expr *comparison)
{
    const mw_expr *first = comparison->children[0];
    while (first->kind == MW_EXPR_BINARY && !first->in_brackets && !mw_is_comparison(first))
        first = first->children[0];
    return first->kind == MW_EXPR_UNARY && first->op == MW_OP_NOT && !first->in_brackets ? first : NULL;
}

static void check_negation(linter *found, const mw_expr *comparison)
{
    mw_arena *arena = found->proof->arena;
    const mw_expr *negation = leading_not(comparison);
    /* Between two tests, both readings are the same. */
    if (!negation || (negation == comparison->children[0] && is_equality(comparison) &&
                      mw_is_test(negation->children[0]) && is_truth(comparison->children[1])))
        return;
    mw_expr negated = *comparison, rest = *comparison;
    negated.span.start = negation->span.start + (uint32_t)strlen("NOT");
    rest.span.start = negation->span.end;
    const char *message = mw_printf(arena, "NOT binds tightly, so this means (%s) %s", mw_cite_part(arena, negation),
                                    mw_cite_part(arena, &rest));
    mw_diag_hint(found->proof->diags, warn(found, "precedence", negation, message), "Did you mean NOT (%s)?",
                 mw_cite_part(arena, &negated));
}

static void check_chain(linter *found, const mw_expr *comparison)
{
    mw_arena *arena = found->proof->arena;
    const mw_expr *inner = comparison->children[0], *last = comparison->children[1];
    bool may_be_truth = is_truth(last) || !mw_fixed_value(last);
    if (!mw_is_comparison(inner) || inner->in_brackets ||
        (is_equality(comparison) && (is_equality(inner) ? is_truth(last) : may_be_truth)))
        return;
    const char *first = mw_cite_part(arena, inner), *op = mw_operator_text(comparison->op);
    const char *message =
        mw_printf(arena, "this compares the result of %s, which is 1 or 0, with %s", first, mw_cite_part(arena, last));
    const mw_expr *subject = inner->children[!mw_fixed_value(inner->children[1])];
    mw_diag_hint(found->proof->diags, warn(found, "precedence", comparison, message), "Did you mean %s AND %s %s %s?",
                 first, mw_cite_operand(arena, subject), op, mw_cite_operand(arena, last));
}

static void check_part(linter *found, const mw_expr *expr)
{
    if (expr->kind == MW_EXPR_PARAMETER || found->count >= MAX_WARNINGS)
        return;
    if (mw_is_comparison(expr)) {
        check_negation(found, expr);
        check_chain(found, expr);
    }
    if (mw_is_junction(expr) && !expr->is_expansion) {
        check_operands(found, expr);
        if (found->can_pass)
            check_null_comparisons(found, expr);
    }
    for (size_t i = 0; i < (expr->is_expansion ? 1 : expr->child_count); i++)
        check_part(found, expr->children[i]);
}

void mw_lint_condition(mw_node_proof *proof, mw_proof_branch *branch)
{
    bool can_pass = MW_SOLVE(&proof->logic, branch->test.holds) != MW_IMPOSSIBLE;
    check_part(&(linter){.proof = proof, .branch = branch, .can_pass = can_pass}, branch->output->condition);
}
