/* Counts the rows that differ. They come in no useful order, so the earliest are kept as examples. */
#include "engine/analysis/diff/differ.h"

static mw_str cells_of(mw_str record)
{
    return (mw_str){record.data + sizeof(mw_row_head), record.size - sizeof(mw_row_head)};
}

/* Counts the columns that differ or, given `names`, lists them. */
static void compare_cells(mw_arena *arena, mw_target_diff *target, const mw_str *records, mw_strings *names)
{
    mw_str old = cells_of(records[MW_OLD]), new = cells_of(records[MW_NEW]);
    MW_EACH (column, &target->columns) {
        mw_str before = mw_take_cell(&old), after = mw_take_cell(&new);
        if (mw_str_equal(before, after) && !before.data == !after.data)
            continue;
        if (names)
            MW_PUSH(arena, names, column->name);
        else
            column->rows++;
    }
}

static void offer_example(const mw_differ *differ, mw_candidates *kept, uint64_t place, const mw_str *records)
{
    if (kept->count < differ->options->examples)
        MW_PUSH(differ->arena, kept, {0});
    else if (!kept->count || kept->items[kept->count - 1].place < place)
        return;
    size_t at = kept->count - 1;
    mw_candidate reused = kept->items[at];
    for (; at && kept->items[at - 1].place > place; at--)
        kept->items[at] = kept->items[at - 1];
    reused.place = place;
    for (mw_version version = 0; version < MW_VERSIONS; version++) {
        reused.records[version].size = 0;
        mw_buf_add_str(&reused.records[version], records[version]);
    }
    kept->items[at] = reused;
}

void mw_note_difference(mw_differ *differ, const mw_str records[MW_VERSIONS])
{
    mw_row_fate fate = !records[MW_OLD].size ? MW_GAINED : !records[MW_NEW].size ? MW_LOST : MW_CHANGED;
    mw_row_head head = mw_head_of(records[fate == MW_LOST ? MW_OLD : MW_NEW]);
    mw_target_diff *target = &differ->diff->targets.items[head.target];
    target->counts[fate]++;
    if (fate == MW_CHANGED)
        compare_cells(differ->arena, target, records, NULL);
    offer_example(differ, &differ->candidates[head.target][fate], head.place, records);
}

static const mw_display_row *shown_row(mw_arena *arena, const mw_diff_side *side, mw_str record)
{
    if (!record.size)
        return NULL;
    mw_display_row *row = MW_NEW(arena, mw_display_row);
    mw_str cells = cells_of(record);
    MW_EACH (column, &side->columns) {
        mw_str cell = mw_take_cell(&cells);
        mw_type type = !cell.data ? MW_NULL : column->port ? column->port->type : MW_STRING;
        MW_PUSH(arena, row, {column->name, type, {cell.data ? mw_str_copy(arena, cell) : "", cell.size}});
    }
    return row;
}

static mw_row_change example_of(const mw_differ *differ, const mw_candidate *candidate)
{
    mw_str records[MW_VERSIONS] = {mw_buf_str(&candidate->records[MW_OLD]), mw_buf_str(&candidate->records[MW_NEW])};
    mw_version version = records[MW_NEW].size ? MW_NEW : MW_OLD;
    mw_row_head head = mw_head_of(records[version]);
    const mw_diff_side *sides = differ->sides[head.target];
    mw_row_change change = {.before = shown_row(differ->arena, &sides[MW_OLD], records[MW_OLD]),
                            .after = shown_row(differ->arena, &sides[MW_NEW], records[MW_NEW]),
                            .source =
                                head.source < 0 ? NULL : differ->diff->plans[version]->nodes.items[head.source]->name,
                            .number = head.source < 0 ? head.place : head.ordinal};
    if (change.before && change.after)
        compare_cells(differ->arena, &differ->diff->targets.items[head.target], records, &change.columns);
    return change;
}

void mw_settle_examples(mw_differ *differ)
{
    for (size_t i = 0; i < differ->diff->targets.count; i++)
        for (mw_row_fate fate = 0; fate < MW_ROW_FATES; fate++)
            MW_EACH (candidate, &differ->candidates[i][fate]) {
                MW_PUSH(differ->arena, &differ->diff->targets.items[i].examples[fate], example_of(differ, candidate));
                mw_buf_free(&candidate->records[MW_OLD]);
                mw_buf_free(&candidate->records[MW_NEW]);
            }
}
