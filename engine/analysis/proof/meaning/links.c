/* Ties each function of one unknown to that unknown. First the constants that a result is compared with are carried
 * back, to cut the argument where it matters. Then the real evaluator works out the result at the argument's points: at
 * a single value for any function, and at the two ends of a stretch for one that only rises or only falls. */
#include "engine/analysis/proof/meaning/derivation.h"

#include "engine/value/dates/date.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/order/compare.h"

enum { MAX_CUTS_CARRIED = 24, MAX_ARGUMENT_CUTS = 100, MAX_LENGTH_TRIED = 40 };

static bool apply_at(mw_reader *reader, const mw_unknown *unknown, const mw_value *argument, mw_value *result)
{
    const mw_derivation *derivation = unknown->derivation;
    mw_value value = derivation->from.as_double ? mw_widen(argument, MW_DOUBLE) : *argument;
    return reader->logic->budget > 0 && mw_apply(reader, derivation, &value, result);
}

/* 1.0 and 1.00 are one point, but two texts. */
static bool can_link(const mw_unknown *unknown)
{
    const mw_unknown *from = unknown->derivation ? unknown->derivation->from.unknown : NULL;
    mw_type type = from ? from->type.type : MW_NULL;
    return type != MW_NULL && !((type == MW_DECIMAL || type == MW_DOUBLE) && mw_type_has_bytes(unknown->type.type));
}

typedef struct crossing {
    mw_reader *reader;
    const mw_unknown *unknown;
    const mw_cut *cut;
    int direction, order;
} crossing;

/* A failure is taken for an overflow at the nearer end. A wrong guess only misplaces a hint. */
static bool has_crossed(void *context, const mw_value *argument)
{
    const crossing *sought = context;
    mw_value result, zero = mw_integer(0);
    if (apply_at(sought->reader, sought->unknown, argument, &result) && !mw_is_null(&result))
        return mw_cut_order(&result, sought->cut) * sought->direction >= sought->order;
    return mw_type_is_date(argument->type) ? argument->date.day > MW_LAST_DAY / 2
                                           : mw_value_compare(argument, &zero) > 0;
}

static void hint_text(mw_logic *logic, mw_unknown *from, mw_str text)
{
    mw_hint(logic, from, (mw_cut){.value = mw_string(text)});
}

/* All text that starts with the prefix lies between it and this. */
static void hint_after_prefix(mw_logic *logic, mw_unknown *from, mw_str prefix)
{
    if (!prefix.size || (unsigned char)prefix.data[prefix.size - 1] >= '\x7f')
        return;
    char *next = mw_str_copy(logic->arena, prefix);
    next[prefix.size - 1]++;
    hint_text(logic, from, (mw_str){next, prefix.size});
}

/* Text of about this length, so that an example can be found. */
static void hint_lengths(mw_logic *logic, mw_unknown *from, const mw_value *length)
{
    static const char letters[MAX_LENGTH_TRIED + 1] = "abcdefghijklmnopqrstuvwxyzabcdefghijklmn";
    for (int64_t more = -1; length->type == MW_INTEGER && more <= 1; more++)
        if (length->integer >= -more && length->integer < MAX_LENGTH_TRIED)
            hint_text(logic, from, (mw_str){letters, (size_t)(length->integer + more)});
}

/* A day in each month, which between them fall on each day of the week, so that an example can be found. */
static void hint_days(mw_logic *logic, mw_unknown *from, const mw_value *part)
{
    enum { YEAR = 2024 };
    bool is_day = part->type == MW_INTEGER && part->integer > 0 && part->integer <= mw_days_in_month(YEAR, 1);
    for (int month = 1; month <= MW_MONTHS; month++) {
        mw_date date = {.day = mw_day_number(YEAR, month, month == 1 && is_day ? (int)part->integer : 1)};
        mw_hint(logic, from, (mw_cut){.value = mw_date_value(date, MW_DATE)});
    }
}

