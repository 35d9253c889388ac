/* Bringing a row to a stream, keeping it on its way, and keeping it from being refused. */
#include "engine/analysis/invent/pursuit/pursuit.h"

#include "engine/kinds/aggregator/aggregation.h"
#include "engine/kinds/matching/match.h"
#include "engine/model/plan/kind.h"

enum { MOST_ROWS_TRIED = 8, DEEPEST = 500 };

const mw_input *mw_main_input(const mw_node *node)
{
    MW_EACH (input, &node->inputs)
        if (!(*input)->is_table && (*input)->stream)
            return *input;
    return NULL;
}

const mw_stream *mw_stream_before(const mw_stream *stream)
{
    const mw_input *input = mw_main_input(stream->origin->node);
    return stream->leader ? stream->leader : input ? input->stream : NULL;
}

static const mw_scene *merged_origin(const mw_scene *scene)
{
    while (scene->before)
        scene = scene->before;
    return scene;
}

const mw_scene *mw_unmerged(const mw_scene *scene)
{
    while (scene && scene->is_merged) {
        const mw_scenes *members = &merged_origin(scene)->members;
        scene = members->count ? members->items[members->count - 1] : NULL;
    }
    return scene;
}

bool mw_is_own(const mw_pursuit *pursuit, const mw_scene *scene)
{
    if (!scene->is_merged)
        return mw_row_at(pursuit->draft, scene->root)->is_own;
    MW_EACH (member, &merged_origin(scene)->members)
        if (mw_is_own(pursuit, *member))
            return true;
    return false;
}

static bool pursue_condition(mw_pursuit *pursuit, const mw_scene *scene, const mw_output *output, bool holds)
{
    if (!output->condition)
        return holds;
    return mw_pursue_slot(pursuit, mw_end_of(scene), output->condition_slot,
                          mw_wish_for(pursuit->viewer, holds ? mw_true_range() : mw_untrue_range()));
}

static bool pursue_group(mw_pursuit *pursuit, const mw_scene *scene, const mw_output *output)
{
    const mw_node *node = output->node;
    if (!pursue_condition(pursuit, scene, output, true))
        return false;
    MW_EACH (other, &node->outputs) {
        bool comes_first =
            output->is_default ? !(*other)->is_default : node->stops_at_first && (*other)->index < output->index;
        if (comes_first && !pursue_condition(pursuit, scene, *other, false))
            return false;
    }
    return true;
}

/* That the condition of an Update Strategy or a Transaction Control lets the row go on. */
static bool pursue_flag(mw_pursuit *pursuit, const mw_scene *scene, const mw_node *node)
{
    const mw_range any_transaction_step = {MW_RANGE_PRESENT, mw_integer(MW_TC_COMMIT_AFTER), 2};
    mw_range range = node->kind->flags_rows ? mw_range_without(mw_integer(MW_REJECT)) : any_transaction_step;
    for (const mw_stream *stream = scene->stream; stream; stream = stream->leader)
        for (size_t i = stream->steps.count; i-- > 0;)
            if (stream->steps.items[i].node == node && stream->steps.items[i].expr)
                return mw_pursue_slot(pursuit, mw_end_of(scene), stream->steps.items[i].slot,
                                      mw_wish_for(pursuit->viewer, range));
    return true;
}

static bool keep_lookups(mw_pursuit *pursuit, const mw_scene *scene)
{
    MW_EACH (note, &scene->notes) {
        mw_frame frame = {scene, scene->steps_done, note->lookup, note->table_row, note->call};
        if (note->table_row && !MW_IF_KEPT(pursuit, mw_pursue_match(pursuit, frame)))
            return false;
    }
    return true;
}

bool mw_keep_route(mw_pursuit *pursuit, const mw_scene *scene)
{
    for (; scene; scene = scene->members.count ? scene->members.items[scene->members.count - 1] : scene->before) {
        const mw_output *origin = scene->via ? scene->stream->origin : NULL;
        mw_frame pair = origin ? mw_end_of(scene->before) : (mw_frame){0};
        pair.matcher = origin ? origin->node : NULL;
        pair.table_row = scene->partner;
        if (!keep_lookups(pursuit, scene) || (origin && !pursue_group(pursuit, scene->before, origin)) ||
            (origin && origin->node->kind->flags_rows && !pursue_flag(pursuit, scene->before, origin->node)) ||
            (origin && scene->partner && !mw_pursue_match(pursuit, pair)))
            return false;
    }
    return true;
}

