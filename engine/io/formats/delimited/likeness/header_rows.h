/* Headers that go on below their first line. */
#pragma once

#include "engine/io/formats/delimited/likeness/profile.h"

/* Whether each column has a heading of its own, but perhaps the first. */
bool mw_names_every_column(const mw_line *line);
/* How many of the lines the header has, if the first is its first: 1, and any rows of units or of further headings. */
size_t mw_count_header_rows(const mw_profile *profile, const mw_line *lines, size_t count);
