/* Arithmetic on two values that both vary: bounds on the operands bound the result, so i < 2 AND j < 2 leaves no room
 * for i + j > 10. Rounding may bring a result onto its bound, but never past it. */
#include "engine/analysis/proof/meaning/derivation.h"

#include "engine/value/numbers/arithmetic.h"
#include "engine/value/order/compare.h"

enum { MAX_OPERATIONS = 8, MAX_BOUNDS = 5, MAX_CASES = 8 };

static const mw_value zero = {.type = MW_INTEGER};

/* A constant, and where an operand that is not NULL lies from it: by side, below (0) and above (1). */
typedef struct bound {
    mw_value value;
    mw_formula reaches[2], passes[2];
} bound;

typedef struct bounds {
    bound items[MAX_BOUNDS];
    size_t count;
} bounds;

typedef struct operation {
    mw_reader *reader;
    const mw_expr *expr;
    const mw_cases *operands;
    mw_unknown *result;
    mw_formula lacks_operand;
} operation;

static unsigned order_of_side(bool is_above)
{
    return is_above ? MW_ABOVE : MW_BELOW;
}

static int sign_of(const mw_value *number)
{
    int order = mw_value_compare(number, &zero);
    return (order > 0) - (order < 0);
}

static mw_formula result_compares(const operation *self, unsigned orders, mw_value constant)
{
    return mw_compare_with(self->reader, self->result, orders, constant);
}

/* Each is stated by what it rules out, so that a flag plainly lies within its constants. */
static void add_bound(const operation *self, const mw_cases *operand, bounds *found, const mw_value *value)
{
    if (mw_is_null(value) || found->count == MAX_BOUNDS || (value->type == MW_DOUBLE && self->expr->type != MW_DOUBLE))
        return;
    bound added = {.value = self->expr->type == MW_DOUBLE ? mw_widen(value, MW_DOUBLE) : *value};
    for (size_t i = 0; i < found->count; i++)
        if (mw_value_same(&found->items[i].value, &added.value))
            return;
    mw_cases constant = mw_one_case(self->reader, (mw_case){.constant = added.value});
    for (int side = 0; side <= 1; side++) {
        added.reaches[side] = mw_not(mw_compare_cases(self->reader, operand, &constant, order_of_side(!side)));
        added.passes[side] = mw_not(mw_compare_cases(self->reader, operand, &constant, order_of_side(!side) | MW_SAME));
    }
    found->items[found->count++] = added;
}

/* The constants that it may be, those that it is compared with, and zero for a function such as ABS. */
static bounds bounds_of(const operation *self, const mw_cases *operand)
{
    bounds found = {0};
    MW_EACH (each, operand) {
        const mw_cuts cuts = each->unknown ? each->unknown->cuts : (mw_cuts){0};
        if (!each->unknown)
            add_bound(self, operand, &found, &each->constant);
        else if (each->unknown->derivation)
            add_bound(self, operand, &found, &zero);
        for (size_t i = 0; i < cuts.count && found.count < MAX_BOUNDS; i++)
            add_bound(self, operand, &found, &cuts.items[i].value);
    }
    return found;
}

static void imply(const operation *self, mw_formula premise, mw_formula conclusion)
{
    mw_logic *logic = self->reader->logic;
    mw_add_fact(logic, MW_OR(logic, self->lacks_operand, mw_not(premise), conclusion));
}

/* No integer lies past the greatest, but a row whose result would, and that never computes it, is not impossible. */
static bool leaves_room(const operation *self, const mw_value *limit)
{
    mw_value least = mw_integer(INT64_MIN), most = mw_integer(INT64_MAX);
    return self->expr->type != MW_INTEGER || mw_gap_contains((mw_gap){&least, &most}, limit);
}

static bool is_integer(const mw_cases *operand)
{
    MW_EACH (each, operand)
        if (each->unknown ? each->unknown->type.type != MW_INTEGER
                          : !mw_is_null(&each->constant) && each->constant.type != MW_INTEGER)
            return false;
    return true;
}

/* Where the premise holds, the result lies at least so far to this side of `sum`. */
static void bound_whole_sum(const operation *self, mw_formula premise, const mw_value *sum, bool side, int distance)
{
    mw_value step = mw_integer(side ? distance : -distance), limit;
    mw_error error;
    if (mw_add(sum, &step, &limit, &error) == MW_OK && leaves_room(self, &limit))
        imply(self, premise, result_compares(self, order_of_side(side) | MW_SAME, limit));
}

static void bound_sum(const operation *self, const bound *a, const bound *b)
{
    mw_logic *logic = self->reader->logic;
    bool subtracts = self->expr->op == MW_OP_SUBTRACT;
    mw_value sum;
    mw_error error;
    if ((subtracts ? mw_subtract : mw_add)(&a->value, &b->value, &sum, &error) != MW_OK || !leaves_room(self, &sum))
        return;
    bool is_whole = sum.type == MW_INTEGER && is_integer(&self->operands[0]) && is_integer(&self->operands[1]);
    for (int side = 0; side <= 1; side++) {
        mw_formula reach = MW_AND(logic, a->reaches[side], b->reaches[side ^ subtracts]);
        mw_formula first_passes = a->passes[side], second_passes = b->passes[side ^ subtracts];
        mw_formula one_passes = MW_AND(logic, reach, MW_OR(logic, first_passes, second_passes));
        imply(self, reach, result_compares(self, order_of_side(side) | MW_SAME, sum));
        if (is_whole) {
            bound_whole_sum(self, one_passes, &sum, side, 1);
            bound_whole_sum(self, MW_AND(logic, first_passes, second_passes), &sum, side, 2);
        } else if (!sign_of(&sum)) { /* no other sum is rounded to zero */
            imply(self, one_passes, result_compares(self, order_of_side(side), sum));
        }
    }
}

