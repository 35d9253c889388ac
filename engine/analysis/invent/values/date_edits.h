/* Changing some parts of a date, and keeping the rest as far as the calendar allows. */
#pragma once

#include "engine/analysis/invent/values/guesser.h"

/* Each offers the operand's present value, changed. A number that no date has becomes the nearest that one has. */
void mw_offer_with_part(const mw_guesser *guesser, mw_date_part part, int64_t number);
/* With the parts that the text gives in the format, which may be any that can be written. Its neighbours follow. */
void mw_offer_date_written_as(const mw_guesser *guesser, mw_str text, const mw_date_format *format);

/* As GET_DATE_PART gives it. */
int64_t mw_part_of_date(mw_date date, mw_date_part part);
/* The smallest part that a format shows, down to the second. */
mw_date_part mw_smallest_part(const mw_date_format *format);
