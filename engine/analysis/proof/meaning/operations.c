/* The meaning of arithmetic, conversions and functions: when the result is NULL, and what it is computed from. */
#include "engine/analysis/proof/meaning/derivation.h"

#include "engine/base/words.h"
#include "engine/expr/node.h"
#include "engine/value/numbers/arithmetic.h"

/* Past these a part is opaque. Each level of it is spelt out again, so the height is kept low. */
enum { MAX_HEIGHT = 24, MAX_OPERANDS = 64 };
enum { APPLY_COST = 12 };

/* They give NULL only for a NULL argument. */
static const char total_functions[] =
    "UPPER LOWER INITCAP LTRIM RTRIM SUBSTR REVERSE CONCAT REPLACECHR REPLACESTR LENGTH INSTR CHR MD5 CRC32 IS_SPACES "
    "IS_NUMBER IS_DATE REG_MATCH ABS SIGN ROUND TRUNC CEIL FLOOR MOD SQRT EXP LN POWER TO_CHAR TO_DATE TO_INTEGER "
    "TO_BIGINT TO_FLOAT TO_DECIMAL ADD_TO_DATE DATE_DIFF GET_DATE_PART SET_DATE_PART LAST_DAY";

bool mw_is_one_of(const mw_expr *expr, const char *names)
{
    if (!expr || (!expr->function && expr->kind != MW_EXPR_BINARY))
        return false;
    return mw_is_listed(mw_str_of(expr->function ? expr->function->name : mw_operator_text(expr->op)), names);
}

const mw_value *mw_fixed_argument(const mw_expr *expr, size_t index)
{
    const mw_value *value = index < expr->child_count ? mw_fixed_value(expr->operands[index]) : NULL;
    return value && !mw_is_null(value) ? value : NULL;
}

bool mw_has_open_type(const mw_cases *cases)
{
    MW_EACH (each, cases)
        if (each->has_open_type)
            return true;
    return false;
}

static bool is_concat(const mw_expr *expr)
{
    return expr->op == MW_OP_CONCAT || mw_is_call_of(expr, "CONCAT");
}

/* Its value follows from those of its operands. */
static bool is_computed(const mw_expr *expr)
{
    if (expr->kind == MW_EXPR_CALL)
        return is_concat(expr) || (expr->function->flags & (MW_FN_PURE | MW_FN_LAZY)) == MW_FN_PURE;
    return expr->kind == MW_EXPR_CONVERT ||
           ((expr->kind == MW_EXPR_UNARY || expr->kind == MW_EXPR_BINARY) && !mw_is_test(expr));
}

static bool is_total(const mw_expr *expr)
{
    enum { LENGTH = 1, FILLER };
    if (!mw_is_one_of(expr, "LPAD RPAD"))
        return expr->kind != MW_EXPR_CALL || mw_is_one_of(expr, total_functions);
    const mw_value *length = mw_fixed_argument(expr, LENGTH), *filler = mw_fixed_argument(expr, FILLER);
    return length && length->integer >= 0 && (expr->child_count <= FILLER || (filler && filler->text.size));
}

/* Where this fails, the result is NULL. */
static mw_formula has_arguments(mw_reader *reader, const mw_expr *expr, const mw_cases *operands)
{
    if (mw_is_one_of(expr, "REPLACECHR REPLACESTR"))
        return mw_has_value(reader, &operands[1]);
    if (expr->kind == MW_EXPR_CALL && !is_concat(expr) && !(expr->function->flags & MW_FN_NULL_IN_NULL_OUT))
        return MW_ALWAYS;
    mw_formula present[MAX_OPERANDS];
    for (size_t i = 0; i < expr->child_count; i++)
        present[i] = mw_has_value(reader, &operands[i]);
    return (is_concat(expr) ? mw_any : mw_all)(reader->logic, present, expr->child_count);
}

/* A pattern may take any time, and padding any memory. */
static bool is_cheap(const mw_expr *expr)
{
    enum { LONGEST_PADDING = 4000 };
    if (mw_is_one_of(expr, "LPAD RPAD"))
        return mw_fixed_argument(expr, 1) && mw_fixed_argument(expr, 1)->integer <= LONGEST_PADDING;
    return expr->child_count <= MW_MOST_APPLIED_OPERANDS && !mw_is_one_of(expr, "REG_MATCH REG_EXTRACT REG_REPLACE");
}

/* A call is prepared for the value that a parameter has now, and for no other. */
bool mw_can_apply(const mw_expr *expr, size_t subject)
{
    for (size_t i = 0; i < expr->child_count; i++)
        if (i != subject && !mw_fixed_value(expr->operands[i]))
            return false;
    return is_cheap(expr) && !(expr->kind == MW_EXPR_CALL && subject && expr->operands[subject]->constant);
}

/* It picks the node's `run` afresh, since coverage may have put a probe there. */
static bool run_node(mw_reader *reader, const mw_expr *expr, size_t subject, const mw_value *value, mw_value *result)
{
    mw_expr node = *expr, literals[MW_MOST_APPLIED_OPERANDS];
    const mw_expr *operands[MW_MOST_APPLIED_OPERANDS] = {0};
    mw_value argument = mw_widen(value, expr->operands[subject]->type);
    for (size_t i = 0; i < expr->child_count; i++) {
        literals[i] = (mw_expr){.kind = MW_EXPR_LITERAL,
                                .constant = i == subject ? &argument : expr->operands[i]->constant,
                                .type = expr->operands[i]->type,
                                .text = ""};
        operands[i] = &literals[i];
    }
    if (expr->kind == MW_EXPR_CONVERT) {
        const mw_value *converted =
            mw_converted(reader->logic->arena, reader->settings, operands[0], expr->type)->constant;
        *result = converted ? *converted : mw_null();
        return converted != NULL;
    }
    node.operands = node.children = operands;
    node.constant = NULL;
    if (is_concat(expr))
        node.run = mw_run_concat;
    else if (expr->kind == MW_EXPR_BINARY)
        mw_choose_arithmetic(&node);
    else
        node.run = expr->kind == MW_EXPR_CALL ? mw_run_call : expr->op == MW_OP_ADD ? mw_run_operand : mw_run_negate;
    mw_eval eval = {.scratch = reader->logic->arena, .settings = reader->settings};
    bool is_done = mw_expr_eval(&node, &eval, result) == MW_OK;
    mw_eval_free(&eval);
    return is_done;
}

