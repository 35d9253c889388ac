#include "engine/convert/powercenter/finish/digits.h"

#include "engine/convert/powercenter/finish/plan.h"
#include "engine/convert/powercenter/state/elements.h"
#include "engine/expr/tree.h"
#include "engine/model/plan/plan.h"

/* Each round follows the numbers one typed port further. */
enum { MOST_ROUNDS = 100 };

static bool is_declared_double(const mw_element *element)
{
    return element && mw_name_equal(mw_given(element, "type") ?: "", "double");
}

/* A table's own floating columns, and a mainframe's, hold no more digits than a double. */
static bool is_read_as_double(const mw_pc_conversion *c, const mw_element *port)
{
    MW_EACH (floating, &c->floating_columns)
        if (*floating == port)
            return true;
    return mw_given(port, "usage") != NULL;
}

static void keep_digits_at_edges(mw_pc_conversion *c)
{
    MW_EACH (node, &c->document->root->children) {
        bool is_entrance = mw_element_is(*node, "source") || mw_element_is(*node, "mapplet-input");
        MW_EACH_CHILD (port, *node, is_entrance ? "port" : "argument")
            if (is_declared_double(port) && !is_read_as_double(c, port))
                mw_pc_set(c, port, "type", "decimal");
    }
}

/* With high precision arithmetic gives a decimal too, and then its port's type is meant. */
static bool carries_exact_number(const mw_port *port)
{
    const mw_expr *expr = port->expr;
    if (expr && expr->kind == MW_EXPR_BINARY)
        return false;
    mw_type type = expr ? mw_expr_type(expr) : port->from ? port->from->type : MW_NULL;
    return type == MW_DECIMAL || type == MW_INTEGER;
}

static bool keep_digits_in(mw_pc_conversion *c, const mw_node *node, const mw_ports *ports)
{
    bool has_changed = false;
    MW_EACH (each, ports) {
        const mw_port *port = *each;
        if (node->owner || !is_declared_double(port->element) || !carries_exact_number(port))
            continue;
        mw_pc_set(c, mw_document_find(c->document, port->element->id), "type", "decimal");
        has_changed = true;
    }
    return has_changed;
}

void mw_pc_keep_digits(mw_pc_conversion *c)
{
    keep_digits_at_edges(c);
    bool has_changed = true;
    for (int round = 0; has_changed && round < MOST_ROUNDS; round++) {
        mw_plan *plan = mw_pc_check(c);
        has_changed = false;
        MW_EACH (node, &plan->nodes) {
            MW_EACH (input, &(*node)->inputs)
                has_changed |= keep_digits_in(c, *node, &(*input)->ports);
            has_changed |= keep_digits_in(c, *node, &(*node)->own_ports);
        }
        mw_plan_free(plan);
    }
}
