#include "engine/analysis/invent/attempt.h"

#include "engine/base/utf8.h"

enum {
    MOST_ROUNDS = 200,
    MOST_IDLE_ROUNDS = 10, /* in which the own rows get no further */
    MOST_MENDED_GOALS = 3,
    MOST_LIKE_ROWS = 36,
    MOST_LIKE_ROWS_FOR_TARGET = 120,
    WORK_A_PURSUIT = 40000,
    WORK_A_HASTY_PURSUIT = 4000,
    MOST_WASTED_MENDING = 400000, /* at a node where none has succeeded; any more is hasty */
    MOST_ROWS = 1000,
    LONGEST_REASON = 80,
};

/* What a round may change, the least first. */
static const unsigned liberties_in_turn[] = {
    0,
    MW_GOES_NEGATIVE,
    MW_GOES_NEGATIVE | MW_CHANGES_NEEDED,
    MW_GOES_NEGATIVE | MW_CHANGES_NEEDED | MW_DROPS_CHOICES,
    MW_GOES_NEGATIVE | MW_CHANGES_NEEDED | MW_CHANGES_OTHERS,
    MW_GOES_NEGATIVE | MW_CHANGES_NEEDED | MW_CHANGES_OTHERS | MW_CHANGES_PINNED,
    MW_GOES_NEGATIVE | MW_CHANGES_NEEDED | MW_CHANGES_OTHERS | MW_CHANGES_PINNED | MW_DROPS_CHOICES | MW_TAKES_ONE_TERM,
};

