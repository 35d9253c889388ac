/* Goals are taken in the order of their weight. Each gets the plain ways first, and those that are left get gambles. */
#include "engine/analysis/invent/search.h"

#include "engine/analysis/proof/refute.h"
#include "engine/model/plan/kind.h"

#include <limits.h>

enum { MOST_ROWS_REUSED = 5, MOST_PROOFS = 500 };
/* Once so much work has been wasted on a goal, it is likely out of reach, and further attempts are hasty. */
enum { MOST_WASTED = 300000, MOST_WASTED_ON_TARGET = 1000000 };

typedef enum tactic {
    FREE_CELLS, /* of a row that is there */
    ANY_CELLS,
    CLONE, /* a new row that goes the way of one that is there */
    BLANK, /* a new row, with table rows of its own */
} tactic;

typedef struct gamble {
    tactic way;
    mw_placing placing;
    bool shares_table_rows; /* and takes the ways in their order; the others leave both to chance */
    bool counts_rows, accepts_rejects;
} gamble;

enum { GAMBLES_A_SWEEP = 3, SWEEPS = 3 };

static const gamble gambles[SWEEPS][GAMBLES_A_SWEEP] = {
    {{.way = BLANK, .placing = MW_BEFORE_LAST, .shares_table_rows = true},
     {.way = CLONE, .placing = MW_AT_START},
     {.way = ANY_CELLS, .placing = MW_AT_END}},
    {{.way = BLANK, .placing = MW_AT_START, .counts_rows = true, .accepts_rejects = true},
     {.way = CLONE, .placing = MW_AT_END, .counts_rows = true, .accepts_rejects = true},
     {.way = ANY_CELLS, .placing = MW_BEFORE_LAST, .counts_rows = true}},
    {{.way = BLANK, .placing = MW_AT_END, .accepts_rejects = true},
     {.way = CLONE, .placing = MW_BEFORE_LAST, .accepts_rejects = true},
     {.way = ANY_CELLS, .placing = MW_AT_START}},
};

typedef struct goal_record {
    bool is_put_to_prover, is_dead;
    bool met_dead_end;   /* its last attempt did */
    uint64_t wasted;     /* the work of attempts that failed */
    unsigned ways_tried; /* a bit for each tactic */
    unsigned lacked;     /* liberties */
    uint64_t random;
} goal_record;

typedef struct search {
    mw_inventor *inventor;
    mw_arena arena;
    mw_refuter *refuter;
    size_t proofs;
    goal_record *records; /* by goal */
    mw_placing placing;   /* at the end, until a trailer is found to stand there */
} search;

static const mw_goal *goal_at(const search *self, size_t index)
{
    return self->inventor->goals->list.items[index];
}

static bool is_weighty(const mw_goal *goal)
{
    return goal->branch.kind <= MW_BRANCH_GROUP;
}

/* These are met by a row that may meet many others too. Any other gets a row to itself, which shows it better. */
static bool shares_rows(const mw_goal *goal)
{
    return goal->branch.kind == MW_BRANCH_MATCH ||
           (goal->branch.kind >= MW_BRANCH_CHOICE && goal->form != MW_GOAL_ROWS);
}

static bool is_rejection(const mw_goal *goal)
{
    if (goal->form == MW_GOAL_ARM)
        return goal->place < goal->trail->expr->child_count && mw_is_refusal(goal->trail->expr->children[goal->place]);
    return goal->form == MW_GOAL_RESULT && goal->range.value.integer == MW_REJECT;
}

static mw_attempt plain_attempt(const search *self, size_t index)
{
    const mw_goal *goal = goal_at(self, index);
    mw_branch_kind kind = goal->branch.kind;
    return (mw_attempt){.goal = goal,
                        .goal_index = index,
                        .keeps_up_to = kind == MW_BRANCH_CHOICE ? MW_BRANCH_BOUNDARY : kind,
                        .licence.adds_rows = true,
                        .seed = index,
                        .placing = self->placing,
                        .accepts_rejects = is_rejection(goal)};
}

/* The first row is to stay an ordinary one, so only what is natural is done to it. `turn` counts from there, or from
 * the newest row. */
