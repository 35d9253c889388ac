/* What one product's driver and server do, as its documentation tells. */
#pragma once

#include "engine/base/basics.h"

#include <sql.h>
#include <sqlext.h>

enum family { WHOLE, TRUTH, FIXED, FLOATING, SINGLE, DOUBLE, TEXT, WIDE_TEXT, BYTES, DAY, MOMENT };

typedef struct column_type {
    const char *name;
    enum family family;
    SQLSMALLINT code;     /* that SQLDescribeCol gives */
    int size, scale;      /* unless the declaration has its own; a MOMENT's scale is its digits of a second */
    int most_size;        /* that a declaration may ask for; 0 when it takes none */
    const char *shown_as; /* in place of the name */
    int64_t least, most;  /* of a WHOLE; the years of a MOMENT */
    int ticks_a_minute;   /* a MOMENT is rounded to these */
    bool is_padded, is_zoned;
    bool is_large; /* it cannot be a key */
} column_type;

enum fault {
    NO_FAULT,
    DUPLICATE_KEY,
    NULL_VALUE,
    FAILED_CHECK,
    NO_PARENT,
    TOO_LONG,
    TOO_LARGE,
    NOT_A_NUMBER,
    NOT_A_DATE,
    GENERATED,
    RAISED, /* by a trigger */
    DEADLOCK,
    NO_SAVEPOINT,
    READ_ONLY,
    BAD_STATEMENT,
    /* The rest come from the driver, and ODBC gives their states. */
    BAD_C_TYPE,
    BAD_PRECISION,
    BAD_CHARACTERS,
    CUT_TEXT,
    CUT_NUMBER,
    CUT_TIME,
    BAD_ORDER,
    BUSY,
    IGNORED_KEY,
    FAULTS
};

typedef struct fault_report {
    const char *state;
    int native;
    const char *text;
    bool undoes_all; /* the transaction, and not just the statement */
} fault_report;

/* The first rule whose pattern matches a whole statement says what becomes of it. */
struct rule {
    const char *pattern;
    enum {
        RUN,     /* the replacement, in SQLite and in a transaction */
        ASK,     /* the same, but it starts no transaction */
        MARK,    /* the same, but it needs one */
        SET,     /* the replacement has settings, as in a connection string */
        OUTSIDE, /* it does nothing, and is refused in a transaction that has changes */
        REFUSE,  /* the replacement says why */
        CREATE,
        DROP,
        COMMIT,
        ROLLBACK,
        CALL, /* the statements that the table "procedures" has under this name */
    } action;
    const char *replacement;
};

struct vendor {
    const char *keyword; /* for Product= in the connection string */
    const char *name, *schema, *catalog;
    const char *settings; /* at first: on purpose the least convenient that a site may have */
    const column_type *types;
    const struct rule *rules;
    const char *const *respellings; /* pairs of a pattern and what SQLite has for it */
    const char *dictionary;         /* makes the product's catalogue out of the views "tables" and "columns" */
    fault_report faults[FAULTS];

    /* Narrow text is UTF-8 only if this variable ends so. */
    const char *encoding_variable, *utf8_ending;
    int most_digits, most_second_digits; /* of a parameter */
    int most_short_bytes;                /* of a parameter whose type is not a long one */
    bool lacks_bigint;
    bool narrows_parameters; /* SQL_VARCHAR goes through the code page */
    bool reads_forwards;     /* SQLGetData cannot go back to an earlier column */
    bool has_one_result;     /* unread rows keep the connection busy */
    bool drops_leading_zero; /* .5 */
    enum { STOPS, UNDOES_ARRAY, GOES_ON } after_bad_row;
    bool counts_each_row;    /* of a parameter array, and what triggers change too */
    bool needs_no_semicolon; /* between statements */

    bool folds_names; /* to capitals, unless they are quoted */
    bool definitions_commit;
    bool keys_need_not_null;
    bool empty_is_null;
    bool cuts_digits, cuts_blanks; /* where others round, or refuse */
    bool pads_comparisons, ignores_case;
};

extern const struct vendor oracle, sql_server, db2, unknown;
