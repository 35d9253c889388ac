#include "engine/io/headings/placement.h"

#include "engine/base/name.h"

static mw_name_index headings_of(mw_arena *arena, const mw_placement *placement)
{
    mw_name_index taken = {0};
    MW_EACH (column, &placement->columns)
        if (column->heading)
            mw_name_index_add(arena, &taken, column->heading, 0);
    return taken;
}

static const char *free_heading(mw_arena *arena, mw_name_index *taken, const char *wanted, size_t column)
{
    const char *heading = wanted && *wanted ? wanted : mw_printf(arena, "column%zu", column + 1);
    while (!mw_name_index_add(arena, taken, heading, 0))
        heading = mw_printf(arena, "%s_%zu", heading, column + 1);
    return heading;
}

static size_t last_position(const mw_csv_wants *wants)
{
    size_t last = 0;
    MW_EACH (want, wants)
        last = MW_MAX(last, want->position);
    return last;
}

const size_t *mw_leading_ports(mw_arena *arena, const mw_csv_wants *wants, bool names_are_unique)
{
    size_t *leaders = MW_NEW_ARRAY(arena, size_t, wants->count);
    size_t *by_position = MW_NEW_ARRAY(arena, size_t, last_position(wants) + 1);
    mw_name_index by_name = {0};
    for (size_t i = wants->count; i--;)
        by_position[wants->items[i].position] = i;
    for (size_t i = 0; i < wants->count; i++) {
        const mw_csv_want *want = &wants->items[i];
        leaders[i] = want->position ? by_position[want->position] : i;
        if (!want->position && names_are_unique && !mw_name_index_add(arena, &by_name, want->heading, i))
            mw_name_index_find(&by_name, mw_str_of(want->heading), &leaders[i]);
    }
    return leaders;
}

mw_placement mw_place_columns(mw_arena *arena, const mw_csv_wants *wants, size_t least_width)
{
    size_t width = MW_MAX(least_width, last_position(wants)), room = width + wants->count;
    mw_placement placed = {.columns = {MW_NEW_ARRAY(arena, mw_placed_column, room), width, room},
                           .of_port = MW_NEW_ARRAY(arena, size_t, wants->count)};
    for (size_t i = 0; i < width; i++)
        placed.columns.items[i].port = MW_NO_PORT;
    for (size_t i = wants->count; i--;)
        if (wants->items[i].position)
            placed.columns.items[placed.of_port[i] = wants->items[i].position - 1].port = i;
    for (size_t i = 0, vacant = 0; i < wants->count; i++) {
        if (wants->items[i].position)
            continue;
        while (vacant < placed.columns.count && placed.columns.items[vacant].port != MW_NO_PORT)
            vacant++;
        placed.columns.count += vacant == placed.columns.count;
        placed.columns.items[placed.of_port[i] = vacant] = (mw_placed_column){wants->items[i].heading, i};
    }
    /* The other columns' headings must not draw a port that goes by name. */
    mw_name_index taken = headings_of(arena, &placed);
    for (size_t i = 0; i < placed.columns.count; i++) {
        mw_placed_column *column = &placed.columns.items[i];
        if (!column->heading)
            column->heading =
                free_heading(arena, &taken, column->port == MW_NO_PORT ? NULL : wants->items[column->port].heading, i);
    }
    return placed;
}

void mw_add_spare_column(mw_arena *arena, mw_placement *placement)
{
    mw_name_index taken = headings_of(arena, placement);
    MW_PUSH(arena, &placement->columns, {free_heading(arena, &taken, NULL, placement->columns.count), MW_NO_PORT});
}
