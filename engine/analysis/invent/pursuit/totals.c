/* From a wish about an Aggregator's result to its group's rows. */
#include "engine/analysis/invent/pursuit/pursuit.h"

#include "engine/kinds/aggregator/aggregation.h"
#include "engine/value/numbers/arithmetic.h"

enum { MOST_ADDED_MEMBERS = 30 };

typedef struct total {
    mw_pursuit *pursuit;
    const mw_scene *scene;
    const mw_aggregation *aggregation;
    const mw_measure *measure;
    const mw_wish *wish;
    mw_value value;
} total;

static bool keep_slots(mw_pursuit *pursuit, const mw_scene *scene, const mw_slots *slots)
{
    for (size_t i = 0; slots && i < slots->count; i++) {
        mw_value value = mw_value_at(pursuit->viewer, mw_end_of(scene), slots->items[i]);
        if (!mw_pursue_slot(pursuit, mw_end_of(scene), slots->items[i],
                            mw_wish_for(pursuit->viewer, mw_range_of(value))))
            return false;
    }
    return true;
}

bool mw_pursue_companion(mw_pursuit *pursuit, const mw_scene *scene, const mw_slots *keys)
{
    const mw_scene *model = mw_unmerged(scene);
    bool kept_choices = pursuit->licence.keeps_choices;
    pursuit->licence.keeps_choices = true;
    bool is_kept = model && mw_keep_route(pursuit, scene) && keep_slots(pursuit, scene, keys);
    pursuit->licence.keeps_choices = kept_choices;
    return is_kept && mw_wish_for_row(pursuit, (mw_addition){model->root.source, &model->root});
}

static bool is_counted(const total *self, const mw_scene *member, mw_value *value)
{
    mw_viewer *viewer = self->pursuit->viewer;
    const mw_measure *measure = self->measure;
    if (measure->filter && !(mw_evaluate_at(viewer, mw_end_of(member), measure->filter, value) && mw_is_true(value)))
        return false;
    return !measure->value || (mw_evaluate_at(viewer, mw_end_of(member), measure->value, value) && !mw_is_null(value));
}

/* That the member counts, with a value as wished, or with NULL as any. */
static bool pursue_member(const total *self, const mw_scene *member, const mw_wish *wish)
{
    mw_pursuit *pursuit = self->pursuit;
    const mw_measure *measure = self->measure;
    wish = wish ?: mw_wish_for(pursuit->viewer, (mw_range){.parts = MW_RANGE_PRESENT});
    return mw_keep_route(pursuit, member) &&
           (!measure->filter || mw_pursue_range(pursuit, mw_end_of(member), measure->filter, mw_true_range())) &&
           (!measure->value || mw_pursue(pursuit, mw_end_of(member), measure->value, wish));
}

static bool leave_out(const total *self, const mw_scene *member)
{
    mw_pursuit *pursuit = self->pursuit;
    const mw_measure *measure = self->measure;
    mw_frame frame = mw_end_of(member);
    if ((measure->filter && MW_ATTEMPT(pursuit, mw_pursue_range(pursuit, frame, measure->filter, mw_untrue_range()))) ||
        (measure->value &&
         MW_ATTEMPT(pursuit, mw_pursue_range(pursuit, frame, measure->value, mw_range_of(mw_null())))))
        return true;
    MW_EACH (key, &self->aggregation->keys) {
        mw_range other = mw_range_without(mw_value_at(pursuit->viewer, frame, (*key)->slot));
        if (self->scene->members.count > 1 &&
            MW_ATTEMPT(pursuit, mw_pursue_slot(pursuit, frame, (*key)->slot, mw_wish_for(pursuit->viewer, other))))
            return true;
    }
    return false;
}

static bool add_members(const total *self, const mw_scene *like, int64_t count)
{
    mw_slots keys = mw_ports_slots(self->pursuit->viewer->arena, &self->aggregation->keys);
    if (!pursue_member(self, like, NULL))
        return false;
    while (count-- > 0)
        if (!mw_pursue_companion(self->pursuit, like, &keys))
            return false;
    return true;
}

static bool grants_count(const total *self, int64_t count)
{
    mw_value value = mw_integer(count);
    return count >= 0 && mw_as_type(self->pursuit->viewer, &value, self->value.type) &&
           mw_grants(self->pursuit->viewer, self->wish, &value);
}

