/* The search. It narrows each unknown's allowed points as far as the goals force, then tries one open comparison both
 * ways. It turns first to the alternatives that have failed most, so that unrelated groups do not multiply the work. */
#include "engine/analysis/proof/logic/logic.h"

enum { SEARCH_BUDGET = 500000, MAX_GUESSES = 2000 };
enum { FAILS = -1, OPEN, HOLDS };

struct mw_narrowing {
    mw_point_word *word, before;
};

typedef struct search {
    mw_logic *logic;
    const mw_formula *goals;
    size_t goal_count;
    int64_t floor; /* of the budget */

    /* The alternatives to choose among next; MW_ALWAYS when there are none. */
    mw_formula choice;
    uint64_t choice_width, choice_weight;
} search;

static int judge_points(const mw_gate *gate)
{
    mw_point_word inside = 0, outside = 0;
    for (size_t i = 0; i < gate->unknown->words; i++) {
        inside |= gate->unknown->allowed[i] & gate->points[i];
        outside |= gate->unknown->allowed[i] & ~gate->points[i];
    }
    return !inside ? FAILS : outside ? OPEN : HOLDS;
}

/* Within a pass, OPEN may be out of date; the others stay right, as the points only narrow. */
static int judge(mw_logic *logic, mw_formula formula)
{
    enum { WORDS_A_STEP = 8 };
    mw_gate *gate = mw_gate_of(logic, formula);
    logic->budget--;
    if (gate->judged != logic->pass) {
        int truth = HOLDS;
        if (gate->unknown) {
            bool is_loose = gate->is_sampled && logic->fixing_pass == logic->pass && gate->unknown->seen != logic->pass;
            truth = is_loose ? OPEN : judge_points(gate);
            logic->budget -= (int64_t)(gate->unknown->words / WORDS_A_STEP);
        }
        for (size_t i = 0; i < gate->part_count && truth != FAILS; i++) {
            int part = judge(logic, gate->parts[i]);
            truth = MW_MIN(truth, part);
        }
        gate->judged = logic->pass;
        gate->truth = truth;
    }
    return mw_is_negated(formula) ? -gate->truth : gate->truth;
}

static void set_word(mw_logic *logic, mw_point_word *word, mw_point_word value)
{
    if (*word == value)
        return;
    MW_PUSH(logic->arena, &logic->trail, {word, *word});
    *word = value;
}

static void add_pending(mw_logic *logic, mw_unknown *unknown)
{
    if (unknown->is_pending || (!unknown->links.count && !unknown->facts.count))
        return;
    unknown->is_pending = true;
    MW_PUSH(logic->arena, &logic->pending, unknown);
}

static mw_unknown *take_pending(mw_logic *logic)
{
    mw_unknown *unknown = logic->pending.items[--logic->pending.count];
    unknown->is_pending = false;
    return unknown;
}

/* Keeps the points that are among these, or with `sign` those that are not. Returns whether one is left. */
static bool keep_points(mw_logic *logic, mw_unknown *unknown, const mw_point_word *points, bool sign)
{
    mw_point_word *allowed = unknown->allowed, left = 0;
    size_t before = logic->trail.count;
    for (size_t i = 0; i < unknown->words; i++) {
        set_word(logic, &allowed[i], allowed[i] & (sign ? ~points[i] : points[i]));
        left |= allowed[i];
    }
    logic->budget -= (int64_t)unknown->words;
    if (logic->trail.count != before)
        add_pending(logic, unknown);
    return left != 0;
}

static bool narrow(mw_logic *logic, mw_formula comparison)
{
    const mw_gate *gate = mw_gate_of(logic, comparison);
    return keep_points(logic, gate->unknown, gate->points, mw_is_negated(comparison));
}

