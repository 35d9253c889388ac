/* Goals are taken in the order of their weight. A first sweep tries the plain ways to each, and later ones try chance.
 */
#include "engine/analysis/invent/search.h"

#include "engine/analysis/proof/refute.h"

enum { MOST_ROWS_REUSED = 5, LATER_SWEEPS = 3, TRIES_A_SWEEP = 3, MOST_PROOFS = 500 };

typedef enum tactic {
    FREE_CELLS, /* of a row that is there */
    ANY_CELLS,
    CLONE, /* a new row that goes the way of one that is there */
    BLANK, /* a new row, with table rows of its own */
} tactic;

typedef struct search {
    mw_inventor *inventor;
    mw_arena arena;
    mw_refuter *refuter;
    size_t proofs;
    bool *is_settled; /* by goal: it has been put to the prover */
    bool *is_dead;
    mw_placing placing; /* at the end, until a trailer is found to stand there */
} search;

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
    const mw_goal *goal = self->inventor->goals->list.items[index];
    mw_branch_kind kind = goal->branch.kind;
    return (mw_attempt){.goal = goal,
                        .goal_index = index,
                        .keeps_up_to = kind == MW_BRANCH_CHOICE ? MW_BRANCH_BOUNDARY : kind,
                        .licence = {.adds_rows = true, .changes_needed = true},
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

static bool try_tactic(search *self, mw_attempt attempt, tactic way, size_t turn)
{
    mw_inventor *inventor = self->inventor;
    const mw_scene *model = way == BLANK ? NULL : model_for(self, &attempt, way, turn);
    const mw_scene *root = model ? mw_unmerged(model) : NULL;
    if ((way != BLANK && !root) || mw_must_stop(inventor))
        return false;
    attempt.licence.changes_needed = way != FREE_CELLS;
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
    return is_met;
}

static bool is_dead(search *self, size_t index)
{
    const mw_goals *goals = self->inventor->goals;
    if (!self->is_settled[index] && goals->list.items[index]->is_listed && self->proofs++ < MOST_PROOFS) {
        self->refuter = self->refuter ?: mw_refuter_new(&self->arena, goals->plan);
        self->is_dead[index] = mw_why_dead(&self->arena, self->refuter, goals->list.items[index]) != NULL;
    }
    self->is_settled[index] = true;
    return self->is_dead[index];
}

static void try_plain_ways(search *self, size_t index)
{
    mw_attempt attempt = plain_attempt(self, index);
    bool shares = shares_rows(attempt.goal);
    for (size_t turn = 0; shares && turn < MOST_ROWS_REUSED; turn++)
        if (try_tactic(self, attempt, FREE_CELLS, turn))
            return;
    if ((shares && try_tactic(self, attempt, ANY_CELLS, 0)) || try_tactic(self, attempt, CLONE, 0) ||
        is_dead(self, index))
        return;
    attempt.counts_rows = true;
    if (!try_tactic(self, attempt, BLANK, 0) && !shares)
        try_tactic(self, attempt, ANY_CELLS, 0);
}

static void try_chance(search *self, size_t index, unsigned sweep)
{
    static const tactic ways[] = {BLANK, CLONE, ANY_CELLS};
    uint64_t random = index * (LATER_SWEEPS + 1) + sweep;
    for (size_t i = 0; i < TRIES_A_SWEEP && !is_dead(self, index); i++) {
        mw_attempt attempt = plain_attempt(self, index);
        uint64_t bits = attempt.seed = mw_next_random(&random);
        attempt.licence.shuffles = sweep > 1 || i;
        attempt.licence.shares_table_rows = sweep == 1 ? !i : bits & 1;
        attempt.licence.own_table_rows = bits & 2;
        attempt.placing = (mw_placing)((sweep + i) % MW_PLACINGS);
        attempt.counts_rows = sweep == 2;
        attempt.accepts_rejects |= sweep > 1 && attempt.goal->is_listed &&
                                   attempt.goal->branch.kind < MW_BRANCH_BOUNDARY && ways[i] != ANY_CELLS;
        if (try_tactic(self, attempt, ways[i], (size_t)(bits >> 8)))
            return;
    }
}

static void sweep_goals(search *self, unsigned sweep, mw_progress *progress)
{
    mw_inventor *inventor = self->inventor;
    const mw_goals *goals = inventor->goals;
    for (mw_branch_kind kind = 0; kind <= MW_BRANCH_KINDS; kind++)
        for (size_t i = 0; i < goals->list.count && !mw_must_stop(inventor); i++) {
            mw_goal *goal = goals->list.items[i];
            if (goal->branch.kind != kind)
                continue;
            goal->is_tried = true;
            if (progress && !sweep)
                progress->bytes_done += goal->is_listed;
            if (inventor->recording->is_met[i] || goal->branch.reach == MW_ABORTS)
                continue;
            /* The weightiest cannot wait, as the budget may not last. */
            if (!sweep)
                try_plain_ways(self, i);
            for (unsigned early = 1;
                 !sweep && kind <= MW_BRANCH_GROUP && early <= LATER_SWEEPS && !inventor->recording->is_met[i]; early++)
                try_chance(self, i, early + LATER_SWEEPS * (early == LATER_SWEEPS));
            if (sweep && (goal->is_listed || sweep == 1))
                try_chance(self, i, sweep);
        }
}

void mw_meet_goals(mw_inventor *inventor, mw_progress *progress)
{
    size_t count = inventor->goals->list.count;
    search self = {.inventor = inventor};
    self.is_settled = MW_NEW_ARRAY(&self.arena, bool, count);
    self.is_dead = MW_NEW_ARRAY(&self.arena, bool, count);
    for (size_t i = 0; progress && i < count; i++)
        progress->bytes_expected += inventor->goals->list.items[i]->is_listed;
    for (unsigned sweep = 0; sweep <= LATER_SWEEPS; sweep++)
        sweep_goals(&self, sweep, progress);
    mw_arena_free(&self.arena);
}
