/* Asks the engine for row counts, and reads its counts or its failure into a report. */
#include "engine/convert/names/multimap.h"
#include "engine/convert/sql/script/generator.h"

#include <stdlib.h>

enum { DECIMAL_BASE = 10 };

void mw_sql_add_count(mw_sql *g, mw_sql_count count)
{
    if (g->options->reports_back)
        MW_PUSH(g->arena, &g->script->counts, count);
}

void mw_sql_count_loss(mw_sql *g, const mw_port *port, mw_loss loss, const char *condition)
{
    if (!port || !g->options->reports_back)
        return;
    const char *column = mw_sql_add_column(g, NULL, mw_sql_within_where(g, condition));
    MW_PUSH(g->arena, &g->extras, column);
    mw_sql_add_count(g, (mw_sql_count){.port = port, .loss = loss, .aggregate = MW_SQL(g, "count_if($1)", column)});
}

/* A row for each relation, so that each is scanned once. */
void mw_sql_print_counts(mw_sql *g)
{
    mw_multimap by_relation = {0};
    MW_EACH (count, &g->script->counts) /* by the address, since letter case counts inside a subquery */
        mw_multimap_add(g->arena, &by_relation, mw_printf(g->arena, "%p", (const void *)count->relation), count);
    mw_strings queries = {0};
    MW_EACH (counts, &by_relation.lists) {
        mw_strings parts = {0};
        const mw_sql_count *count = NULL;
        for (size_t i = 0; i < counts->count; i++) {
            count = counts->items[i];
            MW_PUSH(
                g->arena, &parts,
                MW_SQL(g, "$1, coalesce($2, 0)", mw_sql_number(g, count - g->script->counts.items), count->aggregate));
        }
        if (count)
            MW_PUSH(g->arena, &queries,
                    MW_SQL(g, "SELECT concat_ws(' ', $1, $2) FROM $3", mw_sql_string(g, MW_SQL_COUNTS),
                           mw_sql_list(g, &parts, ", "), count->relation));
    }
    if (queries.count)
        mw_buf_printf(&g->writes, "\n-- row counts\n%s;\n", mw_sql_list(g, &queries, "\nUNION ALL "));
}

mw_report *mw_sql_report_new(const mw_plan *plan)
{
    mw_report *report = mw_calloc(1, sizeof *report);
    report->counts_only_rows = true;
    report->nodes = MW_NEW_ARRAY(&report->arena, mw_node_counts, plan->nodes.count);
    MW_EACH (node, &plan->nodes)
        report->nodes[(*node)->index] = (mw_node_counts){
            .outputs = MW_NEW_ARRAY(&report->arena, uint64_t, (*node)->outputs.count + 1), .ran = true};
    return report;
}

/* Keeps the ports in the plan's order, as a local run lists them. */
static void add_loss(mw_report *report, const mw_sql_count *count, uint64_t number)
{
    size_t at = 0;
    MW_EACH (port, &count->port->node->plan->lossy_ports) {
        if (*port == count->port)
            break;
        at += at < report->losses.count && report->losses.items[at].port == *port;
    }
    if (at == report->losses.count || report->losses.items[at].port != count->port) {
        MW_PUSH(&report->arena, &report->losses, {0});
        mw_port_losses *place = report->losses.items + at;
        memmove(place + 1, place, (report->losses.count - 1 - at) * sizeof *place);
        *place = (mw_port_losses){.node = count->port->node, .port = count->port};
    }
    report->losses.items[at].counts[count->loss] += number;
}

static void add_count(mw_report *report, const mw_sql_count *count, uint64_t number)
{
    if (count->port && number)
        add_loss(report, count, number);
    if (count->node)
        report->nodes[count->node->index].tally[count->tally] += count->is_subtracted ? -number : number;
    const mw_node *node = count->output ? count->output->node : NULL;
    for (size_t i = 0; node && i < node->outputs.count; i++)
        if (node->outputs.items[i] == count->output)
            report->nodes[node->index].outputs[i] += number;
}

size_t mw_sql_take_counts(const mw_sql_script *script, const char *line, mw_report *report)
{
    if (strncmp(line, MW_SQL_COUNTS, strlen(MW_SQL_COUNTS)) != 0)
        return 0;
    size_t taken = 0;
    for (const char *at = line + strlen(MW_SQL_COUNTS); *at == ' '; taken++) {
        char *index_end, *number_end;
        uint64_t index = strtoull(at, &index_end, DECIMAL_BASE),
                 number = strtoull(index_end, &number_end, DECIMAL_BASE);
        if (number_end == index_end || index >= script->counts.count)
            break;
        add_count(report, &script->counts.items[index], number);
        at = number_end;
    }
    return taken;
}

bool mw_sql_take_failure(const mw_plan *plan, const char *text, mw_report *report)
{
    if (strncmp(text, MW_SQL_REPORTED_FAILURE, strlen(MW_SQL_REPORTED_FAILURE)) != 0)
        return false;
    const char *field = text + strlen(MW_SQL_REPORTED_FAILURE);
    char *end;
    uint64_t index = strtoull(field, &end, DECIMAL_BASE);
    if (end == field || *end != ' ' || index >= plan->nodes.count)
        return false;
    report->failed_node = plan->nodes.items[index];
    mw_fail(&report->error, "%s", end + 1);
    return true;
}
