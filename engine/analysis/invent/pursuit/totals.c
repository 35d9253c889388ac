/* From a wish about an Aggregator's result to its group's rows. */
#include "engine/analysis/invent/pursuit/pursuit.h"

#include "engine/kinds/aggregator/aggregation.h"
#include "engine/value/numbers/arithmetic.h"

enum { MOST_ROWS_TRIED = 12 };

typedef struct total {
    mw_pursuit *pursuit;
    mw_scenes members;
    const mw_aggregation *aggregation;
    const mw_measure *measure;
    const mw_wish *wish;
    mw_value value;
} total;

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

/* A Normalizer's rows share their cells, so a new key would take them all to another group. */
static bool has_sibling(const total *self, const mw_scene *member)
{
    MW_EACH (other, &self->members)
        if (*other != member && !member->is_merged && (*other)->root.source == member->root.source &&
            (*other)->root.row == member->root.row)
            return true;
    return false;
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
    if (has_sibling(self, member) && mw_pursue_drop(pursuit, member))
        return true;
    MW_EACH (key, &self->aggregation->keys) {
        mw_range other = mw_range_without(mw_value_at(pursuit->viewer, frame, (*key)->slot));
        if (self->members.count > 1 &&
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
    const mw_scenes *members = &self->members;
    mw_pursuit *pursuit = self->pursuit;
    int64_t count = 0, more = 1, most = (int64_t)pursuit->licence.most_like_rows;
    mw_value value;
    MW_EACH (member, members)
        count += is_counted(self, *member, &value);
    while (more <= most && !grants_count(self, count + more) && !grants_count(self, count - more))
        more++;
    bool adds = grants_count(self, count + more);
    for (size_t i = members->count; more <= most && i-- > 0;) {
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
    MW_EACH (member, &self->members) {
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
    MW_EACH (member, &self->members)
        if (!pursue_member(self, *member, as_result(self)))
            return false;
    return true;
}

static bool leave_all_out(const total *self)
{
    mw_value value;
    MW_EACH (member, &self->members)
        if (is_counted(self, *member, &value) && !leave_out(self, *member))
            return false;
    return true;
}

static bool adds_up(const total *self)
{
    return self->measure->kind == MW_AGGREGATE_SUM || self->measure->kind == MW_AGGREGATE_AVG;
}

/* That the row, which need not be a member yet, gives the result as wished. */
static bool pursue_deciding(const total *self, const mw_scene *row)
{
    return adds_up(self) ? pursue_addend(self, row) : pursue_member(self, row, as_result(self));
}

static bool decides_already(const total *self, const mw_scene *row)
{
    mw_licence *licence = &self->pursuit->licence;
    bool only_held = licence->only_holds;
    mw_value value;
    licence->only_holds = true;
    bool decides = is_counted(self, row, &value) && MW_ATTEMPT(self->pursuit, pursue_deciding(self, row));
    licence->only_holds = only_held;
    return decides;
}

/* One member is enough to keep it, which leaves the others free for other totals. */
static bool hold_measure(const total *self)
{
    bool is_last = self->measure->kind == MW_AGGREGATE_LAST;
    size_t count = self->measure->kind == MW_AGGREGATE_COUNT ? 0 : self->members.count;
    for (size_t i = 0; i < MW_MIN(count, (size_t)MOST_ROWS_TRIED); i++)
        if (decides_already(self, self->members.items[is_last ? count - 1 - i : i]))
            break;
    return true;
}

static bool is_member(const total *self, const mw_scene *row)
{
    MW_EACH (member, &self->members)
        if (*member == row)
            return true;
    return false;
}

/* Where other totals need the members as they are, as the columns of a pivot do, another row has to join them. */
static bool pursue_newcomer(const total *self)
{
    mw_pursuit *pursuit = self->pursuit;
    const mw_scene *last = self->members.items[self->members.count - 1];
    const mw_scenes *rows = &pursuit->recording->by_stream[last->stream->id];
    mw_slots keys = mw_ports_slots(pursuit->viewer->arena, &self->aggregation->keys);
    if (self->members.count >= self->aggregation->inner.list.count || !mw_takes_liberty(pursuit, MW_CHANGES_NEEDED))
        return false;
    MW_EACH (row, rows)
        if (!is_member(self, *row) && !mw_was_refused(*row) && mw_is_own(pursuit, *row) &&
            MW_ATTEMPT(pursuit, mw_pursue_same_keys(pursuit, *row, last, &keys) && pursue_deciding(self, *row)))
            return true;
    for (size_t i = 0; i < MW_MIN(rows->count, (size_t)MOST_ROWS_TRIED); i++)
        if (!is_member(self, rows->items[i]) && !mw_was_refused(rows->items[i]) &&
            MW_ATTEMPT(pursuit,
                       decides_already(self, rows->items[i]) && mw_pursue_companion(pursuit, rows->items[i], NULL)))
            return true;
    return mw_pursue_companion(pursuit, last, &keys);
}

static bool pursue_measure(const total *self)
{
    mw_pursuit *pursuit = self->pursuit;
    const mw_scenes *members = &self->members;
    mw_aggregate_kind kind = self->measure->kind;
    if (kind == MW_AGGREGATE_COUNT)
        return pursue_count(self);
    for (size_t i = members->count; adds_up(self) && i-- > 0;)
        if (MW_ATTEMPT(pursuit, pursue_addend(self, members->items[i])))
            return true;
    bool is_at_end = kind == MW_AGGREGATE_FIRST || kind == MW_AGGREGATE_LAST;
    if (is_at_end &&
        MW_ATTEMPT(pursuit,
                   pursue_deciding(self, members->items[kind == MW_AGGREGATE_LAST ? members->count - 1 : 0])) &&
        mw_has_changes(pursuit))
        return true;
    if (kind != MW_AGGREGATE_SUM && !is_at_end && MW_ATTEMPT(pursuit, pursue_every_member(self)))
        return true;
    for (size_t i = members->count; !adds_up(self) && i-- > 0;)
        if (MW_ATTEMPT(pursuit, pursue_deciding(self, members->items[i])) && mw_has_changes(pursuit))
            return true;
    pursuit->met_counter = true;
    return mw_grants(pursuit->viewer, self->wish, &(mw_value){0}) ? leave_all_out(self) : pursue_newcomer(self);
}

/* For MAX(SUM(x)) and its like: the group of the last own row is to have an inner total as wished. */
static void narrow_to_group(total *self, const mw_measure *outer)
{
    mw_pursuit *pursuit = self->pursuit;
    const mw_scenes all = self->members;
    const mw_scene *model = all.items[all.count - 1];
    mw_slots keys = mw_ports_slots(pursuit->viewer->arena, &self->aggregation->keys);
    if (!outer || !outer->value || outer->value->kind != MW_EXPR_AGGREGATE || outer->kind == MW_AGGREGATE_COUNT)
        return;
    self->measure = mw_measure_in(&self->aggregation->inner, outer->value->slot);
    self->members = (mw_scenes){0};
    MW_EACH (member, &all)
        model = mw_is_own(pursuit, *member) ? *member : model;
    MW_EACH (member, &all)
        if (mw_have_same_keys(pursuit, model, *member, &keys))
            MW_PUSH(pursuit->viewer->arena, &self->members, *member);
}

bool mw_pursue_total(mw_pursuit *pursuit, const mw_scene *scene, uint32_t slot, const mw_wish *wish)
{
    const mw_aggregation *aggregation = scene->stream->origin->node->aggregation;
    total self = {.pursuit = pursuit,
                  .members = scene->members,
                  .aggregation = aggregation,
                  .measure = mw_measure_in(&aggregation->inner, slot),
                  .wish = wish,
                  .value = mw_value_at(pursuit->viewer, mw_end_of(scene), slot)};
    if (mw_grants(pursuit->viewer, wish, &self.value))
        return !self.measure || MW_IF_KEPT(pursuit, hold_measure(&self));
    if (!self.measure && self.members.count)
        narrow_to_group(&self, mw_measure_in(&aggregation->outer, slot));
    return self.measure && self.members.count && pursue_measure(&self);
}

bool mw_hold_total(mw_pursuit *pursuit, mw_frame frame, const mw_expr *expr)
{
    if (!frame.scene->is_merged || (pursuit->licence.liberties & MW_DROPS_CHOICES))
        return true;
    expr = mw_definition(pursuit->viewer, &frame, expr);
    return expr->kind != MW_EXPR_AGGREGATE ||
           mw_pursue_range(pursuit, frame, expr, mw_range_of(mw_value_at(pursuit->viewer, frame, expr->slot)));
}
