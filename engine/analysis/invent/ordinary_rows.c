/* Making rows ordinary where no goal needs them odd: plausible values, keys that do not repeat, lookups that match, and
 * a first row with nothing wrong. */
#include "engine/analysis/invent/search.h"

#include "engine/analysis/invent/values/name_meaning.h"
#include "engine/base/utf8.h"
#include "engine/io/endpoint/source_file.h"
#include "engine/kinds/matching/match.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/order/compare.h"

enum { WORK_A_STAGE = 2500000 };

static size_t count_matches(const mw_inventor *inventor, const mw_recording *recording)
{
    size_t count = 0;
    for (size_t i = 0; i < inventor->recorder->plan->streams.count; i++)
        MW_EACH (scene, &recording->by_stream[i]) {
            count += (*scene)->partner != NULL;
            MW_EACH (note, &(*scene)->notes)
                count += note->table_row != NULL;
        }
    return count;
}

static bool has_more_matches(const mw_inventor *inventor, const mw_recording *recording)
{
    return count_matches(inventor, recording) > count_matches(inventor, inventor->recording);
}

bool mw_loses_no_row(const mw_inventor *inventor, const mw_recording *recording)
{
    for (size_t i = 0; i < inventor->recorder->plan->streams.count; i++)
        if (recording->by_stream[i].count < inventor->recording->by_stream[i].count)
            return false;
    return count_matches(inventor, recording) >= count_matches(inventor, inventor->recording);
}

static bool has_same_flow(const mw_inventor *inventor, const mw_recording *recording)
{
    for (size_t i = 0; i < inventor->recorder->plan->streams.count; i++)
        if (recording->by_stream[i].count > inventor->recording->by_stream[i].count)
            return false;
    return mw_loses_no_row(inventor, recording);
}

static mw_attempt harmless_attempt(mw_inventor *inventor)
{
    mw_attempt attempt = {.keeps_up_to = MW_BRANCH_KINDS, .mends_nothing = true};
    mw_attempt_start(inventor, &attempt);
    return attempt;
}

/* Values */

static bool is_in_other_row(const mw_draft *draft, mw_row_place place, size_t column, const mw_value *value)
{
    MW_EACH (row, &draft->tables[place.source])
        if (row != mw_row_at(draft, place) && mw_value_same(&row->cells[column].value, value))
            return true;
    return false;
}

static bool is_key(mw_inventor *inventor, const mw_draft_source *source, size_t column)
{
    return mw_meaning_of_name(&inventor->scratch, source->ports->items[column]->name).content == MW_HOLDS_KEY;
}

static bool try_value(mw_inventor *inventor, mw_row_place place, size_t column, mw_value value)
{
    const mw_draft *draft = inventor->draft;
    const mw_draft_source *source = &draft->sources[place.source];
    if (!mw_settle_value(&inventor->scratch, source, column, &value) ||
        mw_value_same(&value, &mw_row_at(draft, place)->cells[column].value) ||
        (is_in_other_row(draft, place, column, &value) && is_key(inventor, source, column)))
        return false;
    mw_attempt attempt = harmless_attempt(inventor);
    mw_unshare_cells(attempt.draft, place)[column] = (mw_cell){.value = mw_value_copy(&attempt.draft->arena, &value)};
    attempt.is_enough = has_same_flow;
    attempt.is_changed = true;
    attempt.is_spoilt = !mw_settle_row(attempt.draft, place, column);
    return mw_attempt_finish(inventor, &attempt);
}

/* New rows copy a value that had to be made to fit. The row's own may fit too, if it is as short. */
static mw_value fitted_value(const mw_value *copied, mw_value plausible, size_t row)
{
    if (copied->type == MW_STRING && plausible.type == MW_STRING)
        return mw_string(mw_str_trim(mw_utf8_prefix(plausible.text, mw_utf8_length(copied->text))));
    mw_value stepped = mw_stepped(*copied, (int)row);
    return mw_is_null(&stepped) ? plausible : stepped;
}

