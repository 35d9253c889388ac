/* Compares the lines that a run would skip with the rows below them. Only a setting that is firm may pass over a line
 * that looks like a row. */
#pragma once

#include "engine/io/formats/delimited/reading/header_line.h"

/* Whether lines below the header's first are skipped on a guess, for which the layout needs its profile. */
bool mw_skips_on_a_guess(const mw_csv_settings *settings);
/* Fails if a row stands above the header. Sets its profile, and leaves it only those further rows that are no data. */
mw_status mw_check_surroundings(mw_header_search *s, mw_header_candidate *header);
/* For a file with no header. Sets the profile, and passes those of the guessed lines that are still a title. */
mw_status mw_pass_title(mw_header_search *s, mw_file_place top, mw_csv_layout *layout);
