#include "engine/convert/names/unique.h"

const char *mw_take_unique_name(mw_arena *arena, mw_unique_names *names, const char *wanted)
{
    const char *name = wanted;
    size_t place = 0;
    mw_name_index_find(&names->places, mw_str_of(wanted), &place);
    while (!mw_name_index_add(arena, &names->places, name, names->last_numbers.count))
        name = mw_printf(arena, "%s%s%zu", wanted, names->separator ?: "", ++names->last_numbers.items[place]);
    MW_PUSH(arena, &names->last_numbers, 1);
    return name;
}

bool mw_is_name_taken(const mw_unique_names *names, const char *name)
{
    return mw_name_index_find(&names->places, mw_str_of(name), &(size_t){0});
}
