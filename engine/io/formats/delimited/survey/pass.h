/* One reading of a source's files, under the settings that its survey has so far. */
#pragma once

#include "engine/io/formats/delimited/guess/guess.h"
#include "engine/io/formats/delimited/survey/survey.h"

typedef struct mw_survey_pass {
    mw_survey *survey;
    mw_layout_guess *guess; /* NULL: the columns are the source's ports, and its settings stay */
    mw_strings paths;
    const atomic_bool *cancel;
    uint64_t rows;
    mw_csv_file *open_file; /* the first, while it is still at its start; or NULL */
    mw_str text;            /* if there is any, it is read in place of the files */
    bool is_cut, finds_types;
    bool is_for_run;           /* which counts its own rejects */
    const mw_csv_wants *known; /* by which the first file's header is found */

    /* Results. */
    mw_inference skipped; /* its notes */
    size_t footer;        /* the longest */
    size_t unnoted_files;
    bool has_read_all;
} mw_survey_pass;

mw_status mw_open_surveyed_file(mw_survey_pass *p, size_t index, mw_csv_file *file, mw_error *error);
/* Starts the survey's rows afresh. */
mw_status mw_read_pass(mw_survey_pass *p, mw_error *error);
