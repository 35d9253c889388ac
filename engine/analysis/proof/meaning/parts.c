#include "engine/analysis/proof/meaning/parts.h"

#include "engine/expr/report.h"
#include "engine/model/plan/outermost.h"

bool mw_is_call_of(const mw_expr *expr, const char *function)
{
    return expr->kind == MW_EXPR_CALL && strcmp(expr->function->name, function) == 0;
}

bool mw_is_comparison(const mw_expr *expr)
{
    return expr->kind == MW_EXPR_BINARY && mw_operator_compares(expr->op);
}

bool mw_is_junction(const mw_expr *expr)
{
    return expr->kind == MW_EXPR_BINARY && (expr->op == MW_OP_AND || expr->op == MW_OP_OR);
}

bool mw_is_test(const mw_expr *expr)
{
    return mw_is_comparison(expr) || mw_is_junction(expr) || (expr->kind == MW_EXPR_UNARY && expr->op == MW_OP_NOT) ||
           mw_is_call_of(expr, "ISNULL") || mw_is_call_of(expr, "IN");
}

bool mw_as_bound(const mw_expr *expr, mw_bound *bound)
{
    static const mw_operator turned[] = {
        [MW_OP_EQUAL] = MW_OP_EQUAL,  [MW_OP_NOT_EQUAL] = MW_OP_NOT_EQUAL,
        [MW_OP_LESS] = MW_OP_GREATER, [MW_OP_LESS_EQUAL] = MW_OP_GREATER_EQUAL,
        [MW_OP_GREATER] = MW_OP_LESS, [MW_OP_GREATER_EQUAL] = MW_OP_LESS_EQUAL,
    };
    if (!mw_is_comparison(expr))
        return false;
    bool is_turned = expr->children[0]->kind != MW_EXPR_PORT;
    *bound = (mw_bound){.whole = expr,
                        .port = expr->children[is_turned],
                        .constant = expr->children[!is_turned],
                        .op = is_turned ? turned[expr->op] : expr->op};
    return bound->port->kind == MW_EXPR_PORT && mw_fixed_value(bound->constant);
}

static void gather_bounds(mw_arena *arena, const mw_expr *expr, uint32_t slot, mw_bounds *found)
{
    mw_bound bound;
    if (mw_as_bound(expr, &bound) && bound.port->slot == slot && !mw_is_null(bound.constant->constant))
        MW_PUSH(arena, found, bound);
    for (size_t i = 0; mw_is_junction(expr) && i < expr->child_count; i++)
        gather_bounds(arena, expr->children[i], slot, found);
}

mw_bounds mw_bounds_on(mw_arena *arena, const mw_expr *expr, uint32_t slot)
{
    mw_bounds found = {0};
    gather_bounds(arena, expr, slot, &found);
    return found;
}

const char *mw_cite_part(mw_arena *arena, const mw_expr *expr)
{
    return expr->is_member ? expr->name : mw_excerpt(arena, expr->text, expr->span);
}

const char *mw_cite_operand(mw_arena *arena, const mw_expr *expr)
{
    const char *text = mw_cite_part(arena, expr);
    return expr->in_brackets ? mw_printf(arena, "(%s)", text) : text;
}

const char *mw_cite_bound(mw_arena *arena, const mw_bound *bound, mw_operator op)
{
    return mw_printf(arena, "%s %s %s", mw_cite_part(arena, bound->port), mw_operator_text(op),
                     mw_cite_operand(arena, bound->constant));
}

bool mw_picks_rows(const mw_node *node)
{
    MW_EACH (output, &node->outputs)
        if ((*output)->condition || ((*output)->is_default && (*output)->element))
            return node->inputs.count == 1;
    return false;
}

mw_place mw_place_of_output(mw_arena *arena, const mw_output *output)
{
    const mw_node *node = output->node;
    const mw_element *element = output->element ? output->element : node->element;
    mw_place place = mw_place_of(arena, element, output->condition ? "condition" : NULL);
    place.path = mw_output_link(arena, output);
    if (!node->owner)
        return place;
    uint32_t id = mw_outermost_node(node)->element->id;
    return (mw_place){.file = node->owner->location, .line = place.line, .path = place.path, .node = id, .element = id};
}

mw_diag *mw_remark(mw_diags *diags, mw_level level, const char *code, const mw_output *output, const mw_expr *part,
                   const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = mw_vprintf(diags->arena, format, arguments);
    va_end(arguments);
    mw_diag *diag = mw_diags_add(diags, level, code, mw_place_of_output(diags->arena, output), "%s", message);
    if (part)
        mw_diag_underline(diags, diag, part->text, part->span);
    return diag;
}
