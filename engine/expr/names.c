/* Finding the parameters and ports that expressions may name. */
#include "engine/base/name.h"
#include "engine/expr/expr.h"

const mw_parameter *mw_environment_parameter(const mw_environment *environment, mw_str name)
{
    MW_EACH (parameter, &environment->parameters)
        if (mw_name_equal_str(mw_str_of((*parameter)->name), name))
            return *parameter;
    return NULL;
}
