/* The plan's problems: finding those of an element, and putting them into words. */
#pragma once

#include "tui/workspace/designer.h"

/* The gravest at this element or below it, or NULL. `key` narrows it to one of the element's own properties. */
const mw_diag *problem_at(const checked_plan *checked, const mw_element *element, const char *key);
/* Likewise in the plan on screen, with what was found in its sources and tables. */
const mw_diag *problem_marked_at(const designer *app, const mw_element *element, const char *key);
/* And with the notes from its sample too. */
const mw_diag *problem_shown_at(const designer *app, const mw_element *element, const char *key);
bool problem_is_of_default(designer *app, const mw_diag *problem, const mw_output *output);
/* What there is to say about a Router's DEFAULT, or NULL. */
const mw_diag *problem_of_default(designer *app, const mw_output *output);
/* That the draft leaves some condition no rows, which the mapping without it does not; or NULL. */
const mw_diag *problem_caused_elsewhere(const designer *app);
/* The problem that the property holds a password, or NULL. */
const mw_diag *problem_of_password(const mw_plan *plan, const mw_element *element, const char *key);
/* ✗, ! or nothing. Each accepts NULL. */
const char *problem_sign(const mw_diag *problem);
wg_style problem_style(const mw_diag *problem);
/* Its place, message and hint. */
const char *problem_text(designer *app, const mw_diag *problem);

/* The plan's, those of its sources and tables, and the notes from its sample. The list lasts for the action. */
const mw_diags *problems_all(designer *app);
/* False, after saying why, for a mapping with errors. */
bool is_testable(designer *app);
