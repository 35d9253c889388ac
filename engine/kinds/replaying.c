#include "engine/kinds/replaying.h"

#include "engine/kinds/matching/match.h"

extern const mw_kind mw_kind_router, mw_kind_filter, mw_kind_map, mw_kind_union, mw_kind_update_strategy,
    mw_kind_sorter, mw_kind_rank, mw_kind_normalizer, mw_kind_sequence, mw_kind_xml_parser, mw_kind_json_parser,
    mw_kind_xml_generator;

bool mw_passes_row_for_row(const mw_node *node)
{
    const mw_kind *kind = node->kind;
    return kind == &mw_kind_router || kind == &mw_kind_filter || kind == &mw_kind_map || kind == &mw_kind_union ||
           kind == &mw_kind_update_strategy;
}

const char *mw_why_numbers_repeat(const mw_node *node)
{
    bool counts = node->kind == &mw_kind_sequence || (node->kind == &mw_kind_normalizer && node->needs_order);
    return counts && mw_get_bool(node->element, "reset")
               ? "starts its numbers again on each run, so they would repeat those that the target has"
               : NULL;
}

const char *mw_why_input_needs_all_rows(const mw_input *input)
{
    const mw_node *node = input->node;
    const mw_kind *kind = node->kind;
    if (input->is_table)
        return "holds such rows as its table, and the rows that it matched without them are written already";
    if (node->merges_rows)
        return "makes one row of many, and what it made without these is written already";
    if (kind->numbers_transactions)
        return "commits or rolls back a row together with its neighbours, which are gone";
    if (node->match && node->match->keeps_unmatched_table)
        return "also passes on the master rows that matched nothing, and has done so without these";
    if (kind == &mw_kind_rank)
        return "compares a row with the others of its group, which are gone";
    if (kind == &mw_kind_sorter)
        return mw_get_bool(node->element, "distinct") ? "drops duplicates, and no longer has the other rows" : NULL;
    bool takes_each_alone = mw_passes_row_for_row(node) || node->match || kind->role == MW_TARGET ||
                            kind == &mw_kind_normalizer || kind == &mw_kind_xml_parser ||
                            kind == &mw_kind_json_parser || kind == &mw_kind_xml_generator;
    return takes_each_alone ? mw_why_numbers_repeat(node) : "may depend on the other rows of the run";
}

const char *mw_why_refusal_is_partial(const mw_node *node)
{
    return node->match ? "refused only some of the row's pairs, and has passed on the others" : NULL;
}
