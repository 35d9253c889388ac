/* The meaning of comparisons, IN, ISNULL, AND, OR and NOT. */
#include "engine/analysis/proof/meaning/meaning.h"

#include "engine/expr/functions/letters.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/order/compare.h"

/* Past this a part is opaque, which keeps the stack small. */
enum { MAX_DEPTH = 1200 };

static const mw_cut zero = {.value.type = MW_INTEGER};

mw_cases mw_one_case(mw_reader *reader, mw_case only)
{
    mw_case *kept = MW_NEW(reader->logic->arena, mw_case);
    *kept = only;
    return (mw_cases){.items = kept, .count = 1, .capacity = 1};
}

static mw_formula case_is_present(const mw_case *each)
{
    return each->unknown ? each->unknown->is_present : mw_is_null(&each->constant) ? MW_NEVER : MW_ALWAYS;
}

mw_formula mw_has_value(mw_reader *reader, const mw_cases *cases)
{
    mw_logic *logic = reader->logic;
    mw_formulas absences = {0};
    MW_EACH (each, cases)
        MW_PUSH(logic->arena, &absences, MW_AND(logic, each->when, mw_not(case_is_present(each))));
    return mw_not(mw_any(logic, absences.items, absences.count));
}

static unsigned order_bit(int order)
{
    return order < 0 ? MW_BELOW : order > 0 ? MW_ABOVE : MW_SAME;
}

static unsigned mirrored(unsigned orders)
{
    return (orders & MW_SAME) | (orders & MW_BELOW ? MW_ABOVE : 0) | (orders & MW_ABOVE ? MW_BELOW : 0);
}

mw_formula mw_compare_two(mw_reader *reader, const mw_case *a, const mw_case *b, unsigned orders)
{
    mw_logic *logic = reader->logic;
    if (case_is_present(a) == MW_NEVER || case_is_present(b) == MW_NEVER)
        return MW_NEVER;
    if (!a->unknown && !b->unknown)
        return orders & order_bit(mw_value_compare(&a->constant, &b->constant)) ? MW_ALWAYS : MW_NEVER;
    if (!a->unknown || (b->unknown && b->unknown->number < a->unknown->number))
        return mw_compare_two(reader, b, a, mirrored(orders));
    if (a->unknown == b->unknown && a->as_double == b->as_double)
        return orders & MW_SAME ? a->unknown->is_present : MW_NEVER;
    if (b->unknown || a->has_open_type)
        return MW_AND(logic, case_is_present(a), case_is_present(b),
                      mw_compares(logic, mw_read_order(reader, a, b), orders, &zero, 1));
    mw_cut *cut = MW_NEW(logic->arena, mw_cut);
    *cut = (mw_cut){.value = b->constant, .as_double = a->as_double};
    return mw_compares(logic, a->unknown, orders, cut, 1);
}

mw_formula mw_compare_with(mw_reader *reader, mw_unknown *unknown, unsigned orders, mw_value constant)
{
    return mw_compare_two(reader, &(mw_case){.unknown = unknown}, &(mw_case){.constant = constant}, orders);
}

mw_formula mw_compare_cases(mw_reader *reader, const mw_cases *left, const mw_cases *right, unsigned orders)
{
    mw_logic *logic = reader->logic;
    mw_formulas ways = {0};
    MW_EACH (a, left)
        for (size_t i = 0; i < right->count && --logic->budget > 0; i++) {
            const mw_case *b = &right->items[i];
            MW_PUSH(logic->arena, &ways, MW_AND(logic, a->when, b->when, mw_compare_two(reader, a, b, orders)));
        }
    return mw_any(logic, ways.items, ways.count);
}

static mw_test test_comparison(mw_reader *reader, const mw_cases *left, const mw_cases *right, unsigned orders)
{
    return (mw_test){.holds = mw_compare_cases(reader, left, right, orders),
                     .fails = mw_compare_cases(reader, left, right, MW_ANY_ORDER & ~orders)};
}

