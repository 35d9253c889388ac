/* The table of functions. One row drives the checker, the evaluator, completion, help and docs/functions.md.
 * A family is a file in functions/ and a line in function.c. Rows of one name are overloads: they are tried in order,
 * across families too, and the first whose parameters take the arguments wins. */
#pragma once

#include "engine/expr/expr.h"

/* What a parameter takes. NULL fits each. Arguments are converted before the function sees them. */
typedef enum mw_takes {
    MW_TAKES_TEXT,     /* a string; a number or a date is turned into one */
    MW_TAKES_STRING,   /* a string and nothing else */
    MW_TAKES_BYTES,    /* as MW_TAKES_TEXT, or binary */
    MW_TAKES_NUMBER,   /* any number, as it is; under double arithmetic, a decimal becomes a double */
    MW_TAKES_INTEGER,  /* any number, rounded to an MW_INTEGER */
    MW_TAKES_DOUBLE,   /* any number, as an MW_DOUBLE */
    MW_TAKES_DATE,     /* an MW_DATE or an MW_DATETIME, as it is */
    MW_TAKES_SCALAR,   /* anything but binary, as it is */
    MW_TAKES_ANY,      /* anything, as it is */
    MW_TAKES_VARIABLE, /* the name of a mapping variable */
} mw_takes;

enum {
    MW_OPTIONAL = 1 << 0,
    MW_REPEATED = 1 << 1, /* once or more; neighbours with this flag repeat together */
    MW_CONSTANT = 1 << 2, /* must be known before the first row */
    MW_CHOOSES = 1 << 3,  /* it only decides which value is given, or which rows count */
};

typedef struct mw_param {
    const char *name; /* NULL ends the list */
    mw_takes takes;
    unsigned flags;
} mw_param;

enum {
    MW_FN_PURE = 1 << 0,             /* constant arguments give a constant, which is worked out once */
    MW_FN_NULL_IN_NULL_OUT = 1 << 1, /* a NULL argument gives NULL, and `call` never sees one */
    MW_FN_LAZY = 1 << 2,             /* evaluates only the arguments it needs: `prepare` sets the node's `run` */
    MW_FN_NEEDS_ORDER = 1 << 3,      /* remembers earlier rows, through mw_call_state */
    MW_FN_AGGREGATE = 1 << 4,        /* has no `call`: the Aggregator works it out */
    MW_FN_SECRET = 1 << 5,           /* takes a key, so a row error shows none of its arguments */
    MW_FN_REJECTS = 1 << 6,          /* is there to reject the row, or to fail the run */
    MW_FN_STRICT = MW_FN_PURE | MW_FN_NULL_IN_NULL_OUT,
};

typedef enum mw_aggregate_kind {
    MW_AGGREGATE_NONE,
    MW_AGGREGATE_AVG,
    MW_AGGREGATE_COUNT,
    MW_AGGREGATE_FIRST,
    MW_AGGREGATE_LAST,
    MW_AGGREGATE_MAX,
    MW_AGGREGATE_MEDIAN,
    MW_AGGREGATE_MIN,
    MW_AGGREGATE_PERCENTILE,
    MW_AGGREGATE_STDDEV,
    MW_AGGREGATE_SUM,
    MW_AGGREGATE_VARIANCE,
} mw_aggregate_kind;

/* One call on one row. New text goes in eval->scratch, and the reason for a failure in eval->error: the evaluator puts
 * the expression and its ports' values before it. */
typedef struct mw_call {
    const mw_value *args;
    size_t count;
    const void *prepared; /* what `prepare` left, or NULL */
    mw_type type;         /* of the result; the evaluator widens a narrower number or date to it */
    mw_eval *eval;
    const mw_expr *node;
} mw_call;

typedef mw_status mw_call_fn(const mw_call *call, mw_value *result);

