/* A mapping's text as it may be shown outside an editor, with MW_HIDDEN_PASSWORD for each password. */
#pragma once

#include "engine/model/plan/plan.h"

/* For SQL or an expression. A parameter in a password's place stays, since its name gives nothing away. */
const char *mw_masked_code(mw_arena *arena, const char *code);
/* For a note, a message or a shell command. */
const char *mw_masked_prose(mw_arena *arena, const char *text);

/* The parameters that stand in a password's place, anywhere in the plan. */
mw_name_index mw_password_parameters(mw_arena *arena, const mw_plan *plan);
/* Whether it is one of those, or is named as a password is. */
bool mw_holds_password(const mw_plan *plan, const mw_parameter *parameter);
/* `value` is that of a property of the element, or NULL. `passwords` is what mw_password_parameters gave. */
const char *mw_masked_value(mw_arena *arena, const mw_name_index *passwords, const mw_element *element,
                            const mw_prop *prop, const char *value);
