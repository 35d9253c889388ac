/* The state of one translation, and the means of adding to its script.
 *
 * A stream is a relation whose columns are slots, with `_row` for the order of its rows and `_origin` for their line.
 * Expressions never raise an error for a row that a local run would reject. They give some value, and add a check that
 * says when they would. The end of each stream is a table that works out every column and check, so the engine cannot
 * skip one that nothing reads. */
#pragma once

#include "engine/convert/names/unique.h"
#include "engine/convert/sql/script/dialect.h"

/* The scale of a decimal whose values each have their own. Such a decimal is held as its text, as in '1.50'. */
enum { MW_SQL_OWN_SCALE = -1, MW_SQL_MOST_SCALE = 30 };

/* A value in SQL. Dates and datetimes are both timestamps. */
typedef struct mw_sql_term {
    const char *sql; /* needs no brackets around it */
    mw_type type;
    int scale;    /* of a decimal */
    bool is_test; /* an integer that is held as a BOOLEAN */
    bool is_long; /* a decimal that may well use all 38 digits, as a quotient does */
} mw_sql_term;

typedef enum mw_sql_fault {
    MW_SQL_ROW_ERROR, /* a local run rejects the row, unless a default replaces it */
    MW_SQL_FATAL,     /* ABORT, or a value that only a local run can work out */
} mw_sql_fault;

typedef struct mw_sql_check {
    mw_sql_fault fault;
    const char *condition, *message; /* SQL */
} mw_sql_check;

/* Columns that need only what the layers before them hold. */
typedef struct mw_sql_layer {
    mw_strings columns;
} mw_sql_layer;

/* The rows for which the expression in hand is evaluated at all: those that meet each condition of a chain. */
typedef struct mw_sql_where {
    struct mw_sql_where *outer; /* or NULL */
    const char *condition;
} mw_sql_where;

/* What is kept for a node while it is translated. */
typedef struct mw_sql_node {
    bool is_skipped;                  /* a source or a target that is refused */
    struct mw_sql_held *held;         /* a Joiner's master or a Lookup's table, once it is translated */
    const char *routed, *first_group; /* of many groups: the rows, and their column for the first group met */
    const char *is_left, *left_in;    /* of a map: that no regular group takes the row, and the relation it holds in */
} mw_sql_node;

/* "In hand" is what is being translated now: a node, an expression, or the relation that columns are added to. */
typedef struct mw_sql {
    mw_arena *arena;
    const mw_plan *plan;
    const mw_sql_options *options;
    const mw_sql_dialect *dialect;
    const struct mw_sql_callees *callees;
    mw_diags *diags;
    mw_buf text;
    mw_sql_script *script;
    mw_unique_names column_names, relation_names;
    mw_name_index refusals; /* that are reported already */
    size_t placed_counts;   /* those before it have a relation */
    size_t helper_count;
    mw_sql_term *slots;
    const char **relations; /* by stream, once it is translated */
    bool *is_condition;     /* by slot: it picks the rows of a group */
    mw_sql_node *nodes;
    struct mw_sql_reads *reads;         /* the plan's, once they are listed */
    mw_buf writes;                      /* come last, so that a job which fails has written nothing */
    mw_strings folders;                 /* that the script makes */
    const char *database, *work_folder; /* for the tables, where the dialect keeps them in files; or "" */
    bool reads_clock;

    /* What is being translated. */
    const mw_node *node;
    const char *subject; /* its port or group, or NULL */
    mw_sql_where *where; /* NULL: every row */
    MW_VEC(mw_sql_check) checks;
    bool is_inline;  /* there is no relation to add a column to */
    bool is_rounded; /* the result is rounded, so the last bit of a double does not count */
    bool is_inexact; /* since that was set, a function has relied on it */

    bool is_in_lambda;
    mw_strings variables; /* of that lambda: each name, and then its value */

    /* The relation in hand, and the columns that are still to be added to it. */
    const char *from;
    MW_VEC(mw_sql_layer) layers;
    mw_name_index layer_of;
    mw_name_index bound_at; /* by their SQL: the place in `bound` of that SQL, which its column follows */
    mw_strings bound;
    mw_strings faults; /* columns that hold a message where a row is at fault */
    mw_strings extras; /* columns that the next table keeps, for counts */
    bool has_work;     /* it is worth keeping as a table */
} mw_sql;

