#include "engine/io/endpoint/given_file.h"

#include "engine/io/endpoint/endpoint.h"

/* Whatever the binding's name, the source's path is then that binding's very text. */
bool mw_has_given_file(const mw_node *source)
{
    const mw_endpoint *endpoint = mw_endpoint_of(source);
    MW_EACH (given, &source->plan->bindings.sources)
        if (endpoint && endpoint->path == given->value)
            return true;
    return false;
}
