/* A document's canonical text. It is written here because libxml2's writers accept text that XML cannot hold, and
 * cannot keep a group on one line with its condition. */
#include "engine/base/file.h"
#include "engine/base/utf8.h"
#include "engine/model/document/element_text.h"
#include "engine/model/plan/kind.h"
#include "engine/model/xml/xml.h"

enum { INDENT = 2 };

typedef struct writer {
    mw_buf *out;
    const mw_element *unfit; /* the first whose text XML cannot hold */
    int32_t unfit_character;
} writer;

typedef enum context { IN_TEXT, IN_ATTRIBUTE, IN_COMMENT } context;

static bool fits_xml(int32_t character)
{
    if (character < ' ')
        return character == '\t' || character == '\n' || character == '\r';
    return character != 0xFFFE && character != 0xFFFF;
}

bool mw_xml_can_hold(mw_str text)
{
    while (text.size)
        if (!fits_xml(mw_utf8_take(&text)))
            return false;
    return true;
}

/* What stands for the character at this point, or NULL for itself. */
static const char *escape_of(const mw_buf *out, int32_t character, mw_str rest, context where)
{
    if (where == IN_COMMENT)
        return character == '-' && (!rest.size || rest.data[0] == '-') ? "- " : NULL;
    switch (character) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return memcmp(out->data + out->size - 2, "]]", 2) == 0 ? "&gt;" : NULL;
    case '\r':
        return "&#13;";
    case '"':
        return where == IN_ATTRIBUTE ? "&quot;" : NULL;
    case '\n':
        return where == IN_ATTRIBUTE ? "&#10;" : NULL;
    case '\t':
        return where == IN_ATTRIBUTE ? "&#9;" : NULL;
    default:
        return NULL;
    }
}

/* Takes off the bytes that stand for themselves anywhere. The designer writes the whole mapping after each edit. */
static mw_str take_plain(mw_str *text)
{
    size_t size = 0;
    for (char byte; size < text->size && (byte = text->data[size]) >= ' ' && byte <= '~'; size++)
        if (byte == '&' || byte == '<' || byte == '>' || byte == '"' || byte == '-')
            break;
    *text = (mw_str){text->data + size, text->size - size};
    return (mw_str){text->data - size, size};
}

static void write_text(writer *to, const mw_element *owner, mw_str text, context where)
{
    for (mw_buf_add_str(to->out, take_plain(&text)); text.size; mw_buf_add_str(to->out, take_plain(&text))) {
        const char *start = text.data;
        int32_t character = mw_utf8_take(&text);
        if (!fits_xml(character) && !to->unfit) {
            to->unfit = owner;
            to->unfit_character = character;
        }
        const char *escape = escape_of(to->out, character, text, where);
        mw_buf_add_str(to->out, escape ? mw_str_of(escape) : (mw_str){start, (size_t)(text.data - start)});
    }
}

static void write_attribute(writer *to, const mw_element *element, const char *key, const char *value)
{
    mw_buf_add_byte(to->out, ' ');
    mw_buf_add_text(to->out, key);
    mw_buf_add_text(to->out, "=\"");
    write_text(to, element, mw_str_of(value), IN_ATTRIBUTE);
    mw_buf_add_byte(to->out, '"');
}

static void write_attributes(writer *to, const mw_element *element)
{
    MW_EACH_PROP (prop, element) {
        const char *value = prop->home == MW_IN_ATTRIBUTE ? mw_attribute_of(element, prop->key) : NULL;
        if (value && (prop->is_spelt_out || !prop->initial || strcmp(value, prop->initial) != 0))
            write_attribute(to, element, prop->key, value);
    }
    MW_EACH (attribute, &element->attributes) {
        const mw_prop *prop = mw_schema_prop(element->schema, attribute->key);
        if (!prop || prop->home != MW_IN_ATTRIBUTE)
            write_attribute(to, element, attribute->key, attribute->value);
    }
}

