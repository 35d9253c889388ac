/* The fixed-width source: where its records end, and what stands in each column. */
#include "engine/io/formats/fixed_width/fixed_width.h"

#include "engine/base/utf8.h"
#include "engine/value/numbers/digits.h"

enum { CONTINUATION_MASK = 0xC0, CONTINUATION = 0x80 };

static bool continues_character(char byte)
{
    return ((unsigned char)byte & CONTINUATION_MASK) == CONTINUATION;
}

/* The bytes of at most `*count` characters, of text that is not checked yet. Sets `*count` to how many there were. */
static size_t size_of_characters(mw_str text, size_t *count)
{
    size_t size = 0, seen = 0;
    if (text.size >= *count && mw_utf8_is_ascii((mw_str){text.data, *count}))
        return *count;
    for (; size < text.size && (seen < *count || continues_character(text.data[size])); size++)
        seen += !continues_character(text.data[size]);
    *count = seen;
    return size;
}

/* A line of blanks is a row of NULLs only when it has a record's length, as a target writes it. */
static mw_status frame_by_line(mw_record_files *files, mw_str ahead, mw_frame *frame, mw_error *error)
{
    MW_TRY(mw_frame_line(files, ahead, frame, error));
    size_t length = ((const mw_fixed_source *)files->source)->layout.length;
    frame->is_blank |= frame->record.size != length && !mw_str_trim(frame->record).size;
    return MW_OK;
}

static mw_status frame_by_length(mw_record_files *files, mw_str ahead, mw_frame *frame, mw_error *error)
{
    const mw_record_layout *layout = &((const mw_fixed_source *)files->source)->layout;
    size_t length = layout->length, padding = layout->padding, size = size_of_characters(ahead, &length);
    frame->record = (mw_str){ahead.data, size};
    frame->size = size + size_of_characters((mw_str){ahead.data + size, ahead.size - size}, &padding);
    if (frame->size == ahead.size && !files->has_ended)
        return MW_END;
    /* An editor ends the file with a line end. */
    frame->is_no_record = mw_str_equal(ahead, mw_str_of("\n")) || mw_str_equal(ahead, mw_str_of("\r\n"));
    if (frame->is_no_record) {
        frame->size = ahead.size;
        return files->has_ended ? MW_OK : MW_END;
    }
    if (length < layout->length)
        return mw_fail_cut_record(error, layout, length, "characters");
    if (memchr(ahead.data, '\n', size) || memchr(ahead.data, '\r', size))
        return mw_fail_break_in_record(error, layout);
    return MW_OK;
}

mw_str mw_without_padding(const mw_fixed_column *column, mw_str text)
{
    mw_str pad = column->pad;
    bool is_right = column->is_right;
    if (pad.size == 1 && !is_right) {
        while (text.size && text.data[text.size - 1] == pad.data[0])
            text.size--;
        return text;
    }
    while (text.size >= pad.size &&
           memcmp(is_right ? text.data : text.data + text.size - pad.size, pad.data, pad.size) == 0)
        text = (mw_str){text.data + (is_right ? pad.size : 0), text.size - pad.size};
    return text;
}

static mw_status place_point(const mw_fixed_column *column, char mark, mw_str *text, mw_split *split)
{
    mw_str digits = *text;
    char first = digits.data[0], last = digits.data[digits.size - 1];
    bool is_signed_first = first == '-' || first == '+', is_signed = is_signed_first || last == '-' || last == '+';
    digits = mw_str_trim((mw_str){digits.data + is_signed_first, digits.size - is_signed});
    size_t count = 0;
    while (count < digits.size && mw_is_digit(digits.data[count]))
        count++;
    if (!count || count < digits.size)
        return mw_row_error(split->error, "%s: '%.*s' is not a number with %d implied decimals: only digits and a sign",
                            column->port->name, MW_STR_ARG(*text), column->implied_decimals);
    bool is_negative = (is_signed_first ? first : last) == '-';
    *text = mw_scaled_digits(split->scratch, is_negative, digits, column->implied_decimals, mark);
    return MW_OK;
}

