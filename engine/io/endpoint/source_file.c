#include "engine/io/endpoint/source_file.h"

bool mw_value_as_read(mw_arena *arena, const mw_node *source, size_t column, mw_value *value)
{
    mw_loss loss;
    mw_error ignored;
    return mw_convert(value, &mw_endpoint_of(source)->ports.items[column]->datatype,
                      &source->plan->environment.settings, arena, &loss, &ignored) == MW_OK;
}
