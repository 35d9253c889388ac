/* The nodes of one mapping or mapplet while they are being checked. Each is checked after those that it needs. */
#pragma once

#include "engine/base/name.h"
#include "engine/model/check/builder.h"

enum { MW_MAX_PORTS = 20000 };

typedef struct mw_graph_entry {
    mw_node *node;
    enum { MW_UNCHECKED, MW_CHECKING, MW_CHECKED } progress;
    size_t others_errors; /* of nodes that were checked on its behalf */
    bool has_failed;      /* for a reason that was reported elsewhere */
    bool is_misshapen;    /* its element does not fit its schema */
    const mw_callee *callee;
    const mw_input *table;
} mw_graph_entry;

typedef struct mw_graph {
    const mw_document *document;
    const mw_node *owner; /* the mapplet node, or NULL */
    struct mw_graph *outer;
    mw_name_index names;
    mw_name_index unknown_elements; /* a node with a misspelt tag is reported once, and not at each link to it */
    MW_VEC(mw_graph_entry) entries;
    mw_graph_entry *current;
    MW_VEC(const mw_input *) called; /* the tables of the lookups that the current node calls */
    bool has_bad_link;
} mw_graph;

/* Checks every node of the document, and adds it to the plan. */
mw_graph *mw_check_graph(mw_builder *builder, const mw_document *document, const mw_node *owner);
/* The node of this name, checked. NULL after reporting an unknown name or a cycle at the property. */
const mw_node *mw_need_node(mw_builder *builder, const char *name, const mw_element *element, const char *key);
/* The current node cannot run, for a reason that is reported elsewhere. */
void mw_mark_failed(mw_builder *builder);
/* For mw_environment.find_lookup, with the builder as context. */
const mw_callee *mw_find_callee(void *context, const char *name, const char **nearest, bool *is_broken);

/* Gives the current node an input group that is a copy of this one. */
mw_input *mw_add_input(mw_builder *builder, mw_input like);
/* Fills in builder->node->inputs. */
void mw_link_inputs(mw_builder *builder);
/* Adds the document's parameters to the plan's environment; those of a name that it has already are shared. */
void mw_add_parameters(mw_builder *builder, const mw_document *document);
/* Adds $PMMappingName and its kin. */
void mw_add_built_in_parameters(mw_builder *builder);
/* Reports -p values that no parameter took. */
void mw_check_parameter_bindings(mw_builder *builder);
/* Reports the outputs whose rows reach no target. */
void mw_report_dead_ends(mw_builder *builder);
/* Notes the parameters that SETVARIABLE and its kin set, in the element and below it. */
void mw_find_variables(mw_arena *arena, const mw_element *element, mw_name_index *names);
/* Settles what depends on all the steps being known. */
void mw_finish_streams(mw_builder *builder);
