/* What to check in a single test that always comes out the same. */
#include "engine/analysis/proof/node_proof.h"

#include "engine/expr/functions/letters.h"
#include "engine/value/fields/field.h"

enum { VALUE_LENGTH_SHOWN = 60 };

const char *mw_type_of_port(mw_node_proof *proof, const mw_expr *port)
{
    const mw_port *declared = proof->reader.origins[port->slot].port;
    return mw_datatype_describe(proof->arena, declared ? declared->datatype : (mw_datatype){.type = port->type});
}

/* What the first port in it can hold, or NULL. */
static const char *explain_port(mw_node_proof *proof, const mw_expr *expr)
{
    mw_arena *arena = proof->arena;
    if (expr->kind != MW_EXPR_PORT) {
        const char *found = NULL;
        for (size_t i = 0; mw_is_test(expr) && i < expr->child_count && !found; i++)
            found = explain_port(proof, expr->children[i]);
        return found;
    }
    const mw_step *defining = mw_defining_step(&proof->reader, expr->slot);
    while (defining && !defining->expr)
        defining = mw_defining_step(&proof->reader, defining->from);
    if (defining)
        return mw_printf(arena, "In %s, %s is %s%s.", defining->node->name, defining->name,
                         mw_cite_part(arena, defining->expr),
                         mw_is_read_as_expression(&proof->reader, defining)
                             ? ""
                             : mw_printf(arena, ". Here its type is %s", mw_type_of_port(proof, expr)));
    const mw_step *step = proof->reader.origins[expr->slot].step;
    if (step && step->if_null)
        return mw_printf(arena, "The type of %s is %s, and its default replaces NULL.", expr->name,
                         mw_type_of_port(proof, expr));
    return mw_printf(arena, "The type of %s is %s. Check the operator and the value against it.", expr->name,
                     mw_type_of_port(proof, expr));
}

/* For UPPER or LOWER that is compared with text in the other case; otherwise NULL. */
static const char *suggest_case(mw_arena *arena, const mw_expr *subject, const mw_value *wanted)
{
    bool is_upper = mw_is_call_of(subject, "UPPER");
    if (!wanted || wanted->type != MW_STRING || (!is_upper && !mw_is_call_of(subject, "LOWER")))
        return NULL;
    mw_buf text = {0};
    for (mw_str rest = wanted->text; rest.size;)
        mw_utf8_add(&text, (is_upper ? mw_upper : mw_lower)(mw_utf8_take(&rest)));
    size_t size = text.size;
    mw_value recased = mw_string((mw_str){mw_buf_finish(&text, arena), size});
    if (mw_str_equal(recased.text, wanted->text))
        return NULL;
    return mw_printf(arena, "Did you mean %s?", mw_value_describe(arena, &recased, VALUE_LENGTH_SHOWN));
}

static const char *describe_results(mw_arena *arena, const mw_expr *subject)
{
    static const struct {
        const char *function, *results;
    } choosers[] = {
        {"DATE_COMPARE", "DATE_COMPARE gives -1, 0 or 1. For the time between two dates, use DATE_DIFF."},
        {"INDEXOF", "INDEXOF gives the place of the value in its list, from 1, or else 0."},
        {"GREATEST", "GREATEST is never below any of its arguments."},
        {"LEAST", "LEAST is never above any of its arguments."},
    };
    for (size_t i = 0; i < MW_COUNT(choosers); i++)
        if (mw_is_call_of(subject, choosers[i].function) && !mw_has_case_flag(subject))
            return choosers[i].results;
    if (mw_is_test(subject))
        return mw_printf(arena, "%s is a test, which gives 1 for TRUE and 0 for FALSE.", mw_cite_part(arena, subject));
    return mw_printf(arena, "Check the operator and the value against what %s can give.", mw_cite_part(arena, subject));
}

/* For a test of a function or an operator; otherwise NULL. */
static const char *explain_result(mw_node_proof *proof, const mw_test *test)
{
    const mw_expr *expr = test->expr;
    bool is_negated = false;
    for (; expr->kind == MW_EXPR_UNARY && expr->op == MW_OP_NOT; is_negated = !is_negated)
        expr = expr->children[0];
    if (!mw_is_test(expr) || mw_is_junction(expr))
        return NULL;
    bool is_turned = mw_is_comparison(expr) && mw_fixed_value(expr->children[0]);
    const mw_expr *subject = expr->children[is_turned];
    if (subject->kind == MW_EXPR_PORT || mw_fixed_value(subject))
        return NULL;
    if (!mw_is_call_of(expr, "ISNULL"))
        return suggest_case(proof->arena, subject, mw_fixed_value(expr->children[!is_turned]))
                   ?: describe_results(proof->arena, subject);
    if (MW_SOLVE(&proof->logic, is_negated ? test->fails : test->holds) != MW_IMPOSSIBLE)
        return NULL;
    return mw_printf(proof->arena, "%s is never NULL. Test the ports in it instead.",
                     mw_cite_part(proof->arena, subject));
}

const char *mw_advise_on_test(mw_node_proof *proof, const mw_test *test)
{
    return mw_is_junction(test->expr) ? NULL : explain_result(proof, test) ?: explain_port(proof, test->expr);
}
