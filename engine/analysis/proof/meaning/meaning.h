/* What expressions mean, as formulas. A part that is not understood becomes an unknown of its own, so a formula allows
 * everything that can happen, and perhaps more. */
#pragma once

#include "engine/analysis/proof/logic/logic.h"
#include "engine/analysis/proof/meaning/parts.h"
#include "engine/base/name.h"

/* Where a slot's values come from. */
typedef struct mw_slot_origin {
    const mw_port *port; /* the first that has it, or NULL */
    const mw_step *step; /* that fills it, or NULL */
    const mw_stream *stream;
    bool spans_rows;    /* a variable that is read before it is set */
    bool may_gain_time; /* see mw_may_gain_time */
} mw_slot_origin;

/* By slot. */
const mw_slot_origin *mw_slot_origins(mw_arena *arena, const mw_plan *plan);

/* Where neither formula holds, it is NULL. */
typedef struct mw_test {
    const mw_expr *expr;
    mw_formula holds, fails;
    struct mw_test *parts; /* for each child of an AND or OR that is not constant; otherwise NULL */
} mw_test;

/* One of the values that an expression may give: an unknown, or else a constant. Exactly one case applies to a row. */
typedef struct mw_case {
    mw_formula when;
    mw_unknown *unknown;
    mw_value constant;
    bool as_double;
    bool has_open_type; /* a run may give the unknown another type */
} mw_case;

typedef MW_VEC(mw_case) mw_cases;

/* A port, or a part that is not understood, whose value a condition looks at. */
typedef struct mw_compared {
    const mw_expr *expr;
    mw_formula is_present;
} mw_compared;

typedef MW_VEC(mw_compared) mw_compared_list;

/* Two unknowns whose order matters. */
typedef struct mw_case_pair {
    mw_case a, b;
} mw_case_pair;

/* Turns expressions into formulas. Set the first four members and zero the rest. */
typedef struct mw_reader {
    mw_logic *logic;
    const mw_settings *settings;
    const mw_slot_origin *origins;
    const bool *is_on_the_way; /* by stream: each row at hand has been through its steps */

    mw_compared_list compared;
    MW_VEC(const mw_step *) definitions; /* of the ports that are read as their expressions, in order of need */
    mw_name_index keys;                  /* into `known` */
    MW_VEC(mw_cases) known;
    MW_VEC(mw_case_pair) pairs;
    unsigned depth;
} mw_reader;

mw_test mw_read_test(mw_reader *reader, const mw_expr *expr);
/* As DECODE compares: here NULL matches NULL. */
mw_formula mw_read_match(mw_reader *reader, const mw_cases *sought, const mw_expr *search);

/* The step that the rows at hand have been through, if the slot holds just what it computes from this row; or NULL. */
const mw_step *mw_defining_step(const mw_reader *reader, uint32_t slot);
/* Its port has no unknown of its own, as a flag has none. */
bool mw_is_read_as_expression(const mw_reader *reader, const mw_step *step);
/* After the last expression: works out how the unknowns bear on one another, and closes the logic. */
void mw_close_reader(mw_reader *reader);
/* Why a computed value is never at this point, as in "UPPER never gives lower-case letters"; or NULL. */
const char *mw_why_ruled_out(mw_reader *reader, const mw_unknown *unknown, const mw_point *point);

/* For this folder */

/* `is_compared` adds to reader->compared. */
mw_cases mw_read_cases(mw_reader *reader, const mw_expr *expr, bool is_compared);
/* Adds nothing to reader->compared, even for the tests inside it. */
mw_cases mw_read_operand(mw_reader *reader, const mw_expr *expr);
/* False unless it is IIF, DECODE or another function that chooses among its arguments or a few constants. */
bool mw_read_choice(mw_reader *reader, const mw_expr *expr, bool is_compared, mw_cases *cases);
mw_cases mw_read_port(mw_reader *reader, const mw_expr *port);
/* Any other function, operator or conversion. */
mw_cases mw_read_operation(mw_reader *reader, const mw_expr *expr);
/* The same text, on the same slots, gives the same unknown where it must give the same value. */
mw_cases mw_read_opaque(mw_reader *reader, const mw_expr *expr);
/* An unknown that is -1, 0 or 1 as `a` is below, at or above `b`. At least one of them is an unknown. */
mw_unknown *mw_read_order(mw_reader *reader, const mw_case *a, const mw_case *b);

mw_cases mw_one_case(mw_reader *reader, mw_case only);
void mw_add_case(mw_reader *reader, mw_cases *cases, mw_formula when, mw_case added);
mw_formula mw_has_value(mw_reader *reader, const mw_cases *cases);
/* Neither is NULL, and they have one of these orders. The first takes no heed of their `when`. */
mw_formula mw_compare_two(mw_reader *reader, const mw_case *a, const mw_case *b, unsigned orders);
mw_formula mw_compare_cases(mw_reader *reader, const mw_cases *left, const mw_cases *right, unsigned orders);
mw_formula mw_compare_with(mw_reader *reader, mw_unknown *unknown, unsigned orders, mw_value constant);
