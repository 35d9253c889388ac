/* JSON Lines: the descriptor, and a source's settings. */
#include "engine/io/formats/json_lines/json_lines.h"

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

static bool claims(const char *path)
{
    return mw_has_extension(path, (const char *const[]){".jsonl", ".ndjson", ".json", NULL});
}

static bool recognises(const char *path, mw_str start)
{
    (void)path;
    start = mw_str_trim(start);
    mw_str key = start.size ? mw_str_trim((mw_str){start.data + 1, start.size - 1}) : start;
    return key.size && start.data[0] == '{' && key.data[0] == '"';
}

const mw_format mw_format_json_lines = {
    .name = "json-lines",
    .check_source = check_source,
    .check_target = mw_json_check_target,
    .reader = &mw_record_reader,
    .writer = &mw_record_writer,
    .infer_ports = mw_json_infer_ports,
    .guess_types = mw_guess_record_types,
    .widen_ports = mw_widen_guessed_ports,
    .claims = claims,
    .recognises = recognises,
};
