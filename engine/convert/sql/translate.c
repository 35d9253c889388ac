/* Translates a plan, stream by stream, through the table of kinds. */
#include "engine/convert/sql/sql.h"

#include "engine/convert/sql/functions/functions.h"
#include "engine/convert/sql/nodes/nodes.h"

typedef struct sql_kind {
    const char *tag;
    void (*start)(mw_sql *g, const mw_output *output); /* of an active node */
    void (*run)(mw_sql *g, const mw_step *step);
    const char *limits;
} sql_kind;

static const sql_kind kinds[] = {
    {.tag = "source", .start = mw_sql_source, .limits = "delimited files"},
    {.tag = "target", .start = mw_sql_target, .limits = "delimited files"},
    {.tag = "router", .start = mw_sql_group},
    {.tag = "filter", .start = mw_sql_group},
    {.tag = "expression", .limits = "no variable that reads the previous row"},
    {.tag = "map", .start = mw_sql_group, .run = mw_sql_test_left_row},
    {.tag = "aggregator", .start = mw_sql_aggregator, .limits = "not `incremental`"},
    {.tag = "joiner", .start = mw_sql_join},
    {.tag = "lookup", .start = mw_sql_join, .run = mw_sql_look_up},
    {.tag = "union", .start = mw_sql_union},
    {.tag = "sorter", .start = mw_sql_sorter},
    {.tag = "rank", .start = mw_sql_rank},
    {.tag = "sequence",
     .run = mw_sql_draw_number,
     .limits = "with `reset`, one link, and no `end`, `cycle` or `CURRVAL`"},
    {.tag = "update-strategy", .start = mw_sql_strategy},
    {.tag = "mapplet"},
    {.tag = "mapplet-input"},
    {.tag = "mapplet-output"},
};

static const sql_kind *find_kind(const mw_kind *kind)
{
    for (size_t i = 0; i < MW_COUNT(kinds); i++)
        if (strcmp(kinds[i].tag, kind->schema.tag) == 0)
            return &kinds[i];
    return NULL;
}

mw_sql_support mw_sql_kind_support(const mw_kind *kind)
{
    const sql_kind *found = find_kind(kind);
    return (mw_sql_support){found != NULL, found ? found->limits : NULL};
}

static void translate_stream(mw_sql *g, const mw_stream *stream);

static void translate_input(mw_sql *g, const mw_input *input)
{
    translate_stream(g, input->stream);
    if (input->is_table && !g->held[input->node->index] && find_kind(input->node->kind))
        mw_sql_hold(g, input);
}

static void start_stream(mw_sql *g, const mw_stream *stream)
{
    const mw_node *node = stream->origin->node;
    const sql_kind *kind = find_kind(node->kind);
    if (stream->leader) {
        translate_stream(g, stream->leader);
        g->from = g->relations[stream->leader->id];
        return;
    }
    MW_EACH (input, &node->inputs)
        translate_input(g, *input);
    mw_sql_turn_to(g, node);
    g->from = mw_sql_rows_of(g, node->inputs.count ? node->inputs.items[0] : NULL);
    if (kind && kind->start)
        kind->start(g, stream->origin);
}

static void translate_stream(mw_sql *g, const mw_stream *stream)
{
    if (!stream || g->relations[stream->id])
        return;
    MW_EACH (input, &stream->waits_for)
        translate_input(g, *input);
    start_stream(g, stream);
    MW_EACH (step, &stream->steps) {
        const sql_kind *kind = find_kind(step->node->kind);
        mw_sql_turn_to(g, step->node);
        g->subject = step->name;
        if (step->expr)
            mw_sql_comment(g, mw_printf(g->arena, "%s: %s", step->name, step->expr->text));
        if (kind)
            (step->run ? kind->run : mw_sql_step)(g, step);
    }
    if (g->has_work) {
        mw_slots slots = stream->carried;
        slots.capacity = slots.count;
        MW_EACH (slot, &stream->filled)
            MW_PUSH(g->arena, &slots, *slot);
        mw_strings columns = mw_sql_columns_of(g, &slots);
        MW_PUSH(g->arena, &columns, MW_SQL_FIXED(g, MW_SQL_ROW));
        mw_sql_table(g, mw_sql_part(g, "rows"), &columns);
    }
    g->relations[stream->id] = g->from;
}

