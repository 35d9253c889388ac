/* JSON Lines: the descriptor, a source's settings, and ports made from the members that its lines have. */
#include "engine/io/json_lines/json_lines.h"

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
    static const mw_record_syntax syntax = {.frame = frame_line, .split = split_line, .has_paths = true};
    source *made = MW_NEW(builder->arena, source);
    mw_record_source_check(builder, endpoint, &syntax, &made->base);
    made->tree = mw_json_tree_of(builder, endpoint);
}

typedef struct explorer {
    mw_arena arena, scratch;
    mw_json_tree tree;
    bool has_started;
    mw_document *document;
    mw_element *element;
    mw_name_index taken;
    MW_VEC(mw_text_kind) kinds;
} explorer;

/* A first line that is no whole object shows another kind of file. Other faults are left for the run to reject. */
static mw_status explore_line(void *context, mw_str line, uint64_t number, mw_error *error)
{
    (void)number;
    explorer *e = context;
    mw_arena_mark mark = mw_arena_here(&e->scratch);
    mw_split split = {.scratch = &e->scratch, .error = error};
    bool is_object = mw_str_trim(line).data[0] == '{';
    mw_status status = is_object ? mw_json_explore(&e->tree, line, &split) : MW_ROW_ERROR;
    mw_arena_rewind(&e->scratch, mark);
    if (!e->has_started && (!is_object || split.ends_early))
        return mw_fail(error, "the line is not a whole JSON object; JSON Lines has one on each line, as jq -c '.[]' "
                              "makes from an array");
    e->has_started = true;
    return status == MW_ROW_ERROR ? MW_OK : status;
}

static bool can_be_named(mw_str key)
{
    for (size_t i = 0; i < key.size; i++)
        if ((unsigned char)key.data[i] < ' ')
            return false;
    return true;
}

/* An array, or an object that is not always one or has a key that no mapping can hold, stays whole, as its JSON. */
static bool stays_whole(const mw_json_place *place)
{
    MW_EACH (member, &place->members)
        if (!can_be_named((*member)->key))
            return true;
    return !place->members.count || place->has_array || place->has_scalar;
}

static void add_ports(explorer *e, const mw_json_place *place, const char *name)
{
    if (!stays_whole(place)) {
        MW_EACH (member, &place->members)
            add_ports(e, *member, mw_printf(&e->arena, "%s%s%s", name, *name ? "_" : "", (*member)->key.data));
        return;
    }
    mw_element *port = mw_add_named_port(e->document, e->element, &e->taken, mw_str_of(name));
    if (strcmp(mw_name(port), place->path) != 0)
        mw_set(e->document, port, "path", *place->path ? place->path : "$");
    MW_PUSH(&e->arena, &e->kinds, place->has_blank ? MW_ONLY_STRING : place->has_string ? MW_NO_NUMBER : MW_ANY_TYPE);
}

static mw_status infer_ports(const mw_node *node, mw_document *document, mw_element *element, mw_inference *inference,
                             mw_error *error)
{
    mw_record_survey survey = {.node = node, .rows = inference->rows, .cancel = inference->cancel, .error = error};
    explorer e = {.document = document, .element = element};
    e.tree = mw_json_tree_new(&e.arena);
    mw_status status = mw_visit_records(&survey, mw_endpoint_of(node)->data, explore_line, &e);
    if (status == MW_OK && !e.tree.root->members.count)
        status = mw_fail(error, "%s has no members to make ports of", node->location);
    if (status == MW_OK) {
        add_ports(&e, e.tree.root, "");
        status = mw_type_new_ports(&survey, document, element, e.kinds.count, e.kinds.items);
    }
    mw_arena_free(&e.arena);
    mw_arena_free(&e.scratch);
    return status;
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
    .infer_ports = infer_ports,
    .widen_ports = mw_widen_record_ports,
    .claims = claims,
    .recognises = recognises,
};
