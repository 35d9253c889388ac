/* What the rows of a table look like. */
#pragma once

#include "engine/io/formats/delimited/likeness/line_signs.h"

typedef struct mw_column_profile {
    uint32_t kinds[MW_CELL_KINDS]; /* how many rows have each */
    mw_cell_kind kind;             /* the figure that most have, or else MW_CELL_WORDS */
    size_t most_words;
    bool is_usual;    /* nearly every row fills it */
    bool is_declared; /* its port reads nothing but figures */
    bool has_years, has_fractions;
} mw_column_profile;

typedef struct mw_profile {
    mw_column_profile *columns;
    size_t width, rows;
    size_t usual_columns, figure_columns;
    bool has_table;              /* two lines or more have its width */
    bool has_labels, has_spaces; /* rows too have a colon after their first cell, or a space after a delimiter */
} mw_profile;

/* From those of the lines that have this width, and seem to be in the body of the table. */
mw_profile mw_profile_of(mw_arena *arena, const mw_line *lines, size_t count, size_t width);
/* Says that the column's port reads only numbers, or only dates. */
void mw_declare_column(mw_profile *profile, size_t column, mw_cell_kind kind);

/* A line's cells beside the columns that they would be in. */
typedef struct mw_comparison {
    size_t matches, clashes; /* in columns of figures: that kind of figure, and anything else */
    size_t holes;            /* usual columns that it leaves empty */
    bool defies_port;        /* a clash is in a declared column */
} mw_comparison;

mw_comparison mw_compare_line(const mw_profile *profile, const mw_line *line);
