/* Choosing among values, testing them, and refusing a row. A branch that is not taken is never evaluated. */
#include "engine/expr/functions/letters.h"
#include "engine/expr/node.h"
#include "engine/expr/report.h"
#include "engine/value/numbers/real.h"
#include "engine/value/order/compare.h"

#include <stdlib.h>

/* Every `step`th argument from `first` up to, and not including, `end`. */
typedef struct series {
    size_t first, step, end;
} series;

/* The function that turns a value into the other kind, or NULL. */
static const char *conversion_to(mw_type wanted, mw_type given)
{
    if (wanted == MW_BINARY || given == MW_BINARY || (wanted != MW_STRING && given != MW_STRING))
        return NULL;
    return wanted == MW_STRING ? "TO_CHAR" : mw_type_is_date(wanted) ? "TO_DATE" : "TO_DECIMAL";
}

/* Widens `common` to hold each of the series. `rule` completes "IIF must ...". */
static mw_status unify(mw_preparation *preparation, series items, mw_type *common, const char *rule)
{
    for (size_t i = items.first; i < items.end; i += items.step) {
        const mw_expr *item = preparation->node->children[i];
        mw_type wider;
        if (!mw_type_common(*common, item->type, &wider)) {
            preparation->remedy = conversion_to(*common, item->type);
            return mw_refuse(preparation, i, "%s must %s of one kind, but %s is %s after %s",
                             preparation->node->function->name, rule,
                             mw_excerpt(preparation->arena, item->text, item->span), mw_family_phrase(item->type),
                             mw_family_phrase(*common));
        }
        *common = wider;
    }
    return MW_OK;
}

static void convert_series(mw_preparation *preparation, series items)
{
    for (size_t i = items.first; i < items.end; i += items.step)
        mw_convert_argument(preparation, i, preparation->type);
}

/* As a literal such as -1.0 is, which a decimal spells exactly. */
static bool is_short_number(const mw_value *value)
{
    if (mw_is_null(value))
        return true;
    mw_numeral numeral = mw_real_shortest(value->real);
    return numeral.digits < mw_powers_of_ten[MW_REAL_DIGITS] && abs(numeral.exponent) <= MW_REAL_DIGITS;
}

static bool computes_double(const mw_preparation *preparation, series items, bool *has_decimal)
{
    bool computes = false;
    for (size_t i = items.first; i < items.end; i += items.step) {
        const mw_expr *item = preparation->node->children[i];
        *has_decimal |= item->type == MW_DECIMAL;
        computes |=
            item->type == MW_DOUBLE && !(item->constant && !item->varies_by_run && is_short_number(item->constant));
    }
    return computes;
}

static mw_status settle_results(mw_preparation *preparation, series results, series otherwise)
{
    MW_TRY(unify(preparation, results, &preparation->type, "give results"));
    MW_TRY(unify(preparation, otherwise, &preparation->type, "give results"));
    /* Under double arithmetic a literal is a double. A decimal beside it must not become one, and so lose digits. */
    bool has_decimal = false;
    if (preparation->settings->arithmetic == MW_FLOATING && !computes_double(preparation, results, &has_decimal) &&
        !computes_double(preparation, otherwise, &has_decimal) && has_decimal)
        preparation->type = MW_DECIMAL;
    convert_series(preparation, results);
    convert_series(preparation, otherwise);
    return MW_OK;
}

/* IIF and CHOOSE */

static const mw_value *run_iif(const mw_expr *expr, mw_eval *eval, mw_value *room)
{
    mw_value own;
    const mw_value *test = mw_value_of(expr->operands[0], eval, &own);
    if (MW_UNLIKELY(!test))
        return NULL;
    size_t branch = mw_is_true(test) ? 1 : 2;
    return branch < expr->child_count ? mw_value_of(expr->operands[branch], eval, room) : expr->prepared;
}

