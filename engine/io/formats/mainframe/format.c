/* Mainframe records: their properties and the descriptor. */
#include "engine/io/endpoint/shared_props.h"
#include "engine/io/formats/mainframe/mainframe.h"
#include "engine/io/records/layout_props.h"

static const mw_prop occurs_props[] = {
    {.key = "depending-on",
     .label = "Depending on",
     .type = MW_PROP_PORT,
     .required = true,
     .help = "The port, before the table, that says how many occurrences a record has."},
    {.key = "offset",
     .label = "Offset",
     .type = MW_PROP_INT,
     .most = MW_MAX_FIXED_RECORD,
     .required = true,
     .help = "Where the table starts in the longest record, from 0."},
    {.key = "width",
     .label = "Width",
     .type = MW_PROP_INT,
     .least = 1,
     .most = MW_MAX_FIXED_RECORD,
     .required = true,
     .help = "The bytes of one occurrence."},
    {.key = "most",
     .label = "Most",
     .type = MW_PROP_INT,
     .least = 1,
     .most = MW_MAX_COLUMNS,
     .required = true,
     .help = "The occurrences in the longest record."},
};

static const mw_schema occurs = {
    .tag = "occurs",
    .label = "Table of varying length",
    .summary = "A mainframe record's OCCURS DEPENDING ON: absent occurrences are NULL, and later ports move up.",
    MW_PROPS(occurs_props),
    .tab = MW_TAB_PROPERTIES,
};

static const mw_prop source_props[] = {
    MW_SKIP_PROP,
    MW_TOO_LONG_PROP(NULL),
    MW_NUMBER_PROPS,
    MW_FIELD_COUNT_PROPS,
    MW_SOURCE_RECORD_PROPS(
        "What ends a record: a line end; its length, as by default; a length word before it; or that, within blocks."),
    {.key = "code-page",
     .label = "Code page",
     .initial = "IBM037",
     .help = "Any that iconv knows with one byte to a character, such as IBM1047, IBM273 or windows-1252."},
    {.key = "copybook",
     .label = "Copybook",
     .type = MW_PROP_PATH,
     .help = "The COBOL layout from which ports are inferred. A run does not read it."},
};

static const mw_prop source_port_props[] = {
    MW_OFFSET_PROP,
    {.key = "picture", .label = "Picture", .help = "COBOL's PICTURE, such as X(10) or S9(7)V99."},
    {.key = "usage",
     .label = "Usage",
     MW_CHOICES("display", "packed", "binary", "comp-1", "comp-2"),
     .initial = "display",
     .help = "How a number is stored: zoned digits, COMP-3, COMP, or IBM's floating point."},
    {.key = "sign",
     .label = "Sign",
     MW_CHOICES("trailing", "leading", "trailing-separate", "leading-separate"),
     .initial = "trailing",
     .help = "Where the sign of a zoned number is."},
    {.key = "redefined",
     .label = "Redefined",
     .type = MW_PROP_BOOL,
     .initial = "false",
     .help = "Its bytes may hold another layout, so what does not decode is NULL and rejects no row."},
    {.key = "when-port",
     .label = "When port",
     .type = MW_PROP_PORT,
     .help = "An earlier port that tells the layouts apart. This port is NULL unless that holds a when-value."},
    {.key = "when-value",
     .label = "When value",
     .help = "The values of the when-port for which this port is read, with | between them."},
    MW_NUMBER_PROPS,
};

const mw_format mw_format_mainframe = {
    .name = "mainframe",
    .extensions = MW_LIST(".ebc", ".ebcdic"),
    .recognises = mw_mainframe_recognises,
    .source = {MW_PROPS(source_props), MW_CHILDREN(&occurs)},
    .source_port = {MW_PROPS(source_port_props)},
    .has_file_name_port = true,
    .check_source = mw_mainframe_check_source,
    .reader = &mw_record_reader,
    .source_file = &mw_mainframe_source_file,
    .infer_ports = mw_mainframe_infer_ports,
    .pairing = {.way = MW_PAIR_BY_FIELD},
    .always_inferred = MW_LIST("record-length", "occurs", "offset", "picture", "usage", "sign", "redefined"),
    .type_setting = "picture",
};
