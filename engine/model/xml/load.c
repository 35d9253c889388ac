/* Turns XML into a document, keeping whatever it does not know. */
#include "engine/base/file.h"
#include "engine/model/document/element_text.h"
#include "engine/model/parameters/passwords.h"
#include "engine/model/xml/tree.h"
#include "engine/model/xml/xml.h"

#include <stdlib.h>

static const char *chars(const xmlChar *text)
{
    return text ? (const char *)text : "";
}

static const char *qualified(mw_arena *arena, const xmlNs *space, const xmlChar *name)
{
    return space && space->prefix ? mw_printf(arena, "%s:%s", chars(space->prefix), chars(name)) : chars(name);
}

static void add_attribute(mw_document *document, mw_element *element, const char *key, const char *value)
{
    mw_arena *arena = &document->arena;
    MW_PUSH(arena, &element->attributes, {mw_strdup(arena, key), mw_strdup(arena, value)});
}

/* libxml2 leaves each & of a namespace's name spelt as a reference. */
static const char *namespace_name(mw_arena *arena, const xmlNs *space)
{
    static const char reference[] = "&#38;";
    mw_buf name = {0};
    for (const char *at = chars(space->href); *at;) {
        mw_buf_add_byte(&name, *at);
        at += strncmp(at, reference, strlen(reference)) == 0 ? strlen(reference) : 1;
    }
    return mw_buf_finish(&name, arena);
}

static void load_attributes(mw_document *document, mw_element *element, const xmlNode *node)
{
    mw_arena *arena = &document->arena;
    for (const xmlNs *space = node->nsDef; space; space = space->next)
        add_attribute(document, element, space->prefix ? mw_printf(arena, "xmlns:%s", chars(space->prefix)) : "xmlns",
                      namespace_name(arena, space));
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next) {
        xmlChar *value = xmlNodeListGetString(node->doc, attribute->children, 1);
        add_attribute(document, element, qualified(arena, attribute->ns, attribute->name), chars(value));
        xmlFree(value);
    }
}

static bool breaks_line(const xmlNode *node)
{
    return node && node->type == XML_TEXT_NODE && strchr(chars(node->content), '\n');
}

static bool is_comment(const xmlNode *node)
{
    return node->type == XML_COMMENT_NODE || node->type == XML_PI_NODE;
}

static mw_element *load_comment(mw_document *document, mw_element *parent, const xmlNode *node)
{
    mw_element *comment = mw_add_child(document, parent, NULL);
    comment->text = mw_strdup(&document->arena, chars(node->content));
    if (node->type == XML_PI_NODE)
        add_attribute(document, comment, MW_COMMENT_TARGET, chars(node->name));
    if (!breaks_line(node->prev) && breaks_line(node->next))
        add_attribute(document, comment, MW_COMMENT_TRAILS, "");
    return comment;
}

static void load_element(mw_document *document, mw_element *element, const xmlNode *node)
{
    mw_buf text = {0};
    element->line = mw_xml_line(node);
    load_attributes(document, element, node);
    for (const xmlNode *child = node->children; child; child = child->next) {
        if (child->type == XML_ELEMENT_NODE)
            load_element(document, mw_add_child(document, element, qualified(&document->arena, child->ns, child->name)),
                         child);
        else if (is_comment(child))
            load_comment(document, element, child);
        else
            mw_buf_add_text(&text, chars(child->content));
    }
    mw_str kept = mw_text_kept(element, mw_buf_str(&text));
    element->text = kept.size ? mw_str_copy(&document->arena, kept) : NULL;
    mw_buf_free(&text);
}

static mw_document *load_tree(const xmlDoc *tree, const char *path)
{
    mw_document *document = mw_document_new(NULL);
    document->path = mw_strdup(&document->arena, path);
    document->root->attributes.count = 0;
    bool is_past_root = false;
    for (const xmlNode *node = tree->children; node; node = node->next) {
        if (node->type == XML_ELEMENT_NODE) {
            load_element(document, document->root, node);
            is_past_root = true;
        } else if (is_comment(node)) {
            mw_element *comment = load_comment(document, document->root, node);
            mw_remove(comment);
            comment->parent = NULL;
            if (is_past_root)
                MW_PUSH(&document->arena, &document->after, comment);
            else
                MW_PUSH(&document->arena, &document->before, comment);
        }
    }
    return document;
}

