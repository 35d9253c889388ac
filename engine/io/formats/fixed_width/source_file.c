/* Makes a file for a fixed-width source to read. */
#include "engine/base/utf8.h"
#include "engine/io/formats/fixed_width/padding.h"
#include "engine/io/records/record_file.h"
#include "engine/value/numbers/real.h"

static const mw_fixed_source *fixed_source_of(const mw_node *node)
{
    return mw_endpoint_of(node)->data;
}

static mw_str spell_without_point(mw_arena *arena, const mw_value *value, int decimals)
{
    mw_numeral numeral = value->type == MW_DOUBLE ? mw_real_as_decimal(value->real) : mw_numeral_of(value);
    mw_numeral_round(&numeral, decimals, MW_HALF_AWAY);
    mw_buf text = {.data = mw_alloc(arena, MW_FIXED_TEXT_SIZE)};
    text.size = (size_t)(mw_put_fixed(text.data, &numeral, '.', decimals) - text.data);
    mw_drop_point(&text);
    return mw_buf_str(&text);
}

/* For a narrow column: with no thousands, and no time of day unless a format asks for it. */
static mw_str spell_briefly(mw_arena *arena, mw_field field, mw_value value)
{
    field.thousands = '\0';
    if (value.type == MW_DATETIME)
        value.type = field.datatype.type = MW_DATE;
    return mw_spell_field(arena, &field, &value);
}

static mw_str spell_value(mw_arena *arena, const mw_fixed_source *source, size_t index, const mw_value *value)
{
    const mw_fixed_column *column = &source->columns[index];
    if (column->is_string)
        return mw_utf8_prefix(mw_spell_field(arena, &source->base.fields[index], value), column->place.width);
    if (column->implied_decimals && column->is_number)
        return spell_without_point(arena, value, column->implied_decimals);
    mw_str text = mw_spell_field(arena, &source->base.fields[index], value);
    return text.size <= column->place.width ? text : spell_briefly(arena, source->base.fields[index], *value);
}

/* All that stands in the column. */
static bool spell_field(mw_arena *arena, const mw_fixed_source *source, size_t index, const mw_value *value,
                        mw_str *field)
{
    const mw_fixed_column *column = &source->columns[index];
    mw_str text = mw_is_null(value) ? mw_str_of("") : spell_value(arena, source, index, value);
    size_t length = mw_utf8_length(text);
    if (!column->place.width || length > column->place.width || mw_str_holds(text, "\n") || mw_str_holds(text, "\r") ||
        mw_str_holds(text, MW_BYTE_ORDER_MARK) || !mw_text_file_holds(source->base.encoding, text))
        return false;
    mw_buf out = {0};
    if (mw_is_null(value) && (source->layout.null_character.size || !column->is_string))
        mw_add_null_field(&out, &source->layout, column->place.width);
    else
        mw_add_padded(&out, column, text, length);
    field->size = out.size;
    field->data = mw_buf_finish(&out, arena);
    return true;
}

static bool value_as_read(mw_arena *arena, const mw_node *node, size_t column, mw_value *value)
{
    const mw_fixed_source *source = fixed_source_of(node);
    mw_str field, text;
    return spell_field(arena, source, column, value, &field) &&
           mw_fixed_read_column(arena, source, column, field, &text) &&
           mw_read_field_back(arena, node, &source->base.fields[column], text, value);
}

static mw_status lay_record(mw_arena *arena, const mw_node *node, const mw_value *row, const size_t *order,
                            mw_str *record, mw_error *error)
{
    const mw_fixed_source *source = fixed_source_of(node);
    size_t length = source->layout.length;
    int32_t *characters = mw_alloc(arena, length * sizeof *characters);
    for (size_t at = 0; at < length; at++)
        characters[at] = ' ';
    for (const size_t *index = order; index != order + source->base.ports->count; index++) {
        mw_str field;
        if (!spell_field(arena, source, *index, &row[*index], &field))
            return mw_fail_to_hold(node, *index, &row[*index], error);
        for (size_t at = source->columns[*index].place.offset; field.size && at < length; at++)
            characters[at] = mw_utf8_take(&field);
    }
    mw_buf out = {0};
    for (size_t at = 0; at < length; at++)
        mw_utf8_add(&out, characters[at]);
    record->size = out.size;
    record->data = mw_buf_finish(&out, arena);
    return MW_OK;
}

static bool row_as_read(mw_arena *arena, const mw_node *node, const mw_value *first, size_t changed, mw_value *row)
{
    (void)first;
    const mw_fixed_source *source = fixed_source_of(node);
    for (size_t i = 1; i < source->base.ports->count; i++)
        if (source->columns[i].place.offset < source->columns[i - 1].place.offset + source->columns[i - 1].place.width)
            return mw_overlapping_row_as_read(arena, node, lay_record, changed, row);
    return true;
}

static void end_record(const mw_record_layout *layout, mw_buf *file)
{
    if (layout->framing == MW_BY_LINES)
        mw_buf_add_byte(file, '\n');
    else
        mw_buf_repeat(file, ' ', layout->padding);
}

static mw_status spell(mw_arena *scratch, mw_source_rows *rows, mw_buf *file, mw_error *error)
{
    const mw_fixed_source *source = fixed_source_of(rows->source);
    const mw_record_layout *layout = &source->layout;
    MW_TRY(mw_check_skipped_size(source->base.skip, layout->length + layout->padding, error));
    for (uint64_t line = 0; line < source->base.skip; line++) {
        mw_buf_repeat(file, '-', layout->length);
        end_record(layout, file);
    }
    MW_EACH (row, rows) {
        mw_arena_mark mark = mw_arena_here(scratch);
        mw_str record;
        MW_TRY(mw_closest_record(scratch, rows->source, lay_record, *row, &record, error));
        mw_buf_add_str(file, record);
        end_record(layout, file);
        mw_arena_rewind(scratch, mark);
    }
    return mw_encode_file(source->base.encoding, file, error);
}

const mw_source_file_type mw_fixed_source_file = {
    .value_as_read = value_as_read, .row_as_read = row_as_read, .spell = spell};
