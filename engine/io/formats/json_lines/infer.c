/* Ports made from the members that the lines have. One pass finds the members and guesses their types: each thread
 * grows a tree of its own, and adds to the file's what each block showed. */
#include "engine/io/formats/json_lines/json_lines.h"
#include "engine/io/guess/type_guess.h"
#include "engine/io/records/survey.h"

/* What stood in one place of a tree. */
typedef struct findings {
    bool is_new; /* some value has come since the last merge */
    bool has_string, has_blank, has_scalar, has_array;
    mw_json_place *merged; /* in a lane's tree: the same place in the file's, once it is known */
    uint64_t last_line;    /* in a lane's tree: the last of its lines that had it */
    mw_column_guess guess;
} findings;

typedef struct explorer {
    mw_arena arena;
    mw_json_tree tree;
    MW_VEC(findings) found; /* by the number of the place */
} explorer;

typedef struct file_explorer {
    explorer all;
    const mw_guesser *guesser;
    bool has_started, has_odd_line;
} file_explorer;

typedef struct lane {
    explorer own;
    mw_arena scratch;
    mw_json_sightings sightings;
    uint64_t lines;
    bool has_odd_line; /* one that a run may reject: it is no sound object, has a member twice, or has no value */
} lane;

static void keep_up_with_tree(explorer *e)
{
    if (!e->tree.root)
        e->tree = mw_json_tree_new(&e->arena);
    while (e->found.count < e->tree.places)
        MW_PUSH(&e->arena, &e->found, {0});
}

static void note_value(const mw_guesser *guesser, findings *found, const mw_json_sighting *seen)
{
    char first = seen->first;
    if (first == 'n')
        return;
    bool is_nested = first == '{' || first == '[';
    found->is_new = true;
    found->has_array |= first == '[';
    found->has_scalar |= !is_nested;
    found->has_string |= first == '"' || first == 't' || first == 'f';
    found->guess.is_text |= is_nested;
    if (first == '"' && !found->guess.is_text)
        found->has_blank |= !mw_field_trim(seen->text).size;
    mw_guess_from(guesser, &found->guess, seen->text);
}

/* A first line that is no whole object shows another kind of file. Other faults are left for the run to reject. */
static mw_status explore_line(void *context, void *state, mw_str line, mw_error *error)
{
    file_explorer *file = context;
    lane *l = state;
    keep_up_with_tree(&l->own);
    mw_arena_mark mark = mw_arena_here(&l->scratch);
    mw_split split = {.scratch = &l->scratch, .error = error};
    bool is_object = mw_str_trim(line).data[0] == '{';
    mw_status status = is_object ? mw_json_explore(&l->own.tree, line, &split, &l->sightings) : MW_ROW_ERROR;
    keep_up_with_tree(&l->own);
    bool has_value = false;
    l->lines++;
    for (size_t i = 0; status == MW_OK && i < l->sightings.count; i++) {
        const mw_json_sighting *seen = &l->sightings.items[i];
        findings *found = &l->own.found.items[seen->number];
        l->has_odd_line |= found->last_line == l->lines;
        found->last_line = l->lines;
        has_value |= seen->first != 'n' && seen->first != '{';
        note_value(file->guesser, found, seen);
    }
    l->has_odd_line |= !has_value;
    mw_arena_rewind(&l->scratch, mark);
    if (!file->has_started) {
        if (!is_object || split.ends_early)
            return mw_fail(error,
                           "the line is not a whole JSON object; JSON Lines has one on each line, as jq -c '.[]' "
                           "makes from an array");
        file->has_started = true; /* with the first block, when no other thread runs */
    }
    return status == MW_ROW_ERROR ? MW_OK : status;
}

static void merge_place(explorer *all, explorer *own, const mw_json_place *place, mw_json_place *merged)
{
    findings *from = &own->found.items[place->number], *into = &all->found.items[merged->number];
    if (from->is_new) {
        into->has_string |= from->has_string;
        into->has_blank |= from->has_blank;
        into->has_scalar |= from->has_scalar;
        into->has_array |= from->has_array;
        mw_guess_merge(&into->guess, &from->guess);
        mw_guess_resume(&from->guess, &into->guess);
        from->is_new = false;
    }
    MW_EACH (member, &place->members) {
        from = &own->found.items[(*member)->number];
        if (!from->merged) {
            from->merged = mw_json_add_member(&all->tree, merged, (*member)->key);
            keep_up_with_tree(all);
        }
        merge_place(all, own, *member, from->merged);
    }
}

