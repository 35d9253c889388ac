#include "engine/analysis/today.h"

#include "engine/value/dates/date.h"

mw_date mw_time_for_today(void)
{
    enum { SECONDS_INTO_DAY = (13 * 60 + 24) * 60 + 35 };
    mw_date time = mw_date_truncate(mw_date_now(), MW_DAY);
    mw_date_add(time, MW_SECOND, SECONDS_INTO_DAY, &time);
    return time;
}
