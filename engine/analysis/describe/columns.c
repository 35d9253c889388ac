#include "engine/analysis/describe/markdown.h"
#include "engine/analysis/describe/parts.h"
#include "engine/value/quote.h"

enum { MOST_RULES = 20 };

static void add_names(mw_arena *arena, const mw_vertices *vertices, mw_buf *out)
{
    MW_EACH (vertex, vertices) {
        mw_buf_add_text(out, vertex == vertices->items ? "" : ", ");
        mw_markdown_cell_code(out, mw_vertex_name(arena, *vertex));
    }
}

/* How its value is made, from the column back, and then the lookups that choose it. */
static mw_vertices rules_of(mw_arena *arena, const mw_lineage *lineage)
{
    mw_vertices rules = {0};
    if (lineage->subject->rule)
        MW_PUSH(arena, &rules, lineage->subject);
    for (mw_influence influence = MW_GIVES_VALUE; influence <= MW_CHOOSES_VALUE; influence++)
        MW_EACH (step, &lineage->parts[MW_UPSTREAM][influence].steps)
            if (step->vertex->rule && !step->is_repeat)
                MW_PUSH(arena, &rules, step->vertex);
    return rules;
}

static void add_rules(mw_arena *arena, const mw_lineage *lineage, mw_buf *out)
{
    mw_vertices rules = rules_of(arena, lineage);
    for (size_t i = 0; i < rules.count && i < MOST_RULES; i++) {
        mw_buf_add_text(out, i ? "<br>" : "");
        mw_markdown_cell_code(out,
                              mw_printf(arena, "%s %s", mw_vertex_name(arena, rules.items[i]), rules.items[i]->rule));
    }
    if (rules.count > MOST_RULES)
        mw_buf_printf(out, "<br>and %zu more, which `mapwright lineage` lists", rules.count - MOST_RULES);
    if (!rules.count && !lineage->gaps.count)
        mw_buf_add_text(out, lineage->parts[MW_UPSTREAM][MW_GIVES_VALUE].ends.count ? "copied" : "always NULL");
    MW_EACH (gap, &lineage->gaps) {
        mw_buf_printf(out, "%sperhaps more, in ", rules.count || gap != lineage->gaps.items ? "<br>" : "");
        mw_markdown_cell_code(out, (*gap)->name);
    }
}

static void add_column(mw_lineage_walker *walker, const mw_vertex *column, mw_buf *out)
{
    mw_arena arena = {0};
    mw_lineage lineage = {0};
    const mw_port *port = column->port;
    mw_lineage_walk(walker, &arena, &(mw_vertices){.items = &column, .count = 1}, MW_UPSTREAM, MW_CHOOSES_VALUE,
                    &lineage);
    mw_buf_add_text(out, "| ");
    mw_markdown_cell_code(out, port->name);
    if (port->column && strcmp(port->column, port->name) != 0) {
        mw_buf_add_text(out, " as ");
        mw_markdown_cell_code(out, port->column);
    }
    mw_buf_printf(out, " | %s%s | ", port->is_broken ? "unknown" : mw_datatype_describe(&arena, port->datatype),
                  port->element && mw_get_bool(port->element, "key") ? ", key" : "");
    for (mw_influence influence = MW_GIVES_VALUE; influence <= MW_CHOOSES_VALUE; influence++) {
        add_names(&arena, &lineage.parts[MW_UPSTREAM][influence].ends, out);
        mw_buf_add_text(out, " | ");
    }
    add_rules(&arena, &lineage, out);
    mw_buf_add_text(out, " |\n");
    mw_arena_free(&arena);
}

static void add_row_conditions(mw_lineage_walker *walker, const mw_vertex *rows, mw_buf *out)
{
    mw_arena arena = {0};
    mw_lineage lineage = {0};
    mw_lineage_walk(walker, &arena, &(mw_vertices){.items = &rows, .count = 1}, MW_UPSTREAM, MW_CHOOSES_ROWS, &lineage);
    const mw_vertices *ends = &lineage.parts[MW_UPSTREAM][MW_CHOOSES_ROWS].ends;
    if (ends->count) {
        mw_buf_add_text(out, "Conditions choose its rows by ");
        add_names(&arena, ends, out);
        mw_buf_add_text(out, ".\n\n");
    }
    mw_arena_free(&arena);
}

void mw_describe_columns(const mw_influences *graph, mw_lineage_walker *walker, const mw_node *node, mw_buf *out)
{
    const mw_output *written = node->outputs.items[0];
    if (written->stream)
        add_row_conditions(walker, mw_find_rows_vertex(graph, written->stream), out);
    if (written->ports.count)
        mw_buf_add_text(out, "| Column | Type | Value from | Chosen by | Rule |\n|---|---|---|---|---|\n");
    MW_EACH (port, &written->ports)
        add_column(walker, mw_find_port_vertex(graph, *port), out);
    if (written->is_open)
        mw_buf_printf(out, "%sIt also writes whatever columns a dynamic source's file brings.\n",
                      written->ports.count ? "\n" : "");
}
