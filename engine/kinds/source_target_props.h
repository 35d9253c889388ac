/* Rows that the property tables of sources, targets and their ports share. */
#pragma once

#include "engine/io/format_props.h"

/* clang-format off */
#define MW_ENCODING_PROP \
    {.key = "encoding", .label = "Encoding", .initial = "UTF-8", .applies = mw_uses_text_file, \
     .help = "Any that iconv knows, such as windows-1252, ISO-8859-1 or UTF-16."}
#define MW_HEADER_PROP(formats) \
    {.key = "header", .label = "Header", .type = MW_PROP_BOOL, .initial = "true", .applies = (formats), \
     .help = "Whether a line names the columns. Without one, the ports are the columns in order."}
#define MW_QUOTE_PROPS \
    {.key = "quote", .label = "Quote", .initial = "\"", .applies = mw_uses_delimited, \
     .help = "The character around a field that holds a delimiter or a line break, or none."}, \
    {.key = "escape", .label = "Escape", .applies = mw_uses_delimited, \
     .help = "A character, such as \\, that makes data of the delimiter, quote or line break after it."}
#define MW_NULL_PROP \
    {.key = "null", .label = "NULL as", .applies = mw_uses_delimited, \
     .help = "The text that stands for NULL, such as \\N. With it, an empty field is an empty string."}
#define MW_MARK_PROPS \
    {.key = "decimal-mark", .label = "Decimal mark", .applies = mw_uses_file, \
     .help = "A point, as by default, or a comma. A port's setting wins over its node's."}, \
    {.key = "thousands", .label = "Thousands separator", .applies = mw_uses_file, \
     .help = "A comma, a point, an apostrophe, space or, as by default, none."}
#define MW_NUMBER_PROPS \
    MW_MARK_PROPS, \
    {.key = "currency", .label = "Currency", .applies = mw_uses_file, \
     .help = "A sign that may stand before or after a number and is dropped, such as $, EUR or %; or none."}
#define MW_COLUMN_PROPS \
    {.key = "column", .label = "Column", .help = "Its heading in the file or table. By default, the port's name."}, \
    {.key = "format", .label = "Date format", .help = "How dates are spelt, as in DD/MM/YYYY. By default, ISO 8601."}
/* clang-format on */
