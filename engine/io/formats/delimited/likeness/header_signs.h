/* How much a line looks like a header. */
#pragma once

#include "engine/io/formats/delimited/likeness/likeness.h"

/* A line's cells, by what they speak for. */
typedef struct mw_header_signs {
    double over_figures, as_data;
    double known; /* headings, of which one with several words counts for less */
} mw_header_signs;

/* Each of these judges the first of the lines, by those below it. */
mw_header_signs mw_find_header_signs(const mw_profile *profile, const mw_line *lines, size_t count);
bool mw_is_known_heading(const mw_line *lines, size_t count, size_t column);
/* Above 0, the first of these lines is likelier a header than a row. One that shows nothing either way has 1, since
 * most files have a header. When it `must_be_one`, its figures are not held against it. */
double mw_header_strength(const mw_profile *profile, const mw_line *lines, size_t count, bool must_be_one);
/* What to subtract from that score when the line's cells recur in their columns, as values do. Reads many lines. */
double mw_recurrence(const mw_line *lines, size_t count);
/* For a header with fewer cells than the rows below it. Above 0, its first headings are missing; below 0, its last. 0
 * when nothing tells. */
int mw_side_of_missing_headings(const mw_line *lines, size_t count, size_t width);
size_t mw_count_equal_cells(const mw_line *line, const mw_line *other);
