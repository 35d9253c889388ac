/* Fixed width: its properties and its descriptor. */
#include "engine/io/formats/fixed_width/fixed_width.h"

#include "engine/io/endpoint/shared_props.h"
#include "engine/io/records/layout_props.h"
#include "engine/io/records/survey.h"
#include "engine/io/records/writer.h"

/* clang-format off */
#define PLACE_PROPS \
    {.key = "width", .label = "Width", .type = MW_PROP_INT, .least = 1, .most = MW_MAX_FIXED_RECORD, \
     .help = "How many characters its column takes."}, \
    MW_OFFSET_PROP, \
    {.key = "align", .label = "Alignment", MW_CHOICES("left", "right"), \
     .help = "The side of the column that the value is on. By default, numbers are right and the rest left."}, \
    {.key = "pad", .label = "Padding", \
     .help = "The character that fills the rest of the column, such as 0. By default, a blank."}, \
    {.key = "implied-decimals", .label = "Implied decimals", .type = MW_PROP_INT, .most = MW_DECIMAL_DIGITS, \
     .help = "Digits after a point that is not written: with 2, 12345 is 123.45."}
/* clang-format on */

static const mw_prop source_props[] = {
    MW_SKIP_PROP,
    MW_ENCODING_PROP,
    MW_TOO_LONG_PROP(NULL),
    MW_NUMBER_PROPS,
    MW_FIELD_COUNT_PROPS,
    MW_SOURCE_RECORD_PROPS(
        "What ends a record: a line end, as by default, or its length. Length words, rdw and bdw, are refused."),
    {.key = "null-leads",
     .label = "NULL character leads",
     .type = MW_PROP_BOOL,
     .initial = "false",
     .help = "A field that starts with the NULL character is NULL, whatever follows."},
};

static const mw_prop source_port_props[] = {
    PLACE_PROPS,
    MW_NUMBER_PROPS,
};

static const mw_prop target_props[] = {
    MW_SHARED_FILE_PROP,
    MW_HEADER_PROP,
    MW_HEADER_STYLE_PROP,
    MW_LINE_END_PROP,
    MW_ENCODING_PROP,
    MW_TOO_LONG_PROP(NULL),
    MW_CONVERT_PROP(NULL),
    MW_MARK_PROPS,
    MW_EMPTY_STRINGS_PROP,
    MW_RECORD_PROPS("Whether a line end follows each record, as by default, or nothing does.", "lines", "fixed"),
    {.key = "line-breaks",
     .label = "Line breaks in values",
     MW_CHOICES("reject", "keep"),
     .initial = "reject",
     .help = "Such a row is rejected, or written although it then spans lines."},
    {.key = "trailing-blanks",
     .label = "Trailing blanks",
     MW_CHOICES("reject", "strip"),
     .initial = "reject",
     .help = "A string whose own blanks would be taken for padding rejects its row, or is written all the same."},
    {.key = "null-leads",
     .label = "NULL character leads",
     .type = MW_PROP_BOOL,
     .initial = "false",
     .help = "Readers take any field that starts with the NULL character for NULL, so such a value rejects its row."},
};

static const mw_prop target_port_props[] = {
    PLACE_PROPS,
    MW_MARK_PROPS,
};

const mw_format mw_format_fixed_width = {
    .name = "fixed-width",
    .extensions = MW_LIST(".fwf", ".fw", ".prn"),
    .recognises = mw_fixed_recognises,
    .source = {MW_PROPS(source_props)},
    .source_port = {MW_PROPS(source_port_props)},
    .target = {MW_PROPS(target_props)},
    .target_port = {MW_PROPS(target_port_props)},
    .has_file_name_port = true,
    .has_ruler = true,
    .check_source = mw_fixed_check_source,
    .check_target = mw_fixed_check_target,
    .reader = &mw_record_reader,
    .writer = &mw_record_writer,
    .as_written = mw_fixed_as_written,
    .source_file = &mw_fixed_source_file,
    .infer_ports = mw_fixed_infer_ports,
    .guess_types = mw_guess_record_types,
    .widen_ports = mw_fixed_widen_ports,
    .pairing = {.way = MW_PAIR_BY_PLACE},
    .always_inferred = MW_LIST("record-length"),
};
