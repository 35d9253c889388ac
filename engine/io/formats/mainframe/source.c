/* Checks a mainframe source's settings, and lays out its fields. */
#include "engine/io/formats/mainframe/mainframe.h"

#include "engine/base/name.h"
#include "engine/base/utf8.h"
#include "engine/io/bytes/encoding.h"

#include <stdlib.h>

enum { EBCDIC_ZERO = 0xF0, EBCDIC_BLANK = 0x40 };

/* False when the code page is unknown, or its characters can take several bytes. */
static bool load_code_page(mw_code_page *page)
{
    mw_recoder decoder = {0};
    mw_error ignored;
    mw_buf text = {0};
    bool is_simple = mw_decoder_open(&decoder, page->name, &ignored) == MW_OK;
    for (unsigned i = 0; is_simple && i <= UCHAR_MAX; i++) {
        char byte = (char)i;
        mw_str rest = {&byte, 1};
        text.size = 0;
        if (!mw_recode(&decoder, &rest, &text))
            continue;
        mw_recode_end(&decoder, &text);
        is_simple = text.size && text.size <= sizeof page->bytes->text;
        page->bytes[i].size = is_simple ? (unsigned char)text.size : 0;
        memcpy(page->bytes[i].text, text.data, page->bytes[i].size);
        if (page->bytes[i].size == 1)
            page->of_ascii[(unsigned char)text.data[0]] = (unsigned char)i;
    }
    mw_buf_free(&text);
    mw_recoder_close(&decoder);
    page->is_ebcdic = page->bytes[EBCDIC_ZERO].text[0] == '0';
    page->blank = page->is_ebcdic ? EBCDIC_BLANK : ' ';
    return is_simple;
}

/* \xNN names the byte itself; anything else is a character. */
static void encode_null_character(mw_builder *builder, const mw_element *element, mw_mainframe_source *source)
{
    mw_str character = source->layout.null_character;
    if (!character.size)
        return;
    int32_t found = strncmp(mw_given(element, "null-character"), "\\x", 2) == 0 ? mw_utf8_take(&character) : -1;
    for (int32_t i = 0; found < 0 && i <= UCHAR_MAX; i++)
        if (mw_str_equal(character, (mw_str){source->page.bytes[i].text, source->page.bytes[i].size}))
            found = i;
    if (found < 0)
        mw_error_at(builder, element, "null-character", "bad-value", "code page %s has no \"%.*s\"", source->page.name,
                    MW_STR_ARG(character));
    char byte = (char)found;
    source->layout.null_character = (mw_str){mw_str_copy(builder->arena, (mw_str){&byte, 1}), 1};
}

/* From 1, among the first `count`; 0 after reporting that it is not there. */
static size_t find_port(mw_builder *builder, const mw_ports *ports, size_t count, const mw_element *element,
                        const char *key)
{
    const char *name = mw_given(element, key);
    const mw_port *port = name ? mw_need_port(builder, ports, name, element, key) : NULL;
    for (size_t i = 0; i < count; i++)
        if (ports->items[i] == port)
            return i + 1;
    if (port)
        mw_error_at(builder, element, key, "bad-value", "%s must stand above the ports that depend on it", port->name);
    return 0;
}

static void read_condition(mw_builder *builder, const mw_ports *ports, size_t index, mw_mainframe_field *field)
{
    const mw_element *element = field->port->element;
    const char *values = mw_given(element, "when-value");
    field->when_port = find_port(builder, ports, index, element, "when-port");
    if (!values != !mw_given(element, "when-port"))
        mw_error_at(builder, element, values ? "when-port" : "when-value", "missing-property",
                    "when-port and when-value go together; set both or neither");
    for (const char *at = values, *end; at; at = *end ? end + 1 : NULL) {
        end = strchrnul(at, '|');
        MW_PUSH(builder->arena, &field->when_values, mw_str_trim((mw_str){at, (size_t)(end - at)}));
    }
}

static void read_field(mw_builder *builder, mw_mainframe_source *source, size_t index, mw_field *spelling)
{
    mw_mainframe_field *field = &source->fields[index];
    field->port = source->base.ports->items[index];
    const mw_element *element = field->port->element;
    field->picture = (mw_picture){.usage = (mw_usage)mw_get_choice(element, "usage"),
                                  .sign = (mw_sign)mw_get_choice(element, "sign")};
    mw_error error;
    field->has_picture = mw_picture_parse(mw_given(element, "picture"), &field->picture, &error) == MW_OK;
    if (!field->has_picture)
        mw_error_at(builder, element, "picture", "bad-value", "%s", error.text);
    if (field->picture.edited && field->port->datatype.type == MW_STRING)
        field->picture.is_number = false; /* it takes the text as printed */
    field->offset = mw_place_port(builder, &source->layout, field->port, field->picture.width).offset;
    field->is_redefined = mw_get_bool(element, "redefined");
    read_condition(builder, source->base.ports, index, field);
    if (field->picture.is_number)
        spelling->decimal_mark = spelling->thousands = '\0';
    source->is_all_text &= field->picture.usage == MW_USAGE_DISPLAY && field->port->datatype.type != MW_BINARY;
}

