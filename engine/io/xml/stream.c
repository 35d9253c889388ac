/* One XML document as a stream of elements and text. */
#include "engine/io/xml/stream.h"

#include <libxml/SAX2.h>

static mw_xml_stream *stream_of(void *parser)
{
    return ((xmlParserCtxt *)parser)->_private;
}

static void settle(mw_xml_stream *stream, mw_status status)
{
    if (status == MW_OK)
        return;
    stream->failed_line = mw_xml_stream_line(stream);
    stream->status = status;
}

static void on_open(void *parser, const xmlChar *local, const xmlChar *prefix, const xmlChar *uri, int namespace_count,
                    const xmlChar **namespaces, int attribute_count, int defaulted_count, const xmlChar **attributes)
{
    (void)namespace_count, (void)namespaces, (void)defaulted_count;
    mw_xml_stream *stream = stream_of(parser);
    mw_xml_tag tag = {(const char *)local, (const char *)prefix, (const char *)uri,
                      (const mw_xml_attribute *)attributes, (size_t)attribute_count};
    stream->depth++;
    if (stream->status == MW_OK)
        settle(stream, stream->open(stream, &tag));
}

static void on_close(void *parser, const xmlChar *local, const xmlChar *prefix, const xmlChar *uri)
{
    (void)local, (void)prefix, (void)uri;
    mw_xml_stream *stream = stream_of(parser);
    if (stream->status == MW_OK && !stream->parsing.fault)
        settle(stream, stream->close(stream));
    stream->depth--;
}

static void on_text(void *parser, const xmlChar *text, int size)
{
    mw_xml_stream *stream = stream_of(parser);
    if (stream->status == MW_OK && !stream->parsing.fault)
        settle(stream, stream->text(stream, (mw_str){(const char *)text, (size_t)size}));
}

/* The push parser hands over a CDATA section with its line ends as they were written. */
static void on_section(void *parser, const xmlChar *text, int size)
{
    mw_xml_stream *stream = stream_of(parser);
    for (const xmlChar *end = text + size; text != end;) {
        const xmlChar *back = memchr(text, '\r', (size_t)(end - text));
        on_text(parser, text, (int)((back ? back : end) - text));
        text = back ? back + 1 : end;
        if (back && (text == stream->parser->input->end || *text != '\n'))
            on_text(parser, (const xmlChar *)"\n", 1);
    }
}

mw_status mw_xml_stream_feed(mw_xml_stream *stream, mw_str text, bool is_last, mw_error *error)
{
    if (!stream->parser) {
        xmlSAXHandler handlers = {.initialized = XML_SAX2_MAGIC,
                                  .startElementNs = on_open,
                                  .endElementNs = on_close,
                                  .characters = on_text,
                                  .ignorableWhitespace = on_text,
                                  .cdataBlock = on_section};
        stream->parsing = (mw_xml_parsing){.allows_doctype = true, .encoding_hint = stream->encoding_hint};
        stream->parser = mw_xml_push_parser(&handlers, stream->is_utf8, &stream->parsing);
    }
    if (stream->status == MW_OK)
        mw_xml_push(stream->parser, text, is_last);
    if (stream->status == MW_OK && stream->parsing.fault) {
        stream->failed_line = (uint64_t)MW_MAX(stream->parsing.line, 1);
        const char *hint = stream->parsing.hint;
        stream->status =
            mw_fail(&stream->error, "%s%s%s", stream->parsing.error.text, hint ? ". " : "", hint ? hint : "");
    }
    if (stream->status == MW_FAILED)
        *error = stream->error;
    return stream->status;
}

uint64_t mw_xml_stream_line(const mw_xml_stream *stream)
{
    return stream->status != MW_OK ? stream->failed_line : (uint64_t)MW_MAX(xmlSAX2GetLineNumber(stream->parser), 1);
}

void mw_xml_stream_end(mw_xml_stream *stream)
{
    if (stream->parser)
        xmlFreeDoc(stream->parser->myDoc);
    xmlFreeParserCtxt(stream->parser);
    stream->parser = NULL;
    stream->depth = 0;
    stream->status = MW_OK;
}

/* As it expands no entities, the parser leaves & spelt as a reference. */
void mw_xml_add_value(const mw_xml_attribute *attribute, mw_buf *out)
{
    const char *at = attribute->value, *end = attribute->value_end;
    for (const char *mark; (mark = memchr(at, '&', (size_t)(end - at)));) {
        mw_buf_add(out, at, (size_t)(mark + 1 - at));
        at = MW_MIN(mark + strlen("&#38;"), end);
    }
    mw_buf_add(out, at, (size_t)(end - at));
}
