/* The unknowns behind an expression's operands: ports, and parts that are not understood. */
#include "engine/analysis/proof/meaning.h"

#include "engine/value/bytes/codec.h"

static void note_ports(mw_slot_origin *origins, const mw_ports *ports)
{
    MW_EACH (port, ports)
        if (!origins[(*port)->slot].port)
            origins[(*port)->slot].port = *port;
}

const mw_slot_origin *mw_slot_origins(mw_arena *arena, const mw_plan *plan)
{
    mw_slot_origin *origins = MW_NEW_ARRAY(arena, mw_slot_origin, plan->slot_count);
    MW_EACH (node, &plan->nodes) {
        MW_EACH (input, &(*node)->inputs)
            note_ports(origins, &(*input)->ports);
        note_ports(origins, &(*node)->own_ports);
        MW_EACH (output, &(*node)->outputs)
            note_ports(origins, &(*output)->ports);
    }
    MW_EACH (stream, &plan->streams)
        MW_EACH (step, &(*stream)->steps) {
            if (step->run)
                continue;
            origins[step->slot].step = step;
            origins[step->slot].stream = *stream;
            origins[step->slot].spans_rows |= step->keeps || step->recalls;
        }
    return origins;
}

static const mw_cases *recall(const mw_reader *reader, const char *key)
{
    size_t at;
    return mw_name_index_find(&reader->keys, mw_str_of(key), &at) ? &reader->known.items[at] : NULL;
}

static mw_cases remember(mw_reader *reader, const char *key, mw_cases cases)
{
    if (mw_name_index_add(reader->logic->arena, &reader->keys, key, reader->known.count))
        MW_PUSH(reader->logic->arena, &reader->known, cases);
    return cases;
}

typedef struct slot_search {
    const mw_slot_origin *origins;
    bool spans_rows;
} slot_search;

static void note_spanning(void *context, uint32_t slot)
{
    slot_search *search = context;
    search->spans_rows |= search->origins[slot].spans_rows;
}

static bool may_define(const mw_reader *reader, const mw_step *step)
{
    slot_search search = {reader->origins, reader->origins[step->slot].spans_rows};
    if (!step->expr || step->if_error || step->if_null)
        return false;
    mw_expr_each_slot(step->expr, note_spanning, &search);
    return !search.spans_rows;
}

/* False when the port would hold something other than a constant or another port's value. */
static bool store_case(mw_reader *reader, const mw_step *step, mw_case *stored)
{
    if (stored->unknown)
        return stored->unknown->port && !step->convert_to;
    mw_loss loss;
    mw_error error;
    return !step->convert_to || mw_convert(&stored->constant, &step->convert_to->datatype, reader->settings,
                                           reader->logic->arena, &loss, &error) == MW_OK;
}

/* A port such as a flag, which only chooses among constants and ports, is read as its expression. */
static bool read_definition(mw_reader *reader, const mw_step *step, mw_cases *cases)
{
    size_t compared = reader->compared.count;
    mw_cases given = mw_read_cases(reader, step->expr, false);
    reader->compared.count = compared;
    MW_EACH (each, &given) {
        mw_case stored = *each;
        if (!store_case(reader, step, &stored))
            return false;
        MW_PUSH(reader->logic->arena, cases, stored);
    }
    MW_PUSH(reader->logic->arena, &reader->definitions, step);
    return true;
}

static mw_datatype datatype_of(const mw_reader *reader, const mw_expr *port)
{
    const mw_port *declared = reader->origins[port->slot].port;
    bool is_unbounded = mw_type_is_numeric(port->type) && reader->settings->arithmetic == MW_FLOATING;
    if (!declared || declared->datatype.type != port->type || is_unbounded)
        return (mw_datatype){.type = port->type};
    mw_datatype type = declared->datatype;
    type.has_scale &= type.type == MW_DECIMAL;
    return type;
}

mw_cases mw_read_port(mw_reader *reader, const mw_expr *port)
{
    const char *key = mw_printf(reader->logic->arena, "port %u", port->slot);
    const mw_cases *known = recall(reader, key);
    if (known)
        return *known;
    const mw_slot_origin *origin = &reader->origins[port->slot];
    const mw_step *step = origin->step && reader->is_on_the_way[origin->stream->id] ? origin->step : NULL;
    mw_cases cases = {0};
    if (step && may_define(reader, step) && read_definition(reader, step, &cases))
        return remember(reader, key, cases);
    const mw_value *fallback = step && step->if_null ? mw_fixed_value(step->if_null) : NULL;
    mw_unknown *unknown = mw_unknown_new(reader->logic, datatype_of(reader, port), !fallback || mw_is_null(fallback));
    unknown->port = port->name;
    unknown->slot = port->slot;
    return remember(reader, key, mw_one_case(reader, (mw_case){.unknown = unknown}));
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

mw_cases mw_read_opaque(mw_reader *reader, const mw_expr *expr)
{
    spelling spelt = {0};
    spell(&spelt, expr);
    const char *key = finish_key(reader, &spelt);
    const mw_cases *known = spelt.has_open_type || spelt.is_volatile ? NULL : recall(reader, key);
    if (known)
        return *known;
    mw_datatype type = {.type = spelt.has_open_type ? MW_INTEGER : expr->type};
    mw_case only = {.unknown = mw_unknown_new(reader->logic, type, true), .has_open_type = spelt.has_open_type};
    return remember(reader, key, mw_one_case(reader, only));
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
    const mw_cases *known = recall(reader, key);
    if (known)
        return known->items[0].unknown;
    return remember(reader, key, mw_one_case(reader, (mw_case){.unknown = new_order(reader)})).items[0].unknown;
}
