/* How the month and the day of one date bear on one another: there is no 30th of February. */
#include "engine/analysis/proof/meaning/derivation.h"

#include "engine/value/dates/date.h"

enum { LEAP_YEAR = 2024, LONGEST_MONTH = 31 };

/* The date that the unknown is this part of, or NULL. */
static const mw_unknown *date_with_part(const mw_unknown *unknown, mw_date_part part)
{
    const mw_derivation *derivation = unknown->derivation;
    bool is_part = derivation && mw_is_one_of(derivation->expr, "GET_DATE_PART") &&
                   mw_fixed_argument(derivation->expr, 1) && *(const mw_date_part *)derivation->expr->prepared == part;
    return is_part ? derivation->from.unknown : NULL;
}

static void limit_days(mw_reader *reader, mw_unknown *month, mw_unknown *day)
{
    for (int number = 1; number <= MW_MONTHS; number++) {
        int days = mw_days_in_month(LEAP_YEAR, number);
        if (days < LONGEST_MONTH)
            mw_add_fact(reader->logic,
                        MW_OR(reader->logic, mw_compare_with(reader, month, MW_BELOW | MW_ABOVE, mw_integer(number)),
                              mw_compare_with(reader, day, MW_BELOW | MW_SAME, mw_integer(days))));
    }
}

void mw_relate_months_and_days(mw_reader *reader)
{
    const mw_unknowns *all = &reader->logic->unknowns;
    MW_EACH (month, all) {
        const mw_unknown *date = date_with_part(*month, MW_MONTH);
        for (size_t i = 0; date && i < all->count && mw_can_afford_relations(reader->logic);
             i++, reader->logic->budget--)
            if (date_with_part(all->items[i], MW_DAY) == date)
                limit_days(reader, *month, all->items[i]);
    }
}
