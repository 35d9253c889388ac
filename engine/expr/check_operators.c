/* Checking operators: the types that each takes and gives, and comparisons on dynamic ports. */
#include "engine/expr/checker.h"

#define MISMATCH "type-mismatch"

const char *mw_family_phrase(mw_type type)
{
    return mw_type_is_numeric(type) ? "a number"
           : mw_type_is_date(type)  ? "a date"
           : type == MW_STRING      ? "a string"
           : type == MW_BINARY      ? "binary"
                                    : "NULL";
}

static const char *quote(const mw_checker *checker, const mw_expr *expr)
{
    return expr->is_member ? expr->name : mw_cite(&checker->reporter, expr->span);
}

static const char *advice_on_operand(mw_checker *checker, const mw_expr *node, const mw_expr *operand)
{
    mw_arena *scratch = checker->reporter.scratch;
    const char *text = quote(checker, operand);
    if (node->op == MW_OP_NOT)
        return mw_printf(scratch, "; NOT binds tightly, so put a comparison in brackets, as in NOT (%s = ...)", text);
    if (node->op == MW_OP_AND || node->op == MW_OP_OR)
        return operand->constant ? "; each side needs a whole comparison, or write IN(port, value, value)"
                                 : "; compare it with a value";
    if (mw_type_is_date(operand->type))
        return "; use ADD_TO_DATE(date, 'DD', days) or DATE_DIFF(later, earlier, 'DD')";
    if (operand->type != MW_STRING)
        return "";
    return mw_printf(scratch, "; %sconvert it with TO_DECIMAL(%s)",
                     node->op == MW_OP_ADD ? "join text with ||, or " : "", text);
}

/* In 'a' + 'b' the operator is the one fault, while each operand of AND is a fault of its own. */
static bool has_numeric_operands(mw_checker *checker, const mw_expr *node)
{
    bool is_sound = true, is_logic = node->op == MW_OP_AND || node->op == MW_OP_OR;
    for (size_t i = 0; checker->is_whole && i < node->child_count && (is_sound || is_logic); i++) {
        const mw_expr *operand = node->children[i];
        if (!operand || operand->type == MW_NULL || mw_type_is_numeric(operand->type))
            continue;
        mw_report_fault(&checker->reporter, MISMATCH, operand->span, "%s takes %s, but %s is %s%s",
                        mw_operator_text(node->op), is_logic || node->op == MW_OP_NOT ? "tests" : "numbers",
                        quote(checker, operand), mw_family_phrase(operand->type),
                        advice_on_operand(checker, node, operand));
        mw_report_remedy(&checker->reporter, operand->type == MW_STRING ? "TO_DECIMAL" : NULL, operand->span);
        is_sound = false;
    }
    return is_sound;
}

static void convert_operands(mw_checker *checker, mw_expr *node, mw_type type)
{
    for (size_t i = 0; i < node->child_count; i++)
        node->operands[i] = mw_converted(checker->arena, checker->settings, node->children[i], type);
}

mw_expr *mw_check_unary(mw_checker *checker, const mw_syntax *syntax)
{
    mw_expr *node = mw_new_node(checker, MW_EXPR_UNARY, syntax, 1);
    if (!mw_check_children(checker, node, syntax, 0) || !has_numeric_operands(checker, node))
        return NULL;
    node->type = node->op == MW_OP_NOT ? MW_INTEGER : node->children[0]->type;
    node->run = node->op == MW_OP_NOT ? mw_run_not : node->op == MW_OP_ADD ? mw_run_operand : mw_run_negate;
    return mw_fold(checker, node);
}

static mw_expr *check_concat(mw_checker *checker, mw_expr *node)
{
    for (size_t i = 0; i < node->child_count; i++) {
        const mw_expr *operand = node->children[i];
        if (operand->type == MW_BINARY) {
            mw_report_fault(&checker->reporter, MISMATCH, operand->span, "|| cannot join binary; write ENC_BASE64(%s)",
                            quote(checker, operand));
            return NULL;
        }
    }
    convert_operands(checker, node, MW_STRING);
    node->type = MW_STRING;
    node->run = mw_run_concat;
    return mw_fold(checker, node);
}

