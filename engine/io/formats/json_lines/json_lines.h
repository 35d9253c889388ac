/* JSON Lines: a JSON value on each line, and a path into it for each port. */
#pragma once

#include "engine/io/records/records.h"

enum { MW_JSON_MOST_DEPTH = 200 };

/* A place in a row's value: the paths of all the ports, as one tree. */
typedef struct mw_json_place {
    mw_str key;   /* within its parent, if that is an object */
    size_t index; /* or if that is an array */
    const char *path;
    MW_VEC(struct mw_json_place *) members, items;
    MW_VEC(struct mw_json_place *) by_key; /* the members, sorted */
    MW_VEC(size_t) ports;                  /* that take its value */
    size_t rank;                           /* among its parent's members */
    size_t number;                         /* counts through the tree, from 0 at the root */
} mw_json_place;

typedef struct mw_json_tree {
    mw_arena *arena;
    mw_json_place *root;
    size_t places;
} mw_json_tree;

mw_json_tree mw_json_tree_new(mw_arena *arena);
/* The tree of the endpoint's ports. Reports bad paths. */
mw_json_tree mw_json_tree_of(mw_builder *builder, const mw_endpoint *endpoint);
/* NULL when there is none. Sets `*at` to where it stands in by_key, or would. */
mw_json_place *mw_json_find_member(const mw_json_place *parent, mw_str key, size_t *at);
mw_json_place *mw_json_add_member(mw_json_tree *tree, mw_json_place *parent, mw_str key);

/* Checks that the line is JSON, and gives each port the text of its value. */
mw_status mw_json_split(const mw_json_tree *tree, const mw_field *fields, mw_str line, mw_split *split);

/* A value that stood in a place. */
typedef struct mw_json_sighting {
    size_t number; /* of the place */
    char first;    /* of its JSON, which tells its kind */
    mw_str text;
} mw_json_sighting;
typedef MW_VEC(mw_json_sighting) mw_json_sightings;

/* As mw_json_split with no ports: the tree grows by each member that it lacks, and `sightings`, which grows in the
 * tree's arena, lists the line's values. */
mw_status mw_json_explore(mw_json_tree *tree, mw_str line, mw_split *split, mw_json_sightings *sightings);
/* Fails past MW_MAX_COLUMNS members. */
mw_status mw_json_check_size(const mw_json_tree *tree, mw_error *error);

mw_status mw_json_infer_ports(const mw_node *node, mw_document *document, mw_element *element, mw_inference *inference,
                              mw_error *error);
void mw_json_check_target(mw_builder *builder, mw_node *node, mw_endpoint *endpoint);
