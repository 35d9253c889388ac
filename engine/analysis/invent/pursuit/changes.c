/* The changes that a pursuit has noted, and making them. */
#include "engine/analysis/invent/pursuit/pursuit.h"

#include "engine/io/endpoint/source_file.h"

enum { MOST_BLANK_ROWS = 3 };

mw_pursuit_mark mw_mark(const mw_pursuit *pursuit)
{
    return (mw_pursuit_mark){pursuit->wishes.count, pursuit->additions.count};
}

bool mw_go_back(mw_pursuit *pursuit, mw_pursuit_mark mark)
{
    while (pursuit->wishes.count > mark.wishes) {
        const mw_cell_wish *last = &pursuit->wishes.items[--pursuit->wishes.count];
        pursuit->latest[last->place.source][last->place.row][last->column] = last->earlier;
    }
    pursuit->additions.count = mark.additions;
    return false;
}

/* SplitMix64 */
uint64_t mw_next_random(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

size_t mw_first_way(mw_pursuit *pursuit, size_t count)
{
    return pursuit->licence.shuffles && count ? mw_next_random(&pursuit->random) % count : 0;
}

static uint32_t *latest_of_row(mw_pursuit *pursuit, mw_row_place place)
{
    mw_arena *arena = pursuit->viewer->arena;
    const mw_draft *draft = pursuit->draft;
    if (!pursuit->latest)
        pursuit->latest = MW_NEW_ARRAY(arena, uint32_t **, draft->source_count);
    uint32_t ***rows = &pursuit->latest[place.source];
    if (!*rows)
        *rows = MW_NEW_ARRAY(arena, uint32_t *, draft->tables[place.source].count);
    if (!(*rows)[place.row])
        (*rows)[place.row] = MW_NEW_ARRAY(arena, uint32_t, draft->sources[place.source].ports->count);
    return (*rows)[place.row];
}

static bool may_change(mw_pursuit *pursuit, const mw_draft_row *row, size_t column)
{
    const mw_licence *licence = &pursuit->licence;
    const mw_cell *cell = &row->cells[column];
    bool is_chosen = licence->focus ? row == mw_row_at(pursuit->draft, *licence->focus) : row->is_own;
    if (licence->only_holds || row->is_fixed || !(is_chosen || mw_takes_liberty(pursuit, MW_CHANGES_OTHERS)))
        return false;
    return cell->is_pinned ? mw_takes_liberty(pursuit, MW_CHANGES_PINNED)
                           : cell->mark != MW_CELL_NEEDED || mw_takes_liberty(pursuit, MW_CHANGES_NEEDED);
}

bool mw_wish_on_cell(mw_pursuit *pursuit, mw_row_place place, size_t column, const mw_wish *wish)
{
    const mw_draft_row *row = mw_row_at(pursuit->draft, place);
    uint32_t *latest = &latest_of_row(pursuit, place)[column];
    mw_cell_wish noted = {.place = place, .column = column, .value = row->cells[column].value};
    if (*latest)
        noted = pursuit->wishes.items[*latest - 1];
    noted.is_optional = pursuit->optional_depth && (noted.is_optional || !*latest);
    noted.earlier = *latest;
    noted.wish = wish;
    if (!mw_grants(pursuit->viewer, wish, &noted.value)) {
        if (!may_change(pursuit, row, column))
            return false;
        if (!mw_choose_value(pursuit, &noted)) {
            pursuit->lacked |= noted.earlier ? MW_DROPS_CHOICES : 0;
            return false;
        }
        noted.is_changed = true;
        noted.mark = row->cells[column].mark == MW_CELL_NEEDED ? MW_CELL_NEEDED : pursuit->mark;
    }
    MW_PUSH(pursuit->viewer->arena, &pursuit->wishes, noted);
    *latest = (uint32_t)pursuit->wishes.count;
    return true;
}

bool mw_wish_for_row(mw_pursuit *pursuit, mw_addition addition)
{
    const mw_draft *draft = pursuit->draft;
    if (!pursuit->licence.adds_rows || pursuit->licence.only_holds || draft->sources[addition.source].is_real)
        return false;
    size_t own = 0;
    MW_EACH (row, &draft->tables[addition.source])
        own += row->is_own;
    MW_EACH (other, &pursuit->additions) {
        if (other->source == addition.source && !other->like && !addition.like)
            return true;
        own += other->source == addition.source;
    }
    if (own >= (addition.like ? pursuit->licence.most_like_rows + MOST_BLANK_ROWS : MOST_BLANK_ROWS))
        return false;
    MW_PUSH(pursuit->viewer->arena, &pursuit->additions, addition);
    return true;
}

bool mw_has_changes(const mw_pursuit *pursuit)
{
    MW_EACH (wish, &pursuit->wishes)
        if (wish->is_changed)
            return true;
    return pursuit->additions.count;
}

static bool is_latest(const mw_pursuit *pursuit, const mw_cell_wish *wish)
{
    return pursuit->wishes.items + pursuit->latest[wish->place.source][wish->place.row][wish->column] - 1 == wish;
}

/* A source's first column is likely its key, which two rows share only where they must. */
static void copy_wished_cells(const mw_pursuit *pursuit, const mw_draft *draft, mw_row_place like, mw_cell *cells)
{
    MW_EACH (wish, &pursuit->wishes)
        if (wish->place.source == like.source && wish->place.row == like.row && is_latest(pursuit, wish) &&
            (wish->column || !wish->is_optional)) {
            const mw_cell *model = &mw_row_at(draft, like)->cells[wish->column];
            cells[wish->column] = (mw_cell){.value = model->value, .mark = model->mark};
        }
}

bool mw_make_changes(const mw_pursuit *pursuit, mw_draft *draft, mw_placing placing)
{
    bool is_held = true;
    MW_EACH (wish, &pursuit->wishes) {
        if (!wish->is_changed || !is_latest(pursuit, wish))
            continue;
        mw_unshare_cells(draft, wish->place)[wish->column] =
            (mw_cell){.value = mw_value_copy(&draft->arena, &wish->value), .mark = wish->mark, .is_pinned = true};
        is_held &= mw_settle_row(draft, wish->place, wish->column);
    }
    size_t *moved = MW_NEW_ARRAY(pursuit->viewer->arena, size_t, draft->source_count);
    MW_EACH (addition, &pursuit->additions) {
        mw_cell *cells;
        mw_draft_row row = mw_new_row(draft, addition->source, &cells);
        if (addition->like)
            copy_wished_cells(pursuit, draft, *addition->like, cells);
        mw_add_row(draft, addition->source, row, MW_AT_END);
        moved[addition->source]++;
        is_held &= mw_settle_row(draft, mw_last_row(draft, addition->source), MW_NO_CHANGED_COLUMN);
    }
    /* Only now, since that changes the places of the rows that others are like. */
    for (uint32_t source = 0; placing != MW_AT_END && source < draft->source_count; source++) {
        if (!moved[source])
            continue;
        mw_draft_rows *rows = &draft->tables[source];
        size_t size = moved[source] * sizeof *rows->items;
        rows->count -= moved[source];
        const mw_draft_row *added = memcpy(mw_alloc(&draft->arena, size), rows->items + rows->count, size);
        for (size_t i = 0; i < moved[source]; i++)
            mw_add_row(draft, source, added[i], placing);
    }
    return is_held;
}