static void write_comment(writer *to, const mw_element *comment)
{
    const char *target = mw_given(comment, MW_COMMENT_TARGET), *text = comment->text ? comment->text : "";
    if (target) {
        mw_buf_printf(to->out, "<?%s%s%s?>", target, text[0] ? " " : "", text);
        return;
    }
    mw_buf_add_text(to->out, "<!--");
    write_text(to, comment, mw_str_of(text), IN_COMMENT);
    mw_buf_add_text(to->out, "-->");
}

/* A group with its condition, or a target with its input. */
static bool shares_line_with_child(const mw_element *element)
{
    const mw_element *child = element->children.count == 1 ? element->children.items[0] : NULL;
    if (!child || !child->tag || child->children.count)
        return false;
    const mw_prop *prop = mw_schema_prop(element->schema, child->tag);
    const mw_kind *kind = mw_kind_of(element);
    return (prop && prop->home == MW_IN_CHILD) ||
           (kind && kind->role == MW_TARGET && child->schema == &mw_schema_input);
}

static void start_line(writer *to, size_t depth)
{
    mw_buf_add_byte(to->out, '\n');
    mw_buf_repeat(to->out, ' ', depth * INDENT);
}

static void write_element(writer *to, const mw_element *element, size_t depth);

static void write_children_on_lines(writer *to, const mw_element *element, size_t depth)
{
    MW_EACH (child, &element->children) {
        if (!(*child)->tag && mw_given(*child, MW_COMMENT_TRAILS) && !element->text &&
            (child == element->children.items || child[-1]->tag))
            mw_buf_add_byte(to->out, ' ');
        else
            start_line(to, depth + 1);
        write_element(to, *child, depth + 1);
    }
    start_line(to, depth);
}

static void write_element(writer *to, const mw_element *element, size_t depth)
{
    if (!element->tag) {
        write_comment(to, element);
        return;
    }
    mw_str text = mw_text_kept(element, mw_str_of(element->text ? element->text : ""));
    mw_buf_printf(to->out, "<%s", element->tag);
    write_attributes(to, element);
    if (!text.size && !element->children.count && element->parent) {
        mw_buf_add_text(to->out, "/>");
        return;
    }
    mw_buf_add_byte(to->out, '>');
    write_text(to, element, text, IN_TEXT);
    if (mw_text_is_exact(element) || shares_line_with_child(element) || (text.size && !element->children.count)) {
        MW_EACH (child, &element->children)
            write_element(to, *child, depth);
    } else {
        write_children_on_lines(to, element, depth);
    }
    mw_buf_printf(to->out, "</%s>", element->tag);
}

static mw_status refuse_unfit(const writer *to, mw_error *error)
{
    mw_arena arena = {0};
    const char *path = mw_place_of(&arena, to->unfit, NULL).path;
    if (to->unfit_character == MW_BAD_CHARACTER)
        mw_fail(error, "%s holds bytes that are not UTF-8", path ? path : "the mapping");
    else
        mw_fail(error, "%s holds the character U+%04X, which XML cannot; in an expression, write CHR(%d)",
                path ? path : "the mapping", (unsigned)to->unfit_character, (int)to->unfit_character);
    mw_arena_free(&arena);
    return MW_FAILED;
}

mw_status mw_document_write(const mw_document *document, mw_buf *out, mw_error *error)
{
    writer to = {.out = out};
    size_t start = out->size;
    mw_buf_add_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    MW_EACH (comment, &document->before) {
        write_comment(&to, *comment);
        start_line(&to, 0);
    }
    write_element(&to, document->root, 0);
    start_line(&to, 0);
    MW_EACH (comment, &document->after) {
        write_comment(&to, *comment);
        start_line(&to, 0);
    }
    if (out->size - start > MW_MOST_MAPPING_BYTES)
        return mw_fail(error, "the mapping is larger than the limit of %d MB", MW_MOST_MAPPING_BYTES >> 20);
    return to.unfit ? refuse_unfit(&to, error) : MW_OK;
}

mw_status mw_document_save(const mw_document *document, const char *path, mw_error *error)
{
    mw_buf xml = {0};
    mw_status status = mw_document_write(document, &xml, error);
    if (status == MW_OK)
        status = mw_file_replace(path, mw_buf_str(&xml), error);
    mw_buf_free(&xml);
    return status;
}
