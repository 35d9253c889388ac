/* Setting mapping variables. Reading $$Name gives the start value all run long; only these calls see the current one.
 */
#include "engine/expr/node.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/order/compare.h"

static const mw_parameter *variable_of(const mw_expr *call)
{
    return call->children[0]->parameter;
}

static const mw_value *current_value(const mw_call *call)
{
    const mw_value *kept = &mw_variable_state(call->eval, variable_of(call->node))->value;
    return mw_is_null(kept) ? &call->args[0] : kept;
}

static mw_status fit_to_variable(const mw_call *call, mw_value *value)
{
    mw_eval *eval = call->eval;
    mw_loss loss;
    mw_datatype datatype = variable_of(call->node)->datatype;
    datatype.strictness = MW_MAX(datatype.strictness, (mw_strictness)MW_COMPUTED);
    return mw_convert(value, &datatype, eval->settings, eval->scratch, &loss, &eval->error);
}

static void store(const mw_call *call, const mw_value *value)
{
    mw_value_keep(mw_variable_state(call->eval, variable_of(call->node)), value);
}

/* A copy, since a later call on this row may change what is kept. */
static mw_status give_current(const mw_call *call, mw_value *result)
{
    *result = mw_value_copy(call->eval->scratch, current_value(call));
    return MW_OK;
}

static mw_status set_variable(const mw_call *call, mw_value *result)
{
    mw_value value = call->args[1];
    if (mw_is_null(&value))
        return give_current(call, result);
    MW_TRY(fit_to_variable(call, &value));
    if (call->eval->flag == MW_INSERT || call->eval->flag == MW_UPDATE)
        store(call, &value);
    *result = value;
    return MW_OK;
}

static mw_status keep_extreme(const mw_call *call, bool keeps_greater, mw_value *result)
{
    mw_value value = call->args[1];
    if (mw_is_null(&value) || call->eval->flag != MW_INSERT)
        return give_current(call, result);
    MW_TRY(fit_to_variable(call, &value));
    const mw_value *current = current_value(call);
    if (!mw_is_null(&value) && (mw_is_null(current) || (mw_value_compare(&value, current) > 0) == keeps_greater))
        store(call, &value);
    return give_current(call, result);
}

static mw_status set_max_variable(const mw_call *call, mw_value *result)
{
    return keep_extreme(call, true, result);
}

static mw_status set_min_variable(const mw_call *call, mw_value *result)
{
    return keep_extreme(call, false, result);
}

static mw_status set_count_variable(const mw_call *call, mw_value *result)
{
    mw_value count = mw_integer((call->eval->flag == MW_INSERT) - (call->eval->flag == MW_DELETE));
    if (!mw_is_null(current_value(call)))
        MW_TRY(mw_add(current_value(call), &count, &count, &call->eval->error));
    MW_TRY(fit_to_variable(call, &count));
    store(call, &count);
    *result = count;
    return MW_OK;
}

static mw_status prepare_setting(mw_preparation *preparation)
{
    const mw_parameter *variable = variable_of(preparation->node);
    mw_type given = preparation->count > 1 ? mw_argument_type(preparation, 1) : MW_INTEGER;
    preparation->type = mw_argument_type(preparation, 0);
    bool fits = preparation->count > 1 ? given == MW_NULL || mw_can_convert(given, variable->datatype.type)
                                       : mw_type_is_numeric(preparation->type);
    if (fits)
        return MW_OK;
    return mw_refuse(preparation, preparation->count - 1, "$$%s is %s, and cannot hold %s", variable->name,
                     mw_family_phrase(preparation->type), mw_family_phrase(given));
}

#define SETTER                                                                                                         \
    .params = {{"variable", MW_TAKES_VARIABLE}, {"value", MW_TAKES_SCALAR}}, .flags = MW_FN_NEEDS_ORDER,               \
    .prepare = prepare_setting
#define EXTREME_DOUBTS "Only rows flagged for insert count."

static const mw_function functions[] = {
    {.name = "SETVARIABLE",
     SETTER,
     .call = set_variable,
     .help = "Sets a mapping variable, and gives value. Rows flagged for delete or reject set nothing.",
     .unconfirmed = "A NULL value gives the variable's current one.",
     .examples = {{"SETVARIABLE($$Last, x)", "7, 7, 3", "7, NULL, 3"}}},
    {.name = "SETMAXVARIABLE",
     SETTER,
     .call = set_max_variable,
     .help = "Raises a mapping variable to value if that is greater, and gives the result.",
     .unconfirmed = EXTREME_DOUBTS,
     .examples = {{"SETMAXVARIABLE($$Highest, x)", "7, 7, 9", "7, 3, 9"}}},
    {.name = "SETMINVARIABLE",
     SETTER,
     .call = set_min_variable,
     .help = "Lowers a mapping variable to value if that is less, and gives the result.",
     .unconfirmed = EXTREME_DOUBTS,
     .examples = {{"SETMINVARIABLE($$Lowest, x)", "0, -3, -3", "7, -3, 9"}}},
    {.name = "SETCOUNTVARIABLE",
     .params = {{"variable", MW_TAKES_VARIABLE}},
     .flags = MW_FN_NEEDS_ORDER,
     .call = set_count_variable,
     .prepare = prepare_setting,
     .help = "Counts rows in a mapping variable, and gives the count. An insert adds 1 and a delete takes 1 away.",
     .examples = {{"SETCOUNTVARIABLE($$Rows)", "1, 2, 3", "7, 3, 9"}}},
};

const mw_family mw_variable_functions = {"Mapping variables", functions, MW_COUNT(functions)};
