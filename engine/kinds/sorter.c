/* The Sorter: holds every row, then gives them out in the order of its keys. Rows with equal keys keep their order. */
#include "engine/kinds/shared_props.h"
#include "engine/kinds/sorting.h"
#include "engine/model/check/builder.h"
#include "engine/model/influence/influence.h"
#include "engine/run/rows/pack.h"
#include "engine/value/order/key.h"

enum { ASCENDING, DESCENDING };
enum { NULLS_HIGH, NULLS_LOW };

static const mw_prop key_props[] = {
    {.key = "port", .label = "Port", .type = MW_PROP_PORT, .required = true, .help = "The input port to sort by."},
    {.key = "order",
     .label = "Order",
     MW_CHOICES("ascending", "descending"),
     .initial = "ascending",
     .help = "Whether the lowest or the highest value comes first."},
};

static const mw_schema key_schema = {
    .tag = "key",
    .label = "Sort key",
    .summary = "A port to sort by. Each key orders the rows that the keys before it leave equal.",
    MW_PROPS(key_props),
    .tab = MW_TAB_PROPERTIES,
};

static const mw_prop props[] = {
    MW_NAME_PROP,
    MW_DESCRIPTION_PROP,
    {.key = "distinct",
     .label = "Distinct",
     .type = MW_PROP_BOOL,
     .initial = "false",
     .help = "Keeps only the first of rows that are equal in every port. The other ports then follow the keys as "
             "further, ascending keys."},
    MW_CASE_SENSITIVE_PROP("When false, strings that differ only in letter case are equal."),
    {.key = "nulls",
     .label = "NULL is",
     MW_CHOICES("high", "low"),
     .initial = "high",
     .help = "Whether NULL sorts above or below every value. High puts it last under an ascending key."},
    MW_SPILL_FOLDER_PROP,
};

typedef struct sorter {
    mw_sort_keys keys;
    mw_slots slots;
    const char *folder;
    bool is_distinct;
} sorter;

static void add_keys(mw_builder *builder, sorter *self, const mw_input *input)
{
    const mw_element *element = builder->node->element;
    mw_key_order order = {.null_low = mw_get_choice(element, "nulls") == NULLS_LOW,
                          .ignore_case = !mw_get_bool(element, "case-sensitive")};
    mw_ports keyed = {0};
    MW_EACH_CHILD (key, element, "key") {
        const mw_port *port = mw_need_port(builder, &input->ports, mw_get(key, "port"), key, "port");
        order.descending = mw_get_choice(key, "order") == DESCENDING;
        if (!port)
            continue;
        MW_PUSH(builder->arena, &self->keys, {port->slot, order});
        MW_PUSH(builder->arena, &keyed, port);
    }
    order.descending = false;
    MW_EACH (port, &input->ports) {
        mw_ports_index(builder->arena, &keyed);
        if (!self->is_distinct || !(*port)->passes || mw_port_in_slot(&keyed, (*port)->slot))
            continue;
        MW_PUSH(builder->arena, &self->keys, {(*port)->slot, order});
        MW_PUSH(builder->arena, &keyed, *port);
    }
    if (!self->is_distinct && !mw_child(element, "key")) {
        mw_diag *diag = mw_error_at(builder, element, NULL, "no-key", "it has no key to sort by");
        mw_diag_hint(builder->diags, diag, "Set distinct to sort by every port, or add a sort key.");
        mw_diag_example(builder->diags, diag, "<key port=\"...\"/>");
    }
}

static void check(mw_builder *builder, mw_node *node)
{
    mw_input *input = node->inputs.items[0];
    mw_ports ports = {0};
    mw_add_passing(builder, input, &ports);
    sorter *self = MW_NEW(builder->arena, sorter);
    *self = (sorter){.slots = mw_ports_slots(builder->arena, &ports),
                     .folder = mw_get_path(builder, node->element, "cache-directory"),
                     .is_distinct = mw_get_bool(node->element, "distinct")};
    mw_input_scope(builder);
    add_keys(builder, self, input);
    mw_consume(builder, input);
    mw_add_output(builder, NULL, NULL, ports);
    node->data = self;
    node->rival_keys = self->is_distinct ? mw_sort_key_slots(builder->arena, &self->keys) : NULL;
    node->holds_rows = node->emits_at_end = true;
}

