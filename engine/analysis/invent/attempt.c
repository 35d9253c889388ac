#include "engine/analysis/invent/attempt.h"

#include "engine/base/utf8.h"

enum {
    MOST_ROUNDS = 200,
    MOST_IDLE_ROUNDS = 10, /* in which the own rows get no further */
    MOST_MENDED_GOALS = 3,
    MOST_COUNTED_ROWS = 30,
    WORK_A_PURSUIT = 40000,
    MOST_ROWS = 1000,
    LONGEST_REASON = 80,
};

/* What a round may change, the least first. */
static const mw_licence steps[] = {
    {.keeps_choices = true},
    {.keeps_choices = true, .changes_needed = true},
    {.changes_needed = true},
    {.keeps_choices = true, .changes_needed = true, .changes_others = true},
    {.keeps_choices = true, .changes_needed = true, .changes_others = true, .changes_pinned = true},
    {.changes_needed = true, .changes_others = true, .changes_pinned = true, .takes_one_term = true},
};

void mw_inventor_start(mw_inventor *inventor, mw_recorder *recorder, mw_draft *draft, uint64_t budget)
{
    *inventor = (mw_inventor){.recorder = recorder,
                              .goals = recorder->probes.goals,
                              .draft = draft,
                              .recording = mw_record_run(recorder, draft),
                              .viewer = {.recorder = recorder, .arena = &inventor->scratch},
                              .budget = budget};
    mw_viewer_start(&inventor->viewer);
}

void mw_inventor_free(mw_inventor *inventor)
{
    mw_viewer_free(&inventor->viewer);
    mw_arena_free(&inventor->scratch);
    mw_recording_free(inventor->recording);
    mw_draft_free(inventor->draft);
}

bool mw_must_stop(const mw_inventor *inventor)
{
    const mw_recorder *recorder = inventor->recorder;
    return inventor->viewer.work > inventor->budget || mw_is_raised(recorder->cancel) ||
           mw_is_past(&recorder->deadline);
}

const mw_scenes *mw_nearest_scenes(const mw_recording *recording, const mw_stream *stream)
{
    while (stream && !recording->by_stream[stream->id].count) {
        const mw_input *input = mw_main_input(stream->origin->node);
        stream = stream->leader ? stream->leader : input ? input->stream : NULL;
    }
    return stream ? &recording->by_stream[stream->id] : NULL;
}

void mw_attempt_start(mw_inventor *inventor, mw_attempt *attempt)
{
    attempt->draft = mw_draft_borrow(inventor->draft);
    attempt->is_changed = false;
}

void mw_attempt_drop(mw_attempt *attempt)
{
    mw_draft_free(attempt->draft);
    attempt->draft = NULL;
}

static mw_pursuit new_pursuit(mw_inventor *inventor, mw_attempt *attempt, const mw_recording *recording,
                              mw_licence step, bool is_mending)
{
    mw_licence licence = attempt->licence;
    licence.keeps_choices = step.keeps_choices;
    licence.changes_others = step.changes_others;
    licence.changes_pinned = step.changes_pinned;
    licence.takes_one_term = step.takes_one_term;
    licence.changes_needed = step.changes_needed && (attempt->licence.changes_needed || is_mending);
    mw_arena_free(&inventor->scratch);
    return (mw_pursuit){.viewer = &inventor->viewer,
                        .draft = attempt->draft,
                        .recording = recording,
                        .licence = licence,
                        .random = mw_next_random(&attempt->seed),
                        .work_limit = inventor->viewer.work + WORK_A_PURSUIT,
                        .mark = attempt->goal && attempt->goal->is_natural ? MW_CELL_SHAPED : MW_CELL_NEEDED};
}

bool mw_attempt_clone(mw_inventor *inventor, mw_attempt *attempt, const mw_scene *scene, const mw_slots *keys)
{
    mw_pursuit pursuit = new_pursuit(inventor, attempt, inventor->recording, steps[0], false);
    pursuit.licence.adds_rows = true;
    attempt->is_changed =
        mw_pursue_companion(&pursuit, scene, keys) && mw_make_changes(&pursuit, attempt->draft, attempt->placing);
    return attempt->is_changed;
}

/* One round's work: the goal, or else a mishap, or else a goal that has been lost. */
typedef struct task {
    const mw_mishap *mishap;
    const mw_goal *lost;
} task;

typedef struct rounds {
    mw_inventor *inventor;
    mw_attempt *attempt;
    mw_recording *recording; /* the inventor's, until the draft has changed */
    size_t choice;
    uint64_t hashes[MOST_ROUNDS];
    size_t count, idle, mended_goals;
    uint64_t furthest;
} rounds;

