/* The JSON Lines target. Every line has the same shape, so all but its values is spelt once, beforehand. */
#include "engine/io/formats/json_lines/json_lines.h"

#include "engine/base/json.h"
#include "engine/io/records/writer.h"

typedef struct piece {
    mw_str before;
    uint32_t slot;
    mw_field field;
} piece;

typedef struct target {
    mw_record_target base;
    MW_VEC(piece) pieces;
    mw_str tail;
} target;

static void add_value(const piece *from, const mw_value *value, mw_record_speller *spelling)
{
    if (mw_is_null(value)) {
        mw_buf_add_str(&spelling->out, mw_str_of("null"));
    } else if (value->type == MW_STRING) {
        mw_json_quote(&spelling->out, value->text);
    } else if (mw_type_is_numeric(value->type)) {
        mw_field_write(&from->field, value, &spelling->out);
    } else {
        spelling->field.size = 0;
        mw_field_write_joined(&from->field, value, &spelling->field);
        mw_json_quote(&spelling->out, mw_buf_str(&spelling->field));
    }
}

static mw_status spell(const mw_record_target *base, mw_op *op, const mw_row *row, mw_record_speller *spelling)
{
    (void)op;
    const target *t = (const target *)base;
    MW_EACH (each, &t->pieces) {
        mw_buf_add_str(&spelling->out, each->before);
        add_value(each, &row->values[each->slot], spelling);
    }
    mw_buf_add_str(&spelling->out, t->tail);
    return MW_OK;
}

typedef struct shaper {
    mw_builder *builder;
    const mw_ports *ports;
    target *target;
    mw_buf text; /* since the last value */
} shaper;

static mw_str take_text(shaper *s)
{
    size_t size = s->text.size;
    mw_str text = {mw_str_copy(s->builder->arena, mw_buf_str(&s->text)), size};
    s->text.size = 0;
    return text;
}

static void add_place(shaper *s, const mw_json_place *place);

/* Items that no port gives are null. */
static void add_items(shaper *s, const mw_json_place *place)
{
    for (size_t index = 0, left = place->items.count; left; index++) {
        const mw_json_place *found = NULL;
        MW_EACH (item, &place->items)
            found = (*item)->index == index ? *item : found;
        mw_buf_add_byte(&s->text, index ? ',' : '[');
        if (found)
            add_place(s, found);
        else
            mw_buf_add_text(&s->text, "null");
        left -= found != NULL;
    }
    mw_buf_add_byte(&s->text, ']');
}

static void add_place(shaper *s, const mw_json_place *place)
{
    if (place->ports.count + !!place->members.count + !!place->items.count > 1) {
        mw_error_at(s->builder, s->builder->node->element, NULL, "bad-value",
                    "the paths of several ports clash at \"%s\"; give each a place of its own", place->path);
    } else if (place->ports.count) {
        const mw_port *port = s->ports->items[place->ports.items[0]];
        mw_field field = {.datatype = port->datatype, .format = port->format};
        MW_PUSH(s->builder->arena, &s->target->pieces, {take_text(s), port->slot, field});
    } else if (place->items.count) {
        add_items(s, place);
    } else {
        mw_buf_add_byte(&s->text, '{');
        MW_EACH (member, &place->members) {
            if (member != place->members.items)
                mw_buf_add_byte(&s->text, ',');
            mw_json_quote(&s->text, (*member)->key);
            mw_buf_add_byte(&s->text, ':');
            add_place(s, *member);
        }
        mw_buf_add_byte(&s->text, '}');
    }
}

void mw_json_check_target(mw_builder *builder, mw_node *node, mw_endpoint *endpoint)
{
    target *t = MW_NEW(builder->arena, target);
    endpoint->data = t;
    t->base = (mw_record_target){.spell = spell,
                                 .encoding = mw_endpoint_encoding(builder, node, endpoint),
                                 .line_end = mw_endpoint_line_end(node)};
    shaper s = {.builder = builder, .ports = &endpoint->ports, .target = t};
    add_place(&s, mw_json_tree_of(builder, endpoint).root);
    mw_buf_add_str(&s.text, t->base.line_end);
    t->tail = take_text(&s);
    mw_buf_free(&s.text);
}
