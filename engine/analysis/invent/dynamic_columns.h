/* The columns that a mapping expects of a dynamic source, whose file is not there to tell. */
#pragma once

#include "engine/analysis/invent/invent.h"

/* The mapping, in which each invented dynamic source lists the ports that links, expressions and settings name, with
 * types that suit them. `declared` is its plan with no source opened. Release the result. */
mw_document *mw_with_dynamic_columns(const mw_invent_options *options, const mw_plan *declared);
