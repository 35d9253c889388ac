/* JSON Lines: the descriptor, and a source's settings. */
#include "engine/io/formats/json_lines/json_lines.h"

#include "engine/io/endpoint/shared_props.h"
#include "engine/io/records/survey.h"
#include "engine/io/records/writer.h"

typedef struct source {
    mw_record_source base;
    mw_json_tree tree;
} source;

static mw_status frame_line(mw_record_files *files, mw_str ahead, mw_frame *frame, mw_error *error)
{
    MW_TRY(mw_frame_line(files, ahead, frame, error));
    frame->is_blank = !mw_str_trim(frame->record).size;
    return MW_OK;
}

static mw_status split_line(const mw_record_source *base, mw_str line, mw_split *split)
{
    return mw_json_split(&((const source *)base)->tree, base->fields, line, split);
}

static void check_source(mw_builder *builder, mw_node *node, mw_endpoint *endpoint)
{
    (void)node;
    static const mw_record_syntax syntax = {
        .frame = frame_line, .split = split_line, .has_paths = true, .has_literals = true};
    source *made = MW_NEW(builder->arena, source);
    mw_record_source_check(builder, endpoint, &syntax, &made->base);
    made->tree = mw_json_tree_of(builder, endpoint);
}

static bool recognises(const char *path, mw_str start)
{
    (void)path;
    start = mw_str_trim(start);
    mw_str key = start.size ? mw_str_trim((mw_str){start.data + 1, start.size - 1}) : start;
    return key.size && start.data[0] == '{' && key.data[0] == '"';
}

/* clang-format off */
#define PATH_PROP \
    {.key = "path", .label = "Path", \
     .help = "Where its value is in a row, as in a.b[0]. By default, its column or name."}
/* clang-format on */

static const mw_prop source_props[] = {
    MW_SKIP_PROP,
    MW_ENCODING_PROP,
    MW_TOO_LONG_PROP(NULL),
    MW_NUMBER_PROPS,
};

static const mw_prop source_port_props[] = {
    PATH_PROP,
    MW_NUMBER_PROPS,
};

static const mw_prop target_props[] = {
    MW_LINE_END_PROP, MW_ENCODING_PROP, MW_TOO_LONG_PROP(NULL), MW_CONVERT_PROP(NULL), MW_MARK_PROPS,
};

static const mw_prop target_port_props[] = {
    PATH_PROP,
    MW_MARK_PROPS,
};

const mw_format mw_format_json_lines = {
    .name = "json-lines",
    .extensions = MW_LIST(".jsonl", ".ndjson", ".json"),
    .recognises = recognises,
    .source = {MW_PROPS(source_props)},
    .source_port = {MW_PROPS(source_port_props)},
    .target = {MW_PROPS(target_props)},
    .target_port = {MW_PROPS(target_port_props)},
    .check_source = check_source,
    .check_target = mw_json_check_target,
    .reader = &mw_record_reader,
    .writer = &mw_record_writer,
    .infer_ports = mw_json_infer_ports,
    .guess_types = mw_guess_record_types,
    .widen_ports = mw_widen_guessed_ports,
    .pairing = {.way = MW_PAIR_BY_PATH},
};
