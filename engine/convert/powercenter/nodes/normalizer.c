#include "engine/convert/powercenter/nodes/normalizer.h"

#include "engine/convert/powercenter/nodes/cobol_source.h"
#include "engine/convert/powercenter/nodes/generated_ports.h"
#include "engine/convert/powercenter/parts/links.h"
#include "engine/convert/powercenter/state/elements.h"
#include "engine/convert/powercenter/state/nodes.h"
#include "engine/convert/powercenter/state/outlets.h"

static mw_pc_ports inputs_of(mw_pc_conversion *c, const mw_multimap *by_field, const mw_pc_port *output)
{
    return mw_pc_ports_with(c, by_field, mw_pc_get(output->item, "REF_SOURCE_FIELD"));
}

void mw_pc_write_normalizer(mw_pc_conversion *c, mw_pc_node *node)
{
    const mw_pc_port *first = node->ports.count ? node->ports.items[0] : NULL;
    if (mw_pc_is(node->definition, "ISVSAM_NORMALIZER", "YES") ||
        (first && first->from && first->from->node->role == MW_PC_SOURCE)) {
        mw_pc_write_cobol_source(c, node);
        return;
    }
    mw_element *element = mw_pc_add_node_element(c, node, "normalizer");
    mw_pc_outlet *outlet = mw_pc_new_outlet(c, node->name);
    mw_pc_ports repeated = {0}, inputs = mw_pc_input_ports(c, node);
    mw_multimap by_field = mw_pc_ports_by(c, &inputs, "REF_SOURCE_FIELD");
    MW_EACH (each, &node->ports) {
        mw_pc_port *output = *each;
        mw_pc_ports own = output->is_input || mw_pc_has_port_type(output, "GENERATED")
                              ? (mw_pc_ports){0}
                              : inputs_of(c, &by_field, output);
        if (own.count == 1)
            own.items[0]->name = output->name;
        if (own.count > 1)
            MW_PUSH(c->arena, &repeated, output);
        if (own.count)
            mw_pc_add_to_outlet(c, outlet, output);
    }
    MW_EACH (port, &inputs)
        (*port)->is_output = true;
    mw_pc_add_inputs(c, element, &inputs, NULL, NULL);
    MW_EACH (output, &repeated) {
        mw_element *repeat = mw_pc_add(c, element, "repeat", (*output)->name);
        mw_pc_ports own = inputs_of(c, &by_field, *output);
        mw_strings names = {0};
        MW_EACH (port, &own)
            MW_PUSH(c->arena, &names, (*port)->name);
        mw_pc_set_list(c, repeat, "ports", &names);
    }
    mw_pc_add_generated_ports(c, node, outlet);
}
