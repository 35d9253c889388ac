/* One unknown for each value that is not known, however often it is mentioned. */
#include "engine/analysis/proof/meaning/derivation.h"

#include "engine/value/bytes/codec.h"

const mw_cases *mw_recall_cases(const mw_reader *reader, const char *key)
{
    size_t at;
    return mw_name_index_find(&reader->keys, mw_str_of(key), &at) ? &reader->known.items[at] : NULL;
}

mw_cases mw_remember_cases(mw_reader *reader, const char *key, mw_cases cases)
{
    if (mw_name_index_add(reader->logic->arena, &reader->keys, key, reader->known.count))
        MW_PUSH(reader->logic->arena, &reader->known, cases);
    return cases;
}

typedef struct spelling {
    mw_buf text, packed;
    bool has_open_type;
    bool is_volatile; /* it may give two values on one row */
} spelling;

/* Keys ignore letter case, so constants are spelt in hexadecimal. */
static void spell_value(spelling *key, const mw_value *value)
{
    key->packed.size = 0;
    mw_value_pack(&key->packed, value);
    for (size_t i = 0; i < key->packed.size; i++)
        mw_buf_printf(&key->text, "%02x", (unsigned char)key->packed.data[i]);
}

static void spell(spelling *key, const mw_expr *expr)
{
    if (mw_fixed_value(expr)) {
        mw_buf_add_byte(&key->text, '=');
        spell_value(key, expr->constant);
        return;
    }
    key->has_open_type |= expr->kind == MW_EXPR_UNKNOWN || (expr->parameter && expr->parameter->expression);
    key->is_volatile |= expr->kind == MW_EXPR_LOOKUP || expr->needs_order ||
                        (expr->kind == MW_EXPR_CALL && !(expr->function->flags & MW_FN_PURE));
    bool has_slot = expr->kind == MW_EXPR_PORT || expr->kind == MW_EXPR_AGGREGATE;
    mw_buf_printf(&key->text, "(%d %d %d %u %p %p", expr->kind, expr->op, expr->type, has_slot ? expr->slot : 0,
                  (const void *)expr->function, (const void *)expr->parameter);
    for (size_t i = 0; i < expr->child_count; i++)
        spell(key, expr->children[i]);
    mw_buf_add_byte(&key->text, ')');
}

static const char *finish_key(mw_reader *reader, spelling *key)
{
    reader->logic->budget -= (int64_t)key->text.size;
    mw_buf_free(&key->packed);
    return mw_buf_finish(&key->text, reader->logic->arena);
}

mw_cases mw_read_result(mw_reader *reader, const mw_expr *expr, const mw_derivation *derivation, bool may_be_null)
{
    spelling spelt = {0};
    mw_buf_add_text(&spelt.text, derivation ? "result " : "opaque ");
    spell(&spelt, expr);
    const char *key = finish_key(reader, &spelt);
    const mw_cases *known = spelt.has_open_type || spelt.is_volatile ? NULL : mw_recall_cases(reader, key);
    if (known)
        return *known;
    mw_datatype type = {.type = spelt.has_open_type                       ? MW_INTEGER
                                : mw_may_gain_time(reader->origins, expr) ? MW_DATETIME
                                                                          : expr->type};
    mw_unknown *unknown = mw_unknown_new(reader->logic, type, may_be_null || spelt.has_open_type);
    unknown->derivation = spelt.has_open_type ? NULL : derivation;
    return mw_remember_cases(reader, key,
                             mw_one_case(reader, (mw_case){.unknown = unknown, .has_open_type = spelt.has_open_type}));
}

mw_cases mw_read_opaque(mw_reader *reader, const mw_expr *expr)
{
    return mw_read_result(reader, expr, NULL, true);
}

mw_unknown *mw_read_image(mw_reader *reader, const mw_derivation *derivation, mw_datatype type, bool may_be_null)
{
    const mw_expr *expr = derivation->expr;
    spelling spelt = {0};
    mw_buf_printf(&spelt.text, "image %zu %d %zu %p", derivation->from.unknown->number, derivation->from.as_double,
                  derivation->subject, (const void *)derivation->step);
    if (expr)
        mw_buf_printf(&spelt.text, " %d %d %d %d %p", expr->kind, expr->op, expr->type,
                      expr->operands[derivation->subject]->type, (const void *)expr->function);
    for (size_t i = 0; expr && i < expr->child_count; i++)
        if (i != derivation->subject)
            spell(&spelt, expr->operands[i]);
    const char *key = finish_key(reader, &spelt);
    const mw_cases *known = mw_recall_cases(reader, key);
    if (known)
        return known->items[0].unknown;
    mw_unknown *unknown = mw_unknown_new(reader->logic, type, may_be_null);
    unknown->derivation = derivation;
    mw_remember_cases(reader, key, mw_one_case(reader, (mw_case){.unknown = unknown}));
    return unknown;
}

static mw_unknown *new_order(mw_reader *reader)
{
    return mw_unknown_new(reader->logic, (mw_datatype){.type = MW_INTEGER}, false);
}

mw_unknown *mw_read_order(mw_reader *reader, const mw_case *a, const mw_case *b)
{
    if (a->unknown == b->unknown)
        return new_order(reader);
    spelling spelt = {0};
    mw_buf_printf(&spelt.text, "order %zu %d ", a->unknown->number, a->as_double);
    if (b->unknown)
        mw_buf_printf(&spelt.text, "%zu %d", b->unknown->number, b->as_double);
    else
        spell_value(&spelt, &b->constant);
    const char *key = finish_key(reader, &spelt);
    const mw_cases *known = mw_recall_cases(reader, key);
    if (known)
        return known->items[0].unknown;
    if (b->unknown && !a->has_open_type && !b->has_open_type && a->unknown->type.type && b->unknown->type.type)
        MW_PUSH(reader->logic->arena, &reader->pairs, {*a, *b});
    return mw_remember_cases(reader, key, mw_one_case(reader, (mw_case){.unknown = new_order(reader)}))
        .items[0]
        .unknown;
}
