#include "engine/convert/names/multimap.h"

void mw_multimap_add(mw_arena *arena, mw_multimap *map, const char *name, const void *thing)
{
    size_t at = map->lists.count;
    if (mw_name_index_add(arena, &map->places, name, at)) /* most names have one thing */
        MW_PUSH(arena, &map->lists, {.items = MW_NEW(arena, void *), .capacity = 1});
    else
        mw_name_index_find(&map->places, mw_str_of(name), &at);
    MW_PUSH(arena, &map->lists.items[at], (void *)thing);
}

mw_pointers mw_multimap_find(const mw_multimap *map, const char *name)
{
    size_t at;
    return mw_name_index_find(&map->places, mw_str_of(name), &at) ? map->lists.items[at] : (mw_pointers){0};
}

void *mw_multimap_first(const mw_multimap *map, const char *name)
{
    mw_pointers found = mw_multimap_find(map, name);
    return found.count ? found.items[0] : NULL;
}
