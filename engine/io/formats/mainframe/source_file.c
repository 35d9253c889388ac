/* Makes a file for a mainframe source to read. */
#include "engine/base/utf8.h"
#include "engine/io/formats/mainframe/mainframe.h"
#include "engine/io/records/record_file.h"

enum { BYTE = 8, LONGEST_SHORT_BLOCK = 0x7FFF };

static const mw_mainframe_source *mainframe_source_of(const mw_node *node)
{
    return mw_endpoint_of(node)->data;
}

static bool is_byte_of(const mw_code_page *page, unsigned byte, mw_str character)
{
    return mw_str_equal(character, (mw_str){page->bytes[byte].text, page->bytes[byte].size});
}

/* Takes what fits off the text. False for a character that the page lacks. */
static bool encode_text(const mw_code_page *page, mw_str *text, char *bytes, size_t width)
{
    for (size_t at = 0; at < width && text->size; at++) {
        mw_str character = mw_utf8_prefix(*text, 1);
        unsigned byte = character.size == 1 ? page->of_ascii[(unsigned char)character.data[0]] : 0;
        while (byte <= UCHAR_MAX && !is_byte_of(page, byte, character))
            byte++;
        if (byte > UCHAR_MAX)
            return false;
        bytes[at] = (char)byte;
        *text = (mw_str){text->data + character.size, text->size - character.size};
    }
    return true;
}

static bool encode_value(mw_arena *arena, const mw_mainframe_source *source, size_t index, const mw_value *value,
                         char *bytes)
{
    const mw_picture *picture = &source->fields[index].picture;
    const mw_record_layout *layout = &source->layout;
    memset(bytes, value->type == MW_BINARY ? 0 : source->page.blank, picture->width);
    if (mw_is_null(value)) {
        if (layout->null_character.size)
            memset(bytes, layout->null_character.data[0], layout->null_repeats ? picture->width : 1);
        return true;
    }
    if (value->type == MW_BINARY) {
        if (value->text.size)
            memcpy(bytes, value->text.data, MW_MIN(value->text.size, picture->width));
        return true;
    }
    mw_str text = mw_spell_field(arena, &source->base.fields[index], value);
    if (!picture->is_number)
        return encode_text(&source->page, &text, bytes, picture->width) && (!text.size || value->type == MW_STRING);
    mw_numeral number;
    return mw_numeral_read(text, (mw_number_syntax){.exponent = true}, &number) &&
           mw_picture_encode(picture, number, source->page.of_ascii, (unsigned char *)bytes);
}

static bool breaks_record(const mw_mainframe_source *source, mw_str bytes)
{
    bool has_lines = source->layout.framing == MW_BY_LINES;
    if (!has_lines && !(source->layout.framing == MW_BY_LENGTH && source->is_all_text && !source->page.is_ebcdic))
        return false;
    for (size_t at = 0; at < bytes.size; at++)
        if (mw_is_line_feed(&source->page, bytes.data[at]) || (has_lines && bytes.data[at] == '\r'))
            return true;
    return false;
}

/* The field's bytes, and the text that the source finds in them. */
static bool spell_field(mw_arena *arena, const mw_mainframe_source *source, size_t index, const mw_value *value,
                        mw_str *bytes, mw_str *text)
{
    const mw_mainframe_field *field = &source->fields[index];
    if (!field->has_picture)
        return false;
    char *room = mw_alloc(arena, field->picture.width);
    *bytes = (mw_str){room, field->picture.width};
    *text = (mw_str){0};
    return encode_value(arena, source, index, value, room) && !breaks_record(source, *bytes) &&
           mw_mainframe_decode(source, field, *bytes, arena, text);
}

/* False unless the text of the table's counter says how many occurrences it has. */
static bool read_count(const mw_mainframe_table *table, mw_str text, size_t *count)
{
    mw_numeral number;
    int64_t whole;
    bool rounded;
    if (!text.data || !mw_numeral_read(text, (mw_number_syntax){0}, &number) ||
        !mw_numeral_to_integer(&number, MW_TOWARDS_ZERO, &whole, &rounded))
        return false;
    *count = (size_t)whole;
    return *count <= table->most;
}

static bool value_as_read(mw_arena *arena, const mw_node *node, size_t column, mw_value *value)
{
    const mw_mainframe_source *source = mainframe_source_of(node);
    mw_str bytes, text;
    size_t count;
    if (!spell_field(arena, source, column, value, &bytes, &text))
        return false;
    MW_EACH (table, &source->tables)
        if (table->counter == column && !read_count(table, text, &count))
            return false;
    return mw_read_field_back(arena, node, &source->base.fields[column], text, value);
}

