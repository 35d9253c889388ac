/* A whole XML document as libxml2's tree, read through the safe parser. */
#pragma once

#include "engine/model/xml/safe_parser.h"

#include <libxml/parser.h>

/* The tree, for xmlFreeDoc, or NULL with the fault in `parsing`. A CDATA section is plain text in it. */
xmlDoc *mw_xml_read(mw_str text, mw_xml_parsing *parsing);
/* The line on which an element's start tag opens, in such a tree. */
int mw_xml_line(const xmlNode *element);
