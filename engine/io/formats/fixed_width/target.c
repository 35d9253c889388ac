/* The fixed-width target: each value is padded to its column. */
#include "engine/io/formats/fixed_width/fixed_width.h"

#include "engine/base/utf8.h"
#include "engine/io/formats/fixed_width/padding.h"
#include "engine/io/records/writer.h"
#include "engine/value/fields/field.h"
#include "engine/value/numbers/real.h"
#include "engine/value/quote.h"

typedef struct column {
    mw_fixed_column fixed;
    mw_field field;
    size_t gap; /* blanks before it */
    bool refuses_breaks, refuses_padding, empty_is_null;
    const mw_port *counter; /* with a slot of its own, under which the run counts what is cut or rounded here */
} column;

typedef struct target {
    mw_record_target base;
    mw_record_layout layout;
    MW_VEC(column) columns;
    size_t tail; /* blanks after the last column */
} target;

void mw_drop_point(mw_buf *number)
{
    size_t sign = number->data[0] == '-', size = sign;
    for (size_t at = sign; at < number->size; at++)
        if (number->data[at] != '.' && (number->data[at] != '0' || size > sign || at + 1 == number->size))
            number->data[size++] = number->data[at];
    number->size = size;
}

static mw_numeral figures_of(const column *to, const mw_value *value)
{
    const mw_datatype *declared = &to->fixed.port->datatype;
    mw_numeral numeral = value->type == MW_DOUBLE ? mw_real_as_decimal(value->real) : mw_numeral_of(value);
    if (declared->has_scale)
        mw_numeral_round(&numeral, declared->scale, MW_HALF_AWAY);
    return numeral;
}

static mw_status spell_without_point(const column *to, mw_op *op, mw_value value, mw_buf *out)
{
    mw_numeral numeral = figures_of(to, &value);
    if (mw_numeral_round(&numeral, to->fixed.implied_decimals, MW_HALF_AWAY)) {
        if (to->counter->datatype.strictness != MW_LENIENT)
            return mw_row_error_with(op->error, &(mw_fault){.code = MW_DOES_NOT_FIT, .property = "scale"},
                                     "%s has more than its %d implied decimals; give the port scale=\"%d\" to round it",
                                     mw_quote_value(&value).text, to->fixed.implied_decimals,
                                     to->fixed.implied_decimals);
        mw_count_loss(op, to->counter, MW_LOSS_ROUNDED);
    }
    char *start = mw_buf_reserve(out, MW_FIXED_TEXT_SIZE);
    out->size += (size_t)(mw_put_fixed(start, &numeral, '.', to->fixed.implied_decimals) - start);
    mw_drop_point(out);
    return MW_OK;
}

/* Whether a reader would take a blank of the string's own for padding. Any other `pad` is the mapping's choice. */
static bool touches_padding(const mw_fixed_column *to, mw_str text)
{
    return text.size && to->pad.data[0] == ' ' && text.data[to->is_right ? 0 : text.size - 1] == ' ';
}

static mw_status fit_string(const column *to, mw_op *op, mw_str *text, size_t *length)
{
    if (MW_UNLIKELY(touches_padding(&to->fixed, *text))) {
        if (to->refuses_padding && (*length <= to->fixed.place.width || !to->counter->datatype.cuts))
            return mw_row_error_with(
                op->error, &(mw_fault){.code = MW_UNWRITABLE, .property = "trailing-blanks", .suggestions = {"strip"}},
                "%s %s with a blank, which a reader would drop; trim it, or set "
                "trailing-blanks=\"strip\"",
                mw_quote(*text).text, to->fixed.is_right ? "starts" : "ends");
        *text = mw_without_padding(&to->fixed, *text);
        *length = mw_utf8_length(*text);
    }
    if (MW_LIKELY(*length <= to->fixed.place.width))
        return MW_OK;
    if (!to->counter->datatype.cuts)
        return mw_row_error_with(op->error, &(mw_fault){.code = MW_DOES_NOT_FIT, .property = "width"},
                                 "%s has %zu characters, but its column has a width of %zu; widen it, or set "
                                 "too-long=\"cut\"",
                                 mw_quote(*text).text, *length, to->fixed.place.width);
    *text = mw_utf8_prefix(*text, *length = to->fixed.place.width);
    mw_count_loss(op, to->counter, MW_LOSS_CUT);
    return MW_OK;
}