/* Takes the occurrences that the record lacks out of the longest one. */
static size_t close_up(mw_arena *arena, const mw_mainframe_source *source, const mw_str *texts, char *bytes)
{
    size_t length = source->layout.length, kept = 0, count;
    bool *is_absent = MW_NEW_ARRAY(arena, bool, length);
    MW_EACH (table, &source->tables)
        if (read_count(table, texts[table->counter], &count))
            memset(is_absent + table->offset + count * table->width, true, (table->most - count) * table->width);
    for (size_t at = 0; at < length; at++)
        if (!is_absent[at])
            bytes[kept++] = bytes[at];
    memset(bytes + kept, source->page.blank, length - kept);
    return source->layout.framing == MW_BY_LENGTH ? length : kept;
}

static mw_status lay_record(mw_arena *arena, const mw_node *node, const mw_value *row, const size_t *order,
                            mw_str *record, mw_error *error)
{
    const mw_mainframe_source *source = mainframe_source_of(node);
    size_t count = source->base.ports->count, length = source->layout.length;
    mw_str *fields = MW_NEW_ARRAY(arena, mw_str, count), *texts = MW_NEW_ARRAY(arena, mw_str, count);
    for (size_t i = 0; i < count; i++) {
        const mw_mainframe_field *field = &source->fields[i];
        if (field->when_port && !mw_mainframe_is_chosen(source, field, texts))
            continue;
        if (field->offset + field->picture.width > length ||
            !spell_field(arena, source, i, &row[i], &fields[i], &texts[i]))
            return mw_fail_to_hold(node, i, &row[i], error);
    }
    char *bytes = memset(mw_alloc(arena, length), source->page.blank, length);
    for (const size_t *index = order; index != order + count; index++)
        if (fields[*index].size)
            memcpy(bytes + source->fields[*index].offset, fields[*index].data, fields[*index].size);
    *record = (mw_str){bytes, close_up(arena, source, texts, bytes)};
    return MW_OK;
}

static bool row_as_read(mw_arena *arena, const mw_node *node, const mw_value *first, size_t changed, mw_value *row)
{
    (void)first;
    const mw_mainframe_source *source = mainframe_source_of(node);
    bool is_plain = !source->tables.count;
    for (size_t i = 1; is_plain && i < source->base.ports->count; i++) {
        const mw_mainframe_field *field = &source->fields[i];
        is_plain = !field->when_port && field->offset >= field[-1].offset + field[-1].picture.width;
    }
    return is_plain || mw_overlapping_row_as_read(arena, node, lay_record, changed, row);
}

static void add_word(mw_buf *file, uint32_t word)
{
    for (int shift = (MW_LENGTH_WORD - 1) * BYTE; shift >= 0; shift -= BYTE)
        mw_buf_add_byte(file, (char)(word >> shift));
}

/* Each record has a block of its own. */
static mw_status add_record(const mw_mainframe_source *source, mw_str record, mw_buf *file, mw_error *error)
{
    mw_framing framing = source->layout.framing;
    uint32_t length = (uint32_t)record.size + MW_LENGTH_WORD, block = length + MW_LENGTH_WORD;
    if (framing >= MW_BY_RDW && length > UINT16_MAX)
        return mw_fail(error, "a record of %zu bytes is too long for its length word", record.size);
    if (framing == MW_BY_BDW)
        add_word(file,
                 block <= LONGEST_SHORT_BLOCK ? block << 2 * BYTE : (uint32_t)MW_EXTENDED_BLOCK << 3 * BYTE | block);
    if (framing >= MW_BY_RDW)
        add_word(file, length << 2 * BYTE);
    mw_buf_add_str(file, record);
    if (framing == MW_BY_LINES)
        mw_buf_add_byte(file, source->page.is_ebcdic ? MW_EBCDIC_NEW_LINE : '\n');
    mw_buf_repeat(file, source->page.blank, source->layout.padding);
    return MW_OK;
}

static mw_status spell(mw_arena *scratch, mw_source_rows *rows, mw_buf *file, mw_error *error)
{
    const mw_mainframe_source *source = mainframe_source_of(rows->source);
    size_t length = source->layout.length;
    mw_str record = {memset(mw_alloc(scratch, length), source->page.blank, length), length};
    MW_TRY(mw_check_skipped_size(source->base.skip, length + source->layout.padding, error));
    for (uint64_t line = 0; line < source->base.skip; line++)
        MW_TRY(add_record(source, record, file, error));
    MW_EACH (row, rows) {
        mw_arena_mark mark = mw_arena_here(scratch);
        MW_TRY(mw_closest_record(scratch, rows->source, lay_record, *row, &record, error));
        MW_TRY(add_record(source, record, file, error));
        mw_arena_rewind(scratch, mark);
    }
    return MW_OK;
}

const mw_source_file_type mw_mainframe_source_file = {
    .value_as_read = value_as_read, .row_as_read = row_as_read, .spell = spell};
