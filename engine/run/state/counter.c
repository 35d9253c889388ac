#include "engine/run/state/counter.h"

#include <inttypes.h>

#define EXHAUSTED "exhausted"

bool mw_counter_resume(mw_counter *counter, const char *saved)
{
    int64_t next;
    if (strcmp(saved, EXHAUSTED) == 0)
        counter->is_exhausted = true;
    else if (!mw_parse_int(saved, &next))
        return false;
    else if (counter->cycles || mw_counter_is_before(counter, counter->next, next))
        counter->next = next;
    return true;
}

const char *mw_counter_text(mw_arena *arena, const mw_counter *counter)
{
    return counter->is_exhausted ? EXHAUSTED : mw_printf(arena, "%" PRId64, counter->next);
}

void mw_counter_skip(mw_counter *counter, uint64_t count)
{
    enum { SHARES = 100 };
    if (mw_counter_has_ended(counter))
        return;
    /* Unsigned, since the distance to the end may pass 63 bits. */
    uint64_t next = (uint64_t)counter->next, end = (uint64_t)counter->end, increment = (uint64_t)counter->increment;
    uint64_t left = counter->increment > 0 ? (end - next) / increment : (next - end) / -increment;
    count = MW_MIN(count, left / SHARES);
    counter->next = (int64_t)(next + count * increment);
    counter->drawn += count;
}
