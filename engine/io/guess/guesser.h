/* What the source says about its own values, shared by the code that looks at them and the code that settles types. */
#pragma once

#include "engine/io/guess/type_guess.h"

struct mw_guesser {
    mw_number_style own; /* the only style that may be guessed, if `has_own_marks` */
    bool has_own_marks;
    char delimiter;
    mw_str currency;                /* terminated, and empty if there is none */
    const char *null, *other_nulls; /* or NULL */
};

/* The styles of number, and the formats of day, that all the column's numbers and dates have. */
static inline unsigned mw_styles_left(const mw_column_guess *column)
{
    return MW_ALL_STYLES & ~(unsigned)column->spelling.styles_out;
}

static inline unsigned mw_days_left(const mw_column_guess *column)
{
    return column->spelling.times_out == MW_ALL_TIMES ? 0 : MW_ALL_DAYS & ~column->spelling.days_out;
}

static inline mw_time_format mw_time_format_of(const mw_column_guess *column)
{
    return (mw_time_format)__builtin_ctz(~(unsigned)column->spelling.times_out);
}

static inline mw_type mw_date_type_of(const mw_column_guess *column)
{
    return column->spelling.traits & MW_HAS_TIME ? MW_DATETIME : MW_DATE;
}

/* Once true it stays so, whatever else is seen. */
bool mw_is_text(const mw_column_guess *column);
