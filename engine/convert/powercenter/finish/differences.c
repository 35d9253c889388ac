#include "engine/convert/powercenter/finish/differences.h"

#include "engine/convert/powercenter/state/elements.h"
#include "engine/convert/powercenter/state/nodes.h"
#include "engine/expr/lexer.h"

static void check_sequence(mw_pc_conversion *c, const mw_pc_node *sequence)
{
    size_t readers = 0;
    MW_EACH (node, &c->nodes)
        readers += mw_pc_reads_from(*node, sequence);
    if (readers > 1)
        mw_pc_note(c, MW_WARNING, sequence,
                   "its %zu readers draw numbers row by row, where PowerCenter gives each a block of them", readers);
}

/* By the usual causes of a row error. Division by a number that is written out is none. */
static bool can_fail(const char *text)
{
    mw_lexer lexer = {.text = mw_str_of(text ?: "")};
    bool divides = false;
    for (mw_token token; (token = mw_lexer_next(&lexer)).kind != MW_TOKEN_END; divides = token.op == MW_OP_DIVIDE) {
        mw_str name = mw_span_text(text, token.span);
        if ((divides && token.kind != MW_TOKEN_NUMBER) ||
            (token.is_call &&
             (mw_name_equal_str(name, mw_str_of("ERROR")) || mw_name_equal_str(name, mw_str_of("TO_DATE")))))
            return true;
    }
    return false;
}

static bool can_reject(const mw_element *expression)
{
    MW_EACH_CHILD (output, expression, "output")
        if (can_fail(mw_given(output, "default") ?: mw_given(output, "expression")))
            return true;
    MW_EACH_CHILD (variable, expression, "variable")
        if (can_fail(mw_given(variable, "expression")))
            return true;
    return false;
}

static bool is_passive(const mw_pc_node *node)
{
    return node->element && !mw_pc_has_type(node, "Source Qualifier") &&
           (mw_element_is(node->element, "expression") || mw_element_is(node->element, "lookup"));
}

/* Whether the port's rows come from a transformation, and not from a Sequence or a lookup's own table. */
static bool brings_rows(const mw_pc_port *port)
{
    return port->from && port->from->node != port->node && !mw_pc_has_type(port->from->node, "Sequence");
}

/* The output of the qualifier or active transformation whose rows a passive one works on, or NULL. */
static const mw_pc_port *origin_of(const mw_pc_conversion *c, const mw_pc_node *node)
{
    for (size_t steps = 0; steps < c->nodes.count; steps++) {
        const mw_pc_port *from = NULL;
        MW_EACH (port, &node->ports)
            from = from ?: brings_rows(*port) ? (*port)->from : NULL;
        if (!from || !is_passive(from->node))
            return from;
        node = from->node;
    }
    return NULL;
}

static void mark_passive_readers(mw_pc_conversion *c, mw_pc_node *node)
{
    node->walk = c->walks;
    MW_EACH (reader, &c->nodes)
        if ((*reader)->walk != c->walks && is_passive(*reader) && mw_pc_reads_from(*reader, node))
            mark_passive_readers(c, *reader);
}

static bool has_marked_input(const mw_pc_conversion *c, const mw_pc_port *member)
{
    MW_EACH (port, &member->node->ports)
        if ((*port)->from && (*port)->from->node->walk == c->walks && mw_pc_share_input(*port, member))
            return true;
    return false;
}

/* Whether one of the node's inputs takes the rows of `origin` by a way that avoids the marked nodes. */
static bool bypasses_marked(const mw_pc_conversion *c, const mw_pc_node *node, const mw_pc_port *origin)
{
    const mw_pc_port *last = NULL;
    MW_EACH (each, &node->ports) {
        const mw_pc_port *port = *each, *from = port->from;
        if (!brings_rows(port) || (last && last->from->node == from->node && mw_pc_share_input(last, port)))
            continue;
        last = port;
        from = is_passive(from->node) ? origin_of(c, from->node) : from;
        if (from && from->node == origin->node && mw_pc_is(from->item, "GROUP", mw_pc_get(origin->item, "GROUP")) &&
            !has_marked_input(c, port))
            return true;
    }
    return false;
}

static void check_row_errors(mw_pc_conversion *c, mw_pc_node *expression)
{
    const mw_pc_port *origin = can_reject(expression->element) ? origin_of(c, expression) : NULL;
    if (!origin)
        return;
    c->walks++;
    mark_passive_readers(c, expression);
    MW_EACH (node, &c->nodes)
        if ((*node)->runs && !is_passive(*node) && bypasses_marked(c, *node, origin)) {
            mw_pc_note(c, MW_WARNING, expression,
                       "a row that fails here is kept from %s too; a Filter before this one would let it pass there",
                       (*node)->name);
            return;
        }
}

/* In ASCII mode a service converts no text, and the export does not say which mode it had. */
static void check_code_pages(mw_pc_conversion *c, const mw_pc_node *target)
{
    const char *written = mw_get(target->element, "encoding");
    MW_EACH_CHILD (source, c->document->root, "source")
        if (mw_given(source, "file") && !mw_name_equal(mw_get(source, "format"), "mainframe") &&
            !mw_name_equal(mw_get(source, "encoding") ?: "UTF-8", written ?: "UTF-8")) {
            mw_pc_note(c, MW_WARNING, target,
                       "its encoding is not that of %s, so text is converted; if the service ran in ASCII mode, set "
                       "both to MS1252",
                       mw_name(source));
            return;
        }
}

static void check_named_files(mw_pc_conversion *c, const mw_pc_node *target)
{
    if (mw_given(target->element, "file-name-port") && !mw_child(c->document->root, "transaction-control"))
        mw_pc_note(c, MW_WARNING, target,
                   "each row names its own file, where in PowerCenter the first row of a commit names one for all");
}

void mw_pc_report_differences(mw_pc_conversion *c)
{
    MW_EACH (each, &c->nodes) {
        mw_pc_node *node = *each;
        if (!node->element)
            continue;
        if (mw_element_is(node->element, "sequence")) {
            check_sequence(c, node);
        } else if (mw_element_is(node->element, "expression")) {
            check_row_errors(c, node);
        } else if (mw_element_is(node->element, "target") && mw_given(node->element, "file")) {
            check_code_pages(c, node);
            check_named_files(c, node);
        }
    }
}
