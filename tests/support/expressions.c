#include "tests/support/expressions.h"

#include "engine/value/fields/field.h"

#include <stdlib.h>

int bench_open(void **state)
{
    bench *on = mw_calloc(1, sizeof *on);
    on->environment.settings = mw_settings_default(&on->arena, NULL);
    on->scope.environment = &on->environment;
    on->eval = (mw_eval){.slots = on->slots, .scratch = &on->arena, .settings = &on->environment.settings};
    *state = on;
    return 0;
}

int bench_close(void **state)
{
    bench *on = *state;
    mw_eval_free(&on->eval);
    mw_arena_free(&on->arena);
    free(on);
    return 0;
}

mw_value *bench_port(bench *on, const char *name, mw_value value)
{
    assert_true(on->slot_count < BENCH_SLOTS);
    mw_scope_define(&on->arena, &on->scope, (mw_symbol){.name = name, .type = value.type, .slot = on->slot_count});
    on->slots[on->slot_count] = value;
    return &on->slots[on->slot_count++];
}

mw_parameter *bench_parameter(bench *on, const char *name, mw_value value)
{
    mw_parameter *parameter = MW_NEW(&on->arena, mw_parameter);
    *parameter = (mw_parameter){.name = name, .datatype.type = value.type, .value = value};
    mw_environment_add(&on->arena, &on->environment, parameter);
    return parameter;
}

const mw_expr *bench_compile(bench *on, const char *text)
{
    on->diags = (mw_diags){.arena = &on->arena};
    return mw_expr_compile(&on->arena, text, &on->scope, (mw_place){0}, &on->diags);
}

const char *bench_value(bench *on, const mw_expr *expr)
{
    if (!expr) {
        const char *faults = "INVALID:";
        MW_EACH (diag, &on->diags.list)
            faults = mw_printf(&on->arena, "%s %s [%s]", faults, (*diag)->message, (*diag)->code);
        return faults;
    }
    mw_value value;
    mw_status status = mw_expr_eval(expr, &on->eval, &value);
    if (status != MW_OK)
        return mw_printf(&on->arena, "%s: %s", status == MW_FAILED ? "ABORT" : "ERROR", on->eval.error.text);
    assert_true(mw_is_null(&value) || value.type == mw_expr_type(expr));
    return mw_value_describe(&on->arena, &value, 0);
}

const char *bench_answer(bench *on, const char *text)
{
    return bench_value(on, bench_compile(on, text));
}