/* `a` and `b` have the bound at zero first. */
static void bound_product(const operation *self, const bounds *a, const bounds *b)
{
    mw_logic *logic = self->reader->logic;
    for (int first = 0; first <= 1; first++)
        for (int second = 0; second <= 1; second++)
            imply(self, MW_AND(logic, a->items[0].reaches[first], b->items[0].reaches[second]),
                  result_compares(self, order_of_side(first == second) | MW_SAME, zero));
    mw_formula has_no_minus = MW_AND(logic, a->items[0].reaches[1], b->items[0].reaches[1]);
    for (size_t i = 1; i < a->count && self->expr->op == MW_OP_MULTIPLY; i++)
        for (size_t j = 1; j < b->count; j++) {
            const bound *x = &a->items[i], *y = &b->items[j];
            mw_value product;
            mw_error error;
            if (sign_of(&x->value) < 0 || sign_of(&y->value) < 0 ||
                mw_multiply(&x->value, &y->value, &product, &error) != MW_OK || !leaves_room(self, &product))
                continue;
            for (int side = 0; side <= 1; side++)
                imply(self, MW_AND(logic, has_no_minus, x->reaches[side], y->reaches[side]),
                      result_compares(self, order_of_side(side) | MW_SAME, product));
        }
}

static bounds from_zero(const operation *self, const mw_cases *operand, const bounds *others)
{
    bounds all = {0};
    add_bound(self, operand, &all, &zero);
    for (size_t i = 0; i < others->count && all.count < MAX_BOUNDS; i++)
        if (sign_of(&others->items[i].value))
            all.items[all.count++] = others->items[i];
    return all;
}

static void relate_bounds(const operation *self)
{
    const mw_cases *left = &self->operands[0], *right = &self->operands[1];
    if (mw_is_one_of(self->expr, "*") && left->count == 1 && right->count == 1 && left->items[0].unknown &&
        left->items[0].unknown == right->items[0].unknown)
        imply(self, MW_ALWAYS, result_compares(self, MW_ABOVE | MW_SAME, zero));
    bounds a = bounds_of(self, left), b = a.count ? bounds_of(self, right) : a;
    if (mw_is_one_of(self->expr, "+ -")) {
        for (size_t i = 0; i < a.count; i++)
            for (size_t j = 0; j < b.count; j++)
                bound_sum(self, &a.items[i], &b.items[j]);
    } else if (b.count) {
        a = from_zero(self, left, &a);
        b = from_zero(self, right, &b);
        bound_product(self, &a, &b);
    }
}

static mw_cases unwidened(mw_reader *reader, const mw_cases *operand)
{
    mw_cases cases = {0};
    MW_EACH (each, operand)
        MW_PUSH(reader->logic->arena, &cases,
                {.when = each->when, .unknown = each->unknown, .constant = each->constant});
    return cases;
}

static bool is_widened(const mw_cases *operand)
{
    MW_EACH (each, operand)
        if (each->as_double)
            return true;
    return false;
}

static void relate_sign_to_order(const operation *self)
{
    const mw_cases *operands = self->operands;
    /* Two exact numbers are compared exactly, but may become one double when they are subtracted. */
    bool may_vanish = is_widened(&operands[0]) && is_widened(&operands[1]);
    mw_cases left = may_vanish ? unwidened(self->reader, &operands[0]) : operands[0];
    mw_cases right = may_vanish ? unwidened(self->reader, &operands[1]) : operands[1];
    for (unsigned order = MW_BELOW; order <= MW_ABOVE; order *= 2)
        imply(self, mw_compare_cases(self->reader, &left, &right, order),
              result_compares(self, may_vanish ? order | MW_SAME : order, zero));
}

/* With a constant, arithmetic has a link that says all this and more. */
static bool needs_facts(const mw_derivation *derivation)
{
    if (!derivation || !derivation->operands)
        return false;
    bool is_known = mw_is_one_of(derivation->expr, "+ - * /") ? !derivation->from.unknown
                                                              : mw_counts_days_or_less(derivation->expr);
    return is_known && derivation->operands[0].count <= MAX_CASES && derivation->operands[1].count <= MAX_CASES;
}

void mw_relate_sums(mw_reader *reader)
{
    mw_logic *logic = reader->logic;
    for (size_t i = 0, done = 0; i < logic->unknowns.count && done < MAX_OPERATIONS && mw_can_afford_relations(logic);
         i++) {
        const mw_derivation *derivation = logic->unknowns.items[i]->derivation;
        if (!needs_facts(derivation))
            continue;
        const mw_cases *operands = derivation->operands;
        operation self = {reader, derivation->expr, operands, .result = logic->unknowns.items[i]};
        self.lacks_operand =
            mw_not(MW_AND(logic, mw_has_value(reader, &operands[0]), mw_has_value(reader, &operands[1])));
        if (mw_is_one_of(self.expr, "- DATE_DIFF"))
            relate_sign_to_order(&self);
        if (self.expr->kind == MW_EXPR_BINARY)
            relate_bounds(&self);
        done++;
    }
}