static bool is_made_of_literals(const mw_expr *expr)
{
    bool is_operator = expr->kind == MW_EXPR_UNARY || expr->kind == MW_EXPR_BINARY;
    for (size_t i = 0; is_operator && i < expr->child_count; i++)
        if (!is_made_of_literals(expr->children[i]))
            return false;
    return is_operator || expr->kind == MW_EXPR_LITERAL;
}

static mw_expr *compute_as(mw_checker *checker, mw_expr *node, mw_type type)
{
    node->type = type;
    if (type == MW_DOUBLE)
        convert_operands(checker, node, type);
    mw_choose_arithmetic(node);
    return mw_fold(checker, node);
}

static mw_expr *check_arithmetic(mw_checker *checker, mw_expr *node)
{
    bool is_exact = checker->settings->arithmetic == MW_EXACT;
    mw_type type = MW_NULL;
    mw_type_common(node->children[0]->type, node->children[1]->type, &type);
    if (node->op == MW_OP_DIVIDE && !is_exact)
        type = MW_DOUBLE;
    else if (type == MW_INTEGER && node->op != MW_OP_REMAINDER && is_exact)
        type = MW_DECIMAL;
    compute_as(checker, node, mw_computing_type(type, checker->settings));
    /* PowerCenter's literals are doubles, so it does not overflow where integer literals would. */
    bool has_failed = !node->constant && node->children[0]->constant && node->children[1]->constant;
    return has_failed && !is_exact && is_made_of_literals(node) ? compute_as(checker, node, MW_DOUBLE) : node;
}

static bool is_bare(const mw_syntax *syntax, mw_operator op)
{
    return syntax->kind == MW_SYNTAX_BINARY && syntax->token.op == op && !mw_syntax_in_brackets(syntax);
}

static bool is_comparison(const mw_syntax *syntax)
{
    return syntax->kind == MW_SYNTAX_BINARY && mw_operator_compares(syntax->token.op);
}

/* Java's a = 1 || b = 2 parses as (a = 1 || b) = 2. Gives the || that stands between two comparisons, or NULL. */
static const mw_syntax *find_concat_meant_as_or(const mw_syntax *comparison)
{
    for (size_t side = 0; side < 2; side++) {
        const mw_syntax *inner = comparison->children.items[side];
        if (is_comparison(inner) && !mw_syntax_in_brackets(inner) &&
            is_bare(inner->children.items[!side], MW_OP_CONCAT))
            return inner->children.items[!side];
    }
    return NULL;
}

static const char *advice_on_comparing(mw_checker *checker, const mw_expr *a, const mw_expr *b)
{
    mw_arena *scratch = checker->reporter.scratch;
    const mw_expr *string = a->type == MW_STRING ? a : b, *other = string == a ? b : a;
    if (string->type != MW_STRING || other->type == MW_BINARY)
        return "";
    if (mw_type_is_date(other->type))
        return mw_printf(scratch, "; write TO_DATE(%s, 'YYYY-MM-DD'), with the format that it has",
                         quote(checker, string));
    if (other->op == MW_OP_NOT)
        return "; NOT binds tightly, so put the comparison in brackets";
    if (other->kind == MW_EXPR_LITERAL)
        return mw_printf(scratch, "; write '%s', or TO_DECIMAL(%s)", quote(checker, other), quote(checker, string));
    if (string->kind == MW_EXPR_LITERAL)
        return "; a number takes no quotes";
    return mw_printf(scratch, "; write TO_DECIMAL(%s) or TO_CHAR(%s)", quote(checker, string), quote(checker, other));
}

static mw_expr *check_comparison(mw_checker *checker, mw_expr *node)
{
    const mw_expr *a = node->children[0], *b = node->children[1];
    mw_type common;
    if (!mw_type_common(a->type, b->type, &common)) {
        mw_report_fault(&checker->reporter, MISMATCH, node->span, "cannot compare %s, %s, with %s, %s%s",
                        quote(checker, a), mw_family_phrase(a->type), quote(checker, b), mw_family_phrase(b->type),
                        advice_on_comparing(checker, a, b));
        const mw_expr *string = a->type == MW_STRING ? a : b, *other = string == a ? b : a;
        if (string->type == MW_STRING && other->type != MW_BINARY)
            mw_report_remedy(&checker->reporter, mw_type_is_date(other->type) ? "TO_DATE" : "TO_DECIMAL", string->span);
        return NULL;
    }
    node->operands[0] = mw_comparable(checker->arena, checker->settings, a, b->type);
    node->operands[1] = mw_comparable(checker->arena, checker->settings, b, a->type);
    node->type = MW_INTEGER;
    mw_choose_comparison(node);
    return mw_fold(checker, node);
}

