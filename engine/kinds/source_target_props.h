/* Rows that the property tables of sources, targets and their ports share. */
#pragma once

#include "engine/io/endpoint/format_props.h"

/* clang-format off */
#define MW_ENCODING_PROP \
    {.key = "encoding", .label = "Encoding", .initial = "UTF-8", .applies = mw_uses_text_file, \
     .usual = MW_USUAL({"windows-1252", "Windows, in western Europe and the Americas"}, \
         {"UTF-8", "any script"}, \
         {"ISO-8859-15", "Unix, in western Europe"}, \
         {"windows-1250", "Windows, in central Europe"}, \
         {"windows-1251", "Windows, Cyrillic"}, \
         {"UTF-16LE", "what Windows calls Unicode"}, \
         {"CP932", "Japanese, Shift JIS"}, \
         {"GB18030", "Chinese"}), \
     .help = "Any that iconv knows, such as windows-1252, ISO-8859-1 or UTF-16."}
#define MW_HEADER_PROP(formats) \
    {.key = "header", .label = "Header", .type = MW_PROP_BOOL, .initial = "true", .applies = (formats), \
     .help = "Whether a line names the columns. Without one, the ports are the columns in order."}
#define MW_QUOTE_PROPS \
    {.key = "quote", .label = "Quote", .initial = "\"", .applies = mw_uses_delimited, \
     .usual = MW_USUAL({"\"", "double quote"}, \
         {"'", "single quote"}, \
         {"none", "quotes are data"}), \
     .help = "The character around a field that holds a delimiter or a line break, or none."}, \
    {.key = "escape", .label = "Escape", .applies = mw_uses_delimited, \
     .usual = MW_USUAL({"\\", "backslash"}, \
         {"none", "backslashes are data"}), \
     .help = "A character, such as \\, that makes data of the delimiter, quote or line break after it."}
#define MW_NULL_PROP \
    {.key = "null", .label = "NULL as", .applies = mw_uses_delimited, \
     .usual = MW_USUAL({"NULL", ""}, \
         {"\\N", "as databases export it"}, \
         {"NA", ""}, \
         {"n/a", ""}), \
     .help = "The text that stands for NULL, such as \\N. With it, an empty field is an empty string."}
#define MW_MARK_PROPS \
    {.key = "decimal-mark", .label = "Decimal mark", .applies = mw_uses_file, \
     .usual = MW_USUAL({".", "1,234.5"}, \
         {",", "1.234,5"}), \
     .help = "A point, as by default, or a comma. A port's setting wins over its node's."}, \
    {.key = "thousands", .label = "Thousands separator", .applies = mw_uses_file, \
     .usual = MW_USUAL({",", "1,234.5"}, \
         {".", "1.234,5"}, \
         {"space", "1 234,5"}, \
         {"'", "1'234.5"}), \
     .help = "A comma, a point, an apostrophe, space or, as by default, none."}
#define MW_NUMBER_PROPS \
    MW_MARK_PROPS, \
    {.key = "currency", .label = "Currency", .applies = mw_uses_file, \
     .usual = MW_USUAL({"$", ""}, \
         {"€", ""}, \
         {"£", ""}, \
         {"%", "12% is read as 12"}), \
     .help = "A sign that may stand before or after a number and is dropped, such as $, EUR or %; or none."}
#define MW_COLUMN_PROPS \
    {.key = "column", .label = "Column", .help = "Its heading in the file or table. By default, the port's name."}, \
    {.key = "format", .label = "Date format", .usual = MW_USUAL({"DD/MM/YYYY", "the day first"}, \
         {"MM/DD/YYYY", "the month first"}, \
         {"DD/MM/YYYY HH24:MI:SS", "the day first"}, \
         {"MM/DD/YYYY HH24:MI:SS", "the month first"}, \
         {"DD-MON-RR", "31-DEC-24"}, \
         {"YYYYMMDD", "20241231"}), \
     .help = "How dates are spelt, as in DD/MM/YYYY. By default, ISO 8601."}
/* clang-format on */
