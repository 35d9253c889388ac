/* Sentences that say which settings would give a string another type. They are stored as ports' descriptions and known
 * again by how they start. Settings are spelt key="value", and ", or " parts one choice from the next. */
#pragma once

#include "engine/io/guess/guesser.h"

/* Of numbers that only a declared port reads, with a choice for each of the one or two `styles`. */
const char *mw_doubt_of_numbers(mw_arena *arena, const mw_guesser *guesser, const mw_column_guess *column,
                                unsigned styles, bool are_marks_sure);
const char *mw_doubt_of_currencies(mw_arena *arena, const mw_column_guess *column);
/* With a choice for each of the `days`. With none, of dates that are spelt in several ways. */
const char *mw_doubt_of_dates(mw_arena *arena, const mw_column_guess *column, unsigned days);
const char *mw_doubt_of_oddities(mw_arena *arena, const mw_column_guess *column);