static bool pursue_count(const total *self)
{
    const mw_scenes *members = &self->scene->members;
    mw_pursuit *pursuit = self->pursuit;
    int64_t count = 0, more = 1;
    mw_value value;
    MW_EACH (member, members)
        count += is_counted(self, *member, &value);
    while (more <= MOST_ADDED_MEMBERS && !grants_count(self, count + more) && !grants_count(self, count - more))
        more++;
    bool adds = grants_count(self, count + more);
    for (size_t i = members->count; more <= MOST_ADDED_MEMBERS && i-- > 0;) {
        const mw_scene *member = members->items[i];
        bool counts = is_counted(self, member, &value);
        if (MW_ATTEMPT(pursuit, !adds    ? counts && leave_out(self, member)
                                : counts ? add_members(self, member, more)
                                         : pursue_member(self, member, NULL)))
            return true;
    }
    return false;
}

static bool pursue_addend(const total *self, const mw_scene *chosen)
{
    mw_viewer *viewer = self->pursuit->viewer;
    mw_type type = self->measure->takes == MW_DOUBLE ? MW_DOUBLE : MW_DECIMAL;
    mw_value rest = mw_widen(&(mw_value){.type = MW_INTEGER}, type), value;
    int64_t count = 1;
    MW_EACH (member, &self->scene->members) {
        if (*member == chosen || !is_counted(self, *member, &value))
            continue;
        mw_value addend = mw_widen(&value, type), sum = rest;
        count++;
        if (mw_add(&sum, &addend, &rest, &viewer->eval.error) != MW_OK)
            return false;
    }
    int64_t divisor = self->measure->kind == MW_AGGREGATE_AVG ? count : 1;
    return pursue_member(self, chosen, mw_wish_of_addend(viewer, rest, divisor, self->measure->gives, self->wish));
}

static const mw_wish *as_result(const total *self)
{
    mw_datatype *type = MW_NEW(self->pursuit->viewer->arena, mw_datatype);
    *type = (mw_datatype){.type = self->measure->gives, .strictness = MW_COMPUTED};
    return mw_wish_before_port(self->pursuit->viewer, type, self->wish);
}

/* Where every row's value would do as the result, so will their least, their median or their last. */
static bool pursue_every_member(const total *self)
{
    MW_EACH (member, &self->scene->members)
        if (!pursue_member(self, *member, as_result(self)))
            return false;
    return true;
}

static bool leave_all_out(const total *self)
{
    mw_value value;
    MW_EACH (member, &self->scene->members)
        if (is_counted(self, *member, &value) && !leave_out(self, *member))
            return false;
    return true;
}

static bool pursue_measure(const total *self)
{
    mw_pursuit *pursuit = self->pursuit;
    const mw_scenes *members = &self->scene->members;
    mw_aggregate_kind kind = self->measure->kind;
    if (kind == MW_AGGREGATE_COUNT)
        return pursue_count(self);
    bool adds_up = kind == MW_AGGREGATE_SUM || kind == MW_AGGREGATE_AVG;
    for (size_t i = members->count; adds_up && i-- > 0;)
        if (MW_ATTEMPT(pursuit, pursue_addend(self, members->items[i])))
            return true;
    if (kind != MW_AGGREGATE_SUM && MW_ATTEMPT(pursuit, pursue_every_member(self)))
        return true;
    for (size_t i = members->count; !adds_up && i-- > 0;)
        if (MW_ATTEMPT(pursuit, pursue_member(self, members->items[i], as_result(self))) && mw_has_changes(pursuit))
            return true;
    pursuit->met_counter = true;
    return mw_grants(pursuit->viewer, self->wish, &(mw_value){0}) && leave_all_out(self);
}

bool mw_pursue_total(mw_pursuit *pursuit, const mw_scene *scene, uint32_t slot, const mw_wish *wish)
{
    total self = {.pursuit = pursuit,
                  .scene = scene,
                  .aggregation = scene->stream->origin->node->aggregation,
                  .wish = wish,
                  .value = mw_value_at(pursuit->viewer, mw_end_of(scene), slot)};
    MW_EACH (measure, &self.aggregation->inner.list)
        MW_EACH (each, &measure->slots)
            self.measure = *each == slot ? measure : self.measure;
    return mw_grants(pursuit->viewer, wish, &self.value) ||
           (self.measure && scene->members.count && pursue_measure(&self));
}
