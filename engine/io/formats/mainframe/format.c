/* Mainframe records: the descriptor, and a source's settings. */
#include "engine/io/formats/mainframe/mainframe.h"

#include "engine/base/file.h"
#include "engine/base/name.h"
#include "engine/base/utf8.h"
#include "engine/io/bytes/encoding.h"
#include "engine/io/files/file_list.h"

#include <stdlib.h>
#include <unistd.h>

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
    if (mw_picture_parse(mw_given(element, "picture"), &field->picture, &error) != MW_OK)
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

static void check_source(mw_builder *builder, mw_node *node, mw_endpoint *endpoint)
{
    static const mw_record_syntax syntax = {
        .frame = mw_mainframe_frame, .split = mw_mainframe_split, .show = mw_mainframe_show};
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

/* One of the data file's name, beside it. */
static const char *find_copybook(mw_arena *arena, const char *data)
{
    static const char *const extensions[] = {"cpy", "CPY", "cbl", "cob"};
    for (size_t i = 0; data && i < MW_COUNT(extensions); i++) {
        const char *name = mw_printf(arena, "%s.%s", mw_path_stem(arena, data), extensions[i]);
        const char *path = mw_path_join(arena, mw_path_folder(arena, data), name);
        if (access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

static bool is_printable_ascii(mw_str bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        if ((bytes.data[i] < ' ' || bytes.data[i] > '~') && bytes.data[i] != '\n' && bytes.data[i] != '\r')
            return false;
    return true;
}

static bool is_chain_of_words(const mw_mainframe_source *source, mw_framing framing, mw_str bytes)
{
    mw_mainframe_source tried = *source;
    tried.layout.framing = framing;
    mw_record_files files = {.source = &tried.base};
    mw_status status = MW_OK;
    mw_error ignored;
    size_t records = 0;
    while (status == MW_OK && bytes.size) {
        mw_frame frame = {0};
        status = mw_mainframe_frame(&files, bytes, &frame, &ignored);
        records += status == MW_OK && !frame.is_no_record;
        bytes = status == MW_OK ? (mw_str){bytes.data + frame.size, bytes.size - frame.size} : bytes;
    }
    return status != MW_FAILED && records;
}

/* A copybook does not say how records were copied. Plain ASCII and length words both show in the first bytes. */
static void infer_transfer(const mw_node *node, mw_document *document, mw_element *element)
{
    const mw_endpoint *endpoint = mw_endpoint_of(node);
    mw_strings paths;
    mw_error ignored; /* a copybook gives ports without the data */
    mw_buf bytes = {0};
    if (endpoint->path && mw_source_files(&document->arena, endpoint, &paths, &ignored) == MW_OK)
        mw_read_binary_start(paths.items[0], &bytes, &ignored);
    mw_str start = mw_buf_str(&bytes);
    const char *records = is_chain_of_words(endpoint->data, MW_BY_BDW, start)   ? "bdw"
                          : is_chain_of_words(endpoint->data, MW_BY_RDW, start) ? "rdw"
                                                                                : NULL;
    bool is_text = start.size && is_printable_ascii(start);
    MW_EACH_CHILD (port, element, "port")
        is_text &= !mw_given(port, "usage");
    if (is_text && !mw_given(element, "code-page")) {
        mw_set(document, element, "code-page", "windows-1252");
        records = memchr(start.data, '\n', start.size) ? "lines" : NULL;
    }
    if (!mw_given(element, "records"))
        mw_set(document, element, "records", records);
    mw_buf_free(&bytes);
}

static mw_status infer_ports(const mw_node *node, mw_document *document, mw_element *element, mw_inference *inference,
                             mw_error *error)
{
    const mw_endpoint *endpoint = mw_endpoint_of(node);
    const char *path = ((const mw_mainframe_source *)endpoint->data)->copybook;
    path = path ? path : find_copybook(&document->arena, endpoint->path);
    if (!path)
        return mw_fail_with(error, &(mw_fault){.code = MW_BAD_SETTING, .property = "copybook"},
                            "a mainframe file's ports come from its COBOL layout; set copybook");
    MW_TRY(mw_add_copybook_ports(path, document, element, inference, error));
    infer_transfer(node, document, element);
    return MW_OK;
}

static bool claims(const char *path)
{
    return mw_has_extension(path, (const char *const[]){".ebc", ".ebcdic", NULL});
}

static bool recognises(const char *path, mw_str start)
{
    mw_arena arena = {0};
    bool has_copybook = start.size && find_copybook(&arena, path);
    mw_arena_free(&arena);
    return has_copybook;
}

const mw_format mw_format_mainframe = {
    .name = "mainframe",
    .check_source = check_source,
    .reader = &mw_record_reader,
    .infer_ports = infer_ports,
    .claims = claims,
    .recognises = recognises,
};
