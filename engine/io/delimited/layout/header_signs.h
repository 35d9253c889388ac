/* How much a line looks like a header, or like a further row of one. */
#pragma once

#include "engine/io/delimited/layout/likeness.h"

/* Above 0, the first of these lines is likelier a header than a row. One that shows nothing either way has 1, since
 * most files have a header. When it `must_be_one`, its figures are not held against it. */
double mw_header_strength(const mw_profile *profile, const mw_line *lines, size_t count, bool must_be_one);
/* What to take off that, because its cells come again in their columns, as values do. Reads many lines. */
double mw_recurrence(const mw_line *lines, size_t count);
/* Whether each column has a heading of its own, but perhaps the first. */
bool mw_names_every_column(const mw_line *line);
/* How many of the lines the header has, if the first is its first: 1, and any rows of units or of further headings. */
size_t mw_count_header_rows(const mw_profile *profile, const mw_line *lines, size_t count);
/* For a header with fewer cells than the rows below it. Above 0, its first headings are missing; below 0, its last. 0
 * when nothing tells. */
int mw_side_of_missing_headings(const mw_line *lines, size_t count, size_t width);