static bool is_mapping(const xmlNode *root, mw_diags *diags)
{
    const char *tag = qualified(diags->arena, root->ns, root->name);
    if (strcmp(tag, mw_schema_mapping.tag) == 0)
        return true;
    mw_diag *diag = mw_diags_error(diags, "not-a-mapping", (mw_place){.line = mw_xml_line(root)},
                                   "this is not a mapping: it starts with <%.80s>, not <mapping>", tag);
    if (strcmp(tag, "POWERMART") == 0)
        mw_diag_hint(diags, diag, "It is a PowerCenter export. Convert it with mapwright import.");
    return false;
}

static size_t count_nodes(const mw_element *root)
{
    size_t count = 0;
    MW_EACH (child, &root->children)
        count += mw_is_node(*child);
    return count;
}

static bool can_open(const mw_document *document, mw_diags *diags)
{
    mw_place place = {.line = document->root->line};
    const char *format = mw_given(document->root, "format");
    if (format && strtod(format, NULL) > MW_FORMAT_VERSION) {
        mw_diag *diag = mw_diags_error(diags, "newer-format", place,
                                       "this mapping has format %.20s, which is newer than this program's %d", format,
                                       MW_FORMAT_VERSION);
        mw_diag_hint(diags, diag, "Open it with a later release of Mapwright.");
        return false;
    }
    if (count_nodes(document->root) <= MW_MAX_NODES)
        return true;
    mw_diags_error(diags, "limit", place, "the mapping is past the limit of %d nodes", MW_MAX_NODES);
    return false;
}

static void report_fault(const mw_xml_parsing *parsing, mw_str xml, mw_diags *diags)
{
    static const char *const codes[] = {
        [MW_XML_MALFORMED] = "xml", [MW_XML_FORBIDDEN] = "doctype", [MW_XML_PAST_LIMIT] = "limit"};
    static const char export_doctype[] = "<!DOCTYPE POWERMART";
    mw_diag *diag =
        mw_diags_error(diags, codes[parsing->fault], (mw_place){.line = parsing->line}, "%s", parsing->error.text);
    diag->hint = parsing->hint;
    if (parsing->fault == MW_XML_FORBIDDEN && memmem(xml.data, xml.size, export_doctype, strlen(export_doctype))) {
        diag->code = "not-a-mapping";
        diag->message = "this is a PowerCenter export, not a mapping";
        diag->hint = "Convert it with mapwright import.";
    }
}

mw_document *mw_document_parse(mw_str xml, const char *path, mw_diags *diags)
{
    if (xml.size > MW_MOST_MAPPING_BYTES) {
        mw_diags_error(diags, "limit", (mw_place){0}, "the mapping is larger than the limit of %d MB",
                       MW_MOST_MAPPING_BYTES >> 20);
        return NULL;
    }
    mw_xml_parsing parsing = {.most_parts = MW_MOST_MAPPING_PARTS};
    xmlDoc *tree = mw_xml_read(xml, &parsing);
    if (!tree) {
        report_fault(&parsing, xml, diags);
        return NULL;
    }
    mw_document *document = is_mapping(xmlDocGetRootElement(tree), diags) ? load_tree(tree, path) : NULL;
    xmlFreeDoc(tree);
    if (document && can_open(document, diags)) {
        mw_hide_passwords(document);
        return document;
    }
    mw_document_release(document);
    return NULL;
}

mw_document *mw_document_load(const char *path, mw_diags *diags)
{
    mw_buf xml = {0};
    mw_error error;
    mw_document *document = NULL;
    if (mw_file_read(path, MW_MOST_MAPPING_BYTES, &xml, &error) == MW_OK)
        document = mw_document_parse(mw_buf_str(&xml), path, diags);
    else
        mw_diags_error(diags, xml.size > MW_MOST_MAPPING_BYTES ? "limit" : "unreadable", (mw_place){0}, "%s",
                       error.text);
    mw_buf_free(&xml);
    return document;
}
