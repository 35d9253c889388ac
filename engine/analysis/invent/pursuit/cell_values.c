/* Choosing a value that grants all the wishes on a cell. */
#include "engine/analysis/invent/pursuit/pursuit.h"

#include "engine/analysis/proof/logic/domain.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/order/compare.h"

enum {
    PLAUSIBLE_TRIES = 6,
    SHUFFLED_TRIES = 48,
    MOST_REFINEMENTS = 6,
    NEIGHBOURS = 12,
    LONGEST_CODE = 12,
    MOST_USUAL_PLACES = 6,
    DOMAIN_BUDGET = 20000,
};

typedef struct choosing {
    mw_pursuit *pursuit;
    mw_cell_wish *newest;
    const mw_draft_source *source;
    const mw_port *port;
    mw_guesses tried;
    bool has_shunned_negative; /* and NULL would be odder still */
    mw_value near;             /* grants the newest wish, but not all; or NULL */
} choosing;

static const mw_cell_wish *earlier_wish(const choosing *self, const mw_cell_wish *wish)
{
    return wish->earlier ? &self->pursuit->wishes.items[wish->earlier - 1] : NULL;
}

static bool try_guesses(choosing *self, const mw_wish *wish, const mw_value *present, unsigned refinements);

static bool try_value(choosing *self, mw_value value, unsigned refinements);

/* A quotient has more places than data has, and fewer may do. */
static bool try_fewer_places(choosing *self, mw_value value)
{
    mw_value longest = mw_rounded(value, MOST_USUAL_PLACES, MW_HALF_AWAY);
    if (mw_is_null(&longest) || mw_to_double(&longest) == mw_to_double(&value))
        return false;
    for (int places = 2; places <= MOST_USUAL_PLACES; places += 2)
        if (try_value(self, mw_rounded(value, places, MW_DOWNWARDS), 0) ||
            try_value(self, mw_rounded(value, places, MW_UPWARDS), 0))
            return true;
    return false;
}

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
    while (mw_grants(viewer, refusing->wish, &value) && (refusing = earlier_wish(self, refusing)))
        continue;
    bool is_negative = mw_type_is_numeric(value.type) && mw_to_double(&value) < 0;
    if (!refusing && is_negative && !mw_takes_liberty(self->pursuit, MW_GOES_NEGATIVE)) {
        self->has_shunned_negative = true;
        return false;
    }
    if (!refusing) {
        if (!try_fewer_places(self, value))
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
    size_t spare = MW_FIRST_SPARE_NUMBER + number + mw_first_way(self->pursuit, MW_PLAUSIBLE_NUMBERS / 2);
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
    /* Text between two guesses about a function's operand is no likelier than any other. */
    if (self->port->type == MW_STRING && self->newest->wish->form != MW_WISH_RANGE && mw_is_null(&self->near))
        return false;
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
            mw_value value = mw_stepped(middle, sign * steps);
            if (!mw_is_null(&value) && try_value(self, value, 0))
                return true;
        }
    return false;
}

bool mw_choose_value(mw_pursuit *pursuit, mw_cell_wish *newest)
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
           try_domain(&self) || try_neighbours(&self) || try_plausible(&self, tries) ||
           (!self.has_shunned_negative && try_value(&self, mw_null(), 0));
}
