/* Finding a port in a list, by name or by slot. */
#include "engine/model/plan/plan.h"

enum { FEWEST_INDEXED = 32 };

/* Two hash tables of positions, counted from 1. It covers the first `count` items of one array, so it is void for a
 * list that has grown into another, and a copy of the list that has fewer items can share it. */
typedef struct mw_port_index {
    const mw_port **items;
    size_t count, mask;
    uint32_t *by_name, *by_slot;
} port_index;

/* Each gives the cell that holds the port, or the empty one where it belongs. */
static uint32_t *name_cell(const port_index *index, const char *name)
{
    for (size_t at = mw_name_hash(mw_str_of(name));; at++) {
        uint32_t *cell = &index->by_name[at & index->mask];
        if (!*cell || mw_name_equal(index->items[*cell - 1]->name, name))
            return cell;
    }
}

static uint32_t *slot_cell(const port_index *index, uint32_t slot)
{
    for (size_t at = slot * 0x9E3779B97F4A7C15U >> 32;; at++) {
        uint32_t *cell = &index->by_slot[at & index->mask];
        if (!*cell || index->items[*cell - 1]->slot == slot)
            return cell;
    }
}

static size_t indexed_count(const mw_ports *ports)
{
    return ports->index && ports->index->items == ports->items ? MW_MIN(ports->index->count, ports->count) : 0;
}

static port_index *new_index(mw_arena *arena, const mw_ports *ports)
{
    size_t cells = FEWEST_INDEXED;
    while (cells < 2 * MW_MAX(ports->count, ports->capacity))
        cells *= 2;
    port_index *index = MW_NEW(arena, port_index);
    *index = (port_index){.items = ports->items,
                          .mask = cells - 1,
                          .by_name = MW_NEW_ARRAY(arena, uint32_t, cells),
                          .by_slot = MW_NEW_ARRAY(arena, uint32_t, cells)};
    return index;
}

void mw_ports_index(mw_arena *arena, mw_ports *ports)
{
    if (ports->count < FEWEST_INDEXED)
        return;
    if (!indexed_count(ports) || 2 * ports->count > ports->index->mask + 1)
        ports->index = new_index(arena, ports);
    for (port_index *index = ports->index; index->count < ports->count;) {
        const mw_port *port = index->items[index->count++];
        uint32_t *named = name_cell(index, port->name), *slotted = slot_cell(index, port->slot);
        *named = *named ? *named : (uint32_t)index->count;
        *slotted = *slotted ? *slotted : (uint32_t)index->count;
    }
}

size_t mw_ports_position(const mw_ports *ports, const char *name)
{
    size_t at = indexed_count(ports), position = at ? *name_cell(ports->index, name) : 0;
    if (position && position <= at)
        return position - 1;
    while (at < ports->count && !mw_name_equal(ports->items[at]->name, name))
        at++;
    return at;
}

const mw_port *mw_ports_find(const mw_ports *ports, const char *name)
{
    size_t at = mw_ports_position(ports, name);
    return at < ports->count ? ports->items[at] : NULL;
}

const mw_port *mw_port_in_slot(const mw_ports *ports, uint32_t slot)
{
    size_t indexed = indexed_count(ports), position = indexed ? *slot_cell(ports->index, slot) : 0;
    if (position && position <= indexed)
        return ports->items[position - 1];
    for (size_t i = indexed; i < ports->count; i++)
        if (ports->items[i]->slot == slot)
            return ports->items[i];
    return NULL;
}

mw_slots mw_ports_slots(mw_arena *arena, const mw_ports *ports)
{
    mw_slots slots = {0};
    MW_EACH (port, ports)
        MW_PUSH(arena, &slots, (*port)->slot);
    return slots;
}