static size_t end_of(const mw_mainframe_table *table)
{
    return table->offset + table->width * table->most;
}

static int compare_tables(const void *first, const void *second)
{
    const mw_mainframe_table *a = first, *b = second;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (end_of(a) < end_of(b)) - (end_of(a) > end_of(b));
}

/* Tables stand apart, or one lies within a single occurrence of the other. */
static bool nests_in(const mw_mainframe_table *inner, const mw_mainframe_table *outer)
{
    return inner->offset >= end_of(outer) ||
           (inner->offset - outer->offset) / outer->width == (end_of(inner) - 1 - outer->offset) / outer->width;
}

static void read_table(mw_builder *builder, mw_mainframe_source *source, const mw_element *element)
{
    const mw_ports *ports = source->base.ports;
    size_t counter = find_port(builder, ports, ports->count, element, "depending-on");
    mw_mainframe_table table = {.counter = counter - 1,
                                .offset = (size_t)mw_get_int(element, "offset"),
                                .width = (size_t)mw_get_int(element, "width"),
                                .most = (size_t)mw_get_int(element, "most")};
    if (!counter || !table.width || !table.most)
        return;
    const mw_mainframe_field *field = &source->fields[table.counter];
    if (!field->picture.is_number || field->picture.scale || field->offset + field->picture.width > table.offset)
        mw_error_at(builder, element, "depending-on", "bad-value",
                    "%s must be a whole number that ends before the table starts", field->port->name);
    else if (end_of(&table) > source->layout.length)
        mw_error_at(builder, element, "most", "bad-value", "the table ends at %zu, past the record's end at %zu",
                    end_of(&table), source->layout.length);
    else
        MW_PUSH(builder->arena, &source->tables, table);
}

static void read_tables(mw_builder *builder, const mw_element *node, mw_mainframe_source *source)
{
    MW_EACH_CHILD (element, node, "occurs") {
        if (source->tables.count == MW_MOST_TABLES) {
            mw_error_at(builder, element, NULL, "limit", "the source has more tables than the limit of %d",
                        MW_MOST_TABLES);
            return;
        }
        read_table(builder, source, element);
    }
    if (source->tables.count)
        qsort(source->tables.items, source->tables.count, sizeof(mw_mainframe_table), compare_tables);
    MW_EACH (inner, &source->tables)
        for (const mw_mainframe_table *outer = source->tables.items; outer != inner; outer++)
            if (!nests_in(inner, outer)) {
                mw_error_at(builder, node, NULL, "bad-value", "the tables at offsets %zu and %zu overlap",
                            outer->offset, inner->offset);
                return;
            }
}

static mw_status split_shown(const mw_record_source *source, mw_str hexadecimal, mw_split *split)
{
    mw_value bytes;
    mw_loss loss;
    MW_TRY(mw_field_read(&(mw_field){.datatype.type = MW_BINARY}, &(mw_settings){0}, hexadecimal, split->scratch,
                         &bytes, NULL, &loss, split->error));
    return mw_mainframe_split(source, mw_is_null(&bytes) ? mw_str_of("") : bytes.text, split);
}

void mw_mainframe_check_source(mw_builder *builder, mw_node *node, mw_endpoint *endpoint)
{
    static const mw_record_syntax syntax = {.frame = mw_mainframe_frame,
                                            .split = mw_mainframe_split,
                                            .show = mw_mainframe_show,
                                            .split_shown = split_shown};
    const mw_element *element = node->element;
    mw_mainframe_source *source = MW_NEW(builder->arena, mw_mainframe_source);
    mw_record_source_check(builder, endpoint, &syntax, &source->base);
    source->base.is_binary = source->is_all_text = true;
    source->layout = mw_record_layout_of(builder, MW_BY_LENGTH);
    source->copybook = mw_get_path(builder, element, "copybook");
    source->page.name = mw_get(element, "code-page");
    if (mw_given(element, "encoding"))
        mw_error_at(builder, element, "encoding", "conflicting-properties",
                    "a mainframe file is not all text, so it has no encoding; set code-page instead");
    if (load_code_page(&source->page))
        encode_null_character(builder, element, source);
    else
        mw_error_at(builder, element, "code-page", "bad-value",
                    "\"%.40s\" is no code page of one byte to a character; try IBM037, IBM1047 or windows-1252",
                    source->page.name);
    source->fields = MW_NEW_ARRAY(builder->arena, mw_mainframe_field, endpoint->ports.count);
    for (size_t i = 0; i < endpoint->ports.count; i++)
        read_field(builder, source, i, &source->base.fields[i]);
    if (endpoint->ports.count)
        read_tables(builder, element, source);
    if (source->layout.framing == MW_BY_LINES && !source->is_all_text)
        mw_error_at(
            builder, element, "records", "conflicting-properties",
            "a packed or binary field can hold the byte of a line end; use records=\"fixed\" with padding-bytes");
}