static bool allows_any(const mw_unknown *unknown, size_t first, size_t end)
{
    for (size_t word = first / MW_POINTS_A_WORD; word * MW_POINTS_A_WORD < end; word++) {
        size_t start = word * MW_POINTS_A_WORD;
        mw_point_word points = 0;
        mw_add_points(&points, MW_MAX(first, start) - start, MW_MIN(end - start, (size_t)MW_POINTS_A_WORD));
        if (unknown->allowed[word] & points)
            return true;
    }
    return false;
}

/* Keeps the arguments that can give an allowed result, and the results that an allowed argument can give. */
static bool follow_link(mw_logic *logic, const mw_link *link)
{
    mw_unknown *from = link->from, *to = link->to;
    size_t values = mw_value_count(to);
    bool may_be_null = allows_any(to, values, to->points.count);
    mw_point_word arguments[MW_MOST_LINKED_POINTS / MW_POINTS_A_WORD] = {0}, *results = link->room;
    memset(results, 0, to->words * sizeof *results);
    mw_add_points(results, values, to->points.count);
    for (size_t i = 0; i < from->points.count; i++) {
        const mw_image *image = &link->images[i];
        if (!mw_has_point(from->allowed, i))
            continue;
        logic->budget -= (int64_t)to->words;
        if (may_be_null || allows_any(to, image->first, image->end)) {
            mw_add_points(arguments, i, i + 1);
            mw_add_points(results, image->first, image->end);
        }
    }
    return keep_points(logic, from, arguments, false) && keep_points(logic, to, results, false);
}

static void undo(mw_logic *logic, size_t length)
{
    while (logic->pending.count)
        take_pending(logic);
    while (logic->trail.count > length) {
        const struct mw_narrowing *last = &logic->trail.items[--logic->trail.count];
        *last->word = last->before;
    }
}

static bool require(search *state, mw_formula formula);

static bool require_any(search *state, mw_formula formula)
{
    mw_gate *gate = mw_gate_of(state->logic, formula);
    mw_formula last_open = MW_NEVER;
    uint64_t width = 0, weight = gate->conflicts + 1;
    for (size_t i = 0; i < gate->part_count; i++) {
        int truth = judge(state->logic, mw_not(gate->parts[i]));
        if (truth == HOLDS)
            return true;
        if (truth == OPEN) {
            last_open = mw_not(gate->parts[i]);
            width++;
        }
    }
    if (width == 0 || (width == 1 && !require(state, last_open))) {
        gate->conflicts++;
        return false;
    }
    if (width > 1 && (state->choice == MW_ALWAYS || width * state->choice_weight < state->choice_width * weight)) {
        state->choice = formula;
        state->choice_width = width;
        state->choice_weight = weight;
    }
    return true;
}

/* Returns false when the formula cannot hold. */
static bool require(search *state, mw_formula formula)
{
    mw_logic *logic = state->logic;
    mw_gate *gate = mw_gate_of(logic, formula);
    bool sign = mw_is_negated(formula);
    if (gate->visited[sign] == logic->pass)
        return true;
    gate->visited[sign] = logic->pass;
    logic->budget--;
    if (gate->unknown)
        return narrow(logic, formula);
    if (sign)
        return require_any(state, formula);
    for (size_t i = 0; i < gate->part_count; i++)
        if (!require(state, gate->parts[i]))
            return false;
    return true;
}

static bool is_spent(const search *state)
{
    return state->logic->budget <= state->floor;
}

/* It works on a copy of the search, so that the alternatives of facts are never chosen among. */
static bool draw_consequences(search state)
{
    mw_logic *logic = state.logic;
    while (logic->pending.count && !is_spent(&state)) {
        const mw_unknown *unknown = take_pending(logic);
        MW_EACH (link, &unknown->links)
            if (!follow_link(logic, *link))
                return false;
        logic->pass++;
        MW_EACH (fact, &unknown->facts)
            if (!require(&state, *fact))
                return false;
    }
    return true;
}

void mw_settle(mw_logic *logic)
{
    for (size_t i = logic->unknowns.count; i-- > 0;)
        add_pending(logic, logic->unknowns.items[i]);
    /* Were they to contradict one another, anything could be proved. */
    if (!draw_consequences((search){.logic = logic, .floor = MW_MAX(logic->budget - SEARCH_BUDGET, 0)}))
        logic->budget = 0;
    logic->trail.count = 0;
    undo(logic, 0);
}

