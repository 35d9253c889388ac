/* The placeholder: stands for an imported part that cannot run. It keeps that part's ports and links, so that the rest
 * of the mapping is checked and drawn, and it keeps the mapping from running without it. */
#include "engine/model/check/builder.h"

static const mw_prop props[] = {
    MW_NAME_PROP,
    MW_DESCRIPTION_PROP,
    {.key = "for",
     .label = "Stands for",
     .initial = "a part that is still to be built",
     .help = "What belongs here. The mapping is not valid until that takes the placeholder's place."},
};

static const mw_prop port_props[] = {
    MW_NAME_PROP,
    MW_TYPE_PROP("string", "The type that the missing part gives."),
    MW_PRECISION_PROP,
    MW_SCALE_PROP,
    MW_TOO_LONG_PROP(mw_limits_length),
    MW_CONVERT_PROP(mw_declares_type),
    MW_DESCRIPTION_PROP,
};

static const mw_schema port_schema = {
    .tag = "port",
    .label = "Placeholder port",
    .summary = "A port that the missing part gives out.",
    MW_PROPS(port_props),
    .tab = MW_TAB_PORTS,
    .declares_port = true,
};

static void check(mw_builder *builder, mw_node *node)
{
    mw_error_at(builder, node->element, NULL, "placeholder", "this stands for %s; replace it or delete it",
                mw_get(node->element, "for"));
    MW_EACH_CHILD (element, node->element, "port")
        mw_add_port(builder, &node->own_ports,
                    mw_new_port(builder, mw_name(element), mw_get_datatype(builder, element), element));
    /* It counts as passive, so that rejoining its input's rows gives no second error. */
    if (node->inputs.count == 1)
        mw_add_passive_output(builder, node->inputs.items[0], node->own_ports);
    else
        mw_add_output(builder, NULL, NULL, node->own_ports);
}

const mw_kind mw_kind_placeholder = {
    .schema = {.tag = "placeholder",
               .label = "Placeholder",
               .summary = "Mark a part that is missing, such as one that could not be imported.",
               MW_PROPS(props),
               MW_CHILDREN(&mw_schema_input, &port_schema)},
    .role = MW_TRANSFORMATION,
    .look = {"∅", "%", MW_FAMILY_OTHER},
    .takes_any_groups = true,
    .check = check,
};
