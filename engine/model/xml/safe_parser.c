/* The guard stands between libxml2's parser and its SAX handlers. */
#include "engine/model/xml/safe_parser.h"

#include "engine/base/text_file.h"

#include <libxml/SAX2.h>
#include <libxml/parserInternals.h>
#include <pthread.h>

enum { OPTIONS = XML_PARSE_NONET | XML_PARSE_BIG_LINES };
/* How many entries of the parser's own tables one attribute and one namespace take. */
enum { ATTRIBUTE_ENTRIES = 5, NAMESPACE_ENTRIES = 2 };

static const char less_than_hint[] = "Write < as &lt;, or put the text between <![CDATA[ and ]]>.";
static const char ampersand_hint[] = "Write & as &amp;, or put the text between <![CDATA[ and ]]>.";
static const char encoding_hint[] = "Save the file as UTF-8, or name its encoding in <?xml ...?> on the first line.";
static const char dtd_name_slip[] = "the DTD's name holds >, or lacks its closing quote";
static const char dtd_name_hint[] = "Remove the DOCTYPE, since a DTD is never loaded.";

/* The slips that people make when they type XML. */
static const struct slip {
    xmlParserErrors code;
    const char *message, *hint;
} slips[] = {
    {XML_ERR_LT_IN_ATTRIBUTE, "an attribute's value holds a bare <, or lacks its closing quote", "Write < as &lt;."},
    {XML_ERR_ENTITYREF_SEMICOL_MISSING, "a bare & stands in the text", ampersand_hint},
    {XML_ERR_ATTRIBUTE_NOT_STARTED, "an attribute's value is not between straight quotes",
     "Write it as name=\"value\"."},
    {XML_ERR_ATTRIBUTE_WITHOUT_VALUE, "an attribute has no value, or a bare < stands in the text", less_than_hint},
    {XML_ERR_GT_REQUIRED, "a tag is not closed by >, or a bare < stands in the text", less_than_hint},
    {XML_ERR_SPACE_REQUIRED, "a space is missing between attributes, or a value holds its own quote",
     "Inside a value, write \" as &quot;."},
    {XML_ERR_LITERAL_NOT_FINISHED, dtd_name_slip, dtd_name_hint},
    {XML_ERR_HYPHEN_IN_COMMENT, "an XML comment cannot hold --", "Put a space between the hyphens."},
    {XML_ERR_RESERVED_XML_NAME, "<?xml ...?> is not at the very start of the file", "Remove what stands before it."},
    {XML_ERR_DOCUMENT_EMPTY, "the text is empty, or is not XML", NULL},
    {XML_ERR_DOCUMENT_END, "the XML is cut short, or something follows its last closing tag", NULL},
};

/* True when this is the first fault, which the caller then describes. */
static bool note_fault(xmlParserCtxt *parser, mw_xml_fault fault)
{
    mw_xml_parsing *parsing = parser->_private;
    if (parsing->fault)
        return false;
    parsing->fault = fault;
    parsing->line = xmlSAX2GetLineNumber(parser);
    return true;
}

static void describe(mw_xml_parsing *parsing, const xmlError *problem)
{
    const char *said = problem->message ? problem->message : "";
    for (size_t i = 0; i < MW_COUNT(slips); i++)
        if ((int)slips[i].code == problem->code) {
            mw_fail(&parsing->error, "%s", slips[i].message);
            parsing->hint = slips[i].hint;
            return;
        }
    if (problem->code == XML_ERR_NAME_REQUIRED) {
        bool is_reference = strstr(said, "EntityRef") != NULL;
        mw_fail(&parsing->error,
                is_reference ? "a bare & stands in the text" : "a bare < stands in the text, or a tag is misspelt");
        parsing->hint = is_reference ? ampersand_hint : less_than_hint;
    } else if (problem->code == XML_ERR_UNDECLARED_ENTITY || problem->code == XML_WAR_UNDECLARED_ENTITY) {
        mw_fail(&parsing->error, "the entity &%.80s; is not one of XML's own", problem->str1 ? problem->str1 : "");
        parsing->hint = "Write the character itself, and & as &amp;.";
    } else if (problem->code == XML_ERR_TAG_NAME_MISMATCH && problem->str1 && problem->str2) {
        mw_fail(&parsing->error, "</%.80s> stands where <%.80s> of line %d must be closed", problem->str2,
                problem->str1, problem->int1);
    } else if (problem->code == XML_ERR_TAG_NOT_FINISHED && problem->str1) {
        mw_fail(&parsing->error, "the XML is cut short: <%.80s> of line %d is never closed", problem->str1,
                problem->int1);
    } else if (strstr(said, "not proper UTF-8") || problem->code == XML_I18N_CONV_FAILED ||
               problem->code == XML_ERR_INVALID_ENCODING) {
        const char *byte = strstr(said, "0x");
        mw_fail(&parsing->error, "%s%.4s is not %s", byte ? "byte " : "a byte", byte ? byte : "",
                strstr(said, "UTF-8") ? "UTF-8 text" : "text in the file's encoding");
        parsing->hint = encoding_hint;
    } else if (strstr(said, "huge text node") || strstr(said, "Huge input") || strstr(said, "too long") ||
               strstr(said, "too big")) {
        parsing->fault = MW_XML_PAST_LIMIT;
        mw_fail(&parsing->error, "a name or a value is longer than the limit, which for a value is 10 MB");
    } else {
        mw_fail(&parsing->error, "the XML is not well formed: %.*s", (int)strcspn(said, "\n"), said);
    }
}

