#include "engine/io/formats/json/source_file.h"

#include "engine/base/json.h"
#include "engine/io/formats/json/reading/source.h"
#include "engine/value/order/compare.h"

#define REMARK_LINE "{\"remark\":\"Invented rows\"}\n"

typedef struct speller {
    mw_arena *arena;
    const mw_json_source *source;
    mw_value *const *rows;
    mw_buf *out;
} speller;

/* From the first, and without the last. */
typedef struct row_span {
    size_t from, to;
} row_span;

static const mw_json_source *json_source_of(const mw_node *node)
{
    return mw_endpoint_of(node)->data;
}

static void add_port_value(const speller *s, size_t port, const mw_value *value)
{
    const mw_field *field = &s->source->base.fields[port];
    if (mw_is_null(value))
        mw_buf_add_text(s->out, "null");
    else if (mw_type_is_numeric(value->type) && !field->decimal_mark && !field->thousands)
        mw_field_write(field, value, s->out);
    else
        mw_json_quote(s->out, mw_spell_field(s->arena, field, value));
}

static void add_key(const speller *s, mw_str key, bool is_first)
{
    mw_buf_repeat(s->out, ',', !is_first);
    mw_json_quote(s->out, key);
    mw_buf_add_byte(s->out, ':');
}

static size_t count_items(const mw_json_place *place)
{
    size_t count = 0;
    MW_EACH (item, &place->items)
        count = MW_MAX(count, (*item)->index + 1);
    return count;
}

static void add_place(const speller *s, const mw_json_place *place, const mw_value *row);

static void add_members(const speller *s, const mw_json_place *place, const mw_value *row)
{
    MW_EACH (member, &place->members) {
        add_key(s, (*member)->key, member == place->members.items);
        add_place(s, *member, row);
    }
}

/* `place` may be NULL. Where ports take both a value and its parts, the parts make it. */
static void add_place(const speller *s, const mw_json_place *place, const mw_value *row)
{
    if (place && place->items.count && !place->members.count) {
        for (size_t i = 0, count = count_items(place); i < count; i++) {
            mw_buf_add_byte(s->out, i ? ',' : '[');
            add_place(s, mw_json_find_item(place, i), row);
        }
        mw_buf_add_byte(s->out, ']');
    } else if (place && (place->members.count || !place->ports.count)) {
        mw_buf_add_byte(s->out, '{');
        add_members(s, place, row);
        mw_buf_add_byte(s->out, '}');
    } else if (place) {
        add_port_value(s, place->ports.items[0], &row[place->ports.items[0]]);
    } else {
        mw_buf_add_text(s->out, "null");
    }
}

typedef MW_VEC(size_t) port_list;

/* Returns whether some of them take the same value, or a part of another's. */
static bool list_ports(mw_arena *arena, const mw_json_place *place, port_list *ports)
{
    bool overlaps = place->ports.count + !!place->members.count + !!place->items.count > 1;
    MW_EACH (port, &place->ports)
        MW_PUSH(arena, ports, *port);
    MW_EACH (member, &place->members)
        overlaps |= list_ports(arena, *member, ports);
    MW_EACH (item, &place->items)
        overlaps |= list_ports(arena, *item, ports);
    return overlaps;
}

/* Whether two rows can lie in one value of this level. */
static bool share_value(const speller *s, size_t level, const mw_value *one, const mw_value *other)
{
    const mw_json_pattern *pattern = &s->source->pattern;
    if (level && level == pattern->steps.count)
        return false;
    port_list ports = {0};
    if (level)
        MW_EACH (port, &pattern->levels[level - 1].key_ports)
            MW_PUSH(s->arena, &ports, *port);
    for (; level < pattern->steps.count && !mw_json_is_wildcard(&pattern->steps.items[level]); level++)
        list_ports(s->arena, pattern->levels[level].tree.root, &ports);
    MW_EACH (port, &ports)
        if (!mw_value_same(&one[*port], &other[*port]))
            return false;
    return true;
}

static row_span take_sharing_rows(const speller *s, size_t level, row_span *rest)
{
    row_span taken = {rest->from, MW_MIN(rest->from + 1, rest->to)};
    while (taken.to < rest->to && share_value(s, level, s->rows[taken.from], s->rows[taken.to]))
        taken.to++;
    rest->from = taken.to;
    return taken;
}

