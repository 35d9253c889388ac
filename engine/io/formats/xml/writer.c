/* Writes documents. A row is first spelt level by level along the repeating path; levels spelt as the row before's are
 * shared, and the rest are closed and opened anew. libxml2's writer cannot do this, nor does it refuse bad characters.
 */
#include "engine/io/formats/xml/writer.h"

#include "engine/base/utf8.h"
#include "engine/io/formats/xml/xpath.h"

#include <limits.h>
#include <stdlib.h>

#define DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>"

enum { INDENT_WIDTH = 2, LEAD_OF_FFFE = 0xEF };

typedef const char *const escapes[UCHAR_MAX + 1];

/* A reader would turn a plain CR, and in an attribute any white space, into something else. */
static escapes in_text = {['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['\r'] = "&#13;"};
static escapes in_attribute = {['&'] = "&amp;",  ['<'] = "&lt;",   ['>'] = "&gt;", ['"'] = "&quot;",
                               ['\r'] = "&#13;", ['\n'] = "&#10;", ['\t'] = "&#9;"};

typedef struct speller {
    mw_xml_writer *writer;
    const mw_value *slots;
    mw_buf *out;
    size_t values;           /* written so far */
    const mw_port *bad_port; /* the first with a character that XML cannot hold */
    int32_t bad_character;
} speller;

/* Returns whether the text has a byte that may start a character which XML cannot hold. */
static bool add_escaped(mw_buf *out, mw_str text, const char *const *table)
{
    bool is_suspect = false;
    size_t plain = 0;
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        is_suspect |= byte < ' ' || byte == LEAD_OF_FFFE;
        if (MW_UNLIKELY(table[byte])) {
            mw_buf_add(out, text.data + plain, i - plain);
            mw_buf_add_text(out, table[byte]);
            plain = i + 1;
        }
    }
    if (plain < text.size)
        mw_buf_add(out, text.data + plain, text.size - plain);
    return is_suspect;
}

static bool is_written(const speller *s, const mw_xml_part *part)
{
    if (!part->port)
        return true;
    const mw_value *value = &s->slots[part->port->slot];
    if (mw_is_null(value))
        return s->writer->shape->writes_nulls;
    return !(s->writer->shape->omits_empty_strings && mw_type_has_bytes(value->type) && value->text.size == 0);
}

static void add_value(speller *s, const mw_xml_part *part, const char *const *table)
{
    const mw_value *value = &s->slots[part->port->slot];
    s->values++;
    if (mw_is_null(value))
        return;
    mw_buf *spelling = &s->writer->value;
    if (value->type != MW_STRING) {
        spelling->size = 0;
        (s->writer->shape->joins_times ? mw_field_write_joined : mw_field_write)(&part->field, value, spelling);
    }
    mw_str text = value->type == MW_STRING ? value->text : mw_buf_str(spelling);
    if (add_escaped(s->out, text, table) && !s->bad_port) {
        s->bad_character = mw_xml_forbidden_character(text);
        s->bad_port = s->bad_character == MW_BAD_CHARACTER ? NULL : part->port;
    }
}

static void add_attributes(speller *s, const mw_xml_element *element)
{
    MW_EACH (attribute, &element->attributes) {
        if (!is_written(s, attribute))
            continue;
        mw_buf_add_byte(s->out, ' ');
        mw_buf_add_text(s->out, attribute->name);
        mw_buf_add_str(s->out, mw_str_of("=\""));
        if (attribute->port)
            add_value(s, attribute, in_attribute);
        else
            add_escaped(s->out, mw_str_of(attribute->fixed), in_attribute);
        mw_buf_add_byte(s->out, '"');
    }
}

static void start_line(mw_buf *out, size_t depth)
{
    mw_buf_add_byte(out, '\n');
    mw_buf_repeat(out, ' ', depth * INDENT_WIDTH);
}

static void add_start(mw_buf *out, const mw_xml_element *element, bool on_own_line)
{
    if (on_own_line)
        start_line(out, element->depth);
    mw_buf_add_byte(out, '<');
    mw_buf_add_str(out, element->name);
}

static void add_end(mw_buf *out, const mw_xml_element *element, bool on_own_line)
{
    if (on_own_line)
        start_line(out, element->depth);
    mw_buf_add_str(out, mw_str_of("</"));
    mw_buf_add_str(out, element->name);
    mw_buf_add_byte(out, '>');
}

static void add_element(speller *s, const mw_xml_element *element, bool on_own_line);

static void add_part(speller *s, const mw_xml_part *part, bool indents)
{
    if (part->child)
        add_element(s, part->child, indents);
    else if (is_written(s, part))
        add_value(s, part, in_text);
}

/* An element off the repeating path. With no value anywhere inside, it is taken back. */
static void add_element(speller *s, const mw_xml_element *element, bool on_own_line)
{
    size_t start = s->out->size;
    size_t values = s->values;
    bool indents = on_own_line && !element->has_text; /* white space beside text would change the text */
    add_start(s->out, element, on_own_line);
    add_attributes(s, element);
    mw_buf_add_byte(s->out, '>');
    size_t content = s->out->size;
    MW_EACH (part, &element->content)
        add_part(s, part, indents);
    if (s->values == values) {
        s->out->size = start;
    } else if (s->out->size == content) {
        s->out->size--;
        mw_buf_add_str(s->out, mw_str_of("/>"));
    } else {
        add_end(s->out, element, indents);
    }
}

static void spell_level(speller *s, size_t depth)
{
    const mw_xml_shape *shape = s->writer->shape;
    const mw_xml_element *inner = depth + 1 < shape->path_length ? shape->path[depth + 1] : NULL;
    mw_xml_level *level = &s->writer->next[depth];
    s->out = &level->text;
    s->out->size = 0;
    s->values = 0;
    add_attributes(s, shape->path[depth]);
    level->before_at = level->after_at = s->out->size;
    MW_EACH (part, &shape->path[depth]->content) {
        if (inner && part->child == inner)
            level->after_at = s->out->size;
        else
            add_part(s, part, depth < s->writer->indented);
    }
    level->has_values = s->values > 0;
}

mw_status mw_xml_writer_take(mw_xml_writer *writer, const mw_value *slots, mw_error *error)
{
    speller s = {.writer = writer, .slots = slots};
    for (size_t depth = 0; depth < writer->shape->path_length; depth++)
        spell_level(&s, depth);
    if (s.bad_port)
        return mw_row_error(error, "%s: XML cannot hold the character U+%04X", s.bad_port->name,
                            (unsigned)s.bad_character);
    return MW_OK;
}

static bool level_changes(const mw_xml_writer *writer, size_t depth)
{
    const mw_xml_level *now = &writer->levels[depth];
    const mw_xml_level *next = &writer->next[depth];
    return now->before_at != next->before_at || now->after_at != next->after_at ||
           now->has_values != next->has_values || !mw_str_equal(mw_buf_str(&now->text), mw_buf_str(&next->text));
}

bool mw_xml_writer_root_changes(const mw_xml_writer *writer)
{
    return level_changes(writer, 0);
}

static void close_start_tag(mw_xml_writer *writer)
{
    if (writer->lacks_close)
        mw_buf_add_byte(&writer->text, '>');
    writer->lacks_close = false;
}

static void add_content(mw_xml_writer *writer, const mw_xml_level *level, size_t from, size_t to)
{
    if (from == to)
        return;
    close_start_tag(writer);
    mw_buf_add(&writer->text, level->text.data + from, to - from);
}

static void open_level(mw_xml_writer *writer)
{
    size_t depth = writer->open++;
    const mw_xml_level *level = &writer->levels[depth];
    close_start_tag(writer);
    add_start(&writer->text, writer->shape->path[depth], depth > 0 && depth <= writer->indented);
    mw_buf_add(&writer->text, level->text.data, level->before_at);
    writer->lacks_close = true;
    add_content(writer, level, level->before_at, level->after_at);
}

static void close_level(mw_xml_writer *writer)
{
    size_t depth = --writer->open;
    const mw_xml_level *level = &writer->levels[depth];
    add_content(writer, level, level->after_at, level->text.size);
    if (writer->lacks_close)
        mw_buf_add_str(&writer->text, mw_str_of("/>"));
    else
        add_end(&writer->text, writer->shape->path[depth], depth < writer->indented);
    writer->lacks_close = false;
}

void mw_xml_writer_add(mw_xml_writer *writer)
{
    const mw_xml_shape *shape = writer->shape;
    if (writer->open == 0 && shape->has_declaration)
        mw_buf_add_text(&writer->text, shape->indents ? DECLARATION "\n" : DECLARATION);
    size_t shared = 0;
    while (shared < writer->open && shared + 1 < shape->path_length && !level_changes(writer, shared))
        shared++;
    while (writer->open > shared)
        close_level(writer);

    mw_xml_level *earlier = writer->levels;
    writer->levels = writer->next;
    writer->next = earlier;
    size_t wanted = shape->path_length;
    while (!writer->keeps_empty_rows && wanted > 1 && !writer->levels[wanted - 1].has_values)
        wanted--;
    while (writer->open < wanted)
        open_level(writer);
}

void mw_xml_writer_end(mw_xml_writer *writer)
{
    while (writer->open)
        close_level(writer);
}

void mw_xml_writer_init(mw_xml_writer *writer, const mw_xml_shape *shape)
{
    *writer = (mw_xml_writer){.shape = shape,
                              .levels = mw_calloc(shape->path_length, sizeof(mw_xml_level)),
                              .next = mw_calloc(shape->path_length, sizeof(mw_xml_level))};
    while (shape->indents && writer->indented < shape->path_length && !shape->path[writer->indented]->has_text)
        writer->indented++;
}

void mw_xml_writer_free(mw_xml_writer *writer)
{
    for (size_t depth = 0; writer->shape && depth < writer->shape->path_length; depth++) {
        mw_buf_free(&writer->levels[depth].text);
        mw_buf_free(&writer->next[depth].text);
    }
    free(writer->levels);
    free(writer->next);
    mw_buf_free(&writer->text);
    mw_buf_free(&writer->value);
}

void mw_xml_add_escaped(mw_buf *out, mw_str text, bool is_attribute)
{
    add_escaped(out, text, is_attribute ? in_attribute : in_text);
}