static bool pursue_task(const rounds *self, mw_pursuit *pursuit, task work)
{
    const mw_goal *goal = self->attempt->goal;
    if (!work.mishap && !work.lost)
        return mw_pursue_goal(pursuit, goal, self->choice);
    pursuit->licence.only_holds = true;
    if (goal)
        MW_ATTEMPT(pursuit, mw_pursue_goal(pursuit, goal, self->choice));
    pursuit->licence.only_holds = false;
    pursuit->licence.mends = work.mishap != NULL;
    pursuit->licence.adds_rows = !work.lost;
    pursuit->licence.takes_any_row = work.lost != NULL;
    pursuit->mark = MW_CELL_MENDED;
    /* It is the trailer that is to agree with the other rows, and not they with it. */
    const mw_scene *culprit = work.mishap ? work.mishap->scene : NULL;
    if (culprit && !culprit->is_merged && !mw_is_own(pursuit, culprit)) {
        pursuit->licence.focus = &culprit->root;
        pursuit->licence.changes_pinned = true;
    }
    return work.lost ? !pursuit->licence.changes_pinned && mw_pursue_goal(pursuit, work.lost, 0)
                     : mw_avoid_mishap(pursuit, work.mishap);
}

static bool add_like_rows(const rounds *self, mw_pursuit *pursuit)
{
    const mw_stream *stream = mw_goal_stream(self->inventor->goals, self->attempt->goal, self->choice);
    const mw_scenes *scenes = mw_nearest_scenes(self->recording, stream);
    const mw_scene *model = NULL;
    size_t own = 0;
    for (size_t i = 0; scenes && i < scenes->count; i++)
        if (mw_is_own(pursuit, scenes->items[i])) {
            model = scenes->items[i];
            own++;
        }
    for (size_t i = 0; model && own < MOST_COUNTED_ROWS && i <= own / 2; i++)
        if (!mw_pursue_companion(pursuit, model, NULL))
            break;
    return mw_has_changes(pursuit);
}

static bool change_for(const rounds *self, task work)
{
    mw_attempt *attempt = self->attempt;
    bool met_counter = false;
    for (size_t i = 0; i <= MW_COUNT(steps) && !attempt->mends_nothing && !mw_must_stop(self->inventor); i++) {
        bool is_last = i == MW_COUNT(steps);
        mw_pursuit pursuit =
            new_pursuit(self->inventor, attempt, self->recording, steps[is_last ? 0 : i], work.mishap || work.lost);
        bool has_way = is_last ? met_counter && attempt->counts_rows && !work.lost && add_like_rows(self, &pursuit)
                               : pursue_task(self, &pursuit, work) && mw_has_changes(&pursuit);
        met_counter |= pursuit.met_counter;
        if (has_way) {
            attempt->is_changed = true;
            attempt->is_spoilt = !mw_make_changes(&pursuit, attempt->draft, attempt->placing);
            return true;
        }
    }
    return false;
}

static uint64_t distance_gone(const rounds *self)
{
    const mw_pursuit looking = {.draft = self->attempt->draft};
    uint64_t steps_done = 0;
    for (size_t i = 0; i < self->inventor->recorder->plan->streams.count; i++)
        MW_EACH (scene, &self->recording->by_stream[i])
            steps_done += mw_is_own(&looking, *scene) ? (*scene)->steps_done + 1 : 0;
    return steps_done;
}

/* False when the attempt goes round in circles, or the run fails. */
static bool run_again(rounds *self)
{
    mw_inventor *inventor = self->inventor;
    mw_draft *draft = self->attempt->draft;
    mw_sort_draft(draft);
    uint64_t hash = mw_draft_hash(draft);
    for (size_t i = 0; i < self->count; i++)
        if (self->hashes[i] == hash)
            return false;
    if (self->count == MOST_ROUNDS || self->idle == MOST_IDLE_ROUNDS || mw_draft_row_count(draft) > MOST_ROWS)
        return false;
    self->hashes[self->count++] = hash;
    if (self->recording != inventor->recording)
        mw_recording_free(self->recording);
    self->recording = mw_record_run(inventor->recorder, draft);
    self->attempt->is_changed = false;
    inventor->viewer.work += self->recording->work;
    uint64_t distance = distance_gone(self);
    self->idle += distance <= self->furthest;
    self->furthest = MW_MAX(self->furthest, distance);
    if (self->recording->failure)
        self->attempt->obstacle =
            mw_printf(&inventor->recorder->plan->arena, "a run on the rows for it fails: %s", self->recording->failure);
    return !self->recording->failure;
}

