/* Decodes the fields of a mainframe record. */
#include "engine/io/formats/mainframe/mainframe.h"

#include "engine/value/numbers/digits.h"

enum { NIBBLE = 4, LOW_NIBBLE = 0x0F, SHOWN_BYTES = 24, DECIMAL = 10 };

/* Bytes of the longest record that this one lacks, as a table has fewer occurrences. */
typedef struct hole {
    size_t start, end;
} hole;

typedef struct reading {
    const mw_mainframe_source *source;
    mw_str record;
    mw_split *split;
    hole *holes; /* none overlaps another */
    size_t hole_count;
} reading;

static mw_str in_hexadecimal(mw_arena *arena, mw_str bytes)
{
    char *text = mw_alloc(arena, bytes.size * 2);
    for (size_t i = 0; i < bytes.size * 2; i++)
        text[i] = "0123456789ABCDEF"[(unsigned char)bytes.data[i / 2] >> (i % 2 ? 0 : NIBBLE) & LOW_NIBBLE];
    return (mw_str){text, bytes.size * 2};
}

void mw_mainframe_show(const mw_record_source *base, mw_str record, mw_buf *out)
{
    (void)base;
    mw_arena arena = {0};
    mw_buf_add_str(out, in_hexadecimal(&arena, record));
    mw_arena_free(&arena);
}

/* Programs fill what they do not use with blanks or low values. */
static mw_str without_filling(mw_str bytes, char blank)
{
    while (bytes.size && (bytes.data[bytes.size - 1] == blank || !bytes.data[bytes.size - 1]))
        bytes.size--;
    return bytes;
}

static bool decode_text(const mw_code_page *page, mw_str bytes, mw_arena *arena, mw_str *text)
{
    char *start = mw_alloc(arena, (bytes.size + 1) * sizeof page->bytes->text), *at = start;
    for (size_t i = 0; i < bytes.size; i++) {
        const struct mw_decoded_byte *decoded = &page->bytes[(unsigned char)bytes.data[i]];
        if (!decoded->size)
            return false;
        memcpy(at, decoded->text, sizeof decoded->text);
        at += decoded->size;
    }
    *text = (mw_str){start, (size_t)(at - start)};
    return true;
}

bool mw_mainframe_decode(const mw_mainframe_source *source, const mw_mainframe_field *field, mw_str bytes,
                         mw_arena *scratch, mw_str *text)
{
    const mw_record_layout *layout = &source->layout;
    const mw_code_page *page = &source->page;
    const mw_picture *picture = &field->picture;
    if (field->port->datatype.type == MW_BINARY) {
        *text = in_hexadecimal(scratch, bytes);
        return true;
    }
    bool is_display = picture->usage == MW_USAGE_DISPLAY;
    if (is_display && mw_spells_null(bytes, layout->null_character, layout->null_repeats, page->blank))
        return true;
    if (!picture->is_number) {
        bytes = layout->keeps_blanks ? bytes : without_filling(bytes, page->blank);
        return (!bytes.size && !layout->null_character.size) || decode_text(page, bytes, scratch, text);
    }
    /* Only bytes that are no number can stand for NULL. */
    return mw_picture_decode(picture, (const unsigned char *)bytes.data, page->is_ebcdic, scratch, text) ||
           !without_filling(bytes, page->blank).size ||
           mw_spells_null(bytes, layout->null_character, layout->null_repeats, page->blank);
}

static mw_status refuse_bytes(const reading *r, const mw_mainframe_field *field, size_t offset, mw_str bytes)
{
    mw_str shown = in_hexadecimal(r->split->scratch, (mw_str){bytes.data, MW_MIN(bytes.size, SHOWN_BYTES)});
    const char *due = !field->picture.is_number                 ? "text in"
                      : field->picture.usage == MW_USAGE_PACKED ? "a packed number of picture"
                      : field->picture.edited                   ? "an edited number of picture"
                                                                : "a zoned number of picture";
    return mw_row_error_with(r->split->error,
                             &(mw_fault){.code = MW_BAD_RECORD,
                                         .property = "redefined",
                                         .element = field->port->element->id,
                                         .suggestions = {"true"}},
                             "%s: the bytes %.*s at offset %zu are not %s %s; check the layout and code-page, or set "
                             "redefined if they can hold something else",
                             field->port->name, MW_STR_ARG(shown), offset, due,
                             field->picture.is_number ? mw_get(field->port->element, "picture") : r->source->page.name);
}

/* False when this record lacks the byte. Otherwise moves the offset up past what it does lack. */
static bool locate(const reading *r, size_t *offset)
{
    size_t missing = 0;
    for (const hole *h = r->holes; h != r->holes + r->hole_count; h++) {
        if (*offset >= h->start && *offset < h->end)
            return false;
        missing += h->end <= *offset ? h->end - h->start : 0;
    }
    *offset -= missing;
    return true;
}

