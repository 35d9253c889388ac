/* The rows that fixed width, mainframe, JSON Lines and XML add to the property tables of sources and targets. */
#pragma once

#include "engine/io/endpoint/endpoint.h"

enum { MW_MAX_FIXED_RECORD = 1 << 20, MW_MAX_OCCURS = MW_MAX_COLUMNS };

/* For a property's `applies`. */
bool mw_uses_fixed_width(const mw_element *element);
bool mw_uses_mainframe(const mw_element *element);
bool mw_uses_xml(const mw_element *element);
bool mw_uses_offsets(const mw_element *element);   /* fixed width or mainframe */
bool mw_uses_paths(const mw_element *element);     /* JSON Lines or XML */
bool mw_uses_columns(const mw_element *element);   /* delimited or fixed width */
bool mw_uses_fields(const mw_element *element);    /* delimited, fixed width or mainframe */
bool mw_uses_text_file(const mw_element *element); /* any file but a mainframe's */

extern const mw_schema mw_schema_occurs, mw_schema_path_namespace;

/* clang-format off */
#define MW_PLACE_PROPS \
    {.key = "width", .label = "Width", .type = MW_PROP_INT, .least = 1, .most = MW_MAX_FIXED_RECORD, \
     .applies = mw_uses_fixed_width, .help = "How many characters its column takes."}, \
    {.key = "offset", .label = "Offset", .type = MW_PROP_INT, .most = MW_MAX_FIXED_RECORD, .applies = mw_uses_offsets, \
     .help = "Where it starts in the record, from 0. By default, where the port before it ends."}, \
    {.key = "align", .label = "Alignment", MW_CHOICES("left", "right"), .applies = mw_uses_fixed_width, \
     .help = "The side of the column that the value is on. By default, numbers are right and the rest left."}, \
    {.key = "pad", .label = "Padding", .applies = mw_uses_fixed_width, \
     .help = "The character that fills the rest of the column, such as 0. By default, a blank."}, \
    {.key = "implied-decimals", .label = "Implied decimals", .type = MW_PROP_INT, .most = MW_DECIMAL_DIGITS, \
     .applies = mw_uses_fixed_width, .help = "Digits after a point that is not written: with 2, 12345 is 123.45."}
#define MW_PATH_PROP \
    {.key = "path", .label = "Path", .applies = mw_uses_paths, \
     .help = "Where its value is in a row: a.b[0] in JSON, a/b or @id in XML. By default, its column or name."}
#define MW_PICTURE_PROPS \
    {.key = "picture", .label = "Picture", .applies = mw_uses_mainframe, \
     .help = "COBOL's PICTURE, such as X(10) or S9(7)V99."}, \
    {.key = "usage", .label = "Usage", MW_CHOICES("display", "packed", "binary", "comp-1", "comp-2"), \
     .initial = "display", .applies = mw_uses_mainframe, \
     .help = "How a number is stored: zoned digits, COMP-3, COMP, or IBM's floating point."}, \
    {.key = "sign", .label = "Sign", MW_CHOICES("trailing", "leading", "trailing-separate", "leading-separate"), \
     .initial = "trailing", .applies = mw_uses_mainframe, .help = "Where the sign of a zoned number is."}, \
    {.key = "redefined", .label = "Redefined", .type = MW_PROP_BOOL, .initial = "false", .applies = mw_uses_mainframe, \
     .help = "Its bytes may hold another layout, so what does not decode is NULL and rejects no row."}, \
    {.key = "when-port", .label = "When port", .type = MW_PROP_PORT, .applies = mw_uses_mainframe, \
     .help = "An earlier port that tells the layouts apart. This port is NULL unless that holds a when-value."}, \
    {.key = "when-value", .label = "When value", .applies = mw_uses_mainframe, \
     .help = "The values of the when-port for which this port is read, with | between them."}
#define MW_RECORD_PROPS(meaning, ...) \
    {.key = "records", .label = "Records", MW_CHOICES(__VA_ARGS__), .applies = mw_uses_offsets, .help = (meaning)}, \
    {.key = "record-length", .label = "Record length", .type = MW_PROP_INT, .least = 1, .most = MW_MAX_FIXED_RECORD, \
     .applies = mw_uses_offsets, .help = "Without its line end or padding. By default, where the last port ends."}, \
    {.key = "padding-bytes", .label = "Bytes between records", .type = MW_PROP_INT, .most = MW_MAX_FIXED_RECORD, \
     .initial = "0", .applies = mw_uses_offsets, .help = "What follows each record of fixed length and is no data."}, \
    {.key = "null-character", .label = "NULL character", .applies = mw_uses_offsets, \
     .help = "A character, such as * or \\x00, that stands for NULL. Without it, a blank field does."}, \
    {.key = "null-repeats", .label = "NULL character repeats", .type = MW_PROP_BOOL, .initial = "false", \
     .applies = mw_uses_offsets, .help = "The NULL character fills the field. Otherwise blanks follow it."}
#define MW_ROW_PATH_PROP \
    {.key = "row-path", .label = "Row path", .applies = mw_uses_xml, \
     .help = "The elements that are rows, as in /orders/order."}

#define MW_FORMAT_SOURCE_PROPS \
    MW_RECORD_PROPS("What ends a record: a line end, as in fixed width by default; its length, as on a mainframe " \
                    "by default; a length word before it; or that, within blocks.", "lines", "fixed", "rdw", "bdw"), \
    {.key = "trailing-blanks", .label = "Trailing blanks", MW_CHOICES("strip", "keep"), .initial = "strip", \
     .applies = mw_uses_offsets, .help = "Whether a string keeps the padding of its field."}, \
    {.key = "null-leads", .label = "NULL character leads", .type = MW_PROP_BOOL, .initial = "false", \
     .applies = mw_uses_fixed_width, .help = "A field that starts with the NULL character is NULL, whatever follows."}, \
    {.key = "code-page", .label = "Code page", .initial = "IBM037", .applies = mw_uses_mainframe, \
     .help = "Any that iconv knows with one byte to a character, such as IBM1047, IBM273 or windows-1252."}, \
    {.key = "copybook", .label = "Copybook", .type = MW_PROP_PATH, .applies = mw_uses_mainframe, \
     .help = "The COBOL layout from which ports are inferred. A run does not read it."}, \
    MW_ROW_PATH_PROP
#define MW_FORMAT_TARGET_PROPS \
    MW_RECORD_PROPS("Whether a line end follows each record, as by default, or nothing does.", "lines", "fixed"), \
    {.key = "line-breaks", .label = "Line breaks in values", MW_CHOICES("reject", "keep"), .initial = "reject", \
     .applies = mw_uses_fixed_width, .help = "Such a row is rejected, or written although it then spans lines."}, \
    {.key = "trailing-blanks", .label = "Trailing blanks", MW_CHOICES("reject", "strip"), .initial = "reject", \
     .applies = mw_uses_fixed_width, \
     .help = "A string whose own blanks would be taken for padding rejects its row, or is written all the same."}, \
    {.key = "null-leads", .label = "NULL character leads", .type = MW_PROP_BOOL, .initial = "false", \
     .applies = mw_uses_fixed_width, \
     .help = "Readers take any field that starts with the NULL character for NULL, so such a value rejects its row."}, \
    MW_ROW_PATH_PROP
/* clang-format on */
