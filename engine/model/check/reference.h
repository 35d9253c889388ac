/* The plan's parameters that SQL, a table's name or a connection mentions. */
#pragma once

#include "engine/model/check/builder.h"

/* With no plan, every parameter is unknown. */
mw_reference mw_reference_at(const mw_plan *plan, const char *dollar);
/* The parameter's value as text; empty for NULL. */
const char *mw_parameter_text(mw_arena *arena, const mw_parameter *parameter);
/* The first parameter in `text` that has no value, or NULL. */
const char *mw_unset_parameter(const mw_plan *plan, const char *text);
void mw_report_unknown_parameter(mw_builder *builder, mw_str name, mw_place place);
