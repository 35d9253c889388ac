/* Compiling: the entry point, the walk over the syntax, and constant folding. */
#include "engine/expr/checker.h"

#include "engine/base/utf8.h"

/* The designer compiles on each key, so folding gives up on results that are large or that fail. */
enum { MAX_FOLDED_SIZE = 1 << 16, MAX_FOLDED_TOTAL = 1 << 24, MAX_WASTED_FOLDS = 4 };
/* An expression parameter is copied at each use, so its text counts towards the limit on parts. */
enum { BYTES_A_PART = 16 };

mw_expr *mw_new_node(mw_checker *checker, mw_expr_kind kind, const mw_syntax *syntax, size_t child_count)
{
    mw_expr *node = MW_NEW(checker->arena, mw_expr);
    *node = (mw_expr){.kind = kind,
                      .run = mw_run_null,
                      .op = syntax->token.op,
                      .child_count = child_count,
                      .text = checker->reporter.text,
                      .span = syntax->span,
                      .height = 1,
                      .in_brackets = mw_syntax_in_brackets(syntax)};
    node->children = MW_NEW_ARRAY(checker->arena, const mw_expr *, child_count);
    node->operands = MW_NEW_ARRAY(checker->arena, const mw_expr *, child_count);
    checker->node_count++;
    return node;
}

void mw_set_child(mw_expr *parent, size_t index, const mw_expr *child)
{
    parent->children[index] = parent->operands[index] = child;
    parent->height = MW_MAX(parent->height, child->height + 1);
    parent->varies_by_run |= child->varies_by_run;
    parent->needs_order |= child->needs_order;
    parent->calls_lookup |= child->calls_lookup;
}

bool mw_check_children(mw_checker *checker, mw_expr *node, const mw_syntax *syntax, size_t first)
{
    bool is_sound = checker->is_whole;
    for (size_t i = 0; i < node->child_count; i++) {
        const mw_expr *child = mw_check_part(checker, syntax->children.items[first + i]);
        if (child)
            mw_set_child(node, i, child);
        else
            is_sound = false;
    }
    return is_sound;
}

mw_expr *mw_fold(mw_checker *checker, mw_expr *node)
{
    for (size_t i = 0; i < node->child_count; i++)
        if (!node->operands[i]->constant)
            return node;
    bool may_be_costly = node->kind == MW_EXPR_CALL || node->op == MW_OP_CONCAT;
    if (may_be_costly && (checker->wasted_folds >= MAX_WASTED_FOLDS || checker->folded_size > MAX_FOLDED_TOTAL))
        return node;
    mw_arena *scratch = checker->reporter.scratch;
    mw_arena_mark mark = mw_arena_here(scratch);
    mw_eval eval = {.slots = &mw_null_value, .scratch = scratch, .settings = checker->settings};
    mw_value value;
    if (mw_expr_eval(node, &eval, &value) == MW_OK &&
        !(mw_type_has_bytes(value.type) && value.text.size > MAX_FOLDED_SIZE)) {
        mw_value *kept = MW_NEW(checker->arena, mw_value);
        *kept = mw_value_copy(checker->arena, &value);
        node->constant = kept;
        checker->folded_size += mw_type_has_bytes(value.type) ? value.text.size : 0;
    } else {
        checker->wasted_folds += may_be_costly;
    }
    mw_eval_free(&eval);
    mw_arena_rewind(scratch, mark);
    return node;
}

mw_expr *mw_check_refused(mw_checker *checker, const mw_syntax *syntax)
{
    checker->open_faults++;
    MW_EACH (child, &syntax->children)
        if ((*child)->kind != MW_SYNTAX_STAR)
            mw_check_part(checker, *child);
    checker->open_faults--;
    return NULL;
}

mw_expr *mw_check_part(mw_checker *checker, const mw_syntax *syntax)
{
    if (checker->node_count > MW_EXPR_MAX_NODES)
        return NULL;
    switch (syntax->kind) {
    case MW_SYNTAX_ATOM:
        return mw_check_atom(checker, syntax);
    case MW_SYNTAX_UNARY:
        return mw_check_unary(checker, syntax);
    case MW_SYNTAX_BINARY:
        return mw_check_binary(checker, syntax);
    case MW_SYNTAX_CALL:
        return mw_check_call(checker, syntax);
    case MW_SYNTAX_STAR:
        mw_report_fault(&checker->reporter, "syntax", syntax->span, "only COUNT takes a *");
        return NULL;
    case MW_SYNTAX_BROKEN:
        break;
    }
    return mw_check_refused(checker, syntax);
}

mw_expr *mw_check_text(mw_checker *checker)
{
    mw_reporter *reporter = &checker->reporter;
    mw_str text = {reporter->text, strnlen(reporter->text, MW_EXPR_MAX_SIZE + 1)};
    if (text.size > MW_EXPR_MAX_SIZE) {
        mw_report_fault(reporter, "limit", (mw_span){0, 0}, "the expression is longer than the limit of %d bytes",
                        MW_EXPR_MAX_SIZE);
        return NULL;
    }
    uint32_t valid = (uint32_t)mw_utf8_valid_size(text);
    if (valid < text.size) {
        mw_report_fault(reporter, "syntax", (mw_span){valid, valid + 1}, "the byte 0x%02x is not UTF-8",
                        (unsigned char)text.data[valid]);
        return NULL;
    }
    reporter->text = mw_str_copy(checker->arena, text);
    checker->node_count += text.size / BYTES_A_PART;
    size_t faults = reporter->faults;
    const mw_syntax *syntax = mw_parse(reporter, &checker->is_whole);
    mw_expr *root = syntax ? mw_check_part(checker, syntax) : NULL;
    return reporter->faults == faults ? root : NULL;
}

const mw_expr *mw_expr_compile(mw_arena *arena, const char *text, const mw_scope *scope, mw_place place,
                               mw_diags *diags)
{
    mw_arena scratch = {0};
    mw_checker checker = {.reporter = {.diags = diags, .place = place, .text = text, .scratch = &scratch},
                          .arena = arena,
                          .scope = scope,
                          .settings = &scope->environment->settings};
    size_t aggregates_before = scope->aggregates ? scope->aggregates->calls.count : 0;

    const mw_expr *root = mw_check_text(&checker);
    if (checker.node_count > MW_EXPR_MAX_NODES || (root && root->height > MW_EXPR_MAX_HEIGHT)) {
        mw_report_fault(&checker.reporter, "limit", (mw_span){0, 0},
                        "written out, the expression is past the limit of %d parts, or of %d inside one another",
                        MW_EXPR_MAX_NODES, MW_EXPR_MAX_HEIGHT);
        root = NULL;
    }
    if (!root && scope->aggregates)
        scope->aggregates->calls.count = aggregates_before;
    mw_arena_free(&scratch);
    return root;
}

bool mw_expr_is_blank(const char *text)
{
    mw_lexer lexer = {.text = mw_str_of(text)};
    mw_token_kind kind;
    do
        kind = mw_lexer_next(&lexer).kind;
    while (kind == MW_TOKEN_COMMENT);
    return kind == MW_TOKEN_END;
}