static void add_level(const speller *s, size_t level, row_span rows);

/* An array, or an object with a member for each, of the values at this level. */
static void add_values(const speller *s, size_t level, bool has_keys, row_span rest)
{
    const mw_json_level *above = has_keys ? &s->source->pattern.levels[level - 1] : NULL;
    mw_buf_add_byte(s->out, has_keys ? '{' : '[');
    for (size_t first = rest.from; rest.from < rest.to;) {
        row_span rows = take_sharing_rows(s, level, &rest);
        mw_buf_add_text(s->out, rows.from == first ? "\n" : ",\n");
        if (above && above->key_ports.count) {
            size_t port = above->key_ports.items[0];
            add_key(s, mw_spell_field(s->arena, &s->source->base.fields[port], &s->rows[rows.from][port]), true);
        } else if (above) {
            add_key(s, mw_str_of(mw_printf(s->arena, "key%zu", rows.from + 1)), true);
        }
        add_level(s, level, rows);
    }
    mw_buf_add_text(s->out, has_keys ? "\n}" : "\n]");
}

static void add_rows(const speller *s, row_span rows)
{
    const mw_json_pattern *pattern = &s->source->pattern;
    size_t steps = pattern->steps.count;
    bool is_array = !steps || !mw_json_is_wildcard(&pattern->steps.items[steps - 1]);
    mw_buf_repeat(s->out, '[', is_array);
    for (size_t i = rows.from; i < rows.to; i++) {
        mw_buf_add_text(s->out, !is_array ? "" : i == rows.from ? "\n" : ",\n");
        add_place(s, mw_json_row_tree(pattern)->root, s->rows[i]);
    }
    mw_buf_add_text(s->out, is_array ? "\n]" : "");
}

/* One value that the first `level` steps of the row path lead to. */
static void add_level(const speller *s, size_t level, row_span rows)
{
    const mw_json_pattern *pattern = &s->source->pattern;
    if (level == pattern->steps.count) {
        add_rows(s, rows);
        return;
    }
    const mw_json_step *step = &pattern->steps.items[level];
    const mw_json_place *beside = rows.from < rows.to ? pattern->levels[level].tree.root : &(mw_json_place){0};
    const mw_value *row = rows.from < rows.to ? s->rows[rows.from] : NULL;
    if (mw_json_is_wildcard(step)) {
        add_values(s, level + 1, step->kind == MW_JSON_EACH_MEMBER, rows);
    } else if (step->kind == MW_JSON_MEMBER) {
        mw_buf_add_byte(s->out, '{');
        add_members(s, beside, row);
        add_key(s, step->key, !beside->members.count);
        add_level(s, level + 1, rows);
        mw_buf_add_byte(s->out, '}');
    } else {
        for (size_t i = 0, count = MW_MAX(count_items(beside), step->index + 1); i < count; i++) {
            mw_buf_add_byte(s->out, i ? ',' : '[');
            if (i == step->index)
                add_level(s, level + 1, rows);
            else
                add_place(s, mw_json_find_item(beside, i), row);
        }
        mw_buf_add_byte(s->out, ']');
    }
}

/* Rows that differ in a value at the top need a document each. A row path that starts with a key passes through an
 * array of those. */
static mw_status spell_document(mw_arena *scratch, mw_source_rows *rows, mw_buf *file, mw_error *error)
{
    speller s = {scratch, json_source_of(rows->source), rows->items, file};
    const mw_json_steps *steps = &s.source->pattern.steps;
    row_span rest = {0, rows->count}, first = take_sharing_rows(&s, 0, &rest);
    if (rest.from < rest.to && steps->items[0].kind == MW_JSON_MEMBER) {
        add_values(&s, 0, false, (row_span){0, rows->count});
    } else {
        add_level(&s, 0, first);
        while (rest.from < rest.to) {
            mw_buf_add_byte(file, '\n');
            add_level(&s, 0, take_sharing_rows(&s, 0, &rest));
        }
    }
    mw_buf_add_byte(file, '\n');
    return mw_encode_file(s.source->base.encoding, file, error);
}