static const mw_scene *model_for(const search *self, const mw_attempt *attempt, tactic way, size_t turn)
{
    const mw_inventor *inventor = self->inventor;
    const mw_scenes *scenes = mw_nearest_scenes(inventor->recording, mw_goal_stream(inventor->goals, attempt->goal, 0));
    if (!scenes || (turn >= scenes->count && !attempt->licence.shuffles))
        return NULL;
    turn %= scenes->count;
    bool starts_at_first = way == CLONE || attempt->goal->branch.kind == MW_BRANCH_MATCH;
    return scenes->items[starts_at_first ? turn : scenes->count - 1 - turn];
}

static bool is_worth_trying(const search *self, size_t index)
{
    const mw_goal *goal = goal_at(self, index);
    return !self->inventor->recording->is_met[index] && (goal->branch.reach != MW_ABORTS || goal->is_aim) &&
           !self->records[index].is_dead && !mw_must_stop(self->inventor);
}

static bool try_tactic(search *self, mw_attempt attempt, tactic way, size_t turn)
{
    mw_inventor *inventor = self->inventor;
    const mw_scene *model = way == BLANK ? NULL : model_for(self, &attempt, way, turn);
    const mw_scene *root = model ? mw_unmerged(model) : NULL;
    if ((way != BLANK && !root) || !is_worth_trying(self, attempt.goal_index))
        return false;
    goal_record *record = &self->records[attempt.goal_index];
    uint64_t work = inventor->viewer.work;
    bool is_new_kind = way >= CLONE && !(record->ways_tried & 1U << way);
    record->ways_tried |= 1U << way;
    attempt.is_hasty =
        !is_new_kind &&
        record->wasted > (attempt.goal->branch.kind == MW_BRANCH_TARGET ? MOST_WASTED_ON_TARGET : MOST_WASTED);
    attempt.withheld = way == FREE_CELLS ? MW_CHANGES_NEEDED : 0;
    attempt.licence.own_table_rows |= way == BLANK && !attempt.licence.shares_table_rows;
    mw_attempt_start(inventor, &attempt);
    if (way == CLONE && !mw_attempt_clone(inventor, &attempt, model, NULL)) {
        mw_attempt_drop(&attempt);
        return false;
    }
    if (way == FREE_CELLS || way == ANY_CELLS)
        mw_row_at(attempt.draft, root->root)->is_own = true;
    bool is_met = mw_attempt_finish(inventor, &attempt);
    if (is_met && attempt.placing == MW_BEFORE_LAST && attempt.goal->branch.why)
        self->placing = MW_BEFORE_LAST;
    if (attempt.obstacle && !is_met)
        ((mw_goal *)attempt.goal)->branch.why = attempt.obstacle;
    record->lacked |= attempt.lacked;
    record->met_dead_end = attempt.met_dead_end;
    record->wasted += is_met ? 0 : inventor->viewer.work - work;
    return is_met;
}

static void put_to_prover(search *self, size_t index)
{
    goal_record *record = &self->records[index];
    if (!record->is_put_to_prover && goal_at(self, index)->is_listed && self->proofs++ < MOST_PROOFS) {
        self->refuter = self->refuter ?: mw_refuter_new(&self->arena, self->inventor->goals->plan);
        record->is_dead = mw_why_dead(&self->arena, self->refuter, goal_at(self, index)) != NULL;
    }
    record->is_put_to_prover = true;
}

static void try_plain_ways(search *self, size_t index)
{
    mw_attempt attempt = plain_attempt(self, index);
    bool shares = shares_rows(attempt.goal);
    for (size_t turn = 0; shares && turn < MOST_ROWS_REUSED; turn++)
        if (try_tactic(self, attempt, FREE_CELLS, turn))
            return;
    bool needs_other_cells = shares && (self->records[index].lacked & MW_CHANGES_NEEDED);
    if ((needs_other_cells && try_tactic(self, attempt, ANY_CELLS, 0)) || try_tactic(self, attempt, CLONE, 0))
        return;
    put_to_prover(self, index);
    attempt.counts_rows = true;
    if (!try_tactic(self, attempt, BLANK, 0) && !shares)
        try_tactic(self, attempt, ANY_CELLS, 0);
}

