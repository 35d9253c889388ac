/* The parameters in the Run dialog, and the values that they are given for one run. */
#pragma once

#include "tui/workspace/designer.h"
#include "widgets/page.h"

/* Each call takes the bindings that the designer had before the dialog. app->bindings has the changes on top. */

bool run_parameters_exist(const designer *app);
void run_parameters_list(designer *app, const mw_bindings *own, wg_page *page);
/* Asks which one, and for its value. The plan then has it. False when the user would rather not wait for that. */
bool run_parameters_change(designer *app, const mw_bindings *own);
/* Gives the designer its own bindings back. */
void run_parameters_forget(designer *app, const mw_bindings *own);
