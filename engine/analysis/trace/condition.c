/* Each part is evaluated on its own by the real evaluator, also where the run had no need of it. */
#include "engine/analysis/trace/condition.h"

#include "engine/expr/one_line.h"
#include "engine/expr/tree.h"

typedef struct explainer {
    mw_arena *arena;
    mw_eval *eval;
    size_t part_count;
} explainer;

static const mw_expr *written_out(const mw_expr *expr)
{
    return expr->kind == MW_EXPR_PARAMETER && expr->child_count ? expr->children[0] : expr;
}

static bool is_logic(const mw_expr *expr)
{
    return expr->op == MW_OP_AND || expr->op == MW_OP_OR || expr->op == MW_OP_NOT;
}

static bool is_comparison(const mw_expr *expr)
{
    return expr->op >= MW_OP_EQUAL && expr->op <= MW_OP_GREATER_EQUAL;
}

static bool is_spelt_out(const mw_expr *expr)
{
    return expr->constant && !expr->varies_by_run && (!expr->child_count || expr->kind == MW_EXPR_UNARY);
}

static bool takes_secret(const mw_expr *expr)
{
    return expr->function && (expr->function->flags & MW_FN_SECRET);
}

static const char *text_of(mw_arena *arena, const mw_expr *expr)
{
    const char *expanded = mw_expr_expanded(arena, expr);
    return mw_on_one_line(arena, expanded ? mw_str_of(expanded) : mw_expr_source(expr));
}

static void set_value(mw_arena *arena, mw_part *part, const mw_value *value)
{
    part->value = mw_display(arena, NULL, value);
    part->is_known = true;
    part->is_true = mw_is_true(value);
}

static mw_part *evaluate(explainer *self, const mw_expr *expr)
{
    mw_part *part = MW_NEW(self->arena, mw_part);
    if (expr->needs_order)
        return part;
    mw_value value;
    mw_arena_mark mark = mw_arena_here(self->eval->scratch);
    self->eval->error.text[0] = '\0';
    if (mw_expr_eval(expr, self->eval, &value) == MW_OK)
        set_value(self->arena, part, &value);
    else
        part->error = mw_strdup(self->arena, self->eval->error.text);
    mw_arena_rewind(self->eval->scratch, mark);
    return part;
}

static void describe(explainer *self, const mw_expr *expr, mw_part *part, unsigned depth);

/* `child` is evaluated already, unless it is NULL. */
static void add_part(explainer *self, mw_part *parent, const mw_expr *expr, mw_part *child, unsigned depth)
{
    if (self->part_count >= MW_MOST_TRACED_PARTS || depth >= MW_DEEPEST_TRACED_PART) {
        parent->left_out++;
        return;
    }
    self->part_count++;
    if (!child) {
        child = evaluate(self, expr);
        child->is_test = true;
    }
    MW_PUSH(self->arena, &parent->parts, child);
    describe(self, expr, child, depth + 1);
}

static void fill_in(explainer *self, const mw_expr *expr, mw_part *part, unsigned depth)
{
    mw_buf filled = {0};
    uint32_t written = expr->span.start;
    for (size_t i = 0; i < expr->child_count; i++) {
        const mw_expr *operand = expr->children[i];
        if (is_spelt_out(operand))
            continue;
        mw_part *child = evaluate(self, operand);
        if (child->is_known) {
            mw_add_on_one_line(&filled, mw_span_text(expr->text, (mw_span){written, operand->span.start}));
            mw_buf_add_text(&filled, mw_display_text(self->arena, &child->value, MW_BRIEF_LENGTH));
            written = operand->span.end;
        }
        if (operand->child_count)
            add_part(self, part, written_out(operand), child, depth);
    }
    if (!filled.size)
        return;
    mw_add_on_one_line(&filled, mw_span_text(expr->text, (mw_span){written, expr->span.end}));
    part->filled = mw_buf_finish(&filled, self->arena);
}

static void describe(explainer *self, const mw_expr *expr, mw_part *part, unsigned depth)
{
    part->text = text_of(self->arena, expr);
    part->is_test |= is_logic(expr) || is_comparison(expr);
    if (is_logic(expr)) {
        for (size_t i = 0; i < expr->child_count; i++)
            add_part(self, part, written_out(expr->children[i]), NULL, depth);
    } else if (!expr->child_count && part->is_test && !is_spelt_out(expr) && part->is_known) {
        part->filled = mw_display_text(self->arena, &part->value, MW_BRIEF_LENGTH);
    } else if (!takes_secret(expr)) {
        fill_in(self, expr, part, depth);
    }
}

const mw_part *mw_explain(mw_arena *arena, const mw_expr *condition, bool is_test, const mw_value *result,
                          mw_eval *eval)
{
    explainer self = {.arena = arena, .eval = eval};
    mw_part *root = result ? MW_NEW(arena, mw_part) : evaluate(&self, condition);
    if (result)
        set_value(arena, root, result);
    root->is_test = is_test;
    describe(&self, written_out(condition), root, 0);
    return root;
}

const char *mw_part_verdict(const mw_part *part)
{
    if (!part->is_test || !part->is_known)
        return NULL;
    return part->value.type == MW_NULL ? "NULL" : part->is_true ? "TRUE" : "FALSE";
}
