/* A kind of node is one descriptor. Nothing outside engine/kinds knows any kind by name. */
#pragma once

#include "engine/model/plan/plan.h"

typedef struct mw_builder mw_builder;
typedef struct mw_influences mw_influences;

typedef enum mw_role { MW_SOURCE, MW_TRANSFORMATION, MW_TARGET } mw_role;

typedef struct mw_input_group {
    const char *name; /* NULL for the plain input */
    bool is_optional;
    bool is_consulted; /* its rows are only looked into, so a diagram keeps it beside the main flow */
} mw_input_group;

/* What kinds that do like work have in common. A diagram gives each family a colour. */
typedef enum mw_kind_family {
    MW_FAMILY_OTHER,
    MW_FAMILY_READS,
    MW_FAMILY_COMPUTES,
    MW_FAMILY_ROUTES,
    MW_FAMILY_COMBINES,
    MW_FAMILY_REGROUPS,
    MW_FAMILY_WRITES,
    MW_FAMILY_COUNT
} mw_kind_family;

/* How a diagram shows a kind. Each mark is one column wide, and no other kind has it. */
typedef struct mw_look {
    const char *mark, *ascii_mark;
    mw_kind_family family;
} mw_look;

#define MW_INPUT_GROUPS(...)                                                                                           \
    .input_groups = ((const mw_input_group[]){__VA_ARGS__}),                                                           \
    .input_group_count = sizeof((const mw_input_group[]){__VA_ARGS__}) / sizeof(mw_input_group)
#define MW_ONE_INPUT MW_INPUT_GROUPS({.name = NULL})

struct mw_kind {
    mw_schema schema;
    mw_role role;
    mw_look look;
    bool reads_only_in_steps; /* the expressions of its steps read its ports, and the rest only pass on */
    /* node->inputs holds the groups that have an <input>, in the order that they first appear. */
    const mw_input_group *input_groups;
    size_t input_group_count;
    bool takes_any_groups;     /* as a Union does; the same port name may then stand in several groups */
    bool is_exit;              /* rows leave a mapplet here */
    bool has_default_group;    /* DEFAULT exists while any <group> does */
    bool flags_rows;           /* as an Update Strategy does */
    bool passes_row_for_row;   /* a row leaves by each output once at most, as it came, whatever the others are */
    bool numbers_transactions; /* as Transaction Control does */

    /* Called once the inputs are linked, even when something is wrong with them or with the element, so that the
     * designer still has ports to show; an input group that is not optional is always there. Adds the outputs and
     * steps, and reports problems. */
    void (*check)(mw_builder *builder, mw_node *node);
    /* For a kind whose ports join rows of any origin, as a Sequence's do: adds steps to `stream` that fill new slots,
     * and returns the ports. Called for each link. */
    mw_ports (*attach)(mw_builder *builder, const mw_node *node, mw_stream *stream);
    /* Gives a new element what it starts with, beyond its name and inputs. May be NULL. */
    void (*start)(mw_document *document, mw_element *element);
    /* Appends the files that the node reads, beyond those that it took from mw_get_path. May be NULL. */
    void (*add_reads)(mw_arena *arena, const mw_node *node, mw_reads *reads);
    /* Says which ports bear on which, and on its rows, beyond what its links, computed ports and groups show. Also
     * called for a node with errors. With neither this nor `reads_only_in_steps`, all that it is given bears on all
     * that it gives. See model/influence/influence.h. */
    void (*add_influences)(mw_influences *graph, const mw_node *node);
    /* For a replay, which sends a few rows without the others of their run: why the node cannot take them, in words
     * that follow its name; or NULL. Without this or `passes_row_for_row`, a kind that consumes rows takes none. */
    const char *(*why_not_replayed)(const mw_node *node);

    const struct mw_op_type *op; /* NULL when its steps are all that it does */
};

/* The `why_not_replayed` of a kind that deals with each row by itself. */
const char *mw_takes_rows_alone(const mw_node *node);

/* Every kind, in the order that the designer offers them; NULL past the last. */
const mw_kind *mw_kind_at(size_t index);
/* NULL when the element is not a node. */
const mw_kind *mw_kind_of(const mw_element *element);
const mw_kind *mw_kind_named(const char *tag);
