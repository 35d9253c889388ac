#include "engine/convert/powercenter/finish/joined_separators.h"

#include "engine/analysis/coverage/shapes.h"
#include "engine/convert/powercenter/finish/plan.h"
#include "engine/convert/powercenter/state/elements.h"
#include "engine/io/formats/delimited/target.h"
#include "engine/model/influence/influence.h"

enum { DEEPEST = 1000 };

typedef struct tracing {
    const mw_csv_target *delimited; /* NULL for a file of fixed width */
    const mw_influences *graph;
    bool is_last_column;
    bool *is_seen; /* by vertex: it gives no separator, or is being looked at */
} tracing;

static bool has_separator(const tracing *self, mw_str text)
{
    if (!text.size)
        return false;
    /* A delimiter in any other column, as in LAST || ', ' || FIRST, would move the columns after it. */
    if (!self->delimited || (!self->is_last_column && !self->delimited->wrapper))
        return memchr(text.data, '\n', text.size) || memchr(text.data, '\r', text.size);
    return self->delimited->wrapper ? memchr(text.data, self->delimited->wrapper, text.size) != NULL
                                    : mw_needs_quoting(&self->delimited->quoter, text);
}

/* Other operands are only sought or compared, as the comma in REPLACECHR(0, name, ',', ' ') is. */
static bool goes_into_result(const mw_expr *expr, size_t place)
{
    if (mw_chooser_of(expr))
        return mw_is_arm(expr, place);
    if (mw_is_call_of(expr, "REPLACECHR") || mw_is_call_of(expr, "REPLACESTR"))
        return place == 1 || place + 1 == expr->child_count;
    if (expr->kind == MW_EXPR_CALL && expr->function->params[0].takes == MW_TAKES_VARIABLE)
        return place == 1;
    return !mw_is_refusal(expr) && expr->kind != MW_EXPR_LOOKUP &&
           (!place || mw_has_operator(expr, MW_OP_CONCAT) || mw_is_call_of(expr, "CONCAT"));
}

static bool port_gives_separator(const tracing *self, const mw_vertex *vertex, unsigned depth);

/* `expr` is part of what fills the vertex's port. */
static bool gives_separator(const tracing *self, const mw_vertex *vertex, const mw_expr *expr, unsigned depth)
{
    if (expr->type != MW_STRING || depth >= DEEPEST)
        return false;
    if (expr->constant)
        return !mw_is_null(expr->constant) && has_separator(self, expr->constant->text);
    for (size_t i = 0; expr->kind == MW_EXPR_PORT && i < vertex->before.count; i++) {
        const mw_vertex *read = vertex->before.items[i].other;
        if (read->port && mw_name_equal(read->port->name, expr->name) && port_gives_separator(self, read, depth + 1))
            return true;
    }
    for (size_t i = 0; i < expr->child_count; i++)
        if (goes_into_result(expr, i) && gives_separator(self, vertex, expr->children[i], depth + 1))
            return true;
    return false;
}

static bool port_gives_separator(const tracing *self, const mw_vertex *vertex, unsigned depth)
{
    if (!vertex || !vertex->port || self->is_seen[vertex->index] || depth >= DEEPEST)
        return false;
    self->is_seen[vertex->index] = true;
    if (vertex->port->expr)
        return gives_separator(self, vertex, vertex->port->expr, depth);
    MW_EACH (edge, &vertex->before)
        if (edge->influence == MW_GIVES_VALUE && port_gives_separator(self, edge->other, depth + 1))
            return true;
    return false;
}

static void allow_in_target(mw_pc_conversion *c, tracing *self, const mw_node *target)
{
    const mw_endpoint *endpoint = mw_endpoint_of(target);
    self->delimited = endpoint->format == &mw_format_delimited ? endpoint->data : NULL;
    if (!self->delimited && !mw_prop_applies(target->element, "line-breaks"))
        return;
    MW_EACH (column, &endpoint->ports) {
        const mw_element *element = mw_own_element(target, *column);
        if (!element || (*column)->type != MW_STRING)
            continue;
        self->is_last_column = column + 1 == endpoint->ports.items + endpoint->ports.count;
        memset(self->is_seen, false, self->graph->vertices.count * sizeof *self->is_seen);
        if (!port_gives_separator(self, mw_find_port_vertex(self->graph, *column), 0))
            continue;
        if (self->delimited)
            mw_pc_set_flag(c, mw_document_find(c->document, element->id), "verbatim", true);
        else
            mw_pc_set(c, mw_document_find(c->document, target->element->id), "line-breaks", "keep");
    }
}

void mw_pc_allow_joined_separators(mw_pc_conversion *c)
{
    mw_plan *plan = mw_pc_check(c);
    tracing self = {.graph = mw_influences_of(&plan->arena, plan)};
    self.is_seen = MW_NEW_ARRAY(&plan->arena, bool, self.graph->vertices.count);
    MW_EACH (node, &plan->nodes)
        if ((*node)->kind->role == MW_TARGET && mw_endpoint_of(*node) && !mw_uses_connection((*node)->element))
            allow_in_target(c, &self, *node);
    mw_plan_free(plan);
}