static void restore_cell(mw_inventor *inventor, mw_row_place place, size_t column)
{
    const mw_draft_source *source = &inventor->draft->sources[place.source];
    const mw_draft_row row = *mw_row_at(inventor->draft, place);
    const mw_cell cell = row.cells[column];
    if (row.is_fixed || !mw_is_null(&source->usual[column]))
        return;
    mw_value plausible = mw_plausible_cell(source, column, row.number);
    bool repeats = is_in_other_row(inventor->draft, place, column, &cell.value);
    inventor->viewer.work += inventor->draft->tables[place.source].count;
    if (cell.mark == MW_CELL_SHAPED && repeats && place.row)
        try_value(inventor, place, column, fitted_value(&cell.value, plausible, place.row));
    if (cell.mark == MW_CELL_SHAPED || try_value(inventor, place, column, plausible))
        return;
    if (cell.mark == MW_CELL_FREE && repeats && is_key(inventor, source, column))
        try_value(inventor, place, column, mw_plausible_cell(source, column, MW_FIRST_SPARE_NUMBER + row.number));
}

static void restore_values(mw_inventor *inventor)
{
    for (mw_row_place at = {0}; at.source < inventor->draft->source_count; at.source++)
        for (at.row = 0; at.row < inventor->draft->tables[at.source].count; at.row++)
            for (size_t i = 0; i < inventor->draft->sources[at.source].ports->count && !mw_must_stop(inventor); i++)
                restore_cell(inventor, at, i);
}

/* Matches */

/* Whether the matcher has paired two rows, of which either may be NULL for any. */
static bool has_paired(mw_inventor *inventor, const mw_node *matcher, const mw_scene *row, const mw_scene *table_row)
{
    for (size_t i = 0; i < inventor->recorder->plan->streams.count; i++)
        MW_EACH (each, &inventor->recording->by_stream[i]) {
            const mw_scene *scene = *each;
            inventor->viewer.work++;
            if (scene->partner && scene->stream->origin->node == matcher && (!row || scene->before == row) &&
                (!table_row || scene->partner == table_row))
                return true;
            for (size_t at = 0; (!row || scene == row) && at < scene->notes.count; at++) {
                const mw_answer_note *note = &scene->notes.items[at];
                if (note->lookup == matcher && note->table_row && (!table_row || note->table_row == table_row))
                    return true;
            }
        }
    return false;
}

static bool has_searched(const mw_node *matcher, const mw_scene *row)
{
    MW_EACH (note, &row->notes)
        if (note->lookup == matcher)
            return true;
    return mw_main_input(matcher) && !mw_was_refused(row);
}

static bool comes_from(const mw_scene *scene, mw_row_place place)
{
    return !scene->is_merged && scene->root.source == place.source && scene->root.row == place.row;
}

/* Only of a lookup or join that some row does match. */
static bool misses(mw_inventor *inventor, size_t goal_index, mw_row_place place)
{
    const mw_goal *goal = inventor->goals->list.items[goal_index];
    if (goal->form != MW_GOAL_MATCH || !inventor->recording->is_met[goal_index])
        return false;
    const mw_stream *stream = mw_goal_stream(inventor->goals, goal, 0);
    for (size_t i = 0; stream && i < inventor->recording->by_stream[stream->id].count; i++) {
        const mw_scene *scene = inventor->recording->by_stream[stream->id].items[i];
        inventor->viewer.work++;
        if (comes_from(scene, place) && has_searched(goal->node, scene) &&
            !has_paired(inventor, goal->node, scene, NULL))
            return true;
    }
    return false;
}

/* A table's row that nothing finds is the first choice. The row keeps its first column, which is likely its key. */
static void give_match(mw_inventor *inventor, size_t goal_index, mw_row_place place)
{
    mw_attempt attempt = harmless_attempt(inventor);
    attempt.goal = inventor->goals->list.items[goal_index];
    attempt.goal_index = goal_index;
    attempt.is_enough = has_more_matches;
    attempt.withheld = MW_CHANGES_NEEDED | MW_CHANGES_OTHERS | MW_GOES_NEGATIVE;
    attempt.licence = (mw_licence){.adds_rows = !place.row, .shares_table_rows = true};
    const mw_node *matcher = attempt.goal->node;
    MW_EACH (table_row, &inventor->recording->by_stream[matcher->match->table->stream->id])
        if (!(*table_row)->is_merged && (*table_row)->root.source != place.source &&
            !has_paired(inventor, matcher, NULL, *table_row))
            mw_row_at(attempt.draft, (*table_row)->root)->is_own = true;
    mw_row_at(attempt.draft, place)->is_own = true;
    if (inventor->draft->sources[place.source].ports->count)
        mw_unshare_cells(attempt.draft, place)->mark = MW_CELL_NEEDED;
    mw_attempt_finish(inventor, &attempt);
}

