/* The stages of inventing, in their order. Each stops early when mw_must_stop says so, and leaves good rows. */
#pragma once

#include "engine/analysis/invent/attempt.h"

/* Meets as many goals as it can. Sets the `why` of the others' branches, where it has seen a reason. */
void mw_meet_goals(mw_inventor *inventor, mw_progress *progress);
/* Leaves out the rows that no goal needs. */
void mw_trim_rows(mw_inventor *inventor);
void mw_try_without_row(mw_inventor *inventor, mw_row_place place);
/* Gives rows plausible values and matches where no goal needs others, and each source an ordinary first row. */
void mw_make_rows_ordinary(mw_inventor *inventor);
/* For an attempt's `is_enough`: every stream has as many rows as before, and as many find a match. */
bool mw_loses_no_row(const mw_inventor *inventor, const mw_recording *recording);
/* Adds rows like those that reach the targets, with NULLs, signs, fractions, padding and other letter case. */
void mw_add_odd_rows(mw_inventor *inventor);
/* Adds table rows that lie on the edge of each term of a match's condition. */
void mw_add_near_matches(mw_inventor *inventor);
/* Gives the rows that miss a real table, of which only the start was read, keys that the rest is unlikely to have. */
void mw_move_missing_keys(mw_inventor *inventor);
/* Moves what look like header and trailer records to the ends of their sources. */
void mw_arrange_rows(mw_inventor *inventor);
