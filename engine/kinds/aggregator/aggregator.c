/* The Aggregator transformation: one row for each group of rows with the same key. */
#include "engine/kinds/aggregator/aggregation.h"
#include "engine/model/influence/influence.h"

static bool passes_only_keys(const mw_element *element)
{
    return mw_name_equal(mw_get(element, "passes"), "keys");
}

static const mw_prop props[] = {
    MW_NAME_PROP,
    MW_DESCRIPTION_PROP,
    {.key = "group-by",
     .label = "Group by",
     .type = MW_PROP_PORTS,
     .help = "Input, variable or output ports. With none, all rows form one group."},
    {.key = "passes",
     .label = "Passes on",
     MW_CHOICES("all", "keys"),
     .initial = "all",
     .help = "Which input ports are outputs too. One that is no key holds the value of its group's last row."},
    {.key = "also-passes",
     .label = "Also passes on",
     .type = MW_PROP_PORTS,
     .applies = passes_only_keys,
     .help = "Input ports that pass beside the keys, with the value of their group's last row."},
    {.key = "sorted-input",
     .label = "Sorted input",
     .type = MW_PROP_BOOL,
     .initial = "false",
     .help = "Rows come sorted by the keys, so one group is held at a time. A row out of order fails the run."},
    {.key = "incremental",
     .label = "History file",
     .type = MW_PROP_PATH,
     .help = "Each run adds its rows to the groups saved in this file, and gives out every group."},
    {.key = "scope",
     .label = "Transformation scope",
     MW_CHOICES("all-input", "transaction"),
     .initial = "all-input",
     .help = "Whether groups span all rows, or start afresh at each commit of a Transaction Control before it."},
    {.key = "cache-directory",
     .label = "Cache directory",
     .type = MW_PROP_PATH,
     .help = "Where rows go that do not fit in memory. By default, the temporary folder."},
    {.key = "data-cache-size",
     .label = "Data cache size",
     .type = MW_PROP_SIZE,
     .help = "The most memory for groups and their totals, within the run's limit."},
    {.key = "index-cache-size",
     .label = "Index cache size",
     .type = MW_PROP_SIZE,
     .help = "The most memory for the index that finds a key's group, within the run's limit."},
    {.key = "tracing",
     .label = "Tracing level",
     MW_CHOICES("terse", "normal", "verbose-initialization", "verbose-data"),
     .initial = "normal",
     .help = "What a run's summary adds: nothing; the history's size; the caches too; the first groups too."},
};

static void add_influences(mw_influences *graph, const mw_node *node)
{
    (void)node;
    mw_add_row_keys(graph, "groups by", "group-by");
}

/* One row's salary beside a department's total is more often a slip than meant. */
static void start(mw_document *document, mw_element *element)
{
    mw_set(document, element, "passes", "keys");
}

const mw_kind mw_kind_aggregator = {
    .schema = {.tag = "aggregator",
               .label = "Aggregator",
               .summary = "Work out totals for each group of rows.",
               MW_PROPS(props),
               MW_CHILDREN(&mw_schema_input, &mw_schema_dynamic, &mw_schema_variable, &mw_schema_output)},
    .role = MW_TRANSFORMATION,
    .look = {"Σ", "A", MW_FAMILY_REGROUPS},
    MW_ONE_INPUT,
    .check = mw_aggregator_check,
    .start = start,
    .add_influences = add_influences,
    .op = &mw_op_aggregate,
};