/* Stopping the parser from here would free input that it is still reading, so it only loses its handlers. */
static void on_error(void *context, xmlError *problem)
{
    xmlParserCtxt *parser = context;
    mw_xml_parsing *parsing = parser->_private;
    if ((problem->level < XML_ERR_ERROR && problem->code != XML_WAR_UNDECLARED_ENTITY) ||
        problem->code == XML_WAR_NS_URI)
        return;
    if (note_fault(parser, MW_XML_MALFORMED))
        describe(parsing, problem);
    if (parsing->hint == encoding_hint && parsing->encoding_hint)
        parsing->hint = parsing->encoding_hint;
    parser->wellFormed = 0;
    parser->disableSAX = 1;
}

static void refuse(xmlParserCtxt *parser, const char *what)
{
    mw_xml_parsing *parsing = parser->_private;
    if (note_fault(parser, MW_XML_FORBIDDEN))
        mw_fail(&parsing->error, "%s is not allowed, since entities and DTDs are never loaded; remove it", what);
    xmlStopParser(parser);
}

/* A push parser fails on a > in the DTD's name only if a block ends soon after it, so it is refused everywhere. */
static void on_doctype(void *context, const xmlChar *name, const xmlChar *public_id, const xmlChar *system_id)
{
    (void)name, (void)public_id;
    xmlParserCtxt *parser = context;
    mw_xml_parsing *parsing = parser->_private;
    if (!parsing->allows_doctype)
        refuse(parser, "a DOCTYPE");
    else if (*parser->input->cur == '[')
        refuse(parser, "a DOCTYPE with declarations of its own");
    else if (xmlStrchr(system_id, '>') && note_fault(parser, MW_XML_MALFORMED)) {
        mw_fail(&parsing->error, "%s", dtd_name_slip);
        parsing->hint = dtd_name_hint;
    }
}

static void note_limit(xmlParserCtxt *parser, const char *what, size_t limit)
{
    mw_xml_parsing *parsing = parser->_private;
    if (note_fault(parser, MW_XML_PAST_LIMIT))
        mw_fail(&parsing->error, "the XML is past the limit of %zu %s", limit, what);
}

/* False, with the parser stopped, after any fault. */
static bool admit(xmlParserCtxt *parser, size_t parts)
{
    mw_xml_parsing *parsing = parser->_private;
    parsing->parts += parts;
    if (parsing->most_parts && parsing->parts > parsing->most_parts)
        note_limit(parser, "elements, attributes and comments", parsing->most_parts);
    if (parsing->fault)
        xmlStopParser(parser);
    return !parsing->fault;
}

/* The parser stands at the tag's end, and no < can stand inside a tag. */
static int line_of_open_tag(xmlParserCtxt *parser)
{
    int line = xmlSAX2GetLineNumber(parser);
    for (const xmlChar *at = parser->input->cur; at > parser->input->base && *--at != '<';)
        line -= *at == '\n';
    return line;
}

