/* Formulas over unknown values, and the search for values that make one true. A formula is true or false, never NULL.
 * First state every comparison, then call mw_logic_close, which gives each unknown its points; then ask. */
#pragma once

#include "engine/analysis/proof/logic/domain.h"

/* Twice the number of a gate, plus one for its negation. */
typedef uint32_t mw_formula;
enum { MW_ALWAYS, MW_NEVER };
typedef MW_VEC(mw_formula) mw_formulas;

/* As in an mw_expr's `outcomes`. */
enum { MW_BELOW = 1 << 0, MW_SAME = 1 << 1, MW_ABOVE = 1 << 2, MW_ANY_ORDER = MW_BELOW | MW_SAME | MW_ABOVE };

/* A bit for each point of one unknown. */
typedef uint64_t mw_point_word;
enum { MW_POINTS_A_WORD = 64 };

enum { MW_NO_POINT = UINT32_MAX, MW_MOST_LINKED_POINTS = 256 };

/* What one point of a function's argument says of its result. */
typedef struct mw_image {
    uint32_t first, end; /* the result is at one of these points, or NULL */
    uint32_t example;    /* what the point's own value gives, or MW_NO_POINT */
} mw_image;

/* `to` is a function of `from` where `when` holds, and elsewhere NULL. */
typedef struct mw_link {
    struct mw_unknown *from, *to;
    mw_formula when;
    const mw_image *images; /* by point of `from`, which has at most MW_MOST_LINKED_POINTS */
    mw_point_word *room;    /* for the search */
} mw_link;

typedef struct mw_unknown {
    size_t number;
    mw_datatype type;
    mw_formula is_present; /* it is not NULL; MW_ALWAYS where it cannot be */
    const char *port;      /* NULL unless an example row may choose its value */
    uint32_t slot;
    bool is_compared, is_ranged; /* by a condition, with a constant; the latter by order */
    mw_cuts cuts;
    const struct mw_derivation *derivation; /* how it is computed, or NULL */
    const mw_link *source;                  /* the link to it, or NULL */
    MW_VEC(const mw_link *) links;          /* to it and from it */
    mw_formulas facts;                      /* that mention it */

    mw_points points; /* ascending, and then NULL */
    size_t words;
    mw_point_word *allowed; /* by the search so far */
    size_t chosen;          /* the point that mw_solve_for_points found */
    uint64_t seen;
    bool is_pending;
} mw_unknown;

typedef MW_VEC(mw_unknown *) mw_unknowns;

/* Either `unknown` is at one of `points`, or all of `parts` hold. */
typedef struct mw_gate {
    mw_unknown *unknown;
    mw_point_word *points;
    mw_formula *parts;
    bool is_sampled; /* `points` speaks only of their own values, and not of those that they stand for */
    uint32_t part_count;
    uint32_t conflicts;
    uint64_t judged, visited[2]; /* the passes that last came by; the latter by sign */
    int truth;
    mw_formula certain[2][2]; /* by names_sources and sign */
    mw_formula fixed;         /* what mw_with_point last made of it */
} mw_gate;

/* Set `arena` and `budget`, and call mw_logic_start. */
typedef struct mw_logic {
    mw_arena *arena;
    int64_t budget;     /* steps left; once it is spent, formulas mean nothing and every answer is MW_UNDECIDED */
    int64_t reserve;    /* of the budget: relations between unknowns are left out once no more than this is left */
    bool is_hinting;    /* the cuts of new comparisons are hints */
    bool names_sources; /* for mw_certainly: a computed port gives way to the one that it is a function of */
    MW_VEC(mw_gate) gates;
    mw_unknowns unknowns;
    MW_VEC(struct mw_comparison) comparisons;
    MW_VEC(struct mw_narrowing) trail;
    mw_formulas facts;
    mw_unknowns pending; /* narrowed since their links and facts were last looked at */
    uint64_t pass, fixing_pass;
} mw_logic;

void mw_logic_start(mw_logic *logic);
mw_unknown *mw_unknown_new(mw_logic *logic, mw_datatype type, bool may_be_null);
/* The unknown is not NULL, and has one of these orders with one of the cuts. The cuts must last. */
mw_formula mw_compares(mw_logic *logic, mw_unknown *unknown, unsigned orders, const mw_cut *cuts, size_t count);
void mw_hint(mw_logic *logic, mw_unknown *unknown, mw_cut cut);
/* The formula holds for every row. The search draws what plainly follows from it, and never guesses for its sake. */
void mw_add_fact(mw_logic *logic, mw_formula fact);
/* Gives one unknown its points early, so that links can be made from it. It takes no more cuts. */
void mw_close_unknown(mw_logic *logic, mw_unknown *unknown);
void mw_add_link(mw_logic *logic, mw_link link);
void mw_logic_close(mw_logic *logic);
/* The end of mw_logic_close: rules out for good the points that links and facts do not allow. */
void mw_settle(mw_logic *logic);

static inline bool mw_can_afford_relations(const mw_logic *logic)
{
    return logic->budget > logic->reserve;
}

/* Its points apart from NULL, once it is closed. */
static inline size_t mw_value_count(const mw_unknown *unknown)
{
    return unknown->points.count - (unknown->is_present != MW_ALWAYS);
}

static inline bool mw_has_point(const mw_point_word *points, size_t point)
{
    return points[point / MW_POINTS_A_WORD] >> point % MW_POINTS_A_WORD & 1;
}

static inline void mw_remove_point(mw_point_word *points, size_t point)
{
    points[point / MW_POINTS_A_WORD] &= ~((mw_point_word)1 << point % MW_POINTS_A_WORD);
}

mw_point_word *mw_new_points(mw_logic *logic, const mw_unknown *unknown);
void mw_add_points(mw_point_word *points, size_t first, size_t end);
/* The first point whose order with the cut is at least `order`, or else the number of values. */
size_t mw_first_point(const mw_unknown *unknown, const mw_cut *cut, int order);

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

/* A formula over ports alone. Where they have the very values of points that make it true, this one holds too, whatever
 * the other unknowns are. */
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