/* A dynamic port that belongs to this comparison, not to one inside it, and has no member yet. */
static const mw_symbol *find_unbound_port(const mw_checker *checker, const mw_syntax *syntax)
{
    if (syntax->kind == MW_SYNTAX_ATOM && syntax->token.kind == MW_TOKEN_NAME) {
        const mw_symbol *symbol = mw_find_symbol(checker, syntax->span);
        return symbol && symbol->role == MW_SYMBOL_DYNAMIC && !mw_find_binding(checker, symbol) ? symbol : NULL;
    }
    const mw_symbol *found = NULL;
    for (size_t i = 0; i < syntax->children.count && !found; i++)
        if (!is_comparison(syntax->children.items[i]))
            found = find_unbound_port(checker, syntax->children.items[i]);
    return found;
}

static mw_expr *expand(mw_checker *checker, const mw_syntax *comparison, const mw_symbol *dynamic)
{
    mw_expr *all = mw_new_node(checker, MW_EXPR_BINARY, comparison, MW_MAX(dynamic->member_count, (size_t)1));
    all->op = MW_OP_AND;
    all->run = mw_run_and;
    all->type = MW_INTEGER;
    all->is_expansion = true;
    mw_member_binding binding = {.dynamic = dynamic, .outer = checker->bindings};
    checker->bindings = &binding;
    for (size_t i = 0; all && i < all->child_count; i++) {
        binding.member = dynamic->member_count ? &dynamic->members[i] : NULL;
        const mw_expr *one = mw_check_part(checker, comparison);
        if (one)
            mw_set_child(all, i, one);
        else
            all = NULL;
    }
    checker->bindings = binding.outer;
    return all;
}

/* a = b || c = d is legal when the types allow it, so the advice waits for a fault. */
static mw_expr *check_with_suspect_concat(mw_checker *checker, const mw_syntax *syntax, const mw_syntax *concat)
{
    mw_diags *diags = checker->reporter.diags;
    size_t listed = diags->list.count;
    mw_expr *node = mw_new_node(checker, MW_EXPR_BINARY, syntax, 2);
    node = mw_check_children(checker, node, syntax, 0) ? check_comparison(checker, node) : NULL;
    for (size_t i = listed; i < diags->list.count; i++) {
        mw_diag *diag = diags->list.items[i];
        if (strcmp(diag->code, MISMATCH) != 0)
            continue;
        diag->code = "foreign-syntax";
        diag->message = "|| joins text; write OR between two tests";
        diag->span = concat->token.span;
    }
    return node;
}

mw_expr *mw_check_binary(mw_checker *checker, const mw_syntax *syntax)
{
    const mw_symbol *dynamic =
        checker->scope->has_dynamic_ports && is_comparison(syntax) ? find_unbound_port(checker, syntax) : NULL;
    if (dynamic)
        return expand(checker, syntax, dynamic);
    const mw_syntax *concat = is_comparison(syntax) ? find_concat_meant_as_or(syntax) : NULL;
    if (concat)
        return check_with_suspect_concat(checker, syntax, concat);

    mw_expr *node = mw_new_node(checker, MW_EXPR_BINARY, syntax, syntax->children.count);
    bool is_sound = mw_check_children(checker, node, syntax, 0);
    if (is_comparison(syntax))
        return is_sound ? check_comparison(checker, node) : NULL;
    if (node->op == MW_OP_CONCAT)
        return is_sound ? check_concat(checker, node) : NULL;
    if (!has_numeric_operands(checker, node) || !is_sound)
        return NULL;
    if (node->op != MW_OP_AND && node->op != MW_OP_OR)
        return check_arithmetic(checker, node);
    node->type = MW_INTEGER;
    node->run = node->op == MW_OP_AND ? mw_run_and : mw_run_or;
    return mw_fold(checker, node);
}
