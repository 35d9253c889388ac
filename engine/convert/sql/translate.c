/* Translates a plan, stream by stream, through the translator of each kind. */
#include "engine/convert/sql/sql.h"

#include "engine/convert/sql/functions/functions.h"
#include "engine/convert/sql/nodes/nodes.h"

mw_sql_support mw_sql_kind_support(const mw_kind *kind)
{
    const mw_sql_kind *found = mw_sql_kind_for(kind);
    return (mw_sql_support){found != NULL, found ? found->limits : NULL};
}

static void translate_stream(mw_sql *g, const mw_stream *stream);

static void translate_input(mw_sql *g, const mw_input *input)
{
    translate_stream(g, input->stream);
    if (input->is_table && !g->nodes[input->node->index].held && mw_sql_kind_for(input->node->kind))
        mw_sql_make_match_table(g, input);
}

static void start_stream(mw_sql *g, const mw_stream *stream)
{
    const mw_node *node = stream->origin->node;
    const mw_sql_kind *kind = mw_sql_kind_for(node->kind);
    if (stream->leader) {
        translate_stream(g, stream->leader);
        g->from = g->relations[stream->leader->id];
        return;
    }
    MW_EACH (input, &node->inputs)
        translate_input(g, *input);
    mw_sql_begin_node(g, node);
    g->from = mw_sql_rows_of(g, node->inputs.count ? node->inputs.items[0] : NULL);
    if (kind && kind->start && !g->nodes[node->index].is_skipped)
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
        const mw_sql_kind *kind = mw_sql_kind_for(step->node->kind);
        mw_sql_begin_node(g, step->node);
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
        mw_sql_add_count(g, count);
    }
}

/* A source or a target that is refused goes no further. A transformation does, so that all its refusals are listed. */
static void check_node(mw_sql *g, const mw_node *node)
{
    const mw_sql_kind *kind = mw_sql_kind_for(node->kind);
    const char *reason = !kind           ? mw_printf(g->arena, "%s has no translation", node->kind->schema.label)
                         : kind->why_not ? kind->why_not(g, node)
                                         : NULL;
    if (reason)
        mw_sql_refuse(g, "%s", reason);
    bool is_refused = reason || !mw_sql_check_properties(g, node->element, &kind->element);
    g->nodes[node->index].is_skipped = is_refused && node->kind->role != MW_TRANSFORMATION;
}

/* What needs no rows is settled before any relation is in hand. */
static void prepare_nodes(mw_sql *g)
{
    mw_name_index files = {0}; /* the mapping's and its mapplets', by the name of the node that uses each */
    MW_EACH (each, &g->plan->nodes) {
        const mw_node *node = g->node = *each;
        if (mw_name_index_add(g->arena, &files, node->owner ? node->owner->name : "", 0))
            mw_sql_check_properties(g, node->element->parent, &mw_sql_mapping);
        check_node(g, node);
        MW_EACH (output, &node->outputs)
            g->is_condition[(*output)->condition_slot] |= (*output)->condition != NULL;
    }
    g->node = NULL;
    MW_EACH (node, &g->plan->nodes)
        MW_EACH (input, &(*node)->inputs)
            if (!(*input)->stream) {
                g->node = NULL;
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
                .is_condition = MW_NEW_ARRAY(arena, bool, plan->slot_count + 1),
                .nodes = MW_NEW_ARRAY(arena, mw_sql_node, plan->nodes.count + 1),
                .column_names.separator = "_",
                .relation_names.separator = "_"};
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