static mw_status add_value(const column *to, mw_op *op, const mw_value *value, mw_record_speller *spelling)
{
    size_t width = to->fixed.place.width;
    spelling->field.size = 0;
    if (to->fixed.implied_decimals)
        MW_TRY(spell_without_point(to, op, *value, &spelling->field));
    else if (!to->fixed.is_string)
        mw_field_write(&to->field, value, &spelling->field);
    mw_str text = to->fixed.is_string ? value->text : mw_buf_str(&spelling->field);
    size_t length = to->fixed.is_number ? text.size : mw_utf8_length(text);
    if (to->fixed.is_string)
        MW_TRY(fit_string(to, op, &text, &length));
    else if (MW_UNLIKELY(length > width))
        return mw_row_error_with(op->error, &(mw_fault){.code = MW_DOES_NOT_FIT, .property = "width"},
                                 "%.*s needs %zu characters, but its column has a width of %zu", MW_STR_ARG(text),
                                 length, width);
    if (to->refuses_breaks && text.size && (memchr(text.data, '\n', text.size) || memchr(text.data, '\r', text.size)))
        return mw_row_error_with(
            op->error, &(mw_fault){.code = MW_UNWRITABLE, .property = "line-breaks", .suggestions = {"keep"}},
            "the value holds a line break, which a fixed-width file cannot; line-breaks=\"keep\" would write it");
    mw_add_padded(&spelling->out, &to->fixed, text, length);
    return MW_OK;
}

static bool is_written_empty(const column *to, mw_str text)
{
    bool is_stripped = !to->refuses_padding && touches_padding(&to->fixed, text);
    return !(is_stripped ? mw_without_padding(&to->fixed, text) : text).size;
}

static mw_status add_column(const target *t, const column *to, mw_op *op, const mw_value *value,
                            mw_record_speller *spelling)
{
    const mw_record_layout *layout = &t->layout;
    mw_buf *out = &spelling->out;
    size_t start = out->size;
    bool is_empty = value->type == MW_STRING && is_written_empty(to, value->text);
    if (mw_is_null(value) || (is_empty && to->empty_is_null)) {
        mw_add_null_field(out, layout, to->fixed.place.width);
        return MW_OK;
    }
    if (is_empty && !layout->null_character.size)
        return mw_row_error_with(op->error, &(mw_fault){.code = MW_UNWRITABLE, .property = "null-character"},
                                 "an empty string would be read back as NULL; set null-character, or "
                                 "empty-strings=\"null\"");
    MW_TRY(add_value(to, op, value, spelling));
    mw_str field = {out->data + start, out->size - start};
    if (mw_spells_null(layout->null_leads ? mw_utf8_prefix(field, 1) : field, layout->null_character,
                       layout->null_repeats, ' '))
        return mw_row_error_with(op->error, &(mw_fault){.code = MW_UNWRITABLE, .property = "null-character"},
                                 "%s would be read back as NULL; set another null-character",
                                 mw_quote_value(value).text);
    return MW_OK;
}

static mw_status spell(const mw_record_target *base, mw_op *op, const mw_row *row, mw_record_speller *spelling)
{
    const target *t = (const target *)base;
    mw_buf *out = &spelling->out;
    size_t start = out->size;
    MW_EACH (to, &t->columns) {
        if (to->gap)
            mw_buf_repeat(out, ' ', to->gap);
        if (add_column(t, to, op, &row->values[to->fixed.port->slot], spelling) != MW_OK) {
            mw_blame_port(op, to->fixed.port);
            return MW_ROW_ERROR;
        }
    }
    mw_str record = {out->data + start, out->size - start};
    if (!base->header.size && mw_utf8_skip_mark(record).size < record.size)
        return mw_row_error(op->error,
                            "the record starts with a byte-order mark, which a reader would drop from a file's first");
    mw_buf_repeat(out, ' ', t->tail);
    mw_buf_add_str(out, base->line_end);
    return MW_OK;
}