static mw_test test_junction(mw_reader *reader, const mw_expr *expr)
{
    mw_logic *logic = reader->logic;
    size_t count = expr->child_count;
    mw_test *parts = MW_NEW_ARRAY(logic->arena, mw_test, count);
    mw_formula *holds = MW_NEW_ARRAY(logic->arena, mw_formula, count);
    mw_formula *fails = MW_NEW_ARRAY(logic->arena, mw_formula, count);
    for (size_t i = 0; i < count; i++) {
        parts[i] = mw_read_test(reader, expr->children[i]);
        holds[i] = parts[i].holds;
        fails[i] = parts[i].fails;
    }
    bool is_and = expr->op == MW_OP_AND;
    return (mw_test){.holds = (is_and ? mw_all : mw_any)(logic, holds, count),
                     .fails = (is_and ? mw_any : mw_all)(logic, fails, count),
                     .parts = parts};
}

static size_t end_of_items(const mw_expr *in)
{
    return in->child_count - mw_has_case_flag(in);
}

static bool ignores_case(const mw_expr *in)
{
    return mw_has_case_flag(in) && !mw_is_true(in->operands[in->child_count - 1]->constant);
}

static bool is_understood_list(const mw_expr *in)
{
    if (mw_has_case_flag(in) && !mw_fixed_value(in->operands[in->child_count - 1]))
        return false;
    for (size_t i = 1; ignores_case(in) && i < end_of_items(in); i++)
        if (!mw_fixed_value(in->operands[i]))
            return false;
    return true;
}

static mw_formula is_listed(mw_reader *reader, const mw_case *sought, const mw_cuts *items)
{
    mw_logic *logic = reader->logic;
    logic->budget -= (int64_t)items->count;
    if (case_is_present(sought) == MW_NEVER || !items->count || logic->budget <= 0)
        return MW_NEVER;
    if (sought->has_open_type)
        return MW_AND(logic, sought->unknown->is_present,
                      mw_compares(logic, mw_read_order(reader, sought, sought), MW_SAME, &zero, 1));
    if (sought->unknown) {
        mw_cut *cuts = MW_NEW_ARRAY(logic->arena, mw_cut, items->count);
        for (size_t i = 0; i < items->count; i++)
            cuts[i] = (mw_cut){.value = items->items[i].value,
                               .as_double = sought->as_double,
                               .ignores_case = items->items[i].ignores_case};
        return mw_compares(logic, sought->unknown, MW_SAME, cuts, items->count);
    }
    MW_EACH (item, items)
        if (item->ignores_case ? mw_compare_caseless(sought->constant.text, item->value.text) == 0
                               : mw_value_same(&sought->constant, &item->value))
            return MW_ALWAYS;
    return MW_NEVER;
}

/* A NULL item matches nothing, and does not make the result NULL. */
static mw_test test_list(mw_reader *reader, const mw_expr *in)
{
    mw_logic *logic = reader->logic;
    mw_cases sought = mw_read_cases(reader, in->operands[0], true);
    mw_cuts constants = {0};
    mw_formulas ways = {0};
    bool is_caseless = ignores_case(in);
    for (size_t i = 1, end = end_of_items(in); i < end; i++) {
        const mw_value *constant = mw_fixed_value(in->operands[i]);
        if (constant && !mw_is_null(constant)) {
            MW_PUSH(logic->arena, &constants, {.value = *constant, .ignores_case = is_caseless});
        } else if (!constant) {
            mw_cases item = mw_read_cases(reader, in->operands[i], true);
            MW_PUSH(logic->arena, &ways, mw_compare_cases(reader, &sought, &item, MW_SAME));
        }
    }
    MW_EACH (each, &sought)
        MW_PUSH(logic->arena, &ways, MW_AND(logic, each->when, is_listed(reader, each, &constants)));
    mw_formula holds = mw_any(logic, ways.items, ways.count);
    return (mw_test){.holds = holds, .fails = MW_AND(logic, mw_has_value(reader, &sought), mw_not(holds))};
}

static bool is_beyond_reach(const mw_reader *reader)
{
    return reader->depth > MAX_DEPTH || reader->logic->budget <= 0;
}

static bool is_understood_test(const mw_reader *reader, const mw_expr *expr)
{
    return !is_beyond_reach(reader) && !mw_fixed_value(expr) && mw_is_test(expr) &&
           (!mw_is_call_of(expr, "IN") || is_understood_list(expr));
}

