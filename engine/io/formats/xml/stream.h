/* One XML document as a stream of elements and text, through the safe parser. */
#pragma once

#include "engine/base/buffer.h"
#include "engine/model/xml/safe_parser.h"

/* Set the handlers and zero the rest. It must not move once fed. A handler that fails sets `error`; one that returns
 * anything but MW_OK ends the stream with that status. */
typedef struct mw_xml_stream {
    mw_status (*open)(struct mw_xml_stream *stream, const mw_xml_tag *tag);
    mw_status (*text)(struct mw_xml_stream *stream, mw_str text);
    mw_status (*close)(struct mw_xml_stream *stream);
    bool is_utf8;              /* whatever the document declares */
    const char *encoding_hint; /* as in mw_xml_parsing */

    mw_xml_parsing parsing;
    mw_xml_parser *parser;
    size_t depth; /* of the element that is open, from 1 for the root */
    mw_status status;
    mw_error error;
    uint64_t failed_line;
} mw_xml_stream;

mw_status mw_xml_stream_feed(mw_xml_stream *stream, mw_str text, bool is_last, mw_error *error);
/* Where the parser is, or where it failed. */
uint64_t mw_xml_stream_line(const mw_xml_stream *stream);
/* Leaves it ready for another document. */
void mw_xml_stream_end(mw_xml_stream *stream);
