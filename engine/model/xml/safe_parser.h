/* libxml2, set up so that it loads nothing, expands no entity, prints nothing, stops at limits and says what is wrong
 * in a user's words. Whatever parses XML goes through here. */
#pragma once

#include "engine/base/basics.h"

#include <libxml/parser.h>

enum { MW_XML_MOST_DEPTH = 200, MW_XML_MOST_ATTRIBUTES = 1000, MW_XML_MOST_NAMES = 100000 };

typedef enum mw_xml_fault { MW_XML_SOUND, MW_XML_MALFORMED, MW_XML_FORBIDDEN, MW_XML_PAST_LIMIT } mw_xml_fault;

/* Set the options and zero the rest. */
typedef struct mw_xml_parsing {
    bool allows_doctype;       /* one that only names a DTD, which is never loaded */
    const char *encoding_hint; /* instead of the advice to declare it; or NULL */
    size_t most_parts;         /* elements, attributes and comments together; 0: no limit */

    /* The first fault, after which the parser stops. */
    mw_xml_fault fault;
    int line;
    mw_error error;
    const char *hint; /* static full sentences, or NULL */

    size_t parts;
    xmlSAXHandler inner;
} mw_xml_parsing;

/* The tree, for xmlFreeDoc, or NULL with the fault in `guard`. */
xmlDoc *mw_xml_read(mw_str text, mw_xml_parsing *parsing);
/* The line on which an element's start tag opens, in a tree that a guarded parser built. */
int mw_xml_line(const xmlNode *element);

/* A guarded push parser, for xmlFreeParserCtxt. With `is_utf8`, it ignores the encoding that a document declares. */
xmlParserCtxt *mw_xml_push_parser(xmlSAXHandler *handlers, bool is_utf8, mw_xml_parsing *parsing);
/* Feeds it, up to the first fault. */
void mw_xml_push(xmlParserCtxt *parser, mw_str text, bool is_last);
