/* The settings of records whose fields stand at offsets. */
#include "engine/io/records/layout.h"

#include "engine/base/name.h"
#include "engine/base/utf8.h"

#include <stdlib.h>

mw_str mw_get_character(mw_builder *builder, const mw_element *element, const char *key)
{
    enum { HEXADECIMAL = 16 };
    const char *given = element ? mw_given(element, key) : NULL;
    if (!given || mw_utf8_length(mw_str_of(given)) == 1)
        return mw_str_of(given ? given : "");
    if (mw_name_equal(given, "space"))
        return mw_str_of(" ");
    if (strncmp(given, "\\x", 2) == 0 && strspn(given + 2, "0123456789abcdefABCDEF") == 2 && !given[4]) {
        mw_buf character = {0};
        mw_utf8_add(&character, (int32_t)strtol(given + 2, NULL, HEXADECIMAL));
        size_t size = character.size;
        return (mw_str){mw_buf_finish(&character, builder->arena), size};
    }
    mw_error_at(builder, element, key, "bad-value", "%s is \"%.20s\", but must be one character, space or like \\x00",
                key, given);
    return mw_str_of("");
}

static bool is_set_to(const mw_element *element, const char *key, const char *value)
{
    const char *given = mw_given(element, key);
    return given && mw_name_equal(given, value);
}

static bool has_null_text(const mw_format *format)
{
    return mw_listed_prop(&format->source, "null");
}

mw_record_layout mw_record_layout_of(mw_builder *builder, mw_framing by_default)
{
    const mw_element *element = builder->node->element;
    mw_record_layout layout = {
        .framing = mw_given(element, "records") ? (mw_framing)mw_get_choice(element, "records") : by_default,
        .length = (size_t)mw_get_int(element, "record-length"),
        .padding = (size_t)mw_get_int(element, "padding-bytes"),
        .null_character = mw_get_character(builder, element, "null-character"),
        .null_repeats = mw_get_bool(element, "null-repeats"),
        .null_leads = is_set_to(element, "null-leads", "true"),
        .keeps_blanks = is_set_to(element, "trailing-blanks", "keep"),
        .accepts_short = is_set_to(element, "missing-fields", "null"),
        .accepts_long = is_set_to(element, "extra-fields", "ignore"),
    };
    if (layout.padding && layout.framing != MW_BY_LENGTH)
        mw_error_at(builder, element, "padding-bytes", "conflicting-properties",
                    "padding-bytes is for records=\"fixed\"; for blanks before a line end, set record-length");
    if (mw_given(element, "null"))
        mw_error_at(builder, element, "null", "conflicting-properties",
                    "null is for %s files; set null-character instead", mw_format_names(builder->arena, has_null_text));
    return layout;
}

mw_place_in_record mw_place_port(mw_builder *builder, mw_record_layout *layout, const mw_port *port, size_t width)
{
    const mw_element *node = builder->node->element;
    const mw_element *own = mw_own_element(builder->node, port);
    size_t offset = own && mw_given(own, "offset") ? (size_t)mw_get_int(own, "offset") : layout->next_offset;
    size_t end = offset + width;
    bool has_length = mw_given(node, "record-length");
    if (has_length && end > layout->length)
        mw_error_at(builder, own ? own : node, NULL, "bad-value", "%s ends at %zu, past the record-length of %zu",
                    port->name, end, layout->length);
    else if (end > MW_MAX_FIXED_RECORD && layout->length <= MW_MAX_FIXED_RECORD)
        mw_error_at(builder, own ? own : node, NULL, "limit", "%s ends at %zu, past the limit of %d for a record",
                    port->name, end, MW_MAX_FIXED_RECORD);
    layout->next_offset = end;
    layout->length = has_length ? layout->length : MW_MAX(layout->length, end);
    return (mw_place_in_record){offset, width};
}

bool mw_spells_null(mw_str field, mw_str character, bool repeats, char blank)
{
    if (!character.size || !field.size)
        return false;
    size_t at = 0;
    while (field.size - at >= character.size && field.data[at] == character.data[0] &&
           memcmp(field.data + at, character.data, character.size) == 0 && (repeats || !at))
        at += character.size;
    while (at && !repeats && at < field.size && field.data[at] == blank)
        at++;
    return at == field.size;
}

mw_status mw_fail_cut_record(mw_error *error, const mw_record_layout *layout, size_t size, const char *units)
{
    return mw_fail_with(
        error, &(mw_fault){.code = MW_BAD_RECORD, .property = "record-length"},
        "the last record has %zu of its %zu %s; the file is cut short, or record-length, padding-bytes or "
        "records is wrong",
        size, layout->length, units);
}

mw_status mw_fail_break_in_record(mw_error *error, const mw_record_layout *layout)
{
    return mw_fail_with(
        error, &(mw_fault){.code = MW_BAD_RECORD, .property = "records", .suggestions = {"lines"}},
        "a line break stands inside this record of length %zu; set records=\"lines\", or mend record-length "
        "or padding-bytes",
        layout->length);
}

mw_status mw_refuse_length(mw_split *split, size_t size, size_t wanted, const char *units)
{
    split->ends_early = size < wanted;
    mw_fault fault = {.code = MW_BAD_RECORD, .property = size < wanted ? "missing-fields" : "extra-fields"};
    mw_suggest(&fault, size < wanted ? "null" : "ignore");
    return mw_row_error_with(split->error, &fault, "the record has %zu %s but its layout has %zu; %s would accept it",
                             size, units, wanted,
                             size < wanted ? "missing-fields=\"null\"" : "extra-fields=\"ignore\"");
}

mw_str mw_scaled_digits(mw_arena *arena, bool is_negative, mw_str digits, int scale, char mark)
{
    size_t places = (size_t)abs(scale), fraction = scale > 0 ? MW_MIN(places, digits.size) : 0;
    char *start = mw_alloc(arena, digits.size + places + strlen("-0.")), *at = start;
    if (is_negative)
        *at++ = '-';
    at = mempcpy(at, digits.data, digits.size - fraction);
    if (fraction == digits.size)
        *at++ = '0';
    if (scale > 0)
        *at++ = mark ? mark : '.';
    memset(at, '0', places - fraction);
    at = mempcpy(at + places - fraction, digits.data + digits.size - fraction, fraction);
    return (mw_str){start, (size_t)(at - start)};
}
