/* What the rows of a table look like, and so whether some line is one of them. Whatever skips a line on a guess asks
 * here first. */
#pragma once

#include "engine/io/delimited/layout/sample.h"

typedef struct mw_column_profile {
    uint32_t kinds[MW_CELL_KINDS]; /* how many rows have each */
    mw_cell_kind kind;             /* the figure that most have, or else MW_CELL_WORDS */
    size_t most_words;
    bool is_usual; /* nearly every row fills it */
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

/* A line's cells beside the columns that they would be in. */
typedef struct mw_comparison {
    size_t matches, clashes; /* in columns of figures: that kind of figure, and anything else */
    size_t holes;            /* usual columns that it leaves empty */
} mw_comparison;

mw_comparison mw_compare_line(const mw_profile *profile, const mw_line *line);

typedef enum mw_likeness { MW_UNLIKE_A_ROW, MW_PERHAPS_A_ROW, MW_LIKE_A_ROW } mw_likeness;

mw_likeness mw_row_likeness(const mw_profile *profile, const mw_line *line);
/* Whether a line shows that people wrote it for people. One that is merely unlike a row may be a damaged row. */
bool mw_is_remark(const mw_profile *profile, const mw_line *line);
/* Whether it starts with a mark such as # or //. */
bool mw_is_marked_as_comment(const mw_line *line);
/* As in "Account:". */
bool mw_starts_with_label(const mw_line *line);

/* So many lines that are alike are rows, whatever they hold. */
enum { MW_LONGEST_ROW_PATTERN = 8 };

/* The first of these lines above a header that looks like a row, of this table or of another; or `count`. */
size_t mw_first_row_above(const mw_profile *profile, const mw_line *lines, size_t count);
