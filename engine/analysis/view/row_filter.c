#include "engine/analysis/view/row_filter.h"

#include <stdlib.h>

struct mw_row_filter {
    mw_arena arena, scratch;
    mw_environment environment; /* a copy, since compiling numbers the calls that keep state */
    const mw_expr *condition;
    mw_eval eval;
};

static const mw_callee *refuse_lookup(void *context, const char *name, const char **nearest, bool *is_broken)
{
    (void)nearest;
    mw_diags_error(context, "unknown-lookup", (mw_place){0}, "only a node of the mapping can call :LKP.%s", name);
    *is_broken = true;
    return NULL;
}

static mw_status compile(mw_row_filter *filter, const mw_output *output, const char *text, mw_error *error)
{
    mw_diags diags = {.arena = &filter->arena};
    filter->environment = output->node->plan->environment;
    filter->environment.find_lookup = refuse_lookup;
    filter->environment.context = &diags;
    mw_scope scope = {.environment = &filter->environment};
    MW_EACH (port, &output->ports)
        mw_scope_define(&filter->arena, &scope,
                        (mw_symbol){.name = (*port)->name, .type = (*port)->type, .slot = (*port)->slot});
    filter->condition = mw_expr_compile(&filter->arena, text, &scope, (mw_place){0}, &diags);
    filter->environment.context = NULL;
    MW_EACH (diag, &diags.list)
        if ((*diag)->level == MW_ERROR)
            return mw_fail(error, "%s", (*diag)->message);
    if (!filter->condition)
        return mw_fail(error, "it uses a parameter that is not valid");
    mw_type type = mw_expr_type(filter->condition);
    return type == MW_NULL || mw_type_is_numeric(type) ? MW_OK
                                                       : mw_fail(error, "it is a %s, not a test", mw_type_name(type));
}

mw_row_filter *mw_row_filter_new(const mw_output *output, const char *condition, mw_error *error)
{
    mw_row_filter *filter = mw_calloc(1, sizeof *filter);
    if (compile(filter, output, condition, error) != MW_OK) {
        mw_row_filter_free(filter);
        return NULL;
    }
    mw_alloc(&filter->scratch, 1); /* so that rewinding keeps a chunk */
    filter->eval = (mw_eval){.scratch = &filter->scratch,
                             .settings = &filter->environment.settings,
                             .state = mw_expr_state_new(&filter->environment)};
    return filter;
}

mw_status mw_row_filter_test(mw_row_filter *filter, const mw_row *row, mw_error *error)
{
    mw_arena_mark mark = mw_arena_here(&filter->scratch);
    mw_value result;
    filter->eval.slots = row->values;
    filter->eval.flag = row->tag.flag;
    mw_status status = mw_expr_eval(filter->condition, &filter->eval, &result);
    mw_arena_rewind(&filter->scratch, mark);
    if (status != MW_OK)
        return mw_row_error(error, "%s", filter->eval.error.text);
    return mw_is_true(&result) ? MW_OK : MW_END;
}

void mw_row_filter_free(mw_row_filter *filter)
{
    if (!filter)
        return;
    if (filter->eval.state)
        mw_expr_state_free(filter->eval.state);
    mw_eval_free(&filter->eval);
    mw_arena_free(&filter->scratch);
    mw_arena_free(&filter->arena);
    free(filter);
}
