/* Formulas over unknown values, and the search for values that make one true. A formula is true or false, never NULL.
 * First state every comparison, then call mw_logic_close, which gives each unknown its points; then ask. */
#pragma once

#include "engine/analysis/proof/domain.h"

/* Twice the number of a gate, plus one for its negation. */
typedef uint32_t mw_formula;
enum { MW_ALWAYS, MW_NEVER };
typedef MW_VEC(mw_formula) mw_formulas;

/* As in an mw_expr's `outcomes`. */
enum { MW_BELOW = 1 << 0, MW_SAME = 1 << 1, MW_ABOVE = 1 << 2, MW_ANY_ORDER = MW_BELOW | MW_SAME | MW_ABOVE };

/* A bit for each point of one unknown. */
typedef uint64_t mw_point_word;
enum { MW_POINTS_A_WORD = 64 };

typedef struct mw_unknown {
    size_t number;
    mw_datatype type;
    mw_formula is_present; /* it is not NULL; MW_ALWAYS where it cannot be */
    const char *port;      /* NULL unless an example row may choose its value */
    uint32_t slot;
    bool is_ranged; /* something compares it by order */
    mw_cuts cuts;

    mw_points points; /* ascending, and then NULL */
    size_t words;
    mw_point_word *allowed; /* by the search so far */
    size_t chosen;          /* the point that mw_solve_for_points found */
    uint64_t seen;
} mw_unknown;

typedef MW_VEC(mw_unknown *) mw_unknowns;

/* Either `unknown` is at one of `points`, or all of `parts` hold. */
typedef struct mw_gate {
    mw_unknown *unknown;
    mw_point_word *points;
    mw_formula *parts;
    uint32_t part_count;
    uint32_t conflicts;
    uint64_t judged, visited[2]; /* the passes that last came by; the latter by sign */
    int truth;
    mw_formula certain[2];
    mw_formula fixed; /* what mw_with_point last made of it */
} mw_gate;

/* Set `arena` and `budget`, and call mw_logic_start. */
typedef struct mw_logic {
    mw_arena *arena;
    int64_t budget; /* steps left; once it is spent, formulas mean nothing and every answer is MW_UNDECIDED */
    MW_VEC(mw_gate) gates;
    mw_unknowns unknowns;
    MW_VEC(struct mw_comparison) comparisons;
    MW_VEC(struct mw_narrowing) trail;
    uint64_t pass;
} mw_logic;

void mw_logic_start(mw_logic *logic);
mw_unknown *mw_unknown_new(mw_logic *logic, mw_datatype type, bool may_be_null);
/* The unknown is not NULL, and has one of these orders with one of the cuts. The cuts must last. */
mw_formula mw_compares(mw_logic *logic, mw_unknown *unknown, unsigned orders, const mw_cut *cuts, size_t count);
void mw_logic_close(mw_logic *logic);

/* Its points apart from NULL, once it is closed. */
static inline size_t mw_value_count(const mw_unknown *unknown)
{
    return unknown->points.count - (unknown->is_present != MW_ALWAYS);
}

static inline bool mw_has_point(const mw_point_word *points, size_t point)
{
    return points[point / MW_POINTS_A_WORD] >> point % MW_POINTS_A_WORD & 1;
}

/* Once it is closed: the unknown is at a point from `first` to before `end`, or at one of this rank or a better one. */
mw_formula mw_among(mw_logic *logic, mw_unknown *unknown, size_t first, size_t end);
mw_formula mw_has_rank_up_to(mw_logic *logic, mw_unknown *unknown, mw_example_rank least);

static inline mw_formula mw_not(mw_formula formula)
{
    return formula ^ 1;
}

static inline bool mw_is_negated(mw_formula formula)
{
    return formula & 1;
}

/* Valid until the next formula is made. */
static inline mw_gate *mw_gate_of(const mw_logic *logic, mw_formula formula)
{
    return &logic->gates.items[formula / 2];
}

mw_formula mw_all(mw_logic *logic, const mw_formula *parts, size_t count);
mw_formula mw_any(mw_logic *logic, const mw_formula *parts, size_t count);
#define MW_FORMULAS(...) (const mw_formula[]){__VA_ARGS__}, sizeof((mw_formula[]){__VA_ARGS__}) / sizeof(mw_formula)
#define MW_AND(logic, ...) mw_all(logic, MW_FORMULAS(__VA_ARGS__))
#define MW_OR(logic, ...) mw_any(logic, MW_FORMULAS(__VA_ARGS__))

/* A formula over ports alone, which holds only where this one does whatever the other unknowns are. */
mw_formula mw_certainly(mw_logic *logic, mw_formula formula);
/* What is left of a formula when the unknown is at this point. */
mw_formula mw_with_point(mw_logic *logic, mw_formula formula, const mw_unknown *unknown, size_t point);
/* In the order that they were made. */
mw_unknowns mw_unknowns_of(mw_logic *logic, mw_formula formula);

typedef enum mw_answer { MW_IMPOSSIBLE, MW_POSSIBLE, MW_UNDECIDED } mw_answer;

/* Whether all the goals can hold at once. */
mw_answer mw_solve(mw_logic *logic, const mw_formula *goals, size_t count);
#define MW_SOLVE(logic, ...) mw_solve(logic, MW_FORMULAS(__VA_ARGS__))
/* When they can, this also sets each unknown's `chosen`. */
mw_answer mw_solve_for_points(mw_logic *logic, const mw_formula *goals, size_t count);
/* Whether the formula plainly holds with these unknowns at their chosen points, whatever the others are. */
bool mw_follows_from(mw_logic *logic, const mw_unknowns *fixed, mw_formula formula);