static void add_influences(mw_influences *graph, const mw_node *node)
{
    const sorter *self = node->data;
    mw_buf rule = {0};
    mw_buf_add_text(&rule, self->is_distinct ? "drops repeated rows, and sorts" : "sorts");
    MW_EACH_CHILD (key, node->element, "key")
        mw_buf_printf(&rule, "%s %s%s", key == mw_child(node->element, "key") ? " by" : ",", mw_get(key, "port") ?: "",
                      strcmp(mw_get(key, "order"), "descending") == 0 ? " descending" : "");
    mw_vertex *order = mw_row_condition_vertex(graph, NULL, mw_buf_finish(&rule, graph->arena));
    MW_EACH_CHILD (key, node->element, "key")
        mw_add_named_edges(graph, key, "port", order, MW_CHOOSES_ROWS);
    MW_EACH (port, &node->outputs.items[0]->ports)
        mw_add_edge(graph, mw_port_vertex(graph, *port), self->is_distinct ? order : NULL, MW_CHOOSES_ROWS);
}

static mw_status open_sorter(mw_op *op)
{
    const sorter *self = op->node->data;
    mw_sorting_open(op, self->folder, self->is_distinct);
    return MW_OK;
}

static mw_status push(mw_op *op, const mw_input *input, mw_row *row)
{
    (void)input;
    const sorter *self = op->node->data;
    mw_sorting_lane *lane = op->local;
    lane->key.size = lane->payload.size = 0;
    mw_sort_keys_pack(&lane->key, &self->keys, row);
    mw_row_pack(&lane->payload, row, &self->slots);
    mw_sorting_hold(op);
    return MW_OK;
}

static mw_status take(void *sort, void *block, mw_op *op)
{
    return mw_sort_take(sort, block, op->error);
}

static mw_status read_row(void *sort, void *block, mw_op *op, mw_row *row)
{
    (void)sort;
    const sorter *self = op->node->data;
    mw_record record;
    if (!mw_sort_block_next(block, &record))
        return MW_END;
    mw_row_unpack(record.payload.data, op->node->plan, &self->slots, row);
    return MW_OK;
}

static void free_block(void *block)
{
    mw_sort_block_free(block);
}

static mw_status finish(mw_op *op)
{
    const mw_sorting *sorting = op->state;
    mw_feed feed = {.self = sorting->sort,
                    .block_size = sizeof(mw_sort_block),
                    .take = take,
                    .read = read_row,
                    .free_block = free_block};
    return mw_sorting_finish(op, &feed);
}

static const mw_op_type op_type = {
    .state_size = sizeof(mw_sorting),
    .local_size = sizeof(mw_sorting_lane),
    .open = open_sorter,
    .push = push,
    .commit = mw_sorting_commit,
    .finish = finish,
    .close_local = mw_sorting_close_local,
    .close = mw_sorting_close,
};

static const char *why_not_replayed(const mw_node *node)
{
    return ((const sorter *)node->data)->is_distinct ? "drops duplicates, and no longer has the other rows" : NULL;
}

const mw_kind mw_kind_sorter = {
    .schema = {.tag = "sorter",
               .label = "Sorter",
               .summary = "Put rows in order, or drop repeated ones.",
               MW_PROPS(props),
               MW_CHILDREN(&mw_schema_input, &key_schema)},
    .role = MW_TRANSFORMATION,
    .look = {"↕", "O", MW_FAMILY_REGROUPS},
    MW_ONE_INPUT,
    .why_not_replayed = why_not_replayed,
    .check = check,
    .add_influences = add_influences,
    .op = &op_type,
};
