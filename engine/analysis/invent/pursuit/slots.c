/* From a wish about a port to whatever fills it. */
#include "engine/analysis/invent/pursuit/pursuit.h"

/* Links make chains in which no expression counts the depth. */
enum { DEEPEST = 600 };

bool mw_pursue_step(mw_pursuit *pursuit, mw_frame frame, const mw_wish *wish)
{
    const mw_step *step = &frame.scene->stream->steps.items[frame.step];
    mw_type type = step->expr ? step->expr->type : step->if_null ? step->if_null->type : MW_NULL;
    const mw_wish *before = mw_wish_before_step(pursuit->viewer, step, type, wish);
    if (!step->expr)
        return mw_pursue_slot(pursuit, frame, step->from, before);
    if (MW_ATTEMPT(pursuit, mw_pursue(pursuit, frame, step->expr, before)))
        return true;
    /* The port's default may stand for a failure, and be what is wanted. */
    mw_value value = mw_value_at(pursuit->viewer, mw_end_of(frame.scene), step->slot);
    return step->if_error && frame.step < frame.scene->steps_done && mw_grants(pursuit->viewer, wish, &value);
}

/* A Union or a Normalizer may have widened the value since. */
static const mw_wish *for_cell(mw_pursuit *pursuit, mw_lead lead, const mw_value *value, const mw_wish *wish)
{
    mw_type type = pursuit->draft->sources[lead.frame.scene->root.source].ports->items[lead.column]->type;
    if (mw_is_null(value) || value->type == type)
        return wish;
    mw_datatype *wider = MW_NEW(pursuit->viewer->arena, mw_datatype);
    wider->type = value->type;
    return mw_wish_before_port(pursuit->viewer, wider, wish);
}

static bool pursue_lead(mw_pursuit *pursuit, mw_lead lead, const mw_value *value, const mw_wish *wish)
{
    switch (lead.kind) {
    case MW_LEAD_CELL:
        return mw_wish_on_cell(pursuit, lead.frame.scene->root, lead.column, for_cell(pursuit, lead, value, wish));
    case MW_LEAD_STEP:
        return mw_pursue_step(pursuit, lead.frame, wish);
    case MW_LEAD_HELD:
        return mw_pursue_held(pursuit, lead.frame, lead.slot, wish);
    case MW_LEAD_ARGUMENT:
        return mw_pursue(pursuit, mw_without_table(lead.frame), lead.frame.call->operands[lead.column],
                         mw_wish_before_port(pursuit->viewer, &lead.frame.call->callee->arguments[lead.column], wish));
    case MW_LEAD_AGGREGATE:
        return mw_pursue_total(pursuit, lead.frame.scene, lead.slot, wish);
    case MW_LEAD_PARSED:
        return mw_pursue_parsed(pursuit, lead.frame.scene, lead.column, wish);
    case MW_LEAD_PLACE:
        return mw_grants(pursuit->viewer, wish, value) ||
               mw_pursue_place(pursuit, lead.frame.scene->before, lead.frame.scene->stream->origin->node, wish);
    default:
        return false;
    }
}

bool mw_pursue_slot(mw_pursuit *pursuit, mw_frame frame, uint32_t slot, const mw_wish *wish)
{
    mw_viewer *viewer = pursuit->viewer;
    mw_value value = mw_value_at(viewer, frame, slot);
    bool is_granted = mw_grants(viewer, wish, &value);
    mw_lead lead = mw_follow_slot(viewer, frame, slot);
    viewer->work++;
    pursuit->met_counter |= !is_granted && (lead.crosses_rows || lead.kind == MW_LEAD_COUNTER);
    bool ends_here = lead.kind == MW_LEAD_NOWHERE || lead.kind == MW_LEAD_COUNTER || (is_granted && lead.crosses_rows);
    if (ends_here || mw_is_spent(pursuit) || pursuit->depth >= DEEPEST)
        return is_granted;
    pursuit->depth++;
    bool is_nearer = pursue_lead(pursuit, lead, &value, wish);
    pursuit->depth--;
    return is_nearer;
}