static bool store(mw_reader *reader, const mw_step *step, const mw_value *value, mw_value *result)
{
    const mw_port *to = reader->origins[step->slot].port;
    mw_loss loss;
    mw_error error;
    *result = mw_widen(value, step->expr ? step->expr->type : reader->origins[step->from].port->type);
    if (!step->convert_to)
        return to && (mw_is_null(result) || result->type == to->type);
    return mw_convert(result, &step->convert_to->datatype, reader->settings, reader->logic->arena, &loss, &error) ==
           MW_OK;
}

bool mw_apply(mw_reader *reader, const mw_derivation *derivation, const mw_value *value, mw_value *result)
{
    bool is_done = derivation->step ? store(reader, derivation->step, value, result)
                                    : run_node(reader, derivation->expr, derivation->subject, value, result);
    reader->logic->budget -= APPLY_COST + (is_done && mw_type_has_bytes(result->type) ? (int64_t)result->text.size : 0);
    return is_done;
}

static mw_case apply_to_constant(mw_reader *reader, const mw_derivation *derivation, mw_datatype type, mw_value value)
{
    mw_case result = {0};
    if (reader->logic->budget > 0 && mw_apply(reader, derivation, &value, &result.constant))
        return result;
    return (mw_case){.unknown = mw_unknown_new(reader->logic, type, true)};
}

static const mw_derivation *narrowed_to(mw_reader *reader, const mw_derivation *derivation, const mw_case *from)
{
    size_t count = derivation->expr ? derivation->expr->child_count : 1;
    mw_cases *operands = MW_NEW_ARRAY(reader->logic->arena, mw_cases, count);
    memcpy(operands, derivation->operands, count * sizeof *operands);
    operands[derivation->subject] = mw_one_case(reader, *from);
    mw_derivation *narrowed = MW_NEW(reader->logic->arena, mw_derivation);
    *narrowed = *derivation;
    narrowed->operands = operands;
    narrowed->from = (mw_case){.unknown = from->unknown, .as_double = from->as_double};
    return narrowed;
}

mw_cases mw_apply_to_cases(mw_reader *reader, const mw_derivation *derivation, mw_datatype type, bool may_be_null)
{
    mw_cases cases = {0};
    MW_EACH (each, &derivation->operands[derivation->subject]) {
        mw_formula is_unknown = each->unknown ? each->unknown->is_present : MW_NEVER;
        if (each->unknown)
            mw_add_case(
                reader, &cases, each->when,
                (mw_case){.when = is_unknown,
                          .unknown = mw_read_image(reader, narrowed_to(reader, derivation, each), type, may_be_null)});
        if (is_unknown != MW_ALWAYS)
            mw_add_case(reader, &cases, MW_AND(reader->logic, each->when, mw_not(is_unknown)),
                        apply_to_constant(reader, derivation, type, each->unknown ? mw_null() : each->constant));
    }
    return cases;
}

static mw_cases read_computed(mw_reader *reader, const mw_expr *expr, mw_derivation *derivation)
{
    mw_cases *operands = MW_NEW_ARRAY(reader->logic->arena, mw_cases, expr->child_count), cases = {0};
    derivation->operands = operands;
    for (size_t i = expr->child_count; i-- > 0;)
        if (!mw_fixed_value(expr->operands[i]))
            derivation->subject = i;
    for (size_t i = 0; i < expr->child_count; i++) {
        operands[i] = mw_read_operand(reader, expr->operands[i]);
        if (!operands[i].count || mw_has_open_type(&operands[i]))
            return mw_read_opaque(reader, expr);
    }
    mw_formula has_value = has_arguments(reader, expr, operands);
    if (has_value == MW_NEVER)
        return mw_one_case(reader, (mw_case){0});
    if (mw_can_apply(expr, derivation->subject) && operands[derivation->subject].count <= MW_MOST_APPLIED_CASES)
        return mw_apply_to_cases(reader, derivation, (mw_datatype){.type = expr->type}, !is_total(expr));
    mw_add_case(reader, &cases, has_value, mw_read_result(reader, expr, derivation, !is_total(expr)).items[0]);
    mw_add_case(reader, &cases, mw_not(has_value), (mw_case){0});
    return cases;
}

mw_cases mw_read_operation(mw_reader *reader, const mw_expr *expr)
{
    if (expr->type == MW_NULL || expr->height > MAX_HEIGHT || expr->child_count > MAX_OPERANDS ||
        !mw_can_look_deeper(reader) || mw_may_gain_time(reader->origins, expr))
        return mw_read_opaque(reader, expr);
    mw_derivation *derivation = MW_NEW(reader->logic->arena, mw_derivation);
    derivation->expr = expr;
    if (is_computed(expr) && expr->child_count)
        return read_computed(reader, expr, derivation);
    return mw_read_result(reader, expr, derivation, expr->kind != MW_EXPR_NOW && !mw_is_one_of(expr, "COUNT"));
}
