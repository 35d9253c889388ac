/* Reads a delimited source to learn how it is laid out and what its columns hold. */
#pragma once

#include "engine/io/formats/delimited/reading/source.h"
#include "engine/io/formats/delimited/survey/rows.h"

/* Set `arena` and `node`, and zero the rest. It must not move. */
typedef struct mw_survey {
    mw_arena *arena; /* everything below lives there */
    const mw_node *node;
    mw_csv_settings settings; /* the source's, with what was guessed */
    mw_csv_layout first;      /* the first file's */
    mw_row_survey rows;
} mw_survey;

/* Guesses the layout of the node's files, and looks at every column that any of them has. Notes what is skipped, what
 * is in doubt and what a run would reject. */
mw_status mw_survey_files(mw_survey *survey, mw_inference *inference, mw_error *error);
/* The same for about `size` bytes of a dynamic source's first file, which is open at its start and is left there. */
mw_status mw_survey_start(mw_survey *survey, const char *path, mw_csv_file *file, size_t size, mw_inference *inference,
                          mw_error *error);
/* Looks at the columns of the source's ports, under the settings that it has. */
mw_status mw_survey_ports(mw_survey *survey, uint64_t rows, const atomic_bool *cancel, mw_error *error);
