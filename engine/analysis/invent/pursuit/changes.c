/* The changes that a pursuit has noted, and choosing a value that grants all the wishes on a cell. */
#include "engine/analysis/invent/pursuit/pursuit.h"

#include "engine/analysis/proof/logic/domain.h"
#include "engine/io/endpoint/source_file.h"
#include "engine/value/order/compare.h"

enum {
    MOST_OWN_ROWS = 40,
    PLAUSIBLE_TRIES = 6,
    SHUFFLED_TRIES = 48,
    /* New rows count from 0, so values of these numbers are nobody's key. */
    FIRST_SPARE_NUMBER = 60,
    MOST_REFINEMENTS = 6,
    NEIGHBOURS = 12,
    LONGEST_CODE = 12,
    DOMAIN_BUDGET = 20000,
};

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

typedef struct choosing {
    mw_pursuit *pursuit;
    mw_cell_wish *newest;
    const mw_draft_source *source;
    const mw_port *port;
    mw_guesses tried;
    mw_value near; /* grants the newest wish, but not all; or NULL */
} choosing;

static const mw_cell_wish *earlier_wish(const choosing *self, const mw_cell_wish *wish)
{
    return wish->earlier ? &self->pursuit->wishes.items[wish->earlier - 1] : NULL;
}

static bool try_guesses(choosing *self, const mw_wish *wish, const mw_value *present, unsigned refinements);

/* A value that one wish refuses is a start for guesses about that wish, which keep what they can of it. */
static bool try_value(choosing *self, mw_value value, unsigned refinements)
{
    mw_viewer *viewer = self->pursuit->viewer;
    viewer->work += 2;
    if (mw_is_spent(self->pursuit) || !mw_settle_value(viewer->arena, self->source, self->newest->column, &value))
        return false;
    MW_EACH (other, &self->tried)
        if (mw_value_same(other, &value))
            return false;
    MW_PUSH(viewer->arena, &self->tried, value);
    const mw_cell_wish *refusing = self->newest;
    while (refusing && mw_grants(viewer, refusing->wish, &value))
        refusing = earlier_wish(self, refusing);
    if (!refusing) {
        self->newest->value = value;
        return true;
    }
    if (refusing != self->newest && mw_is_null(&self->near))
        self->near = value;
    return refinements && refusing != self->newest && refusing->wish->form != MW_WISH_RANGE &&
           try_guesses(self, refusing->wish, &value, refinements - 1);
}

static bool try_guesses(choosing *self, const mw_wish *wish, const mw_value *present, unsigned refinements)
{
    mw_guesses guesses = mw_guess_values(self->pursuit->viewer, wish, self->port->type, present);
    size_t first = mw_first_way(self->pursuit, guesses.count);
    for (size_t i = 0; i < guesses.count; i++) {
        const mw_value *guess = &guesses.items[(first + i) % guesses.count];
        if (!mw_is_null(guess) && try_value(self, *guess, i < 2 ? refinements : 0))
            return true;
    }
    return false;
}

static bool try_plausible(choosing *self, size_t count)
{
    size_t number = mw_row_at(self->pursuit->draft, self->newest->place)->number;
    size_t spare = FIRST_SPARE_NUMBER + number + mw_first_way(self->pursuit, MW_PLAUSIBLE_NUMBERS / 2);
    for (size_t i = 0; i <= count; i++)
        if (try_value(self, mw_plausible_cell(self->source, self->newest->column, i ? spare + i : number), 0))
            return true;
    return false;
}