static void on_element(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                       int namespace_count, const xmlChar **namespaces, int attribute_count, int defaulted_count,
                       const xmlChar **attributes)
{
    xmlParserCtxt *parser = context;
    const mw_xml_parsing *parsing = parser->_private;
    if (parser->nameNr >= MW_XML_MOST_DEPTH)
        note_limit(parser, "levels of nesting", MW_XML_MOST_DEPTH);
    if (attribute_count + namespace_count > MW_XML_MOST_ATTRIBUTES)
        note_limit(parser, "attributes on one element", MW_XML_MOST_ATTRIBUTES);
    if (!admit(parser, 1 + (size_t)attribute_count + (size_t)namespace_count) || !parsing->inner.startElementNs)
        return;
    const xmlNode *parent = parser->node;
    parsing->inner.startElementNs(parser, name, prefix, uri, namespace_count, namespaces, attribute_count,
                                  defaulted_count, attributes);
    if (parser->node && parser->node != parent) /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only a number */
        parser->node->_private = (void *)(intptr_t)line_of_open_tag(parser);
}

static void on_comment(void *context, const xmlChar *text)
{
    xmlParserCtxt *parser = context;
    const mw_xml_parsing *parsing = parser->_private;
    if (admit(parser, 1) && parsing->inner.comment)
        parsing->inner.comment(parser, text);
}

static void on_instruction(void *context, const xmlChar *target, const xmlChar *text)
{
    xmlParserCtxt *parser = context;
    const mw_xml_parsing *parsing = parser->_private;
    if (admit(parser, 1) && parsing->inner.processingInstruction)
        parsing->inner.processingInstruction(parser, target, text);
}

static void start_library(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
}

/* Faults of encoding and input are reported to the thread as well as to the parser. */
static void stay_silent(void *context, xmlError *problem)
{
    (void)context, (void)problem;
}

/* The parser's SAX handlers must be set already, and be passed the parser itself. It takes parser->_private. */
static void make_safe(xmlParserCtxt *parser, mw_xml_parsing *parsing)
{
    start_library();
    xmlSetStructuredErrorFunc(NULL, stay_silent);
    xmlCtxtUseOptions(parser, OPTIONS);
    xmlSAXHandler *sax = parser->sax;
    parser->_private = parsing;
    parsing->inner = *sax;
    sax->serror = on_error;
    sax->internalSubset = on_doctype;
    sax->externalSubset = NULL;
    sax->resolveEntity = NULL;
    sax->entityDecl = NULL;
    sax->startElementNs = on_element;
    sax->comment = on_comment;
    sax->processingInstruction = on_instruction;
}

typedef struct feed {
    xmlParserCtxt *parser;
    mw_str rest;
} feed;

/* libxml2 compares a tag's attributes in pairs before any handler sees them, so a huge tag must be cut off here. */
static int feed_parser(void *context, char *into, int room)
{
    feed *source = context;
    xmlParserCtxt *parser = source->parser;
    const mw_xml_parsing *parsing = parser->_private;
    if (parser->maxatts > 4 * ATTRIBUTE_ENTRIES * MW_XML_MOST_ATTRIBUTES ||
        parser->nsNr > NAMESPACE_ENTRIES * MW_XML_MOST_ATTRIBUTES)
        note_limit(parser, "attributes on one element", MW_XML_MOST_ATTRIBUTES);
    size_t size = parsing->fault ? 0 : MW_MIN(source->rest.size, (size_t)room);
    if (size) {
        memcpy(into, source->rest.data, size);
        source->rest = (mw_str){source->rest.data + size, source->rest.size - size};
    }
    return (int)size;
}

static xmlDoc *read_tree(mw_str text, int options, mw_xml_parsing *parsing)
{
    start_library();
    feed source = {xmlNewParserCtxt(), text};
    if (!source.parser)
        mw_out_of_memory();
    make_safe(source.parser, parsing);
    xmlSetStructuredErrorFunc(source.parser, on_error);
    xmlDoc *tree = xmlCtxtReadIO(source.parser, feed_parser, NULL, &source, NULL, NULL, options);
    xmlSetStructuredErrorFunc(NULL, stay_silent);
    if (!xmlDocGetRootElement(tree) && note_fault(source.parser, MW_XML_MALFORMED))
        mw_fail(&parsing->error, "the text is not XML");
    xmlFreeParserCtxt(source.parser);
    if (!parsing->fault)
        return tree;
    xmlFreeDoc(tree);
    return NULL;
}

