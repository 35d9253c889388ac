/* What stands around the digits of an amount: its sign, as in -5, 5- and (5), and its currency. */
#pragma once

#include "engine/value/value.h"

enum { MW_CURRENCY_SIZE = 12 }; /* the most bytes in a currency, and its terminator */

typedef enum mw_amount_sign {
    MW_NO_SIGN,
    MW_MINUS,
    MW_PLUS,
    MW_OTHER_MINUS, /* −5, 5- or (5) */
} mw_amount_sign;

typedef struct mw_amount {
    mw_str digits;   /* the rest of the text, which is not empty and may be anything */
    mw_str currency; /* empty if it has none */
    mw_amount_sign sign;
} mw_amount;

static inline bool mw_amount_is_negative(const mw_amount *amount)
{
    return amount->sign == MW_MINUS || amount->sign == MW_OTHER_MINUS;
}

/* Takes one sign, and `currency` unless that is empty, off the ends of `text`, in either order. False when nothing is
 * left, or a second sign is. */
bool mw_amount_split(mw_str text, mw_str currency, mw_amount *amount);
/* The first well-known currency, or %, that stands before or after the digits of `text`. Empty if there is none. */
mw_str mw_amount_find_currency(mw_str text);
/* Whether the text could be told from the number that it stands beside. */
bool mw_currency_is_valid(mw_str currency);