void mw_json_spell_row(mw_arena *arena, const mw_json_pattern *pattern, mw_field *fields, mw_value *row,
                       mw_buf *document)
{
    const mw_json_source source = {.base.fields = fields, .pattern = *pattern};
    const speller s = {arena, &source, &row, document};
    size_t steps = pattern->steps.count, size = 0;
    if (steps)
        add_level(&s, 0, (row_span){0, 1});
    else
        add_place(&s, mw_json_row_tree(pattern)->root, row);
    for (size_t i = 0; i < document->size; i++)
        if (document->data[i] != '\n')
            document->data[size++] = document->data[i];
    document->size = size;
}

static mw_status spell_lines(mw_arena *scratch, mw_source_rows *rows, mw_buf *file, mw_error *error)
{
    speller s = {scratch, json_source_of(rows->source), rows->items, file};
    MW_TRY(mw_check_skipped_size(s.source->base.skip, strlen(REMARK_LINE), error));
    for (uint64_t line = 0; line < s.source->base.skip; line++)
        mw_buf_add_text(file, REMARK_LINE);
    MW_EACH (row, rows) {
        add_place(&s, mw_json_row_tree(&s.source->pattern)->root, *row);
        mw_buf_add_byte(file, '\n');
    }
    return mw_encode_file(s.source->base.encoding, file, error);
}

/* The step whose key the port takes, or NULL. */
static const mw_json_step *step_taken_by(const mw_json_pattern *pattern, size_t column)
{
    for (size_t level = 0; level < pattern->steps.count; level++)
        MW_EACH (port, &pattern->levels[level].key_ports)
            if (*port == column)
                return &pattern->steps.items[level];
    return NULL;
}

static bool value_as_read(mw_arena *arena, const mw_node *node, size_t column, mw_value *value)
{
    const mw_json_source *source = json_source_of(node);
    const mw_field *field = &source->base.fields[column];
    const mw_json_step *step = step_taken_by(&source->pattern, column);
    if (step && step->kind == MW_JSON_MEMBER)
        return mw_read_field_back(arena, node, field, step->key, value);
    return !(step && mw_is_null(value)) && mw_text_field_as_read(arena, node, field, source->base.encoding, value);
}

static bool tree_as_read(mw_arena *arena, const mw_node *node, const mw_json_tree *tree, mw_value *row)
{
    const mw_json_source *source = json_source_of(node);
    size_t count = source->base.ports->count;
    port_list ports = {0};
    if (!list_ports(arena, tree->root, &ports))
        return true;
    mw_buf out = {0};
    add_place(&(speller){.arena = arena, .source = source, .out = &out}, tree->root, row);
    size_t size = out.size;
    mw_buf_repeat(&out, '\0', MW_SPELLING_SLACK);
    mw_error ignored;
    mw_split split = {.texts = MW_NEW_ARRAY(arena, mw_str, count), .scratch = arena, .error = &ignored};
    mw_json_walker walker = mw_json_walker_of((mw_str){mw_buf_finish(&out, arena), size}, arena, &ignored);
    mw_json_prepare_split(&walker, tree, count, source->base.fields, &split);
    bool is_read = mw_json_walk_all(&walker, tree->root) == MW_OK && !walker.has_fault;
    MW_EACH (port, &ports)
        is_read =
            is_read && mw_read_field_back(arena, node, &source->base.fields[*port], split.texts[*port], &row[*port]);
    return is_read;
}

static bool row_as_read(mw_arena *arena, const mw_node *node, const mw_value *first, size_t changed, mw_value *row)
{
    (void)first, (void)changed;
    const mw_json_pattern *pattern = &json_source_of(node)->pattern;
    for (size_t level = 0; level <= pattern->steps.count; level++)
        if (!tree_as_read(arena, node, &pattern->levels[level].tree, row))
            return false;
    return true;
}

const mw_source_file_type mw_json_source_file = {
    .value_as_read = value_as_read, .row_as_read = row_as_read, .spell = spell_document};
const mw_source_file_type mw_json_lines_source_file = {
    .value_as_read = value_as_read, .row_as_read = row_as_read, .spell = spell_lines};
