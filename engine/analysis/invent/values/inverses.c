/* Finds the inverse of a function or an operator, and guesses generally where that has nothing to offer. */
#include "engine/analysis/invent/values/inverse_conversions.h"
#include "engine/analysis/invent/values/text_edits.h"

static const char *name_of(const mw_expr *expr)
{
    static const char *const signs[] = {
        [MW_OP_CONCAT] = "CONCAT", [MW_OP_ADD] = "+",         [MW_OP_SUBTRACT] = "-", [MW_OP_MULTIPLY] = "*",
        [MW_OP_DIVIDE] = "/",      [MW_OP_REMAINDER] = "MOD", [MW_OP_NOT] = NULL};
    return expr->kind == MW_EXPR_CALL      ? expr->function->name
           : expr->kind == MW_EXPR_CONVERT ? "convert"
                                           : signs[expr->op];
}

static const mw_inverse *inverse_of(const mw_expr *expr)
{
    static const mw_inverse none = {0};
    /* ROUND and TRUNC are in two families. */
    bool gives_date = mw_type_is_date(expr->type);
    const mw_inverse *const families[] = {gives_date ? mw_date_inverses : mw_number_inverses,
                                          mw_text_inverses,
                                          mw_conversion_inverses,
                                          mw_choice_inverses,
                                          mw_search_inverses,
                                          mw_date_inverses,
                                          mw_pattern_inverses,
                                          mw_code_inverses};
    const char *name = name_of(expr);
    for (size_t i = 0; name && i < MW_COUNT(families); i++)
        for (const mw_inverse *row = families[i]; row->name; row++)
            if (row->name[0] == name[0] && strcmp(row->name, name) == 0)
                return row;
    return &none;
}

static mw_guesser guesser_for(const mw_inversion *inversion, mw_guesses *guesses)
{
    return (mw_guesser){.arena = inversion->arena,
                        .settings = inversion->settings,
                        .expr = inversion->expr,
                        .operands = inversion->operands,
                        .count = inversion->expr->child_count,
                        .index = inversion->index,
                        .type = inversion->expr->operands[inversion->index]->type,
                        .present = inversion->operands[inversion->index],
                        .guesses = guesses,
                        .first = guesses->count};
}

static mw_value limited(mw_value value)
{
    return value.type == MW_STRING ? mw_string(mw_text_limited(value.text)) : value;
}

static void guess_generally(const mw_guesser *guesser)
{
    mw_offer(guesser, guesser->wanted);
    for (size_t i = 0; i < guesser->count; i++)
        if (i != guesser->index)
            mw_offer(guesser, guesser->operands[i]);
    mw_value present = mw_operand_or_ordinary(guesser, guesser->index);
    if (mw_is_null(&guesser->present))
        mw_offer(guesser, present);
    mw_offer_neighbours(guesser, present);
}

static bool is_same_family(mw_type a, mw_type b)
{
    mw_type common;
    return a != MW_NULL && (mw_type_common(a, b, &common) || (mw_type_has_bytes(a) && mw_type_has_bytes(b)));
}

void mw_guess_operand(const mw_inversion *inversion, mw_guesses *guesses)
{
    mw_guesser guesser = guesser_for(inversion, guesses);
    guesser.wanted = limited(inversion->wanted);
    const mw_inverse *inverse = inverse_of(inversion->expr);
    if (mw_is_null(&guesser.wanted)) {
        mw_offer_null(&guesser);
        if (inverse->give_null)
            inverse->give_null(&guesser);
        return;
    }
    if (inverse->guess && guesser.type != MW_NULL && is_same_family(inversion->expr->type, guesser.wanted.type))
        inverse->guess(&guesser);
    if (guesses->count == guesser.first)
        guess_generally(&guesser);
}

void mw_guess_unconverted(mw_arena *arena, const mw_settings *settings, mw_type from, const mw_value *wanted,
                          mw_guesses *guesses)
{
    const mw_value unknown = mw_null();
    mw_guesser guesser = {.arena = arena,
                          .settings = settings,
                          .operands = &unknown,
                          .count = 1,
                          .type = from,
                          .wanted = limited(*wanted),
                          .guesses = guesses,
                          .first = guesses->count};
    if (mw_is_null(wanted))
        mw_offer_null(&guesser);
    else
        mw_undo_conversion(&guesser);
}

void mw_guess_accepted_operand(const mw_inversion *inversion, mw_guesses *guesses)
{
    mw_guesser guesser = guesser_for(inversion, guesses);
    const mw_inverse *inverse = inverse_of(inversion->expr);
    if (inverse->accept)
        inverse->accept(&guesser);
}