static mw_str without_leading_zeros(mw_str text)
{
    while (text.size > 1 && text.data[0] == '0' && mw_is_digit(text.data[1]))
        text = (mw_str){text.data + 1, text.size - 1};
    return text;
}

bool mw_mainframe_is_chosen(const mw_mainframe_source *source, const mw_mainframe_field *field, const mw_str *texts)
{
    mw_str told = texts[field->when_port - 1];
    if (!told.data)
        return false;
    bool is_number = source->fields[field->when_port - 1].picture.is_number;
    MW_EACH (value, &field->when_values)
        if (is_number ? mw_str_equal(without_leading_zeros(told), without_leading_zeros(*value))
                      : mw_str_equal(mw_str_trim(told), *value))
            return true;
    return false;
}

/* Text that is no date or number under another layout must not reject the row either. */
static bool fits_port(const reading *r, size_t index, mw_str text)
{
    const mw_port *port = r->source->fields[index].port;
    mw_value value;
    mw_loss loss = MW_LOSS_NONE;
    return !text.data || port->datatype.type == MW_STRING ||
           mw_field_read(&r->source->base.fields[index], &port->node->plan->environment.settings, text,
                         r->split->scratch, &value, NULL, &loss, r->split->error) == MW_OK;
}

static mw_status read_field(const reading *r, size_t index)
{
    const mw_mainframe_field *field = &r->source->fields[index];
    size_t offset = field->offset, width = field->picture.width;
    mw_str *text = &r->split->texts[index];
    *text = (mw_str){0};
    if (!locate(r, &offset) || (field->when_port && !mw_mainframe_is_chosen(r->source, field, r->split->texts)))
        return MW_OK;
    bool is_lenient = field->is_redefined && !field->when_port;
    if (offset + width > r->record.size) {
        bool may_lack = is_lenient || r->source->layout.accepts_short;
        if (may_lack && (offset >= r->record.size || (is_lenient && field->picture.is_number)))
            return MW_OK;
        if (!may_lack)
            return mw_refuse_length(r->split, r->record.size, offset + width, "bytes");
        if (field->picture.is_number)
            return mw_row_error(r->split->error, "%s: the record ends inside this number", field->port->name);
        width = r->record.size - offset;
    }
    mw_str bytes = {r->record.data + offset, width};
    if (mw_mainframe_decode(r->source, field, bytes, r->split->scratch, text) &&
        (!is_lenient || fits_port(r, index, *text)))
        return MW_OK;
    *text = (mw_str){0};
    r->split->undecoded += is_lenient;
    return is_lenient ? MW_OK : refuse_bytes(r, field, offset, bytes);
}

static mw_status measure_table(reading *r, const mw_mainframe_table *table)
{
    size_t start = table->offset, count = 0;
    if (!locate(r, &start))
        return MW_OK;
    MW_TRY(read_field(r, table->counter));
    const mw_mainframe_field *counter = &r->source->fields[table->counter];
    mw_str text = r->split->texts[table->counter];
    if (!text.data && counter->when_port && !mw_mainframe_is_chosen(r->source, counter, r->split->texts))
        return MW_OK;
    size_t at = 0;
    for (; text.data && at < text.size && mw_is_digit(text.data[at]) && count <= table->most; at++)
        count = count * DECIMAL + (size_t)(text.data[at] - '0');
    if (!text.data || at < text.size || count > table->most) {
        text = text.data ? text : mw_str_of("NULL");
        return mw_row_error(r->split->error, "%s is %.*s, but its table has from 0 to %zu occurrences",
                            counter->port->name, MW_STR_ARG(text), table->most);
    }
    r->holes[r->hole_count++] =
        (hole){table->offset + count * table->width, table->offset + table->most * table->width};
    return MW_OK;
}

mw_status mw_mainframe_split(const mw_record_source *base, mw_str record, mw_split *split)
{
    const mw_mainframe_source *source = (const mw_mainframe_source *)base;
    reading r = {source, record, split, mw_alloc(split->scratch, source->tables.count * sizeof(hole)), 0};
    MW_EACH (table, &source->tables) {
        size_t when_port = source->fields[table->counter].when_port;
        if (when_port)
            MW_TRY(read_field(&r, when_port - 1));
        MW_TRY(measure_table(&r, table));
    }
    size_t length = source->layout.length;
    locate(&r, &length);
    if (source->layout.framing != MW_BY_LENGTH && !source->layout.accepts_long &&
        without_filling(record, source->page.blank).size > length)
        return mw_refuse_length(split, record.size, length, "bytes");
    for (size_t i = 0; i < base->ports->count; i++)
        MW_TRY(read_field(&r, i));
    return MW_OK;
}
