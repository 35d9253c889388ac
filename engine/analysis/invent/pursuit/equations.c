/* Comparisons that share their numbers, as a + b = 100 AND a - b = 20 do, so that no number can be chosen alone. Each
 * is taken for a plane through the values that the evaluator gives, and the numbers are moved onto each plane in turn.
 */
#include "engine/analysis/invent/pursuit/pursuit.h"

#include "engine/value/numbers/arithmetic.h"

#include <math.h>

enum { MOST_UNKNOWNS = 8, MOST_TERMS = 8, PASSES = 400, MOST_RESTARTS = 4, PLACES = 2, HUNDREDTHS = 100 };

static const double largest_number = 1e15;

/* How far a term's left side is above its right, and how that changes with each unknown. */
typedef struct plane {
    const mw_expr *term;
    double gap, slopes[MOST_UNKNOWNS];
} plane;

typedef struct equations {
    mw_viewer *viewer;
    const mw_expr *unknowns[MOST_UNKNOWNS]; /* ports */
    mw_value values[MOST_UNKNOWNS];
    size_t unknown_count;
    plane planes[MOST_TERMS];
    size_t plane_count;
} equations;

/* Adds a bit to `used` for each unknown. False for anything but arithmetic on ports and constants. */
static bool find_unknowns(equations *self, const mw_expr *expr, unsigned *used)
{
    if (!mw_type_is_numeric(expr->type) || (!expr->constant && !mw_is_repeatable(expr)))
        return false;
    if (expr->kind == MW_EXPR_PORT && !expr->constant) {
        size_t at = 0;
        while (at < self->unknown_count && self->unknowns[at]->slot != expr->slot)
            at++;
        if (at == self->unknown_count && at < MOST_UNKNOWNS)
            self->unknowns[self->unknown_count++] = expr;
        *used |= 1U << at;
        return at < MOST_UNKNOWNS;
    }
    bool is_known = expr->constant || (expr->child_count && expr->kind != MW_EXPR_AGGREGATE && !mw_chooser_of(expr));
    for (size_t i = 0; is_known && !expr->constant && i < expr->child_count; i++)
        is_known = find_unknowns(self, expr->operands[i], used);
    return is_known;
}

/* Returns whether two terms have two unknowns in common. */
static bool find_planes(equations *self, const mw_expr *junction)
{
    unsigned used[MOST_TERMS] = {0};
    bool is_coupled = false;
    for (size_t i = 0; i < junction->child_count && self->plane_count < MOST_TERMS; i++) {
        const mw_expr *term = junction->operands[i];
        size_t known = self->unknown_count;
        unsigned own = 0;
        if (!mw_is_comparison(term) || term->op == MW_OP_NOT_EQUAL || !find_unknowns(self, term->operands[0], &own) ||
            !find_unknowns(self, term->operands[1], &own)) {
            self->unknown_count = known;
            continue;
        }
        for (size_t other = 0; other < self->plane_count; other++)
            is_coupled |= __builtin_popcount(own & used[other]) > 1;
        used[self->plane_count] = own;
        self->planes[self->plane_count++].term = term;
    }
    return is_coupled;
}

static bool evaluate(const equations *self, const mw_expr *expr, mw_value *value)
{
    mw_viewer *viewer = self->viewer;
    for (size_t i = 0; i < self->unknown_count; i++)
        viewer->slots[self->unknowns[i]->slot] = self->values[i];
    viewer->eval.slots = viewer->slots;
    viewer->work += self->unknown_count;
    return mw_expr_eval(expr, &viewer->eval, value) == MW_OK && !mw_is_null(value);
}

static bool measure_gap(const equations *self, const mw_expr *term, double *gap)
{
    mw_value left, right;
    if (!evaluate(self, term->operands[0], &left) || !evaluate(self, term->operands[1], &right))
        return false;
    *gap = mw_to_double(&left) - mw_to_double(&right);
    return true;
}

