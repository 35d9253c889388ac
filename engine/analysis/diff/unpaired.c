#include "engine/analysis/diff/unpaired.h"

struct mw_unpaired_queue {
    MW_VEC(size_t) positions;
    size_t taken;
};

void mw_unpaired_add(mw_unpaired *unpaired, const char *key, size_t position)
{
    size_t at = unpaired->queues.count;
    if (!mw_name_index_find(&unpaired->keys, mw_str_of(key), &at)) {
        mw_name_index_add(unpaired->arena, &unpaired->keys, key, at);
        MW_PUSH(unpaired->arena, &unpaired->queues, {0});
    }
    MW_PUSH(unpaired->arena, &unpaired->queues.items[at].positions, position);
}

bool mw_unpaired_take(mw_unpaired *unpaired, const char *key, size_t *position)
{
    size_t at;
    if (!mw_name_index_find(&unpaired->keys, mw_str_of(key), &at))
        return false;
    struct mw_unpaired_queue *queue = &unpaired->queues.items[at];
    if (queue->taken == queue->positions.count)
        return false;
    *position = queue->positions.items[queue->taken++];
    return true;
}