static bool propagate(search *state)
{
    size_t before;
    do {
        before = state->logic->trail.count;
        state->logic->pass++;
        state->choice = MW_ALWAYS;
        for (size_t i = 0; i < state->goal_count; i++)
            if (!require(state, state->goals[i]))
                return false;
        if (!draw_consequences(*state))
            return false;
    } while (state->logic->trail.count != before && !is_spent(state));
    return true;
}

/* A comparison that is still open and would help an open formula to hold. */
static mw_formula open_comparison(mw_logic *logic, mw_formula formula)
{
    for (const mw_gate *gate; !(gate = mw_gate_of(logic, formula))->unknown;) {
        const mw_formula *part = gate->parts;
        while (judge(logic, *part) != OPEN)
            part++;
        formula = *part ^ mw_is_negated(formula);
    }
    return formula;
}

/* When it is possible, any of the points that are left allowed will do. */
static mw_answer explore(search *state, int guesses)
{
    mw_logic *logic = state->logic;
    while (propagate(state)) {
        if (is_spent(state) || guesses == MAX_GUESSES)
            return MW_UNDECIDED;
        if (state->choice == MW_ALWAYS)
            return MW_POSSIBLE;
        mw_formula guess = open_comparison(logic, state->choice);
        size_t before = logic->trail.count;
        narrow(logic, guess);
        mw_answer answer = explore(state, guesses + 1);
        if (answer != MW_IMPOSSIBLE)
            return answer;
        undo(logic, before);
        narrow(logic, mw_not(guess));
    }
    return MW_IMPOSSIBLE;
}

static mw_answer start_search(mw_logic *logic, const mw_formula *goals, size_t count)
{
    search state = {
        .logic = logic, .goals = goals, .goal_count = count, .floor = MW_MAX(logic->budget - SEARCH_BUDGET, 0)};
    return is_spent(&state) ? MW_UNDECIDED : explore(&state, 0);
}

mw_answer mw_solve(mw_logic *logic, const mw_formula *goals, size_t count)
{
    mw_answer answer = start_search(logic, goals, count);
    undo(logic, 0);
    return answer;
}

static void choose_point(mw_logic *logic, mw_unknown *unknown)
{
    const mw_point *points = unknown->points.items;
    bool has_chosen = false;
    for (size_t i = 0; i < unknown->points.count; i++) {
        bool is_allowed = mw_has_point(unknown->allowed, i);
        if (is_allowed && (!has_chosen || points[i].rank < points[unknown->chosen].rank)) {
            unknown->chosen = i;
            has_chosen = true;
        }
    }
    logic->budget -= (int64_t)unknown->points.count;
}

mw_answer mw_solve_for_points(mw_logic *logic, const mw_formula *goals, size_t count)
{
    mw_answer answer = start_search(logic, goals, count);
    if (answer == MW_POSSIBLE)
        MW_EACH (unknown, &logic->unknowns)
            choose_point(logic, *unknown);
    undo(logic, 0);
    return answer;
}

bool mw_follows_from(mw_logic *logic, const mw_unknowns *fixed, mw_formula formula)
{
    if (logic->budget <= 0)
        return false;
    logic->fixing_pass = ++logic->pass;
    MW_EACH (each, fixed) {
        (*each)->seen = logic->pass;
        size_t word = (*each)->chosen / MW_POINTS_A_WORD, bit = (*each)->chosen % MW_POINTS_A_WORD;
        for (size_t i = 0; i < (*each)->words; i++)
            set_word(logic, &(*each)->allowed[i], i == word ? (mw_point_word)1 << bit : 0);
        logic->budget -= (int64_t)(*each)->words;
    }
    bool holds = judge(logic, formula) == HOLDS;
    undo(logic, 0);
    return holds;
}