/* See mw_sql_expand. In the template, ` is the dialect's quote for names. */
#define MW_SQL(g, template, ...) mw_sql_expand((g)->arena, (g)->dialect, template, (const char *const[]){__VA_ARGS__})
#define MW_SQL_FIXED(g, template) MW_SQL(g, template, NULL)

/* The only ways in which users' text enters a script. */
const char *mw_sql_str(mw_sql *g, mw_str text);
const char *mw_sql_string(mw_sql *g, const char *text);
/* Quoted, and unlike every other. */
const char *mw_sql_column_name(mw_sql *g, const char *wanted);
const char *mw_sql_relation_name(mw_sql *g, const char *wanted);

const char *mw_sql_number(mw_sql *g, int64_t number);
const char *mw_sql_list(mw_sql *g, const mw_strings *items, const char *separator);
/* Reports that the node in hand cannot be translated, and gives a NULL to go on with. */
mw_sql_term mw_sql_refuse(mw_sql *g, const char *format, ...) MW_PRINTF(2);

/* Adds a column to the relation in hand, and gives its name. */
const char *mw_sql_add_column(mw_sql *g, const char *wanted, const char *sql);
bool mw_sql_is_column(const mw_sql *g, const char *sql);
/* Gives a column that holds the SQL, so that it can be read several times. Short SQL comes back as it is. */
const char *mw_sql_bind(mw_sql *g, const char *sql);
/* The same, but only for very long SQL, so that nesting it again and again does not copy it each time. */
const char *mw_sql_shorten(mw_sql *g, const char *sql);
mw_sql_term mw_sql_bound(mw_sql *g, mw_sql_term term);
#define MW_SQL_BIND(g, ...) mw_sql_bind(g, MW_SQL(g, __VA_ARGS__))

/* For the body of a lambda, which has no columns: until mw_sql_end_lambda, what is bound becomes a variable, and checks
 * are dropped. */
void mw_sql_start_lambda(mw_sql *g);
const char *mw_sql_end_lambda(mw_sql *g, const char *body);

/* Where `condition` holds, the job fails for this reason. `value` is text in SQL that the message starts with, or
 * NULL. */
void mw_sql_check_that(mw_sql *g, mw_sql_fault fault, const char *condition, const char *value, const char *reason);
/* Fails the job where the condition holds, for a value that only a local run can work out. */
void mw_sql_fail_job_where(mw_sql *g, const char *condition, const char *value, const char *reason);
/* Narrows `where`, unless the condition is NULL, and returns the one to restore. */
mw_sql_where *mw_sql_only_where(mw_sql *g, const char *condition);
/* The condition, for the rows of `where` alone. */
const char *mw_sql_within_where(mw_sql *g, const char *condition);
/* Turns the checks so far into a column. With `forgives`, row errors are no fault. */
void mw_sql_settle_checks(mw_sql *g, bool forgives);

/* Writes out the pending columns, and gives the relation that has them. */
const char *mw_sql_flush(mw_sql *g);
/* The same, where more of the node is to come, so that its own name is kept for the last step. */
const char *mw_sql_flush_steps(mw_sql *g);
/* Users' text as a line of comment. */
void mw_sql_comment(mw_sql *g, const char *text);
/* Each makes a relation, which becomes the one in hand. mw_sql_table also raises the pending faults; mw_sql_bare_table
 * is a bare table. */
const char *mw_sql_view(mw_sql *g, const char *wanted, const char *query);
const char *mw_sql_table(mw_sql *g, const char *wanted, const mw_strings *columns);
const char *mw_sql_bare_table(mw_sql *g, const char *wanted, const char *query);
/* The name of the node in hand, with this after it. */
const char *mw_sql_part(mw_sql *g, const char *part);
/* Starts work on a node, after finishing the one before. */
void mw_sql_begin_node(mw_sql *g, const mw_node *node);

/* Counts `aggregate` over `relation`, or with none over the next table. */
void mw_sql_add_count(mw_sql *g, mw_sql_count count);
void mw_sql_count_loss(mw_sql *g, const mw_port *port, mw_loss loss, const char *condition);
/* Adds the statement that prints them all. */
void mw_sql_print_counts(mw_sql *g);
