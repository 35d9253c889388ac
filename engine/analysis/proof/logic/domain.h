/* A type's values, cut down to a few that stand for all. Comparisons with some constants cannot tell apart the values
 * between two of them, so one value from each such gap is enough. */
#pragma once

#include "engine/value/value.h"

/* A constant that a value is compared with. It is not NULL. */
typedef struct mw_cut {
    mw_value value;
    bool as_double; /* the other value becomes a double first */
    bool ignores_case;
    bool is_hint; /* no condition names it: it only divides the values more finely */
} mw_cut;

typedef MW_VEC(mw_cut) mw_cuts;

/* How well a value serves as an example, best first. */
typedef enum mw_example_rank { MW_NAMED, MW_ROUND, MW_NEARBY, MW_ODD, MW_ABSENT } mw_example_rank;

/* The values above `low` and below `high`. Either may be NULL, for no bound. */
typedef struct mw_gap {
    const mw_value *low, *high;
} mw_gap;

typedef struct mw_point {
    mw_value value;
    mw_example_rank rank;
    bool is_other; /* no condition names it */
    bool is_alone; /* it stands for no other value */
    mw_gap gap;    /* otherwise, they lie in this */
} mw_point;

typedef MW_VEC(mw_point) mw_points;

/* Values of the type, ascending and without NULL. Every other value compares with the cuts as one of these does.
 * Work that the number of cuts does not bound is taken from `budget`; if that is spent, some values are missing. */
mw_points mw_domain_points(mw_arena *arena, mw_datatype type, const mw_cuts *cuts, int64_t *budget);
/* Orders a value and a cut as the evaluator does, heeding letter case. */
int mw_cut_order(const mw_value *value, const mw_cut *cut);

/* No value that the point stands for is below (side -1) or above (side 1) this one. NULL when text has no such bound.
 */
mw_value mw_point_edge(mw_datatype type, const mw_point *point, int side);
/* The least number or date of the type that passes a test which all greater ones pass too; failing that, the last. */
mw_value mw_first_where(mw_datatype type, bool (*passes)(void *context, const mw_value *value), void *context);

/* For the families of types */

typedef struct mw_domain {
    mw_arena *arena;
    mw_datatype type;
    int64_t *budget;
    mw_points marks;         /* where the result of a comparison may change; the type need not hold them */
    MW_VEC(mw_str) caseless; /* the cuts that ignore letter case, sorted likewise */
} mw_domain;

typedef struct mw_domain_family {
    void (*mark)(mw_domain *domain, const mw_cuts *cuts);
    /* Gives the value the form that it has in the type; false when the type does not hold it. */
    bool (*holds)(const mw_domain *domain, mw_value *value);
    /* Finds the value that makes the best example; false only when the type holds none in the gap. */
    bool (*pick)(const mw_domain *domain, mw_gap gap, mw_point *point);
} mw_domain_family;

extern const mw_domain_family mw_exact_domain, mw_real_domain, mw_date_domain, mw_text_domain;

/* `value` is the cut's, in the form that the family keeps. */
void mw_domain_mark_cut(mw_domain *domain, const mw_cut *cut, mw_value value);
void mw_domain_mark(mw_domain *domain, mw_point mark);
/* Sorts the marks, and of equal ones keeps the best example. */
void mw_domain_sort(mw_domain *domain);
bool mw_gap_contains(mw_gap gap, const mw_value *value);
/* Sets `point` if the value is in the gap and in the type. */
bool mw_domain_offer(const mw_domain *domain, mw_gap gap, mw_point offered, mw_point *point);
/* For qsort and bsearch over mw_str. */
int mw_order_caseless(const void *a, const void *b);