static inline mw_status read_column(const mw_fixed_source *source, size_t index, mw_str text, mw_str *found,
                                    mw_split *split)
{
    const mw_fixed_column *column = &source->columns[index];
    const mw_record_layout *layout = &source->layout;
    mw_str telling = layout->null_leads ? mw_utf8_prefix(text, 1) : text;
    if (!text.size || mw_spells_null(telling, layout->null_character, layout->null_repeats, ' '))
        return MW_OK;
    if (column->is_string) {
        if (!layout->keeps_blanks)
            text = mw_without_padding(column, text);
        if (text.size || layout->null_character.size)
            *found = text;
        return MW_OK;
    }
    if (column->pad.data[0] != ' ' && column->pad.data[0] != '0')
        text = mw_without_padding(column, text);
    text = mw_str_trim(text);
    if (!text.size || mw_spells_null(text, layout->null_character, layout->null_repeats, ' '))
        return MW_OK;
    if (column->implied_decimals)
        MW_TRY(place_point(column, source->base.fields[index].decimal_mark, &text, split));
    *found = text;
    return MW_OK;
}

bool mw_fixed_read_column(mw_arena *arena, const mw_fixed_source *source, size_t index, mw_str field, mw_str *text)
{
    mw_error ignored;
    *text = (mw_str){0};
    return read_column(source, index, field, text, &(mw_split){.scratch = arena, .error = &ignored}) == MW_OK;
}

/* Where each of the first `length` characters starts, and then where the last ends. */
static const size_t *character_starts(mw_arena *scratch, mw_str text, size_t length)
{
    size_t *starts = mw_alloc(scratch, (length + 1) * sizeof *starts), count = 0;
    for (size_t at = 0; at <= text.size && count <= length; at++)
        if (at == text.size || !continues_character(text.data[at]))
            starts[count++] = at;
    return starts;
}

static mw_status split_record(const mw_record_source *base, mw_str record, mw_split *split)
{
    const mw_fixed_source *source = (const mw_fixed_source *)base;
    const mw_record_layout *layout = &source->layout;
    size_t length = mw_utf8_is_ascii(record) ? record.size : mw_utf8_length(record),
           used = MW_MIN(length, layout->length);
    const size_t *starts = length == record.size ? NULL : character_starts(split->scratch, record, used);
    size_t end = starts ? starts[used] : used;
    if (length < layout->length
            ? !layout->accepts_short
            : !layout->accepts_long && mw_str_trim((mw_str){record.data + end, record.size - end}).size)
        return mw_refuse_length(split, length, layout->length, "characters");
    for (size_t i = 0; i < base->ports->count; i++) {
        const mw_fixed_column *column = &source->columns[i];
        size_t from = MW_MIN(column->place.offset, used), to = MW_MIN(from + column->place.width, used);
        mw_str text = starts ? (mw_str){record.data + starts[from], starts[to] - starts[from]}
                             : (mw_str){record.data + from, to - from};
        MW_TRY(read_column(source, i, text, &split->texts[i], split));
        /* Trimming blanks off a line cannot shorten a number that stands on the right. */
        if (to - from < column->place.width && column->is_number && column->is_right && split->texts[i].data) {
            split->ends_early = true;
            return mw_row_error_with(split->error,
                                     &(mw_fault){.code = MW_BAD_RECORD,
                                                 .property = "align",
                                                 .element = column->port->element->id,
                                                 .suggestions = {"left"}},
                                     "%s: the record ends inside this number; if it is whole, set align=\"left\"",
                                     column->port->name);
        }
    }
    return MW_OK;
}

static bool has_binary_records(const mw_format *format)
{
    return mw_listed_prop(&format->source, "records") && !mw_listed_prop(&format->source, "encoding");
}

void mw_fixed_check_source(mw_builder *builder, mw_node *node, mw_endpoint *endpoint)
{
    static const mw_record_syntax by_lines = {.frame = frame_by_line, .split = split_record},
                                  by_length = {.frame = frame_by_length, .split = split_record};
    mw_fixed_source *source = MW_NEW(builder->arena, mw_fixed_source);
    source->layout = mw_record_layout_of(builder, MW_BY_LINES);
    mw_record_source_check(builder, endpoint, source->layout.framing == MW_BY_LINES ? &by_lines : &by_length,
                           &source->base);
    source->base.has_widths = true;
    source->columns = mw_fixed_columns(builder, endpoint, source->base.fields, &source->layout);
    if (source->layout.framing > MW_BY_LENGTH)
        mw_error_at(builder, node->element, "records", "bad-value",
                    "length words are for format=\"%s\"; here records is lines or fixed",
                    mw_format_names(builder->arena, has_binary_records));
    if (mw_given(node->element, "header") && mw_get_bool(node->element, "header"))
        mw_error_at(builder, node->element, "header", "conflicting-properties",
                    "a fixed-width source finds its columns by their widths; pass over a header with skip=\"1\"");
}