static void give_matches(mw_inventor *inventor, mw_row_place place)
{
    for (size_t i = 0; i < inventor->goals->list.count && !mw_must_stop(inventor); i++)
        if (!mw_row_at(inventor->draft, place)->is_fixed && misses(inventor, i, place))
            give_match(inventor, i, place);
}

/* The first row */

static bool is_ordinary(mw_inventor *inventor, mw_row_place place)
{
    const mw_cell *cells = mw_row_at(inventor->draft, place)->cells;
    for (size_t i = 0; i < inventor->draft->sources[place.source].ports->count; i++) {
        const mw_value *value = &cells[i].value;
        bool is_odd = mw_is_null(value) || (mw_type_is_numeric(value->type) && mw_to_double(value) < 0) ||
                      (value->type == MW_STRING && !mw_str_trim(value->text).size);
        if (is_odd && cells[i].mark != MW_CELL_FREE)
            return false;
    }
    MW_EACH (rejection, &inventor->recording->rejections)
        if (rejection->scene && comes_from(rejection->scene, place))
            return false;
    for (size_t i = 0; i < inventor->goals->list.count; i++)
        if (misses(inventor, i, place))
            return false;
    return true;
}

static bool move_to_start(mw_inventor *inventor, mw_row_place place)
{
    mw_attempt attempt = harmless_attempt(inventor);
    mw_draft_row row = *mw_row_at(attempt.draft, place);
    mw_remove_row(attempt.draft, place);
    mw_add_row(attempt.draft, place.source, row, MW_AT_START);
    attempt.is_changed = true;
    return mw_attempt_finish(inventor, &attempt);
}

static void add_first_row(mw_inventor *inventor, mw_row_place first)
{
    mw_attempt adding = harmless_attempt(inventor);
    mw_cell *cells;
    mw_add_row(adding.draft, first.source, mw_new_row(adding.draft, first.source, &cells), MW_AT_START);
    adding.mends_nothing = false;
    adding.is_changed = true;
    adding.is_spoilt = !mw_settle_row(adding.draft, first, MW_NO_CHANGED_COLUMN);
    if (!mw_attempt_finish(inventor, &adding))
        return;
    give_matches(inventor, first);
    if (!is_ordinary(inventor, first))
        mw_try_without_row(inventor, first);
}

static void start_with_ordinary_row(mw_inventor *inventor, uint32_t source)
{
    mw_row_place first = {source, 0};
    if (!inventor->draft->tables[source].count || mw_row_at(inventor->draft, first)->is_fixed ||
        inventor->draft->sources[source].order.count || is_ordinary(inventor, first))
        return;
    for (mw_row_place at = {source, 1}; at.row < inventor->draft->tables[source].count && !mw_must_stop(inventor);
         at.row++)
        if (is_ordinary(inventor, at) && move_to_start(inventor, at))
            return;
    add_first_row(inventor, first);
}

void mw_make_rows_ordinary(mw_inventor *inventor)
{
    /* Each value and each match takes a run, and the designer waits for them. */
    inventor->budget = inventor->viewer.work + WORK_A_STAGE;
    restore_values(inventor);
    inventor->budget = inventor->viewer.work + WORK_A_STAGE;
    for (mw_row_place at = {0}; at.source < inventor->draft->source_count; at.source++) {
        for (at.row = 0; at.row < inventor->draft->tables[at.source].count && !mw_must_stop(inventor); at.row++)
            give_matches(inventor, at);
        if (!mw_must_stop(inventor))
            start_with_ordinary_row(inventor, at.source);
    }
}
