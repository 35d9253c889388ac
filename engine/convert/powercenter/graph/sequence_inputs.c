#include "engine/convert/powercenter/graph/sequence_inputs.h"

#include "engine/convert/powercenter/state/elements.h"
#include "engine/convert/powercenter/state/nodes.h"

typedef struct search {
    mw_pc_conversion *c;
    const mw_pc_node *rowless;
    bool meets_rows, meets_rowless;
} search;

static void look_upstream(search *s, mw_pc_node *node)
{
    if (node->walk == s->c->walks)
        return;
    node->walk = s->c->walks;
    s->meets_rowless |= node == s->rowless;
    s->meets_rows |= node->role == MW_PC_SOURCE || (!node->owner && mw_pc_has_type(node, "Input Transformation")) ||
                     mw_pc_has_type(node, "Source Qualifier") || (node->mapplet_file != NULL && !mw_pc_is_fed(node));
    MW_EACH (port, &node->ports)
        if ((*port)->from)
            look_upstream(s, (*port)->from->node);
}

/* Whether the node has rows that do not come through `rowless`, which may be NULL. */
static bool has_rows(mw_pc_conversion *c, mw_pc_node *node, const mw_pc_node *rowless)
{
    search s = {.c = c, .rowless = rowless};
    c->walks++;
    look_upstream(&s, node);
    return s.meets_rows && !s.meets_rowless;
}

/* A port of the rows that the ports of `rowless` first meet. */
static mw_pc_port *find_rows(mw_pc_conversion *c, const mw_pc_node *rowless)
{
    MW_VEC(const mw_pc_node *) queue = {0};
    MW_PUSH(c->arena, &queue, rowless);
    for (size_t i = 0; i < MW_MIN(queue.count, c->nodes.count); i++)
        MW_EACH (reader, &c->nodes) {
            const mw_pc_port *joining = NULL;
            MW_EACH (port, &(*reader)->ports)
                if ((*reader)->runs && (*port)->from && (*port)->from->node == queue.items[i])
                    joining = *port;
            if (!joining)
                continue;
            MW_EACH (port, &(*reader)->ports)
                if ((*port)->from && mw_pc_share_input(*port, joining) && has_rows(c, (*port)->from->node, rowless))
                    return (*port)->from;
            MW_PUSH(c->arena, &queue, *reader);
        }
    return NULL;
}

void mw_pc_add_sequence_inputs(mw_pc_conversion *c)
{
    MW_EACH (each, &c->nodes) {
        mw_pc_node *node = *each;
        mw_pc_port *rows =
            node->runs && mw_pc_has_type(node, "Expression") && !has_rows(c, node, NULL) ? find_rows(c, node) : NULL;
        if (!rows)
            continue;
        mw_strings taken = {0};
        MW_EACH (port, &node->ports)
            MW_PUSH(c->arena, &taken, (*port)->name);
        mw_pc_port *port = MW_NEW(c->arena, mw_pc_port);
        const char *name = mw_name_unique(c->arena, rows->name, &taken);
        *port = (mw_pc_port){
            .node = node, .original = name, .name = name, .datatype = rows->datatype, .is_input = true, .from = rows};
        MW_PUSH(c->arena, &node->ports, port);
        mw_pc_note(c, MW_NOTE, node, "it had no rows of its own, so it now reads those of %s", rows->node->name);
    }
}
