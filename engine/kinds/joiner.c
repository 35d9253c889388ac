/* The Joiner: holds its master input, and pairs each detail row with the master rows that meet the condition. */
#include "engine/kinds/matching/search.h"
#include "engine/kinds/shared_props.h"
#include "engine/model/influence/influence.h"

enum { NORMAL, MASTER_OUTER, DETAIL_OUTER, FULL_OUTER };

static const mw_prop props[] = {
    MW_NAME_PROP,
    MW_DESCRIPTION_PROP,
    MW_CONDITION_PROP("Which master and detail rows belong together, as in ID = CUSTOMER_ID. NULL matches nothing."),
    {.key = "type",
     .label = "Join type",
     MW_CHOICES("normal", "master-outer", "detail-outer", "full-outer"),
     .initial = "normal",
     .help = "Normal keeps only rows that match. Master-outer also keeps every detail row, detail-outer every master "
             "row, and full-outer both."},
    MW_CASE_SENSITIVE_PROP("When false, the terms of the condition that compare two strings ignore letter case."),
    MW_SPILL_FOLDER_PROP,
};

static void check(mw_builder *builder, mw_node *node)
{
    size_t type = mw_get_choice(node->element, "type");
    mw_match *match = MW_NEW(builder->arena, mw_match);
    *match = (mw_match){.table = (mw_input *)mw_node_input(node, "master"),
                        .keeps_unmatched_rows = type == MASTER_OUTER || type == FULL_OUTER,
                        .keeps_unmatched_table = type == DETAIL_OUTER || type == FULL_OUTER,
                        .counts_dropped_table = true};
    mw_match_compile(builder, match, mw_match_scope(builder, match));
    mw_match_join(builder, match, (mw_input *)mw_node_input(node, "detail"));
}

static void add_influences(mw_influences *graph, const mw_node *node)
{
    mw_add_match_influences(graph, node);
}

static const char *why_not_replayed(const mw_node *node)
{
    return node->match->keeps_unmatched_table
               ? "also passes on the master rows that matched nothing, and has done so without these"
               : NULL;
}

const mw_kind mw_kind_joiner = {
    .schema = {.tag = "joiner",
               .label = "Joiner",
               .summary = "Pair the rows of two inputs that meet a condition.",
               MW_PROPS(props),
               MW_CHILDREN(&mw_schema_input, &mw_schema_dynamic)},
    .role = MW_TRANSFORMATION,
    .look = {"⋈", "J", MW_FAMILY_COMBINES},
    MW_INPUT_GROUPS({.name = "master"}, {.name = "detail"}),
    .why_not_replayed = why_not_replayed,
    .check = check,
    .add_influences = add_influences,
    .op = &mw_join_op,
};