static mw_status merge_lane(void *context, void *state, mw_error *error)
{
    explorer *all = &((file_explorer *)context)->all, *own = &((lane *)state)->own;
    ((file_explorer *)context)->has_odd_line |= ((lane *)state)->has_odd_line;
    merge_place(all, own, own->tree.root, all->tree.root);
    return mw_json_check_size(&all->tree, error);
}

static void free_lane(void *state)
{
    lane *l = state;
    mw_arena_free(&l->own.arena);
    mw_arena_free(&l->scratch);
}

typedef struct port_maker {
    explorer *all;
    mw_document *document;
    mw_element *source;
    mw_name_index taken;
    MW_VEC(mw_element *) ports;
    MW_VEC(const findings *) found;
    MW_VEC(mw_column_guess) guesses;
} port_maker;

static bool can_be_named(mw_str key)
{
    for (size_t i = 0; i < key.size; i++)
        if ((unsigned char)key.data[i] < ' ')
            return false;
    return true;
}

/* An array, or an object that is not always one or has a key that no mapping can hold, stays whole, as its JSON. */
static bool stays_whole(const mw_json_place *place, const findings *found)
{
    MW_EACH (member, &place->members)
        if (!can_be_named((*member)->key))
            return true;
    return !place->members.count || found->has_array || found->has_scalar;
}

static void add_ports(port_maker *maker, const mw_json_place *place, const char *name)
{
    mw_arena *arena = &maker->all->arena;
    findings *found = &maker->all->found.items[place->number];
    if (!stays_whole(place, found)) {
        MW_EACH (member, &place->members)
            add_ports(maker, *member, mw_printf(arena, "%s%s%s", name, *name ? "_" : "", (*member)->key.data));
        return;
    }
    mw_element *port = mw_add_named_port(maker->document, maker->source, &maker->taken, mw_str_of(name));
    if (strcmp(mw_name(port), place->path) != 0)
        mw_set(maker->document, port, "path", *place->path ? place->path : "$");
    if (!found->has_string)
        mw_guess_as_literals(&found->guess);
    MW_PUSH(arena, &maker->ports, port);
    MW_PUSH(arena, &maker->found, found);
    MW_PUSH(arena, &maker->guesses, found->guess);
}

/* A string of digits is no number, unless it is an amount. A blank one would turn into NULL. */
static void type_ports(const port_maker *maker, const mw_guesser *guesser, mw_inference *inference)
{
    const mw_guessed_type *types =
        mw_guessed_types(&maker->all->arena, guesser, maker->guesses.items, maker->ports.count);
    for (size_t i = 0; i < maker->ports.count; i++) {
        const findings *found = maker->found.items[i];
        if (found->has_blank || (found->has_string && mw_type_is_numeric(types[i].type) && !types[i].has_currency))
            continue;
        mw_set_guessed_type(maker->document, maker->ports.items[i], &types[i]);
        mw_inference_doubt(inference, maker->ports.items[i], types[i].doubt);
    }
}

mw_status mw_json_infer_ports(const mw_node *node, mw_document *document, mw_element *element, mw_inference *inference,
                              mw_error *error)
{
    static const mw_record_lanes lanes = {sizeof(lane), explore_line, merge_lane, free_lane};
    mw_record_survey survey = {.node = node, .rows = inference->rows, .cancel = inference->cancel, .error = error};
    file_explorer file = {0};
    file.guesser = mw_guesser_new(&file.all.arena, node->element, '\0');
    keep_up_with_tree(&file.all);
    mw_status status = mw_visit_in_lanes(&survey, mw_endpoint_of(node)->data, &lanes, &file);
    if (status == MW_OK && !file.all.tree.root->members.count)
        status = mw_fail(error, "%s has no members to make ports of", node->location);
    if (status == MW_OK) {
        port_maker maker = {.all = &file.all, .document = document, .source = element};
        add_ports(&maker, file.all.tree.root, "");
        type_ports(&maker, file.guesser, inference);
        inference->has_noted_rejects = !file.has_odd_line;
    }
    mw_arena_free(&file.all.arena);
    return status;
}