bool mw_pursue_drop(mw_pursuit *pursuit, const mw_scene *scene)
{
    for (; scene->before; scene = scene->before)
        if (scene->via && MW_ATTEMPT(pursuit, pursue_condition(pursuit, scene->before, scene->stream->origin, false)))
            return true;
    return false;
}

bool mw_avoid_refusal(mw_pursuit *pursuit, const mw_scene *scene)
{
    const mw_step *step = &scene->stream->steps.items[scene->steps_done];
    mw_frame frame = {.scene = scene, .step = scene->steps_done};
    if (step->node->match && step->run) /* it has found several, or its condition has failed */
        return mw_pursue_miss(pursuit, (mw_frame){scene, frame.step, step->node, NULL, NULL});
    mw_cell_mark mark = pursuit->mark;
    pursuit->mark = MW_CELL_SHAPED;
    bool is_nearer = !(step->run && !step->expr) && !step->recalls &&
                     mw_pursue_step(pursuit, frame, mw_wish_for(pursuit->viewer, (mw_range){.parts = MW_RANGE_ANY}));
    pursuit->mark = mark;
    return is_nearer;
}

/* All that is known of a value that a target refuses is its port. Small values fit the most. */
static bool pursue_modest_value(mw_pursuit *pursuit, const mw_mishap *mishap)
{
    mw_frame frame = mw_end_of(mishap->scene);
    MW_EACH (each, &mishap->node->own_ports) {
        const mw_port *port = *each;
        if (!port->element || port->element->id != mishap->element)
            continue;
        mw_value value = mw_value_at(pursuit->viewer, frame, port->slot);
        mw_value modest =
            mw_type_has_bytes(port->type) ? (mw_value){.type = port->type, .text = mw_str_of("1")} : mw_integer(1);
        mw_range range = mw_is_null(&value) ? (mw_range){.parts = MW_RANGE_PRESENT} : mw_range_of(modest);
        return MW_ATTEMPT(pursuit, mw_pursue_slot(pursuit, frame, port->slot, mw_wish_for(pursuit->viewer, range))) ||
               mw_pursue_slot(pursuit, frame, port->slot, mw_wish_for(pursuit->viewer, mw_range_without(value)));
    }
    return false;
}

static bool avoid_failed_arguments(mw_pursuit *pursuit, const mw_scene *scene, const mw_node *node)
{
    const mw_range any = {.parts = MW_RANGE_ANY};
    mw_cell_mark mark = pursuit->mark;
    bool is_nearer = true;
    pursuit->mark = MW_CELL_SHAPED;
    MW_EACH (measure, &node->aggregation->inner.list)
        is_nearer = is_nearer &&
                    (!measure->filter || mw_pursue_range(pursuit, mw_end_of(scene), measure->filter, any)) &&
                    (!measure->value || mw_pursue_range(pursuit, mw_end_of(scene), measure->value, any));
    pursuit->mark = mark;
    return is_nearer;
}

const mw_mishap *mw_rejection_at(const mw_recording *recording, const mw_scene *scene, const mw_node *node)
{
    MW_EACH (rejection, &recording->rejections)
        if (rejection->scene == scene && rejection->node == node)
            return rejection;
    return NULL;
}

bool mw_avoid_mishap(mw_pursuit *pursuit, const mw_mishap *mishap)
{
    const mw_scene *scene = mishap->scene;
    const mw_node *node = mishap->node;
    const mw_wish *any = mw_wish_for(pursuit->viewer, (mw_range){.parts = MW_RANGE_ANY});
    if (!scene || !mw_keep_route(pursuit, scene))
        return false;
    const mw_site *site = mishap->abort ? mishap->abort->site : NULL;
    if (site && site->stream == scene->stream) {
        mw_frame frame = {.scene = scene, .step = site->step};
        return site->step < site->stream->steps.count ? mw_pursue_step(pursuit, frame, any)
                                                      : mw_pursue(pursuit, frame, site->expr, any);
    }
    if (mw_was_refused(scene))
        return mw_avoid_refusal(pursuit, scene);
    if (node->parsing)
        return mw_pursue_document(pursuit, scene, node);
    if (node->aggregation)
        return avoid_failed_arguments(pursuit, scene, node);
    return node->kind->flags_rows || node->kind->numbers_transactions ? pursue_flag(pursuit, scene, node)
                                                                      : pursue_modest_value(pursuit, mishap);
}

