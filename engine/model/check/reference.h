/* How SQL, a table's name and a connection mention a parameter. */
#pragma once

#include "engine/model/check/builder.h"

#define MW_AS_SQL ":sql"
#define MW_OTHERWISE ":-"

/* $$Name, $Name or ${Name}. In ${Name:sql} it is SQL whatever its type, and ${Name:-text} is `text` while it is empty.
 */
typedef struct mw_reference {
    mw_str name; /* empty when the dollar sign starts none of these */
    size_t size; /* with a fallback, up to where that starts */
    bool is_braced, is_marked_sql, has_fallback;
    const mw_parameter *parameter; /* NULL when it is unknown */
} mw_reference;

/* With no plan, every parameter is unknown. */
mw_reference mw_reference_at(const mw_plan *plan, const char *dollar);
/* The parameter's value as text; empty for NULL. */
const char *mw_parameter_text(mw_arena *arena, const mw_parameter *parameter);
/* The first parameter in `text` that has no value, or NULL. */
const char *mw_unset_parameter(const mw_plan *plan, const char *text);
void mw_report_unknown_parameter(mw_builder *builder, mw_str name, mw_place place);