static void carry_cut_back(mw_reader *reader, const mw_unknown *unknown, mw_trend trend, mw_cut cut)
{
    mw_logic *logic = reader->logic;
    const mw_case *argument = &unknown->derivation->from;
    mw_unknown *from = argument->unknown;
    mw_type common;
    mw_error error;
    if (trend.direction && !trend.turns && trend.drift != MW_SAME && !mw_type_has_bytes(from->type.type)) {
        for (int order = 0; order <= 1; order++) {
            crossing sought = {reader, unknown, &cut, trend.direction, order};
            mw_hint(logic, from, (mw_cut){.value = mw_first_where(from->type, has_crossed, &sought)});
        }
    } else if (mw_type_common(from->type.type, cut.value.type, &common)) {
        cut.as_double |= argument->as_double;
        mw_hint(logic, from, cut);
        if (trend.turns && mw_negate(&cut.value, &cut.value, &error) == MW_OK)
            mw_hint(logic, from, cut);
        if (trend.is_prefix && unknown->derivation->expr)
            hint_after_prefix(logic, from, cut.value.text);
    } else if (mw_is_one_of(unknown->derivation->expr, "LENGTH")) {
        hint_lengths(logic, from, &cut.value);
    } else if (mw_type_is_date(from->type.type)) {
        hint_days(logic, from, &cut.value);
    }
}

/* A port that takes one of several values has each order with a constant only where one of those has. */
static void tie_to_outcomes(mw_reader *reader, mw_unknown *port, const mw_cut *cut)
{
    mw_case own = {.unknown = port};
    mw_cases constant = mw_one_case(reader, (mw_case){.constant = cut->value});
    for (unsigned order = MW_BELOW; order <= MW_ABOVE; order *= 2)
        mw_add_fact(reader->logic, MW_OR(reader->logic, mw_not(mw_compare_two(reader, &own, constant.items, order)),
                                         mw_compare_cases(reader, &port->derivation->outcomes, &constant, order)));
}

static bool repeats_earlier(const mw_cuts *cuts, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (mw_value_same(&cuts->items[i].value, &cuts->items[index].value))
            return true;
    return false;
}

static void carry_cuts_back(mw_reader *reader, mw_unknown *unknown)
{
    bool is_linked = can_link(unknown);
    mw_unknown *from = unknown->derivation->from.unknown;
    mw_trend trend = is_linked ? mw_trend_of(unknown) : (mw_trend){0};
    if (trend.turns || trend.keeps_sign)
        mw_hint(reader->logic, from, (mw_cut){.value = mw_integer(0)});
    const mw_cuts cuts = unknown->cuts;
    for (size_t i = 0; i < MW_MIN(cuts.count, (size_t)MAX_CUTS_CARRIED) && mw_can_afford_relations(reader->logic);
         i++) {
        if (repeats_earlier(&cuts, i))
            continue;
        if (unknown->derivation->outcomes.count)
            tie_to_outcomes(reader, unknown, &cuts.items[i]);
        else if (is_linked && from->cuts.count < MAX_ARGUMENT_CUTS)
            carry_cut_back(reader, unknown, trend, cuts.items[i]);
    }
}

/* The results for one point of the argument. An end that is NULL is no limit. */
typedef struct results {
    mw_value ends[2];
    bool lacks_upper_end;
    bool is_worked_out, has_example;
    mw_value example;
} results;

static results results_at(mw_reader *reader, const mw_unknown *unknown, mw_trend trend, const mw_point *point)
{
    results found = {.is_worked_out = true};
    mw_datatype type = unknown->derivation->from.unknown->type;
    found.has_example = apply_at(reader, unknown, &point->value, &found.example);
    mw_value edges[] = {mw_point_edge(type, point, -1), mw_point_edge(type, point, 1)}, zero = mw_integer(0);
    if (!mw_is_null(&edges[0]) && mw_value_same(&edges[0], &edges[1])) {
        found.ends[0] = found.ends[1] = found.has_example ? found.example : mw_null();
        return found;
    }
    /* Zero may not have become a cut, and then a stretch can lie on both sides of it. */
    bool is_signed = trend.turns || trend.keeps_sign, is_negative = is_signed && mw_value_compare(&edges[0], &zero) < 0;
    if (is_negative && mw_value_compare(&edges[1], &zero) > 0)
        return found;
    if (trend.keeps_sign)
        found.ends[is_negative] = zero;
    bool falls = (trend.direction < 0) != (trend.turns && is_negative);
    for (size_t i = 0; trend.direction && i < MW_COUNT(edges); i++)
        if (!mw_is_null(&edges[i]) && !apply_at(reader, unknown, &edges[i], &found.ends[i ^ falls]))
            found.ends[i ^ falls] = mw_null();
    found.lacks_upper_end = trend.is_prefix && mw_value_same(&edges[1], &found.ends[1]);
    return found;
}

