/* What a translation is asked for, and the script that it gives. */
#pragma once

#include "engine/run/run.h"

typedef struct mw_sql_dialect mw_sql_dialect;

#define MW_SQL_DIALECTS "spark", "duckdb"
/* Starts the text of each failure that an exported script raises itself. */
#define MW_SQL_FAILURE "mapwright: "
/* The same in a script that reports to this program. The node's index, a space and the reason follow. */
#define MW_SQL_REPORTED_FAILURE "mapwright failure "
/* Starts each row that holds counts. */
#define MW_SQL_COUNTS "mapwright counts"

/* NULL when there is none. */
const mw_sql_dialect *mw_sql_dialect_named(const char *name);

typedef struct mw_sql_options {
    const mw_sql_dialect *dialect;
    const char *const *destinations; /* by node->index: where a target writes instead. It, or an item, may be NULL */
    bool reports_back;               /* the script is for mw_sql_take_counts and mw_sql_take_failure to follow */
    bool only_checks;                /* the script is not wanted, so no file is opened */
    bool runs_later;                 /* so SYSDATE is the engine's clock, unless the bindings fix it */
    bool computes_constants;         /* a constant expression is translated where it can be, instead of its value */
} mw_sql_options;

/* A number that the script prints, and the count that it adds to. */
typedef struct mw_sql_count {
    const mw_node *node;
    mw_tally tally;
    const mw_output *output; /* instead of the tally: the rows that leave here */
    const mw_port *port;     /* or the values that suffer `loss` here */
    mw_loss loss;
    bool is_subtracted;
    const char *relation, *aggregate;
} mw_sql_count;

typedef struct mw_sql_script {
    const char *text;
    MW_VEC(mw_sql_count) counts;
    const char *work_folder; /* on this machine, which a job that fails leaves behind; or NULL */
} mw_sql_script;

/* A report with no counts yet. Free it with mw_report_free. */
mw_report *mw_sql_report_new(const mw_plan *plan);
/* Adds the counts in a line that the engine printed. Returns how many there were. */
size_t mw_sql_take_counts(const mw_sql_script *script, const char *line, mw_report *report);

/* Takes the node and the reason from a failure that the script raised. False if the text is no such failure. */
bool mw_sql_take_failure(const mw_plan *plan, const char *text, mw_report *report);

/* The address that a path stands for, as in s3a://bucket/a.csv, without the folder that was put before it. NULL for a
 * file on this machine. */
const char *mw_sql_address_in(const char *path);
