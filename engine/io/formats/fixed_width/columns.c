/* The columns of fixed-width sources and targets. */
#include "engine/io/formats/fixed_width/fixed_width.h"

#include "engine/value/numbers/digits.h"

size_t mw_natural_width(const mw_field *field)
{
    enum { SIGN_AND_POINT = 2, INTEGER_WIDTH = 20, NUMBER_WIDTH = 22 };
    mw_datatype datatype = field->datatype;
    if (mw_type_is_date(datatype.type) && !field->format)
        return strlen(datatype.type == MW_DATE ? "YYYY-MM-DD" : "YYYY-MM-DD HH:MI:SS");
    if (datatype.type == MW_DECIMAL && datatype.precision)
        return datatype.precision + SIGN_AND_POINT;
    if (mw_type_is_numeric(datatype.type))
        return datatype.type == MW_INTEGER ? INTEGER_WIDTH : NUMBER_WIDTH;
    return datatype.type == MW_STRING ? datatype.precision : 0;
}

static size_t width_of(mw_builder *builder, const mw_element *own, const mw_port *port, const mw_field *field)
{
    size_t width = own ? (size_t)mw_get_int(own, "width") : 0;
    if (!width && builder->node->kind->role == MW_TARGET)
        width = mw_natural_width(field);
    if (!width && own)
        mw_error_at(builder, own, "width", "missing-property",
                    "the port has no width; set how many characters it takes");
    else if (!width && !port->is_broken)
        mw_error_at(builder, builder->node->element, NULL, "missing-property",
                    "%s has no width; list the target's ports, and give each a width", port->name);
    return width;
}

static void read_column_settings(mw_builder *builder, const mw_element *own, mw_fixed_column *column)
{
    mw_type type = column->port->datatype.type;
    mw_str pad = mw_get_character(builder, own, "pad");
    column->pad = pad.size ? pad : column->pad;
    if (mw_given(own, "align"))
        column->is_right = mw_get_choice(own, "align");
    column->implied_decimals = (int)mw_get_int(own, "implied-decimals");
    if (column->implied_decimals && type != MW_DECIMAL && type != MW_DOUBLE && !column->port->is_broken)
        mw_error_at(builder, own, "implied-decimals", "bad-value",
                    "implied-decimals is for decimals, and this port is %s; change its type", mw_type_name(type));
    char filler = column->pad.data[0];
    bool is_leading_zero = filler == '0' && column->is_right && column->is_number;
    if (!column->is_string && !is_leading_zero && (mw_is_digit(filler) || (filler && strchr("+-.,", filler))))
        mw_error_at(builder, own, "pad", "bad-value",
                    "padding with %c would change the value; only a number on the right can take zeros", filler);
}

mw_fixed_column *mw_fixed_columns(mw_builder *builder, const mw_endpoint *endpoint, const mw_field *fields,
                                  mw_record_layout *layout)
{
    mw_fixed_column *columns = MW_NEW_ARRAY(builder->arena, mw_fixed_column, endpoint->ports.count);
    for (size_t i = 0; i < endpoint->ports.count; i++) {
        const mw_port *port = endpoint->ports.items[i];
        const mw_element *own = mw_own_element(builder->node, port);
        columns[i] = (mw_fixed_column){
            .place = mw_place_port(builder, layout, port, width_of(builder, own, port, &fields[i])),
            .port = port,
            .is_right = mw_type_is_numeric(port->datatype.type),
            .is_number = mw_type_is_numeric(port->datatype.type),
            .is_string = port->datatype.type == MW_STRING,
            .pad = mw_str_of(" "),
        };
        if (own)
            read_column_settings(builder, own, &columns[i]);
    }
    return columns;
}