static mw_status prepare_iif(mw_preparation *preparation)
{
    MW_TRY(settle_results(preparation, (series){1, 1, 2}, (series){2, 1, preparation->count}));
    mw_value *otherwise = MW_NEW(preparation->arena, mw_value);
    if (preparation->type == MW_STRING || mw_type_is_numeric(preparation->type))
        *otherwise = mw_value_initial(preparation->type);
    preparation->prepared = otherwise;
    preparation->node->run = run_iif;
    return MW_OK;
}

static const mw_value *run_choose(const mw_expr *expr, mw_eval *eval, mw_value *room)
{
    mw_value own;
    const mw_value *index = mw_value_of(expr->operands[0], eval, &own);
    if (!index)
        return NULL;
    if (mw_is_null(index) || index->integer < 1 || (uint64_t)index->integer >= expr->child_count)
        return &mw_null_value;
    return mw_value_of(expr->operands[index->integer], eval, room);
}

static mw_status prepare_choose(mw_preparation *preparation)
{
    preparation->node->run = run_choose;
    return MW_OK;
}

/* DECODE, IN and INDEXOF look for their first argument among the others. */

enum { SORTED_FROM = 8, NOT_FOUND = 0 };

typedef struct entry {
    const mw_value *value;
    size_t index;
} entry;

typedef struct search {
    series items;
    bool has_case_flag;
    const entry *sorted; /* a long list of constants, without its NULLs; otherwise NULL */
    size_t sorted_count;
} search;

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = mw_value_compare(a->value, b->value);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static void sort_constants(mw_preparation *preparation, search *plan)
{
    MW_VEC(entry) entries = {0};
    for (size_t i = plan->items.first; i < plan->items.end; i += plan->items.step) {
        const mw_value *value = mw_argument_constant(preparation, i);
        if (!value)
            return;
        if (!mw_is_null(value))
            MW_PUSH(preparation->arena, &entries, {value, i});
    }
    if (entries.count < SORTED_FROM)
        return;
    qsort(entries.items, entries.count, sizeof(entry), compare_entries);
    plan->sorted = entries.items;
    plan->sorted_count = entries.count;
}

static mw_status prepare_search(mw_preparation *preparation, search plan, mw_run_fn *run)
{
    const mw_expr **operands = preparation->node->operands;
    mw_type common = operands[0]->type;
    MW_TRY(unify(preparation, plan.items, &common, "compare values"));
    if (operands[0]->type == MW_DECIMAL)
        operands[0] = mw_comparable(preparation->arena, preparation->settings, operands[0], common);
    for (size_t i = plan.items.first; i < plan.items.end; i += plan.items.step)
        operands[i] = mw_comparable(preparation->arena, preparation->settings, operands[i], operands[0]->type);
    sort_constants(preparation, &plan);
    preparation->prepared = memcpy(MW_NEW(preparation->arena, search), &plan, sizeof plan);
    preparation->node->run = run;
    return MW_OK;
}

