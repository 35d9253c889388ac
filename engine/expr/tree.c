/* Questions about a checked tree. */
#include "engine/expr/tree.h"

mw_type mw_expr_type(const mw_expr *expr)
{
    return expr->type;
}

bool mw_expr_needs_order(const mw_expr *expr)
{
    return expr->needs_order;
}

void mw_expr_each_slot(const mw_expr *expr, void (*visit)(void *context, uint32_t slot), void *context)
{
    if (expr->kind == MW_EXPR_PORT || expr->kind == MW_EXPR_AGGREGATE) {
        visit(context, expr->slot);
        return;
    }
    for (size_t i = 0; i < expr->child_count; i++)
        mw_expr_each_slot(expr->children[i], visit, context);
}

/* Returns whether it wrote anything out. `stands_alone`: nothing around it could bind to a part of it. */
static bool write_expanded(mw_buf *out, const mw_expr *expr, bool stands_alone)
{
    if (expr->is_member) {
        mw_buf_add_text(out, expr->name);
        return true;
    }
    if (expr->is_expansion || (expr->kind == MW_EXPR_PARAMETER && expr->child_count)) {
        mw_buf_add_text(out, stands_alone ? "" : "(");
        for (size_t i = 0; i < expr->child_count; i++) {
            mw_buf_add_text(out, i ? " AND " : "");
            write_expanded(out, expr->children[i], true);
        }
        mw_buf_add_text(out, stands_alone ? "" : ")");
        return true;
    }
    bool has_changed = false;
    uint32_t written = expr->span.start;
    for (size_t i = 0; i < expr->child_count; i++) {
        const mw_expr *child = expr->children[i];
        mw_buf_add_str(out, mw_span_text(expr->text, (mw_span){written, child->span.start}));
        has_changed |= write_expanded(out, child, child->in_brackets || expr->op == MW_OP_NONE);
        written = child->span.end;
    }
    mw_buf_add_str(out, mw_span_text(expr->text, (mw_span){written, expr->span.end}));
    return has_changed;
}

const char *mw_expr_expanded(mw_arena *arena, const mw_expr *expr)
{
    mw_buf out = {0};
    if (write_expanded(&out, expr, true))
        return mw_buf_finish(&out, arena);
    mw_buf_free(&out);
    return NULL;
}

bool mw_has_case_flag(const mw_expr *call)
{
    size_t last = call->child_count - 1;
    if (last < 2 || !mw_type_is_numeric(call->children[last]->type))
        return false;
    for (size_t i = 0; i < last; i++)
        if (call->children[i]->type == MW_STRING)
            return true;
    return false;
}
