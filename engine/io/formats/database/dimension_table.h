/* What a dimension's load must know of its table. It only reads. `target` is any database target on that table. */
#pragma once

#include "engine/model/edit/dimension/dimension.h"

#include <stdatomic.h>

/* Sets the dimension's columns, or else `is_new`. */
mw_status mw_db_describe_dimension(const mw_node *target, const atomic_bool *cancel, mw_arena *arena,
                                   mw_dimension *dimension, mw_error *error);
/* Once the columns have their roles: sets the `values` of the start, the end and the flag. */
mw_status mw_db_read_dimension_marks(const mw_node *target, const atomic_bool *cancel, mw_arena *arena,
                                     mw_dimension *dimension, mw_error *error);
