/* Makes up rows for a mapping's sources, so that each of its branches gets some. docs/invented.md says how. */
#pragma once

#include "engine/analysis/coverage/coverage.h"

/* What spells NULL in the CSV of invented rows. */
#define MW_INVENTED_NULL "\\N"

typedef struct mw_invent_options {
    const mw_document *document; /* need not be valid */
    const mw_bindings *bindings; /* or NULL. It has no source_texts */
    /* The names of the sources to invent rows for; NULL for all that `bindings` gives no file. The first rows of the
     * others are read, so that invented rows match them. */
    const mw_strings *sources;
    /* For some of those sources: rows that stay as they are, and come before any new ones. Each is CSV as in
     * mw_invented_source; a column that names no port is ignored, and a port with no column gets invented values. */
    mw_binding_list kept;
    const char *folder; /* where files of the rows will lie, for a port that holds a file's name; or NULL */
    bool is_thorough;   /* more rows, to tell versions apart: each term and list item, NULLs and odd values */
    /* Branches to reach before all others, even at their cost. One that is an ABORT is the only one to be reached. */
    const mw_branch *aims;
    size_t aim_count;
    uint64_t budget;           /* for the search, in values copied; 0 for the usual one */
    const atomic_bool *cancel; /* or NULL */
    mw_progress *progress;     /* its bytes count branches here; or NULL */
} mw_invent_options;

typedef struct mw_invented_source {
    const mw_node *node;     /* in the invention's plan */
    MW_VEC(mw_value *) rows; /* a value for each of its endpoint's ports, as the source would read it from its file */
    const char *csv;         /* the same under the ports' names, with MW_INVENTED_NULL */
} mw_invented_source;

typedef struct mw_invention {
    mw_arena arena;
    mw_status status; /* MW_OK, MW_CANCELLED or MW_FAILED; the rest is empty unless it is MW_OK */
    mw_error error;
    mw_plan *plan; /* with no source opened, and the columns of invented dynamic sources listed. It has any problems */
    MW_VEC(mw_invented_source) sources;
    mw_coverage coverage;        /* of a run on the rows */
    const char *failure;         /* why that run fails, where no rows were found that avoid it; otherwise NULL */
    mw_strings unset_parameters; /* that have no value, and on which a branch that was not found depends */
    uint64_t rejected;           /* by that run */
} mw_invention;

/* The source has ports, or is dynamic and gets some. */
bool mw_can_invent_for(const mw_node *source);
/* Never NULL. The same mapping, bindings and day give the same rows. It writes nothing, and its work is bounded. */
mw_invention *mw_invent(const mw_invent_options *options);
/* Accepts NULL. */
void mw_invention_free(mw_invention *invention);

/* Makes the rows stand for their sources in a check with these bindings. All that it adds lives in `arena`. */
void mw_bind_invented(mw_arena *arena, const mw_invention *invention, mw_bindings *bindings);