/* One call in an expression, before the first row. Its arguments are known to fit the parameters. */
typedef struct mw_preparation {
    mw_arena *arena; /* lives as long as the expression */
    const mw_settings *settings;
    mw_environment *environment;
    size_t count;
    mw_expr *node;

    /* For the hook to change. */
    mw_type type; /* starts as the row's `result` */
    const void *prepared;
    mw_call_fn *call;

    mw_error error;
    size_t faulty;      /* the argument that was given to mw_refuse */
    const char *remedy; /* a function that would mend that argument, or NULL */
} mw_preparation;

/* After conversion. MW_NULL for the constant NULL, and for an argument that is left out. */
mw_type mw_argument_type(const mw_preparation *preparation, size_t index);
/* The converted value, which may be a NULL value; NULL when it is left out or not known before the first row. */
const mw_value *mw_argument_constant(const mw_preparation *preparation, size_t index);
/* Makes the expression invalid, underlining that argument. Return its result from `prepare`. */
mw_status mw_refuse(mw_preparation *preparation, size_t index, const char *format, ...) MW_PRINTF(3);
/* A `prepare` for functions whose result has the type of their first argument. */
mw_status mw_type_of_first(mw_preparation *preparation);

/* `result` is what `mapwright eval` prints under exact arithmetic. */
typedef struct mw_example {
    const char *expression, *result;
    const char *rows; /* for functions of many rows: the values of a port x, such as "1, NULL, 3" */
} mw_example;

enum { MW_MAX_PARAMS = 8, MW_MAX_EXAMPLES = 3 };

typedef struct mw_function {
    const char *name;
    mw_param params[MW_MAX_PARAMS];
    mw_type result; /* MW_DECIMAL means MW_DOUBLE under double arithmetic, unless `prepare` sets the type again */
    unsigned flags;
    mw_aggregate_kind aggregate;
    mw_call_fn *call;
    /* Optional: chooses the result's type, checks and compiles constant arguments, or picks a faster `call`. */
    mw_status (*prepare)(mw_preparation *preparation);
    const char *help;        /* full sentences; the first stands alone in a list */
    const char *unconfirmed; /* full sentences on what has not been confirmed against PowerCenter, or NULL */
    mw_example examples[MW_MAX_EXAMPLES];
} mw_function;

typedef struct mw_family {
    const char *title; /* "Dates" */
    const mw_function *functions;
    size_t count;
} mw_family;

/* Each gives NULL past the last. */
const mw_family *mw_family_at(size_t index);
const mw_function *mw_function_at(size_t index);
/* The first row of this name, in any letter case, that comes after `after`, which may be NULL. */
const mw_function *mw_function_find(mw_str name, const mw_function *after);
/* "SUBSTR(text, start [, length])" */
const char *mw_function_signature(mw_arena *arena, const mw_function *function);
/* The parameter that takes argument `index` of `count`; NULL when the function takes no such number of arguments. */
const mw_param *mw_function_param(const mw_function *function, size_t index, size_t count);
bool mw_function_takes_count(const mw_function *function, size_t count);

/* TRUE, DD_INSERT, SYSDATE and their kin. */
typedef struct mw_constant {
    const char *name;
    mw_type type; /* MW_DATETIME: the time at which the run started */
    int64_t integer;
    const char *help;
} mw_constant;

const mw_constant *mw_constant_at(size_t index);
const mw_constant *mw_constant_find(mw_str name);

/* For the bodies of functions */

/* `size` bytes, zeroed at first, that this call keeps from row to row. Only for MW_FN_NEEDS_ORDER. */
void *mw_call_state(const mw_call *call, size_t size);
/* Room in eval->scratch for a result; NULL, after setting a row error, when that is past the limit. */
char *mw_eval_text(mw_eval *eval, size_t size);
/* This thread's buffer, emptied, for a result of unknown size. mw_eval_finish moves it to eval->scratch as a string. */
mw_buf *mw_eval_buffer(mw_eval *eval);
mw_status mw_eval_finish(mw_eval *eval, mw_value *result);
