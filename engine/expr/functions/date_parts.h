/* The names by which the functions of dates take a part, such as 'MM' and 'HH24'. */
#pragma once

#include "engine/value/dates/date.h"

/* In any letter case. NULL when the text names no part. */
const mw_date_part *mw_date_part_named(mw_str text);