/* An own row's comes first. */
static const mw_mishap *chosen_mishap(const rounds *self, const mw_mishaps *mishaps)
{
    const mw_pursuit looking = {.draft = self->attempt->draft};
    MW_EACH (mishap, mishaps)
        if (mishap->scene && mw_is_own(&looking, mishap->scene))
            return mishap;
    return &mishaps->items[mishaps->count - 1];
}

static const mw_goal *lost_goal(const rounds *self)
{
    const mw_goals *goals = self->inventor->goals;
    for (size_t i = 0; i < goals->list.count; i++)
        if (self->inventor->recording->is_met[i] && !self->recording->is_met[i] &&
            goals->list.items[i]->branch.kind <= self->attempt->keeps_up_to)
            return goals->list.items[i];
    return NULL;
}

static void note_obstacle(const rounds *self, const char *what, const mw_mishap *mishap)
{
    mw_str reason = mw_utf8_prefix(mw_str_of(mishap->reason), LONGEST_REASON);
    self->attempt->obstacle = mw_printf(&self->inventor->recorder->plan->arena, "%s at %s: %.*s", what,
                                        mishap->node->name, MW_STR_ARG(reason));
}

typedef enum verdict { IS_GOOD, IS_CHANGED, IS_HOPELESS } verdict;

static verdict judge(rounds *self)
{
    const mw_attempt *attempt = self->attempt;
    const mw_recording *now = self->recording, *best = self->inventor->recording;
    if (attempt->goal && !now->is_met[attempt->goal_index])
        return change_for(self, (task){0}) ? IS_CHANGED : IS_HOPELESS;
    const mw_mishap *abort = now->aborts.count ? chosen_mishap(self, &now->aborts) : NULL;
    if (abort)
        note_obstacle(self, "the rows that reach it abort the run", abort);
    if (abort && change_for(self, (task){.mishap = abort}))
        return IS_CHANGED;
    if (now->aborts.count > best->aborts.count)
        return IS_HOPELESS;
    if (now->rejections.count > best->rejections.count) {
        const mw_mishap *rejection = chosen_mishap(self, &now->rejections);
        int64_t most = self->inventor->recorder->plan->max_errors;
        bool is_too_many = most >= 0 && now->rejections.count > (uint64_t)most;
        if (is_too_many)
            note_obstacle(self, "the rows that reach it pass max-errors", rejection);
        const mw_pursuit looking = {.draft = attempt->draft};
        bool is_accepted = attempt->accepts_rejects && !is_too_many &&
                           now->rejections.count == best->rejections.count + 1 && rejection->scene &&
                           mw_is_own(&looking, rejection->scene);
        if (!is_accepted)
            return change_for(self, (task){.mishap = rejection}) ? IS_CHANGED : IS_HOPELESS;
    }
    const mw_goal *lost = lost_goal(self);
    if (!lost)
        return IS_GOOD;
    self->attempt->obstacle =
        lost->is_listed ? mw_printf(&self->inventor->recorder->plan->arena,
                                    "the rows that reach it rule out \"%s\" at %s", lost->branch.what, lost->branch.at)
                        : NULL;
    return self->mended_goals++ < MOST_MENDED_GOALS && change_for(self, (task){.lost = lost}) ? IS_CHANGED
                                                                                              : IS_HOPELESS;
}

static bool has_pinned_own_cell(const mw_draft *draft)
{
    for (size_t source = 0; source < draft->source_count; source++)
        MW_EACH (row, &draft->tables[source])
            for (size_t i = 0; row->is_own && i < draft->sources[source].ports->count; i++)
                if (row->cells[i].is_pinned)
                    return true;
    return false;
}

bool mw_attempt_finish(mw_inventor *inventor, mw_attempt *attempt)
{
    rounds self = {.inventor = inventor, .attempt = attempt, .recording = inventor->recording};
    self.choice = attempt->licence.shuffles ? (size_t)mw_next_random(&attempt->seed) : 0;
    verdict outcome = IS_CHANGED;
    while (outcome == IS_CHANGED)
        outcome = mw_must_stop(inventor) || attempt->is_spoilt || (attempt->is_changed && !run_again(&self))
                      ? IS_HOPELESS
                      : judge(&self);
    bool is_taken = outcome == IS_GOOD && self.recording != inventor->recording &&
                    (!attempt->must_mend_own || has_pinned_own_cell(attempt->draft));
    if (is_taken) {
        mw_draft *taken = mw_draft_copy(attempt->draft);
        mw_draft_free(inventor->draft);
        mw_recording_free(inventor->recording);
        inventor->draft = taken;
        inventor->recording = self.recording;
    } else if (self.recording != inventor->recording) {
        mw_recording_free(self.recording);
    }
    mw_attempt_drop(attempt);
    return is_taken;
}
