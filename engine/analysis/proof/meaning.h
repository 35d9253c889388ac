/* What expressions mean, as formulas. A part that is not understood becomes an unknown of its own, so a formula allows
 * everything that can happen, and perhaps more. */
#pragma once

#include "engine/analysis/proof/logic.h"
#include "engine/analysis/proof/parts.h"
#include "engine/base/name.h"

/* Where a slot's values come from. */
typedef struct mw_slot_origin {
    const mw_port *port; /* the first that has it, or NULL */
    const mw_step *step; /* that fills it, or NULL */
    const mw_stream *stream;
    bool spans_rows; /* a variable that is read before it is set */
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
    unsigned depth;
} mw_reader;

mw_test mw_read_test(mw_reader *reader, const mw_expr *expr);
/* As DECODE compares: here NULL matches NULL. */
mw_formula mw_read_match(mw_reader *reader, const mw_cases *sought, const mw_expr *search);

/* Between meaning.c, which reads operators, and operands.c, which reads what they work on. */

/* `is_compared` adds to reader->compared. */
mw_cases mw_read_cases(mw_reader *reader, const mw_expr *expr, bool is_compared);
mw_cases mw_read_port(mw_reader *reader, const mw_expr *port);
/* The same text, on the same slots, gives the same unknown where it must give the same value. */
mw_cases mw_read_opaque(mw_reader *reader, const mw_expr *expr);
/* An unknown that is -1, 0 or 1 as `a` is below, at or above `b`. At least one of them is an unknown. */
mw_unknown *mw_read_order(mw_reader *reader, const mw_case *a, const mw_case *b);
mw_cases mw_one_case(mw_reader *reader, mw_case only);