static mw_image image_of(const mw_unknown *unknown, const results *found)
{
    mw_cut low = {.value = found->ends[0]}, high = {.value = found->ends[1]}, example = {.value = found->example};
    size_t count = mw_value_count(unknown);
    size_t at = mw_is_null(&example.value) ? count : mw_first_point(unknown, &example, 0);
    bool is_there = found->has_example && at < unknown->points.count &&
                    mw_value_same(&unknown->points.items[at].value, &example.value);
    return (mw_image){
        .first = mw_is_null(&low.value) ? 0 : (uint32_t)mw_first_point(unknown, &low, 0),
        .end = (uint32_t)(mw_is_null(&high.value) ? count : mw_first_point(unknown, &high, !found->lacks_upper_end)),
        .example = is_there ? (uint32_t)at : MW_NO_POINT};
}

static void hint_results(mw_logic *logic, mw_unknown *unknown, const results *found)
{
    const mw_value *values[] = {&found->ends[0], &found->ends[1], found->has_example ? &found->example : NULL};
    for (size_t i = 0; i < MW_COUNT(values); i++)
        if (values[i] && !mw_is_null(values[i]))
            mw_hint(logic, unknown, (mw_cut){.value = *values[i]});
}

/* `reached` has, by unknown, the points that some argument leads to, or NULL for all. Only those are worked out, or
 * the points would multiply along a chain of functions. */
static void link_to_argument(mw_reader *reader, mw_unknown *unknown, mw_point_word **reached)
{
    mw_logic *logic = reader->logic;
    mw_unknown *from = unknown->derivation->from.unknown;
    size_t count = from->points.count, values = mw_value_count(from);
    mw_trend trend = mw_trend_of(unknown);
    results *found = MW_NEW_ARRAY(logic->arena, results, count);
    for (size_t i = 0; i < values && mw_can_afford_relations(logic); i++)
        if (mw_has_point(from->allowed, i) && (!reached[from->number] || mw_has_point(reached[from->number], i))) {
            found[i] = results_at(reader, unknown, trend, &from->points.items[i]);
            hint_results(logic, unknown, &found[i]);
        }
    if (values < count)
        found[values].has_example = unknown->port != NULL;
    mw_close_unknown(logic, unknown);
    reached[unknown->number] = mw_new_points(logic, unknown);
    mw_image *images = MW_NEW_ARRAY(logic->arena, mw_image, count);
    for (size_t i = 0; i < count; i++) {
        images[i] = image_of(unknown, &found[i]);
        if (found[i].is_worked_out)
            mw_add_points(reached[unknown->number], images[i].first, images[i].end);
    }
    mw_add_link(logic,
                (mw_link){.from = from, .to = unknown, .when = unknown->derivation->from.when, .images = images});
}

/* An argument is made before its result, and so closed before it. */
static void close_result(mw_reader *reader, mw_unknown *unknown, mw_point_word **reached)
{
    mw_logic *logic = reader->logic;
    mw_hint_limits(reader, unknown);
    if (can_link(unknown) && unknown->derivation->from.unknown->points.count <= MW_MOST_LINKED_POINTS)
        link_to_argument(reader, unknown, reached);
    mw_close_unknown(logic, unknown);
    for (size_t i = 0; i < mw_value_count(unknown) && mw_can_afford_relations(logic); i++)
        if (mw_why_impossible(reader, unknown, &unknown->points.items[i]))
            mw_remove_point(unknown->allowed, i);
}

void mw_close_reader(mw_reader *reader)
{
    mw_logic *logic = reader->logic;
    logic->is_hinting = true;
    mw_relate_texts(reader);
    mw_relate_months_and_days(reader);
    mw_relate_sums(reader);
    mw_relate_orders(reader);
    for (size_t i = logic->unknowns.count; i-- > 0 && mw_can_afford_relations(logic);)
        if (logic->unknowns.items[i]->derivation)
            carry_cuts_back(reader, logic->unknowns.items[i]);
    mw_point_word **reached = MW_NEW_ARRAY(logic->arena, mw_point_word *, logic->unknowns.count);
    for (size_t i = 0; i < logic->unknowns.count && mw_can_afford_relations(logic); i++) {
        mw_unknown *unknown = logic->unknowns.items[i];
        if (unknown->derivation)
            close_result(reader, unknown, reached);
        else
            mw_close_unknown(logic, unknown);
    }
    mw_logic_close(logic);
}