static bool measure_plane(equations *self, plane *one)
{
    bool is_measured = measure_gap(self, one->term, &one->gap);
    for (size_t i = 0; is_measured && i < self->unknown_count; i++) {
        mw_value kept = self->values[i];
        self->values[i] = mw_stepped(kept, 1);
        is_measured =
            mw_as_type(self->viewer, &self->values[i], kept.type) && measure_gap(self, one->term, &one->slopes[i]);
        one->slopes[i] -= one->gap;
        self->values[i] = kept;
    }
    return is_measured;
}

/* An inequality is met with a unit to spare, which rounding may use up. */
static void move_onto(const equations *self, const plane *one, double *moves)
{
    double gap = one->gap, steepness = 0;
    for (size_t i = 0; i < self->unknown_count; i++) {
        gap += one->slopes[i] * moves[i];
        steepness += one->slopes[i] * one->slopes[i];
    }
    unsigned outcomes = one->term->outcomes;
    double excess = outcomes & MW_RANGE_ABOVE   ? fmin(0, gap - sqrt(steepness))
                    : outcomes & MW_RANGE_BELOW ? fmax(0, gap + sqrt(steepness))
                                                : gap;
    for (size_t i = 0; steepness > 0 && i < self->unknown_count; i++)
        moves[i] -= excess * one->slopes[i] / steepness;
}

static bool round_to(equations *self, const double *numbers, bool are_whole)
{
    bool holds = true;
    for (size_t i = 0; i < self->unknown_count; i++) {
        self->values[i] =
            are_whole ? mw_integer(llround(numbers[i])) : mw_decimal(llround(numbers[i] * HUNDREDTHS), PLACES);
        holds &= mw_as_type(self->viewer, &self->values[i], self->unknowns[i]->type);
    }
    mw_value truth;
    for (size_t i = 0; holds && i < self->plane_count; i++)
        holds = evaluate(self, self->planes[i].term, &truth) && mw_is_true(&truth);
    return holds;
}

/* A term that is no plane is measured again where the last try ended. */
static bool solve(equations *self)
{
    for (size_t restart = 0; restart < MOST_RESTARTS; restart++) {
        double numbers[MOST_UNKNOWNS] = {0};
        for (size_t i = 0; i < self->plane_count; i++)
            if (!measure_plane(self, &self->planes[i]))
                return false;
        for (size_t turn = 0; turn < PASSES * self->plane_count; turn++)
            move_onto(self, &self->planes[turn % self->plane_count], numbers);
        self->viewer->work += PASSES;
        for (size_t i = 0; i < self->unknown_count; i++) {
            numbers[i] += mw_to_double(&self->values[i]);
            if (!(fabs(numbers[i]) < largest_number))
                return false;
        }
        if (round_to(self, numbers, true) || round_to(self, numbers, false))
            return true;
    }
    return false;
}

static bool is_plane(const equations *self, const mw_expr *term)
{
    for (size_t i = 0; i < self->plane_count; i++)
        if (self->planes[i].term == term)
            return true;
    return false;
}

bool mw_pursue_equations(mw_pursuit *pursuit, mw_frame frame, const mw_expr *junction)
{
    equations self = {.viewer = pursuit->viewer};
    if (!find_planes(&self, junction))
        return false;
    for (size_t i = 0; i < self.unknown_count; i++) {
        self.values[i] = mw_value_at(self.viewer, frame, self.unknowns[i]->slot);
        if (mw_is_null(&self.values[i]))
            return false;
    }
    bool is_nearer = solve(&self);
    for (size_t i = 0; is_nearer && i < self.unknown_count; i++)
        is_nearer = mw_pursue_range(pursuit, frame, self.unknowns[i], mw_range_of(self.values[i]));
    for (size_t i = 0; is_nearer && i < junction->child_count; i++)
        is_nearer = is_plane(&self, junction->operands[i]) ||
                    mw_pursue_range(pursuit, frame, junction->operands[i], mw_true_range());
    return is_nearer;
}