mw_value mw_fixed_as_written(mw_arena *arena, const mw_endpoint *endpoint, size_t index, mw_value value)
{
    (void)arena;
    const column *to = &((const target *)endpoint->data)->columns.items[index];
    if (to->fixed.implied_decimals) {
        mw_numeral numeral = figures_of(to, &value);
        bool rounded;
        mw_numeral_to_decimal(&numeral, to->fixed.implied_decimals, MW_HALF_AWAY, &value, &rounded);
    }
    if (value.type != MW_STRING)
        return value;
    if (touches_padding(&to->fixed, value.text))
        value.text = mw_without_padding(&to->fixed, value.text);
    value.text = mw_utf8_prefix(value.text, to->fixed.place.width);
    return to->empty_is_null && !value.text.size ? mw_null() : value;
}

static mw_str spell_header(mw_builder *builder, const target *t)
{
    mw_buf out = {0};
    const char *mark = mw_get_choice(builder->node->element, "header-style") ? "#" : "";
    MW_EACH (to, &t->columns) {
        const mw_port *port = to->fixed.port;
        const char *heading = mw_printf(builder->arena, "%s%s", mark, port->column ? port->column : port->name);
        mw_str shown = mw_utf8_prefix(mw_str_of(heading), to->fixed.place.width);
        mw_buf_repeat(&out, ' ', to->gap);
        for (size_t i = 0; i < shown.size; i++)
            mw_buf_add(&out, strchr("\r\n", shown.data[i]) ? " " : shown.data + i, 1);
        mw_buf_repeat(&out, ' ', to->fixed.place.width - mw_utf8_length(shown));
        mark = "";
    }
    mw_buf_repeat(&out, ' ', t->tail);
    mw_buf_add_str(&out, t->base.line_end);
    size_t size = out.size;
    return (mw_str){mw_buf_finish(&out, builder->arena), size};
}

static column make_column(mw_builder *builder, const mw_fixed_column *fixed, const mw_field *field, size_t *end)
{
    const mw_port *port = fixed->port;
    column made = {.fixed = *fixed, .field = *field};
    const mw_element *node = builder->node->element;
    made.refuses_breaks = fixed->is_string && !mw_get_choice(node, "line-breaks");
    made.refuses_padding = !mw_get_choice(node, "trailing-blanks");
    made.empty_is_null = mw_get_choice(node, "empty-strings");
    if (fixed->place.offset < *end)
        mw_error_at(builder, port->element, "offset", "bad-value",
                    "offset %zu is before %zu, where the port above ends; a target's columns follow each other",
                    fixed->place.offset, *end);
    else
        made.gap = fixed->place.offset - *end;
    *end = fixed->place.offset + fixed->place.width;
    if (fixed->is_string || fixed->implied_decimals) {
        mw_datatype fitted = {.type = MW_DECIMAL, .has_scale = true, .scale = (uint8_t)fixed->implied_decimals};
        if (fixed->is_string)
            fitted = (mw_datatype){.type = MW_STRING, .precision = (uint32_t)fixed->place.width};
        mw_get_leniency(mw_own_element(builder->node, port) ?: node, &fitted);
        made.counter = mw_new_port(builder, port->name, fitted, port->element);
        mw_watch_losses(builder, made.counter);
    }
    return made;
}

void mw_fixed_check_target(mw_builder *builder, mw_node *node, mw_endpoint *endpoint)
{
    size_t errors = builder->diags->errors, end = 0;
    target *t = MW_NEW(builder->arena, target);
    endpoint->data = t;
    t->layout = mw_record_layout_of(builder, MW_BY_LINES);
    t->base = (mw_record_target){.spell = spell, .encoding = mw_endpoint_encoding(builder, node, endpoint)};
    if (t->layout.framing == MW_BY_LINES)
        t->base.line_end = mw_endpoint_line_end(node);
    const mw_field *fields = mw_endpoint_fields(builder, node, endpoint);
    const mw_fixed_column *columns = mw_fixed_columns(builder, endpoint, fields, &t->layout);
    for (size_t i = 0; i < endpoint->ports.count; i++)
        MW_PUSH(builder->arena, &t->columns, make_column(builder, &columns[i], &fields[i], &end));
    if (builder->diags->errors > errors)
        return;
    t->tail = t->layout.length - end + t->layout.padding;
    if (mw_get_bool(node->element, "header"))
        t->base.header = spell_header(builder, t);
}
