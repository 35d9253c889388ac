#include "engine/model/xml/tree.h"

typedef struct builder {
    mw_xml_parser *parser;
    xmlDoc *tree;
    xmlNode *open; /* the innermost element, or the document */
    mw_buf text;   /* since the last node */
} builder;

static const xmlChar *xml_chars(const char *text)
{
    return (const xmlChar *)text;
}

static xmlNode *append(builder *b, xmlNode *node)
{
    if (!node)
        mw_out_of_memory();
    return xmlAddChild(b->open, node);
}

static void end_text(builder *b)
{
    if (b->text.size)
        append(b, xmlNewDocText(b->tree, xml_chars(mw_buf_text(&b->text))));
    b->text.size = 0;
}

static void on_open(void *context, const mw_xml_tag *tag)
{
    builder *b = context;
    end_text(b);
    xmlNode *element = b->open = append(b, xmlNewDocNode(b->tree, NULL, xml_chars(tag->local), NULL));
    element->_private = (void *)(intptr_t)tag->line; /* NOLINT(performance-no-int-to-ptr): it is only a number */
    for (size_t i = 0; i < tag->namespace_count; i++)
        xmlNewNs(element, xml_chars(tag->namespaces[i].uri ?: ""), xml_chars(tag->namespaces[i].prefix));
    if (tag->uri)
        xmlSetNs(element, xmlSearchNs(b->tree, element, xml_chars(tag->prefix)));
    for (size_t i = 0; i < tag->attribute_count; i++) {
        const mw_xml_attribute *attribute = &tag->attributes[i];
        mw_xml_add_value(attribute, &b->text);
        xmlNewNsProp(element, attribute->prefix ? xmlSearchNs(b->tree, element, xml_chars(attribute->prefix)) : NULL,
                     xml_chars(attribute->local), xml_chars(mw_buf_text(&b->text)));
        b->text.size = 0;
    }
}

static void on_text(void *context, mw_str text)
{
    builder *b = context;
    mw_buf_add_str(&b->text, text);
    if (b->text.size > MW_XML_LONGEST_VALUE)
        mw_xml_refuse_long_value(b->parser);
}

static void on_close(void *context)
{
    builder *b = context;
    end_text(b);
    b->open = b->open->parent;
}

static void on_comment(void *context, const char *target, const char *text)
{
    builder *b = context;
    end_text(b);
    append(b, target ? xmlNewDocPI(b->tree, xml_chars(target), xml_chars(text))
                     : xmlNewDocComment(b->tree, xml_chars(text)));
}

xmlDoc *mw_xml_read(mw_str text, mw_xml_parsing *parsing)
{
    static const mw_xml_handlers handlers = {
        .open = on_open, .text = on_text, .close = on_close, .comment = on_comment};
    builder b = {0};
    b.parser = mw_xml_parser_new(parsing, &handlers, &b);
    if (!(b.tree = xmlNewDoc(xml_chars("1.0"))))
        mw_out_of_memory();
    b.open = (xmlNode *)b.tree;
    mw_xml_push(b.parser, text, true);
    mw_xml_parser_free(b.parser);
    mw_buf_free(&b.text);
    if (!parsing->fault)
        return b.tree;
    xmlFreeDoc(b.tree);
    return NULL;
}

int mw_xml_line(const xmlNode *element)
{
    return (int)(intptr_t)element->_private;
}