/* An editor that saves a file with a mark leaves its declaration as it was, so the mark wins. */
xmlDoc *mw_xml_read(mw_str text, mw_xml_parsing *parsing)
{
    if (!mw_text_mark_of(text).encoding)
        return read_tree(text, OPTIONS, parsing);
    mw_buf decoded = {0};
    size_t line = 0;
    xmlDoc *tree = NULL;
    if (mw_text_decode(text, &decoded, &line, &parsing->error) == MW_OK) {
        tree = read_tree(mw_buf_str(&decoded), OPTIONS | XML_PARSE_IGNORE_ENC, parsing);
    } else {
        parsing->fault = MW_XML_MALFORMED;
        parsing->line = (int)line;
    }
    mw_buf_free(&decoded);
    return tree;
}

int mw_xml_line(const xmlNode *element)
{
    return (int)(intptr_t)element->_private;
}

xmlParserCtxt *mw_xml_push_parser(xmlSAXHandler *handlers, bool is_utf8, mw_xml_parsing *parsing)
{
    start_library();
    xmlParserCtxt *parser = xmlCreatePushParserCtxt(handlers, NULL, NULL, 0, NULL);
    if (!parser)
        mw_out_of_memory();
    xmlCtxtUseOptions(parser, OPTIONS | (is_utf8 ? XML_PARSE_IGNORE_ENC : 0));
    make_safe(parser, parsing);
    return parser;
}

/* A push parser waits for the whole of a tag, so its attributes are counted while it does. */
static void count_waiting_attributes(xmlParserCtxt *parser)
{
    size_t count = 0;
    const xmlChar *at = parser->input->cur, *end = parser->input->end;
    for (; at && at < end && count <= MW_XML_MOST_ATTRIBUTES; at = at ? at + 1 : NULL)
        if (*at == '"' || *at == '\'') {
            at = memchr(at + 1, *at, (size_t)(end - at - 1));
            count++;
        }
    if (count > MW_XML_MOST_ATTRIBUTES)
        note_limit(parser, "attributes on one element", MW_XML_MOST_ATTRIBUTES);
}

/* A push parser keeps every name, and would wait for the ; after a bare & through the rest of the file. */
static void check_progress(xmlParserCtxt *parser)
{
    enum { LONGEST_REFERENCE = 1000 };
    mw_xml_parsing *parsing = parser->_private;
    if (parser->instate == XML_PARSER_START_TAG)
        count_waiting_attributes(parser);
    if (xmlDictSize(parser->dict) > MW_XML_MOST_NAMES)
        note_limit(parser, "different names", MW_XML_MOST_NAMES);
    if (parser->instate == XML_PARSER_CONTENT && parser->input->end - parser->input->cur > LONGEST_REFERENCE &&
        *parser->input->cur == '&' && note_fault(parser, MW_XML_MALFORMED)) {
        mw_fail(&parsing->error, "a bare & stands in the text");
        parsing->hint = ampersand_hint;
    }
}

/* Left to itself, the parser blames whatever the end happens to interrupt. */
static void finish(xmlParserCtxt *parser)
{
    mw_xml_parsing *parsing = parser->_private;
    const xmlParserInput *input = parser->input;
    bool ends_early = parser->instate != XML_PARSER_EPILOG &&
                      (input->cur == input->end || parser->instate == XML_PARSER_CDATA_SECTION ||
                       !memchr(input->cur, '>', (size_t)(input->end - input->cur)));
    const char *open = parser->nameNr ? (const char *)parser->name : NULL;
    xmlParseChunk(parser, NULL, 0, true);
    if (!ends_early || parsing->fault != MW_XML_MALFORMED || (parsing->hint && strstr(parsing->hint, "encoding")))
        return;
    parsing->hint = NULL;
    if (open)
        mw_fail(&parsing->error, "the XML is cut short: <%.80s> is never closed", open);
    else
        mw_fail(&parsing->error, "the XML is empty, or cut short before its first element");
}

void mw_xml_push(xmlParserCtxt *parser, mw_str text, bool is_last)
{
    enum { CHUNK = 32 << 10 };
    const mw_xml_parsing *parsing = parser->_private;
    xmlSetStructuredErrorFunc(parser, on_error);
    for (size_t at = 0; at < text.size && !parsing->fault; at += CHUNK) {
        xmlParseChunk(parser, text.data + at, (int)MW_MIN(text.size - at, CHUNK), false);
        if (!parsing->fault)
            check_progress(parser);
    }
    if (is_last && !parsing->fault)
        finish(parser);
    xmlSetStructuredErrorFunc(NULL, stay_silent);
}
