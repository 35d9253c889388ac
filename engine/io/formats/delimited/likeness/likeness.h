/* Whether a line is one of a table's rows. Whatever skips a line on a guess asks here first. */
#pragma once

#include "engine/io/formats/delimited/likeness/profile.h"

/* A line that may be a row is skipped only if it stands above a header that is certain. */
typedef enum mw_likeness { MW_UNLIKE_A_ROW, MW_PERHAPS_A_ROW, MW_LIKE_A_ROW } mw_likeness;

mw_likeness mw_row_likeness(const mw_profile *profile, const mw_line *line);
/* Whether a line has some sign of being a title or a remark. */
bool mw_may_be_remark(const mw_profile *profile, const mw_line *line);
/* Whether the signs are such as no row would have, not even a damaged one. */
bool mw_is_remark(const mw_profile *profile, const mw_line *line);

/* This many lines that are alike count as rows, whatever they hold. */
enum { MW_LONGEST_ROW_PATTERN = 8 };

/* The first of these lines that looks like a row, of this table or of another; or `count`. When they `touch_header`, no
 * gap parts them from one, as none would in a file that has been sorted. */
size_t mw_first_row_among(const mw_profile *profile, const mw_line *lines, size_t count, bool touch_header);
/* How many of the lines at the start of a table with no header are its title. */
size_t mw_count_title_lines(const mw_profile *profile, const mw_line *lines, size_t count);
