/* Table rows that just match a row, or just fail to, by one term of the condition. They stand where a lookup finds them
 * first, so a version with another operator, or without the term, gives other values. */
#include "engine/analysis/invent/search.h"

#include "engine/kinds/matching/match.h"

enum { MOST_TERMS = 6 };

/* A row of the node beside the table row that it found, which is not merged; or with no scene. */
static mw_frame first_pair(const mw_inventor *inventor, const mw_node *node)
{
    MW_EACH (stream, &node->plan->streams)
        MW_EACH (each, &inventor->recording->by_stream[(*stream)->id]) {
            const mw_scene *scene = *each;
            if (scene->partner && !scene->partner->is_merged && scene->before && (*stream)->origin->node == node)
                return (mw_frame){scene->before, scene->before->steps_done, node, scene->partner, NULL};
            MW_EACH (note, &scene->notes)
                if (note->lookup == node && note->table_row && !note->table_row->is_merged)
                    return (mw_frame){scene, scene->steps_done, node, note->table_row, note->call};
        }
    return (mw_frame){0};
}

typedef struct near_match {
    mw_frame pair;
    const mw_expr *const *terms;
    size_t count, place;
    unsigned orders; /* of the operands of the term at `place` */
} near_match;

static bool pursue_near_match(mw_pursuit *pursuit, const void *context)
{
    const near_match *self = context;
    const mw_expr *term = self->terms[self->place];
    const mw_row_place *model = &self->pair.table_row->root;
    pursuit->licence.focus = model;
    for (size_t i = 0; i < self->count; i++)
        if (i != self->place && !mw_pursue_range(pursuit, self->pair, self->terms[i], mw_true_range()))
            return false;
    if (!mw_keep_route(pursuit, self->pair.table_row) ||
        !mw_pursue_order(pursuit, self->pair, term->operands[0], term->operands[1], self->orders) ||
        !mw_has_changes(pursuit) || pursuit->additions.count)
        return false;
    MW_EACH (wish, &pursuit->wishes)
        wish->is_optional = false; /* so that the new row has the key too */
    return mw_wish_for_row(pursuit, (mw_addition){model->source, model});
}

/* The changes are worked out on the row that matches, and only the new row that is like it keeps them. */
static void add_near_match(mw_inventor *inventor, const mw_node *node, near_match self)
{
    self.pair = first_pair(inventor, node);
    if (!self.pair.scene || mw_must_stop(inventor))
        return;
    mw_row_place model = self.pair.table_row->root;
    mw_attempt attempt = {.keeps_up_to = MW_BRANCH_KINDS, .is_enough = mw_loses_no_row};
    mw_attempt_start(inventor, &attempt);
    if (mw_attempt_change(inventor, &attempt, MW_GOES_NEGATIVE | MW_CHANGES_NEEDED, pursue_near_match, &self)) {
        mw_draft *draft = attempt.draft;
        mw_draft_row added = *mw_row_at(draft, mw_last_row(draft, model.source));
        *mw_row_at(draft, model) = *mw_row_at(inventor->draft, model);
        mw_remove_row(draft, mw_last_row(draft, model.source));
        mw_add_row(draft, model.source, added, node->match->is_reversed ? MW_AT_END : MW_AT_START);
    }
    mw_attempt_finish(inventor, &attempt);
}

static void add_for_node(mw_inventor *inventor, const mw_node *node)
{
    const mw_expr *const *condition = &node->match->condition;
    bool has_terms = mw_has_operator(*condition, MW_OP_AND);
    near_match self = {.terms = has_terms ? (*condition)->operands : condition,
                       .count = has_terms ? (*condition)->child_count : 1};
    /* Those that match come first, as the others then go before them and hide nothing. */
    for (int matches = true; matches >= false; matches--)
        for (self.place = 0; self.place < MW_MIN(self.count, (size_t)MOST_TERMS); self.place++) {
            const mw_expr *term = self.terms[self.place];
            unsigned holding = mw_is_comparison(term) ? term->outcomes : MW_RANGE_PRESENT;
            unsigned orders = matches ? holding & MW_RANGE_AT : MW_RANGE_PRESENT & ~holding;
            bool is_telling = holding != MW_RANGE_PRESENT && (holding != MW_RANGE_AT || (!matches && has_terms));
            const unsigned tried[] = {orders & MW_RANGE_AT, orders & MW_RANGE_BESIDE};
            for (size_t i = 0; is_telling && i < MW_COUNT(tried); i++) {
                self.orders = tried[i];
                if (self.orders)
                    add_near_match(inventor, node, self);
            }
        }
}

void mw_add_near_matches(mw_inventor *inventor)
{
    MW_EACH (node, &inventor->recorder->plan->nodes)
        if ((*node)->is_sound && (*node)->match)
            add_for_node(inventor, *node);
}