void mw_inventor_start(mw_inventor *inventor, mw_recorder *recorder, mw_draft *draft, uint64_t budget)
{
    *inventor = (mw_inventor){
        .recorder = recorder,
        .goals = recorder->probes.goals,
        .draft = draft,
        .recording = mw_record_run(recorder, draft),
        .mending = MW_NEW_ARRAY(&recorder->plan->arena, mw_mending_record, recorder->plan->nodes.count),
        .failed_values = MW_NEW_ARRAY(&recorder->plan->arena, mw_failed_value, recorder->probes.goals->list.count),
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
    while (stream && !recording->by_stream[stream->id].count)
        stream = mw_stream_before(stream);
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

static bool is_for_target(const mw_attempt *attempt)
{
    return attempt->goal && attempt->goal->branch.kind == MW_BRANCH_TARGET;
}

static mw_pursuit new_pursuit(mw_inventor *inventor, mw_attempt *attempt, const mw_recording *recording,
                              unsigned liberties)
{
    mw_licence licence = attempt->licence;
    licence.liberties = liberties;
    licence.most_like_rows =
        is_for_target(attempt) && !attempt->licence.shuffles ? MOST_LIKE_ROWS_FOR_TARGET : MOST_LIKE_ROWS;
    mw_arena_free(&inventor->scratch);
    return (mw_pursuit){.viewer = &inventor->viewer,
                        .draft = attempt->draft,
                        .recording = recording,
                        .licence = licence,
                        .random = mw_next_random(&attempt->seed),
                        .work_limit = inventor->viewer.work + WORK_A_PURSUIT,
                        .mark = attempt->goal && attempt->goal->is_natural ? MW_CELL_SHAPED : MW_CELL_NEEDED};
}

bool mw_attempt_change(mw_inventor *inventor, mw_attempt *attempt, unsigned liberties,
                       bool (*pursue)(mw_pursuit *pursuit, const void *context), const void *context)
{
    mw_pursuit pursuit = new_pursuit(inventor, attempt, inventor->recording, liberties);
    pursuit.licence.adds_rows = true;
    attempt->is_changed = pursue(&pursuit, context) && mw_make_changes(&pursuit, attempt->draft, attempt->placing);
    return attempt->is_changed;
}

typedef struct cloning {
    const mw_scene *scene;
    const mw_slots *keys;
} cloning;

static bool pursue_clone(mw_pursuit *pursuit, const void *context)
{
    const cloning *self = context;
    return mw_pursue_companion(pursuit, self->scene, self->keys);
}

bool mw_attempt_clone(mw_inventor *inventor, mw_attempt *attempt, const mw_scene *scene, const mw_slots *keys)
{
    return mw_attempt_change(inventor, attempt, 0, pursue_clone, &(cloning){scene, keys});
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
    mw_mending_record *last_mended; /* or NULL */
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
        pursuit->licence.liberties |= MW_CHANGES_PINNED;
    }
    return work.lost ? !(pursuit->licence.liberties & MW_CHANGES_PINNED) && mw_pursue_goal(pursuit, work.lost, 0)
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
    for (size_t i = 0; model && own < pursuit->licence.most_like_rows && i <= own / 2; i++)
        if (!mw_pursue_companion(pursuit, model, NULL))
            break;
    return mw_has_changes(pursuit);
}

static bool take_changes(mw_attempt *attempt, const mw_pursuit *pursuit)
{
    attempt->is_changed = true;
    attempt->is_spoilt = !mw_make_changes(pursuit, attempt->draft, attempt->placing);
    return true;
}

/* More liberty is tried only where the lack of it has stopped some way. */
static bool change_for(const rounds *self, task work, bool is_hasty)
{
    mw_attempt *attempt = self->attempt;
    unsigned withheld = work.mishap || work.lost ? 0 : attempt->withheld;
    unsigned tried = 0, lacked = 0;
    bool met_counter = false;
    for (size_t i = 0; i < MW_COUNT(liberties_in_turn) && !mw_must_stop(self->inventor); i++) {
        unsigned liberties = liberties_in_turn[i] & ~withheld;
        if (i && !(liberties & ~tried & lacked))
            continue;
        mw_pursuit pursuit = new_pursuit(self->inventor, attempt, self->recording, liberties);
        if (is_hasty)
            pursuit.work_limit = self->inventor->viewer.work + WORK_A_HASTY_PURSUIT;
        bool has_way = pursue_task(self, &pursuit, work) && mw_has_changes(&pursuit);
        attempt->lacked |= pursuit.lacked;
        if (has_way)
            return take_changes(attempt, &pursuit);
        met_counter |= pursuit.met_counter;
        lacked |= pursuit.lacked | (mw_is_spent(&pursuit) ? MW_DROPS_CHOICES : 0);
        tried = liberties;
    }
    if (!met_counter || !attempt->counts_rows || work.lost)
        return false;
    mw_pursuit pursuit = new_pursuit(self->inventor, attempt, self->recording, 0);
    return add_like_rows(self, &pursuit) && take_changes(attempt, &pursuit);
}

static bool mend(rounds *self, task work)
{
    mw_inventor *inventor = self->inventor;
    const mw_attempt *attempt = self->attempt;
    mw_mending_record *record = &inventor->mending[(work.lost ? work.lost->node : work.mishap->node)->index];
    bool looks_hopeless = !is_for_target(attempt) && !record->has_succeeded && record->wasted > MOST_WASTED_MENDING;
    uint64_t before = inventor->viewer.work;
    bool is_changed = !attempt->mends_nothing && change_for(self, work, attempt->is_hasty || looks_hopeless);
    self->attempt->met_dead_end |= looks_hopeless;
    record->wasted += inventor->viewer.work - before;
    self->last_mended = is_changed ? record : self->last_mended;
    return is_changed;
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

static bool is_of_own_row(const rounds *self, const mw_mishap *mishap)
{
    return mishap->scene && mw_is_own(&(mw_pursuit){.draft = self->attempt->draft}, mishap->scene);
}

/* An own row's comes first. */
static const mw_mishap *chosen_mishap(const rounds *self, const mw_mishaps *mishaps)
{
    MW_EACH (mishap, mishaps)
        if (is_of_own_row(self, mishap))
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

static void note_failed_value(const rounds *self, const mw_mishap *mishap)
{
    if (!self->attempt->goal)
        return;
    mw_failed_value *failed = &self->inventor->failed_values[self->attempt->goal_index];
    if (mishap->abort) {
        *failed = (mw_failed_value){.expr = mishap->abort->site->expr};
    } else if (mishap->scene && mw_was_refused(mishap->scene)) {
        const mw_step *step = &mishap->scene->stream->steps.items[mishap->scene->steps_done];
        *failed = (mw_failed_value){step->expr, !step->expr && !step->run, step->from};
    } else {
        const char *file_name = mw_given(mishap->node->element, "file-name-port") ?: "";
        const mw_input *input = mw_main_input(mishap->node);
        const mw_port *names_file = input ? mw_ports_find(&input->ports, file_name) : NULL;
        if (names_file)
            *failed = (mw_failed_value){.has_slot = true, .slot = names_file->slot};
        MW_EACH (port, &mishap->node->own_ports)
            if ((*port)->element && (*port)->element->id == mishap->element)
                *failed = (mw_failed_value){.has_slot = true, .slot = (*port)->slot};
    }
}

typedef enum verdict { IS_GOOD, IS_CHANGED, IS_HOPELESS } verdict;

static verdict changed_or_hopeless(bool is_changed)
{
    return is_changed ? IS_CHANGED : IS_HOPELESS;
}

static verdict judge_goal(rounds *self)
{
    const mw_attempt *attempt = self->attempt;
    const mw_recording *now = self->recording;
    if ((!attempt->goal || now->is_met[attempt->goal_index]) &&
        (!attempt->is_enough || attempt->is_enough(self->inventor, now)))
        return IS_GOOD;
    if (attempt->goal && change_for(self, (task){0}, attempt->is_hasty))
        return IS_CHANGED;
    /* With no row in the draft that gets by, as when a parameter is no date, this is why nothing is reached. */
    const mw_mishap *rejection = now->rejections.count ? chosen_mishap(self, &now->rejections) : NULL;
    if (rejection && is_of_own_row(self, rejection))
        note_failed_value(self, rejection);
    if (attempt->goal && attempt->goal->is_listed && rejection && is_of_own_row(self, rejection) &&
        mw_was_refused(rejection->scene) && !self->inventor->recording->by_stream[rejection->scene->stream->id].count)
        note_obstacle(self, "the rows on their way to it are rejected", rejection);
    return IS_HOPELESS;
}

static verdict judge_aborts(rounds *self)
{
    const mw_mishaps *aborts = &self->recording->aborts;
    const mw_goal *goal = self->attempt->goal;
    bool is_wanted = goal && goal->branch.reach == MW_ABORTS && aborts->count &&
                     aborts->items[0].abort->trail->parent == goal->trail;
    if (!aborts->count || is_wanted) /* a real run would end at the first */
        return IS_GOOD;
    const mw_mishap *abort = chosen_mishap(self, aborts);
    note_obstacle(self, "the rows that reach it abort the run", abort);
    note_failed_value(self, abort);
    if (mend(self, (task){.mishap = abort}))
        return IS_CHANGED;
    return aborts->count > self->inventor->recording->aborts.count ? IS_HOPELESS : IS_GOOD;
}

static verdict judge_rejections(rounds *self)
{
    const mw_mishaps *rejections = &self->recording->rejections;
    size_t before = self->inventor->recording->rejections.count;
    if (rejections->count <= before)
        return IS_GOOD;
    const mw_mishap *rejection = chosen_mishap(self, rejections);
    int64_t most = self->inventor->recorder->plan->max_errors;
    if (most >= 0 && rejections->count > (uint64_t)most)
        note_obstacle(self, "the rows that reach it pass max-errors", rejection);
    else if (self->attempt->accepts_rejects && rejections->count == before + 1 && is_of_own_row(self, rejection))
        return IS_GOOD;
    return changed_or_hopeless(mend(self, (task){.mishap = rejection}));
}

static verdict judge_other_goals(rounds *self)
{
    const mw_goal *lost = lost_goal(self);
    if (!lost)
        return IS_GOOD;
    self->attempt->obstacle =
        lost->is_listed ? mw_printf(&self->inventor->recorder->plan->arena,
                                    "the rows that reach it rule out \"%s\" at %s", lost->branch.what, lost->branch.at)
                        : NULL;
    return changed_or_hopeless(self->mended_goals++ < MOST_MENDED_GOALS && mend(self, (task){.lost = lost}));
}

static verdict judge(rounds *self)
{
    static verdict (*const judges[])(rounds *) = {judge_goal, judge_aborts, judge_rejections, judge_other_goals};
    verdict outcome = IS_GOOD;
    for (size_t i = 0; i < MW_COUNT(judges) && outcome == IS_GOOD; i++)
        outcome = judges[i](self);
    return outcome;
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
    if (is_taken && self.last_mended)
        self.last_mended->has_succeeded = true;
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
