#include "engine/convert/powercenter/finish/digits.h"

#include "engine/convert/powercenter/finish/plan.h"
#include "engine/convert/powercenter/state/elements.h"
#include "engine/expr/tree.h"
#include "engine/model/plan/plan.h"

/* A round follows a number through any chain of ports, but through only one function. */
enum { MOST_ROUNDS = 100 };

static bool is_declared_double(const mw_element *element)
{
    return element && mw_name_equal(mw_given(element, "type") ?: "", "double");
}

/* A table's own floating columns, and a mainframe's, hold no more digits than a double. */
static void keep_digits_at_edges(mw_pc_conversion *c)
{
    bool *is_floating = MW_NEW_ARRAY(c->arena, bool, c->document->next_id + 1);
    MW_EACH (column, &c->floating_columns)
        is_floating[(*column)->id] = true;
    MW_EACH (node, &c->document->root->children) {
        bool is_entrance = mw_element_is(*node, "source") || mw_element_is(*node, "mapplet-input");
        MW_EACH_CHILD (port, *node, is_entrance ? "port" : "argument")
            if (is_declared_double(port) && !is_floating[port->id] && !mw_given(port, "usage"))
                mw_pc_set(c, port, "type", "decimal");
    }
}

/* Under high precision, arithmetic gives a decimal too. Its result is meant to become a double, so it does not count.
 * `has_changed` tells, by slot, which ports became decimals after the plan was made. */
static bool carries_exact_number(const mw_port *port, const bool *has_changed)
{
    const mw_expr *expr = port->expr;
    if (expr && expr->kind == MW_EXPR_BINARY)
        return false;
    if (expr ? expr->kind == MW_EXPR_PORT && has_changed[expr->slot] : port->from && has_changed[port->from->slot])
        return true;
    mw_type type = expr ? mw_expr_type(expr) : port->from ? port->from->type : MW_NULL;
    return type == MW_DECIMAL || type == MW_INTEGER;
}

static bool keep_digits_in(mw_pc_conversion *c, const mw_ports *ports, bool *has_changed)
{
    bool is_any = false;
    MW_EACH (each, ports) {
        const mw_port *port = *each;
        if (!is_declared_double(port->element) || !carries_exact_number(port, has_changed))
            continue;
        mw_pc_set(c, mw_document_find(c->document, port->element->id), "type", "decimal");
        is_any = has_changed[port->slot] = true;
    }
    return is_any;
}

void mw_pc_keep_digits(mw_pc_conversion *c)
{
    keep_digits_at_edges(c);
    bool is_any = true;
    for (int round = 0; is_any && round < MOST_ROUNDS; round++) {
        mw_plan *plan = mw_pc_check(c);
        bool *has_changed = MW_NEW_ARRAY(c->arena, bool, plan->slot_count + 1);
        is_any = false;
        MW_EACH (node, &plan->nodes) {
            if ((*node)->owner)
                continue;
            MW_EACH (input, &(*node)->inputs)
                is_any |= keep_digits_in(c, &(*input)->ports, has_changed);
            is_any |= keep_digits_in(c, &(*node)->own_ports, has_changed);
        }
        mw_plan_free(plan);
    }
}
