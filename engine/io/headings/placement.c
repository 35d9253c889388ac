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

mw_placement mw_place_columns(mw_arena *arena, const mw_csv_wants *wants, size_t least_width)
{
    mw_placement placed = {.of_port = MW_NEW_ARRAY(arena, size_t, wants->count)};
    MW_EACH (want, wants)
        least_width = MW_MAX(least_width, want->position);
    while (placed.columns.count < least_width)
        MW_PUSH(arena, &placed.columns, {.port = MW_NO_PORT});
    for (size_t i = wants->count; i--;)
        if (wants->items[i].position)
            placed.columns.items[placed.of_port[i] = wants->items[i].position - 1].port = i;
    for (size_t i = 0, vacant = 0; i < wants->count; i++) {
        if (wants->items[i].position)
            continue;
        while (vacant < placed.columns.count && placed.columns.items[vacant].port != MW_NO_PORT)
            vacant++;
        if (vacant == placed.columns.count)
            MW_PUSH(arena, &placed.columns, {0});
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