/* A lighter goal will not get a row past the sources where the weighty ones could not. */
static bool is_worth_gambling(const search *self, size_t index, size_t sweep)
{
    const mw_inventor *inventor = self->inventor;
    const mw_goal *goal = goal_at(self, index);
    return is_worth_trying(self, index) && !(sweep && self->records[index].met_dead_end) &&
           (is_weighty(goal) || !goal->is_listed ||
            mw_nearest_scenes(inventor->recording, mw_goal_stream(inventor->goals, goal, 0)));
}

static void try_gambles(search *self, size_t index, size_t sweep)
{
    const mw_goal *goal = goal_at(self, index);
    if (!is_worth_gambling(self, index, sweep))
        return;
    for (const gamble *each = gambles[sweep]; each < gambles[sweep] + GAMBLES_A_SWEEP && is_worth_trying(self, index);
         each++) {
        put_to_prover(self, index);
        mw_attempt attempt = plain_attempt(self, index);
        uint64_t bits = attempt.seed = mw_next_random(&self->records[index].random);
        attempt.licence.shuffles = !each->shares_table_rows;
        attempt.licence.shares_table_rows = each->shares_table_rows || (sweep && (bits & 1));
        attempt.licence.own_table_rows = bits & 2;
        attempt.placing = each->placing;
        attempt.counts_rows = each->counts_rows;
        attempt.accepts_rejects |= each->accepts_rejects && goal->is_listed && goal->branch.kind < MW_BRANCH_BOUNDARY;
        try_tactic(self, attempt, each->way, (size_t)(bits >> CHAR_BIT));
    }
}

/* Where the mapping rejects every row, as when a parameter is no date, one that is rejected shows the user why. */
static void give_empty_source_a_row(search *self, size_t index)
{
    const mw_goal *goal = goal_at(self, index);
    mw_attempt attempt = plain_attempt(self, index);
    attempt.accepts_rejects = true;
    if (goal->form == MW_GOAL_ROWS && goal->count == 1 && goal->node->kind->role == MW_SOURCE)
        try_tactic(self, attempt, BLANK, 0);
}

static size_t *goals_by_weight(search *self, size_t count)
{
    size_t *order = MW_NEW_ARRAY(&self->arena, size_t, count), placed = 0;
    for (size_t i = 0; i < count; i++)
        if (goal_at(self, i)->is_aim)
            order[placed++] = i;
    for (mw_branch_kind kind = 0; kind <= MW_BRANCH_KINDS; kind++)
        for (size_t i = 0; i < count; i++)
            if (goal_at(self, i)->branch.kind == kind && !goal_at(self, i)->is_aim)
                order[placed++] = i;
    return order;
}

static void start_on_goal(search *self, size_t index)
{
    self->records[index].random = index;
    self->inventor->goals->list.items[index]->is_tried = true;
    if (is_worth_trying(self, index))
        try_plain_ways(self, index);
    /* The weightiest cannot wait for their gambles, as the budget may not last. */
    for (size_t sweep = 0; sweep < SWEEPS && is_weighty(goal_at(self, index)); sweep++)
        try_gambles(self, index, sweep);
}

void mw_meet_goals(mw_inventor *inventor, mw_progress *progress)
{
    size_t count = inventor->goals->list.count;
    search self = {.inventor = inventor};
    self.records = MW_NEW_ARRAY(&self.arena, goal_record, count);
    const size_t *order = goals_by_weight(&self, count);
    for (size_t i = 0; progress && i < count; i++)
        progress->bytes_expected += goal_at(&self, i)->is_listed;
    for (size_t i = 0; i < count && !mw_must_stop(inventor); i++) {
        start_on_goal(&self, order[i]);
        if (progress)
            progress->bytes_done += goal_at(&self, order[i])->is_listed;
        if (goal_at(&self, order[i])->branch.reach == MW_ABORTS && goal_at(&self, order[i])->is_aim)
            count = 0; /* no other goal counts in a run that aborts */
    }
    for (size_t sweep = 0; sweep < SWEEPS; sweep++)
        for (size_t i = 0; i < count; i++)
            if (!sweep || goal_at(&self, order[i])->is_listed)
                try_gambles(&self, order[i], sweep);
    for (size_t i = 0; i < count; i++)
        give_empty_source_a_row(&self, i);
    mw_arena_free(&self.arena);
}
