/* The two descriptors. */
#include "engine/io/formats/json/syntax/descriptors.h"

#include "engine/io/endpoint/shared_props.h"
#include "engine/io/formats/json/inference/infer.h"
#include "engine/io/formats/json/reading/source.h"
#include "engine/io/formats/json/source_file.h"
#include "engine/io/formats/json/syntax/recognise.h"
#include "engine/io/formats/json/writing/target.h"
#include "engine/io/records/survey.h"
#include "engine/io/records/writer.h"

/* clang-format off */
#define LINES_PATH_PROP \
    {.key = "path", .label = "Path", \
     .help = "Where its value is in a row, as in a.b[0]. By default, its column or name."}
#define PATH_PROP \
    {.key = "path", .label = "Path", \
     .help = "Where its value is, as in a.b[0], ../id or /page. By default, its column or name."}
#define ROW_PATH_PROP \
    {.key = "row-path", .label = "Row path", \
     .help = "The values that are rows, as in orders[*].lines[*]. By default, the items of the document."}
#define JSON_TYPE_PROP \
    {.key = "json-type", .label = "JSON type", MW_CHOICES("auto", "string", "boolean", "json"), .initial = "auto", \
     .help = "Auto writes a value as its type, or as the JSON that it was. String always quotes it. Boolean takes " \
         "true, yes, 1 and their opposites, and json any valid JSON; another value rejects its row."}
#define TARGET_PROPS \
    MW_LINE_END_PROP, MW_ENCODING_PROP, MW_TOO_LONG_PROP(NULL), MW_CONVERT_PROP(NULL), MW_MARK_PROPS, \
    {.key = "null-members", .label = "NULL members", MW_CHOICES("write", "omit"), .initial = "write", \
     .help = "Whether NULL is written as null, or its member is left out, with any object that is then empty."}
/* clang-format on */

static const mw_prop lines_source_props[] = {MW_SKIP_PROP, MW_ENCODING_PROP, MW_TOO_LONG_PROP(NULL), MW_NUMBER_PROPS};
static const mw_prop lines_source_port_props[] = {LINES_PATH_PROP, MW_NUMBER_PROPS};
static const mw_prop lines_target_props[] = {TARGET_PROPS};
static const mw_prop lines_target_port_props[] = {LINES_PATH_PROP, JSON_TYPE_PROP, MW_MARK_PROPS};

const mw_format mw_format_json_lines = {
    .name = "json-lines",
    .extensions = MW_LIST(".jsonl", ".ndjson", ".json"),
    .recognises = mw_is_json_lines,
    .source = {MW_PROPS(lines_source_props)},
    .source_port = {MW_PROPS(lines_source_port_props)},
    .target = {MW_PROPS(lines_target_props)},
    .target_port = {MW_PROPS(lines_target_port_props)},
    .has_file_name_port = true,
    .writes_raw_json = true,
    .check_source = mw_json_check_lines_source,
    .check_target = mw_json_check_lines_target,
    .reader = &mw_record_reader,
    .writer = &mw_record_writer,
    .source_file = &mw_json_lines_source_file,
    .infer_ports = mw_json_infer_lines,
    .guess_types = mw_guess_record_types,
    .widen_ports = mw_widen_guessed_ports,
    .pairing = {.way = MW_PAIR_BY_PATH},
};

static const mw_prop source_props[] = {ROW_PATH_PROP, MW_ENCODING_PROP, MW_TOO_LONG_PROP(NULL), MW_NUMBER_PROPS};
static const mw_prop source_port_props[] = {PATH_PROP, MW_NUMBER_PROPS};
static const mw_prop target_props[] = {ROW_PATH_PROP, TARGET_PROPS};
static const mw_prop target_port_props[] = {PATH_PROP, JSON_TYPE_PROP, MW_MARK_PROPS};

const mw_format mw_format_json = {
    .name = "json",
    .extensions = MW_LIST(".json"),
    .recognises = mw_is_json_document,
    .source = {MW_PROPS(source_props)},
    .source_port = {MW_PROPS(source_port_props)},
    .target = {MW_PROPS(target_props)},
    .target_port = {MW_PROPS(target_port_props)},
    .has_file_name_port = true,
    .writes_raw_json = true,
    .check_source = mw_json_check_source,
    .check_target = mw_json_check_target,
    .reader = &mw_record_reader,
    .writer = &mw_json_writer,
    .source_file = &mw_json_source_file,
    .infer_ports = mw_json_infer_document,
    .guess_types = mw_guess_record_types,
    .widen_ports = mw_widen_guessed_ports,
    .pairing = {.way = MW_PAIR_BY_PATH},
};
