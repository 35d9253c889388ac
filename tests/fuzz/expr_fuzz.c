/* Compiles any text as an expression under both arithmetics, and evaluates it on a few rows. Beyond not crashing, a
 * result must have the declared type and be well formed, and a refusal must say why. */
#include "engine/base/utf8.h"
#include "engine/expr/tree.h"

#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { PORTS = 6, ROWS = 3, LAST_DAY = 3652058, LAST_NANO = 999999999 };

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void fill_row(mw_value *slots, int row, mw_type fraction)
{
    const mw_value rows[ROWS][PORTS] = {
        {mw_string(mw_str_of(" Zürich 12")),
         mw_integer(3),
         mw_decimal(-1250, 2),
         mw_double(0.5),
         {.type = MW_DATE, .date = {738944, 0}},
         {.type = MW_BINARY, .text = mw_str_of("\xff\x01")}},
        {mw_string((mw_str){0}),
         mw_integer(INT64_MIN),
         mw_decimal((mw_int128)INT64_MAX * INT64_MAX, MW_DECIMAL_DIGITS),
         mw_double(-1e308),
         {.type = MW_DATE, .date = {LAST_DAY, 0}},
         {.type = MW_BINARY}},
    };
    memcpy(slots, rows[row], sizeof rows[row]);
    if (fraction == MW_DOUBLE)
        slots[2] = slots[3];
}

static void check_result(const mw_expr *expr, const mw_value *value)
{
    require(mw_is_null(value) || value->type == mw_expr_type(expr));
    require(value->type != MW_STRING || mw_utf8_valid_size(value->text) == value->text.size);
    require(value->type != MW_DOUBLE || isfinite(value->real));
    require(value->type != MW_DECIMAL || (value->scale >= 0 && value->scale <= MW_DECIMAL_DIGITS));
    require(!mw_type_is_date(value->type) || (value->date.day >= 0 && value->date.day <= LAST_DAY));
}

static void evaluate(const mw_expr *expr, const mw_environment *environment, uint32_t slot_count, mw_arena *arena)
{
    mw_value *slots = MW_NEW_ARRAY(arena, mw_value, slot_count);
    mw_arena scratch = {0};
    mw_eval eval = {.slots = slots,
                    .scratch = &scratch,
                    .settings = &environment->settings,
                    .state = mw_expr_state_new(environment)};
    for (int row = 0; row < ROWS; row++) {
        fill_row(slots, row, MW_DECIMAL);
        mw_value value;
        if (mw_expr_eval(expr, &eval, &value) == MW_OK)
            check_result(expr, &value);
        mw_arena_free(&scratch);
    }
    mw_expr_state_free(eval.state);
    mw_eval_free(&eval);
}

static void try_text(mw_str text, mw_arithmetic arithmetic)
{
    mw_arena arena = {0};
    mw_environment environment = {.settings = mw_settings_default(&arena, &(mw_date){738944, LAST_NANO})};
    environment.settings.arithmetic = arithmetic;
    mw_parameter variable = {.name = "v", .datatype.type = MW_INTEGER, .value = mw_integer(1), .is_variable = true};
    mw_parameter rule = {.name = "e", .expression = "i > 1"};
    mw_environment_add(&arena, &environment, &variable);
    mw_environment_add(&arena, &environment, &rule);
    mw_symbol symbols[] = {
        {.name = "s", .type = MW_STRING, .slot = 0},
        {.name = "i", .type = MW_INTEGER, .slot = 1},
        {.name = "n", .type = MW_DECIMAL, .slot = 2},
        {.name = "f", .type = MW_DOUBLE, .slot = 3},
        {.name = "d", .type = MW_DATE, .slot = 4},
        {.name = "b", .type = MW_BINARY, .slot = 5},
        {.name = "all", .role = MW_SYMBOL_DYNAMIC, .members = symbols + 1, .member_count = 3},
    };
    uint32_t slot_count = PORTS;
    mw_aggregates aggregates = {.slot_count = &slot_count};
    mw_scope scope = {.environment = &environment, .aggregates = &aggregates};
    for (size_t i = 0; i < MW_COUNT(symbols); i++)
        mw_scope_define(&arena, &scope, symbols[i]);
    mw_diags diags = {.arena = &arena};

    const mw_expr *expr = mw_expr_compile(&arena, mw_str_copy(&arena, text), &scope, (mw_place){0}, &diags);
    require(!expr == (diags.errors > 0));
    MW_EACH (diag, &diags.list)
        require((*diag)->span.start <= (*diag)->span.end && (*diag)->span.end <= strlen((*diag)->expression));
    if (expr) {
        mw_expr_expanded(&arena, expr);
        evaluate(expr, &environment, slot_count, &arena);
    }
    mw_arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_text((mw_str){(const char *)data, size}, MW_EXACT);
    try_text((mw_str){(const char *)data, size}, MW_FLOATING);
    return 0;
}