/* Between the constants that the cell is compared with, the prover has a value for every gap. */
static bool try_domain(choosing *self)
{
    mw_viewer *viewer = self->pursuit->viewer;
    mw_cuts cuts = {0};
    for (const mw_cell_wish *each = self->newest; each; each = earlier_wish(self, each)) {
        const mw_wish *wish = each->wish;
        mw_guesses marks = {(mw_value *)&wish->range.value, 1, 1};
        if (wish->form != MW_WISH_RANGE)
            marks = mw_guess_values(viewer, wish, self->port->type, &self->newest->value);
        MW_EACH (mark, &marks) {
            mw_cut cut = {.value = *mark};
            bool is_wider = cut.value.type == MW_DECIMAL || mw_type_is_date(cut.value.type);
            if (!mw_is_null(mark) &&
                ((is_wider && self->port->type != MW_DOUBLE) || mw_as_type(viewer, &cut.value, self->port->type)))
                MW_PUSH(viewer->arena, &cuts, cut);
        }
    }
    int64_t budget = DOMAIN_BUDGET;
    mw_points points = mw_domain_points(viewer->arena, self->port->datatype, &cuts, &budget);
    for (mw_example_rank rank = MW_NAMED; rank <= MW_ODD; rank++)
        MW_EACH (point, &points)
            if (point->rank == rank && try_value(self, point->value, rank <= MW_ROUND))
                return true;
    return false;
}

static bool try_neighbours(choosing *self)
{
    mw_value middle = self->near;
    for (int steps = 1; steps <= NEIGHBOURS && !mw_is_null(&middle) && !mw_type_has_bytes(middle.type); steps++)
        for (int sign = 1; sign >= -1; sign -= 2) {
            mw_value value = mw_stepped(self->pursuit->viewer, &middle, sign * steps);
            if (!mw_is_null(&value) && try_value(self, value, 0))
                return true;
        }
    return false;
}

static bool choose_value(mw_pursuit *pursuit, mw_cell_wish *newest)
{
    const mw_draft_source *source = &pursuit->draft->sources[newest->place.source];
    choosing self = {
        .pursuit = pursuit, .newest = newest, .source = source, .port = source->ports->items[newest->column]};
    const mw_wish *wish = newest->wish;
    mw_value present = newest->value;
    bool is_range = wish->form == MW_WISH_RANGE;
    if (is_range && !(wish->range.parts & MW_RANGE_BESIDE))
        return ((wish->range.parts & MW_RANGE_AT) && try_value(&self, wish->range.value, 0)) ||
               ((wish->range.parts & MW_RANGE_NULL) && try_value(&self, mw_null(), 0));
    /* A whole new value looks best, but other goals may rest on the other parts of a long text. */
    bool is_free = is_range ? wish->range.reach == 0 : present.type != MW_STRING || present.text.size <= LONGEST_CODE;
    size_t tries = pursuit->licence.shuffles ? SHUFFLED_TRIES : PLAUSIBLE_TRIES;
    return (is_free && try_plausible(&self, PLAUSIBLE_TRIES)) || try_guesses(&self, wish, &present, MOST_REFINEMENTS) ||
           try_domain(&self) || try_neighbours(&self) || try_plausible(&self, tries) || try_value(&self, mw_null(), 0);
}

static bool may_change(const mw_pursuit *pursuit, const mw_draft_row *row, size_t column)
{
    const mw_licence *licence = &pursuit->licence;
    const mw_cell *cell = &row->cells[column];
    bool is_chosen = licence->focus ? row == mw_row_at(pursuit->draft, *licence->focus) : row->is_own;
    if (licence->only_holds || row->is_fixed || !(is_chosen || licence->changes_others))
        return false;
    return cell->is_pinned ? licence->changes_pinned : cell->mark != MW_CELL_NEEDED || licence->changes_needed;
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
        if (!may_change(pursuit, row, column) || !choose_value(pursuit, &noted))
            return false;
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
    if (own >= (addition.like ? MOST_OWN_ROWS : 2))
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
        mw_draft_rows *rows = &draft->tables[source];
        size_t size = moved[source] * sizeof *rows->items;
        rows->count -= moved[source];
        const mw_draft_row *added =
            size ? memcpy(mw_alloc(&draft->arena, size), rows->items + rows->count, size) : NULL;
        for (size_t i = 0; i < moved[source]; i++)
            mw_add_row(draft, source, added[i], placing);
    }
    return is_held;
}
