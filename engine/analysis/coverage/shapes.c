#include "engine/analysis/coverage/shapes.h"

bool mw_is_refusal(const mw_expr *expr)
{
    return expr->kind == MW_EXPR_CALL && (expr->function->flags & MW_FN_REJECTS);
}

mw_chooser mw_chooser_of(const mw_expr *expr)
{
    if (expr->kind != MW_EXPR_CALL || !(expr->function->flags & MW_FN_LAZY))
        return MW_NO_CHOOSER;
    return mw_is_call_of(expr, "IIF")      ? MW_BY_IIF
           : mw_is_call_of(expr, "DECODE") ? MW_BY_DECODE
           : mw_is_call_of(expr, "CHOOSE") ? MW_BY_CHOOSE
                                           : MW_NO_CHOOSER;
}

size_t mw_first_arm(const mw_expr *chooser)
{
    return mw_chooser_of(chooser) == MW_BY_DECODE ? 2 : 1;
}

size_t mw_last_arm(const mw_expr *chooser)
{
    mw_chooser kind = mw_chooser_of(chooser);
    bool has_otherwise = kind == MW_BY_DECODE && chooser->child_count % 2 == 0;
    return kind == MW_BY_IIF ? 2 : chooser->child_count - has_otherwise;
}

size_t mw_next_arm(const mw_expr *chooser, size_t arm)
{
    size_t last = mw_last_arm(chooser);
    return arm == last ? 0 : MW_MIN(arm + mw_first_arm(chooser), last);
}

bool mw_is_arm(const mw_expr *chooser, size_t place)
{
    return mw_chooser_of(chooser) && place && (place % mw_first_arm(chooser) == 0 || place == mw_last_arm(chooser));
}
