/* What the families of inverses share: the question, and the ways to answer it. */
#pragma once

#include "engine/analysis/invent/values/inverses.h"
#include "engine/analysis/invent/values/lenient_arithmetic.h"
#include "engine/value/dates/date.h"
#include "engine/value/numbers/decimal.h"

enum { MW_MOST_GUESSES = 6 };

typedef struct mw_guesser {
    mw_arena *arena;
    const mw_settings *settings;
    const mw_expr *expr; /* NULL for a port's conversion */
    const mw_value *operands;
    size_t count, index;
    mw_type type;     /* of the operand that may change */
    mw_value present; /* its value, which may be NULL */
    mw_value wanted;
    mw_guesses *guesses;
    size_t first; /* of the guesses that answer this question */
} mw_guesser;

typedef void mw_guess_fn(const mw_guesser *guesser);

/* Each function may be NULL. */
typedef struct mw_inverse {
    const char *name;       /* of a function, or an operator's sign */
    mw_guess_fn *guess;     /* what is wanted is not NULL, and is of the result's family */
    mw_guess_fn *accept;    /* for mw_guess_accepted_operand */
    mw_guess_fn *give_null; /* where an operand that is not NULL can give NULL */
} mw_inverse;

/* Each ends with a row that has no name. */
extern const mw_inverse mw_choice_inverses[], mw_text_inverses[], mw_search_inverses[], mw_number_inverses[],
    mw_date_inverses[], mw_conversion_inverses[], mw_pattern_inverses[], mw_code_inverses[];

/* Adds the value in the operand's type, or its neighbours on both sides where that type cannot hold it. Ignores NULL,
 * a value of another family, a repeat, and whatever comes after MW_MOST_GUESSES. */
void mw_offer(const mw_guesser *guesser, mw_value value);
void mw_offer_text(const mw_guesser *guesser, mw_str text);
void mw_offer_null(const mw_guesser *guesser);
/* The values just above and just below. Text has its last character changed. */
void mw_offer_neighbours(const mw_guesser *guesser, mw_value value);

/* 'A', 1, or a day that every month has in a recent month that has every day. */
mw_value mw_ordinary_value(mw_type type);
/* An operand's value or, in place of NULL, an ordinary one of its type. */
mw_value mw_operand_or_ordinary(const mw_guesser *guesser, size_t index);
/* These give `otherwise` for an operand that is NULL or left out. */
mw_str mw_text_operand(const mw_guesser *guesser, size_t index, const char *otherwise);
int64_t mw_whole_operand(const mw_guesser *guesser, size_t index, int64_t otherwise);
/* Empty for NULL. */
mw_str mw_present_text(const mw_guesser *guesser);
/* The nearest whole number. Like mw_whole_operand, it is held to a range in which sums cannot overflow. */
int64_t mw_nearest_whole(const mw_value *number);
/* The length that the operand always has, because it is cut or padded to that; or 0. */
size_t mw_fixed_length(const mw_guesser *guesser);

/* The following give NULL where they fail, and for an argument that is NULL. */

/* What the call gives with this value for the operand. Only for a function that is MW_FN_STRICT. */
mw_value mw_result_with(const mw_guesser *guesser, mw_value operand);
/* What another function gives, which must be one that needs no preparation. */
mw_value mw_result_of(const mw_guesser *guesser, const char *function, const mw_value *arguments, size_t count);
