#include "engine/analysis/invent/values/plausible.h"

mw_value mw_plausible_value(mw_arena *arena, const mw_port *port, size_t row)
{
    enum { DIGITS = 9, A_RECENT_DAY = 738900 };
    int64_t number = (int64_t)(row % DIGITS) + 1;
    if (mw_type_has_bytes(port->type))
        return (mw_value){.type = port->type, .text = mw_str_of(mw_printf(arena, "%d", (int)number))};
    if (mw_type_is_date(port->type))
        return (mw_value){.type = port->type, .date = {.day = A_RECENT_DAY + number}};
    return port->type == MW_INTEGER  ? mw_integer(number)
           : port->type == MW_DOUBLE ? mw_double((double)number)
                                     : mw_decimal(number, port->datatype.scale);
}