static void translate_node(mw_sql *g, const mw_node *node)
{
    MW_EACH (input, &node->inputs)
        translate_input(g, *input);
    MW_EACH (each, &node->outputs) {
        const mw_output *output = *each;
        translate_stream(g, output->stream);
        if (!output->stream)
            continue;
        mw_sql_count count = {.output = output, .relation = g->relations[output->stream->id], .aggregate = "count(*)"};
        if (node->kind->role != MW_TRANSFORMATION) {
            count.node = node;
            count.tally = node->kind->role == MW_SOURCE ? MW_TALLY_READ : MW_TALLY_WRITTEN;
        }
        mw_sql_count_up(g, count);
    }
}

/* What needs no rows is settled before any relation is in hand. */
static void prepare_nodes(mw_sql *g)
{
    MW_EACH (node, &g->plan->nodes) {
        g->node = *node;
        if (!find_kind((*node)->kind))
            mw_sql_refuse(g, "%s has no translation", (*node)->kind->schema.label);
        g->node = NULL;
        MW_EACH (input, &(*node)->inputs)
            if (!(*input)->stream)
                translate_input(g, *input);
    }
}

static const char *assemble(mw_sql *g)
{
    mw_buf script = {0};
    mw_buf_printf(&script, "-- The mapping %s, for %s. Export it again after a change.\n",
                  mw_name_from_text(g->arena, mw_str_of(g->plan->name)), g->dialect->title);
    mw_buf_add_text(&script,
                    "-- _row keeps the order of the rows. A row that a local run would reject fails the job.\n"
                    "-- A decimal with no scale is held as text to keep its digits, and compared by a padded key.\n");
    mw_buf_add_text(&script, g->reads_clock ? MW_SQL_FIXED(g, "@start_clock") : "");
    mw_buf_printf(&script, "%s%s", g->dialect->opening, MW_SQL(g, "@open_work($1, $2)", g->database, g->work_folder));
    mw_buf_printf(&script, "%s\n-- files\n%s", mw_buf_text(&g->text), mw_buf_text(&g->writes));
    mw_buf_add_text(&script, MW_SQL(g, "@close_work($1)", g->database));
    return mw_buf_finish(&script, g->arena);
}

const mw_sql_script *mw_sql_translate(const mw_plan *plan, const mw_sql_options *options, mw_diags *diags)
{
    static const char *const own_columns[] = {"_row",    "_origin", "_file", "_line", "_text", "_fields",  "_header",
                                              "_number", "_first",  "_a",    "_b",    "_last", "_started", "_quoted"};
    static const mw_sql_callees callees = {
        .call_function = mw_sql_call, .call_lookup = mw_sql_call_lookup, .knows_function = mw_sql_knows_function};
    mw_arena *arena = diags->arena;
    size_t errors = diags->errors;
    mw_sql g = {.arena = arena,
                .plan = plan,
                .options = options,
                .dialect = options->dialect,
                .callees = &callees,
                .diags = diags,
                .script = MW_NEW(arena, mw_sql_script),
                .slots = MW_NEW_ARRAY(arena, mw_sql_term, plan->slot_count + 1),
                .relations = MW_NEW_ARRAY(arena, const char *, plan->streams.count + 1),
                .held = MW_NEW_ARRAY(arena, struct mw_sql_held *, plan->nodes.count + 1)};
    for (size_t i = 0; i < MW_COUNT(own_columns); i++)
        mw_sql_column_name(&g, own_columns[i]);
    mw_sql_place_tables(&g);
    prepare_nodes(&g);
    MW_EACH (node, &plan->nodes)
        translate_node(&g, *node);
    mw_sql_print_counts(&g);
    g.script->text = assemble(&g);
    mw_buf_free(&g.text);
    mw_buf_free(&g.writes);
    mw_diags_sort(diags);
    return diags->errors == errors ? g.script : NULL;
}
