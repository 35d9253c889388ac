#include "engine/analysis/describe/markdown.h"
#include "engine/analysis/describe/parts.h"

static void add_box(const mw_node *node, mw_buf *out)
{
    bool is_stored = node->kind->role != MW_TRANSFORMATION;
    mw_buf_printf(out, "    n%zu%s\"", node->index, is_stored ? "[(" : "[");
    mw_mermaid_text(out, node->name);
    mw_buf_add_text(out, "<br>");
    mw_mermaid_text(out, is_stored && mw_typed_place(node) ? mw_typed_place(node) : node->kind->schema.label);
    mw_buf_printf(out, "\"%s\n", is_stored ? ")]" : "]");
}

static void add_arrow(const mw_node *from, const mw_node *to, bool is_aside, const char *leaves_by,
                      const char *enters_by, mw_buf *out)
{
    mw_buf_printf(out, "    n%zu %s", from->index, is_aside ? "-.->" : "-->");
    if (leaves_by || enters_by) {
        mw_buf_add_text(out, "|\"");
        mw_mermaid_text(out, leaves_by);
        mw_buf_add_text(out, leaves_by && enters_by ? ", as " : "");
        mw_mermaid_text(out, enters_by);
        mw_buf_add_text(out, "\"|");
    }
    mw_buf_printf(out, " n%zu\n", to->index);
}

/* `called_by` is by node: the index of its last caller, from 1. */
static void add_arrows_into(const mw_node *node, size_t *called_by, mw_buf *out)
{
    MW_EACH (each, &node->inputs) {
        const mw_input *input = *each;
        MW_EACH (link, &input->links) {
            const mw_node *from = (*link)->node;
            add_arrow(from, node, input->is_table || from->kind->attach, (*link)->name, input->name, out);
        }
    }
    MW_EACH (callee, &node->callees) {
        if (!(*callee)->owner && called_by[(*callee)->index] != node->index + 1)
            add_arrow(*callee, node, true, "called", NULL, out);
        called_by[(*callee)->index] = node->index + 1;
    }
}

void mw_describe_flow(const mw_plan *plan, mw_buf *out)
{
    mw_arena arena = {0};
    size_t *called_by = MW_NEW_ARRAY(&arena, size_t, plan->nodes.count);
    mw_buf_add_text(out, "```mermaid\nflowchart LR\n");
    MW_EACH (node, &plan->nodes)
        if (!(*node)->owner)
            add_box(*node, out);
    MW_EACH (node, &plan->nodes)
        if (!(*node)->owner)
            add_arrows_into(*node, called_by, out);
    mw_buf_add_text(out, "```\n");
    mw_arena_free(&arena);
}