static size_t find_sorted(const search *plan, const mw_value *sought)
{
    size_t low = 0, high = plan->sorted_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (mw_value_compare(plan->sorted[middle].value, sought) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < plan->sorted_count && mw_value_same(plan->sorted[low].value, sought) ? plan->sorted[low].index
                                                                                      : NOT_FOUND;
}

static inline bool are_same(const mw_value *a, const mw_value *b, bool ignores_case)
{
    if (a->type == MW_INTEGER && b->type == MW_INTEGER)
        return a->integer == b->integer;
    if (a->type == MW_STRING && b->type == MW_STRING)
        return ignores_case ? mw_compare_caseless(a->text, b->text) == 0 : mw_str_equal(a->text, b->text);
    return mw_value_same(a, b);
}

/* Sets `found` to the index of the first argument that equals `sought`. False after a failure. */
static bool find(const mw_expr *expr, mw_eval *eval, const mw_value *sought, size_t *found)
{
    const search *plan = expr->prepared;
    mw_value own;
    const mw_value *respects_case =
        plan->has_case_flag ? mw_value_of(expr->operands[plan->items.end], eval, &own) : &mw_truth[true];
    if (!respects_case)
        return false;
    bool ignores_case = !mw_is_true(respects_case);
    if (plan->sorted && !ignores_case && !mw_is_null(sought)) {
        *found = find_sorted(plan, sought);
        return true;
    }
    *found = NOT_FOUND;
    for (size_t i = plan->items.first; i < plan->items.end && *found == NOT_FOUND; i += plan->items.step) {
        const mw_value *item = mw_value_of(expr->operands[i], eval, &own);
        if (MW_UNLIKELY(!item))
            return false;
        if (are_same(sought, item, ignores_case))
            *found = i;
    }
    return true;
}

static const mw_value *run_decode(const mw_expr *expr, mw_eval *eval, mw_value *room)
{
    mw_value own;
    const mw_value *sought = mw_value_of(expr->operands[0], eval, &own);
    size_t found;
    if (!sought || !find(expr, eval, sought, &found))
        return NULL;
    size_t result = found == NOT_FOUND ? ((const search *)expr->prepared)->items.end : found + 1;
    return result < expr->child_count ? mw_value_of(expr->operands[result], eval, room) : &mw_null_value;
}

static mw_status prepare_decode(mw_preparation *preparation)
{
    size_t count = preparation->count, pairs_end = count % 2 ? count : count - 1;
    MW_TRY(prepare_search(preparation, (search){.items = {1, 2, pairs_end}}, run_decode));
    return settle_results(preparation, (series){2, 2, pairs_end}, (series){pairs_end, 1, count});
}

static const mw_value *run_indexof(const mw_expr *expr, mw_eval *eval, mw_value *room)
{
    mw_value own;
    const mw_value *sought = mw_value_of(expr->operands[0], eval, &own);
    size_t found;
    if (sought && mw_is_null(sought))
        return &mw_null_value;
    if (!sought || !find(expr, eval, sought, &found))
        return NULL;
    *room = mw_integer((int64_t)found);
    return room;
}

static const mw_value *run_in(const mw_expr *expr, mw_eval *eval, mw_value *room)
{
    const mw_value *index = run_indexof(expr, eval, room);
    return !index || mw_is_null(index) ? index : &mw_truth[index->integer != NOT_FOUND];
}

static search list_search(const mw_preparation *preparation)
{
    bool has_flag = mw_has_case_flag(preparation->node);
    return (search){.items = {1, 1, preparation->count - has_flag}, .has_case_flag = has_flag};
}

static mw_status prepare_in(mw_preparation *preparation)
{
    return prepare_search(preparation, list_search(preparation), run_in);
}

static mw_status prepare_indexof(mw_preparation *preparation)
{
    return prepare_search(preparation, list_search(preparation), run_indexof);
}

/* GREATEST and LEAST */

static mw_status prepare_extreme(mw_preparation *preparation)
{
    series values = {0, 1, preparation->count - mw_has_case_flag(preparation->node)};
    MW_TRY(unify(preparation, values, &preparation->type, "compare values"));
    convert_series(preparation, values);
    return MW_OK;
}

static mw_status pick_extreme(const mw_call *call, int wanted_order, mw_value *result)
{
    const mw_value *best = &call->args[0], *last = &call->args[call->count - 1];
    bool has_flag = last->type != best->type, ignores_case = has_flag && !mw_is_true(last);
    for (const mw_value *next = best + 1; next < call->args + call->count - has_flag; next++) {
        int order = ignores_case ? mw_compare_caseless(next->text, best->text) : mw_value_compare(next, best);
        if (order && (order > 0) == (wanted_order > 0))
            best = next;
    }
    *result = *best;
    return MW_OK;
}

static mw_status greatest(const mw_call *call, mw_value *result)
{
    return pick_extreme(call, 1, result);
}

static mw_status least(const mw_call *call, mw_value *result)
{
    return pick_extreme(call, -1, result);
}

/* Tests and refusals */

static const mw_value *run_isnull(const mw_expr *expr, mw_eval *eval, mw_value *room)
{
    const mw_value *value = mw_value_of(expr->operands[0], eval, room);
    return value ? &mw_truth[mw_is_null(value)] : NULL;
}

static mw_status prepare_isnull(mw_preparation *preparation)
{
    preparation->node->run = run_isnull;
    return MW_OK;
}

/* The user's own words are the whole reason, with nothing put before them. */
static const mw_value *fail_with_message(const mw_expr *expr, mw_eval *eval, mw_status status)
{
    mw_value own;
    const mw_value *message = mw_value_of(expr->operands[0], eval, &own);
    if (!message)
        return NULL;
    if (mw_is_null(message) || !message->text.size)
        mw_fail(&eval->error, "%s was called with no message", expr->function->name);
    else
        mw_fail(&eval->error, "%.*s", MW_STR_ARG(message->text));
    eval->failure = status;
    return NULL;
}

static const mw_value *run_error(const mw_expr *expr, mw_eval *eval, mw_value *room)
{
    (void)room;
    return fail_with_message(expr, eval, MW_ROW_ERROR);
}

static const mw_value *run_abort(const mw_expr *expr, mw_eval *eval, mw_value *room)
{
    (void)room;
    return fail_with_message(expr, eval, MW_FAILED);
}

static mw_status prepare_error(mw_preparation *preparation)
{
    preparation->node->run = run_error;
    return MW_OK;
}

static mw_status prepare_abort(mw_preparation *preparation)
{
    preparation->node->run = run_abort;
    return MW_OK;
}

#define CASE_FLAG                                                                                                      \
    {                                                                                                                  \
        "case", MW_TAKES_NUMBER, MW_OPTIONAL                                                                           \
    }
#define CASE_HELP " Strings may be followed by a number: 0 ignores letter case."

static const mw_function functions[] = {
    {.name = "IIF",
     .params = {{"test", MW_TAKES_NUMBER, MW_CHOOSES},
                {"then", MW_TAKES_SCALAR},
                {"otherwise", MW_TAKES_SCALAR, MW_OPTIONAL}},
     .flags = MW_FN_PURE | MW_FN_LAZY,
     .prepare = prepare_iif,
     .help = "One of two values, by a test. A NULL test is not true. Left out, otherwise is 0 for numbers, '' for "
             "strings and NULL for dates.",
     .examples = {{"IIF(5 > 3, 'yes', 'no')", "'yes'"}, {"IIF(NULL, 1, 2)", "2"}, {"IIF(FALSE, 'yes')", "''"}}},
    {.name = "DECODE",
     .params = {{"value", MW_TAKES_SCALAR, MW_CHOOSES},
                {"search", MW_TAKES_SCALAR, MW_REPEATED | MW_CHOOSES},
                {"result", MW_TAKES_SCALAR, MW_REPEATED},
                {"otherwise", MW_TAKES_SCALAR, MW_OPTIONAL}},
     .flags = MW_FN_PURE | MW_FN_LAZY,
     .prepare = prepare_decode,
     .help = "The result after the first search that equals value. With no match it gives otherwise, or NULL. "
             "DECODE(TRUE, test, result, …) does the work of SQL's CASE.",
     .unconfirmed = "NULL matches NULL. String and numeric results cannot be mixed.",
     .examples = {{"DECODE(20, 10, 'Sales', 20, 'Research', 'Other')", "'Research'"},
                  {"DECODE(TRUE, 7 > 9, 'high', 7 > 5, 'middle')", "'middle'"}}},
    {.name = "CHOOSE",
     .params = {{"index", MW_TAKES_INTEGER, MW_CHOOSES}, {"text", MW_TAKES_TEXT, MW_REPEATED}},
     .result = MW_STRING,
     .flags = MW_FN_PURE | MW_FN_LAZY,
     .prepare = prepare_choose,
     .help = "The text at that place in the list, counted from 1.",
     .unconfirmed = "An index that is NULL or out of range gives NULL.",
     .examples = {{"CHOOSE(2, 'red', 'amber', 'green')", "'amber'"}, {"CHOOSE(4, 'red', 'amber', 'green')", "NULL"}}},
    {.name = "IN",
     .params = {{"value", MW_TAKES_SCALAR}, {"item", MW_TAKES_SCALAR, MW_REPEATED}, CASE_FLAG},
     .result = MW_INTEGER,
     .flags = MW_FN_PURE | MW_FN_LAZY,
     .prepare = prepare_in,
     .help = "Whether value equals one of the items." CASE_HELP,
     .unconfirmed =
         "Letter case counts unless the flag is 0. A NULL value gives NULL, and a NULL item matches nothing.",
     .examples = {{"IN('UK', 'FR', 'UK')", "1"}, {"IN('uk', 'FR', 'UK')", "0"}, {"IN('uk', 'FR', 'UK', 0)", "1"}}},
    {.name = "INDEXOF",
     .params = {{"value", MW_TAKES_SCALAR}, {"item", MW_TAKES_SCALAR, MW_REPEATED}, CASE_FLAG},
     .result = MW_INTEGER,
     .flags = MW_FN_PURE | MW_FN_LAZY,
     .prepare = prepare_indexof,
     .help = "The place of the first item that equals value, or 0." CASE_HELP,
     .unconfirmed = "Letter case counts unless the flag is 0. A NULL value gives NULL.",
     .examples = {{"INDEXOF('UK', 'FR', 'UK')", "2"}, {"INDEXOF('DE', 'FR', 'UK')", "0"}}},
    {.name = "GREATEST",
     .params = {{"value", MW_TAKES_SCALAR, MW_REPEATED}, CASE_FLAG},
     .flags = MW_FN_STRICT,
     .call = greatest,
     .prepare = prepare_extreme,
     .help = "The greatest of some numbers, strings or dates." CASE_HELP,
     .examples = {{"GREATEST(3, 12.5, 7)", "12.5"},
                  {"GREATEST('apple', 'Pear', 0)", "'Pear'"},
                  {"GREATEST(3, NULL)", "NULL"}}},
    {.name = "LEAST",
     .params = {{"value", MW_TAKES_SCALAR, MW_REPEATED}, CASE_FLAG},
     .flags = MW_FN_STRICT,
     .call = least,
     .prepare = prepare_extreme,
     .help = "The least of some numbers, strings or dates." CASE_HELP,
     .examples = {{"LEAST(3, 12.5, 7)", "3"}, {"LEAST('apple', 'Pear')", "'Pear'"}}},
    {.name = "ISNULL",
     .params = {{"value", MW_TAKES_ANY}},
     .result = MW_INTEGER,
     .flags = MW_FN_PURE | MW_FN_LAZY,
     .prepare = prepare_isnull,
     .help = "Whether value is NULL. An empty string is not.",
     .examples = {{"ISNULL(1 + NULL)", "1"}, {"ISNULL('')", "0"}}},
    {.name = "ERROR",
     .params = {{"message", MW_TAKES_TEXT}},
     .flags = MW_FN_LAZY | MW_FN_REJECTS,
     .prepare = prepare_error,
     .help = "Rejects the row, with message as the reason. It fits a branch of any type. An output's default takes its "
             "place.",
     .examples = {{"IIF(-5 < 0, ERROR('negative pay'), -5)", "ERROR: negative pay"}}},
    {.name = "ABORT",
     .params = {{"message", MW_TAKES_TEXT}},
     .flags = MW_FN_LAZY | MW_FN_REJECTS,
     .prepare = prepare_abort,
     .help = "Fails the run, with message as the reason. It fits a branch of any type.",
     .examples = {{"IIF(ISNULL('A7'), ABORT('no key'), 'A7')", "'A7'"}}},
};

const mw_family mw_choice_functions = {"Choices and tests", functions, MW_COUNT(functions)};
