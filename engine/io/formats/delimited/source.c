/* Checks a delimited source's settings. */
#include "engine/io/formats/delimited/delimited.h"
#include "engine/io/formats/delimited/survey/ports.h"

static mw_cell_kind kind_read_by(const mw_port *port)
{
    mw_type type = port->datatype.type;
    return mw_type_is_numeric(type) ? MW_CELL_NUMBER : mw_type_is_date(type) ? MW_CELL_DATE : MW_CELL_EMPTY;
}

static void add_wants(mw_builder *builder, const mw_endpoint *endpoint, mw_csv_source *source)
{
    size_t position = 0;
    MW_EACH (each, &endpoint->ports) {
        const mw_port *port = *each;
        size_t given = endpoint->is_plain_csv ? 0 : (size_t)mw_get_int(port->element, "position");
        position = given ? given : position + 1;
        const char *heading =
            mw_heading_tidy(builder->arena, mw_str_of(port->column && !endpoint->text ? port->column : port->name));
        MW_PUSH(builder->arena, &source->wants,
                {heading, source->settings.has_header ? given : position,
                 !endpoint->is_plain_csv && mw_get_bool(port->element, "optional"), kind_read_by(port),
                 port->element->id});
        if (position == MW_MAX_COLUMNS + 1)
            mw_error_at(builder, port->element, NULL, "limit", "the source has more columns than the limit of %d",
                        MW_MAX_COLUMNS);
    }
}

void mw_csv_check_source(mw_builder *builder, mw_node *node, mw_endpoint *endpoint)
{
    mw_csv_source *source = MW_NEW(builder->arena, mw_csv_source);
    endpoint->data = source;
    source->settings = mw_csv_read_settings(builder, node, endpoint);
    source->declared = endpoint->ports.count;
    source->is_dynamic = mw_get_bool(node->element, "dynamic");
    add_wants(builder, endpoint, source);
    if (source->is_dynamic && !source->settings.has_header)
        mw_error_at(builder, node->element, "dynamic", "conflicting-properties",
                    "a dynamic source takes its ports from the header; remove dynamic or header=\"false\"");
    else if (source->is_dynamic)
        mw_csv_add_dynamic_ports(builder, node, endpoint, source);
}
