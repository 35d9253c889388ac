/* Paths such as customer.phones[0] and ["unit.price"], joined into a tree. */
#include "engine/io/formats/json_lines/json_lines.h"

#include "engine/value/numbers/digits.h"

#include <stdlib.h>

mw_json_tree mw_json_tree_new(mw_arena *arena)
{
    mw_json_tree tree = {.arena = arena, .root = MW_NEW(arena, mw_json_place), .places = 1};
    tree.root->path = "";
    return tree;
}

static const char *member_path(mw_arena *arena, const char *parent, mw_str key)
{
    bool is_plain = key.size && !(key.data[0] == '$' && key.size == 1);
    for (size_t i = 0; i < key.size; i++)
        is_plain &= key.data[i] != '.' && key.data[i] != '[';
    if (is_plain)
        return mw_printf(arena, "%s%s%.*s", parent, *parent ? "." : "", MW_STR_ARG(key));
    mw_buf path = {0};
    mw_buf_printf(&path, "%s[\"", parent);
    for (size_t i = 0; i < key.size; i++) {
        if (key.data[i] == '"' || key.data[i] == '\\')
            mw_buf_add_byte(&path, '\\');
        mw_buf_add_byte(&path, key.data[i]);
    }
    mw_buf_add_text(&path, "\"]");
    return mw_buf_finish(&path, arena);
}

mw_json_place *mw_json_find_member(const mw_json_place *parent, mw_str key, size_t *at)
{
    size_t low = 0, high = parent->by_key.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (mw_str_compare(parent->by_key.items[middle]->key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *at = low;
    return low < parent->by_key.count && mw_str_equal(parent->by_key.items[low]->key, key) ? parent->by_key.items[low]
                                                                                           : NULL;
}

mw_json_place *mw_json_add_member(mw_json_tree *tree, mw_json_place *parent, mw_str key)
{
    size_t at;
    mw_json_place *place = mw_json_find_member(parent, key, &at);
    if (place)
        return place;
    place = MW_NEW(tree->arena, mw_json_place);
    *place = (mw_json_place){.key = {mw_str_copy(tree->arena, key), key.size},
                             .path = member_path(tree->arena, parent->path, key),
                             .rank = parent->members.count,
                             .number = tree->places++};
    MW_PUSH(tree->arena, &parent->members, place);
    MW_INSERT(tree->arena, &parent->by_key, at, place);
    return place;
}

static mw_json_place *add_item(mw_json_tree *tree, mw_json_place *parent, size_t index)
{
    MW_EACH (item, &parent->items)
        if ((*item)->index == index)
            return *item;
    mw_json_place *place = MW_NEW(tree->arena, mw_json_place);
    *place = (mw_json_place){
        .index = index, .path = mw_printf(tree->arena, "%s[%zu]", parent->path, index), .number = tree->places++};
    MW_PUSH(tree->arena, &parent->items, place);
    return place;
}

/* `*at` is past the opening bracket. NULL when what follows is neither a number nor a key in quotes. */
static mw_json_place *follow_brackets(mw_json_tree *tree, mw_json_place *place, const char **at)
{
    enum { DECIMAL = 10 };
    char first = **at;
    if (mw_is_digit(first)) {
        char *end;
        size_t index = strtoul(*at, &end, DECIMAL);
        *at = end + (*end == ']');
        return *end == ']' && index < MW_MAX_COLUMNS ? add_item(tree, place, index) : NULL;
    }
    if (first != '"' && first != '\'')
        return NULL;
    char *key = mw_alloc(tree->arena, strlen(*at));
    size_t size = 0;
    for (++*at; **at && **at != first; ++*at) {
        *at += **at == '\\' && (*at)[1];
        key[size++] = **at;
    }
    if (!**at || (*at)[1] != ']')
        return NULL;
    *at += 2;
    return mw_json_add_member(tree, place, (mw_str){key, size});
}

/* NULL when it is no path. */
static mw_json_place *follow(mw_json_tree *tree, const char *path)
{
    mw_json_place *place = tree->root;
    const char *at = path + (path[0] == '$' && strchr(".[", path[1]));
    for (size_t depth = 0; place && *at; depth++) {
        if (depth == MW_JSON_MOST_DEPTH)
            return NULL;
        if (*at == '[') {
            at++;
            place = follow_brackets(tree, place, &at);
            continue;
        }
        if (at != path && *at++ != '.')
            return NULL;
        size_t size = strcspn(at, ".[");
        place = size ? mw_json_add_member(tree, place, (mw_str){at, size}) : NULL;
        at += size;
    }
    return *path ? place : NULL;
}

mw_json_tree mw_json_tree_of(mw_builder *builder, const mw_endpoint *endpoint)
{
    mw_json_tree tree = mw_json_tree_new(builder->arena);
    for (size_t i = 0; i < endpoint->ports.count; i++) {
        const mw_port *port = endpoint->ports.items[i];
        const mw_element *own = mw_own_element(builder->node, port);
        const char *path = own ? mw_given(own, "path") : NULL;
        mw_json_place *place =
            path ? follow(&tree, path) : mw_json_add_member(&tree, tree.root, mw_str_of(port->column ?: port->name));
        if (place)
            MW_PUSH(builder->arena, &place->ports, i);
        else
            mw_error_at(builder, port->element, "path", "bad-value",
                        "\"%.80s\" is not a path such as customer.name, phones[0] or [\"unit.price\"]", path);
    }
    return tree;
}
