/* Putting rows into one group, and giving a row its place there. */
#include "engine/analysis/invent/pursuit/pursuit.h"

#include "engine/kinds/sorting.h"
#include "engine/value/order/compare.h"

enum { LAST_PLACE = 30, MOST_GROUPS_TRIED = 8 };

static mw_value value_in(mw_pursuit *pursuit, const mw_scene *scene, uint32_t slot)
{
    return mw_value_at(pursuit->viewer, mw_end_of(scene), slot);
}

static bool move(mw_pursuit *pursuit, const mw_scene *scene, uint32_t slot, mw_range range)
{
    return mw_pursue_slot(pursuit, mw_end_of(scene), slot, mw_wish_for(pursuit->viewer, range));
}

bool mw_pursue_same_keys(mw_pursuit *pursuit, const mw_scene *scene, const mw_scene *model, const mw_slots *keys)
{
    for (size_t i = 0; keys && i < keys->count; i++)
        if (!move(pursuit, scene, keys->items[i], mw_range_of(value_in(pursuit, model, keys->items[i]))))
            return false;
    return true;
}

bool mw_pursue_companion(mw_pursuit *pursuit, const mw_scene *scene, const mw_slots *keys)
{
    const mw_scene *model = mw_unmerged(scene);
    unsigned liberties = pursuit->licence.liberties;
    pursuit->licence.liberties &= ~(unsigned)MW_DROPS_CHOICES;
    bool is_kept = model && mw_keep_route(pursuit, scene) && mw_pursue_same_keys(pursuit, scene, scene, keys);
    pursuit->licence.liberties = liberties;
    return is_kept && mw_wish_for_row(pursuit, (mw_addition){model->root.source, &model->root});
}

bool mw_have_same_keys(mw_pursuit *pursuit, const mw_scene *one, const mw_scene *other, const mw_slots *keys)
{
    MW_EACH (key, keys) {
        mw_value a = value_in(pursuit, one, *key), b = value_in(pursuit, other, *key);
        if (!mw_value_same(&a, &b))
            return false;
    }
    return true;
}

/* The companion of a merged row might only be merged into it. */
bool mw_pursue_larger_group(mw_pursuit *pursuit, const mw_scene *scene, const mw_slots *keys)
{
    size_t tries = 0;
    MW_EACH (other, &pursuit->recording->by_stream[scene->stream->id])
        if (scene->is_merged && !mw_first_way(pursuit, 2) && !mw_have_same_keys(pursuit, scene, *other, keys) &&
            tries++ < MOST_GROUPS_TRIED && MW_ATTEMPT(pursuit, mw_pursue_same_keys(pursuit, scene, *other, keys)))
            return true;
    return mw_pursue_companion(pursuit, scene, keys);
}

/* 0 when no place would do. */
static size_t first_place_granted(mw_pursuit *pursuit, const mw_ranking *ranking, const mw_wish *wish)
{
    for (size_t place = 1; place <= MW_MIN(ranking->most_rows, (uint64_t)LAST_PLACE); place++) {
        mw_value value = mw_integer((int64_t)place);
        if (mw_grants(pursuit->viewer, wish, &value))
            return place;
    }
    return 0;
}

/* Equal values share a place, so each row that is to come before this one needs a better value. */
bool mw_pursue_place(mw_pursuit *pursuit, const mw_scene *scene, const mw_node *node, const mw_wish *wish)
{
    const mw_sort_key *key = node->ranking->value->items;
    unsigned better = key->order.descending ? MW_RANGE_ABOVE : MW_RANGE_BELOW;
    const mw_range ahead = {.parts = better, .value = value_in(pursuit, scene, key->slot)};
    size_t wanted = first_place_granted(pursuit, node->ranking, wish), place = 1;
    if (!wanted || mw_is_null(&ahead.value))
        return wanted && move(pursuit, scene, key->slot, (mw_range){.parts = MW_RANGE_PRESENT});
    mw_range best = ahead;
    mw_scenes behind = {0};
    MW_EACH (other, &pursuit->recording->by_stream[scene->stream->id]) {
        mw_value value = value_in(pursuit, *other, key->slot);
        if (*other == scene || mw_was_refused(*other) || !mw_have_same_keys(pursuit, scene, *other, node->rival_keys))
            continue;
        if (mw_range_has(&best, &value))
            best.value = value;
        if (mw_range_has(&ahead, &value))
            place++;
        else
            MW_PUSH(pursuit->viewer->arena, &behind, *other);
    }
    if (place >= wanted)
        return move(pursuit, scene, key->slot, best);
    MW_EACH (other, &behind)
        if (place < wanted &&
            MW_ATTEMPT(pursuit, mw_keep_route(pursuit, *other) && move(pursuit, *other, key->slot, ahead)))
            place++;
    return place == wanted || mw_pursue_companion(pursuit, scene, node->rival_keys);
}