static mw_test test_operator(mw_reader *reader, const mw_expr *expr)
{
    if (mw_is_junction(expr))
        return test_junction(reader, expr);
    if (mw_is_call_of(expr, "IN"))
        return test_list(reader, expr);
    if (expr->kind == MW_EXPR_UNARY) {
        mw_test negated = mw_read_test(reader, expr->operands[0]);
        return (mw_test){.holds = negated.fails, .fails = negated.holds};
    }
    mw_cases left = mw_read_cases(reader, expr->operands[0], mw_is_comparison(expr));
    if (!mw_is_comparison(expr)) {
        mw_formula has_value = mw_has_value(reader, &left);
        return (mw_test){.holds = mw_not(has_value), .fails = has_value};
    }
    mw_cases right = mw_read_cases(reader, expr->operands[1], true);
    return test_comparison(reader, &left, &right, expr->outcomes);
}

mw_test mw_read_test(mw_reader *reader, const mw_expr *expr)
{
    mw_test test;
    if (is_understood_test(reader, expr)) {
        reader->depth++;
        test = test_operator(reader, expr);
        reader->depth--;
    } else {
        mw_cases number = mw_read_cases(reader, expr, true), nought = {&(mw_case){.constant = zero.value}, 1, 1};
        test = test_comparison(reader, &number, &nought, MW_BELOW | MW_ABOVE);
    }
    test.expr = expr;
    return test;
}

void mw_add_case(mw_reader *reader, mw_cases *cases, mw_formula when, mw_case added)
{
    added.when = MW_AND(reader->logic, when, added.when);
    if (added.when != MW_NEVER && --reader->logic->budget > 0)
        MW_PUSH(reader->logic->arena, cases, added);
}

static mw_cases cases_of_test(mw_reader *reader, const mw_expr *expr)
{
    mw_test test = mw_read_test(reader, expr);
    mw_cases cases = {0};
    mw_add_case(reader, &cases, test.holds, (mw_case){.constant = mw_integer(true)});
    mw_add_case(reader, &cases, test.fails, (mw_case){.constant = mw_integer(false)});
    if (test.holds != mw_not(test.fails))
        mw_add_case(reader, &cases, MW_AND(reader->logic, mw_not(test.holds), mw_not(test.fails)), (mw_case){0});
    return cases;
}

static mw_cases cases_widened(mw_reader *reader, const mw_expr *conversion, bool is_compared)
{
    mw_cases given = mw_read_cases(reader, conversion->operands[0], is_compared), cases = {0};
    MW_EACH (each, &given)
        mw_add_case(reader, &cases, MW_ALWAYS, *each);
    MW_EACH (each, &cases) {
        each->as_double |= conversion->type == MW_DOUBLE;
        each->constant = mw_widen(&each->constant, conversion->type);
    }
    return cases;
}

static mw_cases cases_within_reach(mw_reader *reader, const mw_expr *expr, bool is_compared)
{
    if (expr->kind == MW_EXPR_CONVERT && expr->type == expr->operands[0]->type)
        return mw_read_cases(reader, expr->operands[0], is_compared);
    if (expr->kind == MW_EXPR_CONVERT && expr->type != MW_STRING && expr->type != MW_INTEGER)
        return cases_widened(reader, expr, is_compared);
    if (is_understood_test(reader, expr))
        return cases_of_test(reader, expr);
    mw_cases cases = {0};
    if (mw_read_choice(reader, expr, is_compared, &cases))
        return cases;
    cases = expr->kind == MW_EXPR_PORT ? mw_read_port(reader, expr) : mw_read_operation(reader, expr);
    if (is_compared)
        MW_PUSH(reader->logic->arena, &reader->compared, {expr, mw_has_value(reader, &cases)});
    return cases;
}

mw_cases mw_read_cases(mw_reader *reader, const mw_expr *expr, bool is_compared)
{
    if (reader->logic->budget <= 0)
        return (mw_cases){0};
    if (mw_fixed_value(expr))
        return mw_one_case(reader, (mw_case){.constant = *expr->constant});
    if (is_beyond_reach(reader))
        return mw_read_opaque(reader, expr);
    reader->depth++;
    mw_cases cases = cases_within_reach(reader, expr, is_compared);
    reader->depth--;
    return cases;
}

mw_cases mw_read_operand(mw_reader *reader, const mw_expr *expr)
{
    size_t compared = reader->compared.count;
    mw_cases cases = mw_read_cases(reader, expr, false);
    reader->compared.count = compared;
    return cases;
}