/* The row has come to the origin of the stream `context`, or to its leader, and no further. */
static bool pursue_passage(mw_pursuit *pursuit, const mw_scene *scene, const void *context)
{
    const mw_stream *stream = context;
    const mw_node *node = stream->origin->node;
    if (mw_was_refused(scene))
        return mw_avoid_refusal(pursuit, scene);
    if (stream->leader)
        return false;
    const mw_mishap *rejection = mw_rejection_at(pursuit->recording, scene, node);
    if (rejection)
        return mw_avoid_mishap(pursuit, rejection);
    if (node->parsing)
        return mw_pursue_document(pursuit, scene, node);
    if (node->ranking)
        return mw_pursue_place(pursuit, scene, node, mw_wish_for(pursuit->viewer, (mw_range){.parts = MW_RANGE_ANY}));
    if (node->match)
        return mw_pursue_match(pursuit, mw_match_frame(pursuit, mw_end_of(scene), node, NULL));
    return node->kind->flags_rows ? pursue_flag(pursuit, scene, node) : pursue_group(pursuit, scene, stream->origin);
}

bool mw_pursue_arrival(mw_pursuit *pursuit, const mw_stream *stream)
{
    const mw_node *node = stream->origin->node;
    if (stream->leader)
        return mw_pursue_at(pursuit, stream->leader, pursue_passage, stream);
    for (uint32_t i = 0; i < pursuit->draft->source_count; i++)
        if (pursuit->draft->sources[i].node == node)
            return mw_wish_for_row(pursuit, (mw_addition){.source = i});
    size_t count = node->inputs.count, first = mw_first_way(pursuit, count);
    /* An input that an own row is on the way to comes before one that would need a new row. */
    bool adds_rows = pursuit->licence.adds_rows;
    bool is_nearer = false;
    for (int may_add = count == 1 || node->match ? adds_rows : false; may_add <= adds_rows && !is_nearer; may_add++) {
        pursuit->licence.adds_rows = may_add;
        for (size_t i = 0; i < count && !is_nearer; i++) {
            const mw_input *input = node->inputs.items[(first + i) % count];
            is_nearer = !input->is_table && input->stream &&
                        MW_ATTEMPT(pursuit, mw_pursue_at(pursuit, input->stream, pursue_passage, stream));
        }
    }
    pursuit->licence.adds_rows = adds_rows;
    return is_nearer;
}

/* A way that changes nothing cannot bring the row any nearer, unless all that is asked is to hold. */
static bool pursue_for(mw_pursuit *pursuit, const mw_scene *scene, mw_scene_pursuer *pursue, const void *context)
{
    return mw_keep_route(pursuit, scene) && pursue(pursuit, scene, context) &&
           (pursuit->licence.only_holds || mw_has_changes(pursuit));
}

bool mw_pursue_at(mw_pursuit *pursuit, const mw_stream *stream, mw_scene_pursuer *pursue, const void *context)
{
    const mw_scenes *scenes = &pursuit->recording->by_stream[stream->id];
    size_t first = mw_first_way(pursuit, scenes->count), tries = 0;
    pursuit->viewer->work += 1 + scenes->count / MOST_ROWS_TRIED;
    if (mw_is_spent(pursuit) || pursuit->depth >= DEEPEST)
        return false;
    for (size_t i = scenes->count; i-- > 0 && tries < MOST_ROWS_TRIED;) {
        const mw_scene *scene = scenes->items[(first + i) % scenes->count];
        if (!pursuit->licence.takes_any_row && !mw_is_own(pursuit, scene))
            continue;
        tries++;
        if (mw_pursue_own_partner(pursuit, scene) || MW_ATTEMPT(pursuit, pursue_for(pursuit, scene, pursue, context)))
            return true;
    }
    pursuit->depth++;
    bool is_nearer = !tries && mw_pursue_arrival(pursuit, stream);
    pursuit->depth--;
    return is_nearer;
}
